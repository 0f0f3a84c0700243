// Every way in which the models differ, as data. The table is in
// lib/ISA/ModelTraits.cpp; no other file names a model.
#pragma once

#include "fanfold/ISA/Model.h"
#include "fanfold/Support/Units.h"

namespace fanfold {

struct TimingTable;

/// The console's switches, on a machine that has them.
constexpr Word switchRegister = 0177570;

/// What a floating-point unit does where the units part ways.
struct FloatTraits {
  bool present = false;
  /// LDUB, which names a microinstruction to break at, does nothing.
  bool acceptsLdub = false;
  /// A result that overflows wraps round, even if it does not trap.
  bool keepsOverflow = false;
  /// The undefined variable stops TST, ABS and NEG too, having set N and Z.
  bool testsUndefinedFirst = false;
  /// The loads that it stops have set N and Z.
  bool loadsTestUndefined = false;
  /// An illegal opcode has its low six bits worked through as an address.
  bool addressesIllegalOpcodes = false;
};

struct MmuTraits {
  bool present = false;
  /// Supervisor mode, D space and MMR1.
  bool isFull = false;
  /// The access keys that trap, and MMR2's record of vectors.
  bool reportsAccesses = false;
  /// Mode 2, which does not exist, has the kernel's pages instead of none.
  bool takesModeTwoForKernel = false;
  Word addressFieldMask = 0; ///< The bits of a PAR.
  Word descriptorMask = 0;   ///< The bits of a PDR that can be written.
  Word mmr0Mask = 0;         ///< Likewise.
  Word mmr3Mask = 0;         ///< 0 if there is no MMR3.
};

/// A choice among the two errors that trap through 4.
struct BusErrors {
  bool oddAddress = false;
  bool missingMemory = false;
};

struct ModelTraits {
  Model model;
  llvm::StringRef name;
  /// What it has. In the table, that is with its usual options.
  FeatureSet features;
  FeatureSet options = {}; ///< What --with can add.
  /// MFPI and MTPI are part of the memory management option.
  bool mmuBringsInstructions = false;
  FloatUnit floatUnit = FloatUnit::Fp11A;
  const TimingTable *timing = nullptr;
  unsigned consoleBaud = 110; ///< Of the terminal that it usually came with.
  std::uint32_t maxMemory = 0;
  Word pswMask = 0;

  FloatTraits fp11 = {};
  MmuTraits mmu = {};

  // Registers in the I/O page.
  bool hasPswAddress = true;
  bool answersPswHighByte = true;
  /// R0 to R7 answer at 177700 to 177707, a whole register at each address.
  bool hasRegisterAddresses = false;
  /// With the register comes the red zone.
  bool hasStackLimit = false;
  bool hasPirq = false;
  Word microbreakMask = 0;
  /// The bits of the cache's control register. With it come the cache's other
  /// registers and the CPU error register.
  Word cacheControlMask = 0;
  Word maintenanceRegister = 0; ///< What 177750 reads as.
  /// The system size and ID registers, and the Unibus map.
  bool hasSystemRegisters = false;

  // Corners of instructions.
  /// In MOV R0,(R0)+ or MOV PC,X the source is read after it has changed.
  bool readsSourceRegisterLate = false;
  /// JMP (R0)+ goes to where R0 points afterwards.
  bool jumpsAfterIncrement = false;
  /// Without it, a word at an odd address is the one that holds that byte.
  bool trapsOddAddress = true;
  /// The PC has moved on when the fetch of an instruction traps through 4.
  BusErrors stepsPcBeforeFetch = {};
  /// (R0)+ leaves R0 alone when reading the operand traps through 4.
  BusErrors incrementsAfterRead = {};
  /// It does so when writing the operand traps.
  BusErrors incrementsAfterWrite = {};
  /// MTPS and MFPS go through the address 177776, and so through its page.
  bool addressesStatusByte = false;
  /// A DIV that overflows may have negated its dividend.
  bool dividesInPlace = false;
  /// MFPI leaves the condition codes alone if its push aborts.
  bool pushesBeforeCodes = false;
  /// A branch straight after MOVB or MFPS to a register takes C to be clear.
  bool hidesCarryAfterByteMove = false;
  Word processorType = 0; ///< What MFPT gives.
  Word jumpToRegisterVector = 04;
  Word userHaltVector = 04;

  // Traps.
  /// Every device interrupts at level 4.
  bool hasOneInterruptLevel = false;
  /// A trap that cannot push starts a new stack at 4, instead of halting.
  bool hasEmergencyStack = false;
  /// A trace trap does not end a WAIT.
  bool waitsThoughTraced = false;
  /// Bit n is set if addressing mode n on the kernel SP is held to the limit.
  std::uint8_t stackCheckedModes = 0;
  bool stackCheckedOnRead = false;
  /// Registers that count as red zone, to keep a wild stack out of them.
  std::array<Word, 3> guardedRegisters = {};
  bool pswWriteSetsT = false;
  /// The T bit counts as it was at the fetch, not as the instruction left it.
  bool tracesFromFetch = false;
  bool interruptsBeforeTrace = false;
  /// A handler's first instruction runs before any further interrupt.
  bool entersHandlerFirst = false;
  /// An interrupt that an instruction's own write requests waits for the next.
  bool seesRequestsLate = false;
  /// A trap decrements the SP for both of its pushes before it makes either.
  bool decrementsSpFirst = false;
  /// A trap whose push fails keeps the PC and PSW from its vector, unless it
  /// was memory management that refused.
  bool failedPushKeepsHandler = false;
  /// It keeps the PSW alone, whatever refused.
  bool failedPushKeepsStatus = false;
};

/// The model's row of the table, with its options applied.
ModelTraits traitsOf(Model model);

} // namespace fanfold

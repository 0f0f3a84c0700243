// What the fast path has learnt about each address space: which 64-byte blocks
// are plain RAM that can be reached with no check, and the instructions decoded
// so far. All of it is a cache, indexed by virtual address. The interpreter
// fills in the blocks as it touches them, and whatever could make an entry
// wrong forgets it.
#pragma once

#include "Budget.h"
#include "Cpu/Alu.h"
#include "Cpu/Mmu.h"
#include "StepLog.h"
#include "fanfold/ISA/Timing.h"
#include "fanfold/Sim/Memory.h"

#include <array>
#include <bitset>
#include <memory>
#include <vector>

namespace fanfold {

#if defined(NDEBUG) && defined(__OPTIMIZE__)
constexpr bool isReleaseBuild = true;
#else
constexpr bool isReleaseBuild = false;
#endif

namespace fast {
/// The decoder reduces the PC's modes to these: relative and absolute operands
/// are indexed by the zero register.
enum class Mode : std::uint8_t {
  Register,
  Deferred,
  Increment,
  SteppedDeferred, ///< @(R)+ if the operand's word is 0, and @-(R) if it is -2.
  Decrement,
  Index,
  IndexDeferred,
  Immediate,
  Status, ///< The PSW, which has handlers of its own.
};
} // namespace fast

class Cpu;
class FastPath;
struct AddressSpace;
struct Slot;

/// Runs instructions from `slot` on, and returns what is left of the budget.
/// See FastHandlers.h.
using Handler = Budget (*)(Cpu &cpu, AddressSpace &space, const Slot *slot,
                           Budget budget, const Slot *previous);

/// The handler of a slot not yet decoded: it decodes the slot and runs it.
Budget decodeAndRun(Cpu &cpu, AddressSpace &space, const Slot *slot,
                    Budget budget, const Slot *previous);

/// The handler of an instruction that the program keeps rewriting.
Budget runRewritten(Cpu &cpu, AddressSpace &space, const Slot *slot,
                    Budget budget, const Slot *previous);

/// The instruction at one address, decoded.
struct Slot {
  struct Operand {
    Word word = 0; ///< An index, an immediate value, or a byte operand's step.
    std::uint8_t reg = 0;
    fast::Mode mode = fast::Mode::Register;
  };

  // All times are nanoseconds, which are added to `cost` when they apply.
  struct Operation {
    std::uint16_t ifOddSource;
    std::uint16_t ifOddDestination;
    Word opcode;
    Word nextPc;
  };
  struct Transfer {
    /// The distance in bytes to the slot that it goes to, if that is fixed.
    std::int32_t toTarget;
    Word returnAddress;
    std::int16_t ifTaken;
  };
  struct Trap {
    Word vector;
    Word returnAddress;
  };
  struct Floating {
    Word opcode;
    std::uint16_t ifDouble;
    std::uint8_t row; ///< In Fp11::table.
  };

  constexpr Slot() : operation{} {}

  const Slot *target() const {
    return reinterpret_cast<const Slot *>(reinterpret_cast<const char *>(this) +
                                          transfer.toTarget);
  }

  Handler handler = decodeAndRun;
  /// This also holds the register of SOB, JSR, RTS and the EIS.
  Operand source = {};
  Operand destination = {};
  Cost cost = 0;
  /// The kind of instruction decides which of these a slot has.
  union {
    Operation operation;
    Transfer transfer; ///< Branches, JMP and JSR.
    Trap trap;         ///< EMT, TRAP, BPT and IOT.
    ShiftTime shift;   ///< The EIS.
    Floating floating; ///< The FP11.
  };
};

struct AddressSpace {
  static constexpr unsigned blockBytes = 64;
  static constexpr unsigned blocksInPage = 128;
  static constexpr unsigned slotsInPage = 4096;
  static constexpr unsigned longestInstruction = 3;
  /// Code is translated, and its translation forgotten, a chunk at a time.
  static constexpr unsigned chunkBytes = 512;

  /// Finds the cell of a virtual address. A block that is not open leads to
  /// cells that hold no word and no data.
  class BlockMap {
  public:
    BlockMap() { close(); }

    Memory::Cell *cellAt(std::uintptr_t address) const {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<Memory::Cell *>(origins[address / blockBytes] +
                                              address * sizeof(Memory::Cell));
    }
    bool isOpen(Word address) const {
      return *cellAt(address | 1U) != Memory::closedMark;
    }
    /// Opens the block that `address` is in; `cell` is that address's.
    void open(Word address, const Memory::Cell *cell) {
      origins[address / blockBytes] = reinterpret_cast<std::uintptr_t>(cell) -
                                      address * sizeof(Memory::Cell);
    }
    void close(unsigned page);
    void close();
    const std::uintptr_t *originOfBlocks() const { return origins.data(); }

    // Registers in the I/O page are opened one by one, if they are at their
    // usual addresses and can be used with no check.
    Device *deviceAt(unsigned address) const {
      return address < ioPage ? nullptr : devices[(address - ioPage) / 2];
    }
    void openRegister(Word address, Device &device);
    bool reachesPsw = false;

  private:
    /// The host address at which virtual address 0 would be, if all memory lay
    /// as this block does. That saves masking each address.
    std::array<std::uintptr_t, addressSpaceSize / blockBytes> origins{};
    std::array<Device *, slotsInPage> devices{};
    std::vector<Word> openRegisters;
  };

  /// The slots of a page that may be decoded, and the memory they came from.
  struct CodeRange {
    unsigned begin = 0;
    unsigned end = 0;
    PhysicalAddress pageStart = 0;
  };

  /// These facts about a decoded instruction do not fit in its slot.
  struct Details {
    Handler handler; ///< The slot may hold a wrapper that calls this one.
    Word opcode;
    Word blockLength; ///< See CodeGenerator::Entry.
    std::uint8_t words;
    bool isTranslated;
    bool isLeftOut; ///< The translator passes over it.
    // See Decoded. Only observers need these.
    bool mayPush : 1;
    bool endsBatch : 1;
  };

  struct Chunk {
    bool isTranslated = false;
    unsigned heat = 0;   ///< About how many of its instructions have run.
    unsigned losses = 0; ///< Translations that the program has spoilt.
  };

  /// An access that translated code has made to a watched word.
  struct WatchedAccess {
    std::uint32_t address = 0;
    Memory::Cell oldCell = 0;
    bool isByte = false;
    Use use = Use::Read;
  };

  /// An instruction that the program keeps rewriting. See Rewritten.cpp.
  struct Site {
    const Memory::Cell *opcode;
    /// A site that has been forgotten comes back with another number.
    std::uint64_t number;
    std::uint32_t lastWords;
    std::uint32_t changes; ///< This is 0 while the words stay the same.
    std::uint32_t runsUntilReview;
  };

  /// The word of memory that an operand's `word` is worked out from.
  struct OperandWord {
    const Memory::Cell *cell = nullptr;
    Word offset = 0;
  };

  /// A site has one decoded form for each opcode that it has held.
  struct Form {
    std::uint64_t key = 0;
    Handler handler = nullptr;
    Slot slot;
    Details details{};
    OperandWord source;
    OperandWord destination;
  };

  explicit AddressSpace(FastPath &fastPath) : fastPath(fastPath) {}

  const Slot *slotAt(unsigned pc) const { return &slots[pc / 2]; }
  Word addressOf(const Slot *slot) const {
    return static_cast<Word>((slot - slots.data()) * 2);
  }

  /// The blocks that an operand may use, if its address comes from `reg`.
  const BlockMap &blocksFor(Use use, unsigned reg) const {
    if (use == Use::Read)
      return readable;
    return reg == stackPointer ? pushable : writable;
  }

  bool isDecoded(Word pc) const { return slotAt(pc)->handler != decodeAndRun; }

  /// Keeps an instruction that needs its handler out of later translations.
  void leaveOut(const Slot *slot) {
    details[slot - slots.data()].isLeftOut = true;
  }

  /// Notes where a word of code came from, before its slot is filled.
  void noteCode(Word pc, PhysicalAddress physical);
  // `isLoss` says that the program is the cause, and may well do it again.
  void forgetCode(unsigned page, bool isLoss);
  void forgetInstructionsAt(unsigned word, bool isLoss);
  void forgetSlot(unsigned index, bool isLoss);
  void forgetChunk(unsigned chunk, bool isLoss);
  /// `isPatch` tells one store from the loading of new code.
  void forgetCodeFrom(PhysicalAddress physical, bool isPatch);
  void forgetBlocks(unsigned page);

  BlockMap readable;
  BlockMap writable;
  BlockMap pushable; ///< Those of `writable` that are above the stack limit.
  /// The extra slot stops a program that runs off the end of memory.
  std::array<Slot, 0100001> slots;
  std::array<CodeRange, 8> code;
  std::array<Chunk, addressSpaceSize / chunkBytes> chunks;
  /// How often the program has stored into each word that it had run.
  std::array<std::uint8_t, 0100000> patches{};
  /// The words that it patches too often for them to be marked as code.
  std::bitset<0100000> keepsChanging;
  std::vector<Form> forms;
  std::uint64_t sitesMade = 0;
  /// Each operand may have a pointer and a value.
  std::array<WatchedAccess, 4> watchedAccesses;
  std::uint32_t watchedAccessBits = 0; ///< A bit is set for each one made.
  StepLog log;
  const void *exitCode = nullptr; ///< Set by the first translation.
  FastPath &fastPath;
  // These are left uninitialised, so that the host maps only what is used.
  std::array<Details, 0100000> details;
  std::array<Site, 0100000> sites;
  /// Translated code jumps through this table to reach an address.
  std::array<const void *, 0100000> hostCode;
};

class DecodeCache {
public:
  explicit DecodeCache(FastPath &fastPath) : fastPath(fastPath) {}

  /// Without relocation, all modes share one space.
  AddressSpace &space(const Mmu &mmu, unsigned mode) {
    const unsigned index = mmu.isOn() ? mode : unmapped;
    return spaces[index] ? *spaces[index] : makeSpace(index);
  }

  void forget(Mmu::Change change);
  void forgetOverwrittenCode(Memory &memory);
  void forgetCodeAt(Word address);
  void forgetBlocks();
  void forgetWritableBlocks();
  void forgetEverything();

private:
  static constexpr unsigned unmapped = 4;
  AddressSpace &makeSpace(unsigned index);
  void forgetSpaces(unsigned count, bool isLoss);

  FastPath &fastPath;
  std::array<std::unique_ptr<AddressSpace>, unmapped + 1> spaces;
};

} // namespace fanfold

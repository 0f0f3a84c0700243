// The processor proper: its state, its references to memory, and its traps. It
// knows a bus, and nothing of how instructions are executed or who is watching;
// it tells a listener what it does.
#pragma once

#include "Alu.h"
#include "Fp11.h"
#include "InstructionSet.h"
#include "InstructionTimes.h"
#include "Mmu.h"
#include "fanfold/Sim/Processor.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace fanfold {

namespace psw {
constexpr Word codes = 017;
constexpr Word trace = 020;
constexpr Word priority = 0340;
constexpr Word registerSet = 04000;
constexpr Word previousMode = 030000;
constexpr Word currentMode = 0140000;
constexpr Word address = 0177776;

constexpr unsigned modeOf(Word status) { return status >> 14; }
constexpr unsigned previousModeOf(Word status) { return status >> 12 & 3; }
constexpr unsigned priorityOf(Word status) { return status >> 5 & 7; }

/// The PSW that a trap's handler starts with.
constexpr Word afterTrap(Word old, Word fromVector) {
  return mergeBits(fromVector, old >> 2, previousMode);
}

/// The PSW that RTI leaves. Outside kernel mode it cannot gain privilege.
constexpr Word afterReturn(Word old, Word popped) {
  if (modeOf(old) == kernelMode)
    return popped;
  return mergeBits(popped, old, priority) |
         (old & (currentMode | previousMode | registerSet));
}
} // namespace psw

/// In the CPU error register: the emergency stack has been called for.
constexpr Word redZoneError = 04;

/// An error that ends an instruction, or a trap's pushes, half done.
struct Abort {
  Trap trap;
  bool needsEmergencyStack = false;
  // As they were at that moment.
  Registers r;
  ConditionCodes codes;
};

/// A reference to memory, with what decides how it is checked. It is small
/// enough to travel in one of the host's registers.
struct Reference : VirtualAddress {
  bool isByte = false;
  bool isFetch = false;
  bool isDestination = false;
  bool isHeldToStackLimit = false;
};

/// Traps that wait for the end of the instruction, most urgent first.
enum class Pending : std::uint8_t {
  Instruction,
  PageAccess,
  YellowStack,
  FloatingPoint,
};

/// Everything about the processor that a snapshot must hold.
struct CpuState {
  explicit CpuState(const ModelTraits &traits)
      : fp11{traits.fp11}, mmu(traits.mmu) {}

  Registers r{};
  ConditionCodes codes;
  Word status = 0; ///< The PSW, less its condition codes.
  Fp11 fp11;
  Mmu mmu;
  std::array<Register, 6> otherRegisters{};
  std::array<Register, 4>
      stackPointers{}; ///< Of the modes other than this one.

  Word stackLimit = 0;
  Word programRequests = 0;
  Word microbreak = 0;
  Word cpuError = 0;
  Word cacheControl = 0;

  Word instructionPc = 0;
  std::array<Trap, 4> pendingTraps{};
  unsigned pending = 0; ///< A bit for each Pending.
  bool needsEmergencyStack = false;
  bool traceIsDue = false;
  /// The next instruction runs before any interrupt or trace trap.
  bool holdsOff = false;
  /// If the next instruction is a branch, it takes C to be clear.
  bool isCarryHidden = false;
  bool isWaiting = false;
  std::optional<Trap> doubleError;
};

class CpuListener {
public:
  virtual ~CpuListener() = default;

  /// A reference has been completed.
  virtual void onAccess(Reference reference, const MemoryAccess &access) = 0;
  virtual void onTrap(const Trap &trap, Word returnAddress) = 0;
  /// Offers the listener a trap's four references and its new PC and PSW. It
  /// returns false, with nothing changed, unless they need no check.
  virtual bool entersHandler(Word vector) = 0;
  virtual void onMappingChange(Mmu::Change change) = 0;
  virtual void onStackLimitChange() = 0;

  bool wantsFetches = false;
};

class Cpu;

/// The processor's own registers in the I/O page.
class CpuRegisters final : public Device {
public:
  explicit CpuRegisters(Cpu &cpu);
  Word peek(Word address) const override;
  void write(Word address, Word value, Word mask) override;
  bool isSelfContained(Word address) const override;
  void reset() override;

private:
  Cpu &cpu;
};

class Cpu : public CpuState {
public:
  Cpu(const ModelTraits &traits, Bus &bus, CpuListener &listener)
      : CpuState(traits), traits(traits), bus(bus),
        instructionSet(this->traits), instructionTimes(traits.model),
        listener(listener), registers(*this) {}

  Word psw() const { return status | codes.bits(); }
  /// Also changes to the register set and stack pointer that it selects.
  void setPsw(Word value) {
    value &= traits.pswMask;
    if ((value ^ status) & psw::registerSet)
      std::swap_ranges(otherRegisters.begin(), otherRegisters.end(), r.begin());
    stackPointers[mode()] = r[stackPointer];
    status = value & ~psw::codes;
    r[stackPointer] = stackPointers[mode()];
    codes.setBits(value);
  }
  Word pc() const { return r[programCounter]; }
  std::uint8_t mode() const { return psw::modeOf(status); }
  Register &stackPointerOf(unsigned other) {
    return other == mode() ? r[stackPointer] : stackPointers[other];
  }
  bool hidesCarryAfter(Word opcode) const {
    return traits.hidesCarryAfterByteMove &&
           OperandCode::fromBits(opcode).mode == 0 &&
           (instructionFor(Opcode::Movb).matches(opcode) ||
            instructionFor(Opcode::Mfps).matches(opcode));
  }

  // References to memory (CpuMemory.cpp). Once one has aborted, the rest do
  // nothing, so an instruction can run on to its end without asking; takeAbort
  // then puts the registers back. An exception would cost a hundred times more.

  /// Use::Modify is the first half of a read-modify-write.
  Word read(Reference reference, Use use = Use::Read);
  void write(Reference reference, Word value);
  void writeDevice(Device &device, Word address, Word value, Word mask) {
    const unsigned level = bus.requestLevel();
    device.write(address, value, mask);
    holdsOff |= traits.seesRequestsLate && bus.requestLevel() > level;
  }
  Word fetch();
  void push(Word value);
  Word pop();
  Reference dataAt(Word address) const { return {{address, mode()}}; }
  void stepRegister(unsigned reg, int change) {
    r[reg] += change;
    if (!abort)
      mmu.noteRegisterChange(reg, change);
  }

  /// This makes no check and has no side effect. It returns nothing if the page
  /// is not there.
  std::optional<PhysicalAddress> translate(VirtualAddress where) const;
  PhysicalAddress physicalOf(VirtualAddress where) const {
    return mmu.isOn() ? mmu.relocate(where) : Mmu::unmapped(where.address);
  }
  Device *deviceAt(PhysicalAddress physical) const;
  bool isRom(PhysicalAddress physical) const;
  /// Returns false only for RAM that has never been written.
  bool isSet(VirtualAddress where) const;
  std::optional<Word> peek(VirtualAddress where) const;
  /// Whether a reference to RAM anywhere in the 64 bytes round `where` would
  /// pass every check but the stack limit's, and be noted nowhere.
  bool isUnchecked(VirtualAddress where, bool isWrite) const;
  /// Whether a write through the SP would also pass the stack limit's check.
  bool isAboveStackLimit(VirtualAddress where) const;

  // Traps and interrupts (CpuTraps.cpp).

  Trap trapFor(TrapCause cause, Word vector, Word address = 0) const {
    return {cause, vector, address, instructionPc};
  }
  bool isPending(Pending kind) const {
    return pending >> static_cast<unsigned>(kind) & 1;
  }
  void request(Pending kind, Trap trap) {
    pending |= 1U << static_cast<unsigned>(kind);
    pendingTraps[static_cast<unsigned>(kind)] = trap;
  }
  /// Winds back to the abort, and makes its trap pending.
  void takeAbort();
  /// Requests the trap, if any, for an error that the FP11 has just raised.
  void requestFloatTrap();

  unsigned programRequestLevel() const {
    return std::bit_width(static_cast<unsigned>(programRequests >> 9));
  }
  bool wouldInterrupt(Word newStatus) const {
    const unsigned priority = psw::priorityOf(newStatus);
    return bus.requestLevel() > priority ||
           programRequests >> 9 >> priority != 0;
  }
  bool mayTrap() const {
    return pending || traceIsDue || doubleError || wouldInterrupt(status);
  }
  /// Takes every trap and interrupt that is due, and returns true, unless a
  /// fault stands in the way. Returning a std::optional here, or from
  /// findNextTrap, would cost the host a third of the time of a trap.
  bool takeTraps(Trap &fault);

  const ModelTraits traits;
  Bus &bus;
  InstructionSet instructionSet;
  InstructionTimes instructionTimes;

  // Settings, which are no part of a snapshot.
  std::optional<Word> switches = 0;
  FaultChecks faultChecks;

  // Set in the course of an instruction.
  std::optional<Abort> abort;
  bool codesWereWritten = false; ///< A store to the PSW has set them.

private:
  friend class CpuRegisters;

  /// The general register that answers at the reference's address, or null.
  Register *registerAt(Reference reference);
  /// The result is meaningless if the reference aborts.
  PhysicalAddress resolve(Reference reference, bool isWrite);
  void refuse(Reference reference, TrapCause cause, Word vector);
  void checkStackLimit(Reference reference);
  Device *answeringDevice(Reference reference, PhysicalAddress physical);
  void report(Reference reference, MemoryAccess access);

  bool findNextTrap(Trap &trap) const;
  void acknowledge(const Trap &trap);
  bool enterHandler(const Trap &trap);
  void switchContext(Word vector, bool onEmergencyStack);
  void pushContext(Word oldPsw, Word oldPc, bool onEmergencyStack);

  CpuListener &listener;
  CpuRegisters registers;
};

} // namespace fanfold

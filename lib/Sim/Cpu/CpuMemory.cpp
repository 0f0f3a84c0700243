// A reference to memory, check by check in the hardware's order: odd address,
// stack limit, memory management, and whether anything answers.

#include "Cpu.h"

namespace fanfold {
namespace {

// Bits of the CPU error register.
constexpr Word oddAddressError = 0100;
constexpr Word missingMemoryError = 040;
constexpr Word unibusTimeoutError = 020;
constexpr Word yellowZoneError = 010;

// Above the stack limit register's value.
constexpr unsigned yellowZoneEnd = 0400;
constexpr unsigned redZoneEnd = 0340;
/// No model guards a register below this.
constexpr Word firstGuardedBlock = 0177500;
constexpr Word firstRegisterAddress = 0177700;

Word select(Reference reference, Word word) {
  return reference.isByte ? word >> (reference.address & 1) * 8 & 0377 : word;
}

} // namespace

/// Where there is a red zone, any error in a push on the kernel's stack leaves
/// nowhere to report it.
void Cpu::refuse(Reference reference, TrapCause cause, Word vector) {
  const bool isFatal = reference.isHeldToStackLimit && traits.hasStackLimit;
  abort = {trapFor(cause, isFatal ? 04 : vector, reference.address), isFatal, r,
           codes};
}

void Cpu::checkStackLimit(Reference reference) {
  const Word address = reference.address;
  const bool isGuarded =
      std::ranges::count(traits.guardedRegisters, address & ~1) != 0;
  if (traits.hasStackLimit &&
      (address < stackLimit + redZoneEnd || isGuarded)) {
    cpuError =
        (cpuError & ~(isPending(Pending::YellowStack) ? yellowZoneError : 0)) |
        redZoneError;
    refuse(reference, TrapCause::StackOverflow, 04);
  } else if (address < stackLimit + yellowZoneEnd) {
    cpuError |= yellowZoneError;
    request(Pending::YellowStack,
            trapFor(TrapCause::StackOverflow, 04, address));
  }
}

inline PhysicalAddress Cpu::resolve(Reference reference, bool isWrite) {
  if (abort)
    return 0;
  if (reference.address & 1 && !reference.isByte && traits.trapsOddAddress) {
    cpuError |= oddAddressError;
    refuse(reference, TrapCause::OddAddress, 04);
  } else if (reference.isHeldToStackLimit &&
             (isWrite || traits.stackCheckedOnRead)) {
    checkStackLimit(reference);
  }
  if (abort ||
      (!mmu.isOn() && !(mmu.isInMaintenance() && reference.isDestination)))
    return Mmu::unmapped(reference.address);

  const Mmu::Verdict verdict = mmu.access(reference, isWrite);
  if (verdict.abort)
    refuse(reference, *verdict.abort, 0250);
  if (verdict.traps)
    request(Pending::PageAccess,
            trapFor(TrapCause::PageAccessed, 0250, reference.address));
  return mmu.relocate(reference);
}

Device *Cpu::deviceAt(PhysicalAddress physical) const {
  if (physical < ioPage)
    return bus.romAt(physical);
  const Word address = physical & 0177776;
  const bool isMissingByte =
      address == psw::address && physical & 1 && !traits.answersPswHighByte;
  if (physical < physicalIoPage || isMissingByte ||
      (address == switchRegister && !switches))
    return nullptr;
  return bus.deviceAt(address);
}

bool Cpu::isRom(PhysicalAddress physical) const {
  if (physical < physicalIoPage)
    return physical < ioPage && bus.romAt(physical);
  const Device *rom = bus.romAt(physical & 0177777);
  return rom && rom == deviceAt(physical);
}

Device *Cpu::answeringDevice(Reference reference, PhysicalAddress physical) {
  if (Device *device = deviceAt(physical))
    return device;
  cpuError |=
      physical < traits.maxMemory ? missingMemoryError : unibusTimeoutError;
  refuse(reference, TrapCause::MissingMemory, 04);
  return nullptr;
}

inline Register *Cpu::registerAt(Reference reference) {
  const bool isThere = (reference.address & ~7) == firstRegisterAddress &&
                       traits.hasRegisterAddresses && !reference.isFetch;
  return isThere && !abort ? &r[reference.address & 7] : nullptr;
}

Word Cpu::read(Reference reference, Use use) {
  if (const Register *reg = registerAt(reference))
    return *reg & (reference.isByte ? 0377 : 0177777);
  const PhysicalAddress physical = resolve(reference, use == Use::Modify);
  if (abort)
    return 0;
  const Memory &memory = bus.memory();
  const bool isRam = physical < memory.size();
  Device *device = isRam ? nullptr : answeringDevice(reference, physical);
  if (abort)
    return 0;
  const Word value = select(reference, device ? device->read(physical & 0177776)
                                              : memory.read(physical));
  if (!reference.isFetch || listener.wantsFetches)
    report(reference, {.kind = reference.isFetch ? MemoryAccess::Kind::Fetch
                                                 : MemoryAccess::Kind::Read,
                       .wasWritten = !isRam || memory.wasWritten(physical),
                       .physical = physical,
                       .value = value});
  return value;
}

void Cpu::write(Reference reference, Word value) {
  if (Register *reg = registerAt(reference)) {
    *reg = mergeBits(*reg, value, reference.isByte ? 0377 : 0177777);
    return;
  }
  const PhysicalAddress physical = resolve(reference, true);
  if (abort)
    return;
  if (isRom(physical)) {
    abort = {trapFor(TrapCause::RomStore, 0, reference.address), false, r,
             codes};
    return;
  }
  const unsigned shift = reference.isByte ? (reference.address & 1) * 8 : 0;
  const Word mask = reference.isByte ? 0377 << shift : 0177777;
  const auto shifted = static_cast<Word>(value << shift);
  MemoryAccess access{
      .kind = MemoryAccess::Kind::Write, .physical = physical, .value = value};
  if (Memory &memory = bus.memory(); physical < memory.size()) {
    access.wasWritten = memory.wasWritten(physical);
    access.oldValue = select(reference, memory.read(physical));
    memory.write(physical, shifted, mask);
  } else if (Device *device = answeringDevice(reference, physical)) {
    access.oldValue = select(reference, device->peek(physical & 0177776));
    writeDevice(*device, physical & 0177776, shifted, mask);
  }
  if (!abort)
    report(reference, access);
}

void Cpu::report(Reference reference, MemoryAccess access) {
  access.isByte = reference.isByte;
  access.address = reference.address;
  listener.onAccess(reference, access);
}

Word Cpu::fetch() {
  // Most fetches need none of the checks.
  if (const Word address = pc(); address % 2 == 0 && !mmu.isOn() &&
                                 !listener.wantsFetches &&
                                 Mmu::unmapped(address) < bus.memory().size()) {
    r[programCounter] += 2;
    return bus.memory().read(address);
  }
  const Word word =
      read({{pc(), mode(), Processor::Space::Instruction}, false, true});
  r[programCounter] += 2;
  return word;
}

void Cpu::push(Word value) {
  stepRegister(stackPointer, -2);
  Reference top = dataAt(r[stackPointer]);
  top.isHeldToStackLimit = mode() == kernelMode;
  write(top, value);
}

Word Cpu::pop() {
  const Reference top = dataAt(r[stackPointer]);
  stepRegister(stackPointer, 2);
  return read(top);
}

std::optional<PhysicalAddress> Cpu::translate(VirtualAddress where) const {
  if (mmu.isOn() && !mmu.isResident(where))
    return std::nullopt;
  return physicalOf(where);
}

std::optional<Word> Cpu::peek(VirtualAddress where) const {
  const std::optional<PhysicalAddress> physical = translate(where);
  if (!physical)
    return std::nullopt;
  if (*physical < bus.memory().size())
    return bus.memory().read(*physical);
  if (const Device *device = deviceAt(*physical))
    return device->peek(*physical & 0177776);
  return std::nullopt;
}

bool Cpu::isUnchecked(VirtualAddress where, bool isWrite) const {
  if (mmu.isInMaintenance() || (mmu.isOn() && !mmu.isQuiet(where, isWrite)))
    return false;
  return !isWrite || !bus.romAt(physicalOf(where) & ~077U, 64);
}

bool Cpu::isAboveStackLimit(VirtualAddress where) const {
  const bool mayBeKernelStack = !mmu.isOn() || where.mode == kernelMode;
  return !mayBeKernelStack || (where.address >= stackLimit + yellowZoneEnd &&
                               where.address < firstGuardedBlock);
}

bool Cpu::isSet(VirtualAddress where) const {
  const PhysicalAddress physical = physicalOf(where);
  return physical >= bus.memory().size() || bus.memory().wasWritten(physical) ||
         !translate(where);
}

} // namespace fanfold

// Between two instructions the processor takes whatever is due, most urgent
// first. Each trap loads a new PSW, which decides what is still due, so a later
// trap's handler runs before an earlier one's.

#include "Cpu.h"

#include <utility>

namespace fanfold {
namespace {

constexpr Word programRequestVector = 0240;

constexpr unsigned bitOf(Pending kind) {
  return 1U << static_cast<unsigned>(kind);
}

bool isTrapInstruction(TrapCause cause) {
  return cause == TrapCause::Bpt || cause == TrapCause::Iot ||
         cause == TrapCause::Emt || cause == TrapCause::Trap;
}

} // namespace

void Cpu::request(Pending kind, const Trap &trap) {
  pending |= bitOf(kind);
  pendingTraps[static_cast<unsigned>(kind)] = trap;
}

void Cpu::takeAbort() {
  r = abort->r;
  codes = abort->codes;
  pending &= ~bitOf(Pending::PageAccess);
  if (abort->trap.vector == 04)
    pending &= ~bitOf(Pending::YellowStack);
  needsEmergencyStack = abort->needsEmergencyStack;
  request(Pending::Instruction, abort->trap);
  abort.reset();
}

void Cpu::requestFloatTrap() {
  if (fp11.recordError(instructionPc))
    request(Pending::FloatingPoint, trapFor(TrapCause::FloatingPoint, 0244));
}

std::optional<Trap> Cpu::nextInterrupt() const {
  if (!wouldInterrupt(status))
    return std::nullopt;
  return trapFor(TrapCause::Interrupt,
                 programRequestLevel() >= bus.requestLevel()
                     ? programRequestVector
                     : bus.requestVector());
}

std::optional<Trap> Cpu::nextTrap() const {
  const Trap trace = trapFor(TrapCause::Trace, 014);
  const bool traces = traceIsDue && !(isWaiting && traits.waitsThoughTraced);
  if (traces && !traits.interruptsBeforeTrace &&
      !isPending(Pending::Instruction))
    return trace;
  if (pending)
    return pendingTraps[std::countr_zero(pending)];
  if (holdsOff)
    return std::nullopt;
  if (const std::optional<Trap> interrupt = nextInterrupt())
    return interrupt;
  if (traces)
    return trace;
  return std::nullopt;
}

void Cpu::acknowledge(const Trap &trap) {
  if (trap.cause == TrapCause::Interrupt) {
    if (programRequestLevel() < bus.requestLevel())
      bus.grantRequest();
  } else if (trap.cause != TrapCause::Trace) {
    pending &= pending - 1;
  }
  isWaiting = isCarryHidden = false;
}

std::optional<Trap> Cpu::takeTraps() {
  // Vectors can be set up so that taking one makes it due again for ever. A
  // chain that does end has filled the stack, or failed, long before these
  // many.
  constexpr unsigned endlessTraps = 0200000;
  constexpr unsigned endlessFailures = 8;
  for (unsigned taken = 0, failed = 0; !doubleError; ++taken) {
    const std::optional<Trap> trap = nextTrap();
    if (!trap)
      break;
    if (trap->cause == TrapCause::RomStore ||
        (faultChecks.unsetVectors && !isSet({trap->vector})))
      return trap;
    acknowledge(*trap);
    if (!enterHandler(*trap))
      ++failed;
    if (taken == endlessTraps || failed == endlessFailures)
      doubleError = trapFor(TrapCause::DoubleError, 0, trap->vector);
  }
  return doubleError;
}

/// Returns false if it was aborted, and so another trap is now pending.
bool Cpu::enterHandler(const Trap &trap) {
  const Word oldPsw = psw();
  const Word oldPc = r[programCounter];
  const bool onEmergencyStack = std::exchange(needsEmergencyStack, false);
  if (!isTrapInstruction(trap.cause)) {
    mmu.beginTrap(trap.vector);
    bus.spend(instructionTimes.ofTrap);
  }

  if (onEmergencyStack || !listener.entersHandler(trap.vector))
    switchContext(trap.vector, onEmergencyStack);
  if (abort) {
    const Trap error = abort->trap;
    // With no red zone, only a trap's own push calls for the emergency stack.
    const bool hasNoStack = !traits.hasStackLimit && mode() == kernelMode &&
                            error.cause != TrapCause::RomStore;
    if (hasNoStack) {
      cpuError |= redZoneError;
      abort->trap.vector = 04;
      abort->needsEmergencyStack = true;
    }
    takeAbort();
    const bool isRefusal = error.cause >= TrapCause::PageNotResident &&
                           error.cause <= TrapCause::PageReadOnly;
    if (isRefusal || !traits.failedPushKeepsHandler) {
      if (!traits.failedPushKeepsStatus)
        setPsw(oldPsw);
      r[programCounter] = oldPc;
    }
    if (onEmergencyStack || (hasNoStack && !traits.hasEmergencyStack))
      doubleError = trapFor(TrapCause::DoubleError, 0, error.address);
    return false;
  }
  // Reporting an overflow must not cause another.
  if (trap.cause == TrapCause::StackOverflow)
    pending &= ~bitOf(Pending::YellowStack);
  traceIsDue = !traits.tracesFromFetch && (status & psw::trace) != 0;
  holdsOff = onEmergencyStack ||
             (traits.entersHandlerFirst && trap.cause == TrapCause::Interrupt);
  listener.onTrap(trap, oldPc);
  return true;
}

void Cpu::switchContext(Word vector, bool onEmergencyStack) {
  const Word oldPsw = psw();
  const Word oldPc = r[programCounter];
  const Word newPc = read({{vector}});
  const Word newPsw = read({{static_cast<Word>(vector + 2)}});
  if (abort)
    return;
  setPsw(psw::afterTrap(oldPsw, newPsw));
  r[programCounter] = newPc;
  pushContext(oldPsw, oldPc, onEmergencyStack);
}

void Cpu::pushContext(Word oldPsw, Word oldPc, bool onEmergencyStack) {
  if (onEmergencyStack)
    stackPointerOf(kernelMode) = 4;
  Reference top = dataAt(r[stackPointer] - 2);
  top.isHeldToStackLimit = mode() == kernelMode && !onEmergencyStack;
  stepRegister(stackPointer, -2);
  if (traits.decrementsSpFirst)
    stepRegister(stackPointer, -2);
  write(top, oldPsw);
  if (!traits.decrementsSpFirst)
    stepRegister(stackPointer, -2);
  top.address -= 2;
  write(top, oldPc);
}

} // namespace fanfold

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

inline bool Cpu::findNextTrap(Trap &trap) const {
  const bool traces = traceIsDue && !(isWaiting && traits.waitsThoughTraced);
  const bool tracesFirst = traces && !traits.interruptsBeforeTrace &&
                           !isPending(Pending::Instruction);
  if (pending && !tracesFirst) {
    trap = pendingTraps[std::countr_zero(pending)];
    return true;
  }
  if (holdsOff && !tracesFirst)
    return false;
  if (wouldInterrupt(status) && !tracesFirst) {
    trap = trapFor(TrapCause::Interrupt,
                   programRequestLevel() >= bus.requestLevel()
                       ? programRequestVector
                       : bus.requestVector());
    return true;
  }
  trap = trapFor(TrapCause::Trace, 014);
  return traces;
}

inline void Cpu::acknowledge(const Trap &trap) {
  if (trap.cause == TrapCause::Interrupt) {
    if (programRequestLevel() < bus.requestLevel())
      bus.grantRequest();
  } else if (trap.cause != TrapCause::Trace) {
    pending &= pending - 1;
  }
  isWaiting = isCarryHidden = false;
}

bool Cpu::takeTraps(Trap &fault) {
  // Vectors can be set up so that taking one makes it due again for ever. A
  // chain that does end has filled the stack, or failed, long before these
  // many.
  constexpr unsigned endlessTraps = 0200000;
  constexpr unsigned endlessFailures = 8;
  for (unsigned taken = 0, failed = 0; !doubleError; ++taken) {
    Trap trap;
    if (!findNextTrap(trap))
      return true;
    if (trap.cause == TrapCause::RomStore ||
        (faultChecks.unsetVectors && !isSet({trap.vector}))) {
      fault = trap;
      return false;
    }
    acknowledge(trap);
    if (!enterHandler(trap))
      ++failed;
    if (taken == endlessTraps || failed == endlessFailures)
      doubleError = trapFor(TrapCause::DoubleError, 0, trap.vector);
  }
  fault = *doubleError;
  return false;
}

/// Returns false if it was aborted, and so another trap is now pending.
inline bool Cpu::enterHandler(const Trap &trap) {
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

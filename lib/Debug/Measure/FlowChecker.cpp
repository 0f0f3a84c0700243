#include "FlowChecker.h"

#include "fanfold/Debug/Measure.h"

namespace fanfold {
namespace {

constexpr unsigned stackBit = 1U << stackPointer;
/// The PC's bit marks the calls and returns, which are always examined.
constexpr unsigned callBit = 1U << programCounter;
constexpr unsigned everyBit = 0377;

} // namespace

FlowChecker::FlowChecker(const Processor &processor, const Program &program,
                         Findings &findings, unsigned setRegisters)
    : CallStack(processor, program), findings(findings),
      // A disk's boot block is no known program, and is passed its unit.
      unsetAtStart(program.image().ranges.empty() ? 0 : ~setRegisters),
      touchedBy(addressSpaceSize, everyBit), effectsOf(addressSpaceSize) {
  findWatched();
}

void FlowChecker::findWatched() {
  watched = unsetAtStart || isInInterrupt() ? everyBit
            : saved.empty()                 ? callBit
                                            : callBit | stackBit;
  for (unsigned reg = 0; reg < registerCount; ++reg)
    if (doubts[reg].kind != Doubt::Kind::None)
      watched |= 1U << reg;
}

void FlowChecker::onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) {
  const std::uint8_t *touched = touchedBy.data();
  for (const Step &step : steps)
    if (touched[step.opcode] & watched)
      examine(step, time + (&step - steps.data()));
}

void FlowChecker::examine(const Step &step, std::uint64_t time) {
  std::uint8_t &touched = touchedBy[step.opcode];
  // An opcode has every bit until it is first met.
  if (touched == everyBit) {
    const ReadsAndWrites registers = registersOf(step.opcode);
    touched = registers.read | registers.written |
              (callsOrReturns(step.opcode) ? callBit : 0);
    effectsOf[step.opcode] = registerEffectsOf(step.opcode);
  }
  // A monitor may run first, and what it leaves in the registers is no value.
  if (unsetAtStart && !program.isSystem(step.pc)) {
    for (unsigned reg = 0; reg < registerCount; ++reg)
      doubts[reg] = {*unsetAtStart >> reg & 1 ? Doubt::Kind::Unset
                                              : Doubt::Kind::None};
    unsetAtStart.reset();
    findWatched();
  }
  const RegisterEffects &effects = effectsOf[step.opcode];
  if (isRti(step.opcode))
    returnFromHandler(step);
  else if (touched & watched & ~(callBit | stackBit) ||
           (!saved.empty() &&
            (effects.altersStack || step.spAfter > saved.back().address)) ||
           isInInterrupt())
    followRegisters(step, effects);
  if (touched & callBit) {
    checkOverlay(step);
    follow(step, time);
  }
}

void FlowChecker::followRegisters(const Step &step,
                                  const RegisterEffects &effects) {
  using Kind = RegisterEffects::Kind;
  // Only a routine has a reason to put a register by without looking at it.
  const unsigned used =
      effects.used |
      (effects.kind == Kind::Store && frames.empty() ? 1U << effects.moved : 0);
  for (unsigned left = used; left != 0; left &= left - 1)
    checkUse(step, effects, std::countr_zero(left));
  if (effects.kind == Kind::Save &&
      doubts[effects.moved].kind != Doubt::Kind::None)
    saved.push_back({step.spAfter, doubts[effects.moved]});
  for (unsigned left = effects.written; left != 0; left &= left - 1)
    noteWrite(step, effects, std::countr_zero(left));
  followStack(step, effects);
  if (isInInterrupt())
    dropHandlersBelow(step.spAfter, step.modeAfter);
  findWatched();
}

void FlowChecker::checkUse(const Step &step, const RegisterEffects &effects,
                           unsigned reg) {
  Doubt &doubt = doubts[reg];
  if (doubt.kind == Doubt::Kind::None || program.isSystem(step.pc))
    return;
  // A handler may keep a flag or a count in a register for the main line.
  const bool isShared = effects.kind == RegisterEffects::Kind::Poll ||
                        (doubt.wasUpdated && effects.inspected >> reg & 1);
  if (doubt.kind == Doubt::Kind::Clobbered && isShared)
    return;
  const Culprit user = findings.culpritAt(frames, step.pc);
  if (doubt.kind == Doubt::Kind::Unset)
    findings.warn(unsetRegisterWarning, user,
                  "uses " + registerName(reg) + ", which was never set");
  else if (findings.warn(clobberedRegisterWarning, doubt.writer,
                         "changes " + registerName(reg) +
                             ", which its interrupt handler does not restore"))
    findings.note(user.user, "the interrupted code then uses " +
                                 registerName(reg) + " at " +
                                 program.describe(user.pc));
  doubt = {};
}

/// The handler's first write is at fault, unless a pop has come after it.
void FlowChecker::noteWrite(const Step &step, const RegisterEffects &effects,
                            unsigned reg) {
  doubts[reg].kind = Doubt::Kind::None;
  if (!isInInterrupt() || program.isSystem(step.pc))
    return;
  Doubt &change = handlers.back().changes[reg];
  const bool isPop = effects.kind == RegisterEffects::Kind::Restore &&
                     !program.isSupplied(step.pc);
  if (change.kind == Doubt::Kind::None || isPop)
    change = {Doubt::Kind::Clobbered, !isPop && (effects.used >> reg & 1) != 0,
              findings.culpritAt(frames, step.pc)};
}

void FlowChecker::followStack(const Step &step,
                              const RegisterEffects &effects) {
  if (effects.altersStack)
    saved.clear();
  if (effects.kind == RegisterEffects::Kind::Restore && !saved.empty() &&
      saved.back().address == step.spBefore)
    doubts[effects.moved] = saved.back().doubt;
  while (!saved.empty() && saved.back().address < step.spAfter)
    saved.pop_back();
}

void FlowChecker::onTrap(const Trap &trap, Word returnAddress) {
  CallStack::onTrap(trap, returnAddress);
  const bool isInterrupt = trap.cause == TrapCause::Interrupt;
  if (!isInterrupt && !program.isSystem(processor.reg(programCounter)))
    return;
  Handler handler = {.isInterrupt = isInterrupt,
                     .returnAddress = returnAddress,
                     .sp = processor.reg(stackPointer),
                     .psw = processor.psw()};
  dropHandlersBelow(handler.sp + 1, handler.psw >> 14);
  handler.before = doubts;
  for (unsigned reg = 0; reg < registerCount; ++reg) {
    handler.values[reg] = processor.reg(reg);
    if (!isInterrupt || doubts[reg].kind == Doubt::Kind::Clobbered)
      doubts[reg] = {};
  }
  handlers.push_back(handler);
  findWatched();
}

/// A return from a trap ends its batch, so the processor is as it has left it.
FlowChecker::Doubt FlowChecker::doubtAfter(const Handler &handler,
                                           unsigned reg) const {
  constexpr Word registerSet = 04000;
  const Doubt &before = handler.before[reg];
  // A monitor answers in R0, perhaps with the value that was there.
  if (!handler.isInterrupt && reg == 0)
    return {};
  if ((handler.psw ^ processor.psw()) & registerSet)
    return before;
  if (processor.reg(reg) != handler.values[reg])
    return before.kind == Doubt::Kind::Unset ? Doubt() : handler.changes[reg];
  // An unset register that the handler has written may or may not be restored,
  // and the stack has shown which.
  const bool wasWritten = handler.changes[reg].kind != Doubt::Kind::None;
  return wasWritten && before.kind == Doubt::Kind::Unset ? doubts[reg] : before;
}

void FlowChecker::returnFromHandler(const Step &step) {
  // A monitor moves the return address to take its arguments off the stack.
  if (!handlers.empty() && handlers.back().returnAddress == step.nextPc &&
      (!isInInterrupt() || handlers.back().sp == step.spBefore)) {
    for (unsigned reg = 0; reg < registerCount; ++reg)
      doubts[reg] = doubtAfter(handlers.back(), reg);
    handlers.pop_back();
  } else {
    dropHandlersBelow(step.spBefore + 1, step.modeBefore);
  }
  followStack(step, {});
  findWatched();
}

/// These handlers have been left by some other way than their return.
void FlowChecker::dropHandlersBelow(Word sp, unsigned mode) {
  // Only traps that change the mode could nest more deeply than this.
  constexpr std::size_t deepest = addressSpaceSize / 4;
  while (!handlers.empty() &&
         ((handlers.back().psw >> 14 == mode && handlers.back().sp < sp) ||
          handlers.size() >= deepest))
    handlers.pop_back();
}

void FlowChecker::noteLoad(unsigned region) {
  // The linker's stubs, which come between, have no lines.
  for (const Frame &frame : frames)
    if (!program.isSupplied(frame.site) && program.userLine(frame.site))
      loaders[region] = frame.site;
}

void FlowChecker::checkOverlay(const Step &step) {
  if (frames.empty() || isJsr(step.opcode))
    return;
  const ProgramAddress call = frames.back().site;
  if (call.segment == rootSegment || program.isResident(call.segment))
    return;
  const Segment &segment = program.image().segments[call.segment];
  if (frames.back().sp != step.spBefore ||
      !segment.extent.contains(step.nextPc) ||
      !findings.warn(
          replacedOverlayWarning, findings.culpritAt(frames, step.pc),
          "returns to " + program.describe({step.nextPc, call.segment}) +
              ", but that overlay has been replaced"))
    return;
  findings.note(call, "the overlay made its call here");
  if (const auto loader = loaders.find(segment.region); loader != loaders.end())
    findings.note(loader->second, "and was replaced because of this");
}

} // namespace fanfold

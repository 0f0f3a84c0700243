// Forward motions. A step runs one instruction at a time, and whenever that
// enters a call which is to be passed over, runs freely until the call ends.

#include "Engine/History.h"
#include "Engine/Mover.h"
#include "fanfold/ISA/Instruction.h"

namespace fanfold {
namespace {

using Kind = DebugEvent::Kind;

/// A single step takes about as long as this many instructions at full speed.
constexpr std::uint64_t singleStepCost = 200;

/// Watches for the SP to rise above a frame, or for the mode to change.
RegisterWatch watchForEndOf(const Frame &frame) {
  using enum Formula::Kind;
  using enum Formula::Operator;
  return {stackPointer, Formula{{{Register, stackPointer},
                                 {CombineConstant, frame.sp, Greater},
                                 {Push},
                                 {Register, pswRegister},
                                 {CombineConstant, 14, ShiftRight},
                                 {CombineConstant, frame.mode, NotEqual},
                                 {Combine, 0, Or}}}};
}

class ForwardMover : public Mover {
public:
  ForwardMover(const Context &context, Motion motion, unsigned count,
               bool stopsHere);

  std::optional<DebugEvent> proceed() override;

private:
  std::optional<DebugEvent> advance(std::uint64_t until, StopPoints &stops);
  bool mayHaveReturned() const;
  bool isInCall() const { return calls.frames.size() > depth; }
  bool passesOverCall() const;
  bool hasCompletedStep();

  const Motion motion;
  unsigned count;
  bool stopsHere;
  SourceLine line;
  CallStack calls;
  /// The motion leaves this many of the outermost frames in place.
  std::size_t depth = 0;
  bool isLeavingCall = false;
  std::optional<Hit> hit;
};

ForwardMover::ForwardMover(const Context &context, Motion motion,
                           unsigned count, bool stopsHere)
    : Mover(context), motion(motion), count(count), stopsHere(stopsHere),
      line(program.userLine(pc())), calls(run.processor(), program) {
  if (motion != Motion::Finish)
    return;
  calls.frames = callsUnderWay(run, program, callsOrigin);
  if (calls.frames.size() < count)
    throw DebugError("no call is under way, so there is nothing to finish");
  depth = calls.frames.size() - count;
  isLeavingCall = true;
}

/// `calls` hears of steps in batches, so it cannot stop the run on time. But no
/// frame ends unless the stack pointer rises above it, or the mode changes.
bool ForwardMover::mayHaveReturned() const {
  const Processor &processor = run.processor();
  return isLeavingCall &&
         (!isInCall() || processor.psw() >> 14 != calls.frames[depth].mode ||
          processor.reg(stackPointer) > calls.frames[depth].sp);
}

std::optional<DebugEvent> ForwardMover::proceed() {
  if (std::exchange(stopsHere, false))
    if (std::optional<Hit> here = points.count(Stop::Breakpoint))
      return DebugEvent{.kind = Kind::Hit, .hit = *here};
  StopPoints stops = points.arm();
  stops.confirm = [this](Stop stop) {
    hit = points.count(stop);
    return hit || points.isAtLanding() ||
           (stop == Stop::Register && mayHaveReturned());
  };
  const std::size_t usersWatches = stops.registers.size();
  std::uint64_t end = run.now() + sliceInstructions;
  for (; run.now() < std::min(end, deadline); end -= singleStepCost) {
    bool isFree = motion == Motion::Continue || isLeavingCall;
    stops.registers.resize(usersWatches);
    if (isLeavingCall && isInCall())
      stops.registers.push_back(watchForEndOf(calls.frames[depth]));
    std::uint64_t before = run.now();
    if (std::optional<DebugEvent> event =
            advance(isFree ? std::min(end, deadline) : before + 1, stops))
      return event;
    if (motion != Motion::Continue && run.now() != before && hasCompletedStep())
      return DebugEvent{};
    if (lastEvent == Event::Idle || points.isAtLanding())
      break;
  }
  return std::nullopt;
}

std::optional<DebugEvent> ForwardMover::advance(std::uint64_t until,
                                                StopPoints &stops) {
  bool followsCalls =
      motion != Motion::Continue && motion != Motion::StepInstruction;
  std::uint64_t before = run.now();
  hit.reset();
  lastEvent = run.advance(until, stops, followsCalls ? &calls : nullptr);
  if (isFinal(lastEvent))
    return DebugEvent{Kind::Ended};
  if (lastEvent == Event::Escaped)
    return DebugEvent{Kind::Interrupted};
  // The processor may have stopped for another reason just at a breakpoint.
  if (!hit && run.now() != before)
    hit = points.count(Stop::Breakpoint);
  if (hit)
    return DebugEvent{.kind = Kind::Hit, .hit = *hit};
  if (lastEvent == Event::Started)
    return DebugEvent{Kind::Started};
  return std::nullopt;
}

/// System code that is called, rather than trapped to, may lead on to the
/// user's own: an overlay's stub does. So a step makes its way through that.
bool ForwardMover::passesOverCall() const {
  if (!isInCall() || isLeavingCall || motion != Motion::Step)
    return isInCall();
  return program.isSystem(pc()) ? calls.frames.back().trap.has_value()
                                : program.isSupplied(pc());
}

/// A WAIT is one step, however long it takes. Where there are no lines, a step
/// is an instruction; code without lines that a line leads to is passed over.
bool ForwardMover::hasCompletedStep() {
  if (run.processor().isWaiting())
    return false;
  isLeavingCall = passesOverCall();
  if (isLeavingCall)
    return false;
  calls.frames.clear();
  if (motion == Motion::Step || motion == Motion::Next) {
    SourceLine reached = program.userLine(pc());
    if (line && (!reached || reached == line ||
                 (program.isSystem(pc()) && !program.isLibrary(line))))
      return false;
    line = reached;
  }
  return motion == Motion::Finish || --count == 0;
}

} // namespace

Word Mover::pc() const { return run.processor().reg(programCounter); }

std::unique_ptr<Mover> moveForward(const Mover::Context &context, Motion motion,
                                   unsigned count, bool stopsHere) {
  return std::make_unique<ForwardMover>(context, motion, count, stopsHere);
}

} // namespace fanfold

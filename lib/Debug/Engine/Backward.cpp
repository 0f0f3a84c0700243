// Backward motions. Each slice replays one stretch, earlier than the last, and
// looks for the latest moment in it that the motion would stop at.

#include "Engine/History.h"
#include "Engine/Mover.h"
#include "fanfold/ISA/Instruction.h"

namespace fanfold {
namespace {

using Kind = DebugEvent::Kind;

class BackwardMover : public Mover {
public:
  using Mover::Mover;
  void abandon() override { run.seek(searchedFrom); }

protected:
  DebugEvent goToOrigin() {
    run.seek(origin);
    return {Kind::AtOrigin};
  }

  /// Goes back to the instruction that began a call, if that can be found.
  void seekCall(const Frame &frame) {
    if (!frame.isGuess)
      run.seek(frame.time);
    else if (std::optional<Store> push =
                 findLastStore(run, program, frame.sp, origin))
      run.seek(push->by.time);
  }

  /// The search has found no stop at this time or later.
  std::uint64_t searchedFrom = run.now();
};

/// Goes back to the last stop: a breakpoint's instruction, a handler's first,
/// or the one that is about to touch what is watched.
class ReverseContinue : public BackwardMover {
public:
  using BackwardMover::BackwardMover;

  std::optional<DebugEvent> proceed() override {
    if (searchedFrom == origin ||
        llvm::none_of(points.all, std::mem_fn(&StopPoint::isEnabled)))
      return goToOrigin();
    std::uint64_t begin = std::max(origin, run.snapshotBefore(searchedFrom));
    run.seek(begin);
    StopPoints stops = points.arm();
    stops.confirm = [this](Stop stop) {
      consider(stop);
      return false;
    };
    consider(Stop::Breakpoint);
    replay(run, std::exchange(searchedFrom, begin), stops);
    if (!latest)
      return std::nullopt;
    run.seek(latestTime);
    return DebugEvent{.kind = Kind::Hit, .hit = *latest};
  }

private:
  void consider(Stop stop) {
    std::optional<Hit> hit = points.test(stop);
    if (!hit)
      return;
    bool isAfterwards = stop == Stop::Watchpoint || stop == Stop::Register;
    std::uint64_t time = std::max(run.now() - isAfterwards, origin);
    if (time < startTime) {
      latest = hit;
      latestTime = time;
    }
  }

  const std::uint64_t startTime = run.now();
  std::optional<Hit> latest;
  std::uint64_t latestTime = 0;
};

class ReverseFinish : public BackwardMover {
public:
  ReverseFinish(const Context &context, unsigned count)
      : BackwardMover(context),
        frames(callsUnderWay(run, program, callsOrigin)) {
    if (frames.size() < count)
      throw DebugError("no call is under way, so there is none to go back to");
    frames.resize(frames.size() - count + 1);
  }

  std::optional<DebugEvent> proceed() override {
    seekCall(frames.back());
    return DebugEvent{};
  }

private:
  std::vector<Frame> frames;
};

/// Finds the last instruction of a stretch that a step would land on.
class LandingFinder : public Observer {
public:
  struct Rule {
    bool needsLine = false; ///< Only the first instruction of a line will do.
    bool entersSupplied = false;
  };

  LandingFinder(const Program &program, Rule rule, bool isAtOrigin)
      : Observer(Detail::Selected), program(program), rule(rule),
        isAtOrigin(isAtOrigin) {}

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override {
    for (const Step &step : steps)
      consider(step.pc, time++);
  }

  std::optional<std::uint64_t> found;
  /// The first instruction of a stretch cannot be judged, because the one
  /// before it was not seen. This is its time.
  std::optional<std::uint64_t> firstTime;

private:
  void consider(Word pc, std::uint64_t time) {
    if (rule.needsLine && !rule.entersSupplied && program.isSupplied(pc))
      return;
    SourceLine line = program.userLine(pc);
    if (!rule.needsLine ||
        ((firstTime || isAtOrigin) && line && line != previous))
      found = time;
    previous = line;
    firstTime = firstTime.value_or(time);
  }

  const Program &program;
  Rule rule;
  bool isAtOrigin;
  SourceLine previous;
};

class ReverseStep : public BackwardMover {
public:
  ReverseStep(const Context &context, Motion motion, unsigned count,
              bool needsLine)
      : BackwardMover(context), motion(motion), count(count) {
    // Time and instructions differ only across a WAIT, which counts as many.
    if (motion == Motion::StepInstruction)
      run.seek(
          timeBefore(run.now(), std::exchange(this->count, 1) - 1, origin));
    beginStep(needsLine);
  }

  std::optional<DebugEvent> proceed() override {
    std::uint64_t begin = timeBefore(searchedFrom, span, origin);
    run.seek(begin);
    LandingFinder finder(program, rule, begin == origin);
    run.seek(unjudgedEnd, &finder);
    if (finder.found)
      return land(*finder.found);
    if (begin == origin)
      return goToOrigin();
    searchedFrom = begin;
    unjudgedEnd = finder.firstTime ? *finder.firstTime + 1 : begin;
    span = std::min(8 * span, sliceInstructions);
    return std::nullopt;
  }

private:
  void beginStep(bool needsLine) {
    constexpr std::uint64_t firstSpan = 256;
    bool isByLine = motion == Motion::Step || motion == Motion::Next;
    rule = {isByLine && (needsLine || program.userLine(pc())),
            !needsLine && program.isSupplied(pc())};
    searchedFrom = unjudgedEnd = run.now();
    span = firstSpan;
    sp = run.processor().reg(stackPointer);
  }

  std::optional<DebugEvent> land(std::uint64_t time) {
    run.seek(time);
    if (motion == Motion::Next || motion == Motion::NextInstruction)
      backOutOfCalls();
    if (--count == 0)
      return DebugEvent{};
    beginStep(false);
    return std::nullopt;
  }

  /// Goes back to the start of any calls that had returned when the step began.
  void backOutOfCalls() {
    std::vector<Frame> frames = callsUnderWay(run, program, callsOrigin);
    auto ended = llvm::find_if(
        frames, [&](const Frame &frame) { return frame.sp < sp; });
    if (ended != frames.end())
      seekCall(*ended);
  }

  const Motion motion;
  unsigned count;
  LandingFinder::Rule rule;
  std::uint64_t unjudgedEnd = 0;
  std::uint64_t span = 0;
  Word sp = 0;
};

} // namespace

std::unique_ptr<Mover> moveBackward(const Mover::Context &context,
                                    Motion motion, unsigned count,
                                    bool needsLine) {
  if (motion == Motion::Continue)
    return std::make_unique<ReverseContinue>(context);
  if (motion == Motion::Finish)
    return std::make_unique<ReverseFinish>(context, count);
  return std::make_unique<ReverseStep>(context, motion, count, needsLine);
}

} // namespace fanfold

// Runs that end for want of progress: stuck, out of instructions, or broken
// into. What matters then is where the main line is, which is the program
// outside its interrupt handlers, and why no interrupt comes to its aid.

#include "Report/Reporter.h"
#include "fanfold/Support/Octal.h"

namespace fanfold {
namespace {

/// Several ticks of the clock, and little to replay.
constexpr std::uint64_t mainLineSpan = 100'000;
/// An interrupt that has lasted this long has become the main line.
constexpr std::uint64_t longestInterrupt = 10'000;
/// A loop of more instructions is likely to be doing real work.
constexpr std::size_t longestSpin = 16;
constexpr Word interruptEnable = 0100;

class MainLine : public CallStack {
public:
  MainLine(Run &run, const Program &program, std::uint64_t origin)
      : CallStack(run.processor(), program) {
    std::uint64_t now = run.now();
    run.seek(timeBefore(now, mainLineSpan, origin));
    // The stretch may begin in a handler, and the loop some way into it.
    settledAt = run.now() + (now - run.now()) / 2;
    run.seek(now, this);
  }

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override {
    for (const Step &step : steps) {
      if (!interruptAt(time)) {
        last = step.pc;
        if (time >= settledAt && visited.size() <= longestSpin)
          ++visited[step.pc];
      }
      if (callsOrReturns(step.opcode))
        follow(step, time);
      ++time;
    }
  }

  /// The interrupt that keeps the processor from the main line, if one does.
  const Frame *interruptAt(std::uint64_t time) const {
    if (interrupts == 0)
      return nullptr;
    const Frame *outermost = nullptr;
    for (const Frame &frame : llvm::reverse(frames)) {
      if (time - frame.time >= longestInterrupt)
        break;
      if (frame.isInterrupt())
        outermost = &frame;
    }
    return outermost;
  }

  /// "the main line is spinning ...", or nothing if it is not.
  std::optional<std::string> describeSpin() const {
    if (visited.empty() || visited.size() > longestSpin ||
        llvm::is_contained(llvm::make_second_range(visited), 1U))
      return std::nullopt;
    Word first = visited.begin()->first;
    Word final = visited.rbegin()->first;
    return "the main line is spinning " +
           (first == final ? "at " + program.describe(first)
                           : "in the loop from " + program.describe(first) +
                                 " to " + program.describe(final));
  }

  Word loopStart() const { return visited.begin()->first; }
  std::optional<Word> last;
  bool wasInterrupted = false;

private:
  void onEnter() override {
    interrupts += frames.back().isInterrupt();
    wasInterrupted |= interrupts != 0;
  }
  void onLeave() override { interrupts -= frames.back().isInterrupt(); }

  std::uint64_t settledAt = 0;
  unsigned interrupts = 0;
  std::map<Word, unsigned> visited;
};

} // namespace

/// A wait inside the run-time library or a monitor belongs to the line that
/// called it.
Location Reporter::locateWait(ProgramAddress place) {
  if (!program.isSupplied(place))
    return program.userLine(place) ? program.location(program.userLine(place))
                                   : program.locate(place);
  std::vector<Frame> frames = callsUnderWay(run, program, origin);
  ProgramAddress site = userSite(frames, place, program);
  return program.userLine(site) ? program.location(program.userLine(site))
                                : program.locate(site);
}

Outcome Reporter::stuck() {
  // A waiting processor's PC is past the WAIT.
  Word at = processor.isWaiting() ? pc() - 2 : pc();
  Stall stall = run.stall();
  // This is how a program that takes commands is meant to end.
  if (stall == Stall::CommandsEnded && run.setup().until.empty())
    return Outcome::Success;
  if (stall == Stall::Wait || stall == Stall::Loop) {
    errorAt(at, llvm::Twine("the program is stuck: nothing can end the ") +
                    (stall == Stall::Wait ? "WAIT" : "loop") + " at " +
                    program.describe(at));
    Past past = recall(run, program, origin);
    noteCauses(past, at);
    notePriority(past);
    noteDisabledInterrupts(past);
    noteState(past, at);
    return Outcome::Failure;
  }
  if (stall != Stall::InputEnded && stall != Stall::CommandsEnded)
    at = MainLine(run, program, origin).last.value_or(at);
  std::string text = "the program is stuck: it waits for a key at " +
                     program.describe(at) + ", but the input has ended";
  if (stall == Stall::OnlyClockTicks)
    text += ", and its clock only counts";
  if (stall == Stall::LongIdle)
    text = "the program waits for a key at " + program.describe(at) +
           ", but the input has ended, and for over an hour of its time only "
           "its clock has run";
  // This is how a session from a pipe ends, so it is no failure by itself.
  bool hasFailed = !run.setup().until.empty();
  if (hasFailed)
    diags.error(locateWait(at), text);
  else
    diags.remark(locateWait(at), text);
  if (run.setup().rom && !run.startTime())
    diags.note({}, "this is the boot ROM; name a tape to run, or pick a device "
                   "with --boot");
  return hasFailed ? Outcome::Failure : Outcome::Success;
}

/// Says which interrupts the priority holds off, and how it came to be so high.
void Reporter::notePriority(const Past &past) {
  unsigned priority = priorityOf(processor.psw());
  bool holdsOff = false;
  for (const DeviceInfo &device : run.devices()) {
    if (device.vector == 0 || !processor.bus().isPending(device.vector))
      continue;
    holdsOff = true;
    diags.note(
        {}, "the " + device.name + " is asking to interrupt at priority " +
                llvm::Twine(device.level) +
                ", but the processor is at priority " + llvm::Twine(priority));
  }
  if (!holdsOff && (priority == 0 || !processor.isWaiting()))
    return;
  auto frames = llvm::reverse(past.frames);
  auto handler = llvm::find_if(
      frames, [](const Frame &frame) { return frame.trap.has_value(); });
  const std::optional<Moment> &setter = past.prioritySetters[priority];
  if (setter && (handler == frames.end() || setter->time >= handler->time))
    noteAt(setter->pc,
           "the priority was set to " + llvm::Twine(priority) + " here");
  else if (handler != frames.end())
    noteAt(handler->target, "this handler, for the " +
                                describeTrap(*handler->trap, run) +
                                ", has not returned by RTI, so the priority is "
                                "still that of vector " +
                                octal(handler->trap->vector, 1));
}

/// A device that has been given a handler was surely meant to interrupt.
void Reporter::noteDisabledInterrupts(const Past &past) {
  for (const DeviceInfo &device : run.devices()) {
    Word handler = processor.peek(device.vector).value_or(0);
    if (device.control == 0 || !program.isCode(handler) ||
        program.isSupplied(handler) ||
        (readDeviceRegister(processor, device.control) & interruptEnable) != 0)
      continue;
    std::string text = "vector " + octal(device.vector, 1) + " leads to " +
                       program.nameOf(handler) + ", but the " +
                       device.name.str() + "'s interrupt is off (bit 6 of " +
                       octal(device.control) + ")";
    std::optional<Store> store =
        findLastStore(run, program, device.control, origin);
    if (store && past.reset && past.reset->time > store->by.time)
      noteAt(past.reset->pc, text + " since this RESET");
    else if (store)
      noteAt(store->by.pc, text + " after this store");
    else
      noteAt(handler, text + " and was never turned on");
  }
}

void Reporter::limit() {
  MainLine mainLine(run, program, origin);
  const Frame *interrupt = mainLine.interruptAt(run.now());
  Word at = processor.isWaiting() ? pc() - 2 : pc();
  if (interrupt)
    at = mainLine.last.value_or(at);
  errorAt(at, "stopped at " + program.describe(at) + " by the limit of " +
                  plural(run.now(), "instruction") +
                  "; raise it with --max-instructions");
  if (program.isSupplied(at))
    noteUserCall(callsUnderWay(run, program, origin), at, program, diags);
  std::optional<std::string> spin = mainLine.describeSpin();
  bool isHeldOff = processor.bus().requestLevel() != 0 && !interrupt;
  // Without interrupts, a short loop is as likely to be at work.
  if (spin && (mainLine.wasInterrupted || isHeldOff))
    diags.note(program.locate(mainLine.loopStart()), *spin);
  if (interrupt)
    diags.note({}, "the processor was just then serving an " +
                       describeTrap(*interrupt->trap, run));
  if (spin && isHeldOff) {
    Past past = recall(run, program, origin);
    noteCauses(past, at);
    notePriority(past);
  }
}

void Reporter::interrupted() {
  MainLine mainLine(run, program, origin);
  if (!mainLine.last || !(mainLine.interruptAt(run.now()) ||
                          (mainLine.wasInterrupted && mainLine.describeSpin())))
    return;
  diags.remark(locateWait(*mainLine.last),
               mainLine.describeSpin().value_or(
                   "the main line is at " + program.describe(*mainLine.last)));
}

} // namespace fanfold

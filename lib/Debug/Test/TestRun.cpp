// The middle of a test: it runs within its limits, and must end as it should.

#include "fanfold/Debug/TestRun.h"

#include "Engine/History.h"
#include "fanfold/Debug/Describe.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

/// The limits are looked at after this many instructions, and then ever less
/// often.
constexpr std::uint64_t firstTestSlice = 20'000;
/// Output that is longer than the expected by this much is not waited out.
constexpr std::size_t surplusOutput = 4096;

/// Whether an instruction is a TST or BIT that steps no register, so that it
/// can be repeated to no effect.
bool onlyTests(Word opcode) {
  auto steps = [](Word bits) {
    OperandCode operand = OperandCode::fromBits(bits);
    return operand.mode >= 2 && operand.mode <= 5 &&
           operand.reg != programCounter;
  };
  bool isTst = (opcode & 077700) == 005700;
  bool isBit = (opcode & 070000) == 030000 && !steps(opcode >> 6);
  return (isTst || isBit) && !steps(opcode);
}

/// Counts the program's own work. It leaves out the monitor, and each turn of a
/// loop that only tests a flag, since how long a device takes is not up to the
/// program.
class WorkCounter final : public Observer {
public:
  WorkCounter(const Program &program, std::uint64_t limit)
      : Observer(Detail::Selected), program(program), limit(limit) {}

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override {
    for (const Step &step : steps) {
      // A source can put its own lines in a system section, and they count.
      if (!program.isSystem(step.pc) || program.entryAt(step.pc))
        count(step, time);
      ++time;
    }
  }

  /// The time of the first instruction past the limit.
  std::optional<std::uint64_t> exceededAt;

private:
  void count(const Step &step, std::uint64_t time) {
    if (step.nextPc == previous.pc && onlyTests(previous.opcode) &&
        isConditionalBranch(step.opcode))
      --total;
    else if (++total > limit && !exceededAt)
      exceededAt = time;
    previous = step;
  }

  const Program &program;
  const std::uint64_t limit;
  std::uint64_t total = 0;
  Step previous;
};

/// Finds the last instruction that is not system code.
class OwnStepFinder final : public Observer {
public:
  explicit OwnStepFinder(const Program &program)
      : Observer(Detail::Selected), program(program) {}

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override {
    for (auto [index, step] : llvm::enumerate(steps))
      if (!program.isSystem(step.pc))
        found = time + index;
  }

  std::optional<std::uint64_t> found;

private:
  const Program &program;
};

} // namespace

void TestConsole::reset(const Run &run, llvm::StringRef input, bool isRaw) {
  machine = &run;
  output.clear();
  times.clear();
  keys.clear();
  char previous = 0;
  for (char key : input) {
    if (isRaw || key != '\n')
      keys.push_back(key);
    else if (previous != '\r')
      keys.push_back('\r');
    previous = key;
  }
}

void TestConsole::print(char character) {
  if (echo)
    echo->print(character);
  if (character == '\n' && output.ends_with('\r')) {
    output.back() = character;
  } else if (machine && output.size() <= maxTestOutput) {
    output += character;
    times.push_back(machine->now());
  }
}

void TestConsole::finishLine() {
  if (echo)
    echo->finishLine();
}

TestRun::TestRun(Run &run, const Program &program, TestConsole &console,
                 const TestFile &file, const TestCase &test)
    : run(run), program(program), console(console), file(file), test(test),
      debugger(run, program), entry(debugger.pc()) {}

void TestRun::reportRunaway(const llvm::Twine &what) {
  const DebugEvent interruption = debugger.interrupt();
  diags.error(file.locate(test.call.value_or(test.name)),
              (test.call ? program.nameOf(entry) + " has not returned "
                         : "the program has not ended ") +
                  what);
  const auto [pc, frames] = debugger.backtrace();
  const ProgramAddress site = userSite(frames, pc, program);
  diags.note(program.locate(site),
             "it was stopped at " + program.describe(site));
  if (frames.size() > 1)
    diags.note({}, "calls, innermost first:\n  " +
                       llvm::join(describeCalls(frames, pc, program), "\n  "));
  diags.note({}, "registers:\n  " + describeRegisters(run.processor()));
  for (const Diagnostic &remark : interruption.report)
    diags.note(remark.at, remark.message);
}

/// Nothing if a limit is reached.
std::optional<DebugEvent>
TestRun::runToEnd(std::optional<std::uint64_t> limit) {
  workCounter = std::make_unique<WorkCounter>(program, limit.value_or(0));
  auto &counter = static_cast<WorkCounter &>(*workCounter);
  if (limit)
    run.record(counter);
  const std::uint64_t allowed = limit.value_or(0) + defaultTestInstructions;
  const std::uint64_t deadline = entryTime + allowed;
  const std::size_t mostOutput =
      test.expect.output
          ? std::min(test.expect.output->text.size() + surplusOutput,
                     maxTestOutput)
          : maxTestOutput;
  std::optional<DebugEvent> event;
  debugger.start(Motion::Continue);
  for (std::uint64_t slice = firstTestSlice;
       !event && !counter.exceededAt && run.now() < deadline &&
       console.output.size() <= mostOutput;
       slice = std::min(2 * slice, allowed)) {
    if (std::optional<IdleWait> wait = debugger.idleWait())
      console.wait(*wait);
    event = debugger.proceed(std::min(run.now() + slice, deadline));
  }
  endTime = event && event->returned ? event->returned->time : run.now();

  if (limit && counter.exceededAt.value_or(endTime) < endTime) {
    run.seek(*counter.exceededAt);
    reportRunaway("within its limit of " + plural(*limit, "instruction"));
  } else if (console.output.size() > mostOutput) {
    reportRunaway("after printing more than " +
                  plural(mostOutput, "character") + ", which begin " +
                  quoted(llvm::StringRef(console.output).take_front(20)));
  } else if (!event) {
    reportRunaway("within " + plural(allowed, "instruction") +
                  "; max-instructions allows more");
  } else {
    return event;
  }
  return std::nullopt;
}

/// A monitor uses the registers as it ends a program, so the test looks at the
/// machine as the program's last request found it.
void TestRun::backOutOfMonitor() {
  constexpr std::uint64_t firstSpan = 1000;
  OwnStepFinder finder(program);
  const std::uint64_t end = run.now();
  for (std::uint64_t span = firstSpan;; span *= 8) {
    const std::uint64_t begin = timeBefore(end, span, entryTime);
    run.seek(begin);
    run.seek(end, &finder);
    if (finder.found || begin == entryTime)
      break;
  }
  run.seek(finder.found.value_or(end));
  endTime = run.now() + 1;
}

/// Returns whether the machine is in a state that is worth checking.
bool TestRun::checkEnding(const DebugEvent &event) {
  const std::optional<Ending> ending = debugger.ending();
  const bool isSuccess = !ending || ending->outcome == Outcome::Success;
  const std::optional<Word> status =
      ending ? programStatus(run, ending->event) : std::nullopt;
  hasReturned = !ending;
  if (ending && ending->event == Event::Halted && (isSuccess || status) &&
      program.isSystem(debugger.pc() - 2))
    backOutOfMonitor();
  const Word expected = test.expect.status ? evaluate(*test.expect.status) : 0;
  if (expected != 0 ? status == expected : isSuccess && !(test.call && ending))
    return true;

  const bool hasStatus = isSuccess || status;
  if (hasStatus && (expected != 0 || !test.call))
    diags.error(file.locate(test.expect.status.value_or(test.name)),
                "expected the status " + octal(expected, 1) + ", but it is " +
                    octal(status.value_or(0), 1));
  else
    diags.error(file.locate(test.call.value_or(test.name)),
                test.call ? program.nameOf(entry) + " has not returned"
                          : "the program has failed");
  if (ending && ending->event == Event::Halted && isSuccess)
    noteEnd();
  else if (event.report.empty())
    noteRoutine();
  for (const Diagnostic &diagnostic : event.report)
    diags.report(diagnostic);
  return hasStatus && !(test.call && ending);
}

void TestRun::finish(std::optional<std::uint64_t> limit) {
  std::optional<DebugEvent> event =
      runToEnd(test.maxInstructions ? test.maxInstructions : limit);
  if (event && checkEnding(*event))
    checkExpectations();
}

TestResult TestRun::result() const {
  const Verdict verdict = isMistaken          ? Verdict::Error
                          : diags.hasErrors() ? Verdict::Failed
                                              : Verdict::Passed;
  return {test.name.text, file.locate(test.name), verdict, messages.all,
          test.points};
}

} // namespace fanfold

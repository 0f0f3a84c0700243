// The ways in which an RT-11 program fails: by a request that cannot be served,
// by the status that it marks, or by not carrying out its commands.

#include "Report/Reporter.h"
#include "fanfold/Rt11/Monitor.h"

namespace fanfold {
namespace {

constexpr Word statusWord = 052; ///< The program's status is its high byte.

} // namespace

void remarkOnFiles(const Run &run, Diagnostics &diags) {
  if (const Rt11Result *result = run.rt11Result())
    for (const std::string &note : result->notes)
      diags.remark({}, note);
}

bool reportFailedJob(const Run &run, Event ending, Diagnostics &diags) {
  const Rt11Result *result = run.rt11Result();
  if (!result)
    return false;
  std::vector<std::string> errors;
  const llvm::StringRef level =
      rt11ErrorLevel(run.processor().peek(statusWord).value_or(0) >> 8);
  if (!level.empty() && ending != Event::Matched)
    errors.push_back("the program has marked the status " + quoted(level));
  if (result->refusedCommand)
    errors.push_back(*result->refusedCommand);
  const std::vector<std::string> &lines = run.setup().rt11->commandLines;
  if (result->commandLinesRead < lines.size())
    errors.push_back("the program never read the --command-line " +
                     quoted(lines[result->commandLinesRead]));
  for (const std::string &error : errors)
    diags.error({}, error);
  return !errors.empty();
}

/// The machine is shown as it was at the EMT, since what the monitor then did
/// would only hide how the program got there.
void Reporter::failedRequest(const Rt11Result::Failure &failure) {
  const std::uint64_t end = run.now();
  const std::vector<Frame> frames = callsUnderWay(run, program, origin);
  if (!frames.empty() && frames.back().site.address == failure.address)
    run.seek(frames.back().time - 1);
  errorAt(failure.address, failure.message + " (EMT at " +
                               program.describe(failure.address) + ")");
  noteState(recall(run, program, origin), failure.address);
  run.seek(end);
}

std::optional<Outcome> Reporter::failedService() {
  const Rt11Result *result = run.rt11Result();
  if (!result || !result->failure)
    return std::nullopt;
  if (result->exitStatus) {
    diags.error(inFile(program.name()), result->failure->message);
    return Outcome::Failure;
  }
  // The failure is copied, because the result goes back with the run.
  failedRequest(Rt11Result::Failure(*result->failure));
  return Outcome::Violation;
}

void Reporter::noteMissingMonitor(Word instruction) {
  if (!run.rt11Result() && isRt11Request(instruction))
    diags.note({},
               "this is one of RT-11's requests; for the monitor that serves "
               "them, use --monitor rt11");
}

} // namespace fanfold

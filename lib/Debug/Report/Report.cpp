// Chooses the report for an ending, and has what all reports share.

#include "Report/Reporter.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {

Reporter::Reporter(Run &run, const Program &program, Diagnostics &diags)
    : run(run), processor(run.processor()), program(program), diags(diags),
      origin(run.startTime() <= run.now() ? run.startTime().value_or(0) : 0) {}

/// "MOV (R0),R1 at 001004 <START+4>".
std::string Reporter::instructionAt(Word address) const {
  Disassembly instruction = program.disassemble(processor, address);
  return instruction.mnemonic + (instruction.operands.empty() ? "" : " ") +
         instruction.operands + " at " + program.describe(address);
}

void Reporter::errorAt(ProgramAddress place, const llvm::Twine &message) {
  diags.error(program.locate(place), message);
  program.noteMacros(place, diags);
}

void Reporter::noteAt(ProgramAddress place, const llvm::Twine &message) {
  diags.note(program.locate(place), message);
  program.noteMacros(place, diags);
}

void Reporter::noteState(const Past &past, ProgramAddress culprit) {
  diags.note({}, "registers:\n  " + describeRegisters(processor));
  std::vector<std::string> overlays;
  for (auto [id, segment] : llvm::enumerate(program.image().segments))
    if (segment.isOverlay() && program.isResident(id))
      overlays.push_back("segment " + std::to_string(id) + " in region " +
                         std::to_string(segment.region));
  if (!overlays.empty())
    diags.note({}, "resident overlays: " + llvm::join(overlays, ", "));

  // A JSR that overflows the stack has not begun a frame worth showing.
  llvm::ArrayRef<Frame> frames = past.frames;
  if (!frames.empty() && past.last && frames.back().time == past.last->time)
    frames = frames.drop_back();
  if (!frames.empty())
    diags.note({},
               "calls, innermost first:\n  " +
                   llvm::join(describeCalls(frames, culprit, program), "\n  "));
  std::string jumps;
  for (const Jump &jump : llvm::reverse(past.jumps)) {
    jumps += "\n  " + program.describeWithLine(jump.from) + " to " +
             program.describe(jump.to);
    if (jump.count > 1)
      jumps += " (" + std::to_string(jump.count) + " times)";
  }
  if (!jumps.empty())
    diags.note({}, "last jumps, latest first:" + jumps);
}

Outcome Reporter::report(Event ending) {
  if (ending == Event::Halted)
    return halt();
  if (ending == Event::Stuck)
    return stuck();
  if (ending == Event::Fault)
    fault();
  else
    limit();
  return Outcome::Failure;
}

namespace {

/// A run that has ended well still fails if part of what was asked is undone.
Outcome checkNothingIsLeft(const Run &run, Event ending, Diagnostics &diags) {
  if (!run.awaitedText().empty())
    diags.error({}, "the program had yet to print " +
                        quoted(run.awaitedText()) +
                        ", which --expect waits for");
  else if (!run.untypedText().empty())
    diags.error({}, "the program ended before the --send " +
                        quoted(run.untypedText()) + " was typed");
  else if (!reportFailedJob(run, ending, diags))
    return Outcome::Success;
  return Outcome::Failure;
}

} // namespace

Outcome reportEnding(Run &run, Event ending, const Program &program,
                     Diagnostics &diags) {
  remarkOnFiles(run, diags);
  Outcome unawaited =
      run.setup().until.empty() ? Outcome::Success : Outcome::Failure;
  if (ending == Event::Matched)
    return checkNothingIsLeft(run, ending, diags);
  if (ending == Event::Escaped)
    remarkOnMainLine(run, program, diags);
  if (!isFinal(ending) || ending == Event::OutputClosed)
    return unawaited;
  if (LoadResult load = run.checkLoad(ending, diags);
      load != LoadResult::Loaded)
    return load == LoadResult::Failed || unawaited == Outcome::Failure
               ? Outcome::Failure
               : checkNothingIsLeft(run, ending, diags);

  const Outcome outcome = Reporter(run, program, diags).report(ending);
  if (outcome == Outcome::Success)
    return checkNothingIsLeft(run, ending, diags);
  if (!run.awaitedText().empty())
    diags.remark({},
                 "the program had yet to print " + quoted(run.awaitedText()));
  return outcome;
}

void remarkOnMainLine(Run &run, const Program &program, Diagnostics &diags) {
  Reporter(run, program, diags).interrupted();
}

} // namespace fanfold

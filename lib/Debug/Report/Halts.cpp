// Runs that end at a HALT. The words that follow one can say what it means:
//
//   HALT, a branch, .RAD50 /NAME/, and any arguments
//
// A real machine ignores this mark, and it survives on a tape with no symbols.
// A halt without one is a success, unless the program cannot have meant it.

#include "Report/Reporter.h"
#include "fanfold/Image/Violation.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace fanfold {

struct Halt {
  enum Mark : std::uint8_t {
    None,
    Status,     ///< The EXIT macro has left a status in R0.
    Assertion,  ///< The ASSERT macro has failed, and its text follows.
    Monitor,    ///< An RT-11 program has exited, and R0 holds its byte 53.
    Supervisor, ///< The next word points at the PC after a HALT in user mode.
  };
  static constexpr Word argumentOffset = 8;

  Word address = 0;
  Mark mark = None;
  /// The HALT trapped to the supervisor, which has halted in its place.
  bool isRelayed = false;
};

namespace {

/// Vectors, and the HALTs that catch traps through them, lie below this.
constexpr Word vectorsEnd = 01000;
constexpr std::size_t longestAssertion = 200;
/// The supervisor halts within this many instructions of a trap.
constexpr std::uint64_t supervisorSpan = 100'000;

Word codeAt(const Processor &processor, Word address) {
  return processor.peek(address, Processor::Space::Instruction).value_or(0);
}

/// The monitor on a tape from release 1.0.0 has no mark. Its exit is known by
/// the wait for the printer before it, and the CLRB @#53 after it.
bool isUnmarkedExit(const Processor &processor, Word halt) {
  constexpr std::array<Word, 6> exit{0105737, 0177564, 0100375,
                                     0,       0105037, 053};
  for (auto [index, word] : llvm::enumerate(exit))
    if (codeAt(processor, halt - 6 + 2 * index) != word)
      return false;
  return true;
}

Halt::Mark markAfter(const Processor &processor, Word halt) {
  if (isUnmarkedExit(processor, halt))
    return Halt::Monitor;
  if (decodeOpcode(codeAt(processor, halt + 2)) != Opcode::Br)
    return Halt::None;
  return llvm::StringSwitch<Halt::Mark>(
             unpackRadix50Name(codeAt(processor, halt + 4),
                               codeAt(processor, halt + 6)))
      .Case("STATUS", Halt::Status)
      .Case("ASSERT", Halt::Assertion)
      .Case("MONITR", Halt::Monitor)
      .Case("SUPERV", Halt::Supervisor)
      .Default(Halt::None);
}

Halt readHalt(const Processor &processor) {
  Word address = processor.reg(programCounter) - 2;
  const bool isRelayed = markAfter(processor, address) == Halt::Supervisor;
  if (isRelayed)
    address =
        codeAt(processor, codeAt(processor, address + Halt::argumentOffset)) -
        2;
  return {address, markAfter(processor, address), isRelayed};
}

std::string assertionText(const Processor &processor, const Halt &halt) {
  std::string text;
  for (Word at = halt.address + Halt::argumentOffset;
       text.size() < longestAssertion; ++at) {
    const auto character =
        static_cast<char>(codeAt(processor, at) >> at % 2 * 8);
    if (!llvm::isPrint(character))
      break;
    text += character;
  }
  return text;
}

} // namespace

std::optional<int> programStatus(const Run &run, Event ending) {
  if (ending != Event::Halted)
    return std::nullopt;
  const Word r0 = run.processor().reg(0);
  switch (readHalt(run.processor()).mark) {
  case Halt::Status:
    return static_cast<std::int16_t>(r0);
  case Halt::Monitor:
    return static_cast<Byte>(r0);
  default:
    return std::nullopt;
  }
}

/// Says why the program cannot have meant the halt, or gives an empty string.
std::string Reporter::explainStrayHalt(Word at) {
  if (program.isSystem(at))
    return run.rt11Result() ? ", inside the monitor" : "";
  const bool isCode = program.isCode(at);
  // Only a halt among the vectors is worth the cost of a replay.
  if (at < vectorsEnd && (!isCode || processor.peek(at - 2) == at)) {
    const std::optional<TakenTrap> taken = recall(run, program, origin).trap;
    if (taken && taken->handler.address == at)
      return ", where vector " + octal(taken->trap.vector, 1) +
             " led for the " + describeTrap(taken->trap, run) + " after " +
             instructionAt(taken->after.pc.address);
  }
  const bool isOverwritten = program.loadedWord(at).value_or(0) != 0;
  if (isCode)
    return isOverwritten ? ", where the source has another instruction" : "";
  if (program.entryAt(at))
    return ", where the source has data";
  // A bare program may load another over itself, but RT-11's do so by .CHAIN.
  return isOverwritten && run.rt11Result() ? ", where another word was loaded"
                                           : "";
}

Outcome Reporter::failAtHalt(const Halt &halt, const llvm::Twine &message) {
  std::optional<Flashback> flashback;
  Past past = recall(run, program, origin);
  if (halt.isRelayed && past.trap) {
    flashback.emplace(run, past.trap->after.time);
    past = recall(run, program, origin);
  }
  errorAt(halt.address, message);
  if (halt.mark == Halt::None)
    noteCauses(past, halt.address);
  noteState(past, halt.address);
  return Outcome::Failure;
}

/// Some models trap a HALT in user mode as they do a bus error. Without a line
/// table, the supervisor takes one for the other if the last word was a zero.
bool Reporter::reportMistakenHalt() {
  const std::optional<TakenTrap> taken =
      recall(run, program, timeBefore(run.now(), supervisorSpan, origin)).trap;
  if (!taken || !concernsAddress(taken->trap.cause))
    return false;
  errorAt(taken->after.pc, explain(taken->trap, taken->after.pc.address));
  return true;
}

Outcome Reporter::exited(const Halt &halt) {
  const int status = programStatus(run, Event::Halted).value_or(0);
  std::string how;
  if (halt.mark == Halt::Status && status != 0)
    how = "with status " + std::to_string(status);
  else if (const llvm::StringRef level = rt11ErrorLevel(status); !level.empty())
    how = "with the status " + quoted(level);
  else if (!run.setup().until.empty())
    how = "before the --until text came";
  else
    return Outcome::Success;
  // A return from C's main leaves no line of the user's to point at.
  const Location at = locateWait(halt.address);
  diags.error(at.file.starts_with(libraryFolder) ? inFile(program.name()) : at,
              "the program exited " + how);
  return Outcome::Failure;
}

Outcome Reporter::halt() {
  if (const std::optional<Outcome> outcome = failedService())
    return *outcome;
  std::array<Word, violationSignatureWords> words{};
  for (auto [index, word] : llvm::enumerate(words))
    word = codeAt(processor, pc() + 2 * index);
  if (std::optional<Violation> found = readViolation(words)) {
    violation(*found);
    return Outcome::Violation;
  }

  const Halt halt = readHalt(processor);
  const Word at = halt.address;
  if (halt.isRelayed && !program.isCode(at) && reportMistakenHalt())
    return Outcome::Failure;
  if (halt.mark == Halt::Status || halt.mark == Halt::Monitor)
    return exited(halt);
  if (halt.mark == Halt::Assertion) {
    const std::string text = assertionText(processor, halt);
    return failAtHalt(halt, "assertion failed at " + program.describe(at) +
                                (text.empty() ? "" : ": ") + text);
  }
  const std::string text = "the program halted at " + program.describe(at);
  if (const std::string oddity = explainStrayHalt(at); !oddity.empty())
    return failAtHalt(halt, text + oddity);
  if (run.setup().until.empty())
    return Outcome::Success;
  if (program.entryAt(at))
    return failAtHalt(halt, text + " before the --until text came");
  errorAt(at, text + " before the --until text came");
  return Outcome::Failure;
}

} // namespace fanfold

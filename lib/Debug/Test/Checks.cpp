// The last part of a test: each expectation is checked. For one that is not
// met, the run is replayed to find the line that left the wrong value.

#include "Engine/History.h"
#include "Test/YamlTree.h"
#include "fanfold/Debug/Describe.h"
#include "fanfold/Debug/TestRun.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

/// A replay may be long, so only the first failures of a test are traced back.
constexpr unsigned failuresTraced = 4;

/// The part of a text around `at`, in quotes.
std::string excerpt(llvm::StringRef text, std::size_t at) {
  constexpr std::size_t reach = 100;
  std::size_t begin = at - std::min(at, reach);
  return (begin == 0 ? "" : "...") + quoted(text.slice(begin, at + reach)) +
         (text.size() > at + reach ? "..." : "");
}

/// The words of `bytes` around the byte `at`.
std::string wordExcerpt(ByteView bytes, std::size_t at) {
  constexpr std::size_t reach = 12;
  std::size_t begin = at - std::min(at, reach);
  std::size_t end = std::min(bytes.size(), at + reach);
  std::vector<std::string> words;
  for (std::size_t index = begin; index < end; index += 2)
    words.push_back(octal(bytes[index] | bytes[index + 1] << 8, 1));
  return (begin == 0 ? "[" : "[..., ") + llvm::join(words, ", ") +
         (end == bytes.size() ? "]" : ", ...]");
}

std::size_t firstDifference(llvm::StringRef one, llvm::StringRef other) {
  return std::ranges::mismatch(one, other).in1 - one.begin();
}

} // namespace

void TestRun::noteRoutine() {
  diags.note(program.locate(entry), test.call
                                        ? program.nameOf(entry) + " begins here"
                                        : "the program begins here");
}

/// The note is at the instruction that ran then, or at the user's call of it.
void TestRun::noteAtTime(std::uint64_t time, const llvm::Twine &message) {
  Flashback flashback(run, time);
  ProgramAddress site = program.resolve(debugger.pc());
  if (program.isSupplied(site))
    site = userSite(debugger.backtrace().frames, site, program);
  diags.note(program.locate(site),
             message + (program.entryAt(site)
                            ? ""
                            : ", at " + program.describe(site)));
  program.noteMacros(site, diags);
}

void TestRun::noteEnd() {
  noteAtTime(timeBefore(endTime, 1, entryTime),
             hasReturned ? "the routine returned here"
                         : "the program ended here");
}

void TestRun::blameStore(Word address, const llvm::Twine &message) {
  if (diags.errorCount() > failuresTraced)
    return;
  if (std::optional<Store> store =
          findLastStore(run, program, address, entryTime))
    noteAtTime(store->by.time, message);
  else
    noteRoutine();
}

/// Only a register, or a word or byte of memory, has one last change.
void TestRun::blame(const Expression &value) {
  if (diags.errorCount() > failuresTraced)
    return;
  const std::string message = value.text() + " was last changed here";
  const std::optional<unsigned> number = parseRegister(value.text());
  const Formula::Kind last = value.formula().operations.back().kind;
  if (last == Formula::Kind::WordAt || last == Formula::Kind::ByteAt) {
    llvm::StringRef address = value.text();
    consumeByteOrStar(address);
    if (address.size() != value.text().size())
      return blameStore(
          Expression(address, program, entry).evaluate(run.processor()),
          message);
  }
  if (!number || *number >= stackPointer)
    return noteEnd();
  if (std::optional<Moment> change =
          findLastChange(run, program, *number, entryTime))
    noteAtTime(change->time, message);
  else
    noteRoutine();
}

void TestRun::checkCondition(const TestText &text) {
  const Expression condition = compile(text);
  condition.checkResident();
  if (condition.evaluate(run.processor()) != 0)
    return;
  diags.error(file.locate(text), condition.explainFailure(run.processor()));
  for (const Expression &operand : condition.failedOperands(run.processor()))
    if (operand.readsMachine())
      return blame(operand);
}

void TestRun::checkPreserved(const TestText &text, Word before) {
  const Expression value = compile(text);
  value.checkResident();
  const Word after = value.evaluate(run.processor());
  if (after == before)
    return;
  diags.error(file.locate(text), "expected " + value.text() +
                                     " to be preserved, but it has changed "
                                     "from " +
                                     octal(before) + " to " + octal(after));
  blame(value);
}

void TestRun::checkMemory(const TestMemory &block) {
  const Processor &processor = run.processor();
  const Word address =
      residentAddress(program, compile(block.address).evaluatePlace(processor));
  if (!block.bytes)
    readWord(processor, address);
  const Bytes wanted = contentsOf(block);
  Bytes found;
  while (found.size() < wanted.size())
    found.push_back(readByte(processor, address + found.size()));
  if (found == wanted)
    return;
  std::size_t at =
      firstDifference(llvm::toStringRef(wanted), llvm::toStringRef(found));
  if (!block.bytes)
    at -= at % 2;
  auto show = [&](ByteView bytes) {
    return block.bytes ? excerpt(llvm::toStringRef(bytes), at)
                       : wordExcerpt(bytes, at);
  };
  const std::string place = program.describe(address + at);
  diags.error(file.locate(block.bytes ? *block.bytes : block.words[at / 2]),
              "expected " + block.address.text + " to hold " + show(wanted) +
                  ", but it holds " + show(found) + ", which differs at " +
                  place);
  blameStore(address + at, place + " was last written here");
}

void TestRun::checkOutput(const TestText &expected) {
  constexpr Word printerBuffer = 0177566;
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(expected.text).split(lines, "\r\n");
  const std::string wanted = llvm::join(lines, "\n");
  const llvm::StringRef found = console.output;
  if (found == wanted)
    return;
  const std::size_t at = firstDifference(wanted, found);
  diags.error(file.locate(expected),
              "expected the output " + excerpt(wanted, at) + ", but it is " +
                  excerpt(found, at) + ", which differs in line " +
                  llvm::Twine(found.take_front(at).count('\n') + 1));
  if (at == found.size())
    return noteEnd();
  Flashback flashback(run, console.times[at]);
  blameStore(printerBuffer, "the first wrong character was printed here");
}

void TestRun::checkExpectations() {
  // An address that cannot be read may come from a register, so it is the
  // program that has failed.
  auto check = [&](const TestText &text, llvm::function_ref<void()> step) {
    try {
      step();
    } catch (const DebugError &error) {
      diags.error(file.locate(text), error.what());
    } catch (const TestMistake &mistake) {
      diags.error(file.locate(mistake.at), mistake.message);
    }
  };
  const TestCase::Expectations &expect = test.expect;
  if (expect.output)
    checkOutput(*expect.output);
  for (const TestText &text : expect.that)
    check(text, [&] { checkCondition(text); });
  for (const TestMemory &block : expect.memory)
    check(block.address, [&] { checkMemory(block); });
  for (std::size_t index = 0; index < preserved.size(); ++index)
    check(expect.preserves[index],
          [&] { checkPreserved(expect.preserves[index], preserved[index]); });
}

} // namespace fanfold

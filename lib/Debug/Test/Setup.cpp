// The first part of a test: its names are looked up, and the machine is set up.

#include "Test/YamlTree.h"
#include "fanfold/Debug/TestRun.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

/// Gives whatever goes wrong in `step` a place in the test file.
template <typename Step> auto atPlace(const TestText &text, Step step) {
  try {
    return step();
  } catch (const DebugError &error) {
    throw TestMistake{text, error.what()};
  }
}

/// A register that is to be preserved must not hold what a routine is likely to
/// leave in it, such as zero.
constexpr Word unlikelyValue(unsigned number) { return 052520 + 0102 * number; }

} // namespace

Expression TestRun::compile(const TestText &text) const {
  return atPlace(text, [&] { return Expression(text.text, program, entry); });
}

Word TestRun::evaluate(const TestText &text) const {
  return atPlace(text, [&] { return compile(text).evaluate(run.processor()); });
}

Bytes TestRun::contentsOf(const TestMemory &block) const {
  if (block.bytes)
    return llvm::arrayRefFromStringRef(block.bytes->text).vec();
  Bytes bytes;
  for (const TestText &text : block.words) {
    Word word = evaluate(text);
    bytes.insert(bytes.end(),
                 {static_cast<Byte>(word), static_cast<Byte>(word >> 8)});
  }
  return bytes;
}

/// This comes first, so that a fault in the program hides no mistake in a test.
void TestRun::checkNames() const {
  const TestCase::Expectations &expect = test.expect;
  for (const TestMemory &block :
       llvm::concat<const TestMemory>(test.memory, expect.memory)) {
    compile(block.address);
    for (const TestText &word : block.words)
      compile(word);
    if (block.isBare && block.bytes &&
        program.findSymbol(block.bytes->text, entry))
      throw TestMistake{*block.bytes,
                        "this could be a symbol or a string; put it in [ ] for "
                        "a word, or in quotes for its characters"};
  }
  for (const TestText &text : expect.that)
    compile(text);
  for (const TestText &text : expect.preserves)
    if (!compile(text).readsMachine())
      throw TestMistake{text, "this can never change; name a register, or "
                              "write \"*LABEL\" for the word at a label"};
  if (expect.status && compile(*expect.status).readsMachine())
    throw TestMistake{*expect.status,
                      "a status is a number or a symbol; to check a register "
                      "or memory, use 'that'"};
  if (expect.status)
    evaluate(*expect.status);
}

void TestRun::setUp() {
  constexpr Word lowestStack = 0400;
  constexpr Word usualStack = 01000;
  if (test.call && run.processor().reg(stackPointer) <= lowestStack)
    debugger.setRegister(stackPointer, usualStack);
  // What the loader leaves in the registers differs from program to program.
  for (unsigned number = 0; test.call && number < stackPointer; ++number)
    debugger.setRegister(number, 0);
  for (const TestText &text : test.expect.preserves)
    if (std::optional<unsigned> number = parseRegister(text.text);
        number && *number < stackPointer)
      debugger.setRegister(*number, unlikelyValue(*number));
  if (test.call) {
    setMask = 1U << stackPointer;
    atPlace(*test.call, [&] { debugger.loadOverlay(entry.segment); });
  }
  for (const TestPair &pair : test.set) {
    Word value = evaluate(pair.value);
    atPlace(pair.key, [&] { debugger.assign(pair.key.text, value, entry); });
    if (std::optional<unsigned> number = parseRegister(pair.key.text))
      setMask |= 1U << *number;
  }
  for (const TestMemory &block : test.memory)
    atPlace(block.address, [&] {
      Word address = residentAddress(
          program, compile(block.address).evaluatePlace(run.processor()));
      if (!block.bytes)
        readWord(run.processor(), address);
      debugger.setMemory(address, contentsOf(block));
    });
}

void TestRun::refuse(const llvm::Twine &reason) {
  diags.error(file.locate(test.name), reason);
  isMistaken = true;
}

void TestRun::begin() {
  try {
    Call call;
    auto part = [&](llvm::StringRef text) {
      return TestText{text.str(), test.call->offset, test.call->length};
    };
    std::vector<llvm::StringRef> arguments;
    if (test.call) {
      const CallText parts(test.call->text);
      entry = atPlace(*test.call, [&] {
        return compile(part(parts.routine)).evaluatePlace(run.processor());
      });
      call = {entry, parts.link};
      arguments = parts.arguments;
    }
    checkNames();
    setUp();
    for (const TestText &text : test.expect.preserves)
      preserved.push_back(evaluate(text));
    for (llvm::StringRef text : arguments)
      call.arguments.push_back(evaluate(part(text)));
    if (call.link != programCounter)
      setMask |= 1U << call.link;
    if (test.call)
      atPlace(*test.call, [&] { debugger.call(call); });
    entryTime = run.now();
  } catch (const TestMistake &mistake) {
    diags.error(file.locate(mistake.at), mistake.message);
    isMistaken = true;
  }
}

} // namespace fanfold

// Checks the shape of a test file and the syntax of its expressions. A mistake
// ends the reading of its own key only, so that one run reports them all.

#include "fanfold/Debug/TestFile.h"

#include "Test/YamlTree.h"
#include "fanfold/Debug/Call.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace fanfold {
namespace {

using NodeKind = YamlNode::Kind;

constexpr llvm::StringLiteral testFileVersion = "1";
constexpr std::uint64_t maxTestCount = 1'000'000'000'000'000;
constexpr double maxPoints = 1'000'000;

[[noreturn]] void expected(const YamlNode &node, const llvm::Twine &what) {
  throw TestMistake{node.value, "expected " + what.str()};
}

TestText scalarOf(const YamlNode &node, llvm::StringRef what = "text") {
  if (node.kind != NodeKind::Bare && node.kind != NodeKind::Quoted)
    expected(node, what);
  return node.value;
}

/// `check` throws a DebugError if the text is wrong.
TestText checked(const YamlNode &node, llvm::StringRef what,
                 llvm::function_ref<void(llvm::StringRef)> check) {
  TestText value = scalarOf(node, what);
  try {
    check(value.text);
  } catch (const DebugError &error) {
    throw TestMistake{value, error.what()};
  }
  return value;
}

TestText expressionOf(const YamlNode &node) {
  return checked(node,
                 node.kind == NodeKind::Empty ? "a value" + quoteHint.str()
                                              : "an expression",
                 Expression::checkSyntax);
}

TestText wordOf(const YamlNode &node) { return scalarOf(node); }

/// One value can stand for a list of one.
std::vector<TestText> listOf(const YamlNode &node,
                             TestText (*read)(const YamlNode &)) {
  if (node.kind != NodeKind::List)
    return {read(node)};
  std::vector<TestText> values;
  for (const YamlNode::Ref &item : node.items)
    values.push_back(read(*item));
  return values;
}

const auto &entriesOf(const YamlNode &node, llvm::StringRef what) {
  if (node.kind != NodeKind::Map)
    expected(node, what);
  llvm::StringSet<> seen;
  for (const auto &[key, value] : node.entries)
    if (!seen.insert(scalarOf(*key, "a key").text).second)
      throw TestMistake{key->value, "'" + key->value.text + "' is given twice"};
  return node.entries;
}

std::vector<TestPair> assignmentsOf(const YamlNode &node) {
  std::vector<TestPair> pairs;
  for (const auto &[key, value] :
       entriesOf(node, "registers and their values, such as {R0: 5}"))
    pairs.push_back({expressionOf(*key), expressionOf(*value)});
  return pairs;
}

std::vector<TestMemory> memoryOf(const YamlNode &node) {
  std::vector<TestMemory> blocks;
  for (const auto &[key, value] :
       entriesOf(node, "addresses and their words, such as {TABLE: [1, 2]}")) {
    TestMemory &block = blocks.emplace_back(TestMemory{expressionOf(*key)});
    llvm::StringRef text = value->value.text;
    block.isBare = value->kind == NodeKind::Bare;
    if (value->kind == NodeKind::List ||
        (block.isBare && parseOctal(text.ltrim('-'))))
      block.words = listOf(*value, expressionOf);
    else if (block.isBare && llvm::all_of(text, llvm::isDigit))
      expected(*value, "an octal number; end a decimal one with a dot, and put "
                       "a string in quotes");
    else
      block.bytes = scalarOf(*value, "a list of words, or a string");
  }
  return blocks;
}

std::uint64_t countOf(const YamlNode &node) {
  std::uint64_t count = 0;
  if (llvm::StringRef(node.value.text).rtrim('.').getAsInteger(10, count) ||
      count == 0 || count > maxTestCount)
    expected(node, "a decimal count from 1 to " + llvm::Twine(maxTestCount));
  return count;
}

double pointsOf(const YamlNode &node) {
  double points = 0;
  llvm::StringRef text = node.value.text;
  if (text.empty() || !llvm::isDigit(text.front()) ||
      !llvm::to_float(text, points) || points > maxPoints)
    expected(node, "a decimal number of points, from 0 to a million");
  return points;
}

class TestFileReader {
public:
  TestFileReader(TestFile &file, Diagnostics &diags)
      : file(file), diags(diags) {}

  bool read() {
    attempt([&] { readTop(*readYamlTree(file.source)); });
    if (isSound && file.tests.empty())
      attempt([] { throw TestMistake{{}, "this file has no tests"}; });
    return isSound;
  }

private:
  using Node = const YamlNode &;
  struct Field {
    llvm::StringRef key;
    llvm::function_ref<void(Node)> read;
  };

  void attempt(llvm::function_ref<void()> step) {
    try {
      step();
    } catch (const TestMistake &mistake) {
      diags.error(file.locate(mistake.at), mistake.message);
      isSound = false;
    }
  }

  static const Field &findField(Node key, llvm::ArrayRef<Field> fields) {
    SpellingSuggester suggester(key.value.text);
    for (const Field &field : fields) {
      if (field.key == key.value.text)
        return field;
      suggester.consider(field.key);
    }
    throw TestMistake{key.value, "unknown key '" + key.value.text + "'" +
                                     (suggester.best().empty()
                                          ? "; expected " + keysOf(fields)
                                          : suggester.hint())};
  }

  static std::string keysOf(llvm::ArrayRef<Field> fields) {
    return "one of " +
           llvm::join(llvm::map_range(fields, std::mem_fn(&Field::key)), ", ");
  }

  void readFields(Node node, llvm::ArrayRef<Field> fields) {
    for (const auto &entry :
         entriesOf(node, "keys with values, each " + keysOf(fields)))
      attempt([&] { findField(*entry.first, fields).read(*entry.second); });
  }

  void readTop(Node root) {
    if (root.kind == NodeKind::Empty)
      return;
    readFields(
        root,
        {{"version",
          [](Node node) {
            if (node.value.text != testFileVersion)
              expected(node, "version " + testFileVersion +
                                 "; a later one needs a later Fanfold");
          }},
         {"inputs", [&](Node node) { file.inputs = listOf(node, wordOf); }},
         {"args", [&](Node node) { file.args = listOf(node, wordOf); }},
         {"tests", [&](Node node) { readTests(node); }}});
  }

  void readTests(Node node) {
    if (node.kind != NodeKind::List && node.kind != NodeKind::Empty)
      expected(node, "a list of tests, each beginning with '- name:'");
    for (const YamlNode::Ref &item : node.items)
      attempt([&] { file.tests.push_back(readTest(*item)); });
  }

  TestCase readTest(Node item) {
    TestCase test;
    readFields(
        item,
        {{"name", [&](Node node) { test.name = scalarOf(node); }},
         {"set", [&](Node node) { test.set = assignmentsOf(node); }},
         {"memory", [&](Node node) { test.memory = memoryOf(node); }},
         {"call",
          [&](Node node) {
            test.call = checked(node, "a label", [](llvm::StringRef text) {
              const CallText parts(text);
            });
          }},
         {"input", [&](Node node) { test.input = scalarOf(node).text; }},
         {"max-instructions",
          [&](Node node) { test.maxInstructions = countOf(node); }},
         {"points", [&](Node node) { test.points = pointsOf(node); }},
         {"expect", [&](Node node) { readExpectations(node, test.expect); }}});
    if (test.name.text.empty())
      throw TestMistake{item.entries.empty() ? item.value
                                             : item.entries[0].first->value,
                        "this test has no name"};
    if (!names.insert(test.name.text).second)
      throw TestMistake{test.name, "an earlier test has this name"};
    return test;
  }

  void readExpectations(Node item, TestCase::Expectations &expect) {
    readFields(
        item,
        {{"output", [&](Node node) { expect.output = scalarOf(node); }},
         {"that", [&](Node node) { expect.that = listOf(node, expressionOf); }},
         {"memory", [&](Node node) { expect.memory = memoryOf(node); }},
         {"preserves",
          [&](Node node) { expect.preserves = listOf(node, expressionOf); }},
         {"status", [&](Node node) { expect.status = expressionOf(node); }}});
  }

  TestFile &file;
  Diagnostics &diags;
  llvm::StringSet<> names;
  bool isSound = true;
};

} // namespace

Location TestFile::locate(const TestText &value) const {
  // A program may have written the whole file as one line of JSON.
  constexpr std::size_t longestLineShown = 500;
  std::size_t offset = std::min(value.offset, source.size() - 1);
  auto next = llvm::upper_bound(lineStarts, offset);
  std::size_t start = *std::prev(next);
  llvm::StringRef line = llvm::StringRef(source).slice(start, *next - 1);
  Location at{path, static_cast<unsigned>(next - lineStarts.begin())};
  if (line.size() <= longestLineShown && !line.empty()) {
    at.column = offset - start + 1;
    at.length = line.substr(offset - start, value.length).size();
    at.text = line.str();
  }
  return at;
}

std::optional<TestFile> readTestFile(const InputFile &input,
                                     Diagnostics &diags) {
  TestFile file{.path = input.name.str(), .source = readSourceText(input.text)};
  if (!file.source.ends_with('\n'))
    file.source += '\n';
  file.lineStarts = {0};
  for (auto [offset, character] : llvm::enumerate(file.source))
    if (character == '\n')
      file.lineStarts.push_back(offset + 1);
  if (!TestFileReader(file, diags).read())
    return std::nullopt;
  return file;
}

} // namespace fanfold

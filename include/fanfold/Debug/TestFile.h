// A file of tests, as docs/testing.md describes it. Its expressions are kept as
// text, because their symbols have values only once a program has been built.
#pragma once

#include "fanfold/Support/Files.h"

namespace fanfold {

/// A value in a test file, and the bytes of the file that spell it.
struct TestText {
  std::string text;
  std::size_t offset = 0;
  std::size_t length = 0;
};

struct TestMemory {
  TestText address;
  std::vector<TestText> words{};
  /// A string, in place of words.
  std::optional<TestText> bytes{};
  /// Whether that has no quotes, and so may have been meant as an expression.
  bool isBare = false;
};

/// A name, such as a register's or a file's, and what it is given.
struct TestPair {
  TestText key;
  TestText value;
};

struct TestCase {
  TestText name;
  std::vector<TestPair> set{};
  std::vector<TestMemory> memory{};
  std::optional<TestText> call{};
  std::string input{};
  std::optional<std::uint64_t> maxInstructions{};
  double points = 1;

  struct Expectations {
    std::optional<TestText> output{};
    std::vector<TestText> that{};
    std::vector<TestMemory> memory{};
    std::vector<TestText> preserves{};
    std::optional<TestText> status{};
  };
  Expectations expect{};
};

struct TestFile {
  std::string path;
  /// These two are as written, so their paths start from the file's folder.
  std::vector<TestText> inputs{};
  std::vector<TestText> args{};
  std::vector<TestCase> tests{};

  std::string source{};
  std::vector<std::size_t> lineStarts{};

  Location locate(const TestText &value) const;
};

/// Nothing after an error. A file that has no tests is one.
std::optional<TestFile> readTestFile(const InputFile &file, Diagnostics &diags);

} // namespace fanfold

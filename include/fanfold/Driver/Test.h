// The step that runs a file of tests. The program is built and booted once, and
// each test starts from a snapshot. Nothing is written, whatever the settings
// name: a program's own files are kept in memory, afresh for each test.
#pragma once

#include "fanfold/Debug/Measure.h"
#include "fanfold/Debug/TestRun.h"
#include "fanfold/Driver/Build.h"
#include "fanfold/Driver/Simulation.h"

namespace fanfold {

class TestFiles;

/// The caller makes these of a TestFile's `inputs` and `args`.
struct TestSettings {
  BuildSettings building{};
  /// Its maxInstructions is the limit of each test that has none of its own.
  RunSettings running{};
  DiagnosticOptions diagnostics{};
  /// If given, inputs are read through this, in place of the Files' own.
  llvm::vfs::FileSystem *fileSystem = nullptr;
};

struct TestSuite {
  std::string name;
  /// The errors and warnings of building and booting.
  std::vector<Diagnostic> messages{};
  std::vector<TestResult> results{};
  /// If false, each result has the verdict Error and no message of its own.
  bool wasBuilt = true;
};

/// A program that has been built and booted, ready for any number of tests.
class TestBench {
public:
  /// `echo`, if given, is shown what the program prints.
  TestBench(Files &files, TestSettings settings, Console *echo = nullptr);
  ~TestBench();

  bool isReady() const { return isBooted; }
  const std::vector<Diagnostic> &messages() const { return buildMessages.all; }
  Console &console() { return testConsole; }

  /// Counts the lines that the tests run from now on.
  void measureCoverage();
  void addCoverageTo(CoverageSum &sum) const;

  TestResult run(const TestFile &file, const TestCase &test);
  /// Only sets a test up, for a debugger. It lasts until the next one.
  TestRun &open(const TestFile &file, const TestCase &test);

private:
  std::optional<BootProgram> build();
  bool boot(BootProgram program);

  TestSettings settings;
  DiagnosticList buildMessages;
  Diagnostics diags{buildMessages};
  std::unique_ptr<TestFiles> files;
  Environment env;
  TestConsole testConsole;
  std::unique_ptr<Simulation> simulation;
  std::optional<Coverage> coverage;
  std::unique_ptr<TestRun> current;
  std::unique_ptr<Observer> checker;
  bool isBooted = false;
  bool hasStart = true;
};

/// Runs all of the file's tests, and adds what they cover to `coverage`.
TestSuite runTests(Files &files, const TestFile &file, TestSettings settings,
                   CoverageSum *coverage = nullptr);

/// The suite of a file whose program cannot be had, for these reasons.
TestSuite unrunnableSuite(const TestFile &file,
                          std::vector<Diagnostic> reasons);

/// The suite of a test file that is itself at fault: one result, for the file.
TestSuite unreadableSuite(llvm::StringRef path,
                          std::vector<Diagnostic> reasons);

/// The diagnostics as a tool prints them.
std::string formatMessages(llvm::ArrayRef<Diagnostic> messages);
/// Why a test has not passed, in one line.
std::string summarize(const TestSuite &suite, const TestResult &result);

/// One line of JSON for each test. With `isList`, it has no verdict.
void writeTestJson(llvm::ArrayRef<TestSuite> suites, bool isList,
                   llvm::raw_ostream &out);
void writeJUnit(llvm::ArrayRef<TestSuite> suites, llvm::raw_ostream &out);

} // namespace fanfold

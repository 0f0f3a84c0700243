// One test on one machine: a client of the debugger's engine that sets the
// machine up, lets it run, and compares what it finds with what is expected.
#pragma once

#include "fanfold/Debug/Engine.h"
#include "fanfold/Debug/TestFile.h"

namespace fanfold {

/// The limit of a test that is given none. It counts every instruction.
constexpr std::uint64_t defaultTestInstructions = 100'000'000;
constexpr std::size_t maxTestOutput = std::size_t{1} << 20;

enum class Verdict : std::uint8_t {
  Passed,
  Failed,
  Error, ///< The test could not be run as it is written.
};

struct TestResult {
  std::string name;
  Location at; ///< Of the name, in the test file.
  Verdict verdict = Verdict::Passed;
  /// The errors that say why it has not passed, with their notes.
  std::vector<Diagnostic> messages{};
  double points = 0; ///< What it is worth, whatever the verdict.
};

/// Types a test's input and keeps its output. Its clock moves only when the run
/// waits, so a test never takes real time.
class TestConsole final : public Console {
public:
  /// `echo`, if given, is shown the output too.
  explicit TestConsole(Console *echo = nullptr) : echo(echo) {}

  /// Starts afresh. Unless `isRaw`, each line of `input` ends with Return.
  void reset(const Run &run, llvm::StringRef input, bool isRaw);

  void print(char character) override;
  bool flush() override { return !echo || echo->flush(); }
  void finishLine() override;
  Input read() override { return {std::exchange(keys, {}), true}; }
  std::chrono::microseconds clock() const override { return waited; }
  void wait(IdleWait wait) override { waited += wait.duration; }

  std::string output; ///< CR LF is kept as LF.
  /// The run's time when each character of that came.
  std::vector<std::uint64_t> times;

private:
  Console *echo;
  const Run *machine = nullptr;
  Bytes keys;
  std::chrono::microseconds waited{1};
};

class TestRun {
public:
  /// `run` stands at the program's first instruction, with `console` reset.
  TestRun(Run &run, const Program &program, TestConsole &console,
          const TestFile &file, const TestCase &test);

  /// Sets the machine up, and enters the routine if there is one.
  void begin();
  /// Gives the verdict Error, in place of beginning.
  void refuse(const llvm::Twine &reason);
  /// False if the test does not fit the program.
  bool isReady() const { return !isMistaken; }
  /// From begin() on, a debugger can take over in place of finish().
  DebugEngine &engine() { return debugger; }
  /// Bit N tells whether the test has given register N a value.
  unsigned registersSet() const { return setMask; }
  /// Runs to the end, and checks. A test with no limit of its own gets `limit`.
  void finish(std::optional<std::uint64_t> limit);

  /// An error that is reported here fails the test.
  Diagnostics &failures() { return diags; }
  TestResult result() const;

private:
  // Setup.cpp
  Expression compile(const TestText &text) const;
  Word evaluate(const TestText &text) const;
  Bytes contentsOf(const TestMemory &block) const;
  void checkNames() const;
  void setUp();

  // TestRun.cpp
  std::optional<DebugEvent> runToEnd(std::optional<std::uint64_t> limit);
  void reportRunaway(const llvm::Twine &what);
  void backOutOfMonitor();
  bool checkEnding(const DebugEvent &event);

  // Checks.cpp
  void checkExpectations();
  void checkCondition(const TestText &text);
  void checkMemory(const TestMemory &block);
  void checkPreserved(const TestText &text, Word before);
  void checkOutput(const TestText &expected);
  void blame(const Expression &value);
  void blameStore(Word address, const llvm::Twine &message);
  void noteAtTime(std::uint64_t time, const llvm::Twine &message);
  void noteRoutine();
  void noteEnd();

  Run &run;
  const Program &program;
  TestConsole &console;
  const TestFile &file;
  const TestCase &test;
  DebugEngine debugger;
  /// The routine, or the program's start. Names are looked up from here.
  ProgramAddress entry;
  std::uint64_t entryTime = 0;
  std::uint64_t endTime = 0;
  unsigned setMask = 0;
  std::vector<Word> preserved;
  std::unique_ptr<Observer> workCounter;
  bool hasReturned = false;
  bool isMistaken = false;
  DiagnosticList messages;
  Diagnostics diags{messages};
};

} // namespace fanfold

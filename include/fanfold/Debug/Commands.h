// The client of the debugger engine that takes gdb's commands, one line at a
// time, and answers in text. Reading and editing the lines is left to the host.
#pragma once

#include "fanfold/Debug/Engine.h"

namespace fanfold {

struct DebugSession;

class DebugCommands {
public:
  /// Answers go to `out`, and the reports of faults to `diags`.
  DebugCommands(DebugEngine &engine, Console &console, llvm::raw_ostream &out,
                Diagnostics &diags);
  ~DebugCommands();

  /// Shows the line that is about to run, after a warning for each source that
  /// has changed.
  void showPosition();

  /// Reports a wrong command as an error at `at`, and returns false. A command
  /// that runs the program is only begun.
  bool execute(llvm::StringRef line, const Location &at = {});
  /// Runs the program for one more slice, and returns whether there is more to
  /// do. If the engine is idle, it first lets the console wait.
  bool proceed();
  /// Stops the program where it has got to.
  void interrupt();
  bool hasQuit() const;
  /// Whether lines are being collected for `commands`, up to an `end`.
  bool isCollecting() const;
  /// Whether a command that came from a file has given an error.
  bool hasScriptError() const;
  bool hasFailedAssertion() const;

  /// Whether a line is a command that only shows something.
  static bool isQuery(llvm::StringRef line);
  /// The command that an empty line repeats after `line`, or nothing.
  static llvm::StringRef repetitionOf(llvm::StringRef line);

private:
  std::unique_ptr<DebugSession> session;
};

} // namespace fanfold

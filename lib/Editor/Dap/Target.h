// A launched program: its build, its machine, its console and its debugger.
#pragma once

#include "Protocol.h"
#include "fanfold/Editor/DebugAdapter.h"

#include "llvm/Support/raw_ostream.h"

namespace fanfold::dap {

/// Gathers text for one category of the editor's debug console.
class Output : public llvm::raw_ostream {
public:
  Output() : raw_ostream(true) {}
  std::string take() { return std::exchange(text, {}); }

private:
  void write_impl(const char *bytes, std::size_t size) override {
    text.append(bytes, size);
  }
  std::uint64_t current_pos() const override { return text.size(); }

  std::string text;
};

/// Prints diagnostics, and keeps the first error for a launch that fails.
class LaunchLog final : public DiagnosticConsumer {
public:
  explicit LaunchLog(llvm::raw_ostream &out)
      : printer(makeDiagnosticPrinter(out, "fanfold")) {}

  void report(const Diagnostic &diagnostic) override;
  void attach(const Diagnostic::Note &note) override { printer->attach(note); }
  void attach(const Diagnostic::Fix &fix) override { printer->attach(fix); }

  std::string firstError; ///< As printed, without the source line.

private:
  std::unique_ptr<DiagnosticConsumer> printer;
};

/// The program's terminal, which is the editor's debug console.
class EditorConsole : public Console {
public:
  void print(char character) override;
  void finishLine() override;
  Input read() override { return {std::exchange(keys, {})}; }
  bool isInteractive() const override { return true; }

  /// Ends of lines become Return.
  void type(llvm::StringRef text);
  bool hasKeys() const { return !keys.empty(); }
  bool wasTypedOn = false;

  Output printed;

private:
  Bytes keys;
  bool isMidLine = false;
};

/// What the editor has said of itself.
struct Conventions {
  unsigned firstLine = 1;
  unsigned firstColumn = 1;
  bool usesUris = false;
  /// It has a terminal for the program, and follows the full paths in reports.
  bool hasTerminal = false;
};

class Target {
public:
  Target(const DebugAdapter::Host &host, Conventions conventions);
  Target(const Target &) = delete;
  Target &operator=(const Target &) = delete;
  ~Target();

  /// Builds and boots. If that fails, it throws with the first error.
  void launch(const LaunchRequest &request);
  /// Writes what the run leaves, and gives the exit status of `fanfold run`.
  int finish();

  DebugEngine &engine() { return *debugger; }
  const Program &program() const { return simulation->program(); }
  /// Shows a report in the debug console, and returns its text.
  std::string show(std::vector<Diagnostic> report);
  /// Types on the program's keyboard.
  void type(llvm::StringRef text);

  /// The file of the line table that is the editor's `path`.
  std::optional<std::uint32_t> findFile(llvm::StringRef path);
  /// Sets "line", and a Source at `sourceKey`, if the place has them.
  void addPosition(Object &object, ProgramAddress place,
                   llvm::StringRef sourceKey = "source");
  void addPosition(Object &object, const Location &at);
  std::int64_t toEditorLine(std::uint32_t line) const {
    return std::int64_t{line} - 1 + conventions.firstLine;
  }
  std::int64_t fromEditorLine(std::int64_t line) const {
    return line + 1 - conventions.firstLine;
  }

  const Conventions conventions;
  EditorConsole console;
  Output messages; ///< Errors and warnings.
  Output reports;  ///< What options such as `--map -` ask for.

private:
  void boot();
  /// The file that a message names, by a path that an editor can follow.
  std::string locate(const std::string &name);
  Object sourceOf(const std::string &path) const;
  /// Absolute; empty if the file cannot be found.
  const std::string &pathOf(std::uint32_t file);

  const DebugAdapter::Host &host;
  LaunchLog log{messages};
  Diagnostics diags{log};
  std::unique_ptr<Files> files;
  Environment env;
  std::unique_ptr<Simulation> simulation;
  std::optional<DebugEngine> debugger;
  std::map<std::uint32_t, std::string> paths;
};

} // namespace fanfold::dap

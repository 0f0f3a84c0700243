#include "DebugPrompt.h"

#include "fanfold/Debug/Commands.h"
#include "fanfold/Host/Tool.h"
#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <editline/readline.h>
#include <unistd.h>

namespace fanfold {
namespace {

struct DebugPrompt {
  const char *prompt() const {
    return debugger.isCollecting() ? "> " : "(ff) ";
  }

  void echo(llvm::StringRef line) const {
    if (!line.trim().empty())
      llvm::errs() << prompt() << line.trim() << '\n';
  }

  /// The keyboard is the program's for as long as a command runs.
  void execute(llvm::StringRef line, const Location &at) {
    terminal.capture();
    debugger.execute(line, at);
    while (debugger.proceed())
      if (watchesForEscape && terminal.read().hasEscaped)
        debugger.interrupt();
    terminal.finishLine();
    terminal.release();
  }

  /// A wrong command does not keep the rest from running.
  void runScript(const InputFile &script) {
    const std::string text = readSourceText(script.text);
    Location at = inFile(script.name);
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      if (debugger.hasQuit() || isInterrupted())
        break;
      ++at.line;
      echo(line);
      execute(line, at);
    }
  }

  /// On a terminal, lines can be edited and recalled.
  void runTyped() {
    rl_outstream = stderr;
    std::string previous;
    while (!debugger.hasQuit()) {
      std::unique_ptr<char, void (*)(void *)> typed(
          readline(terminal.isInteractive() ? prompt() : ""), std::free);
      if (!typed)
        break;
      std::string line = llvm::StringRef(typed.get()).trim().str();
      if (!terminal.isInteractive())
        echo(line);
      else if (!line.empty())
        add_history(line.c_str());
      else if (!debugger.isCollecting())
        line = DebugCommands::repetitionOf(previous).str();
      execute(line, {});
      previous = line;
    }
  }

  DebugCommands &debugger;
  Terminal &terminal;
  /// A run that has another console never sees the terminal's escape key.
  bool watchesForEscape;
};

} // namespace

/// A mistyped command, or a fault that was then mended, must not fail the run,
/// so the debugger's errors are counted apart.
int runDebugger(Environment &env, const RunSettings &settings,
                const std::optional<InputFile> &script, Debuggee debuggee,
                Terminal &terminal) {
  terminal.release();
  Diagnostics answers(llvm::errs(), "ff-sim");
  answers.options = env.diags.options;
  answers.options.errorLimit = 0;
  DebugCommands commands(debuggee.engine, debuggee.console, llvm::errs(),
                         answers);
  DebugPrompt prompt{commands, terminal, &debuggee.console != &terminal};
  commands.showPosition();
  if (script)
    prompt.runScript(*script);
  const bool lacksEnd = commands.isCollecting();
  if (lacksEnd)
    answers.error(inFile(script->name), "'commands' has no 'end'");
  if (settings.debug || !script)
    prompt.runTyped();
  if (commands.hasFailedAssertion())
    return exitRunFailed;
  return lacksEnd || commands.hasScriptError() ? exitBadInput : exitSuccess;
}

int debugOnTerminal(
    Environment &env, const RunSettings &settings,
    llvm::function_ref<std::optional<Debuggee>(Console &echo)> open) {
  std::optional<InputFile> script;
  if (!settings.debugScript.empty())
    script = env.files.read(settings.debugScript);
  if (env.diags.hasErrors())
    return exitBadInput;
  Terminal terminal(isatty(STDIN_FILENO), false);
  const std::optional<Debuggee> debuggee = open(terminal);
  if (!debuggee)
    return exitBadInput;
  const int status = runDebugger(env, settings, script, *debuggee, terminal);
  return debuggee->engine.conclude().outcome == Outcome::Success
             ? status
             : exitRunFailed;
}

} // namespace fanfold

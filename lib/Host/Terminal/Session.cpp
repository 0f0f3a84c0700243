// Advances a simulation until it ends, or hands it to the debugger.

#include "fanfold/Host/Session.h"

#include "DebugPrompt.h"
#include "fanfold/Host/Tool.h"

#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

namespace fanfold {
namespace {

Event advance(Simulation &simulation, Terminal &terminal) {
  Event event = simulation.advance();
  for (; event == Event::Idle; event = simulation.advance())
    terminal.wait(simulation.run().idleWait());
  return event;
}

Ending runToEnd(Simulation &simulation, Terminal &terminal, Event event) {
  while (!isFinal(event) && event != Event::Escaped && !isInterrupted())
    event = advance(simulation, terminal);
  terminal.release();
  if (isInterrupted())
    return {event, Outcome::Failure};
  bool isClean =
      event == Event::Matched ||
      (event == Event::Halted && simulation.settings().until.empty());
  if (!isClean || terminal.isInteractive())
    terminal.finishLine();
  return simulation.explain(event);
}

Ending debug(Environment &env, Simulation &simulation, Terminal &terminal,
             const std::optional<InputFile> &script, int &status) {
  DebugEngine engine(simulation.run(), simulation.program());
  status = runDebugger(env, simulation.settings(), script, {engine, terminal},
                       terminal);
  return engine.conclude();
}

} // namespace

int runOnTerminal(Environment &env, const RunSettings &settings,
                  std::optional<BootProgram> program) {
  std::optional<InputFile> script;
  if (!settings.debugScript.empty()) {
    script = env.files.read(settings.debugScript);
    if (!script) {
      reportRefusedRun(env, settings);
      return exitBadInput;
    }
  }
  bool hasPrompt = settings.debug || (settings.debugBoot && !script);
  Terminal terminal(!hasPrompt || isatty(STDIN_FILENO), settings.rawInput);
  std::unique_ptr<Simulation> simulation =
      Simulation::create(env, settings, std::move(program), terminal);
  if (!simulation)
    return exitBadInput;

  DeferredInterrupt interrupt;
  terminal.capture();
  Event event = advance(*simulation, terminal);
  int status = exitSuccess;
  Ending ending = event == Event::Started && settings.isDebugging()
                      ? debug(env, *simulation, terminal, script, status)
                      : runToEnd(*simulation, terminal, event);
  terminal.release();
  if (isInterrupted())
    simulation->finishInterrupted();
  else
    simulation->finish(ending);
  if (ending.outcome != Outcome::Success && ending.event != Event::OutputClosed)
    return exitRunFailed;
  return status;
}

} // namespace fanfold

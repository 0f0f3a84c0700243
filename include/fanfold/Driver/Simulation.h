// One run of a program, from its settings to the files that it leaves. A client
// creates it, advances it in slices of any length (or gives `run()` to a
// debugger once it has started), and finishes it.
#pragma once

#include "fanfold/Debug/Engine.h"
#include "fanfold/Driver/Load.h"
#include "fanfold/Driver/Simulate.h"

namespace fanfold {

class Media;
class RunOutputs;

class Simulation {
public:
  /// Mounts the media and opens the outputs, so that a bad path costs no run.
  /// After an error it writes the report and gives null. With no program the
  /// machine boots from its ROM or its Teletype. `env` and `console` must
  /// outlive it.
  static std::unique_ptr<Simulation> create(Environment &env,
                                            RunSettings settings,
                                            std::optional<BootProgram> program,
                                            Console &console);
  ~Simulation();

  const RunSettings &settings() const { return chosen; }
  Run &run() { return *running; }
  const Program &program() const { return *described; }
  /// Where a file of the line table may be, in the order to try.
  std::vector<std::string> placesOf(llvm::StringRef source) const;

  /// Runs to the time `until` at the latest. Gives Event::Started once, when
  /// the first instruction that the user cares about is next, and measures from
  /// there on.
  Event advance(std::uint64_t until = Bus::never);
  /// Reports why the run has ended with `event`.
  Ending explain(Event event);
  /// Warns of what was lost, and writes the report, the punched tape, the
  /// measurements and the changed disks.
  void finish(Ending ending);
  /// Does the same for a run that a signal has cut short.
  void finishInterrupted();

private:
  enum class Phase : std::uint8_t { Booting, InSystemCode, Running };

  Simulation(Environment &env, RunSettings settings,
             std::optional<BootProgram> program);

  void protectSources();
  void describeProgram();
  void remarkOnMove();
  Event start(std::uint64_t until);
  Event passSystemCode(std::uint64_t until);

  Environment &env;
  RunSettings chosen;
  std::optional<BootProgram> booted;
  std::unique_ptr<Media> media;
  std::optional<Program> described;
  std::optional<Run> running;
  std::unique_ptr<RunOutputs> outputs;
  Phase phase = Phase::Booting;
};

/// Writes --report for a run that could not begin, so that none is left stale.
void reportRefusedRun(Environment &env, const RunSettings &settings);

} // namespace fanfold

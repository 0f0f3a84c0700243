// The files that a run leaves, and the observers that fill some of them.
#pragma once

#include "fanfold/Debug/Measure.h"
#include "fanfold/Driver/Simulation.h"

namespace fanfold {

class RunOutputs {
public:
  RunOutputs(Environment &env, const RunSettings &settings)
      : settings(settings), env(env) {}

  /// If this fails, the report is written if it can be.
  bool open();
  void startMeasuring(Run &run, const Program &program);
  /// Whether a file that is written during the run can take no more.
  bool hasFailed() const { return trace && trace->failed(); }
  /// With no ending, a signal has cut the run short.
  void write(Run &run, const Program &program, std::optional<Ending> ending);

private:
  void writeResults(const Run &run, std::optional<Ending> ending);
  void warnOfLosses(const Run &run);
  void commit(const Run &run, OutputFile &file, llvm::StringRef path);
  void writeCoverage(const Program &program);

  const RunSettings &settings;
  Environment &env;
  std::unique_ptr<OutputFile> report, punch, trace, profile, coverage;
  std::vector<std::unique_ptr<OutputFile>> disks;
  std::unique_ptr<Observer> tracer, checker;
  std::unique_ptr<Profiler> profiler;
  std::optional<Coverage> counter;
};

} // namespace fanfold

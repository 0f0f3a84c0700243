#include "fanfold/Host/RunCommand.h"

#include "fanfold/Driver/Simulation.h"
#include "fanfold/Host/Options.h"

namespace fanfold {

void RunCommand::addOptions(CommandLine &options) {
  addBuildOptions(options, building);
  options.abridge("ff-sim", [&] { addRunOptions(options, running); });
  building.link.onRomFile = [this](llvm::StringRef text) {
    return addRomFile(text, running);
  };
}

Complaint RunCommand::prepare(Environment &env,
                              std::vector<std::string> inputs) {
  building.inputs = std::move(inputs);
  building.link.options.needsStart = !running.start;
  running.model = building.model;
  running.memoryKiB = building.link.options.memoryKiB;
  if (Complaint complaint = checkRunSettings(running))
    return complaint;

  protectRunInputs(env, running);
  Build build(env, building);
  if (build.readInputs()) {
    if (Complaint complaint = build.check())
      return complaint;
    program = build.makeBootProgram();
  }
  if (!program)
    reportRefusedRun(env, running);
  return std::nullopt;
}

} // namespace fanfold

// fanfold build: assemble, link, and write any format of ff-link or ff-tape.

#include "Commands.h"
#include "fanfold/Driver/Depfile.h"
#include "fanfold/Host/BuildCommand.h"
#include "fanfold/Host/ProjectFile.h"
#include "fanfold/Host/Tool.h"

#include <map>

namespace fanfold {
namespace {

constexpr ToolHelp help{
    "fanfold build", "[OPTIONS] -o OUT INPUT...",
    "Assemble and link a program, and write its tape or another file.\n"
    "Each source is one module. Objects and libraries can stand among them.\n"
    "A folder stands for its fanfold.project, or else for its sources. All of\n"
    "a project's targets are built, unless --target or -o asks for one.",
    "fanfold build -o primes.lda --map primes.map main.mac sieve.mac "
    "print.mac\n"
    "fanfold build -o hello.ptap --bootable --memory 16 --title HELLO "
    "hello.mac"};

class Builder {
public:
  explicit Builder(Tool &tool) : tool(tool) {}

  Complaint build(BuildCommand &command, std::vector<std::string> inputs) {
    if (inputs.empty())
      return "no source to build";
    command.building.inputs = std::move(inputs);
    // An earlier target has just written these.
    std::erase_if(command.building.libraries, [&](const BuildSettings &made) {
      return llvm::is_contained(outputs, made.output);
    });
    if (Complaint complaint =
            buildFile(tool.env, command.building, command.output))
      return complaint;
    outputs.push_back(command.output.path);
    if (!command.depfile.empty())
      depfiles[command.depfile].push_back(command.output.path);
    return std::nullopt;
  }

  /// Parses the command line again, as if it had named this target.
  Complaint buildTarget(const std::string &name,
                        std::vector<std::string> arguments) {
    tool.diags.options = {};
    CommandLine options(tool.diags.options);
    BuildCommand command;
    addForceOption(options, tool.files);
    command.addOptions(options);
    acceptProjects(options, tool.files.fileSystem(), command.building);
    arguments.insert(arguments.begin(), "--target=" + name);
    std::vector<std::string> inputs;
    Complaint complaint = options.parse(arguments, inputs);
    if (!complaint)
      complaint = build(command, inputs);
    return complaint ? "target [" + name + "]: " + *complaint : complaint;
  }

  void writeDepfiles() {
    if (depfiles.empty() || tool.diags.hasErrors())
      return;
    std::vector<std::string> read = tool.files.inputNames();
    std::erase_if(read, [&](const std::string &name) {
      return llvm::is_contained(outputs, name);
    });
    for (const auto &[path, targets] : depfiles)
      writeDepfile(tool.env, path, targets, {}, read);
  }

private:
  Tool &tool;
  std::vector<std::string> outputs;
  /// The outputs that each is to name.
  std::map<std::string, std::vector<std::string>> depfiles;
};

} // namespace

int buildMain(int argc, char **argv) {
  Tool tool(help, argc, argv);
  BuildCommand command;
  addForceOption(tool.options, tool.files);
  command.addOptions(tool.options);
  std::vector<std::string> targets;
  acceptProjects(tool.options, tool.files.fileSystem(), command.building,
                 &targets);
  tool.options.lead({"output", "format", "model", "dialect", "define",
                     "include-dir", "listing", "map", "bootable", "monitor",
                     "overlay", "target", "depfile", "cross-reference"});
  if (std::optional<int> status = tool.parse())
    return *status;
  Builder builder(tool);
  Complaint complaint;
  if (targets.empty())
    complaint = builder.build(command, tool.operands);
  for (const std::string &name : targets)
    if (!complaint && !tool.diags.hasErrors())
      complaint = builder.buildTarget(name, {argv + 1, argv + argc});
  if (complaint)
    return tool.usageError(*complaint);
  builder.writeDepfiles();
  return tool.finish();
}

} // namespace fanfold

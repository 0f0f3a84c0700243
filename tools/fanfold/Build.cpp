// fanfold build: assemble, link, and write any format of ff-link or ff-tape.

#include "Commands.h"
#include "fanfold/Driver/Depfile.h"
#include "fanfold/Host/BuildCommand.h"
#include "fanfold/Host/ProjectFile.h"
#include "fanfold/Host/Tool.h"

#include <deque>
#include <map>
#include <set>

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

  /// Checks them all before it builds the first.
  Complaint buildTargets(llvm::ArrayRef<std::string> names,
                         llvm::ArrayRef<std::string> arguments) {
    std::deque<Target> targets;
    for (const std::string &name : names) {
      Complaint complaint = parse(name, arguments, targets.emplace_back());
      if (!complaint)
        complaint = claimReports(targets.back().command.building);
      if (complaint)
        return "target [" + name + "]: " + *complaint;
    }
    for (const Target &target : targets)
      tool.files.protect(target.command.building.appended);
    for (auto &[command, inputs, diagnostics] : targets) {
      tool.diags.options = diagnostics;
      if (Complaint complaint = build(command, inputs))
        return "target [" + command.building.target + "]: " + *complaint;
      if (tool.diags.hasErrors())
        break;
    }
    return std::nullopt;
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
  struct Target {
    BuildCommand command;
    std::vector<std::string> inputs;
    DiagnosticOptions diagnostics;
  };

  /// Parses the command line again, as if it had named this target.
  Complaint parse(const std::string &name, std::vector<std::string> arguments,
                  Target &target) {
    CommandLine options(target.diagnostics);
    addForceOption(options, tool.files);
    target.command.addOptions(options);
    acceptProjects(options, tool.files.fileSystem(), target.command.building);
    arguments.insert(arguments.begin(), "--target=" + name);
    return options.parse(arguments, target.inputs);
  }

  Complaint claimReports(const BuildSettings &settings) {
    for (const std::string &path : {settings.listing, settings.link.map})
      if (!path.empty() && path != "-" && !reports.insert(path).second)
        return "another target writes " + path +
               " too; choose one with --target, or name a file for each under "
               "its [NAME]";
    return std::nullopt;
  }

  Tool &tool;
  std::set<std::string> reports;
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
  if (Complaint complaint =
          targets.empty()
              ? builder.build(command, tool.operands)
              : builder.buildTargets(
                    targets, std::vector<std::string>(argv + 1, argv + argc)))
    return tool.usageError(*complaint);
  builder.writeDepfiles();
  return tool.finish();
}

} // namespace fanfold

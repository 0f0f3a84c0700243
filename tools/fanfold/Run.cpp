// fanfold run: assemble, link, punch in memory, boot.

#include "Commands.h"
#include "fanfold/Host/ProjectFile.h"
#include "fanfold/Host/RunCommand.h"
#include "fanfold/Host/Session.h"
#include "fanfold/Host/Tool.h"

namespace fanfold {
namespace {

constexpr ToolHelp help{
    "fanfold run", "[OPTIONS] INPUT...",
    "Assemble, link, punch and boot a program on a simulated PDP-11.\n"
    "Each source is one module. Objects and libraries can stand among them, "
    "and\n"
    "a tape or program file can stand alone. On a terminal, Ctrl-E ends the "
    "run,\n"
    "or breaks into the debugger. A folder stands for its fanfold.project, or\n"
    "else for its sources.",
    "fanfold run hello.mac\n"
    "fanfold run --map - --debug main.mac sieve.mac print.mac"};

} // namespace

int runMain(int argc, char **argv) {
  Tool tool(help, argc, argv);
  RunCommand command;
  addForceOption(tool.options, tool.files);
  command.addOptions(tool.options);
  acceptProjects(tool.options, tool.files.fileSystem(), command.building);
  tool.options.lead({"model", "dialect", "define", "include-dir", "map",
                     "debug", "check", "dir", "max-instructions", "target"});
  if (std::optional<int> status = tool.parse())
    return *status;
  if (tool.operands.empty())
    return tool.usageError("no source to run");
  if (Complaint complaint = command.prepare(tool.env, tool.operands))
    return tool.usageError(*complaint);
  if (!command.program)
    return tool.finish(exitBadInput);
  return tool.finish(
      runOnTerminal(tool.env, command.running, std::move(command.program)));
}

} // namespace fanfold

// fanfold dap: the debug adapter, on standard input and output.

#include "Commands.h"
#include "fanfold/Editor/DebugAdapter.h"
#include "fanfold/Editor/Framing.h"
#include "fanfold/Host/EditorChannel.h"
#include "fanfold/Host/ProjectFile.h"
#include "fanfold/Host/RunCommand.h"
#include "fanfold/Host/Tool.h"

#include "llvm/Support/FileSystem.h"

namespace fanfold {
namespace {

constexpr ToolHelp help{
    "fanfold dap", "",
    "Debug a program from an editor, by the Debug Adapter Protocol.\n"
    "The editor starts it, and talks to it on standard input and output. A "
    "launch\n"
    "takes \"inputs\", \"args\" (options of fanfold run), \"cwd\" and "
    "\"stopOnEntry\".",
    "fanfold dap"};

Complaint prepare(RunCommand &command, Environment &env,
                  const LaunchRequest &request) {
  if (!request.cwd.empty())
    if (std::error_code error = llvm::sys::fs::set_current_path(request.cwd))
      return "cannot work in " + request.cwd + ": " + error.message();
  CommandLine options(env.diags.options);
  command.addOptions(options);
  acceptProjects(options, env.files.fileSystem(), command.building);
  std::vector<std::string> arguments = request.args;
  std::vector<CommandLine::Argument> given;
  if (Complaint complaint = options.split(arguments, given))
    return complaint;
  arguments.emplace_back("--");
  llvm::append_range(arguments, request.inputs);
  if (request.inputs.empty() && llvm::none_of(given, [](const auto &argument) {
        return argument.key.empty();
      }))
    arguments.insert(arguments.begin(), request.defaultProgram.begin(),
                     request.defaultProgram.end());
  std::vector<std::string> inputs;
  if (Complaint complaint = options.parse(arguments, inputs))
    return complaint;
  if (!command.running.debugScript.empty())
    return "--debug-script is for the terminal; the editor gives the commands";
  command.running.debug = true;

  return command.prepare(env, inputs);
}

std::unique_ptr<Simulation>
launch(Environment &env, const LaunchRequest &request, Console &console) {
  RunCommand command;
  if (Complaint complaint = prepare(command, env, request))
    env.diags.error({}, *complaint);
  if (!command.program)
    return nullptr;
  return Simulation::create(env, command.running, std::move(command.program),
                            console);
}

} // namespace

int dapMain(int argc, char **argv) {
  Tool tool(help, argc, argv);
  if (std::optional<int> status = tool.parse())
    return *status;
  if (!tool.operands.empty())
    return tool.usageError(
        "the editor names the inputs, in its launch request");

  EditorChannel channel;
  DebugAdapter adapter(
      {[&](const llvm::json::Value &message) {
         channel.send(frameMessage(message));
       },
       [](Diagnostics &diags) { return std::make_unique<HostFiles>(diags); },
       launch});
  MessageReader reader;
  while (!adapter.hasDisconnected()) {
    std::optional<std::string> bytes = channel.receive(adapter.patience());
    if (!bytes)
      break;
    if (bytes->empty())
      adapter.proceed();
    reader.feed(*bytes);
    reader.deliverTo(adapter);
  }
  return tool.finish();
}

} // namespace fanfold

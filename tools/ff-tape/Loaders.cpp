// The command lines of ff-tape bootstrap and loader.

#include "Commands.h"
#include "fanfold/Driver/Convert.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Host/Tool.h"

namespace fanfold {
namespace {

constexpr ToolHelp bootstrapHelp = {
    "ff-tape bootstrap", "[OPTIONS]",
    "Print the 14 words to toggle in, and the operator's steps.",
    "ff-tape bootstrap --memory 16 --teletype"};

constexpr ToolHelp loaderHelp = {
    "ff-tape loader", "-o OUT [OPTIONS]",
    "Punch the absolute loader alone, in bootstrap format.\n"
    "\n"
    "One tape serves every memory size and either reader. Once read it halts "
    "at\n"
    "xx7500, as DEC's does, and Continue loads an absolute tape.",
    "ff-tape loader --title 'ABSOLUTE LOADER' -o loader.ptap"};

} // namespace

int bootstrapCommand(int argc, char **argv) {
  Tool tool(bootstrapHelp, argc, argv);
  std::optional<unsigned> memoryKiB;
  bool teletype = false;
  addMemoryOption(tool.options, memoryKiB);
  tool.options.flag("teletype", teletype,
                    "read from the console, not the fast reader");
  if (std::optional<int> status = tool.parse())
    return *status;
  if (!tool.operands.empty())
    return tool.usageError("this command takes no file");

  printBootstrap(tool.env, memoryKiB.value_or(defaultMemoryKiB), teletype);
  return tool.finish();
}

int loaderCommand(int argc, char **argv) {
  Tool tool(loaderHelp, argc, argv);
  OutputSettings settings;
  tool.options.text("output,o", pathValue("OUT"), settings.path,
                    "the file to write");
  addLoaderTapeOptions(tool.options, settings);
  addForceOption(tool.options, tool.files);
  if (std::optional<int> status = tool.parse())
    return *status;
  if (settings.path.empty())
    return tool.usageError("no output; name one with -o");
  if (!tool.operands.empty())
    return tool.usageError("this command takes no input; to put the loader "
                           "ahead of a program, use 'convert --bootable'");

  writeLoaderTape(tool.env, settings);
  return tool.finish();
}

} // namespace fanfold

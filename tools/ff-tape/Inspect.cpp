// The command lines of ff-tape verify and list.

#include "Commands.h"
#include "fanfold/Driver/Convert.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Host/Tool.h"

namespace fanfold {
namespace {

constexpr ToolHelp verifyHelp = {"ff-tape verify", "[OPTIONS] TAPE...",
                                 "Check tapes, and show what they load, their "
                                 "length and their loading time.\n"
                                 "\n"
                                 "Damage is located by block (from 1) and "
                                 "frame (from 0), and gives status 1.\n"
                                 "Junk and bytes loaded twice are notes. A "
                                 "source tape has its parity checked.",
                                 "ff-tape verify --memory 16 basic.ptap"};

constexpr ToolHelp listHelp = {"ff-tape list", "[OPTIONS] TAPE...",
                               "Do as verify does, and list each block with "
                               "its frame, addresses and state.",
                               "ff-tape list hello.lda"};

int inspect(const ToolHelp &help, bool listsBlocks, int argc, char **argv) {
  Tool tool(help, argc, argv);
  InputSettings settings;
  addInputOptions(tool.options, settings);
  if (std::optional<int> status = tool.parse())
    return *status;
  if (tool.operands.empty())
    return tool.usageError("no tape");

  for (const std::string &path : tool.operands)
    if (std::optional<InputFile> file = tool.files.read(path))
      inspectFile(tool.env, *file, settings, listsBlocks);
  return tool.finish();
}

} // namespace

int verifyCommand(int argc, char **argv) {
  return inspect(verifyHelp, /*listsBlocks=*/false, argc, argv);
}

int listCommand(int argc, char **argv) {
  return inspect(listHelp, /*listsBlocks=*/true, argc, argv);
}

} // namespace fanfold

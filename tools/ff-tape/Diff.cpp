// The command line of ff-tape diff.

#include "Commands.h"
#include "fanfold/Driver/Recover.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Host/Tool.h"

namespace fanfold {
namespace {

constexpr ToolHelp diffHelp = {
    "ff-tape diff", "[OPTIONS] PROGRAM PROGRAM",
    R"(Compare what two tapes, images or dumps load, and where they start.
What was inserted, removed or changed is shown as instructions and data. One line
counts the words that differ only because things moved.
Format, blocking and leader do not count. The status is 1 if any byte differs.)",
    R"(ff-tape diff original.ptap rebuilt.lda
ff-tape diff --base 173000 old.rom new.rom)"};

} // namespace

int diffCommand(int argc, char **argv) {
  Tool tool(diffHelp, argc, argv);
  InputSettings settings;
  addInputOptions(tool.options, settings);
  if (const std::optional<int> status = tool.parse())
    return *status;
  if (tool.operands.size() != 2)
    return tool.usageError("expected two tapes");

  const bool differ =
      compareFiles(tool.env, tool.operands[0], tool.operands[1], settings);
  return tool.finish(differ ? exitBadInput : exitSuccess);
}

} // namespace fanfold

// The driver that chains the other tools' steps in one process.

#include "Commands.h"
#include "fanfold/Host/Tool.h"

using namespace fanfold;

int main(int argc, char **argv) {
  constexpr ToolHelp help{
      "fanfold", "COMMAND [OPTIONS] INPUT...",
      "Take MACRO-11 source to a booted PDP-11 paper tape in one step.\n"
      "Each step is also a tool of its own: ff-as assembles, ff-link links, "
      "ff-ar\n"
      "keeps libraries, ff-load binds executable libraries, ff-tape punches "
      "and\n"
      "reads tapes, ff-sim boots them, and ff-dump shows any of their files.",
      "fanfold run hello.mac\n"
      "fanfold build --bootable -o hello.ptap hello.mac"};
  return runSubcommand(
      help,
      {{"run", "assemble, link, punch and boot", runMain},
       {"build", "assemble, link and write a tape or other file", buildMain},
       {"test", "run a program's tests, or grade a class", testMain},
       {"new", "make a small project with a test", newMain},
       {"lsp", "serve an editor: errors, navigation, completion", lspMain},
       {"dap", "debug from an editor", dapMain}},
      argc, argv);
}

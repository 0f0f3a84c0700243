// The loader's command line.

#include "fanfold/Driver/Load.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Host/Tool.h"
#include "fanfold/Link/Link.h"

using namespace fanfold;

namespace {

constexpr ToolHelp help{
    "ff-load", "[OPTIONS] -o OUT PROGRAM",
    "Bind a program file to its executable libraries and punch a tape.\n"
    "Each open reference goes to the first library that exports it, or else "
    "to\n"
    "the program's UNSAT procedure. The tape also holds a supervisor, which\n"
    "fills the data areas and, in native mode (the default), stops the "
    "program\n"
    "at its first stray access.",
    "ff-load -o hello.lda --map hello.map hello.prg\n"
    "ff-load -o salut.lda --xl french.xl --xl console.xl hello.prg"};

void addOptions(CommandLine &options, LoadSettings &load,
                OutputSettings &output) {
  addOutputOptions(
      options, output,
      "write FILE: an RT-11 image (.sav), raw bytes (.raw), a bound "
      "program file with symbols and lines (.prg), or else a tape",
      "program or any format of ff-tape convert, whatever the name");
  addModeOption(options, load);
  addLibraryOption(options, load);
  options.text("entry", "SYMBOL", load.entry,
               "start at this global, not at the primary entry point");
  options.text("map", pathValue(), load.map,
               "write the pages, data areas, stack, heap and bindings");
  options.count("memory", "KIB", load.memoryKiB, minMemoryKiB, maxMemoryKiB,
                "lay the program out for this much memory (default 56)");
  options.warnings(linkWarningNames());
}

} // namespace

int main(int argc, char **argv) {
  Tool tool(help, argc, argv);
  LoadSettings load;
  OutputSettings output;
  addForceOption(tool.options, tool.files);
  addOptions(tool.options, load, output);
  if (std::optional<int> status = tool.parse())
    return *status;
  if (tool.operands.size() != 1)
    return tool.usageError(
        "expected one program file; name libraries with --xl");
  if (Complaint complaint = checkOutputSettings(output))
    return tool.usageError(*complaint);
  if (output.format().isExecutableLibrary())
    return tool.usageError("an executable library is made by ff-link");
  if (Complaint complaint = checkLoadSettings(load, &output.format()))
    return tool.usageError(*complaint);
  bindFile(tool.env, tool.operands.front(), load, output);
  return tool.finish();
}

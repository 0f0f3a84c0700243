// The linker's command line.

#include "fanfold/Driver/Link.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Host/Tool.h"

#include "llvm/Support/BuryPointer.h"

using namespace fanfold;

namespace {

constexpr ToolHelp help{
    "ff-link", "[OPTIONS] -o OUT INPUT...",
    "Link object modules into a paper tape or another program image.\n"
    "Objects of any format are loaded in order, then each library is searched "
    "once.\n"
    "The layout is that of DEC's RT-11 LINK, and numbers in it are octal. "
    "After\n"
    "any error there is no output, but the maps are still written.",
    "ff-link -o hello.lda --map hello.map main.o11 print.o11\n"
    "ff-link -o demo.sav DEMO.OBJ FORLIB.OBJ"};

void addOptions(CommandLine &options, LinkSettings &link,
                OutputSettings &output) {
  addOutputOptions(options, output,
                   "write FILE: .sav, .rel, .raw, a program file (.prg), an "
                   "executable library (.xl), or else a tape",
                   "program, xl or any format of ff-tape convert");
  options.count("memory", "KIB", link.options.memoryKiB, 1, maxMemoryKiB,
                "refuse a program that passes this much memory");
  addModelOption(options, link.options.model,
                 "refuse the instructions that this model lacks");
  addLinkOptions(options, link);
  options.abridge("ff-tape convert",
                  [&] { addRomFileOptions(options, output); });
}

} // namespace

int main(int argc, char **argv) {
  Tool tool(help, argc, argv);
  LinkSettings link;
  OutputSettings output;
  addForceOption(tool.options, tool.files);
  addOptions(tool.options, link, output);
  if (std::optional<int> status = tool.parse())
    return *status;
  if (tool.operands.empty())
    return tool.usageError("no object to link");
  if (Complaint complaint = settleLinkSettings(link, output))
    return tool.usageError(*complaint);
  if (Complaint complaint = checkExecutable(link, output.format()))
    return tool.usageError(*complaint);
  link.options.keepSymbols = output.format().has(OutputFormat::Modules);
  // The process is about to end, and freeing the modules would be a tenth of
  // it.
  llvm::BuryPointer(std::make_unique<Layout>(
      linkFiles(tool.env, tool.operands, link, output)));
  return tool.finish();
}

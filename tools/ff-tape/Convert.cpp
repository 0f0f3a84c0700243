// The command lines of ff-tape convert and source.

#include "fanfold/Driver/Convert.h"
#include "Commands.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Host/Tool.h"

namespace fanfold {
namespace {

constexpr ToolHelp help = {
    "ff-tape convert", "-o OUT [OPTIONS] INPUT...",
    "Write programs in another format.\n"
    "\n"
    "Several inputs are loaded one over the other; on a disk they make a "
    "menu.\n"
    "OUT's extension picks the format: .sav, .rel, .raw, .rom, .hex, .mem, "
    ".mif,\n"
    ".wav, .dsk or .svg. With .lda, .ptap, .bin or none it is a tape.\n"
    "\n"
    "  lda        absolute tape             simh   deposit script for SIMH\n"
    "  bootstrap  tape for the bootstrap    odt    keystrokes for console ODT\n"
    "  cards      absolute card deck        m9312  keystrokes for an M9312\n"
    "  raw        bytes of memory           svg    the tape at true scale\n"
    "  sav        RT-11 memory image        rk05   bootable disk\n"
    "  bk         BK-0010 .bin              ihex   Intel HEX\n"
    "  m9312-hex  an M9312's 4-bit PROM     mem    words for $readmemh\n"
    "  m9312-raw  the same, as bytes        mif    Quartus memory file\n"
    "  wav        BK-0010 cassette          rel    RT-11 foreground image\n"
    "  turbo-wav  the same, for a turbo loader",
    "ff-tape convert --bootable --title HELLO -o hello.ptap hello.lda\n"
    "ff-tape convert --format=rk05 -o games.dsk pi.lda guess.lda"};

constexpr ToolHelp sourceHelp = {
    "ff-tape source", "-o OUT [OPTIONS] FILE",
    "Punch a source file as DEC's editor does: ASCII, CR LF and even parity.",
    "ff-tape source -o hello.ptap hello.mac"};

void addOptions(CommandLine &options, ConvertSettings &settings) {
  addOutputOptions(options, settings.output, "the file to write",
                   "one of the formats above");
  addInputOptions(options, settings.input);
  options.word("entry", "ADDR", settings.entry,
               "start at ADDR instead (an odd one means: do not start)");
  options.flag("salvage", settings.salvage,
               "keep what can be read of a damaged tape, with new checksums");
  options.option("part", "N",
                 "take only this part of a tape that has several end blocks; "
                 "repeat it to load several",
                 [&settings](llvm::StringRef text) {
                   std::uint64_t number = 0;
                   Complaint complaint = CommandLine::parseCount(
                       text, 1, maxLoadableSize, number);
                   settings.parts.push_back(number);
                   return complaint;
                 });
  addPunchOptions(options, settings.output);
  options.warnings({damageWarning});
}

} // namespace

int convertCommand(int argc, char **argv) {
  Tool tool(help, argc, argv);
  ConvertSettings settings;
  addForceOption(tool.options, tool.files);
  addOptions(tool.options, settings);
  if (std::optional<int> status = tool.parse())
    return *status;
  settings.inputs = tool.operands;
  if (Complaint complaint = checkConvertSettings(settings))
    return tool.usageError(*complaint);
  convertFiles(tool.env, settings);
  return tool.finish();
}

int sourceCommand(int argc, char **argv) {
  Tool tool(sourceHelp, argc, argv);
  OutputSettings settings;
  tool.options.text("output,o", pathValue("OUT"), settings.path,
                    "the file to write");
  addLeaderOptions(tool.options, settings);
  addForceOption(tool.options, tool.files);
  if (std::optional<int> status = tool.parse())
    return *status;
  if (settings.path.empty())
    return tool.usageError("no output; name one with -o");
  if (tool.operands.size() != 1)
    return tool.usageError("expected one source file");
  writeSourceTape(tool.env, tool.operands.front(), settings);
  return tool.finish();
}

} // namespace fanfold

// The options for reading programs and for writing them in each format.

#include "fanfold/Driver/Convert.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Image/AOut.h"
#include "fanfold/Tape/Picture.h"
#include "fanfold/Tape/Report.h"
#include "fanfold/Tape/Title.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

constexpr std::size_t longestLeader = 100 * framesPerFoot;
constexpr std::size_t longestTitle = 200;

Complaint setTitle(llvm::StringRef text, std::string &title) {
  title = text.str();
  if (text.size() <= longestTitle && llvm::all_of(text, canPunchLetter))
    return std::nullopt;
  return "expected at most " + std::to_string(longestTitle) +
         " ASCII letters, digits, spaces and punctuation other than ` { | } ~";
}

} // namespace

void addMemoryOption(CommandLine &options, std::optional<unsigned> &memoryKiB) {
  options.count("memory", "KIB", memoryKiB, minMemoryKiB, maxMemoryKiB,
                "the machine's memory, which places the loaders (default 56)");
}

void addInputOptions(CommandLine &options, InputSettings &settings) {
  addMemoryOption(options, settings.memoryKiB);
  addInputFormatOptions(options, settings);
  options.warnings({loaderWarning});
}

void addInputFormatOptions(CommandLine &options, InputSettings &settings) {
  options.word("base", "ADDR", settings.base,
               "read raw bytes that load and start at ADDR, or an a.out "
               "whose text belongs there");
  options.word("data-base", "ADDR", settings.dataBase,
               "where an a.out's data belongs");
  options.choice<FileKind>(
      "input-format", "FORMAT", settings.kind,
      {{"lda", FileKind::PaperTape},
       {"sav", FileKind::Sav},
       {"bk", FileKind::Bk},
       {"ihex", FileKind::IntelHex},
       {"m9312", FileKind::M9312Prom},
       {"raw", FileKind::Raw}},
      "read as lda, sav, bk, ihex, m9312 or raw, whatever it seems");
  options.warnings({assumedFormatWarning, assumedAddressWarning});
}

void addMonitorOption(CommandLine &options,
                      std::optional<MonitorChoice> &monitor,
                      llvm::StringRef help) {
  options.choice<MonitorChoice>(
      "monitor", "rt11|none", monitor,
      {{"rt11", MonitorChoice::Rt11}, {"none", MonitorChoice::None}}, help);
}

void addOutputOptions(CommandLine &options, OutputSettings &settings,
                      llvm::StringRef outputHelp, llvm::StringRef formatHelp) {
  std::vector<std::pair<llvm::StringRef, const OutputFormat *>> formats;
  for (const OutputFormat &format : outputFormats())
    formats.emplace_back(format.name, &format);
  options.text("output,o", outputValue(), settings.path, outputHelp);
  options.choice("format", "FORMAT", settings.chosenFormat, formats,
                 formatHelp);
  addMonitorOption(options, settings.monitor,
                   "rt11 puts Fanfold's RT-11 monitor on the tape");
  options.warnings(
      {monitorWarning, noStartWarning, checkWordWarning, loaderWarning});
}

void addLoaderTapeOptions(CommandLine &options, OutputSettings &settings) {
  options.flag("no-switch-register", settings.noSwitchRegister,
               "use the loader for a machine with no switch register, which "
               "takes that word from xx7476");
  options.option("title", textValue,
                 "punch TEXT in letters that can be read by eye",
                 [&settings](llvm::StringRef text) {
                   return setTitle(text, settings.title);
                 });
  addLeaderOptions(options, settings);
}

void addLeaderOptions(CommandLine &options, OutputSettings &settings) {
  options.count("leader", "N", settings.leader, 0, longestLeader,
                "frames of leader (default 120, a foot)");
  options.count("trailer", "N", settings.trailer, 0, longestLeader,
                "frames of trailer (default 120)");
}

void addPunchOptions(CommandLine &options, OutputSettings &settings) {
  options.group("Tapes");
  options.flag("bootable", settings.bootable,
               "put the absolute loader, in bootstrap format, ahead of the "
               "program, with no halt between");
  addLoaderTapeOptions(options, settings);
  options.count("block-size", "N", settings.blockSize, 1, maxBlockSize,
                "bytes of data in a block (default 256; a tape keeps its own)");
  addRomFileOptions(options, settings);
}

void addRomFileOptions(CommandLine &options, OutputSettings &settings) {
  options.group("ROMs");
  options.word("origin", "ADDR", settings.origin,
               "the address that a ROM's file counts from (default: that of "
               "--rom, or else the first byte loaded, but 0 for Intel HEX)");
  options.choice<RomBytes>("rom-bytes", "low|high", settings.romBytes,
                           {{"low", RomBytes::Low}, {"high", RomBytes::High}},
                           "write the file for one chip of a pair");
}

} // namespace fanfold

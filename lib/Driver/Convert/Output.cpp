// What all output formats share: choosing one, checking the options against it,
// and refusing what it cannot hold.

#include "Writers.h"
#include "fanfold/Firmware/Firmware.h"
#include "fanfold/Tape/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace fanfold {
namespace {

using enum OutputFormat::Trait;

/// One tape that loads them all, and starts where the last to say so does.
Loadable combine(llvm::ArrayRef<Loadable> programs) {
  Loadable all;
  all.name = programs.front().name;
  Word transfer = noTransfer;
  for (const Loadable &program : programs) {
    llvm::append_range(all.tape.blocks, program.tape.blocks);
    if (!all.tape.blocks.empty() && all.tape.blocks.back().isEnd())
      all.tape.blocks.pop_back();
    if (program.image.hasStart())
      transfer = program.image.transfer;
  }
  all.tape.blocks.push_back({transfer, {}});
  all.image = toImage(all.tape);
  all.afterBlocks = programs.back().afterBlocks;
  return all;
}

/// Extensions that people know as formats which no writer here makes.
constexpr llvm::StringLiteral otherBinaries =
    ".img .imd .iso .vhd .rk .rl .rl01 .rl02 .rx .rx1 .rx2 .rx01 .rx02 "
    ".rx50 .tu58 .sys .tsk .exe .com .elf .out .obj .o .o11 .stb .a .a11 .olb "
    ".mlb "
    ".sml .lib .srec .s19 .s28 .s37 .mot .coe .mcs .jed .mp3 .flac .ogg .png "
    ".pdf .zip .gz .tar .odt";
constexpr llvm::StringLiteral otherTexts =
    ".txt .lst .map .mac .pal .asm .s .c .json .yaml .yml .csv .html .ini .do "
    ".v .vhdl";

bool hasExtensionIn(llvm::StringRef path, llvm::StringRef extensions) {
  std::string extension = llvm::sys::path::extension(path).lower();
  return !extension.empty() &&
         llvm::is_contained(llvm::split(extensions, ' '), extension);
}

const OutputFormat &formatNamedBy(llvm::StringRef path) {
  for (const OutputFormat &format : outputFormats())
    if (hasExtensionIn(path, format.extensions))
      return format;
  return outputFormats().front();
}

/// Why the parts of a tape cannot be loaded at one go, if they cannot.
Complaint checkPartsJoin(const Tape &tape) {
  std::vector<Tape> parts = splitAtEndBlocks(tape);
  if (parts.size() <= 1)
    return std::nullopt;
  // For each address, the part that last loaded it, from 1, and the byte.
  std::vector<std::pair<std::size_t, Byte>> memory(addressSpaceSize);
  for (std::size_t number = 1; number <= parts.size(); ++number) {
    std::string part = "part " + std::to_string(number);
    for (const Block &block : parts[number - 1].blocks) {
      if (block.isEnd() && block.address % 2 == 0 && number < parts.size())
        return part + " runs before the next is read";
      for (auto [index, byte] : llvm::enumerate(block.data)) {
        Word address = block.address + index;
        auto [loader, earlier] = std::exchange(memory[address], {number, byte});
        if (loader != 0 && loader != number && earlier != byte)
          return part + " loads over part " + std::to_string(loader) + " at " +
                 octal(address);
      }
    }
  }
  return std::nullopt;
}

Complaint checkLoadsAtOnce(const Loadable &program, const llvm::Twine &loader) {
  Complaint why = checkPartsJoin(program.tape);
  if (!why)
    return std::nullopt;
  return (loader + " loads everything at once, but on this tape " + *why +
          "; choose its parts with 'ff-tape convert --part N'")
      .str();
}

/// The file's rest goes only where the whole file is copied.
Complaint checkKeepsRest(const OutputFormat &format, const Loadable &program) {
  if (program.rest.empty() ||
      (format.has(OutputFormat::HeaderAtZero) &&
       format.has(Relocations) == program.image.relocations.has_value()))
    return std::nullopt;
  return "the format " + format.name.str() + " has no place for " +
         (program.hasVirtualOverlays
              ? "virtual overlays, which need RT-11's XM monitor and extended "
                "memory"
              : "the last " + plural(program.rest.size(), "byte") +
                    " of this file, which are not loaded with the program") +
         "; copy the file as it is";
}

/// The checks that concern each input, before any are joined.
bool checkInputs(llvm::ArrayRef<Loadable> programs,
                 const OutputSettings &settings, Diagnostics &diags) {
  for (const Loadable &program : programs) {
    if (!checkHoldsWhole(settings.format(), program, diags))
      return false;
    Complaint complaint;
    if (programs.size() > 1 &&
        (program.image.hasOverlays() || !program.rest.empty()))
      complaint = "a program with overlays cannot be joined to another";
    else if (settings.monitor == MonitorChoice::Rt11)
      complaint = checkLoadsAtOnce(program, "a tape with the monitor");
    if (complaint) {
      diags.error(inFile(program.name), *complaint);
      return false;
    }
  }
  return true;
}

std::optional<Bytes> encode(llvm::ArrayRef<Loadable> programs,
                            const OutputSettings &settings,
                            Diagnostics &diags) {
  const OutputFormat &format = settings.format();
  if (programs.size() > 1 && !format.writeList)
    return encode(combine(programs), settings, diags);
  for (const Loadable &program : programs)
    if (!program.image.hasStart() && format.has(SelfStarting))
      diags.warning(noStartWarning, inFile(program.name),
                    "the program has no start address, so the machine will "
                    "halt once it is loaded; give one with --entry");
  return format.writeList ? format.writeList(programs, settings, diags)
                          : format.write(programs.front(), settings, diags);
}

} // namespace

const OutputFormat &OutputSettings::format() const {
  return chosenFormat ? *chosenFormat : formatNamedBy(path);
}

TapeLayout OutputSettings::layout() const {
  TapeLayout usual;
  return {leader.value_or(usual.leader), trailer.value_or(usual.trailer),
          title};
}

Image OutputSettings::loader() const {
  return noSwitchRegister ? firmware::absoluteLoaderNoSwitches()
                          : firmware::absoluteLoader();
}

Complaint checkOutputSettings(const OutputSettings &settings) {
  if (settings.path.empty())
    return "no output; name one with -o FILE";
  struct Rule {
    bool isGiven;
    llvm::StringRef option;
    OutputFormat::Trait trait;
  };
  for (const Rule &rule : std::initializer_list<Rule>{
           {settings.bootable, "--bootable", Bootable},
           {settings.blockSize.has_value(), "--block-size", Bootable},
           {settings.leader.has_value(), "--leader", Leader},
           {settings.trailer.has_value(), "--trailer", Leader},
           {!settings.title.empty(), "--title", Title},
           {settings.origin.has_value(), "--origin", Origin},
           {settings.romBytes != RomBytes::Both, "--rom-bytes", Chips}}) {
    if (!rule.isGiven || settings.format().has(rule.trait))
      continue;
    std::vector<llvm::StringRef> names;
    for (const OutputFormat &format : outputFormats())
      if (format.has(rule.trait))
        names.push_back(format.name);
    return rule.option.str() + " needs --format=" + llvm::join(names, " or ");
  }
  if (const OutputFormat &format = settings.format();
      settings.monitor == MonitorChoice::Rt11 &&
      (format.has(Modules) || format.has(Overlays)))
    return "--monitor rt11 is for a tape; the format " + format.name.str() +
           " is run by RT-11, or by ff-sim, which brings its own monitor";
  if (settings.romBytes != RomBytes::Both && settings.origin.value_or(0) % 2)
    return "--rom-bytes needs an even --origin";
  return std::nullopt;
}

bool checkIsNamedAsTape(Environment &env, llvm::StringRef path, bool holdsText,
                        llvm::StringRef advice) {
  if (&formatNamedBy(path) == &outputFormats().front() &&
      !hasExtensionIn(path, otherBinaries) &&
      (holdsText || !hasExtensionIn(path, otherTexts)))
    return true;
  // If the name is that of an input or of a source, `create` has more to say.
  if (env.files.create(path, OutputKind::Program))
    env.diags.error(inFile(path),
                    "this would be a paper tape, which is not what " +
                        llvm::sys::path::extension(path) +
                        " means; name it .lda or .ptap" + advice);
  return false;
}

bool checkHoldsWhole(const OutputFormat &format, const Loadable &program,
                     Diagnostics &diags) {
  Complaint complaint = checkKeepsRest(format, program);
  if (!complaint && program.image.hasOverlays())
    complaint = checkHoldsOverlays(format);
  if (!complaint && !format.has(Blocks))
    complaint = checkLoadsAtOnce(program, "the format " + format.name);
  if (complaint)
    diags.error(inFile(program.name), *complaint);
  return !complaint;
}

Complaint checkHoldsOverlays(const OutputFormat &format) {
  if (format.has(Overlays))
    return std::nullopt;
  return "the format " + format.name.str() +
         " cannot hold overlays, which RT-11 reads from the program's file; "
         "write a .sav, .rel or .prg file";
}

void checkLoaderRoom(const Image &image, std::optional<unsigned> memoryKiB,
                     Diagnostics &diags) {
  Loadable tape;
  tape.image.ranges = image.ranges;
  checkLoaderSurvives(tape, loaderMemoryKiB(memoryKiB), diags);
}

void writePrograms(Environment &env, llvm::ArrayRef<Loadable> programs,
                   const OutputSettings &settings) {
  if (!settings.chosenFormat &&
      &settings.format() == &outputFormats().front() &&
      !checkIsNamedAsTape(env, settings.path, /*holdsText=*/false,
                          ", or choose with --format"))
    return;
  if (!checkInputs(programs, settings, env.diags))
    return;
  std::vector<Loadable> monitored;
  if (settings.monitor == MonitorChoice::Rt11) {
    // Only a disk keeps several programs apart, and has a monitor for each.
    const bool isOne = !settings.format().writeList && programs.size() > 1;
    monitored = isOne ? std::vector{combine(programs)} : programs.vec();
    if (!addMonitors(monitored, settings.memoryKiB, env.diags))
      return;
    programs = monitored;
  } else if (settings.bootable && !settings.monitor) {
    warnOfMissingMonitor(programs.back(), env.diags);
  }
  std::optional<Bytes> bytes = encode(programs, settings, env.diags);
  if (bytes && !env.diags.hasErrors())
    env.files.write(settings.path, *bytes);
}

void writeImage(Environment &env, Image image, llvm::StringRef name,
                const OutputSettings &settings) {
  const OutputFormat &format = settings.format();
  if (format.has(NeedsLoader))
    checkLoaderRoom(image, settings.memoryKiB, env.diags);
  Loadable program;
  program.name = name.str();
  if (format.has(Blocks) || format.writeList)
    program.tape = toTape(image);
  program.image = std::move(image);
  writePrograms(env, program, settings);
}

} // namespace fanfold

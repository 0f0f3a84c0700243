// Reads what a run mounts, and decides how the machine boots.

#include "Media.h"

#include "fanfold/Debug/Program.h"
#include "fanfold/Driver/Inputs.h"
#include "fanfold/Firmware/Firmware.h"
#include "fanfold/Image/SavEvidence.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace fanfold {

namespace {

constexpr std::size_t debugHistoryBytes = std::size_t{160} << 20;

/// Whether the dialogue begins by waiting for the boot ROM's prompt.
bool isAddressedToRom(llvm::ArrayRef<Exchange> dialogue) {
  if (dialogue.empty())
    return false;
  const Image rom = firmware::bootRom();
  const ByteRange text = rom.mergedRanges().front();
  const Word address =
      llvm::find_if(rom.symbols, [](const ImageSymbol &symbol) {
        return symbol.name == firmware::bootPromptLabel;
      })->value;
  const llvm::StringRef prompt = llvm::toStringRef(text.bytes)
                                     .substr(address - text.address)
                                     .split('\0')
                                     .first;
  return llvm::StringRef(dialogue.front().expect).contains(prompt.rtrim());
}

} // namespace

bool Media::mount(ByteView file) {
  if (loadable && loadable->hasVirtualOverlays) {
    diags.error(
        inFile(loadable->name),
        "this program has virtual overlays, so it needs extended "
        "memory and RT-11's XM monitor; link it with ordinary overlays");
    return false;
  }
  setup.model = settings.model.value_or(setup.model);
  setup.memoryKiB = settings.memoryKiB.value_or(setup.memoryKiB);
  setSwitches();
  setup.dialogue = settings.dialogue;
  setup.until = settings.until;
  setup.maxInstructions = settings.maxInstructions;
  setup.realtime = settings.realtime;
  setup.baud = settings.baud;
  setup.execution = settings.execution.value_or(setup.execution);
  setup.bootsFromTeletype = settings.boot == BootDevice::Teletype;
  if (settings.isDebugging())
    setup.historyBytes = debugHistoryBytes;
  if (!findStart() || !mountTapes(settings.readers, setup.readerTapes) ||
      !mountTapes(settings.teletypeReaders, setup.teletypeTapes) ||
      !mountDisks() || !mountRoms())
    return false;
  if (setup.startsInRom)
    return refuseMonitor();

  if (!loadable && !settings.boot && setup.readerTapes.empty() &&
      setup.disks.empty() && !setup.teletypeTapes.empty() &&
      !isAddressedToRom(setup.dialogue))
    return bootTeletypeTape();
  if (!loadable || settings.boot) {
    constexpr std::array entries = {firmware::bootReaderOffset,
                                    firmware::bootTeletypeOffset,
                                    firmware::bootDiskOffset};
    setup.rom = firmware::bootRom();
    if (settings.boot)
      setup.rom->transfer += entries[static_cast<std::size_t>(*settings.boot)];
  }
  return loadable ? supplyMonitor(file) && mountBootTape(*loadable, file)
                  : refuseMonitor();
}

bool Media::mountTapes(llvm::ArrayRef<std::string> paths,
                       std::vector<MountedTape> &tapes) {
  for (const std::string &path : paths) {
    std::optional<InputFile> file = files.read(path);
    if (!file)
      return false;
    tapes.push_back({path, file->bytes().vec()});
  }
  return true;
}

bool Media::mountDisks() {
  // SIMH may keep a block of its own after the last of the cartridge's.
  constexpr std::size_t most = rk05Bytes + 512;
  for (const std::string &path : settings.disks) {
    std::optional<InputFile> file =
        settings.writeDisk ? files.readForUpdate(path) : files.read(path);
    if (!file)
      return false;
    if (file->text.starts_with("\x1F\x8B\x08")) {
      diags.error(inFile(path), "this image is compressed; gunzip it first");
      return false;
    }
    if (file->text.size() > most) {
      diags.error(inFile(path), "this is no RK05 image: it has " +
                                    plural(file->text.size(), "byte") +
                                    ", and a cartridge holds " +
                                    llvm::Twine(rk05Bytes));
      return false;
    }
    setup.disks.push_back(file->bytes());
  }
  return true;
}

bool Media::bootTeletypeTape() {
  MountedTape tape = std::move(setup.teletypeTapes.front());
  setup.teletypeTapes.erase(setup.teletypeTapes.begin());
  setup.bootsFromTeletype = true;
  teletypeProgram = readLoadable({tape.name, llvm::toStringRef(tape.frames)},
                                 {setup.memoryKiB, {}}, diags);
  loadable = teletypeProgram ? &*teletypeProgram : nullptr;
  return loadable && supplyMonitor(tape.frames) &&
         mountBootTape(*loadable, tape.frames);
}

bool Media::mountBootTape(const Loadable &program, ByteView file) {
  std::optional<MountedTape> loader;
  if (!settings.loader.empty()) {
    std::optional<InputFile> tape = files.read(settings.loader);
    if (!tape)
      return false;
    loader = loaderTape(tape->name, tape->bytes());
    if (!loader) {
      diags.error(inFile(tape->name),
                  "this is no loader tape, as it has no leader of 351 frames; "
                  "'ff-tape loader' punches one");
      return false;
    }
  } else if (program.format != LoadableFormat::Strip && !setup.rom) {
    builtInLoader = setup.switches ? firmware::absoluteLoader()
                                   : firmware::absoluteLoaderNoSwitches();
    loader =
        loaderTape("the built-in loader",
                   punchBootstrap(*builtInLoader,
                                  {.leader = 8, .trailer = 0, .title = ""}));
  }
  if (!program.isRt11Image()) {
    mountProgram(setup, program, file, loader);
    return true;
  }
  // Memory that is left alone is zero too, but is known not to be set.
  Loadable sav = program;
  sav.tape = toTape(withoutFillOfBlockZero(program.image));
  mountProgram(setup, sav, file, loader);
  return true;
}

void Media::addBootSource(Image &image) const {
  std::optional<Image> code = setup.rom ? setup.rom : builtInLoader;
  if (!code)
    return;
  const Word shift =
      setup.rom ? 0
                : loaderPage(setup.memoryKiB) - loaderPage(defaultMemoryKiB);
  // Once there are lines, code that is in no section passes for a supervisor's.
  if (image.sections.empty())
    image.sections.push_back({.name = "", .size = ioPage});
  for (std::string &file : code->lines.files)
    file =
        (libraryFolder + "firmware/" + llvm::sys::path::filename(file)).str();
  image.lines.append(code->lines, [&](std::uint32_t &, Word &address) {
    address += shift;
    return true;
  });
  const Word bootstrap = loaderPage(defaultMemoryKiB) + bootstrapOffset;
  if (!setup.rom) {
    std::erase_if(code->symbols, [&](const ImageSymbol &symbol) {
      return symbol.value >= bootstrap;
    });
    code->symbols.push_back(
        {.name = "BOOT", .value = bootstrap, .module = "", .isLabel = true});
  }
  for (ImageSymbol &symbol : code->symbols) {
    symbol.value += shift;
    if (symbol.isLabel &&
        !llvm::is_contained(
            llvm::map_range(image.symbols, std::mem_fn(&ImageSymbol::name)),
            symbol.name))
      image.symbols.push_back(symbol);
  }
}

} // namespace fanfold

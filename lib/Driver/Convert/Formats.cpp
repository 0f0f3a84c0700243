// Each format's writer, and the table that names them. To add a format, add a
// function and a row.

#include "fanfold/Driver/Formats.h"

#include "Writers.h"
#include "fanfold/Firmware/Firmware.h"
#include "fanfold/Image/BkFile.h"
#include "fanfold/Image/MemoryFiles.h"
#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Image/SavLayout.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Tape/BootDisk.h"
#include "fanfold/Tape/Cards.h"
#include "fanfold/Tape/Deposit.h"
#include "fanfold/Tape/Picture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

Bytes punchBlocks(const Loadable &program, const OutputSettings &settings) {
  Tape tape = settings.blockSize ? reblock(program.tape, *settings.blockSize)
                                 : program.tape;
  TapeLayout layout = settings.layout();
  layout.afterBlocks = program.afterBlocks;
  return settings.bootable ? punchStrip(settings.loader(), tape, layout)
                           : punchLda(tape, layout);
}

std::optional<Bytes> writeTape(const Loadable &program,
                               const OutputSettings &settings,
                               Diagnostics & /*diags*/) {
  return punchBlocks(program, settings);
}

std::optional<Bytes> punchForBootstrap(const Loadable &program,
                                       const OutputSettings &settings,
                                       Diagnostics &diags) {
  // A program linked into the loaders' page shows which memory it is meant for.
  unsigned impliedKiB = program.image.transfer / 020000 * 8 + 8;
  if (fitsLoaderPage(program.image, settings.memoryKiB.value_or(impliedKiB)))
    return punchBootstrap(program.image, settings.layout());
  std::optional<Image> packed =
      packForMover(program.image, firmware::bootstrapMover(), settings.memory(),
                   inFile(program.name), diags);
  if (!packed)
    return std::nullopt;
  return punchBootstrap(*packed, settings.layout());
}

std::optional<Bytes> writeCardDeck(const Loadable &program,
                                   const OutputSettings & /*settings*/,
                                   Diagnostics & /*diags*/) {
  return printed(
      [&](llvm::raw_ostream &out) { writeCards(program.tape, out); });
}

std::optional<Bytes> writeCheckedBk(const Loadable &program,
                                    const OutputSettings & /*settings*/,
                                    Diagnostics &diags) {
  const Image &image = program.image;
  Bytes file = writeBkFile(image);
  if (examineBkFile(file) != Evidence::Firm) {
    diags.error(inFile(program.name),
                "a BK-0010 file holds from 1 to 65535 bytes, gaps included");
    return std::nullopt;
  }
  std::optional<Image> loaded =
      readBkFile({"", llvm::toStringRef(file)}, diags);
  if (loaded && image.hasStart() && loaded->transfer != image.transfer)
    diags.warning(noStartWarning, inFile(program.name),
                  "a BK-0010 file keeps no start address, so the BK would "
                  "start this at " +
                      octal(loaded->transfer) + ", not " +
                      octal(image.transfer) +
                      "; begin the program with a jump to its start");
  return file;
}

/// The name on the cassette is the title, or else that of the output.
template <CassetteSpeed Speed>
std::optional<Bytes> writeCassette(const Loadable &program,
                                   const OutputSettings &settings,
                                   Diagnostics &diags) {
  std::string name = settings.title;
  if (name.empty())
    name = llvm::sys::path::stem(settings.path).take_front(cassetteNameSize);
  if (name.size() > cassetteNameSize || !llvm::isASCII(name)) {
    diags.error(
        inFile(settings.path),
        "a name on a cassette has up to 16 characters of ASCII, unlike '" +
            name + "'; give another with --title");
    return std::nullopt;
  }
  std::optional<Bytes> file = writeCheckedBk(program, settings, diags);
  if (!file)
    return std::nullopt;
  return recordCassette(*file, name, Speed);
}

/// An RT-11 image is copied, so that it keeps what no reader understands.
Bytes withTransfer(Bytes file, const Image &image) {
  llvm::support::endian::write16le(&file[sav::transferWord], image.transfer);
  return file;
}

std::optional<Bytes> writeCheckedSav(const Loadable &program,
                                     const OutputSettings &settings,
                                     Diagnostics &diags) {
  const Image &image = program.image;
  if (program.isRt11Image())
    return withTransfer(isRel(program.file) ? relAsSav(program.file)
                                            : program.file.vec(),
                        image);
  Bytes file = writeSav(image, settings.noBitmap);
  llvm::append_range(file, program.rest);
  Word recorded = llvm::support::endian::read16le(&file[sav::transferWord]);
  if (image.hasStart() && recorded != image.transfer)
    diags.warning(noStartWarning, inFile(program.name),
                  "a SAV image keeps its start address in word 40, but the "
                  "program loads " +
                      octal(recorded) +
                      " there; it must be started by hand at " +
                      octal(image.transfer));
  return file;
}

std::optional<Bytes> writeForegroundImage(const Loadable &program,
                                          const OutputSettings &settings,
                                          Diagnostics &diags) {
  if (program.format == LoadableFormat::Rel)
    return withTransfer(program.file.vec(), program.image);
  if (program.image.relocations) {
    Bytes file = writeRel(program.image, settings.noBitmap);
    llvm::append_range(file, program.rest);
    return file;
  }
  diags.error(inFile(program.name),
              "a linked program no longer says which words hold addresses; "
              "link its objects with --format=rel");
  return std::nullopt;
}

std::optional<Bytes> writeLinkedProgram(const Loadable &program,
                                        const OutputSettings & /*settings*/,
                                        Diagnostics & /*diags*/) {
  return writeProgramFile(program.image);
}

std::optional<Bytes> writeScript(const Loadable &program,
                                 const OutputSettings &settings,
                                 Diagnostics & /*diags*/) {
  return printed([&](llvm::raw_ostream &out) {
    Word page = loaderPage(settings.memory());
    writeSimhScript(program.image, page + loaderSwitchesOffset, out);
  });
}

template <ConsoleKind Kind>
std::optional<Bytes> writeKeystrokes(const Loadable &program,
                                     const OutputSettings & /*settings*/,
                                     Diagnostics & /*diags*/) {
  Bytes keys;
  for (const Keystrokes &command : consoleKeystrokes(program.image, Kind))
    llvm::append_range(keys, command.keys);
  return keys;
}

/// A tape that is already punched is drawn as it is, unless told otherwise.
std::optional<Bytes> drawPicture(const Loadable &program,
                                 const OutputSettings &settings,
                                 Diagnostics &diags) {
  bool isRepunched = program.frames.empty() || settings.bootable ||
                     !settings.title.empty() || settings.leader ||
                     settings.trailer || settings.blockSize;
  Bytes frames =
      isRepunched ? punchBlocks(program, settings) : program.frames.vec();
  if (frames.size() > maxPictureFeet * framesPerFoot) {
    diags.error(inFile(program.name),
                "the tape is " + llvm::Twine(frames.size() / framesPerFoot) +
                    " feet long, and a picture shows at most " +
                    llvm::Twine(maxPictureFeet) +
                    "; use 'ff-tape list', or a larger --block-size");
    return std::nullopt;
  }
  return printed([&](llvm::raw_ostream &out) {
    drawTape(frames, llvm::sys::path::filename(program.name), out);
  });
}

std::optional<Bytes> writeBootDisk(llvm::ArrayRef<Loadable> programs,
                                   const OutputSettings &settings,
                                   Diagnostics &diags) {
  return makeBootDisk(firmware::diskBootBlock(), programs, settings.title,
                      settings.memory(), diags);
}

using enum OutputFormat::Trait;

/// The first is for a name that picks no other.
constexpr std::array formats = std::to_array<OutputFormat>({
    {"lda", "", Blocks | NeedsLoader | Bootable | Leader | Title, writeTape},
    {"bootstrap", "", SelfStarting | Leader | Title, punchForBootstrap},
    {"cards", ".cards", Blocks | NeedsLoader, writeCardDeck},
    {"raw", ".raw .rom", Rom | Bare | Origin | Chips, writeRawChip},
    {"sav", ".sav", HeaderAtZero | Overlays, writeCheckedSav},
    {"rel", ".rel", HeaderAtZero | Overlays | Relocations,
     writeForegroundImage},
    {"ihex", ".hex .ihex .ihx", Rom | Origin | Chips, writeHexChip},
    {"mem", ".mem", Rom | Origin | Chips, writeMemChip},
    {"mif", ".mif", Rom | Origin | Chips, writeMifChip},
    {"m9312-hex", "", Rom | Origin, writeHexM9312Prom},
    {"m9312-raw", "", Rom | Origin, writeRawM9312Prom},
    {"bk", "", 0, writeCheckedBk},
    {"wav", ".wav", Title, writeCassette<CassetteSpeed::Normal>},
    {"turbo-wav", "", Title, writeCassette<CassetteSpeed::Turbo>},
    {"simh", ".simh", 0, writeScript},
    {"odt", "", 0, writeKeystrokes<ConsoleKind::Odt>},
    {"m9312", "", 0, writeKeystrokes<ConsoleKind::M9312>},
    {"svg", ".svg", Blocks | Bootable | Leader | Title, drawPicture},
    {"rk05", ".dsk .rk05", SelfStarting | Title, nullptr, writeBootDisk},
    {"program", ".prg", Modules | Overlays, writeLinkedProgram},
    {"xl", ".xl", Modules},
});

} // namespace

llvm::ArrayRef<OutputFormat> outputFormats() { return formats; }

const OutputFormat &outputFormat(llvm::StringRef name) {
  return *std::ranges::find(formats, name, &OutputFormat::name);
}

} // namespace fanfold

// Settles a file's kind from the options and the evidence, says what it had to
// assume, and calls that kind's reader.

#include "fanfold/Driver/Inputs.h"
#include "fanfold/Image/AOut.h"
#include "fanfold/Image/BkFile.h"
#include "fanfold/Image/M9312.h"
#include "fanfold/Image/MemoryFiles.h"
#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Image/RomFiles.h"
#include "fanfold/Image/SavEvidence.h"
#include "fanfold/Object/AOut.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Tape/Cards.h"
#include "fanfold/Tape/Deposit.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

std::optional<Loadable> fromImage(const InputFile &file, LoadableFormat format,
                                  std::optional<Image> image) {
  if (!image)
    return std::nullopt;
  Tape tape = toTape(*image);
  return Loadable{file.name.str(), format, std::move(*image), std::move(tape),
                  std::nullopt};
}

std::optional<Loadable> fromTape(const InputFile &file, LoadableFormat format,
                                 std::optional<Tape> tape) {
  if (!tape)
    return std::nullopt;
  Image image = toImage(*tape);
  return Loadable{file.name.str(), format, std::move(image), std::move(*tape),
                  std::nullopt};
}

std::optional<Loadable> fromScan(const InputFile &file, TapeScan scan) {
  LoadableFormat format = LoadableFormat::Lda;
  if (scan.bootstrap)
    format =
        scan.blocks.empty() ? LoadableFormat::Bootstrap : LoadableFormat::Strip;
  std::optional<Loadable> loadable = fromTape(file, format, scan.tape());
  if (!scan.blocks.empty() && !scan.isDamaged())
    loadable->afterBlocks = llvm::arrayRefFromStringRef(
        file.text.substr(scan.endFrame()).rtrim('\0'));
  loadable->scan = std::move(scan);
  loadable->frames = file.bytes();
  return loadable;
}

std::optional<Image> readRawProgram(const InputFile &file, Word base,
                                    Diagnostics &diags) {
  std::optional<Image> image = readRaw(file, base, diags);
  if (image)
    image->transfer = base;
  return image;
}

std::optional<Loadable> fromSav(const InputFile &file, Diagnostics &diags) {
  if (std::size_t promised = examineSav(file.bytes()).promisedSize;
      promised > file.text.size()) {
    diags.error(inFile(file.name),
                "this SAV image is truncated: word 50 and the bitmap say that "
                "it has text up to address " +
                    octal(promised - 1) + ", which takes " +
                    plural(promised, "byte") + ", but it has " +
                    llvm::Twine(file.text.size()) + "; copy it again");
    return std::nullopt;
  }
  std::optional<SavFile> sav = readSavFile(file, diags);
  if (!sav)
    return std::nullopt;
  std::optional<Loadable> loadable = fromImage(
      file, isRel(file.bytes()) ? LoadableFormat::Rel : LoadableFormat::Sav,
      std::move(sav->image));
  loadable->rest = sav->rest;
  loadable->hasVirtualOverlays = sav->hasVirtualOverlays;
  return loadable;
}

/// Intel HEX can carry a PROM's cells, in place of the bytes of memory.
std::optional<Loadable> fromHex(const InputFile &file,
                                const InputSettings &settings,
                                Diagnostics &diags) {
  std::optional<Image> image = readIntelHex(file, 0, diags);
  if (!image)
    return std::nullopt;
  Bytes cells = flatten(image->ranges, image->firstFreeAddress());
  if (settings.kind ? settings.kind == FileKind::M9312Prom
                    : image->ranges.size() == 1 && isM9312Dump(cells))
    return fromImage(
        file, LoadableFormat::M9312Hex,
        readM9312Dump(cells, settings.base, inFile(file.name), diags));
  if (settings.base)
    image = readIntelHex(file, *settings.base, diags);
  if (image && settings.base && !image->hasStart() && !image->ranges.empty())
    image->transfer = image->ranges.front().address;
  return fromImage(file, LoadableFormat::IntelHex, std::move(image));
}

/// An a.out object that needs nothing from outside runs as it is, at 0.
FileKind settleKind(const InputFile &file, const InputSettings &settings,
                    Diagnostics &diags) {
  if (file.text.empty())
    return FileKind::Empty;
  if (settings.kind)
    return *settings.kind;
  auto [kind, doubt] = identifyFile(file);
  if (aout::hasHeader(file.bytes()) && !isDisk(kind))
    return FileKind::AOut;
  // Raw memory does not have these formats' checksums and signatures by chance.
  if (doubt.empty() &&
      (kind == FileKind::PaperTape || kind == FileKind::ProgramFile))
    return kind;
  if (settings.base)
    return kind == FileKind::IntelHex ||
                   (kind == FileKind::M9312Prom && m9312Socket(*settings.base))
               ? kind
               : FileKind::Raw;
  if (!doubt.empty())
    diags.warning(assumedFormatWarning, inFile(file.name),
                  "this is taken for " + describeKind(kind) + ", but " + doubt +
                      "; confirm it with --input-format, or if it is raw "
                      "memory give its address with --base");
  return kind;
}

std::optional<Loadable> readAnyKind(const InputFile &file,
                                    const InputSettings &settings,
                                    Diagnostics &diags) {
  auto refuse = [&](const llvm::Twine &message) {
    diags.error(inFile(file.name), message);
    return std::nullopt;
  };
  FileKind kind = settleKind(file, settings, diags);
  if (file.text.size() > maxLoadableSize && kind != FileKind::ProgramFile &&
      !isDisk(kind) && kind != FileKind::MagneticTape)
    return refuse("the file has " + plural(file.text.size(), "byte") +
                  ", past the limit of " + llvm::Twine(maxLoadableSize >> 20) +
                  " MiB for a tape or a program");
  if (kind != FileKind::AOut && isLoadable(kind) &&
      (settings.dataBase || (settings.base && !lacksAddress(kind))))
    return refuse(
        "--data-base is for an a.out, and --base for that or for raw "
        "memory, but this is read as neither; it has addresses of its own, and "
        "--input-format=raw takes its bytes as they are");
  using Format = LoadableFormat;
  switch (kind) {
  case FileKind::ProgramFile:
    return fromImage(file, Format::Program, readProgramFile(file, diags));
  case FileKind::AOut:
    return fromImage(file, Format::AOut,
                     readAOut(file, {settings.base, settings.dataBase}, diags));
  case FileKind::Cards:
    return fromTape(file, Format::Cards, readCards(file, diags));
  case FileKind::SimhScript:
    return fromImage(file, Format::SimhScript, readSimhScript(file, diags));
  case FileKind::PaperTape:
    return fromScan(file, scanTape(file.bytes(), settings.memory()));
  case FileKind::Sav:
    return fromSav(file, diags);
  case FileKind::IntelHex:
    return fromHex(file, settings, diags);
  case FileKind::M9312Prom:
    if (isIntelHex(file.text))
      return fromHex(file, settings, diags);
    return fromImage(
        file, Format::M9312Raw,
        readM9312Dump(file.bytes(), settings.base, inFile(file.name), diags));
  case FileKind::Bk:
    return fromImage(file, Format::Bk, readBkFile(file, diags));
  case FileKind::Raw:
    return fromImage(file, Format::Raw,
                     readRawProgram(file, settings.base.value_or(0), diags));
  default:
    reportWrongKind(file, kind, "a tape or a linked program", diags);
    return std::nullopt;
  }
}

} // namespace

std::optional<Loadable> readLoadable(const InputFile &file,
                                     const InputSettings &settings,
                                     Diagnostics &diags) {
  std::optional<Loadable> program = readAnyKind(file, settings, diags);
  if (program)
    program->file = file.bytes();
  return program;
}

} // namespace fanfold

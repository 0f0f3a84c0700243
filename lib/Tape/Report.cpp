// A file that is not a tape is described by the tape that it would make.

#include "fanfold/Tape/Report.h"

#include "fanfold/Image/M9312.h"
#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace fanfold {
namespace {

constexpr double teletypeSpeed = 10;
constexpr double fastReaderSpeed = 300;
/// A tape may load these on purpose, as with the processor status word.
constexpr std::uint32_t deviceRegisters = 0177400;

TapeScan scanOf(const Loadable &loadable) {
  return loadable.scan ? *loadable.scan : scanTape(punchLda(loadable.tape));
}

/// The first byte of `image` that lies in the loaders or in missing memory.
std::optional<Word> firstByteInLoader(const Image &image, unsigned memoryKiB) {
  Word limit = loaderPage(memoryKiB) + loaderStackOffset;
  for (const ByteRange &range : image.ranges)
    if (range.end() > limit && range.address < deviceRegisters)
      return std::max(range.address, limit);
  return std::nullopt;
}

void printMemoryNeeded(const Image &image, llvm::raw_ostream &out) {
  for (unsigned kib = 8; kib <= defaultMemoryKiB; kib += 8) {
    if (!firstByteInLoader(image, kib)) {
      out << "  memory    " << kib << " KiB or more\n";
      return;
    }
  }
}

void printRanges(const Image &image, llvm::raw_ostream &out) {
  llvm::StringRef heading = "  loads     ";
  for (const ByteRange &range : image.mergedRanges())
    out << std::exchange(heading, "            ") << range.describe() << " ("
        << plural(range.bytes.size(), "byte") << ")\n";
  for (auto [number, segment] : llvm::enumerate(image.segments))
    if (segment.isOverlay())
      out << "  overlay   " << segment.extent.describe() << " ("
          << plural(segment.extent.size, "byte") << "), segment " << number
          << " in region " << segment.region << '\n';
}

bool isDamagedProm(const Loadable &loadable) {
  return loadable.isM9312Dump() &&
         hasWrongCheckWord(loadable.image.ranges.front().bytes);
}

void printOtherContents(const Loadable &loadable, llvm::raw_ostream &out) {
  const Image &image = loadable.image;
  if (image.relocations)
    out << "  relocates " << plural(image.relocations->size(), "word") << '\n';
  if (!loadable.rest.empty())
    out << "  also has  " << plural(loadable.rest.size(), "byte")
        << " from block "
        << (loadable.file.size() - loadable.rest.size()) / diskBlockSize
        << (loadable.hasVirtualOverlays
                ? " on: virtual overlays, which need extended memory\n"
                : " on, which are not loaded with the program\n");
}

void printTransfers(const Tape &tape, llvm::raw_ostream &out) {
  for (const Block &block : tape.blocks)
    if (block.isEnd())
      out << "  transfer  " << octal(block.address)
          << (block.address % 2 == 0 ? "\n" : " (odd: no start address)\n");
}

llvm::StringRef describeState(Damage damage) {
  switch (damage) {
  case Damage::None:
    return "ok";
  case Damage::Checksum:
    return "BAD CHECKSUM";
  case Damage::Truncated:
    return "TRUNCATED";
  case Damage::LostStart:
    return "NO 001";
  case Damage::Overrun:
  case Damage::TooLong:
    break;
  }
  return "BAD COUNT";
}

void noteJunk(const TapeScan &scan, const Location &at, Diagnostics &diags) {
  std::size_t between = 0;
  for (const Junk &junk : scan.junk) {
    std::string frames = "frames " + std::to_string(junk.firstFrame) + "-" +
                         std::to_string(junk.endFrame - 1);
    bool isAfter = junk.firstFrame >= scan.endFrame();
    if (isAfter && !scan.blocks.empty())
      diags.remark(at, frames + " are junk after the last block");
    else if (!isAfter && !scan.blocks.empty() &&
             junk.firstFrame > scan.blocks.front().firstFrame && ++between == 1)
      diags.remark(at, frames + " are junk between blocks");
  }
  if (between > 1)
    diags.remark(at, "there is junk in " + plural(between - 1, "later gap") +
                         " too");
}

void noteBlocksAfterEnd(const TapeScan &scan, const Location &at,
                        Diagnostics &diags) {
  auto end = llvm::find_if(scan.blocks, std::mem_fn(&ScannedBlock::isEnd));
  if (scan.blocks.end() - end > 1)
    diags.remark(at, "the end block (" +
                         describeBlock(scan, end - scan.blocks.begin()) +
                         ") is followed by " +
                         plural(scan.blocks.end() - end - 1, "more block") +
                         ", read only if the loader is entered again");
}

void noteLoadedTwice(const TapeScan &scan, const Location &at,
                     Diagnostics &diags) {
  llvm::BitVector loaded(addressSpaceSize);
  llvm::BitVector again(addressSpaceSize);
  std::string first;
  for (auto [index, scanned] : llvm::enumerate(scan.blocks)) {
    for (std::size_t i = 0; i < scanned.block.data.size(); ++i) {
      Word address = scanned.block.address + i;
      if (loaded.test(address) && first.empty())
        first = octal(address) + ", again by " + describeBlock(scan, index);
      again[address] = loaded.test(address);
      loaded.set(address);
    }
  }
  if (!first.empty())
    diags.remark(at,
                 plural(again.count(), "byte") +
                     " loaded twice, the later value winning; the first is " +
                     first);
}

} // namespace

std::string describeDuration(double seconds) {
  if (seconds < 9.95)
    return llvm::formatv("{0:f1} s", seconds);
  long whole = std::lround(seconds);
  if (whole < 60)
    return llvm::formatv("{0} s", whole);
  return llvm::formatv("{0} min {1} s", whole / 60, whole % 60);
}

void printSummary(const Loadable &loadable, llvm::raw_ostream &out) {
  TapeScan scan = scanOf(loadable);
  out << loadable.name << ": " << describeFormat(loadable.format);
  bool canBeTape = !loadable.image.hasOverlays() && loadable.rest.empty() &&
                   !loadable.isM9312Dump();
  if (loadable.usesAbsoluteLoader() && canBeTape)
    out << (loadable.scan ? ", " : "; as a tape, ")
        << plural(scan.blocks.size(), "block");
  if (scan.isDamaged() || isDamagedProm(loadable))
    out << ", DAMAGED\n";
  else
    out << (loadable.rest.empty() ? ", sound\n" : ", checked in part\n");
  printRanges(loadable.image, out);
  printOtherContents(loadable, out);
  printTransfers(loadable.tape, out);
  if (!canBeTape)
    return;
  if (loadable.usesAbsoluteLoader())
    printMemoryNeeded(loadable.image, out);
  printLength(scan.frameCount, scan.endFrame(), out);
}

void printLength(std::size_t frames, std::size_t framesRead,
                 llvm::raw_ostream &out) {
  auto timeAt = [&](double speed) {
    return describeDuration(static_cast<double>(framesRead) / speed);
  };
  out << "  length    " << plural(frames, "frame")
      << llvm::format(", %.1f feet\n",
                      static_cast<double>(frames) / framesPerFoot)
      << "  loads in  " << timeAt(teletypeSpeed)
      << " at 10 characters a second, " << timeAt(fastReaderSpeed)
      << " at 300\n";
}

void printBlocks(const Loadable &loadable, llvm::raw_ostream &out) {
  constexpr const char *row = "  {0,5} {1,7} {2,6}  {3,-28}{4}\n";
  TapeScan scan = scanOf(loadable);
  out << '\n'
      << llvm::formatv(row, "block", "frame", "bytes", "contents", "state");
  if (const std::optional<BootstrapSection> &section = scan.bootstrap)
    out << llvm::formatv(
        row, "", section->dataFrame, section->endFrame - section->dataFrame,
        "bootstrap format", section->damage.empty() ? "ok" : "DAMAGED");
  llvm::ArrayRef<Junk> junk = scan.junk;
  auto printJunkBefore = [&](std::size_t frame) {
    for (; !junk.empty() && junk[0].firstFrame < frame; junk = junk.slice(1))
      out << llvm::formatv(row, "", junk[0].firstFrame,
                           junk[0].endFrame - junk[0].firstFrame,
                           "title or junk", "skipped");
  };
  for (auto [index, scanned] : llvm::enumerate(scan.blocks)) {
    printJunkBefore(scanned.firstFrame);
    out << llvm::formatv(row, index + 1, scanned.firstFrame,
                         scanned.block.data.size(), describeLoad(scanned),
                         describeState(scanned.damage));
  }
  printJunkBefore(scan.frameCount);
}

void noteOddities(const Loadable &loadable, Diagnostics &diags) {
  TapeScan scan = scanOf(loadable);
  Location at = inFile(loadable.name);
  noteJunk(scan, at, diags);
  noteBlocksAfterEnd(scan, at, diags);
  noteLoadedTwice(scan, at, diags);
}

void reportWrongCheckWord(const Loadable &loadable, Diagnostics &diags) {
  if (!isDamagedProm(loadable))
    return;
  const ByteRange &words = loadable.image.ranges.front();
  diags.error(inFile(loadable.name),
              "bad check word at " + octal(words.end() - 2) + ": expected " +
                  octal(m9312CheckWord(words.bytes)) + ", actual " +
                  octal(fanfold::wordAt(words.bytes, words.bytes.size() - 2)));
}

void checkLoaderSurvives(const Loadable &loadable, unsigned memoryKiB,
                         Diagnostics &diags) {
  std::optional<Word> address = firstByteInLoader(loadable.image, memoryKiB);
  if (!address)
    return;
  Word page = loaderPage(memoryKiB);
  bool isInMemory = *address < page + 0400;
  diags.warning(
      loaderWarning, inFile(loadable.name),
      "in " + llvm::Twine(memoryKiB) + " KiB the byte at " + octal(*address) +
          (isInMemory ? " overwrites the loader"
                      : " lies above the loader, in missing memory") +
          "; a program must end below " + octal(page + loaderStackOffset));
}

} // namespace fanfold

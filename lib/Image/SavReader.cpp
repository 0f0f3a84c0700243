// A SAV or REL image is its root, then any overlays, then a REL image's list of
// relocations. Whatever else the file holds is handed on as its rest.
#include "RelLayout.h"
#include "SavOverlays.h"
#include "fanfold/Image/MemoryFiles.h"
#include "fanfold/Image/SavEvidence.h"
#include "fanfold/Image/SavLayout.h"

#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

using namespace sav;

std::size_t firstByteOf(const Segment &overlay) {
  return std::size_t{overlay.storedAt} * diskBlockSize;
}

std::size_t endByteOf(const Segment &overlay) {
  return firstByteOf(overlay) + overlay.extent.size;
}

/// Text can stand in place of the high limit and of the bitmap, so they are
/// trusted only to leave out zeros.
std::vector<ByteRange> readRoot(ByteView file, std::size_t size) {
  ByteView data = file.take_front(size);
  ByteView bitmap = file.slice(bitmapStart, bitmapEnd - bitmapStart);
  std::size_t free = wordAt(file, highLimitWord) + 2U;
  if (free <= data.size() && isBlank(data.drop_front(free)))
    data = data.take_front(free);
  std::vector<ByteRange> ranges;
  for (std::size_t block = 0; block * diskBlockSize < data.size(); ++block) {
    ByteView bytes =
        data.drop_front(block * diskBlockSize).take_front(diskBlockSize);
    if ((bitmap[block / 8] & bitOfBlock(block)) != 0 || !isBlank(bytes))
      ranges.push_back({static_cast<Word>(block * diskBlockSize), bytes.vec()});
  }
  return mergeRanges(ranges);
}

/// Where the root ends in a file that has no overlays in low memory.
std::size_t endOfPlainRoot(ByteView file, llvm::ArrayRef<Segment> virtuals) {
  if (!virtuals.empty())
    return firstByteOf(virtuals.front());
  if (isRel(file))
    return wordAt(file, rel::listBlockWord) * diskBlockSize;
  // These overlays are not listed in the way of DEC's LINK.
  if ((wordAt(file, jobStatusWord) & isOverlaid) != 0 &&
      examineSav(file).promisedSize != 0)
    return llvm::alignTo(wordAt(file, highLimitWord) + 2U, diskBlockSize);
  return file.size();
}

/// Returns where the list ends, or nothing after an error.
std::optional<std::size_t> readRelocations(const InputFile &file, Image &image,
                                           Diagnostics &diags) {
  ByteReader in(file.bytes());
  in.skip(wordAt(file.bytes(), rel::listBlockWord) * diskBlockSize);
  std::vector<Relocation> &list = image.relocations.emplace();
  SegmentId segment = rootSegment;
  for (Word entry = in.word(); entry != rel::endOfList; entry = in.word()) {
    Word value = in.word();
    if (in.failed()) {
      diags.error(inFile(file.name),
                  "this REL image is truncated: it ends at byte " +
                      llvm::Twine(file.text.size()) +
                      ", before its list of relocations does; copy it again");
      return std::nullopt;
    }
    if (entry != rel::nextSegment) {
      Word first = segment == rootSegment
                       ? rel::base
                       : image.segments[segment].extent.address;
      // LINK lists a word of the root with the overlay whose module supplies
      // it.
      const auto address = static_cast<Word>(first + entry * 2);
      list.push_back({image.segments[segment].extent.contains(address)
                          ? segment
                          : rootSegment,
                      address, value, (entry & rel::subtract) != 0});
      continue;
    }
    in.skip(2);
    segment = std::ranges::find(image.segments, value, &Segment::storedAt) -
              image.segments.begin();
    if (segment == image.segments.size()) {
      diags.error(inFile(file.name),
                  "the relocations at byte " + llvm::Twine(in.offset()) +
                      " are for an overlay at block " + llvm::Twine(value) +
                      ", but the overlay table has none there");
      return std::nullopt;
    }
  }
  return in.offset();
}

bool checkOverlaysArePresent(const InputFile &file,
                             llvm::ArrayRef<Segment> overlays,
                             std::size_t firstNumber, Diagnostics &diags) {
  for (auto [index, overlay] : llvm::enumerate(overlays)) {
    if (endByteOf(overlay) <= file.text.size())
      continue;
    diags.error(inFile(file.name),
                "the file is cut short: overlay segment " +
                    llvm::Twine(firstNumber + index) + " ends at byte " +
                    llvm::Twine(endByteOf(overlay)) + ", but there are only " +
                    llvm::Twine(file.text.size()));
    return false;
  }
  return true;
}

} // namespace

bool isRel(ByteView file) {
  return file.size() >= diskBlockSize &&
         wordAt(file, rel::markWord) == rel::mark &&
         wordAt(file, rel::listBlockWord) != 0;
}

Bytes relAsSav(ByteView file) {
  Bytes sav =
      file.take_front(wordAt(file, rel::listBlockWord) * diskBlockSize).vec();
  std::fill(&sav[rel::rootSizeWord], &sav[rel::listBlockWord + 2], 0);
  return sav;
}

std::optional<SavFile> readSavFile(const InputFile &file, Diagnostics &diags) {
  ByteView data = file.bytes();
  if (data.size() < diskBlockSize) {
    diags.error(inFile(file.name),
                "a SAV image has at least 512 bytes, but this has " +
                    llvm::Twine(data.size()));
    return std::nullopt;
  }
  std::vector<Segment> overlays = listOverlays(data);
  std::vector<Segment> virtuals = listVirtualOverlays(data);
  if (!checkOverlaysArePresent(file, overlays, 1, diags) ||
      !checkOverlaysArePresent(file, virtuals, 1 + overlays.size(), diags))
    return std::nullopt;

  SavFile sav{.hasVirtualOverlays = !virtuals.empty()};
  Image &image = sav.image;
  image.transfer = wordAt(data, transferWord);
  image.stack = wordAt(data, stackWord);
  std::size_t end = std::min<std::size_t>(
      addressSpaceSize, overlays.empty() ? endOfPlainRoot(data, virtuals)
                                         : overlays.front().extent.address);
  image.ranges = readRoot(data, end);
  for (Segment &overlay : overlays) {
    overlay.ranges = {
        {overlay.extent.address,
         data.slice(firstByteOf(overlay), overlay.extent.size).vec()}};
    end = endByteOf(overlay);
    image.segments.push_back(std::move(overlay));
  }
  if (isRel(data) && virtuals.empty()) {
    std::optional<std::size_t> listEnd = readRelocations(file, image, diags);
    if (!listEnd)
      return std::nullopt;
    end = *listEnd;
  }
  sav.rest = data.drop_front(
      std::min<std::size_t>(llvm::alignTo(end, diskBlockSize), data.size()));
  if (isBlank(sav.rest))
    sav.rest = {};
  return sav;
}

std::optional<Image> readSav(const InputFile &file, Diagnostics &diags) {
  std::optional<SavFile> sav = readSavFile(file, diags);
  if (!sav)
    return std::nullopt;
  return std::move(sav->image);
}

} // namespace fanfold

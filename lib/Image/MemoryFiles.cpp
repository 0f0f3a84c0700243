// A SAV image is built in the order that DEC's LINK builds it: the header words
// of block 0, then the text, which may overwrite them, then the bitmap of the
// blocks that hold text, which may overwrite that.
#include "fanfold/Image/MemoryFiles.h"

#include "RelLayout.h"
#include "fanfold/Image/SavLayout.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

using namespace sav;
using llvm::support::endian::read16le;
using llvm::support::endian::write16le;

/// Lengthens the file to `size` with copies of a word.
void extend(Bytes &file, std::size_t size, Word fill) {
  while (file.size() < size)
    file.push_back(fill >> file.size() % 2 * 8);
}

void writeBitmap(const Image &image, Bytes &file) {
  Bytes bitmap(llvm::divideCeil(file.size() / diskBlockSize, 8));
  bitmap[0] = bitOfBlock(0);
  for (const ByteRange &range : image.ranges)
    for (std::uint32_t at = range.address; at < range.end();
         at = (at / diskBlockSize + 1) * diskBlockSize)
      bitmap[at / diskBlockSize / 8] |= bitOfBlock(at / diskBlockSize);
  llvm::copy(bitmap, file.begin() + bitmapStart);
}

bool hasTextUnderBitmap(const Image &image) {
  return llvm::any_of(image.ranges, [](const ByteRange &range) {
    return range.address < bitmapEnd && range.end() > bitmapStart;
  });
}

/// LINK counts the sections, and not text that strays past their end.
std::uint32_t highLimit(const Image &image) {
  std::uint32_t free = image.sections.empty() ? image.firstFreeAddress() : 0;
  for (const ImageSection &section : image.sections)
    free = std::max(free, section.address + section.size);
  for (const Segment &segment : image.segments)
    free = std::max(free, segment.extent.end());
  return llvm::alignTo(free, 2) - 2;
}

/// Where the overlay regions begin, or else the first free address.
std::uint32_t endOfRoot(const Image &image) {
  return image.hasOverlays() ? image.segments[1].extent.address
                             : highLimit(image) + 2;
}

/// The blocks that hold the root, which is all of memory if there are no
/// overlays.
std::uint32_t blocksOfMemory(const Image &image) {
  std::uint32_t end =
      image.hasOverlays() ? endOfRoot(image) : image.firstFreeAddress();
  for (const ByteRange &range : image.ranges)
    end = std::max(end, range.end());
  return llvm::divideCeil(std::max(end, 1U), diskBlockSize);
}

std::uint32_t blocksOfImage(const Image &image) {
  const Segment &last = image.segments.back();
  return last.isOverlay()
             ? last.storedAt + llvm::divideCeil(last.extent.size, diskBlockSize)
             : blocksOfMemory(image);
}

void appendOverlays(const Image &image, Bytes &file) {
  write16le(&file[jobStatusWord], read16le(&file[jobStatusWord]) | isOverlaid);
  for (const Segment &segment : llvm::drop_begin(image.segments)) {
    std::size_t start = std::size_t{segment.storedAt} * diskBlockSize;
    file.resize(start);
    extend(file, start + llvm::alignTo(segment.extent.size, diskBlockSize),
           image.fill);
    for (const ByteRange &range : segment.ranges)
      llvm::copy(range.bytes, file.begin() + start +
                                  (range.address - segment.extent.address));
  }
}

/// `header` has the words of block 0 that only some images have.
Bytes writeMemory(const Image &image, bool keepTextUnderBitmap,
                  llvm::ArrayRef<std::pair<Word, Word>> header) {
  Bytes file(diskBlockSize);
  extend(file, std::size_t{blocksOfMemory(image)} * diskBlockSize, image.fill);
  write16le(&file[transferWord], image.transfer);
  write16le(&file[stackWord], image.stack.value_or(defaultStack));
  write16le(&file[highLimitWord], highLimit(image));
  for (const ImageSection &section : image.sections)
    if (section.name == overlayTableSection && image.hasOverlays())
      write16le(&file[overlayTableWord], section.address);
  for (auto [address, value] : header)
    write16le(&file[address], value);
  for (const ByteRange &range : image.ranges)
    llvm::copy(range.bytes, file.begin() + range.address);
  if (!keepTextUnderBitmap || !hasTextUnderBitmap(image))
    writeBitmap(image, file);
  if (image.hasOverlays())
    appendOverlays(image, file);
  return file;
}

} // namespace

Bytes writeSav(const Image &image, bool keepTextUnderBitmap) {
  return writeMemory(image, keepTextUnderBitmap, {});
}

Bytes writeRel(const Image &image, bool keepTextUnderBitmap) {
  using namespace rel;
  constexpr Word stackSize = 0200;
  Word rootEnd = endOfRoot(image);
  Bytes file = writeMemory(image, keepTextUnderBitmap,
                           {{rootSizeWord, rootEnd - base},
                            {stackSizeWord, stackSize},
                            {regionsSizeWord, highLimit(image) + 2 - rootEnd},
                            {markWord, mark},
                            {listBlockWord, blocksOfImage(image)}});
  ByteWriter out(file);
  SegmentId current = rootSegment;
  for (const Relocation &word : *image.relocations) {
    const Segment &segment = image.segments[word.segment];
    if (std::exchange(current, word.segment) != word.segment) {
      out.word(nextSegment);
      out.word(segment.storedAt);
      out.word(segment.extent.size / 2);
    }
    Word offset =
        word.address - (segment.isOverlay() ? segment.extent.address : base);
    out.word(offset / 2 | (word.negative ? subtract : 0));
    out.word(word.value);
  }
  out.word(endOfList);
  file.resize(llvm::alignTo(file.size(), diskBlockSize));
  return file;
}

Bytes filledMemory(const Image &image, std::size_t end) {
  Bytes memory;
  extend(memory, addressSpaceSize, image.fill);
  for (const ByteRange &range : image.ranges)
    llvm::copy(range.bytes, memory.begin() + range.address);
  memory.resize(end);
  return memory;
}

Bytes writeRaw(const Image &image) {
  std::vector<ByteRange> ranges = image.mergedRanges();
  if (ranges.empty())
    return {};
  Bytes memory = filledMemory(image, ranges.back().end());
  return ByteView(memory).drop_front(ranges.front().address).vec();
}

std::optional<Image> readRaw(const InputFile &file, Word base,
                             Diagnostics &diags) {
  if (file.text.size() > addressSpaceSize - base) {
    diags.error(inFile(file.name), plural(file.text.size(), "byte") +
                                       " do not fit at " + octal(base) +
                                       ", where there is room for " +
                                       llvm::Twine(addressSpaceSize - base));
    return std::nullopt;
  }
  Image image;
  if (!file.text.empty())
    image.ranges.push_back({base, file.bytes().vec()});
  return image;
}

} // namespace fanfold

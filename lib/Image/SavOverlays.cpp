// Only the table that the overlay handler reads says where the overlays are:
// three words for each, which are its address, its block and its size in words.
// Word 64 points to it, in all but the images of early LINKs. The entries of
// virtual overlays come last, from where word 66 points, and give the address
// of a window's description in place of their own.
#include "SavOverlays.h"
#include "fanfold/Image/SavLayout.h"
#include "fanfold/Support/ByteStream.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

using llvm::support::endian::read16le;
using namespace sav;

constexpr std::size_t entrySize = 6;

std::uint32_t blocksFor(std::uint32_t bytes) {
  return llvm::divideCeil(bytes, diskBlockSize);
}

/// The entries from `at` on, for as long as each continues the one before. The
/// first begins where the root, which holds the table, ends.
std::vector<Segment> readTable(ByteView file, std::size_t at) {
  std::vector<Segment> segments;
  for (; at + entrySize <= file.size(); at += entrySize) {
    Segment segment{Segment::Storage::Overlay,
                    {read16le(&file[at]), read16le(&file[at + 4]) * 2U},
                    read16le(&file[at + 2]),
                    1};
    Word address = segment.extent.address;
    std::uint32_t block = blocksFor(address);
    if (!segments.empty()) {
      const Segment &last = segments.back();
      block = last.storedAt + blocksFor(last.extent.size);
      segment.region = last.region + (address != last.extent.address);
    }
    Word rootEnd = segments.empty() ? address : segments[0].extent.address;
    if (address % 2 != 0 || address < rootEnd || at + entrySize > rootEnd ||
        segment.storedAt != block || segment.extent.size == 0 ||
        segment.extent.end() > addressSpaceSize)
      break;
    segments.push_back(segment);
  }
  return segments;
}

/// Where word 64 does not help, the table is known by the stub that follows it.
std::vector<Segment> findTable(ByteView file) {
  constexpr Word jsrR5Absolute = 004537;
  constexpr Word jsrR5Relative = 004567;
  if (std::vector<Segment> segments =
          readTable(file, read16le(&file[overlayTableWord]));
      !segments.empty())
    return segments;
  ByteView root = file.take_front(addressSpaceSize);
  for (std::size_t at = overlayTableWord; at < root.size(); at += 2) {
    std::vector<Segment> segments = readTable(root, at);
    std::size_t end = at + entrySize * segments.size();
    if (!segments.empty() && end + 2 <= root.size() &&
        llvm::is_contained({jsrR5Absolute, jsrR5Relative},
                           read16le(&root[end])))
      return segments;
  }
  return {};
}

bool hasOverlaidBit(ByteView file) {
  return (wordAt(file, jobStatusWord) & isOverlaid) != 0;
}

} // namespace

std::vector<Segment> listOverlays(ByteView file) {
  if (!hasOverlaidBit(file))
    return {};
  if (listVirtualOverlays(file).empty())
    return findTable(file);
  return readTable(file.take_front(wordAt(file, virtualTableWord)),
                   wordAt(file, overlayTableWord));
}

std::vector<Segment> listVirtualOverlays(ByteView file) {
  constexpr Word virtualMark = 0105372; // "VIR" in Radix-50.
  std::vector<Segment> segments;
  std::size_t at = wordAt(file, virtualTableWord);
  if (!hasOverlaidBit(file) || wordAt(file, 0) != virtualMark || at == 0)
    return segments;
  for (; at < addressSpaceSize; at += entrySize) {
    Segment segment{Segment::Storage::Overlay,
                    {0, wordAt(file, at + 4) * 2U},
                    wordAt(file, at + 2)};
    if (segment.storedAt == 0 || segment.extent.size == 0 ||
        (!segments.empty() &&
         segment.storedAt !=
             segments.back().storedAt + blocksFor(segments.back().extent.size)))
      break;
    segments.push_back(segment);
  }
  return segments;
}

} // namespace fanfold

// Images are in the order of the sectors on the disk, as SIMH and drive
// emulators take them. Some tools save a floppy disk in the order of its blocks
// instead, or leave out the unused track 0 of an RX01 or RX02.
#include "fanfold/Volume/Medium.h"

#include "fanfold/Support/ByteStream.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

constexpr BlockOrder rx01Order{26, 128, 77, 1, 6};
constexpr BlockOrder rx02Order{26, 256, 77, 1, 6};
constexpr BlockOrder rx50Order{10, 512, 80, 1, 2};

constexpr Medium allMedia[] = {
    {"rk05", 4872 * diskBlockSize, 4800, 16},
    {"rl01", 10240 * diskBlockSize, 10210, 16, {}, true},
    {"rl02", 20480 * diskBlockSize, 20450, 31, {}, true},
    {"rx01", 2002 * std::size_t{128}, 494, 1, rx01Order},
    {"rx02", 2002 * std::size_t{256}, 988, 4, rx02Order},
    {"rx50", 800 * diskBlockSize, 800, 4, rx50Order},
    {"tu58", 512 * diskBlockSize, 512, 1},
};

/// DEC's standard 144: a serial number, two words of zeros, and pairs of words
/// up to the first that is all ones. It is repeated over the track.
void writeEmptyBadSectorList(Bytes &image) {
  constexpr std::size_t trackSize = 20 * diskBlockSize;
  constexpr std::size_t listSize = 2 * diskBlockSize;
  Bytes list;
  for (Word word : {1, 0, 0, 0})
    ByteWriter(list).word(word);
  list.resize(listSize, 0377);
  for (std::size_t at = image.size() - trackSize; at < image.size();
       at += listSize)
    llvm::copy(list, &image[at]);
}

} // namespace

std::size_t BlockOrder::place(std::size_t at) const {
  if (!isInterleaved())
    return at;
  std::size_t track = at / sectorSize / sectorsPerTrack;
  std::size_t index = at / sectorSize % sectorsPerTrack;
  std::size_t sector =
      (2 * index + 2 * index / sectorsPerTrack + skew * track) %
      sectorsPerTrack;
  return ((track + firstTrack) % tracks * sectorsPerTrack + sector) *
             sectorSize +
         at % sectorSize;
}

Bytes Medium::blankImage() const {
  Bytes image(imageSize);
  if (listsBadSectors)
    writeEmptyBadSectorList(image);
  return image;
}

llvm::ArrayRef<Medium> media() { return allMedia; }

std::vector<DiskLayout> possibleLayouts(std::size_t imageSize) {
  std::vector<DiskLayout> layouts = {{}};
  for (const Medium &medium : allMedia) {
    BlockOrder order = medium.order;
    if (imageSize == medium.imageSize && !order.isInterleaved())
      layouts.front().medium = &medium;
    if (!order.isInterleaved())
      continue;
    if (imageSize == medium.imageSize)
      return {{&medium, order}, {&medium}};
    if (imageSize == medium.blocks * diskBlockSize) {
      BlockOrder withoutTrackZero = order;
      withoutTrackZero.firstTrack = 0;
      --withoutTrackZero.tracks;
      layouts.front().medium = &medium;
      layouts.push_back({&medium, withoutTrackZero});
    }
    if (imageSize < medium.imageSize)
      layouts.push_back({&medium, order, /*isShort=*/true});
  }
  return layouts;
}

} // namespace fanfold

// The disks and tapes that hold volumes, and where a block lies in the image of
// one.
#pragma once

#include "fanfold/Support/Units.h"

#include "llvm/ADT/StringRef.h"

namespace fanfold {

/// How a volume's numbered blocks are spread over the sectors of an image.
struct BlockOrder {
  /// 0 if the blocks simply follow one another. Otherwise this is a floppy
  /// disk, whose handler takes every second sector of a track.
  std::size_t sectorsPerTrack = 0;
  std::size_t sectorSize = diskBlockSize;
  std::size_t tracks = 0;
  /// The track of block 0. The blocks go on from the last track to track 0.
  std::size_t firstTrack = 0;
  /// Each track begins so many sectors further round than the one before.
  std::size_t skew = 0;

  bool isInterleaved() const { return sectorsPerTrack != 0; }
  /// Where byte `at` of the volume lies in the image.
  std::size_t place(std::size_t at) const;
};

struct Medium {
  llvm::StringLiteral name; ///< "rk05".
  std::size_t imageSize;
  Word blocks;   ///< The number of blocks that a volume uses.
  Word segments; ///< RT-11's INITIALIZE gives the directory so many.
  BlockOrder order{};
  /// Its last track holds the maker's list of bad sectors.
  bool listsBadSectors = false;

  /// The image of a medium as it leaves the factory, with no file system.
  Bytes blankImage() const;
};

llvm::ArrayRef<Medium> media();

/// One way to read an image.
struct DiskLayout {
  const Medium *medium = nullptr; ///< Null if the image is of none of them.
  BlockOrder order{};
  /// The image lacks the end of its medium, which SIMH writes only when used.
  bool isShort = false;
};

/// The layouts in which an image of this size is met with, the likeliest first.
std::vector<DiskLayout> possibleLayouts(std::size_t imageSize);

} // namespace fanfold

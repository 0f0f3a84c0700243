// The .imd files of Dave Dunfield's ImageDisk, which record a floppy disk track
// by track, with the number and the state of each sector.
#pragma once

#include "fanfold/Support/Files.h"

namespace fanfold {

bool isImageDisk(llvm::StringRef text);

struct ImageDisk {
  /// Where the file has a sector.
  struct Record {
    std::size_t offset = 0;
    std::size_t size = 0; ///< 0 if the file lacks the sector altogether.
  };

  /// The sectors in the order of cylinder, head and number. Those of tracks
  /// that differ from the rest in their size are left out.
  Bytes sectors;
  std::size_t sectorSize = 0;
  std::vector<Record> records;
  /// For each sector, whether the drive could read it.
  std::vector<bool> isSound;

  static std::optional<ImageDisk> read(const InputFile &file,
                                       Diagnostics &diags);

  /// `file` with these sectors stored anew. Each of them has a record.
  Bytes update(ByteView file, std::vector<std::size_t> changed) const;
};

} // namespace fanfold

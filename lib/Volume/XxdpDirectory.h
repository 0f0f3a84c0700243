// The structure that XXDP shares with DOS-11. All of it is chains of blocks, in
// which the first word of each is the number of the next, or 0.
//
// Block 1 is the master directory (MFD), which says where two chains begin: the
// directory of files (UFD) and the bitmap of the blocks in use.
#pragma once

#include "fanfold/Volume/Directory.h"
#include "fanfold/Volume/Disk.h"

namespace fanfold::xxdp {

constexpr std::size_t linkSize = 2;
/// A block's number is one word.
constexpr std::size_t maxBlocks = 0177777;

struct MasterDirectory {
  Word firstDirectoryBlock = 0;
  Word firstBitmapBlock = 0;
  /// Of the volume, if the master directory says.
  std::optional<Word> blocks{};
  /// The older form goes on in this block, which lists the users.
  Word usersBlock = 0;
  bool hasSeveralUsers = false;

  /// Nothing if block 1 is of neither form.
  static std::optional<MasterDirectory> read(const Disk &disk);
};

struct Entry {
  static constexpr Word contiguousBit = 0100000;

  /// All zeros in an entry that is free.
  Rt11FileName name{};
  /// The years since 1970 times 1000, plus the day of the year.
  Word date = 0;
  Word spare = 0;
  Word firstBlock = 0;
  Word blocks = 0;
  Word lastBlock = 0;
  Word protection = 0; ///< Only DOS-11 heeds it.

  bool isFile() const { return name != Rt11FileName{}; }
  bool isContiguous() const { return (date & contiguousBit) != 0; }
};

struct Structure {
  MasterDirectory master;
  std::vector<Word> directoryChain{};
  std::vector<Word> bitmapChain{};
  /// Free ones too, so that each keeps its place.
  std::vector<Entry> entries{};
  std::vector<bool> isUsed{};

  static std::optional<Structure> read(const Disk &disk, Diagnostics &diags);
  /// Writes the master directory of an empty volume, and plans the rest.
  static Structure create(Disk &disk);
  /// Writes the directory of files and the bitmap.
  void write(Disk &disk) const;
};

/// Nothing if XXDP cannot hold the date, which is YYYY-MM-DD or empty.
std::optional<Word> packDate(llvm::StringRef text);
std::string describeDate(Word date);

} // namespace fanfold::xxdp

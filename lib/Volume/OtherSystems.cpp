// The marks of the file systems that Fanfold can name but not read.
#include "FileSystems.h"
#include "fanfold/Support/ByteStream.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

/// RSX, IAS, P/OS and VMS name their format in the home block.
bool isFiles11(const Disk &disk) {
  constexpr std::size_t formatField = 0760;
  Bytes home = disk.read(1);
  return llvm::toStringRef(home).substr(formatField).starts_with("DECFILE11");
}

/// The pack's label is in the second cluster, whose size the drive decides. It
/// has a link, -1, two words, the pack's cluster size, its status and its name.
bool isRsts(const Disk &disk) {
  constexpr std::size_t largestCluster = 64;
  constexpr Word firstLetter = 03100;
  constexpr Word pastRadix50 = 0175000;
  for (std::size_t cluster = 1; cluster <= largestCluster; cluster *= 2) {
    Bytes label = disk.read(cluster);
    Word packCluster = wordAt(label, 8);
    Word name = wordAt(label, 12);
    bool isOldLevel = wordAt(label, 4) == 0 && wordAt(label, 6) == 0;
    if (wordAt(label, 0) != 0 && wordAt(label, 2) == 0177777 &&
        (isOldLevel || wordAt(label, 6) >> 8 == 1) &&
        llvm::isPowerOf2_32(packCluster) && packCluster >= cluster &&
        packCluster <= largestCluster && name >= firstLetter &&
        name < pastRadix50)
      return true;
  }
  return false;
}

/// UNIX has no magic number, but its root is a directory at a fixed place after
/// the super-block: the first of the Sixth Edition's inodes of 32 bytes, or the
/// second of the later ones of 64, in blocks of 512 or 1024 bytes.
bool isUnix(const Disk &disk) {
  constexpr Word typeAndOwner = 0160700;
  constexpr Word directory = 040700;
  constexpr Word allocated = 0100000;
  constexpr std::size_t entrySize = 16;
  auto isRoot = [&](std::size_t superBlock, std::size_t inode, Word mode,
                    std::size_t sizeField) {
    Bytes inodes = disk.read(2 * superBlock);
    Word inodeBlocks = wordAt(disk.read(superBlock), 0);
    Word size = wordAt(inodes, inode + sizeField);
    return (wordAt(inodes, inode) & typeAndOwner) == mode &&
           inodes[inode + 2] >= 2 && size != 0 && size % entrySize == 0 &&
           wordAt(inodes, inode + sizeField - 2) < 0400 && inodeBlocks != 0 &&
           inodeBlocks < disk.blocks() / 4;
  };
  return isRoot(1, 0, allocated | directory, 6) ||
         isRoot(1, 64, directory, 10) || isRoot(2, 64, directory, 10);
}

} // namespace

std::optional<FileSystem> findOtherSystem(const Disk &disk) {
  if (isFiles11(disk))
    return FileSystem::Files11;
  // The other marks are too slight for a file that could be a program.
  if (disk.layout.isShort || disk.size() <= addressSpaceSize ||
      disk.size() % 128 != 0)
    return std::nullopt;
  if (isRsts(disk))
    return FileSystem::Rsts;
  if (isUnix(disk))
    return FileSystem::Unix;
  return std::nullopt;
}

} // namespace fanfold

// The disk that lib/Firmware/disk.mac boots:
//
//   block 0      the boot block
//   blocks 1-3   the directory, in entries of 32 bytes: first the version, the
//                number of programs and the heading, then for each program its
//                disk address, length in words, start address and name
//   blocks 4-    each program, as memory from address 0

#include "fanfold/Tape/BootDisk.h"

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

namespace fanfold {
namespace {

constexpr Word directoryVersion = 1;
constexpr std::size_t sectorSize = 512;
constexpr std::size_t sectorsPerTrack = 12;
constexpr std::size_t diskSize = 203 * 2 * sectorsPerTrack * sectorSize;
constexpr std::size_t entrySize = 32;
constexpr std::size_t firstProgramSector = 4;

/// As the RK11 takes it: cylinder, surface, then four bits of sector.
Word diskAddress(std::size_t sector) {
  return sector / sectorsPerTrack << 4 | sector % sectorsPerTrack;
}

/// Fills the rest of an entry with text that any terminal can print.
void finishEntry(Bytes &directory, llvm::StringRef text) {
  std::size_t end = llvm::alignTo(directory.size(), entrySize);
  for (char c : text.take_front(end - directory.size() - 1))
    directory.push_back(llvm::isPrint(c) ? c : '?');
  directory.resize(end);
}

/// Returns the first address above what it stored.
std::size_t store(const Image &image, Bytes &disk, std::size_t sector) {
  std::size_t end = 0;
  for (const ByteRange &range : image.ranges) {
    llvm::copy(range.bytes, disk.begin() + sector * sectorSize + range.address);
    end = std::max<std::size_t>(end, range.end());
  }
  return end;
}

} // namespace

std::optional<Bytes> makeBootDisk(const Image &bootBlock,
                                  llvm::ArrayRef<Loadable> programs,
                                  llvm::StringRef title, unsigned memoryKiB,
                                  Diagnostics &diags) {
  if (programs.size() > maxDiskPrograms) {
    diags.error({}, "a disk's menu holds at most " +
                        plural(maxDiskPrograms, "program") + ", not " +
                        llvm::Twine(programs.size()) + "; make several disks");
    return std::nullopt;
  }
  Bytes disk(diskSize);
  store(bootBlock, disk, 0);
  Bytes directory;
  ByteWriter writer(directory);
  writer.word(directoryVersion);
  writer.word(programs.size());
  finishEntry(directory, title.empty() ? "Programs" : title);

  std::size_t limit = loaderPage(memoryKiB) + bootstrapOffset;
  std::size_t sector = firstProgramSector;
  for (const Loadable &program : programs) {
    std::size_t end = store(program.image, disk, sector);
    if (end > limit) {
      diags.error(inFile(program.name),
                  "the program reaches " + octal(end - 1) + ", but in " +
                      llvm::Twine(memoryKiB) +
                      " KiB a program on disk must end below " + octal(limit));
      return std::nullopt;
    }
    // Even the smallest program must wipe the boot block and the directory.
    end = std::max(end, firstProgramSector * sectorSize);
    writer.word(diskAddress(sector));
    writer.word(llvm::divideCeil(end, 2));
    writer.word(program.image.transfer);
    finishEntry(directory, llvm::sys::path::stem(program.name));
    sector += llvm::divideCeil(end, sectorSize);
  }
  llvm::copy(directory, disk.begin() + sectorSize);
  return disk;
}

bool isBootDisk(ByteView image) {
  ByteReader in(image);
  in.skip(sectorSize);
  Word version = in.word();
  Word programs = in.word();
  llvm::StringRef heading = llvm::toStringRef(in.bytes(entrySize - 4));
  return image.size() == diskSize && version == directoryVersion &&
         programs != 0 && programs <= maxDiskPrograms &&
         llvm::all_of(heading.rtrim('\0'), llvm::isPrint) &&
         in.word() == diskAddress(firstProgramSector);
}

} // namespace fanfold

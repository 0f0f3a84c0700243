// Block 0 and blocks 2 to 5 are the bootstrap, block 1 is the home block, and
// the directory begins at block 6. Only the directory and the files' own blocks
// are ever changed, so a volume that boots goes on booting.
#include "FileSystems.h"
#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold::rt11fs {
namespace {

constexpr std::size_t homeBlock = 1;
constexpr std::size_t clusterSizeWord = 0722;
constexpr std::size_t systemNameField = 0760;
constexpr llvm::StringLiteral systemName = "DECRT11A    ";

Bytes makeHomeBlock() {
  // An empty table of replaced blocks, as an RL disk's handler reads it.
  Bytes block;
  ByteWriter out(block);
  for (Word word : {0, 0170000, 07777})
    out.word(word);
  block.resize(0700);
  out.word(0177777);
  block.resize(clusterSizeWord);
  out.word(1);
  out.word(directoryBlock);
  out.word(packRadix50("V05").value_or(0));
  out.bytes(llvm::arrayRefFromStringRef("RT11A")); // The volume's name.
  block.resize(systemNameField, ' ');              // Its owner is blank.
  out.bytes(llvm::arrayRefFromStringRef(systemName));
  return block;
}

Bytes directoryBlocks(const Disk &disk, std::size_t start) {
  std::size_t first = start + directoryBlock;
  std::size_t end = std::clamp(disk.blocks(), first,
                               first + maxDirectorySegments * blocksPerSegment);
  return disk.read(first, end - first);
}

std::size_t endOf(const DirectoryEntry &entry) {
  return entry.firstBlock + entry.blocks;
}

/// Such a file keeps others off those blocks, so it is never read or moved.
bool coversBadBlocks(const DirectoryEntry &entry) {
  return entry.name.words[2] == packRadix50("BAD");
}

class Rt11Volume final : public Volume {
public:
  Rt11Volume(Disk &disk, std::size_t start, Directory contents,
             Diagnostics &diags)
      : Volume(disk, diags), start(start), contents(std::move(contents)) {
    joinEmptyAreas();
  }

  std::vector<VolumeFile> files() const override;
  std::size_t freeBlocks() const override;
  bool checkExtent() const override;
  std::optional<Bytes> read(const VolumeFile &file) const override {
    return read(contents.entries[file.entry]);
  }
  bool add(const VolumeFile &file, ByteView data) override;
  void remove(const Rt11FileName &file) override;
  bool squeeze() override;
  bool finish() override;

private:
  bool checkIsPresent(const DirectoryEntry &entry) const;
  std::optional<Bytes> read(const DirectoryEntry &entry) const;
  void joinEmptyAreas();

  /// The first block of its partition.
  std::size_t start;
  Directory contents;
};

std::vector<VolumeFile> Rt11Volume::files() const {
  std::vector<VolumeFile> all;
  for (auto [index, entry] : llvm::enumerate(contents.entries))
    if (entry.isFile())
      all.push_back({entry.name, entry.blocks, entry.firstBlock,
                     describeRt11Date(entry.date), entry.isProtected(),
                     /*isContiguous=*/false, index});
  return all;
}

std::size_t Rt11Volume::freeBlocks() const {
  std::size_t free = 0;
  for (const DirectoryEntry &entry : contents.entries)
    free += entry.isFile() ? 0 : entry.blocks;
  return free;
}

bool Rt11Volume::checkIsPresent(const DirectoryEntry &entry) const {
  std::string flaw = disk.findFlaw(start + entry.firstBlock,
                                   entry.isFile() ? entry.blocks : 0);
  return flaw.empty() || refuse(entry.name.text() + ", of directory segment " +
                                llvm::Twine(entry.segment) + ", " + flaw);
}

std::optional<Bytes> Rt11Volume::read(const DirectoryEntry &entry) const {
  if (!checkIsPresent(entry))
    return std::nullopt;
  return disk.read(start + entry.firstBlock, entry.blocks);
}

/// SIMH lengthens the image of a hard disk as it is written, so that one may
/// end before its volume does.
bool Rt11Volume::checkExtent() const {
  for (const DirectoryEntry &entry : contents.entries)
    if (!coversBadBlocks(entry) && !checkIsPresent(entry))
      return false;
  std::size_t end = endOf(contents.entries.back());
  if (start + end <= disk.blocks() || disk.canGrow())
    return true;
  return refuse("directory segment " +
                llvm::Twine(contents.entries.back().segment) +
                " is damaged: it ends at block " + llvm::Twine(end) +
                ", but the disk has " + plural(disk.blocks(), "block"));
}

/// As RT-11 does, this gives up the space of files that were never closed.
void Rt11Volume::joinEmptyAreas() {
  std::vector<DirectoryEntry> joined;
  for (DirectoryEntry &entry : contents.entries) {
    if (entry.isFile()) {
      joined.push_back(std::move(entry));
    } else if (!joined.empty() && !joined.back().isFile()) {
      joined.back().blocks += entry.blocks;
    } else if (entry.blocks != 0 || &entry == &contents.entries.back()) {
      entry.status = DirectoryEntry::Empty;
      joined.push_back(std::move(entry));
    }
  }
  contents.entries = std::move(joined);
}

/// The file goes in the smallest gap that holds it.
bool Rt11Volume::add(const VolumeFile &file, ByteView data) {
  std::size_t blocks = llvm::divideCeil(data.size(), diskBlockSize);
  std::vector<DirectoryEntry> &entries = contents.entries;
  auto gap = entries.end();
  for (auto entry = entries.begin(); entry != entries.end(); ++entry)
    if (!entry->isFile() && entry->blocks >= blocks &&
        (gap == entries.end() || entry->blocks < gap->blocks))
      gap = entry;
  if (gap == entries.end())
    return refuseForRoom(file, blocks, "ff-disk squeeze joins them");
  DirectoryEntry entry{.status = DirectoryEntry::Permanent,
                       .name = file.name,
                       .blocks = static_cast<Word>(blocks),
                       .date = parseRt11Date(file.date).value_or(0),
                       .firstBlock = gap->firstBlock};
  disk.write(start + entry.firstBlock, data);
  gap->firstBlock += blocks;
  gap->blocks -= blocks;
  entries.insert(gap, std::move(entry));
  joinEmptyAreas();
  return true;
}

void Rt11Volume::remove(const Rt11FileName &file) {
  for (DirectoryEntry &entry : contents.entries)
    if (entry.name == file)
      entry.status = DirectoryEntry::Empty;
  joinEmptyAreas();
}

bool Rt11Volume::squeeze() {
  std::vector<DirectoryEntry> moved;
  std::size_t next = contents.entries.front().firstBlock;
  auto leaveEmptyUpTo = [&](std::size_t block) {
    moved.push_back(
        {.blocks = static_cast<Word>(block - next), .firstBlock = next});
    next = block;
  };
  for (DirectoryEntry entry : contents.entries) {
    if (!entry.isFile())
      continue;
    if (coversBadBlocks(entry))
      leaveEmptyUpTo(entry.firstBlock);
    if (entry.firstBlock != next) {
      std::optional<Bytes> data = read(entry);
      if (!data)
        return false;
      disk.write(start + next, *data);
    }
    entry.firstBlock = next;
    next += entry.blocks;
    moved.push_back(std::move(entry));
  }
  leaveEmptyUpTo(endOf(contents.entries.back()));
  contents.entries = std::move(moved);
  joinEmptyAreas();
  return true;
}

bool Rt11Volume::finish() {
  if (contents.entries.size() > contents.capacity())
    return refuse(
        "the directory is full: in " + plural(contents.segments, "segment") +
        " it holds " + llvm::Twine(contents.capacity()) +
        " files and empty areas, not " + llvm::Twine(contents.entries.size()) +
        "; ff-disk create --segments makes a larger one");
  disk.write(start + directoryBlock, contents.write());
  return true;
}

} // namespace

Marks examine(const Disk &disk, unsigned partition) {
  std::size_t start = partition * partitionBlocks;
  Bytes home = disk.read(start + homeBlock);
  bool isNamed =
      llvm::toStringRef(home).substr(systemNameField).starts_with("DECRT11");
  bool hasHeader = Directory::hasHeader(disk.read(start + directoryBlock));
  if (!isNamed && !hasHeader)
    return Marks::None;
  if (Diagnostics unseen;
      Directory::read(directoryBlocks(disk, start), {}, unseen))
    return Marks::Sound;
  return isNamed && hasHeader ? Marks::Several : Marks::One;
}

std::unique_ptr<Volume> open(Disk &disk, unsigned partition,
                             Diagnostics &diags) {
  std::size_t start = partition * partitionBlocks;
  Location at = inFile(disk.name);
  if (partition != 0)
    at.file += " (partition " + std::to_string(partition) + ")";
  std::optional<Directory> directory =
      Directory::read(directoryBlocks(disk, start), at, diags);
  if (!directory)
    return nullptr;
  for (const DirectoryEntry &entry : directory->entries) {
    std::size_t block = directoryBlock + (entry.segment - 1) * blocksPerSegment;
    if (std::string flaw = disk.findFlaw(start + block, blocksPerSegment);
        !flaw.empty()) {
      diags.error(at, "directory segment " + llvm::Twine(entry.segment) + " " +
                          flaw);
      return nullptr;
    }
  }
  return std::make_unique<Rt11Volume>(disk, start, std::move(*directory),
                                      diags);
}

std::unique_ptr<Volume> create(Disk &disk, Word segments, Diagnostics &diags) {
  disk.write(homeBlock, makeHomeBlock());
  std::size_t first = directoryBlock + segments * blocksPerSegment;
  DirectoryEntry all{.blocks =
                         static_cast<Word>(disk.layout.medium->blocks - first),
                     .firstBlock = first};
  return std::make_unique<Rt11Volume>(disk, 0, Directory{segments, 0, {all}},
                                      diags);
}

} // namespace fanfold::rt11fs

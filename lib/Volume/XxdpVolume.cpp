// A linked file is a chain of blocks with 510 bytes of data in each, which may
// lie anywhere. A contiguous file is a row of whole blocks.
#include "FileSystems.h"
#include "XxdpDirectory.h"
#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold::xxdp {
namespace {

class XxdpVolume final : public Volume {
public:
  XxdpVolume(Disk &disk, Structure contents, Diagnostics &diags)
      : Volume(disk, diags), contents(std::move(contents)) {
    countOwners();
  }

  std::vector<VolumeFile> files() const override;
  std::size_t freeBlocks() const override { return findFree().size(); }
  bool checkExtent() const override;
  std::optional<Bytes> read(const VolumeFile &file) const override;
  bool add(const VolumeFile &file, ByteView data) override;
  void remove(const Rt11FileName &file) override;
  bool squeeze() override {
    return refuse("an XXDP volume needs no squeezing, as a file can use any of "
                  "its free blocks");
  }
  bool finish() override {
    contents.write(disk);
    return true;
  }

private:
  /// Returns what is wrong with the file's blocks, or nothing.
  std::string follow(const Entry &entry, std::vector<Word> &blocks) const;
  std::optional<std::vector<Word>> blocksOf(const Entry &entry) const;
  void countOwners();
  std::vector<Word> findFree() const;

  Structure contents;
  /// For each block, how many chains really take it. The bitmap of a volume
  /// that was not closed can call such a block free.
  std::vector<unsigned> owners = std::vector<unsigned>(maxBlocks + 1);
};

std::vector<VolumeFile> XxdpVolume::files() const {
  std::vector<VolumeFile> all;
  for (auto [index, entry] : llvm::enumerate(contents.entries))
    if (entry.isFile())
      all.push_back({entry.name, entry.blocks, entry.firstBlock,
                     describeDate(entry.date), /*isProtected=*/false,
                     entry.isContiguous(), index});
  return all;
}

std::string XxdpVolume::follow(const Entry &entry,
                               std::vector<Word> &blocks) const {
  Word block = entry.firstBlock;
  while (blocks.size() < entry.blocks) {
    if (block == 0)
      return "ends after " + std::to_string(blocks.size()) + " of its " +
             plural(entry.blocks, "block");
    if (std::string flaw = disk.findFlaw(block, 1); !flaw.empty())
      return flaw;
    blocks.push_back(block);
    block = entry.isContiguous() ? block + 1 : wordAt(disk.read(block), 0);
  }
  if (block != 0 && !entry.isContiguous())
    return "goes on to block " + std::to_string(block) + " after its " +
           plural(entry.blocks, "block");
  return "";
}

std::optional<std::vector<Word>>
XxdpVolume::blocksOf(const Entry &entry) const {
  std::vector<Word> blocks;
  std::string flaw = follow(entry, blocks);
  if (flaw.empty())
    return blocks;
  refuse(entry.name.text() + " is damaged: it " + flaw);
  return std::nullopt;
}

bool XxdpVolume::checkExtent() const {
  return llvm::all_of(contents.entries, [&](const Entry &entry) {
    return !entry.isFile() || blocksOf(entry);
  });
}

std::optional<Bytes> XxdpVolume::read(const VolumeFile &file) const {
  std::optional<std::vector<Word>> blocks =
      blocksOf(contents.entries[file.entry]);
  if (!blocks)
    return std::nullopt;
  Bytes data;
  for (Word number : *blocks) {
    Bytes block = disk.read(number);
    llvm::append_range(
        data, llvm::drop_begin(block, file.isContiguous ? 0 : linkSize));
  }
  return data;
}

void XxdpVolume::countOwners() {
  auto mark = [&](llvm::ArrayRef<Word> blocks) {
    for (Word block : blocks)
      ++owners[block];
  };
  mark({0, 1, contents.master.usersBlock});
  mark(contents.directoryChain);
  mark(contents.bitmapChain);
  for (const Entry &entry : contents.entries) {
    std::vector<Word> blocks;
    if (entry.isFile())
      follow(entry, blocks);
    mark(blocks);
  }
}

std::vector<Word> XxdpVolume::findFree() const {
  const Medium *medium = disk.layout.medium;
  std::size_t end = contents.master.blocks.value_or(
      medium ? medium->blocks : std::min(disk.blocks(), maxBlocks));
  end = std::min(end, contents.isUsed.size());
  if (!disk.canGrow())
    end = std::min(end, disk.blocks());
  std::vector<Word> free;
  for (std::size_t block = 0; block < end; ++block)
    if (!contents.isUsed[block] && owners[block] == 0)
      free.push_back(block);
  return free;
}

bool XxdpVolume::add(const VolumeFile &file, ByteView data) {
  std::optional<Word> date = packDate(file.date);
  if (!date)
    return refuse("XXDP's dates end with 2002, so it cannot hold " + file.date);
  auto entry = llvm::find_if_not(contents.entries, std::mem_fn(&Entry::isFile));
  if (entry == contents.entries.end())
    return refuse("the directory is full: it holds " +
                  plural(contents.entries.size(), "file") + "; delete some");
  std::size_t perBlock = diskBlockSize - (file.isContiguous ? 0 : linkSize);
  std::size_t count =
      std::max<std::size_t>(llvm::divideCeil(data.size(), perBlock), 1);
  std::vector<Word> free = findFree();
  llvm::ArrayRef<Word> blocks = free;
  while (file.isContiguous && blocks.size() >= count &&
         blocks[count - 1] != blocks[0] + count - 1)
    blocks = blocks.drop_front();
  if (blocks.size() < count)
    return refuseForRoom(file, count, "delete files");
  blocks = blocks.take_front(count);
  for (auto [index, number] : llvm::enumerate(blocks)) {
    Bytes block;
    if (!file.isContiguous)
      ByteWriter(block).word(index + 1 < count ? blocks[index + 1] : 0);
    llvm::append_range(block,
                       data.drop_front(index * perBlock).take_front(perBlock));
    block.resize(diskBlockSize);
    disk.write(number, block);
    contents.isUsed[number] = true;
    ++owners[number];
  }
  *entry = {.name = file.name,
            .date = static_cast<Word>(
                *date | (file.isContiguous ? Entry::contiguousBit : 0)),
            .firstBlock = blocks.front(),
            .blocks = static_cast<Word>(count),
            .lastBlock = blocks.back()};
  return true;
}

void XxdpVolume::remove(const Rt11FileName &file) {
  for (Entry &entry : contents.entries) {
    if (entry.name != file)
      continue;
    std::vector<Word> blocks;
    follow(entry, blocks);
    for (Word block : blocks)
      if (--owners[block] == 0 && block < contents.isUsed.size())
        contents.isUsed[block] = false;
    entry = {};
  }
}

} // namespace

Marks examine(const Disk &disk) {
  if (!MasterDirectory::read(disk))
    return Marks::None;
  Diagnostics unseen;
  if (Structure::read(disk, unseen))
    return Marks::Sound;
  // A table in a program could pass for a master directory.
  return disk.size() > addressSpaceSize ? Marks::One : Marks::None;
}

bool hasSeveralUsers(const Disk &disk) {
  std::optional<MasterDirectory> master = MasterDirectory::read(disk);
  return master && master->hasSeveralUsers;
}

std::unique_ptr<Volume> open(Disk &disk, Diagnostics &diags) {
  std::optional<Structure> contents = Structure::read(disk, diags);
  if (!contents)
    return nullptr;
  return std::make_unique<XxdpVolume>(disk, std::move(*contents), diags);
}

std::unique_ptr<Volume> create(Disk &disk, Diagnostics &diags) {
  return std::make_unique<XxdpVolume>(disk, Structure::create(disk), diags);
}

} // namespace fanfold::xxdp

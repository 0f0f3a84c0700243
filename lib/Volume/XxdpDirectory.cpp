// The older master directory is two blocks. The first has the link, an
// interleave and the bitmap's first block; the second has four words for each
// user: a code, the directory's first block, the words in an entry, and 0.
// The newer is one block: 0, the first block and the length of the directory
// and of the bitmap, 1, 0, the volume's blocks, those that are reserved, an
// interleave, 0 and the monitor's first block.
//
// A block of the bitmap has its link, its number from 1, the words of its map,
// the bitmap's first block, and the map.
#include "XxdpDirectory.h"

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace fanfold::xxdp {
namespace {

constexpr Word masterBlock = 1;
constexpr Word entryWords = 9;
constexpr std::size_t entriesPerBlock = 28;
constexpr Word mapWords = 60;
constexpr std::size_t bitsPerMap = std::size_t{mapWords} * 16;
constexpr std::size_t mapHeaderSize = 8;
/// The directory of DEC's largest volume has 234 blocks.
constexpr std::size_t longestChain = 300;
constexpr int epoch = 1970;
constexpr int daysPerYearField = 1000;

Bytes blockOf(std::initializer_list<std::size_t> words) {
  Bytes block;
  for (std::size_t word : words)
    ByteWriter(block).word(word);
  return block;
}

std::vector<Word> rowOf(std::size_t first, std::size_t count) {
  std::vector<Word> blocks(count);
  std::iota(blocks.begin(), blocks.end(), first);
  return blocks;
}

/// Returns what is wrong with the chain, or nothing.
std::string followChain(const Disk &disk, Word block,
                        std::vector<Word> &chain) {
  for (; block != 0; block = wordAt(disk.read(block), 0)) {
    if (llvm::is_contained(chain, block))
      return "leads back to block " + std::to_string(block);
    if (chain.size() == longestChain)
      return "is longer than " + plural(longestChain, "block");
    if (std::string flaw = disk.findFlaw(block, 1); !flaw.empty())
      return flaw;
    chain.push_back(block);
  }
  return "";
}

void readEntries(ByteView block, std::vector<Entry> &entries) {
  ByteReader in(block.drop_front(linkSize));
  for (std::size_t i = 0; i < entriesPerBlock; ++i)
    entries.push_back({{{in.word(), in.word(), in.word()}},
                       in.word(),
                       in.word(),
                       in.word(),
                       in.word(),
                       in.word(),
                       in.word()});
}

/// Reads the maps, and returns what is wrong with them, or nothing.
std::string readBitmap(const Disk &disk, Structure &volume) {
  for (Word number : volume.bitmapChain) {
    Bytes block = disk.read(number);
    if (Word words = wordAt(block, 4); words != mapWords)
      return "has a map of " + plural(words, "word") + " in block " +
             std::to_string(number) + ", where XXDP has 60";
    for (std::size_t bit = 0; bit < bitsPerMap; ++bit)
      volume.isUsed.push_back((block[mapHeaderSize + bit / 8] >> bit % 8 & 1) !=
                              0);
  }
  return "";
}

} // namespace

std::optional<MasterDirectory> MasterDirectory::read(const Disk &disk) {
  Bytes block = disk.read(masterBlock);
  auto word = [&](std::size_t index) { return wordAt(block, 2 * index); };
  if (word(0) == 0) {
    if (word(1) <= masterBlock || word(2) == 0 || word(3) <= masterBlock ||
        word(4) == 0 || word(5) != masterBlock || word(6) != 0 ||
        word(7) <= word(1) + word(2) || word(7) <= word(3) + word(4))
      return std::nullopt;
    return MasterDirectory{word(1), word(3), word(7)};
  }
  if (word(0) >= disk.blocks() || word(2) <= masterBlock || word(2) != word(3))
    return std::nullopt;
  MasterDirectory master{.firstBitmapBlock = word(2), .usersBlock = word(0)};
  block = disk.read(master.usersBlock);
  if (word(1) == 0 || word(3) != entryWords)
    return std::nullopt;
  master.firstDirectoryBlock = word(2);
  for (std::size_t user = 5; user + 4 <= diskBlockSize / 2; user += 4)
    master.hasSeveralUsers |= word(user) != 0 && word(user + 1) != 0 &&
                              word(user + 2) == entryWords &&
                              word(user + 1) != master.firstDirectoryBlock;
  return master;
}

std::optional<Structure> Structure::read(const Disk &disk, Diagnostics &diags) {
  auto refuse = [&](const llvm::Twine &message) {
    diags.error(inFile(disk.name), "XXDP's " + message);
    return std::nullopt;
  };
  std::optional<MasterDirectory> master = MasterDirectory::read(disk);
  if (!master)
    return refuse("master directory (block 1) is damaged");
  Structure volume{*master};
  std::string flaw =
      followChain(disk, master->firstDirectoryBlock, volume.directoryChain);
  if (!flaw.empty())
    return refuse("directory is damaged: it " + flaw);
  flaw = followChain(disk, master->firstBitmapBlock, volume.bitmapChain);
  if (flaw.empty())
    flaw = readBitmap(disk, volume);
  for (Word block : volume.directoryChain)
    if (flaw.empty() && llvm::is_contained(volume.bitmapChain, block))
      flaw = "shares block " + std::to_string(block) + " with the directory";
  if (!flaw.empty())
    return refuse("bitmap is damaged: it " + flaw);
  for (Word block : volume.directoryChain)
    readEntries(disk.read(block), volume.entries);
  std::size_t claimed = 0;
  for (const Entry &entry : volume.entries)
    claimed += entry.isFile() ? entry.blocks : 0;
  if (claimed > maxBlocks)
    return refuse("directory is damaged: its files have " +
                  plural(claimed, "block") + ", more than any volume");
  return volume;
}

/// The RL disks have the newer master directory. Each volume keeps room for a
/// monitor, so that XXDP can make it bootable.
Structure Structure::create(Disk &disk) {
  constexpr std::size_t monitorBlocks = 32;
  constexpr Word systemUser = 0401;
  const Medium &medium = *disk.layout.medium;
  Structure volume{};
  std::size_t maps = llvm::divideCeil(medium.blocks, bitsPerMap);
  std::size_t monitor = 0;
  if (medium.listsBadSectors) {
    volume.bitmapChain = rowOf(2, 22);
    volume.directoryChain = rowOf(24, 146);
    monitor = 170;
    volume.master.blocks = medium.imageSize / diskBlockSize - 20;
    disk.write(masterBlock, blockOf({0, 24, 146, 2, 22, masterBlock, 0,
                                     *volume.master.blocks,
                                     monitor + monitorBlocks, 1, 0, monitor}));
  } else {
    volume.directoryChain = rowOf(3, medium.blocks <= 512 ? 4 : 16);
    volume.bitmapChain = rowOf(volume.directoryChain.back() + 1, maps);
    monitor = volume.bitmapChain.back() + 1;
    Bytes first = blockOf({2, 1, volume.bitmapChain.front()});
    for (Word block : volume.bitmapChain)
      ByteWriter(first).word(block);
    disk.write(masterBlock, first);
    disk.write(2, blockOf({0, systemUser, 3, entryWords}));
  }
  volume.entries.resize(volume.directoryChain.size() * entriesPerBlock);
  volume.isUsed.assign(monitor + monitorBlocks, true);
  volume.isUsed.resize(volume.bitmapChain.size() * bitsPerMap);
  return volume;
}

void Structure::write(Disk &disk) const {
  auto linkAfter = [](llvm::ArrayRef<Word> chain, std::size_t index) {
    return index + 1 < chain.size() ? chain[index + 1] : 0U;
  };
  // What a block has after its entries or its map is kept.
  auto overwrite = [&](Word number, ByteView start) {
    Bytes block = disk.read(number);
    llvm::copy(start, block.begin());
    disk.write(number, block);
  };
  for (auto [index, number] : llvm::enumerate(directoryChain)) {
    Bytes block = blockOf({linkAfter(directoryChain, index)});
    for (const Entry &entry : llvm::ArrayRef(entries).slice(
             index * entriesPerBlock, entriesPerBlock))
      llvm::append_range(block,
                         blockOf({entry.name.words[0], entry.name.words[1],
                                  entry.name.words[2], entry.date, entry.spare,
                                  entry.firstBlock, entry.blocks,
                                  entry.lastBlock, entry.protection}));
    overwrite(number, block);
  }
  for (auto [index, number] : llvm::enumerate(bitmapChain)) {
    Bytes block = blockOf({linkAfter(bitmapChain, index), index + 1, mapWords,
                           bitmapChain.front()});
    block.resize(mapHeaderSize + bitsPerMap / 8);
    for (std::size_t bit = 0; bit < bitsPerMap; ++bit)
      if (isUsed[index * bitsPerMap + bit])
        block[mapHeaderSize + bit / 8] |= 1 << bit % 8;
    overwrite(number, block);
  }
}

std::optional<Word> packDate(llvm::StringRef text) {
  using namespace std::chrono;
  std::optional<year_month_day> date = parseDate(text);
  if (!date)
    return 0;
  long day = (sys_days(*date) - sys_days(date->year() / January / 0)).count();
  long packed = (static_cast<long>(static_cast<int>(date->year())) - epoch) *
                    daysPerYearField +
                day;
  if (packed < 0 || packed >= Entry::contiguousBit)
    return std::nullopt;
  return packed;
}

std::string describeDate(Word date) {
  using namespace std::chrono;
  int packed = date & ~Entry::contiguousBit;
  year number(epoch + packed / daysPerYearField);
  year_month_day day =
      sys_days(number / January / 0) + days(packed % daysPerYearField);
  if (day.year() != number)
    return "";
  return llvm::formatv("{0}-{1,0+2}-{2,0+2}", static_cast<int>(number),
                       static_cast<unsigned>(day.month()),
                       static_cast<unsigned>(day.day()));
}

} // namespace fanfold::xxdp

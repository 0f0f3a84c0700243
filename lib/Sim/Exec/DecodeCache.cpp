// Forgetting is as narrow as is cheap: a store into code costs one slot, or the
// chunk if that is translated, and moving a page costs only the range of it
// that has run.

#include "DecodeCache.h"

#include "Cpu/Cpu.h"

#include <algorithm>
#include <utility>

namespace fanfold {

void AddressSpace::BlockMap::close(unsigned page) {
  alignas(8) static constexpr auto nowhere = [] {
    std::array<Memory::Cell, blockBytes + 1> cells{};
    cells.fill(Memory::closedMark);
    return cells;
  }();
  for (unsigned block = 0; block < blocksInPage; ++block)
    open((page * blocksInPage + block) * blockBytes, nowhere.data());
  if (page == pageOf(ioPage)) {
    reachesPsw = false;
    for (const Word address : openRegisters)
      devices[(address - ioPage) / 2] = nullptr;
    openRegisters.clear();
  }
}

void AddressSpace::BlockMap::openRegister(Word address, Device &device) {
  if (!std::exchange(devices[(address - ioPage) / 2], &device))
    openRegisters.push_back(address);
}

void AddressSpace::BlockMap::close() {
  for (unsigned page = 0; page < origins.size() / blocksInPage; ++page)
    close(page);
}

void AddressSpace::noteCode(Word pc, PhysicalAddress physical) {
  CodeRange &range = code[pageOf(pc)];
  const PhysicalAddress pageStart = physical - (pc & 017777U);
  // A page that wraps round the end of the address space has two starts.
  if (range.pageStart != pageStart)
    forgetCode(pageOf(pc), true);
  const unsigned index = pc / 2;
  range = {range.end ? std::min(range.begin, index) : index,
           std::max(range.end, index + 1), pageStart};
}

void AddressSpace::forgetCode(unsigned page, bool isLoss) {
  constexpr unsigned slotsInChunk = chunkBytes / 2;
  const CodeRange range = std::exchange(code[page], {});
  if (range.end != 0)
    forgetInstructionsAt(page * slotsInPage, isLoss);
  for (unsigned chunk = range.begin / slotsInChunk;
       chunk * slotsInChunk < range.end; ++chunk)
    if (chunks[chunk].isTranslated)
      forgetChunk(chunk, isLoss);
  std::fill(slots.begin() + range.begin, slots.begin() + range.end, Slot{});
}

void AddressSpace::forgetInstructionsAt(unsigned word, bool isLoss) {
  for (unsigned back = 0; back < longestInstruction && back <= word; ++back)
    if (isDecoded(2 * (word - back)) && details[word - back].words > back)
      forgetSlot(word - back, isLoss);
}

void AddressSpace::forgetSlot(unsigned index, bool isLoss) {
  if (isDecoded(2 * index) && details[index].isTranslated)
    forgetChunk(2 * index / chunkBytes, isLoss);
  slots[index] = {};
}

void AddressSpace::forgetChunk(unsigned chunk, bool isLoss) {
  constexpr unsigned count = chunkBytes / 2;
  std::fill_n(slots.begin() + chunk * count, count, Slot{});
  std::fill_n(hostCode.begin() + chunk * count, count, exitCode);
  chunks[chunk] = {.losses = chunks[chunk].losses + isLoss};
}

void AddressSpace::forgetCodeFrom(PhysicalAddress physical, bool isPatch) {
  for (unsigned page = 0; page < code.size(); ++page) {
    const unsigned word = (physical - code[page].pageStart) / 2;
    if (code[page].end == 0 || word >= slotsInPage)
      continue;
    const unsigned changed = page * slotsInPage + word;
    constexpr unsigned often = 3;
    forgetInstructionsAt(changed, true);
    patches[changed] = isPatch ? std::min(patches[changed] + 1, 0377) : 0;
    keepsChanging[changed] = patches[changed] >= often;
  }
}

void AddressSpace::forgetBlocks(unsigned page) {
  readable.close(page);
  writable.close(page);
  pushable.close(page);
}

[[gnu::noinline]] AddressSpace &DecodeCache::makeSpace(unsigned index) {
  return *(spaces[index] = std::make_unique<AddressSpace>(fastPath));
}

void DecodeCache::forget(Mmu::Change change) {
  using Kind = Mmu::Change::Kind;
  if (change.kind == Kind::Everything)
    return forgetSpaces(unmapped, true);
  AddressSpace *space = spaces[change.mode].get();
  if (change.kind == Kind::Nothing || !space)
    return;
  space->forgetBlocks(change.page);
  if (change.kind == Kind::Page)
    space->forgetCode(change.page, true);
}

void DecodeCache::forgetOverwrittenCode(Memory &memory) {
  constexpr std::size_t longestStore = 4;
  const bool isPatch = memory.overwrittenCode().size() <= longestStore;
  for (const PhysicalAddress physical : memory.overwrittenCode())
    for (const std::unique_ptr<AddressSpace> &space : spaces)
      if (space)
        space->forgetCodeFrom(physical, isPatch);
  memory.overwrittenCode().clear();
}

void DecodeCache::forgetCodeAt(Word address) {
  for (const std::unique_ptr<AddressSpace> &space : spaces)
    if (space)
      space->forgetSlot(address / 2, false);
}

void DecodeCache::forgetBlocks() {
  forgetWritableBlocks();
  for (const std::unique_ptr<AddressSpace> &space : spaces)
    if (space)
      space->readable.close();
}

void DecodeCache::forgetWritableBlocks() {
  for (const std::unique_ptr<AddressSpace> &space : spaces)
    if (space) {
      space->writable.close();
      space->pushable.close();
    }
}

void DecodeCache::forgetEverything() { forgetSpaces(spaces.size(), false); }

void DecodeCache::forgetSpaces(unsigned count, bool isLoss) {
  for (unsigned index = 0; index < count; ++index) {
    AddressSpace *space = spaces[index].get();
    for (unsigned page = 0; space && page < space->code.size(); ++page) {
      space->forgetBlocks(page);
      space->forgetCode(page, isLoss);
    }
  }
}

} // namespace fanfold

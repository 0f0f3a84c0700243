// Images to blocks and back, and blocks to frames. The order of loading is kept
// throughout, since it decides which of two bytes for one address stays.

#include "fanfold/Tape/Tape.h"

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/FormattedBinary.h"
#include "fanfold/Tape/Title.h"

namespace fanfold {
namespace {

constexpr std::size_t titleMargin = 10;

} // namespace

void appendData(Tape &tape, Word address, ByteView data,
                std::size_t blockSize) {
  for (Byte byte : data) {
    Block *last = tape.blocks.empty() ? nullptr : &tape.blocks.back();
    if (!last || last->isEnd() || last->data.size() == blockSize ||
        last->address + last->data.size() != address)
      last = &tape.blocks.emplace_back(Block{address, {}});
    last->data.push_back(byte);
    ++address;
  }
}

Tape toTape(const Image &image, std::size_t blockSize) {
  Tape tape;
  for (const ByteRange &range : image.ranges)
    appendData(tape, range.address, range.bytes, blockSize);
  tape.blocks.push_back({image.transfer, {}});
  return tape;
}

std::vector<Tape> splitAtEndBlocks(const Tape &tape) {
  std::vector<Tape> parts;
  for (const Block &block : tape.blocks) {
    if (parts.empty() || parts.back().blocks.back().isEnd())
      parts.emplace_back();
    parts.back().blocks.push_back(block);
  }
  return parts;
}

Tape reblock(const Tape &tape, std::size_t blockSize) {
  Tape result;
  for (const Block &block : tape.blocks) {
    if (block.isEnd())
      result.blocks.push_back(block);
    else
      appendData(result, block.address, block.data, blockSize);
  }
  return result;
}

Image toImage(const Tape &tape) {
  Image image;
  // Reblocking also cuts a block that wraps round the end of the address space.
  for (Block &block : reblock(tape, addressSpaceSize).blocks) {
    if (block.isEnd())
      image.transfer = block.address;
    else
      image.ranges.push_back({block.address, std::move(block.data)});
  }
  return image;
}

void appendTitle(Bytes &frames, llvm::StringRef title) {
  if (title.empty())
    return;
  frames.resize(frames.size() + titleMargin);
  ByteWriter(frames).bytes(punchTitle(title));
  frames.resize(frames.size() + titleMargin);
}

Bytes punchLda(const Tape &tape, const TapeLayout &layout) {
  Bytes frames;
  appendTitle(frames, layout.title);
  frames.resize(frames.size() + layout.leader);
  for (const Block &block : tape.blocks) {
    Bytes payload;
    ByteWriter writer(payload);
    writer.word(block.address);
    writer.bytes(block.data);
    appendFormattedRecord(frames, payload);
  }
  ByteWriter(frames).bytes(layout.afterBlocks);
  frames.resize(frames.size() + layout.trailer);
  return frames;
}

} // namespace fanfold

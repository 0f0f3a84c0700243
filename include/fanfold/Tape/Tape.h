// The blocks that the absolute loader reads, and the LDA emitter that punches
// them. A frame is one byte of tape.
#pragma once

#include "fanfold/Image/Image.h"

namespace fanfold {

constexpr Byte blockStart = 001;
/// A block's count includes 001, 000, itself and the address.
constexpr std::size_t blockHeaderSize = 6;
/// The loader's byte count is signed.
constexpr std::size_t maxBlockSize = 077777;
constexpr std::size_t defaultBlockSize = 256;
constexpr std::size_t framesPerFoot = 120;

struct Block {
  Word address = 0;
  Bytes data;

  /// The address of an end block is the transfer address.
  bool isEnd() const { return data.empty(); }
  bool operator==(const Block &) const = default;
};

/// Blocks may follow an end block: its program then calls the loader again.
struct Tape {
  std::vector<Block> blocks;

  bool operator==(const Tape &) const = default;
};

/// What is punched around the blocks.
struct TapeLayout {
  std::size_t leader = framesPerFoot;
  std::size_t trailer = framesPerFoot;
  std::string title;
  ByteView afterBlocks{}; ///< Ahead of the trailer.
};

/// Adds data to the last block as far as it follows on and fits, then to new
/// ones.
void appendData(Tape &tape, Word address, ByteView data,
                std::size_t blockSize = defaultBlockSize);

/// The image's ranges in load order, then an end block.
Tape toTape(const Image &image, std::size_t blockSize = defaultBlockSize);

/// Everything that the tape loads, and its last transfer address.
Image toImage(const Tape &tape);

/// The parts of a tape, each up to an end block or the end of the tape.
std::vector<Tape> splitAtEndBlocks(const Tape &tape);

/// Joins blocks that follow on in memory and cuts them at `blockSize` bytes.
Tape reblock(const Tape &tape, std::size_t blockSize);

/// Appends the title, if there is one, with blank tape on either side.
void appendTitle(Bytes &frames, llvm::StringRef title);

/// Absolute format: the title, the leader, the blocks and the trailer.
Bytes punchLda(const Tape &tape, const TapeLayout &layout = {});

} // namespace fanfold

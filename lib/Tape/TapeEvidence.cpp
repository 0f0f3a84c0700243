// Machine code is full of the word 1, and one in 256 of those begins what
// passes for a sound block. What chance does not make is a block that ends just
// where the next begins, or a sound one just where a tape's first would be.
#include "fanfold/Tape/TapeEvidence.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

/// As many blocks in a row make a tape, even if no checksum is right.
constexpr unsigned convincingChain = 4;
constexpr std::size_t shortestLeader = 8;

bool isBlank(ByteView frames) {
  return llvm::all_of(frames, [](Byte frame) { return frame == 0; });
}

bool isSound(const ScannedBlock &scanned) {
  return scanned.damage == Damage::None && scanned.count >= blockHeaderSize;
}

bool hasSoundBootstrap(const TapeScan &scan) {
  return scan.bootstrap && scan.bootstrap->damage.empty();
}

/// Whether it is framed as a block, or as the start of one that is cut off.
bool hasHeader(const ScannedBlock &scanned, ByteView frames) {
  ByteView header = frames.drop_front(scanned.firstFrame).take_front(4);
  return header.size() < 4 ? isBlank(header.drop_front().take_front(1))
                           : header[1] == 0 && scanned.count >= blockHeaderSize;
}

/// Whether only leader comes before the frame, and perhaps a title before that.
bool followsLeader(std::size_t frame, ByteView frames) {
  ByteView before = frames.take_front(frame);
  return isBlank(before.take_back(shortestLeader)) &&
         llvm::all_of(before, [](Byte each) { return each % 2 == 0; });
}

bool hasChain(const TapeScan &scan, ByteView frames) {
  unsigned length = 1;
  for (auto [block, next] :
       llvm::zip(scan.blocks, llvm::ArrayRef(scan.blocks).drop_front())) {
    bool isLinked =
        (block.damage == Damage::None || block.damage == Damage::Checksum) &&
        hasHeader(block, frames) && hasHeader(next, frames) &&
        isBlank(frames.take_front(next.firstFrame)
                    .drop_front(std::min(block.endFrame, next.firstFrame)));
    length = isLinked ? length + 1 : 1;
    if (length == convincingChain ||
        (isLinked && isSound(block) && isSound(next)))
      return true;
  }
  return false;
}

} // namespace

Evidence examineTape(const TapeScan &scan, ByteView frames) {
  if (scan.bootstrap)
    return scan.bootstrap->dataFrame - scan.bootstrap->firstFrame > 1 ||
                   scan.bootstrap->firstFrame == 0 || !scan.isDamaged()
               ? Evidence::Firm
               : Evidence::Weak;
  if (scan.blocks.empty())
    return Evidence::None;
  const ScannedBlock &first = scan.blocks.front();
  bool beginsAsTape =
      hasHeader(first, frames) && followsLeader(first.firstFrame, frames);
  const ScannedBlock &last = scan.blocks.back();
  ByteView rest = frames.drop_front(last.endFrame);
  bool endsAsTape = isSound(last) && last.isEnd() &&
                    rest.size() - llvm::count(rest, 0) <= framesPerFoot;
  if ((beginsAsTape && isSound(first)) || endsAsTape || hasChain(scan, frames))
    return Evidence::Firm;
  // Raw memory can begin so too, but then goes on to many broken blocks. With
  // no sound block, a title cannot be told from a trap catcher.
  return beginsAsTape && isBlank(frames.take_front(first.firstFrame)) &&
                 scan.blocks.size() < convincingChain
             ? Evidence::Weak
             : Evidence::None;
}

bool isMostlyTape(const TapeScan &scan) {
  std::size_t soundFrames = 0;
  for (const ScannedBlock &scanned : scan.blocks)
    if (isSound(scanned))
      soundFrames += scanned.endFrame - scanned.firstFrame;
  return hasSoundBootstrap(scan) || !scan.isDamaged() ||
         soundFrames > scan.frameCount / 2;
}

} // namespace fanfold

// The 14-word bootstrap and the tape format that it reads. Both loaders sit in
// the last 256 bytes of memory (of its first 56 KiB), from xx7400 on; "offset"
// here means a place in that page.
#pragma once

#include "fanfold/Support/Diagnostics.h"
#include "fanfold/Tape/Tape.h"

#include <array>

namespace fanfold {

constexpr unsigned defaultMemoryKiB = 56;
constexpr Word fastReaderStatus = 0177550;
constexpr Word teletypeStatus = 0177560;
constexpr Byte bootstrapLeader = 0351;

/// Offsets in the loaders' page. A halt is named by the PC that it leaves,
/// which is the same for our absolute loader as for DEC's.
constexpr Word loaderStackOffset = 0074;
constexpr Word loaderSwitchesOffset = 0076;
constexpr Word loaderEntryOffset = 0100;
constexpr Word checksumHaltOffset = 0212;
constexpr Word noStartHaltOffset = 0312;
constexpr Word bootstrapOffset = 0344;

/// The address xx7400 in a memory of this size, which is at least 8 KiB.
Word loaderPage(unsigned memoryKiB);

/// What to deposit at, and start at, loaderPage + bootstrapOffset.
std::array<Word, 14> bootstrapWords(unsigned memoryKiB,
                                    Word readerStatus = fastReaderStatus);

/// A stretch of tape in bootstrap format, as the bootstrap would read it.
struct BootstrapSection {
  std::size_t firstFrame = 0; ///< Of the leader; the reader must start here.
  std::size_t dataFrame = 0;  ///< The first frame after the leader.
  std::size_t endFrame = 0;
  Image image;        ///< What is stored, and where the bootstrap branches.
  std::string damage; ///< Why it would never branch, or empty.
};

/// Finds a section at the head of a tape, ahead of any absolute block.
std::optional<BootstrapSection>
findBootstrapSection(ByteView frames, unsigned memoryKiB = defaultMemoryKiB);

/// Whether the bootstrap can itself store and start `image` in this memory.
bool fitsLoaderPage(const Image &image, unsigned memoryKiB);

/// Punches an image that fits the loader page of some memory; the frames are
/// the same for every size. The title follows the last frame that is read.
Bytes punchBootstrap(const Image &image, const TapeLayout &layout = {});

/// The absolute loader in bootstrap format, then the title and the program,
/// with no halt between.
Bytes punchStrip(const Image &loader, const Tape &program,
                 const TapeLayout &layout = {});

/// Bootstrap format has no checksum. But a section that is within a few frames
/// of one of these loaders is taken for a damaged copy of it.
void findWrongHoles(BootstrapSection &section, ByteView frames,
                    llvm::ArrayRef<Image> loaders);

/// Packs a program that belongs elsewhere into the loader page, behind `mover`,
/// the PDP-11 code that unpacks it. Reports one that is too large.
std::optional<Image> packForMover(const Image &program, const Image &mover,
                                  unsigned memoryKiB, const Location &at,
                                  Diagnostics &diags);

/// The program that packForMover packed, if `stored` is such an image.
std::optional<Image> unpackFromMover(const Image &stored);

} // namespace fanfold

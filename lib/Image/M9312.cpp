// The board's wiring swaps bits 0 and 8 of each word, and inverts bits 10 to
// 12. A boot PROM is often a chip of 512 cells, whose upper half is never read.
#include "fanfold/Image/M9312.h"

#include "fanfold/Support/ByteStream.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

constexpr AddressRange consoleSocket{0165000, 01000};
constexpr AddressRange bootSockets{0173000, 01000};
constexpr Word bootPromSize = 0200;
constexpr std::size_t cellsPerByte = 2;
constexpr Byte cellMask = 017;

/// The wiring is its own inverse.
Word rewire(unsigned word) {
  constexpr unsigned swapped = 0401;
  constexpr unsigned inverted = 016000;
  return ((word & ~swapped) | (word >> 8 & 1) | (word & 1) << 8) ^ inverted;
}

/// CRC-16 of all but the last word.
Word crcOf(ByteView words, bool skipsVector) {
  constexpr Word polynomial = 0120001;
  Word crc = 0;
  for (std::size_t at = 0; at + 2 < words.size(); at += 2) {
    if (skipsVector && at == powerUpVector)
      continue;
    crc ^= wordAt(words, at);
    for (unsigned bit = 0; bit < 16; ++bit)
      crc = crc >> 1 ^ (crc % 2 != 0 ? polynomial : 0);
  }
  return crc;
}

bool hasSizeOfProm(ByteView cells) {
  return llvm::is_contained({256U, 512U, 1024U}, cells.size());
}

} // namespace

std::optional<AddressRange> m9312Socket(Word address) {
  if (consoleSocket.contains(address))
    return consoleSocket;
  if (bootSockets.contains(address))
    return AddressRange{static_cast<Word>(address & -bootPromSize),
                        bootPromSize};
  return std::nullopt;
}

/// In a boot PROM the board answers at the power-up vector with its switches,
/// so that word is left out.
Word m9312CheckWord(ByteView words) {
  return crcOf(words, /*skipsVector=*/words.size() == bootPromSize);
}

bool hasPlaceForCheckWord(ByteView words) {
  return words.size() != bootPromSize ||
         wordAt(words, powerUpVector) == bootSockets.address ||
         wordAt(words, words.size() - 4) == 0;
}

/// Some of DEC's boot PROMs do count the vector.
bool hasWrongCheckWord(ByteView words) {
  Word last = wordAt(words, words.size() - 2);
  return hasPlaceForCheckWord(words) && last != m9312CheckWord(words) &&
         last != crcOf(words, /*skipsVector=*/false);
}

Bytes encodeM9312Prom(ByteView words) {
  Bytes cells;
  for (ByteReader in(words); !in.atEnd();) {
    Word word = rewire(in.word());
    for (unsigned shift = 0; shift < 16; shift += 4)
      cells.push_back(word >> shift & cellMask);
  }
  return cells;
}

/// A programmer reads the four bits that the chip lacks as all 0 or all 1.
bool isM9312Dump(ByteView cells) {
  auto allHave = [&](Byte upper) {
    return llvm::all_of(cells,
                        [=](Byte cell) { return (cell & ~cellMask) == upper; });
  };
  if (!hasSizeOfProm(cells) || (!allHave(0) && !allHave(0360)))
    return false;
  // Tables of small numbers have the same width, but half their bytes are 0.
  ByteView used = cells.take_front(bootPromSize * cellsPerByte);
  for (std::size_t at = 3; at < used.size(); at += 4)
    if ((used[at] & cellMask) != 0 && !llvm::all_equal(used))
      return true;
  return false;
}

std::optional<Image> readM9312Dump(ByteView cells, std::optional<Word> base,
                                   const Location &at, Diagnostics &diags) {
  if (!hasSizeOfProm(cells)) {
    diags.error(at,
                "an M9312's PROM has 256, 512 or 1024 cells, but this has " +
                    llvm::Twine(cells.size()));
    return std::nullopt;
  }
  bool isConsole = cells.size() == consoleSocket.size * cellsPerByte;
  Word address =
      base.value_or((isConsole ? consoleSocket : bootSockets).address);
  std::optional<AddressRange> socket = m9312Socket(address);
  if (!socket || socket->address != address ||
      (socket == consoleSocket) != isConsole) {
    diags.error(at, "this " + llvm::Twine(isConsole ? "console" : "boot") +
                        " PROM cannot lie at " + octal(address) + ": " +
                        m9312Sockets);
    return std::nullopt;
  }
  ByteView used = cells.take_front(socket->size * cellsPerByte);
  if (ByteView upper = cells.drop_front(used.size());
      !llvm::all_equal(upper) && upper != used) {
    diags.error(at, "the upper half of this PROM is not blank, but an M9312 "
                    "reads only the lower; cut the dump in two");
    return std::nullopt;
  }
  Image image;
  image.rom = socket;
  ByteWriter out(image.ranges.emplace_back(ByteRange{address, {}}).bytes);
  for (ByteReader in(used); !in.atEnd();) {
    unsigned word = 0;
    for (unsigned shift = 0; shift < 16; shift += 4)
      word |= (in.byte() & cellMask) << shift;
    out.word(rewire(word));
  }
  return image;
}

} // namespace fanfold

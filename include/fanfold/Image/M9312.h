// The PROMs of DEC's M9312 bootstrap board. They are four bits wide, so a word
// takes four cells, and a dump has one cell in each byte.
#pragma once

#include "fanfold/Image/Image.h"
#include "fanfold/Support/Diagnostics.h"

namespace fanfold {

constexpr llvm::StringLiteral m9312Sockets =
    "an M9312 has a console PROM at 165000-165777, and boot PROMs of 64 words "
    "at 173000, 173200, 173400 and 173600";

/// The addresses of the socket that answers at `address`, if one does.
std::optional<AddressRange> m9312Socket(Word address);

/// The CRC that DEC keeps in a PROM's last word. `words` fills a socket.
Word m9312CheckWord(ByteView words);

/// Whether the last word is meant as a check word: the PROM is a console's, has
/// DEC's power-up vector, or has a gap before that word.
bool hasPlaceForCheckWord(ByteView words);
/// Whether it has a place for one, and that holds something else.
bool hasWrongCheckWord(ByteView words);

/// The cells of the PROM that the board reads as these words.
Bytes encodeM9312Prom(ByteView words);

/// Whether the bytes have the number and the width of a PROM's cells.
bool isM9312Dump(ByteView cells);

/// The words of a dump, in the socket at `base`, or else in the first that
/// takes it. The result has no transfer address.
std::optional<Image> readM9312Dump(ByteView cells, std::optional<Word> base,
                                   const Location &at, Diagnostics &diags);

} // namespace fanfold

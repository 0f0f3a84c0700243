// Block 0 of RT-11's SAV and REL images.
#pragma once

#include "fanfold/Support/Units.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold::sav {

constexpr Word transferWord = 040;
constexpr Word stackWord = 042;
constexpr Word jobStatusWord = 044;
constexpr Word highLimitWord = 050;
constexpr Word overlayTableWord = 064;
constexpr Word virtualTableWord = 066;
constexpr Word defaultStack = 01000;
/// The bit of the job status word that says that the file has overlays.
constexpr Word isOverlaid = 01000;
/// A bit for each block that holds text, block 0's at the top of the first
/// byte.
constexpr Word bitmapStart = 0360;
constexpr Word bitmapEnd = 0400;

constexpr Byte bitOfBlock(std::size_t block) { return 0200 >> block % 8; }

inline bool isBlank(ByteView data) {
  return llvm::all_of(data, [](Byte byte) { return byte == 0; });
}

} // namespace fanfold::sav

// What a REL image has beyond a SAV image: five words of block 0, and a list of
// the words to relocate, which follows the last overlay.
//
// An entry of the list is a word's offset in its segment, in words, and its
// value. The list begins with the root's entries, and changes to another
// segment with -1, that segment's block and its size in words.
#pragma once

#include "fanfold/Support/Units.h"

namespace fanfold::rel {

constexpr Word rootSizeWord = 052;
constexpr Word stackSizeWord = 054;
constexpr Word regionsSizeWord = 056;
constexpr Word markWord = 060;
constexpr Word listBlockWord = 062;
constexpr Word mark = 070524; ///< "REL" in Radix-50.

/// Offsets in the root count from this address.
constexpr Word base = 01000;
constexpr Word subtract = 0100000;
constexpr Word nextSegment = 0177777;
constexpr Word endOfList = 0177776;

} // namespace fanfold::rel

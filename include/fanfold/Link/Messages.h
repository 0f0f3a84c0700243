// How the linker's messages name a place: by file and line where the module has
// a line table, and otherwise by object file, module and offset.
#pragma once

#include "fanfold/Link/Link.h"

namespace fanfold {

namespace warning {
constexpr llvm::StringLiteral addressTooLow = "address-too-low";
constexpr llvm::StringLiteral byteOverflow = "byte-overflow";
constexpr llvm::StringLiteral divisionByZero = "division-by-zero";
constexpr llvm::StringLiteral droppedText = "dropped-text";
constexpr llvm::StringLiteral misaligned = "misaligned";
constexpr llvm::StringLiteral multipleDefinition = "multiple-definition";
constexpr llvm::StringLiteral noStart = "no-start";
constexpr llvm::StringLiteral notRelocated = "not-relocated";
constexpr llvm::StringLiteral oddAddress = "odd-address";
constexpr llvm::StringLiteral overlap = "overlap";
constexpr llvm::StringLiteral overlayData = "overlay-data";
constexpr llvm::StringLiteral overlayReturn = "overlay-return";
constexpr llvm::StringLiteral sectionAttributes = "section-attributes";
constexpr llvm::StringLiteral severalStarts = "several-starts";
constexpr llvm::StringLiteral skipsStartUp = "skips-start-up";
constexpr llvm::StringLiteral undefinedGlobal = "undefined-global";
} // namespace warning

struct Place {
  Location location;
  /// "in module MAIN", and " at CODE+000012" where there is no line.
  std::string words;
};

/// Inside a macro, the place is that of the outermost call.
Place placeOf(const CopiedModule &copy, SourceLine source);
Place placeOf(const CopiedModule &copy, const EsdEntry &entry);

/// Finds the places of bytes of text. It sorts a module's lines when first
/// asked, so that many messages cost no more than a few.
class TextPlaces {
public:
  Place find(const CopiedModule &copy, EsdId segment, Word offset);
  Place find(const CopiedModule &copy, const CopiedModule::Reference &use) {
    return find(copy, use.txt.segment, use.offset());
  }
  /// The entry that covers the byte, or null.
  const LineEntry *lineAt(const CopiedModule &copy, EsdId segment, Word offset);

private:
  llvm::DenseMap<const CopiedModule *, std::vector<LineEntry>> sortedLines;
};

/// "the root", or "segment 2".
std::string nameOfSegment(SegmentId segment);

/// The ways a name from the command line can be spelt in a module: as it is, in
/// capitals, and cut to six characters.
std::array<std::string, 3> spellingsOf(llvm::StringRef name);

/// The defined global that a name from the command line means, or null.
const Global *findEntry(const Gest &gest, llvm::StringRef symbol);

/// The sections, in all segments, that a name from the command line means.
std::vector<Section *> findSections(const Gest &gest, llvm::StringRef name);

} // namespace fanfold

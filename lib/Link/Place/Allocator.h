// Gives sections their addresses, one after another, around what is taken.
#pragma once

#include "fanfold/Link/Link.h"

#include "llvm/ADT/MapVector.h"

namespace fanfold {

inline std::uint64_t even(std::uint64_t size) { return size + size % 2; }

class Allocator {
public:
  /// Applies --section-extend, and reports any option that names a section to
  /// which it cannot apply.
  Allocator(const Gest &gest, const LinkOptions &options, Diagnostics &diags);

  void reserve(std::uint64_t begin, std::uint64_t end);
  /// Makes the gaps of --section-align and the growth of --section-round, for
  /// sections that are to be allocated from `from`. Returns where they start.
  std::uint64_t alignAndRound(llvm::ArrayRef<Section *> sections,
                              std::uint64_t from);
  /// Under --top, --section-round rounds the IPLA down. Returns by how much.
  std::uint64_t roundDown(std::uint64_t ipla);
  /// Warns of a section that another option has moved off its boundary.
  void checkBoundaries() const;
  /// Each section follows the one before, unless --section-start moves it.
  /// Returns the first address above them all.
  std::uint64_t allocate(llvm::ArrayRef<Section *> sections,
                         std::uint64_t from);

private:
  struct Taken {
    std::uint64_t begin;
    std::uint64_t end;
  };

  const Taken *findOverlap(std::uint64_t address, std::uint64_t size) const;
  void refuseStart(const Section &section, Word start, std::uint64_t next);

  Diagnostics &diags;
  llvm::MapVector<Section *, Word> starts;
  llvm::MapVector<Section *, Word> alignments;
  llvm::MapVector<Section *, Word> rounds;
  std::vector<Taken> taken;
  std::uint64_t highest = 0;
  bool hasMoved = false;
};

/// Adds notes on the few largest to an error about size.
void noteLargestSections(std::vector<Section *> sections, Diagnostics &diags);

std::uint64_t sizeOfRegions(const Layout &layout);
/// Places the regions from the first free address, and moves that past them.
void placeOverlays(Layout &layout);

void placeInRomAndRam(Layout &layout, Allocator &allocator, Diagnostics &diags);

} // namespace fanfold

// Matches the items of two sequences in order, leaving out as few as it can.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <vector>

namespace fanfold::recover {

/// An index in the first sequence and one in the second.
using Match = std::pair<std::size_t, std::size_t>;
using Matches = std::vector<Match>;
using MatchTest = llvm::function_ref<bool(std::size_t, std::size_t)>;

/// Matches items with equal keys.
Matches align(llvm::ArrayRef<std::uint64_t> first,
              llvm::ArrayRef<std::uint64_t> second);

/// Returns `matches` with those that can be added between them, where `sizes`
/// gives the lengths of the sequences.
Matches fillGaps(llvm::ArrayRef<Match> matches, Match sizes, MatchTest isEqual);

} // namespace fanfold::recover

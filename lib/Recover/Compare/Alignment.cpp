// Runs of items that occur just once in each sequence are matched first. They
// cut the problem into small gaps, each of which Myers's algorithm solves.
#include "Alignment.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

#include <map>

namespace fanfold::recover {
namespace {

/// A gap that needs more edits than this is left as one replacement.
constexpr int mostEdits = 1000;

/// Row d holds, for each diagonal from -d to d in steps of 2, how far into the
/// first sequence a path with d edits can come.
using Frontiers = std::vector<std::vector<int>>;

/// Returns the index in `previous` of the path that entry `i` extends.
int predecessor(const std::vector<int> &previous, int i) {
  const bool isInsertion = i == 0 || (i < static_cast<int>(previous.size()) &&
                                      previous[i - 1] < previous[i]);
  return isInsertion ? i : i - 1;
}

int firstStep(const Frontiers &rows, int edits, int i) {
  if (edits == 0)
    return 0;
  const int from = predecessor(rows[edits - 1], i);
  return rows[edits - 1][from] + (from != i);
}

void traceBack(const Frontiers &rows, int i, Match begin, Matches &matches) {
  const std::size_t first = matches.size();
  for (int edits = static_cast<int>(rows.size()) - 1; edits >= 0; --edits) {
    const int diagonal = 2 * i - edits;
    for (int x = rows[edits][i] - 1; x >= firstStep(rows, edits, i); --x)
      matches.emplace_back(begin.first + x, begin.second + x - diagonal);
    if (edits != 0)
      i = predecessor(rows[edits - 1], i);
  }
  std::reverse(matches.begin() + static_cast<std::ptrdiff_t>(first),
               matches.end());
}

void alignGap(Match begin, Match end, MatchTest isEqual, Matches &matches) {
  const auto width = static_cast<int>(end.first - begin.first);
  const auto height = static_cast<int>(end.second - begin.second);
  Frontiers rows;
  for (int edits = 0; edits <= mostEdits && width != 0 && height != 0;
       ++edits) {
    rows.emplace_back();
    for (int i = 0; i <= edits; ++i) {
      const int diagonal = 2 * i - edits;
      int x = firstStep(rows, edits, i);
      while (x < width && x - diagonal < height &&
             isEqual(begin.first + x, begin.second + x - diagonal))
        ++x;
      rows.back().push_back(x);
      if (x >= width && x - diagonal >= height)
        return traceBack(rows, i, begin, matches);
    }
  }
}

/// Returns the longest list of the matches that rises in both sequences. They
/// must rise in the first already.
Matches longestRising(const Matches &matches) {
  std::vector<std::size_t> tails;
  std::vector<std::size_t> before(matches.size());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const auto tail = llvm::partition_point(tails, [&](std::size_t other) {
      return matches[other].second < matches[i].second;
    });
    before[i] = tail == tails.begin() ? i : tail[-1];
    if (tail == tails.end())
      tails.push_back(i);
    else
      *tail = i;
  }
  Matches rising(tails.size());
  std::size_t i = tails.empty() ? 0 : tails.back();
  for (Match &match : llvm::reverse(rising))
    match = matches[std::exchange(i, before[i])];
  return rising;
}

} // namespace

Matches fillGaps(llvm::ArrayRef<Match> matches, Match sizes,
                 MatchTest isEqual) {
  Matches all;
  Match begin{0, 0};
  for (const Match &match : matches) {
    alignGap(begin, match, isEqual, all);
    all.push_back(match);
    begin = {match.first + 1, match.second + 1};
  }
  alignGap(begin, sizes, isEqual, all);
  return all;
}

Matches align(llvm::ArrayRef<std::uint64_t> first,
              llvm::ArrayRef<std::uint64_t> second) {
  constexpr std::size_t runLength = 7;
  // For each run, this holds where its middle is in each of the sequences.
  std::map<std::uint64_t, std::array<llvm::SmallVector<std::size_t, 1>, 2>>
      runs;
  for (const unsigned side : {0, 1}) {
    const llvm::ArrayRef<std::uint64_t> keys = side == 0 ? first : second;
    for (std::size_t i = 0; i + runLength <= keys.size(); ++i)
      runs[llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t *>(&keys[i]),
                              runLength * sizeof keys[i]})][side]
          .push_back(i + runLength / 2);
  }
  Matches unique;
  for (const auto &[hash, places] : runs)
    if (places[0].size() == 1 && places[1].size() == 1)
      unique.emplace_back(places[0][0], places[1][0]);
  llvm::sort(unique);
  return fillGaps(
      longestRising(unique), {first.size(), second.size()},
      [&](std::size_t a, std::size_t b) { return first[a] == second[b]; });
}

} // namespace fanfold::recover

// Which statement of one program is which statement of another.
#pragma once

#include "../Source/Statements.h"
#include "Alignment.h"

namespace fanfold::recover {

/// One of the two programs, as the statements of all its segments in order.
struct Side {
  Side(const Image &image, ImageOrigin origin);

  Program program;
  std::vector<Statement> statements;
};

class Correspondence {
public:
  Correspondence(const Side &first, const Side &second);

  /// The pairs of statements that are equal, or differ only because things
  /// moved.
  const Matches &matches() const { return matched; }
  /// Whether `before`, in the first program, is the place that `after` is in
  /// the second.
  bool isSamePlace(Position before, Position after) const;
  /// Returns where a byte of a matched statement has gone.
  std::optional<Position> follow(Position before) const;

private:
  bool isEquivalent(std::size_t inFirst, std::size_t inSecond) const;
  bool hasOnlyMoved(Position before, Position after, unsigned wordIndex) const;
  Matches::const_iterator firstMatchAfter(Position before) const;

  const Side &first;
  const Side &second;
  Matches matched;
};

} // namespace fanfold::recover

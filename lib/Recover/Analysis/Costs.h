// How surprising a word is as code, and as each kind of data. A cost is in
// bits: minus the binary logarithm of a probability. A word of pure noise
// costs 16.
#pragma once

#include "../Program.h"

#include "llvm/ADT/DenseMap.h"

namespace fanfold::recover {

using Bits = double;

/// The cost of going against a hint. It is finite, so that memory can be
/// divided even where two hints cannot both be met.
constexpr Bits forbidden = 1000;

class Costs {
public:
  /// Learns the program's own habits from the last round's results.
  explicit Costs(Program &program);

  Bits instruction(Position at) const;
  Bits number(Position at) const;
  /// For an entry of a table of addresses, or of threaded code.
  Bits address(Position at) const;
  Bits text(Position at) const;
  Bits radix50(Position at) const;

private:
  /// Corrects a usual cost by how often the reached code has the same thing.
  Bits learn(Bits usual, unsigned count) const;
  Bits firstWord(Position at) const;
  Bits branch(Position at) const;
  Bits jumpTarget(Position target, bool isCall) const;
  Bits extraWord(Position at, const GeneralOperand &operand) const;
  Bits plainValue(Position at) const;
  /// The cost of a word as a copy of one shortly before it.
  Bits repetition(Position at) const;

  const Program &program;
  /// How often each word begins a reached instruction, and each address stands
  /// in data.
  llvm::DenseMap<unsigned, unsigned> codeCounts;
  llvm::DenseMap<unsigned, unsigned> dataCounts;
  std::array<unsigned, instructions.size()> opcodeCounts{};
  unsigned codeTotal = 0;
  unsigned dataTotal = 0;
};

/// Whether the word is a well-known device or file type in Radix-50.
bool isFileNamePart(Word word);

} // namespace fanfold::recover

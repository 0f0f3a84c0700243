// Weighs whether a word that could be an address is one. Clues.def lists the
// evidence.
#pragma once

#include "Uses.h"

#include "llvm/ADT/DenseSet.h"

#include <bitset>

namespace fanfold::recover {

/// From these odds up, a word is taken for an address with some confidence.
constexpr double sureOdds = 2.5;

/// A word whose value lies in or just past the program.
struct Candidate {
  Position at = 0;
  Position target = 0;
  /// For an operand, these give its instruction and its part in that.
  std::optional<Position> instruction;
  GeneralOperand operand{};
  /// The natural logarithm of the odds that the word is an address.
  double odds = 0;
};

class Clues {
public:
  Clues(Program &program, const Uses &uses);

  /// Sets the odds of all the candidates, which must be in order of position.
  void weigh(llvm::MutableArrayRef<Candidate> candidates);

private:
  enum Clue : std::uint8_t {
#define CLUE(name, inCode, inData) name,
#include "Clues.def"
    clueCount
  };

  /// Words that have the same role are peers, and are usually of one kind.
  using Role = std::tuple<Word, Position, Position>;

  std::optional<Role> roleOf(Position at) const;
  bool isLikely(Position at) const;
  bool isCodeField(Position at) const;
  void findInInstruction(const Candidate &candidate, Position instruction);
  void findInData(const Candidate &candidate);
  void findInNeighbours(Position at);
  void findInSurroundings(Position at);
  void findInPeers(Position at);
  void findInTarget(const Candidate &candidate);
  void findInValue(Word value);
  void note(Use use, Clue ifAddress, Clue ifCount);
  double sum(const Candidate &candidate) const;

  const Program &program;
  const Uses &uses;
  std::map<Role, std::vector<Position>> peers;
  llvm::DenseMap<unsigned, unsigned> valueCounts;
  std::bitset<clueCount> found;
  /// The words that the last pass took for addresses, and how many of those
  /// that it was sure of point to each position.
  llvm::DenseSet<Position> likely;
  llvm::DenseMap<Position, unsigned> sureTargets;
  bool isFirstPass = true;
};

} // namespace fanfold::recover

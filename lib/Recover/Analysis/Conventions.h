// What follows a call or a trap: the next instruction, arguments in line, or
// nothing that belongs to it. Every call of one routine usually agrees.
#pragma once

#include "Costs.h"

namespace fanfold::recover {

/// The costs of the sequels to a call. An index up to maxArgumentWords stands
/// for that many words of arguments.
constexpr unsigned maxArgumentWords = 8;
constexpr unsigned stringSequel = maxArgumentWords + 1;
/// The call does not return, or is followed by a long list.
constexpr unsigned noReturnSequel = maxArgumentWords + 2;
using SequelCosts = std::array<Bits, noReturnSequel + 1>;

class Conventions {
public:
  explicit Conventions(const Program &program) : program(program) {}

  SequelCosts costsAfter(Position call);
  /// By how many bytes the routine may return past its usual place.
  unsigned skipAfter(Position call) { return calleeOf(call).skip; }
  /// Takes the cost of all that follows a call, under each sequel.
  void observe(Position call, const SequelCosts &outcome);
  /// Puts this round's observations in place of the last round's.
  void finishRound();

private:
  struct Callee {
    /// This comes from reading the routine itself.
    SequelCosts expected{};
    unsigned skip = 0;
    bool isGiven = false;
    SequelCosts observed{};
    SequelCosts observing{};
  };

  Callee &calleeOf(Position call);
  static SequelCosts costsOf(const Callee &callee);

  const Program &program;
  /// The key is the call's first word, and its target in place of any operand.
  std::map<std::pair<Word, Position>, Callee> callees;
  /// For each vector, this is high if few of its traps take arguments.
  std::map<Word, int> plainLead;
};

} // namespace fanfold::recover

// Branches and SOB: whether each reaches its target and, under --long-branches,
// what stands in for one that does not.
#pragma once

#include "Emit/Emitter.h"
#include "Expr/Symbols.h"

#include <map>

namespace fanfold::assembler {

/// Which branches are lengthened. That moves other code, so the module is
/// assembled again until no more are; none shrinks back, so that comes to pass.
struct BranchPlan {
  enum class Form : uint8_t {
    Plain,
    ViaBranch, ///< Only for SOB, whose reach is less than a branch's.
    ViaJump,
  };
  /// The line in the user's file, the line of the branch itself, and how often
  /// the pass has been there. Unlike a count of all branches, this is not
  /// upset by a condition elsewhere that depends on an address.
  using Site = std::array<uint32_t, 5>;

  std::map<Site, Form> forms;
  /// What this assembly has found too short, for the next to take up.
  std::map<Site, Form> wanted;
};

struct Branch {
  const Instruction &instruction;
  Word opcode; ///< For SOB, this holds the register.
  Value target;
  llvm::StringRef range; ///< The text of the target.

  bool isSob() const {
    return instruction.operands == Operands::RegisterBackward;
  }
};

class BranchEncoder {
public:
  /// Without a plan, a branch that does not reach is an error.
  BranchEncoder(BranchPlan *plan, StatementReader &reader, const Input &input,
                Reporter &report, Symbols &symbols, Emitter &emitter,
                Listing &listing)
      : plan(plan), reader(reader), input(input), report(report),
        symbols(symbols), emitter(emitter), listing(listing) {}

  void startPass();
  void encode(const Branch &branch);

private:
  using Form = BranchPlan::Form;

  Form planForm(const Branch &branch);
  std::optional<int> distanceTo(const Value &target, int wordsFromHere) const;
  void generatePlain(const Branch &branch);
  void generateLong(const Branch &branch, Form form);
  void generateJump(const Value &target);
  void reportMiss(const Branch &branch);
  void reportReach(const Branch &branch, int words);
  void adviseLonger(const Branch &branch);

  BranchPlan *plan;
  StatementReader &reader;
  const Input &input;
  Reporter &report;
  Symbols &symbols;
  Emitter &emitter;
  Listing &listing;
  std::map<BranchPlan::Site, uint32_t> visits;
};

} // namespace fanfold::assembler

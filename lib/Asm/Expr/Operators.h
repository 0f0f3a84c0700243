// Arithmetic on values, and the part of it that is left for the linker.
#pragma once

#include "Emit/Fixups.h"
#include "Emit/PositionChecker.h"

namespace fanfold::assembler {

class Operators {
public:
  Operators(const Output &output, Reporter &report, Fixups &fixups,
            PositionChecker &positions, bool isWide)
      : output(output), report(report), fixups(fixups), positions(positions),
        isWide(isWide) {}

  /// A complex value lasts only as long as its statement.
  void startStatement() {
    terms.clear();
    complexes.clear();
  }
  Value combine(RldTerm::Op op, const Value &left, const Value &right);
  Value applyUnary(RldTerm::Op op, const Value &operand);
  RldExpression postfixOf(const Value &value) const;

private:
  /// A range of `terms`.
  struct Complex {
    uint32_t firstTerm;
    uint32_t termCount;
    /// If the value is only a sum, how many times it holds the section `base`.
    /// This lets A+B-C come back to a plain address.
    int baseCount;
  };

  std::optional<int> baseCountOf(const Value &value) const;
  std::optional<int> baseCountOf(RldTerm::Op op, const Value &left,
                                 const Value &right) const;
  size_t firstTermOf(const Value &value) const {
    return value.kind == Value::Kind::Complex
               ? complexes[value.complex].firstTerm
               : terms.size();
  }
  RldTerm pushOf(const Value &value) const;
  void finishComplex(Value &result, size_t first, RldTerm::Op op,
                     int baseCount = 0);
  void combineBases(RldTerm::Op op, const Value &left, const Value &right,
                    Value &result);

  const Output &output;
  Reporter &report;
  Fixups &fixups;
  PositionChecker &positions;
  bool isWide;
  RldExpression terms;
  std::vector<Complex> complexes;
};

} // namespace fanfold::assembler

// Most sources need no second pass. The first keeps its bytes, and leaves a
// fixup for each field that names a symbol which has no value yet; the fixups
// are filled in at the end. Whatever else a second pass could see differently
// calls Reporter::needSecondPass, as every error does, and then the first pass
// has been only a first pass.
#pragma once

#include "Emit/Output.h"
#include "Expr/SymbolTable.h"
#include "Source/Reporter.h"

namespace fanfold::assembler {

struct Assembly;

class Fixups {
public:
  enum class Field : uint8_t {
    None, ///< Nothing is generated, but the value must not be a register.
    Word,
    Displacement,
    Byte,
    Branch,
    Sob,
  };

  Fixups(Output &output, Reporter &report) : output(output), report(report) {}

  bool isOn() const { return report.isOnlyPass(); }

  /// These give an undefined value that remembers how it is made. `identifier`
  /// is null for a local symbol.
  Value refer(const Symbol &symbol, const Identifier *identifier) {
    ++openValues;
    return add({.symbol = &symbol, .identifier = identifier});
  }
  Value join(RldTerm::Op op, llvm::ArrayRef<Value> values);

  /// The field that is generated next is to hold this undefined value.
  void defer(Field field, const Value &value);
  /// A value that has not gone into a field has decided something else.
  void endStatement() {
    if (openValues != 0)
      report.needSecondPass();
  }
  /// A condition has found the symbol undefined, so it must stay so.
  void assumeUndefined(const Symbol &symbol) {
    if (isOn() && (assumed.empty() || assumed.back() != &symbol))
      assumed.push_back(&symbol);
  }

  /// Fills in the fields. The globals must be in the ESD.
  void apply(Assembly &as);

private:
  /// A symbol, or an operator with its operands.
  struct Node {
    const Symbol *symbol = nullptr;
    const Identifier *identifier = nullptr;
    uint32_t firstOperand = 0;
    RldTerm::Op op = RldTerm::Op::Push;
    uint8_t depth = 0;
  };
  struct Fixup {
    Output::Spot spot;
    uint32_t node;
    Field field;
  };

  Value add(const Node &node) {
    nodes.push_back(node);
    return {.kind = Value::Kind::Undefined,
            .complex = static_cast<uint32_t>(nodes.size())};
  }
  Value evaluate(Assembly &as, uint32_t node);
  void generate(Assembly &as, const Fixup &fixup, const Value &value);

  Output &output;
  Reporter &report;
  std::deque<Node> nodes;
  std::vector<Value> operands;
  std::deque<Fixup> fixups;
  std::vector<const Symbol *> assumed;
  int openValues = 0;
};

} // namespace fanfold::assembler

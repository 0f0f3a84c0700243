// A fixup is filled in by the same code that a second pass would run, with the
// output moved back to the field. So there is no second set of rules.

#include "Emit/Fixups.h"

#include "Assembly.h"

namespace fanfold::assembler {
namespace {

/// This bounds the recursion of `evaluate`.
constexpr uint8_t maxNodeDepth = 32;

bool isDeferred(const Value &value) {
  return value.isUndefined() && value.complex != 0;
}

} // namespace

Value Fixups::join(RldTerm::Op op, llvm::ArrayRef<Value> values) {
  Node node{.firstOperand = static_cast<uint32_t>(operands.size()), .op = op};
  for (const Value &value : values) {
    operands.push_back(value);
    if (isDeferred(value)) {
      --openValues;
      node.depth =
          std::max<uint8_t>(node.depth, nodes[value.complex - 1].depth + 1);
    }
    // A complex value does not outlast its statement.
    if (value.isRegister || node.depth > maxNodeDepth ||
        (value.kind >= Value::Kind::Complex && !isDeferred(value)))
      report.needSecondPass();
  }
  ++openValues;
  return add(node);
}

void Fixups::defer(Field field, const Value &value) {
  if (!isDeferred(value) || value.isRegister)
    return report.needSecondPass();
  --openValues;
  Output::Spot spot{};
  if (field != Field::None)
    spot = output.leaveSpot(field != Field::Branch && field != Field::Sob);
  fixups.push_back({spot, value.complex, field});
}

Value Fixups::evaluate(Assembly &as, uint32_t index) {
  const Node &node = nodes[index - 1];
  if (node.symbol && node.symbol->isDefined())
    return node.symbol->value;
  if (node.symbol)
    return node.identifier && node.symbol->isExternal()
               ? Value{0, Value::Kind::External, false,
                       node.identifier->externalId}
               : undefinedValue;
  auto operand = [&](size_t which) {
    const Value &value = operands[node.firstOperand + which];
    return isDeferred(value) ? evaluate(as, value.complex) : value;
  };
  Value left = operand(0);
  if (node.op == RldTerm::Op::Negate || node.op == RldTerm::Op::Complement)
    return as.operators.applyUnary(node.op, left);
  return as.operators.combine(node.op, left, operand(1));
}

void Fixups::generate(Assembly &as, const Fixup &fixup, const Value &value) {
  Word opcode = output.returnTo(fixup.spot);
  if (fixup.field == Field::Word)
    as.emitter.word(value);
  else if (fixup.field == Field::Displacement)
    as.emitter.displacement(value);
  else if (fixup.field == Field::Byte)
    as.emitter.byte(value);
  else if (fixup.field == Field::Branch)
    as.branches.encode({instructionFor(Opcode::Br), opcode, value, {}});
  else
    as.branches.encode({instructionFor(Opcode::Sob), opcode, value, {}});
  output.fill(fixup.spot);
}

void Fixups::apply(Assembly &as) {
  if (llvm::any_of(assumed, std::mem_fn(&Symbol::isDefined)))
    report.needSecondPass();
  for (const Fixup &fixup : fixups) {
    if (!isOn())
      return;
    as.operators.startStatement();
    Value value = evaluate(as, fixup.node);
    if (value.isUndefined() || value.isRegister ||
        (value.high != 0 && value.high != 0177777))
      report.needSecondPass();
    else if (fixup.field != Field::None)
      generate(as, fixup, value);
  }
  output.dropUnusedRelocations();
  if (output.relocationCount() > maxRelocations)
    report.needSecondPass();
}

} // namespace fanfold::assembler

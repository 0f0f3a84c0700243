// What an operator makes of its operands. Offsets are always worked out; what
// the assembler cannot finish also becomes postfix terms for the linker. Those
// of the value read last always end `terms`, so joining two values
// appends an operator and at most slips one term in.

#include "Expr/Operators.h"

#include "Limits.h"

using llvm::Twine;

namespace fanfold::assembler {
namespace {

using Kind = Value::Kind;
using Op = RldTerm::Op;

/// Signed, unlike the linker's. DEC divides magnitudes, and gets these two
/// wrong for 100000, whose magnitude does not fit.
Word divide(int16_t left, int16_t right) {
  if (right == 0 || (left == INT16_MIN && std::abs(right) == 1))
    return 0;
  return left == INT16_MIN && right == INT16_MIN ? -1 : left / right;
}

Word calculate(Op op, Word left, Word right) {
  return op == Op::Divide ? divide(left, right)
                          : fanfold::combine(op, left, right);
}

/// macro11's arithmetic.
uint32_t calculateWide(Op op, uint32_t left, uint32_t right) {
  switch (op) {
  case Op::Add:
    return left + right;
  case Op::Subtract:
    return left - right;
  case Op::Multiply:
    return left * right;
  case Op::Divide:
    return right == 0 ? 0 : left / right;
  case Op::And:
    return left & right;
  default:
    return left | right;
  }
}

} // namespace

/// How many times a sum holds the address of a section, if it is such a sum.
std::optional<int> Operators::baseCountOf(const Value &value) const {
  if (value.isConstant())
    return 0;
  if (value.kind == Kind::Relative)
    return 1;
  if (value.kind == Kind::Complex && complexes[value.complex].baseCount != 0)
    return complexes[value.complex].baseCount;
  return std::nullopt;
}

std::optional<int> Operators::baseCountOf(Op op, const Value &left,
                                          const Value &right) const {
  std::optional<int> first = baseCountOf(left);
  std::optional<int> second = baseCountOf(right);
  if ((op != Op::Add && op != Op::Subtract) || !first || !second ||
      (*first != 0 && *second != 0 && left.base != right.base))
    return std::nullopt;
  int count = op == Op::Add ? *first + *second : *first - *second;
  return std::abs(count) <= INT8_MAX ? std::optional(count) : std::nullopt;
}

RldTerm Operators::pushOf(const Value &value) const {
  return {Op::Push, output.idOf(value), value.linkerOffset()};
}

/// Makes `result` the terms from `first` on, with `op` applied to them.
void Operators::finishComplex(Value &result, size_t first, Op op,
                              int baseCount) {
  terms.push_back({op});
  result.kind = Kind::Complex;
  result.complex = static_cast<uint32_t>(complexes.size());
  complexes.push_back({static_cast<uint32_t>(first),
                       static_cast<uint32_t>(terms.size() - first), baseCount});
  if (terms.size() > maxRelocations) {
    report.abandon({},
                   "the statement leaves the linker more than the limit of " +
                       Twine(maxRelocations) + " terms");
    result.kind = Kind::Undefined;
  }
}

/// Finishes `result`, which has its offset, where an operand is not a constant.
void Operators::combineBases(Op op, const Value &left, const Value &right,
                             Value &result) {
  size_t first = firstTermOf(left.kind == Kind::Complex ? left : right);
  result.base = left.isConstant() ? right.base : left.base;
  std::optional<int> count = baseCountOf(op, left, right);
  if (count && (*count == 0 || *count == 1)) {
    terms.resize(first);
    result.kind = *count == 0 ? Kind::Absolute : Kind::Relative;
    result.base = *count == 0 ? absoluteSection : result.base;
  } else if (left.isAbsolute() && right.isAbsolute() &&
             (left.isConstant() || right.isConstant() ||
              left.base == right.base)) {
    if (op == Op::Subtract && left.base == right.base)
      result.base = absoluteSection;
  } else if ((left.kind == Kind::External && right.isConstant() &&
              (op == Op::Add || op == Op::Subtract)) ||
             (right.kind == Kind::External && left.isConstant() &&
              op == Op::Add)) {
    result.kind = Kind::External;
  } else {
    if (left.kind != Kind::Complex)
      terms.insert(terms.begin() + first, pushOf(left));
    if (right.kind != Kind::Complex)
      terms.push_back(pushOf(right));
    finishComplex(result, first, op, count.value_or(0));
  }
}

Value Operators::combine(Op op, const Value &left, const Value &right) {
  Value result = left;
  if (isWide) {
    uint32_t number = calculateWide(op, left.wide(), right.wide());
    result.offset = static_cast<Word>(number);
    result.high = static_cast<Word>(number >> 16);
  } else {
    result.offset = calculate(op, left.offset, right.offset);
    if (op == Op::Divide || (left.linkerExcess | right.linkerExcess) != 0)
      result.linkerExcess =
          fanfold::combine(op, left.linkerOffset(), right.linkerOffset()) -
          result.offset;
  }
  result.isAddress = left.isAddress != right.isAddress &&
                     (op == Op::Add || (op == Op::Subtract && left.isAddress));
  if (result.isAddress)
    positions.noteOffset(left.isAddress ? left : right, result.offset);
  result.isRegister |= right.isRegister;
  if (left.isUndefined() || right.isUndefined()) {
    result.kind = Kind::Undefined;
    if (fixups.isOn())
      result.complex = fixups.join(op, {left, right}).complex;
  } else if (!left.isConstant() || !right.isConstant()) {
    combineBases(op, left, right, result);
  }
  return result;
}

Value Operators::applyUnary(Op op, const Value &operand) {
  Value result = operand;
  result.offset = op == Op::Negate ? -operand.offset : ~operand.offset;
  if (isWide) // The borrow of a negation reaches the high word only from 0.
    result.high =
        ~operand.high + (op == Op::Negate && operand.offset == 0 ? 1 : 0);
  result.isAddress = false;
  result.linkerExcess = -operand.linkerExcess;
  if (operand.isUndefined() && fixups.isOn())
    result.complex = fixups.join(op, operand).complex;
  if (operand.isAbsolute() || operand.isUndefined())
    return result;
  size_t first = firstTermOf(operand);
  if (operand.kind != Kind::Complex)
    terms.push_back(pushOf(operand));
  finishComplex(result, first, op);
  return result;
}

RldExpression Operators::postfixOf(const Value &value) const {
  if (value.kind != Kind::Complex)
    return {{Op::Push, output.idOf(value), value.offset}};
  const Complex &complex = complexes[value.complex];
  return llvm::ArrayRef(terms).slice(complex.firstTerm, complex.termCount);
}

} // namespace fanfold::assembler

// All operands are read before anything is generated, so that the dot in any of
// them is the address of the instruction.

#include "Dec/OperandParser.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

/// The register that the two characters at `text` name.
inline std::optional<unsigned> registerAt(const char *text) {
  constexpr char lowerCase = 040;
  switch (text[0] | lowerCase) {
  case 'r':
    return text[1] >= '0' && text[1] <= '5' ? std::optional(text[1] - '0')
                                            : std::nullopt;
  case 's':
    return (text[1] | lowerCase) == 'p' ? std::optional(stackPointer)
                                        : std::nullopt;
  case 'p':
    return (text[1] | lowerCase) == 'c' ? std::optional(programCounter)
                                        : std::nullopt;
  default:
    return std::nullopt;
  }
}

} // namespace

Word OperandParser::checkedRegister(const Value &value, const char *start) {
  if (!value.isAbsolute() || value.offset > programCounter) {
    StringRef range = scanner.since(start);
    report.error(value.isAbsolute() ? Flag::Register : Flag::Addressing, range,
                 range + " is not a register; write R0 to R5, SP or PC, or "
                         "%0 to %7");
  }
  return value.offset & 7;
}

/// Most operands have a register that stands alone, which needs no look-up.
inline std::optional<unsigned> OperandParser::readPlainRegister() {
  const char *at = scanner.position();
  std::optional<unsigned> number = registerAt(at);
  if (!number || !symbols.hasDefaultRegisters())
    return std::nullopt;
  const char *end = Scanner::skipBlanks(at + 2);
  if (*end != ',' && *end != ')' && !endsStatement(*end))
    return std::nullopt;
  scanner.moveTo(end);
  return number;
}

Word OperandParser::readRegister() {
  if (std::optional<unsigned> number = readPlainRegister())
    return static_cast<Word>(*number);
  const char *start = scanner.position();
  if (*start == '(' || *start == '@' || *start == '#')
    reader.expected("a plain register");
  return checkedRegister(expressions.read(), start);
}

/// The cursor is at the opening parenthesis.
unsigned OperandParser::readParenthesizedRegister() {
  scanner.advance();
  unsigned reg = readRegister();
  if (!scanner.consume(')'))
    reader.expected("')'", Flag::Questionable);
  return reg;
}

Value OperandParser::readImmediate(bool isFloating) {
  if (isFloating)
    if (std::optional<uint64_t> bits = expressions.readFloat(1))
      return {static_cast<Word>(*bits >> 48)};
  return expressions.readWord();
}

/// The operands that start with an expression: R, X and X(R).
Operand OperandParser::readAddress(unsigned deferred) {
  const char *start = scanner.position();
  Value value = expressions.read();
  if (scanner.peek() == '(') {
    if (value.isRegister)
      report.error(Flag::Register, scanner.since(start),
                   "an index is a number or an address, not a register");
    return Operand::indexed(value, readParenthesizedRegister(), deferred);
  }
  if (value.isRegister)
    return {{RegisterMode + deferred, checkedRegister(value, start)}};
  if (reader.enabled.absoluteAddressing && !deferred)
    return Operand::immediate(value, Deferred);
  return Operand::relative(value, deferred);
}

Operand OperandParser::readGeneral(bool isFloating) {
  if (std::optional<unsigned> number = readPlainRegister())
    return {{RegisterMode, *number}};
  unsigned deferred = scanner.consume('@') ? Deferred : RegisterMode;
  if (scanner.consume('#'))
    return Operand::immediate(readImmediate(isFloating && !deferred), deferred);
  if (scanner.peek() == '(') {
    unsigned reg = readParenthesizedRegister();
    if (scanner.consume('+'))
      return {{AutoIncrement + deferred, reg}};
    if (char c = scanner.peek();
        c == '*' || c == '/' || c == '&' || c == '!' || c == '-')
      reader.expected(
          "the operand to end (expressions are grouped with < and >)");
    if (deferred) // There is no such mode as @(R); it means @0(R).
      return Operand::indexed({}, reg, Deferred);
    return {{RegisterMode + Deferred, reg}};
  }
  if (const char *start = scanner.position(); scanner.consume('-')) {
    if (scanner.peek() == '(')
      return {{AutoDecrement + deferred, readParenthesizedRegister()}};
    scanner.moveTo(start);
  }
  return readAddress(deferred);
}

Operand OperandParser::readOperand(OperandKind kind, OperandAccess access) {
  if (kind == OperandKind::General || kind == OperandKind::FloatSource) {
    expressions.symbolUse = isWritten(access) ? Use::Written : Use::Read;
    Operand operand = readGeneral(kind == OperandKind::FloatSource);
    expressions.symbolUse = Use::Read;
    return operand;
  }
  if (kind == OperandKind::Register)
    return {{RegisterMode, readRegister()}};
  if (kind == OperandKind::None ||
      (kind == OperandKind::TrapCode && scanner.atEnd()))
    return {};
  if (kind != OperandKind::Target && reader.rules.looseOperands)
    scanner.consume('#');
  const char *start = scanner.position();
  Value value = kind == OperandKind::Number || kind == OperandKind::Accumulator
                    ? Value{expressions.readAbsolute()}
                    : expressions.read();
  return {.value = value, .range = scanner.since(start)};
}

Operand OperandParser::readSecond(OperandKind kind, OperandAccess access) {
  if (kind == OperandKind::None)
    return {};
  if (!scanner.consume(','))
    reader.expected("',' and a second operand");
  return readOperand(kind, access);
}

OperandPair OperandParser::read(const Instruction &instruction) {
  auto [first, second] = operandKinds(instruction.operands);
  return {readOperand(first, instruction.access[0]),
          readSecond(second, instruction.access[1])};
}

} // namespace fanfold::assembler

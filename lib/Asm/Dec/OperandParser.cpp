// All operands are read before anything is generated, so that the dot in any of
// them is the address of the instruction.

#include "Dec/OperandParser.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

/// An optional would come back through memory, which is slow here.
constexpr unsigned noRegister = 8;

/// The register that the two characters at `text` name.
inline unsigned registerAt(const char *text) {
  constexpr char lowerCase = 040;
  switch (text[0] | lowerCase) {
  case 'r':
    return text[1] >= '0' && text[1] <= '5' ? text[1] - '0' : noRegister;
  case 's':
    return (text[1] | lowerCase) == 'p' ? stackPointer : noRegister;
  case 'p':
    return (text[1] | lowerCase) == 'c' ? programCounter : noRegister;
  default:
    return noRegister;
  }
}

void setMode(Operand &operand, unsigned mode, unsigned reg,
             Operand::Extra extra = Operand::Extra::None) {
  operand.code = {mode, reg};
  operand.extra = extra;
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
inline unsigned OperandParser::readPlainRegister() {
  const char *at = scanner.position();
  unsigned number = registerAt(at);
  if (number == noRegister || !symbols.hasDefaultRegisters())
    return noRegister;
  const char *end = Scanner::skipBlanks(at + 2);
  if (*end != ',' && *end != ')' && !endsStatement(*end))
    return noRegister;
  scanner.moveTo(end);
  return number;
}

Word OperandParser::readRegister() {
  if (unsigned number = readPlainRegister(); number != noRegister)
    return static_cast<Word>(number);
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
void OperandParser::readAddress(Operand &operand, unsigned deferred) {
  using Extra = Operand::Extra;
  const char *start = scanner.position();
  const Value &value = operand.value = expressions.read();
  if (scanner.peek() == '(') {
    if (value.isRegister)
      report.error(Flag::Register, scanner.since(start),
                   "an index is a number or an address, not a register");
    setMode(operand, Indexed + deferred, readParenthesizedRegister(),
            Extra::Word);
  } else if (value.isRegister) {
    setMode(operand, RegisterMode + deferred, checkedRegister(value, start));
  } else if (reader.enabled.absoluteAddressing && !deferred) {
    setMode(operand, AutoIncrement + Deferred, programCounter, Extra::Word);
  } else {
    setMode(operand, Indexed + deferred, programCounter, Extra::Displacement);
  }
}

void OperandParser::readGeneral(Operand &operand, bool isFloating) {
  if (unsigned number = readPlainRegister(); number != noRegister)
    return setMode(operand, RegisterMode, number);
  unsigned deferred = scanner.consume('@') ? Deferred : RegisterMode;
  if (scanner.consume('#')) {
    operand.value = readImmediate(isFloating && !deferred);
    return setMode(operand, AutoIncrement + deferred, programCounter,
                   Operand::Extra::Word);
  }
  if (scanner.peek() == '(') {
    unsigned reg = readParenthesizedRegister();
    if (scanner.consume('+'))
      return setMode(operand, AutoIncrement + deferred, reg);
    if (char c = scanner.peek();
        c == '*' || c == '/' || c == '&' || c == '!' || c == '-')
      reader.expected(
          "the operand to end (expressions are grouped with < and >)");
    if (!deferred)
      return setMode(operand, RegisterMode + Deferred, reg);
    // There is no such mode as @(R); it means @0(R).
    operand = Operand::indexed({}, reg, Deferred);
    return;
  }
  if (const char *start = scanner.position(); scanner.consume('-')) {
    if (scanner.peek() == '(')
      return setMode(operand, AutoDecrement + deferred,
                     readParenthesizedRegister());
    scanner.moveTo(start);
  }
  readAddress(operand, deferred);
}

inline void OperandParser::readOperand(Operand &operand, OperandKind kind,
                                       OperandAccess access) {
  if (kind == OperandKind::General || kind == OperandKind::FloatSource) {
    expressions.symbolUse = isWritten(access) ? Use::Written : Use::Read;
    readGeneral(operand, kind == OperandKind::FloatSource);
    expressions.symbolUse = Use::Read;
    return;
  }
  setMode(operand, RegisterMode,
          kind == OperandKind::Register ? readRegister() : 0);
  if (kind == OperandKind::Register || kind == OperandKind::None)
    return;
  if (kind != OperandKind::Target && reader.rules.looseOperands)
    scanner.consume('#');
  const char *start = scanner.position();
  if (kind == OperandKind::TrapCode && scanner.atEnd())
    operand.value = {};
  else if (kind == OperandKind::Number || kind == OperandKind::Accumulator)
    operand.value = {expressions.readAbsolute()};
  else
    operand.value = expressions.read();
  operand.range = scanner.since(start);
}

const OperandPair &OperandParser::read(const Instruction &instruction) {
  auto [first, second] = operandKinds(instruction.operands);
  readOperand(operands[0], first, instruction.access[0]);
  if (second != OperandKind::None && !scanner.consume(','))
    reader.expected("',' and a second operand");
  readOperand(operands[1], second, instruction.access[1]);
  return operands;
}

} // namespace fanfold::assembler

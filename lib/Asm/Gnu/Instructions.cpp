// Mnemonics and operands. An immediate is written $X, and both * and @ defer.

#include "Gnu/GnuAssembly.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace fanfold::assembler::gnu {
namespace {

std::optional<unsigned> registerNamed(StringRef name) {
  if (name.size() != 2)
    return std::nullopt;
  if (toUpper(name[0]) == 'R' && name[1] >= '0' && name[1] <= '7')
    return name[1] - '0';
  if (name.equals_insensitive("sp"))
    return stackPointer;
  return name.equals_insensitive("pc") ? std::optional(programCounter)
                                       : std::nullopt;
}

std::optional<unsigned> accumulatorNamed(StringRef name) {
  if (name.size() == 3 && name[2] >= '0' && name[2] <= '5' &&
      (name.starts_with_insensitive("ac") ||
       name.starts_with_insensitive("fr")))
    return name[2] - '0';
  return std::nullopt;
}

class OperandReader {
public:
  OperandReader(GnuAssembly &as, const Instruction &instruction)
      : as(as), cursor(as.cursor), instruction(instruction) {}

  Operand read(OperandKind kind);

private:
  Operand readGeneral();
  std::optional<unsigned>
      readNamed(std::optional<unsigned> (*named)(StringRef));
  std::optional<unsigned> readBracketedRegister();
  Value readWord();
  Value readImmediate();

  GnuAssembly &as;
  Cursor &cursor;
  const Instruction &instruction;
};

std::optional<unsigned>
OperandReader::readNamed(std::optional<unsigned> (*named)(StringRef)) {
  Cursor ahead = cursor;
  std::optional<unsigned> number = named(ahead.word());
  if (number)
    cursor = ahead;
  return number;
}

std::optional<unsigned> OperandReader::readBracketedRegister() {
  Cursor before = cursor;
  std::optional<unsigned> reg =
      cursor.consume('(') ? readNamed(registerNamed) : std::nullopt;
  if (reg)
    as.expect(')');
  else
    cursor = before;
  return reg;
}

Value OperandReader::readWord() {
  const char *start = cursor.position();
  Term term = as.readTerm();
  return as.narrow(term, 2, cursor.since(start));
}

/// A floating-point number, such as 0f1.5, gives its first word.
Value OperandReader::readImmediate() {
  const char *start = cursor.position();
  if (start[0] != '0' || !StringRef("fFdD").contains(start[1]))
    return readWord();
  // Without its digits, 0f is the next label 0.
  bool isNegative = start[2] == '-' && instruction.size == OperandSize::Float;
  if (!isDigit(start[2]) && start[2] != '.' && !isNegative)
    return readWord();
  uint64_t bits = as.readFloat(4);
  if (bits << 16 != 0)
    as.report.warning(Warning::TruncatedValue, cursor.since(start),
                      "an immediate has only the first word of this number; "
                      "put the whole in memory with .float or .double");
  return {static_cast<Word>(bits >> 48)};
}

Operand OperandReader::readGeneral() {
  unsigned deferred =
      cursor.consume('*') || cursor.consume('@') ? Deferred : 0U;
  if (cursor.consume('$'))
    return Operand::immediate(readImmediate(), deferred);
  if (std::optional<unsigned> reg = readNamed(registerNamed))
    return {{RegisterMode + deferred, *reg}};
  if (instruction.size == OperandSize::Float && deferred == 0)
    if (std::optional<unsigned> accumulator = readNamed(accumulatorNamed))
      return {{RegisterMode, *accumulator}};
  if (std::optional<unsigned> reg = readBracketedRegister()) {
    if (cursor.consume('+'))
      return {{AutoIncrement + deferred, *reg}};
    return deferred != 0 ? Operand::indexed({}, *reg, Deferred)
                         : Operand{{Deferred, *reg}};
  }
  if (Cursor before = cursor; cursor.consume('-')) {
    if (std::optional<unsigned> reg = readBracketedRegister())
      return {{AutoDecrement + deferred, *reg}};
    cursor = before;
  }
  Value value = readWord();
  if (std::optional<unsigned> reg = readBracketedRegister())
    return Operand::indexed(value, *reg, deferred);
  if (cursor.consume('('))
    as.expected("a register");
  return Operand::relative(value, deferred);
}

Operand OperandReader::read(OperandKind kind) {
  const char *start = cursor.position();
  Operand operand;
  if (kind == OperandKind::General || kind == OperandKind::FloatSource) {
    operand = readGeneral();
  } else if (kind == OperandKind::Register ||
             kind == OperandKind::Accumulator) {
    bool isRegister = kind == OperandKind::Register;
    std::optional<unsigned> number =
        readNamed(isRegister ? registerNamed : accumulatorNamed);
    if (!number)
      as.expected(isRegister ? "a register" : "an accumulator, ac0 to ac3");
    operand.code.reg = operand.value.offset = number.value_or(0);
  } else {
    if (kind != OperandKind::Target)
      cursor.consume('$');
    operand.value = readWord();
  }
  operand.range = cursor.since(start);
  return operand;
}

} // namespace

/// GNU as has a few mnemonics that DEC's assembler lacks.
void GnuAssembly::enterInstructions() {
  for (llvm::ArrayRef<Instruction> table :
       {llvm::ArrayRef<Instruction>(instructions),
        llvm::ArrayRef<Instruction>(instructionAliases)})
    for (const Instruction &instruction : table)
      operations[StringRef(instruction.mnemonic).lower()].instruction =
          &instruction;
  auto add = [&](const std::string &name, StringRef like,
                 unsigned bits = 0) -> Instruction & {
    Instruction &copy =
        extraInstructions.emplace_back(*operations[like].instruction);
    copy.value |= bits;
    operations[name].instruction = &copy;
    return copy;
  };
  for (auto [name, like] : {std::pair{"sys", "trap"},
                            {"stcff", "stcfd"},
                            {"ldcff", "ldcdf"},
                            {"med", "med6x"}})
    add(name, like);
  for (auto [name, like] : {std::pair{"l2d", "l2d0"},
                            {"l2dr", "l2d0"},
                            {"l3d", "l3d0"},
                            {"l3dr", "l3d0"}})
    add(name, like).operands = Operands::Register;
  add("xfc", "med6x", 0100).operands = Operands::Count;
  for (unsigned codes = 0; codes < 16; ++codes) {
    add(std::string("cl_") + llvm::hexdigit(codes, true), "nop", codes);
    add(std::string("se_") + llvm::hexdigit(codes, true), "nop", 020 | codes);
  }
}

void GnuAssembly::assembleInstruction(const Instruction &instruction) {
  if (output.location() % 2 != 0) {
    if (report.error(Flag::Boundary, reader.operation.spelling,
                     "an instruction cannot start at the odd address " +
                         octal(output.location()) +
                         "; put .even before it and its label"))
      report.fixWithLine(".even");
    fill(1);
  }
  if (output.currentSection() == bssSection ||
      output.currentSection() == absoluteSection)
    report.error(Flag::OutOfContext, reader.operation.spelling,
                 "GNU as would drop an instruction in this section; put .text "
                 "before it");
  OperandReader operands(*this, instruction);
  OperandPair pair;
  auto [first, second] = operandKinds(instruction.operands);
  if (first != OperandKind::None)
    pair[0] = operands.read(first);
  if (second != OperandKind::None) {
    expect(',');
    pair[1] = operands.read(second);
  }
  emitter.attributedLine = state.stabLine;
  encoder.encode(instruction, pair);
  emitter.attributedLine.reset();
}

} // namespace fanfold::assembler::gnu

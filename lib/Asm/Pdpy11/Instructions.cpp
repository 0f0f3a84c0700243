// The operands of instructions. They are written as DEC's are, but parentheses
// also group, so only a register after '(' makes an addressing mode.

#include "Pdpy11/Pdpy11Assembly.h"

using llvm::StringRef;

namespace fanfold::assembler::pdpy11 {
namespace {

/// An instruction with the properties of `like`.
constexpr Instruction spelling(std::string_view mnemonic, Word value,
                               Opcode like,
                               Operands operands = Operands::None) {
  Instruction instruction = instructionFor(like);
  instruction.mnemonic = mnemonic;
  instruction.value = value;
  instruction.operands = operands;
  return instruction;
}

constexpr auto moreInstructions = std::to_array<Instruction>({
    spelling("HLT", 0, Opcode::Halt),
    spelling("RET", 0207, Opcode::Rts),
    spelling("SYS", 0104400, Opcode::Trap, Operands::TrapCode),
    // The 1801 processors have these for their halt mode.
    spelling("START", 012, Opcode::Reset),
    spelling("STEP", 016, Opcode::Reset),
    spelling("RD", 020, Opcode::Reset),
    spelling("URD", 021, Opcode::Reset),
    spelling("RDPC", 022, Opcode::Reset),
    spelling("RDPS", 024, Opcode::Reset),
    spelling("UWR", 031, Opcode::Reset),
    spelling("WRPC", 032, Opcode::Reset),
    spelling("WRPS", 034, Opcode::Reset),
    spelling("MED", 076600, Opcode::Med6x),
    spelling("XFC", 076700, Opcode::Med6x, Operands::Count),
    spelling("MNS", 0170004, Opcode::Setf),
    spelling("MSN", 0170004, Opcode::Setf),
    spelling("MPP", 0170005, Opcode::Setf),
    spelling("MRS", 0170006, Opcode::Setf),
    spelling("L2DR", 076020, Opcode::Movc, Operands::Register),
    spelling("L3DR", 076060, Opcode::Movc, Operands::Register),
});

/// Bits 3 to 0 of the index say which of N, Z, V and C are named, and bit 4
/// whether they are set.
constexpr auto conditionCodeInstructions = [] {
  constexpr std::string_view mnemonics =
      "CL    CLC   CLV   CLVC  CLZ   CLZC  CLZV  CLZVC "
      "CLN   CLNC  CLNV  CLNVC CLNZ  CLNZC CLNZV CLNZVC"
      "SE    SEC   SEV   SEVC  SEZ   SEZC  SEZV  SEZVC "
      "SEN   SENC  SENV  SENVC SENZ  SENZC SENZV SENZVC";
  std::array<Instruction, 32> table{};
  for (size_t index = 0; index < table.size(); ++index) {
    std::string_view name(mnemonics.data() + 6 * index, 6);
    table[index] = spelling(name.substr(0, name.find(' ')),
                            static_cast<Word>(0240 + index), Opcode::Reset);
  }
  return table;
}();

bool startsRegister(const Cursor &cursor, const char *place) {
  return cursor.charAt(place) == '%' || registerNamed(cursor.wordAt(place));
}

bool startsParenthesizedRegister(const Cursor &cursor, const char *place) {
  return cursor.charAt(place) == '(' &&
         startsRegister(cursor, cursor.tokenFrom(place + 1));
}

unsigned readRegister(Pdpy11Assembly &as) {
  Cursor &cursor = *as.cursor;
  if (std::optional<unsigned> number = registerNamed(cursor.word())) {
    cursor.advance(2);
    return *number;
  }
  if (cursor.consume('%'))
    return readValue(as, 3).offset;
  as.expected("a register");
  return 0;
}

unsigned readParenthesizedRegister(Pdpy11Assembly &as) {
  as.cursor->advance();
  unsigned reg = readRegister(as);
  if (!as.cursor->consume(')'))
    as.expected("')'");
  return reg;
}

std::optional<unsigned> readAccumulator(Cursor &cursor) {
  StringRef word = cursor.word();
  if (word.size() != 3 || !word.starts_with_insensitive("ac") ||
      word[2] < '0' || word[2] > '5')
    return std::nullopt;
  cursor.advance(3);
  return word[2] - '0';
}

Operand readGeneral(Pdpy11Assembly &as) {
  Cursor &cursor = *as.cursor;
  unsigned deferred = cursor.consume('@') ? Deferred : RegisterMode;
  const char *start = cursor.position();
  if (std::optional<unsigned> number = registerNamed(cursor.word())) {
    cursor.advance(2);
    return {{RegisterMode + deferred, *number}};
  }
  if (cursor.peek() == '%')
    return {{RegisterMode + deferred, readRegister(as)}};
  if (cursor.consume('#'))
    return Operand::immediate(readValue(as, 16), deferred);
  if (startsParenthesizedRegister(cursor, start)) {
    unsigned reg = readParenthesizedRegister(as);
    if (cursor.consume('+'))
      return {{AutoIncrement + deferred, reg}};
    if (deferred)
      return Operand::indexed({}, reg, Deferred);
    return {{RegisterMode + Deferred, reg}};
  }
  if (cursor.peek() == '-' &&
      startsParenthesizedRegister(cursor, cursor.tokenFrom(start + 1))) {
    cursor.advance();
    return {{AutoDecrement + deferred, readParenthesizedRegister(as)}};
  }
  Value value = readValue(as, 16);
  if (startsParenthesizedRegister(cursor, cursor.position()))
    return Operand::indexed(value, readParenthesizedRegister(as), deferred);
  return Operand::relative(value, deferred);
}

/// In `br 1` and `br 1+2` the 1 is a local label, but not in `br 1+2:`.
Value readTarget(Pdpy11Assembly &as) {
  Cursor &cursor = *as.cursor;
  const char *start = cursor.position();
  StringRef word = cursor.word();
  bool isLabel = !word.empty() && isDigit(word.front()) && word.back() != '.';
  if (isLabel &&
      StringRef("+-").contains(cursor.charAt(cursor.tokenFrom(word.end()))))
    isLabel = !cursor.restOfLine().split(';').first.contains(':');
  Number number = readExpression(as, isLabel);
  return checkedValue(as, number, 16, cursor.since(start));
}

Operand readOperand(Pdpy11Assembly &as, const Instruction &instruction,
                    size_t index) {
  Cursor &cursor = *as.cursor;
  const char *start = cursor.position();
  Value value;
  switch (OperandKind kind = operandKinds(instruction.operands)[index]) {
  case OperandKind::None:
    return {};
  case OperandKind::General:
  case OperandKind::FloatSource: {
    if (instruction.size == OperandSize::Float)
      if (std::optional<unsigned> number = readAccumulator(cursor))
        return {{RegisterMode, *number}};
    as.symbolUse =
        isWritten(instruction.access[index]) ? Use::Written : Use::Read;
    Operand operand = readGeneral(as);
    as.symbolUse = Use::Read;
    return operand;
  }
  case OperandKind::Register:
    return {{RegisterMode, readRegister(as)}};
  case OperandKind::Accumulator:
    if (std::optional<unsigned> number = readAccumulator(cursor))
      value = {static_cast<Word>(*number)};
    else
      as.expected("an accumulator, ac0 to ac3");
    break;
  case OperandKind::Target:
    value = readTarget(as);
    break;
  case OperandKind::Number:
  case OperandKind::TrapCode:
    cursor.consume('#');
    value = readValue(as, kind == OperandKind::TrapCode ? 8 : 16);
    break;
  }
  return {.value = value, .range = cursor.since(start)};
}

void generate(Pdpy11Assembly &as, const Instruction &instruction,
              const OperandPair &operands) {
  if (as.cursor->peek() == ',')
    as.expected("the end of the statement");
  if (!as.isLive())
    return;
  as.emitter.requireEvenLocation();
  as.encoder.encode(instruction, operands);
}

} // namespace

void addInstructions(SymbolTable &names) {
  auto add = [&](const Instruction &instruction) {
    Identifier &identifier = names.permanent(instruction.mnemonic);
    if (!identifier.instruction)
      identifier.instruction = &instruction;
  };
  llvm::for_each(moreInstructions, add);
  for (const Instruction &instruction : conditionCodeInstructions)
    if ((instruction.value & 017) != 0)
      add(instruction);
}

void assembleInstruction(Pdpy11Assembly &as, const Instruction &instruction) {
  OperandPair operands{readOperand(as, instruction, 0)};
  auto [first, second] = operandKinds(instruction.operands);
  if (second != OperandKind::None && !as.cursor->consume(','))
    as.expected("',' and a second operand");
  else if (second != OperandKind::None)
    operands[1] = readOperand(as, instruction, 1);
  if (first == OperandKind::None)
    as.expectNoOperand();
  generate(as, instruction, operands);
}

void assemblePush(Pdpy11Assembly &as) {
  generate(as, instructionFor(Opcode::Mov),
           {readGeneral(as), Operand{{AutoDecrement, stackPointer}}});
}

void assemblePop(Pdpy11Assembly &as) {
  generate(as, instructionFor(Opcode::Mov),
           {Operand{{AutoIncrement, stackPointer}}, readGeneral(as)});
}

} // namespace fanfold::assembler::pdpy11

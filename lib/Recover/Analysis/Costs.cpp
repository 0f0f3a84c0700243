// The figures here are round estimates of how PDP-11 programs are written. None
// has to be exact, as a run of a few words is seldom a close call.
#include "Costs.h"

#include "Analysis.h"
#include "fanfold/Support/Radix50.h"

#include <bit>
#include <cmath>

namespace fanfold::recover {
namespace {

Bits opcodeCost(Opcode opcode) {
  using enum Opcode;
  const auto isAmong = [&](std::initializer_list<Opcode> list) {
    return llvm::is_contained(list, opcode);
  };
  const Instruction &row = instructionFor(opcode);
  if (opcode == Mov)
    return 1.9;
  if (opcode == Jsr)
    return 3.4;
  if (isAmong({Movb, Br, Beq, Bne, Cmp, Clr}))
    return 4.4;
  if (isAmong({Rts, Tst, Add, Cmpb}))
    return 5;
  if (isAmong({Jmp, Sub, Inc, Dec, Bit, Bic, Bis, Emt}))
    return 6.4;
  if (isAmong({Tstb, Clrb, Asl, Bcc, Bcs, Bpl, Bmi, Sob, Trap}))
    return 7.2;
  if (isAmong({Mark, Spl, Bpt, Rtt, Wait, Adcb, Sbcb}))
    return 11.5;
  if (isAmong({Bvc, Bvs}))
    return 10;
  if (row.operands == Operands::Branch ||
      isAmong({Asr, Ror, Rol, Swab, Neg, Adc, Sbc, Ccc, Scc, Bisb, Bitb, Incb}))
    return 8.3;
  if (row.feature == Feature::Cis || row.feature == Feature::Med ||
      row.feature == Feature::J11 || isAmong({Mfpt, Ldub, Ldsc, Sta0, Stb0}))
    return 22;
  return row.feature == Feature::Fp11 ? 12 : 10;
}

/// Each row gives modes 0 to 7: for R0 to R5, for the SP, and for the PC.
using ModeCosts = std::array<std::array<Bits, 8>, 3>;
constexpr ModeCosts sourceCosts = {{{4.6, 7, 5.8, 11, 9.5, 15, 6, 10.5},
                                    {7.5, 6, 4, 10.5, 12, 17, 5.7, 9.5},
                                    {8.5, 14, 1.7, 5.5, 16, 20, 3.2, 8}}};
constexpr ModeCosts destinationCosts = {{{3.7, 6.7, 6.3, 12, 8.3, 15, 6, 10.5},
                                         {7, 5.5, 6.5, 11, 3.5, 17, 6.3, 9.5},
                                         {9, 14, 10, 4.6, 18, 20, 2.6, 7.5}}};
constexpr ModeCosts jumpCosts = {{{20, 8, 11, 8, 15, 15, 10, 8.5},
                                  {20, 11, 15, 6, 17, 17, 13, 9},
                                  {20, 10, 15, 3, 20, 20, 0.5, 7}}};

Bits modeCost(const ModeCosts &costs, OperandCode code) {
  return costs[code.reg < stackPointer ? 0 : code.reg - 5][code.mode];
}

Bits operandsCost(const FetchedInstruction &instruction,
                  const Instruction &row) {
  const Word word = instruction.words[0];
  const auto operands = instruction.operands();
  switch (row.operands) {
  case Operands::Register:
    return (word & 7) == programCounter ? 0.3 : (word & 7) == 5 ? 3 : 7;
  case Operands::ConditionCodes:
    return (word & 016) == 0 ? 1 : std::has_single_bit(word & 017U) ? 5 : 8;
  case Operands::TrapCode:
    return row.vector == 030 && (word & 0340) == 0340 ? 4.5 : 8;
  case Operands::Count:
  case Operands::Priority:
    return 4;
  default:
    break;
  }
  Bits cost = row.size == OperandSize::Float ? 2 : 0;
  if (row.flow == FlowKind::Call) {
    const unsigned link = operands.front().code.reg;
    cost = link == programCounter ? 0.3 : link == 5 ? 3 : link == 6 ? 14 : 7;
  }
  // Shifts and the like are mostly done in registers.
  if (operands.size() == 1 &&
      operands.front().access == OperandAccess::Modify &&
      operands.front().code.bits() < stackPointer)
    return cost + 3;
  if (!operands.empty() && operands.back().access == OperandAccess::Address)
    return cost + modeCost(jumpCosts, operands.back().code);
  for (const GeneralOperand &operand : operands) {
    const bool isSource = operands.size() == 2 && &operand == operands.begin();
    if (!isSource && operand.code.bits() == immediateOperand &&
        operand.access == OperandAccess::Read)
      cost += operands.size() == 2 ? 2 : 7;
    else
      cost += modeCost(isSource ? sourceCosts : destinationCosts, operand.code);
  }
  // Bits are nearly always set, cleared or tested by a constant.
  if (llvm::is_contained({Opcode::Bic, Opcode::Bis, Opcode::Bit, Opcode::Bicb,
                          Opcode::Bisb, Opcode::Bitb},
                         instruction.opcode))
    cost += operands.front().code.bits() == immediateOperand ? -1.3 : 2;
  return cost;
}

Bits letterCost(char letter) {
  if (llvm::StringRef("ETAOINSR").contains(letter))
    return 3.9;
  return llvm::StringRef("JQXZKV").contains(letter) ? 7 : 5.1;
}

Bits characterCost(Byte byte) {
  const auto character = static_cast<char>(byte);
  if (llvm::isAlpha(character))
    return letterCost(llvm::toUpper(character)) + 1.2;
  if (byte == ' ')
    return 3;
  if (byte == 0 || byte == '\r' || byte == '\n')
    return 5.3;
  if (llvm::isDigit(character) || llvm::StringRef(".,:-?*").contains(character))
    return 6.8;
  // From 300 up are Cyrillic letters, or ASCII with the parity bit set.
  if (isPrintable(byte) || byte == '\t' || byte == 033 || byte == 0200 ||
      byte >= 0300)
    return 8;
  return byte >= 0240 ? 10 : 12;
}

} // namespace

bool isFileNamePart(Word word) {
  constexpr llvm::StringLiteral parts =
      "DK  SY  TT  LP  NL  SAV MAC OBJ LST DAT TMP TXT COM SYS BAK MAP BAS FOR "
      "REL LDA ";
  const std::size_t found = parts.find(unpackRadix50(word) + ' ');
  return found != llvm::StringRef::npos && found % 4 == 0;
}

Costs::Costs(Program &program) : program(program) {
  program.forEachCell([&](Position, const Cell &cell) {
    if (cell.isReached) {
      ++codeCounts[cell.value];
      ++opcodeCounts[static_cast<std::size_t>(
          cell.instruction.opcode.value_or(Opcode::Halt))];
      ++codeTotal;
    } else if (cell.content == Content::Words && program.isInside(cell.value) &&
               !cell.isArgument) {
      ++dataCounts[cell.value];
      ++dataTotal;
    }
  });
}

Bits Costs::repetition(Position at) const {
  const Word value = program[at].value;
  for (unsigned distance = 1; distance <= 16; ++distance)
    if (program[at - 2 * distance].value == value)
      return distance == 1 ? 3 : distance <= 4 ? 5 : 7.5;
  return forbidden;
}

Bits Costs::learn(Bits usual, unsigned count) const {
  const double weight = 300 + codeTotal / 2.0;
  return -std::log2((count + weight * std::exp2(-usual)) /
                    (codeTotal + weight));
}

Bits Costs::branch(Position at) const {
  const Position target = program.targetOf(at).value_or(at);
  const auto words = static_cast<int>(addressOf(target - at - 2) << 16) >> 17;
  const Bits length = std::log2(static_cast<Bits>(std::abs(words)) + 1);
  const Bits cost = words == 0  ? 9
                    : words > 0 ? 1.2 + 1.3 * length
                                : 3 + 1.1 * length;
  switch (const Cell &cell = program[target]; cell.content) {
  case Content::Unknown:
    return cost + (cell.instruction.flow == FlowKind::Illegal ? 12 : 0);
  case Content::Instruction:
    // A place that another branch goes to is a likely target.
    return cell.mentions.jumps >
                   (program[at].content == Content::Instruction ? 1U : 0U)
               ? std::min(cost - 0.7, 4.5)
               : cost - 0.7;
  default:
    return cost + (cell.instruction.flow == FlowKind::Illegal ? 12 : 6);
  }
}

Bits Costs::firstWord(Position at) const {
  const Cell &cell = program[at];
  const Opcode opcode = cell.instruction.opcode.value_or(Opcode::Halt);
  const Instruction &row = instructionFor(opcode);
  const bool isBranch =
      row.operands == Operands::Branch || opcode == Opcode::Sob;
  Bits usual =
      learn(opcodeCost(opcode),
            opcodeCounts[static_cast<std::size_t>(opcode)] - cell.isReached) +
      (isBranch ? branch(at) : operandsCost(cell.instruction, row));
  // A table of branches follows ADD Rn,PC.
  if (opcode == Opcode::Add && cell.instruction.flow == FlowKind::Jump &&
      (cell.value & 07000) == 0)
    usual = 12;
  // One branch often follows another, and a return the setting of a flag.
  const FetchedInstruction &before = program[at - 2].instruction;
  if (opcode == Opcode::Br && before.flow == FlowKind::Jump)
    usual -= 4;
  if (opcode == Opcode::Rts &&
      (before.opcode == Opcode::Scc || before.opcode == Opcode::Ccc))
    usual -= 4.5;
  const Bits cost =
      learn(usual, codeCounts.lookup(cell.value) - cell.isReached);
  // Code repeats itself as data does, but that makes no odd instruction usual.
  if (cell.value == 0)
    return cost;
  return std::min(cost, repetition(at) + std::max(usual - 15, 0.0));
}

Bits Costs::jumpTarget(Position target, bool isCall) const {
  const Cell &cell = program[target];
  if (target % 2 != 0)
    return 28;
  if (cell.isEmpty())
    return program.isInside(addressOf(target)) ? 18 : 21;
  if (cell.instruction.flow == FlowKind::Illegal)
    return 24;
  if (cell.content != Content::Instruction && cell.content != Content::Unknown)
    return 19;
  if (cell.mentions.calls + cell.mentions.jumps > 1)
    return 7;
  if (beginsItem(program, target))
    return 10;
  return isCall ? 15 : 13;
}

Bits Costs::extraWord(Position at, const GeneralOperand &operand) const {
  const FetchedInstruction &instruction = program[at].instruction;
  const Position place = at + 2 * operand.wordIndex;
  const Word value = program[place].value;
  const bool isByte =
      instruction.opcode && instructionFor(*instruction.opcode).isByte();
  const bool isRelative =
      operand.code.reg == programCounter && operand.code.mode >= 6;
  if (isRelative ? program[place].givenAsAddress == true
                 : program[place].isFixedRelative)
    return forbidden;
  if (operand.code.bits() == immediateOperand) {
    if (isByte)
      return value <= 0377 ? 6.5 : value >= 0177400 ? 10 : 22;
    return std::min<Bits>(plainValue(place) - 1.5, 16);
  }
  const std::optional<Word> named = instruction.namedAddress(operand);
  const Word address = named.value_or(value);
  const Position target = program.resolve(at, address);
  if (named && instruction.target())
    return jumpTarget(target, instruction.flow == FlowKind::Call);
  const Bits oddness = address % 2 == 0 || isByte ? 0 : named ? 10 : 5;
  if (!named && static_cast<Word>(value + 040) < 0140)
    return 5 + oddness;
  if (!named && static_cast<Word>(value + 0400) < 01400)
    return 10.5 + oddness;
  if (program[target].mentions.accesses > 1)
    return 8 + oddness;
  if (program[target].content == Content::Instruction && named)
    return 17 + oddness;
  if (program.isInside(address) || address < usualBase || address >= 0176000)
    return 13.5 + oddness;
  return (address >= ioPage ? 16 : 19) + oddness;
}

Bits Costs::instruction(Position at) const {
  const Cell &cell = program[at];
  Bits cost = firstWord(at);
  for (const GeneralOperand &operand : cell.instruction.operands())
    if (const Position place = at + 2 * operand.wordIndex; place != at) {
      const Bits own = extraWord(at, operand);
      cost += std::min(own, repetition(place) + std::max(own - 15, 0.0));
    }
  return cost;
}

Bits Costs::plainValue(Position at) const {
  const Word value = program[at].value;
  const unsigned low = value & 0377;
  const unsigned high = value >> 8;
  if (value < 0400)
    return value == 0 ? 2.2 : value <= 010 ? 6.5 : value < 0100 ? 9 : 11;
  if (high == 0377)
    return low == 0377 ? 7 : 12.5;
  if (std::has_single_bit(value))
    return 10;
  if (program.isInside(value)) {
    const Position target = program.resolve(at, value);
    if (beginsItem(program, target) || program[target].mentions.accesses != 0)
      return 12.5;
  }
  if (low == 0 || low == high || (low < 020 && high < 020))
    return 13;
  return program.isInside(value) ? 16.5 : 17.5;
}

Bits Costs::number(Position at) const {
  const Cell &cell = program[at];
  Bits cost = std::min(plainValue(at), repetition(at));
  if (const unsigned count = dataCounts.lookup(cell.value); count > 2)
    cost = std::min(cost, 2 + std::log2(static_cast<Bits>(dataTotal + 200) /
                                        static_cast<Bits>(count - 1)));
  // In a table of figures, a word is often close to the one before.
  if (static_cast<Word>(cell.value - program[at - 2].value + 020) < 040)
    cost = std::min<Bits>(cost, 10.5);
  return cost;
}

Bits Costs::address(Position at) const {
  const Word value = program[at].value;
  const Bits asNumber = number(at) + 1.5;
  if (!program.isInside(value))
    return asNumber;
  if (value == addressOf(at + 2))
    return 4;
  const Position target = program.resolve(at, value);
  const bool isNear =
      static_cast<Word>(value - program[at - 2].value + 0400) < 01000;
  if (beginsItem(program, target))
    return std::min<Bits>(asNumber, isNear ? 7 : 10);
  if (value % 2 != 0 || program[target].content == Content::Operand)
    return asNumber;
  return std::min<Bits>(asNumber, isNear ? 10.5 : 14.5);
}

Bits Costs::text(Position at) const {
  const auto low = static_cast<Byte>(program[at].value);
  const auto high = static_cast<Byte>(program[at].value >> 8);
  const Bits cost = characterCost(low) + characterCost(high);
  if (low == high && isPrintable(low) &&
      program[at - 2].value == program[at].value)
    return 2.5;
  // A letter is usually of the same case and alphabet as the one before.
  if (low >= 'A' && high >= 'A' && low / 040 == high / 040 && high != 0377)
    return cost - (low >= 0300 ? 4 : 2);
  return cost;
}

Bits Costs::radix50(Position at) const {
  const Word value = program[at].value;
  if (value == 0)
    return 4;
  if (isFileNamePart(value))
    return 3;
  const std::string name = unpackRadix50(value);
  if (llvm::StringRef(name).rtrim().find_first_of(" ?%") !=
      llvm::StringRef::npos)
    return forbidden;
  Bits cost = 0;
  for (const char character : name)
    cost += llvm::isAlpha(character) ? letterCost(character) + 0.1
            : character == ' '       ? 3.5
                                     : 7.5;
  return cost;
}

} // namespace fanfold::recover

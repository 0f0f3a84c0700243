#include "fanfold/ISA/Instruction.h"

#include <algorithm>

namespace fanfold {
namespace {

/// Each instruction owns one run of consecutive words, so the runs' first
/// words, sorted, are all that decoding needs.
struct Run {
  Word first;
  Opcode opcode;
};

constexpr auto runs = [] {
  std::array<Run, instructions.size()> sorted{};
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    const Instruction &instruction = instructions[i];
    sorted[i] = {static_cast<Word>(instruction.value &
                                   ~operandMask(instruction.operands)),
                 static_cast<Opcode>(i)};
  }
  std::sort(sorted.begin(), sorted.end(),
            [](Run a, Run b) { return a.first < b.first; });
  return sorted;
}();

Operands operandsOf(Word word) {
  std::optional<Opcode> opcode = decodeOpcode(word);
  return opcode ? instructionFor(*opcode).operands : Operands::None;
}

/// The registers that an instruction uses without naming them.
ReadsAndWrites impliedRegisters(Opcode opcode, Word word) {
  using enum Opcode;
  constexpr unsigned sp = 1U << stackPointer;
  constexpr unsigned r0ToR5 = 077;
  const unsigned odd = 1U << ((word >> 6 & 7) | 1);
  const Instruction &instruction = instructionFor(opcode);
  if (instruction.feature == Feature::Cis)
    return {r0ToR5, r0ToR5};
  switch (opcode) {
  case Mul:
    return {0, odd};
  case Div:
  case Ashc:
    return {odd, odd};
  case Mfpt:
  case Tstset:
    return {0, 1};
  case Wrtlck:
    return {1, 0};
  case Mark:
    return {1U << 5, 1U << 5 | sp};
  case Mfpi:
  case Mfpd:
  case Mtpi:
  case Mtpd:
    return {sp, sp};
  default:
    const bool usesStack = instruction.flow == FlowKind::Call ||
                           instruction.flow == FlowKind::Trap ||
                           instruction.flow == FlowKind::Return;
    return usesStack ? ReadsAndWrites{sp, sp} : ReadsAndWrites{};
  }
}

} // namespace

std::optional<Opcode> decodeOpcode(Word word) {
  // HALT is 0, so some run always starts at or below the word.
  const Run &run = *(std::ranges::upper_bound(runs, word, {}, &Run::first) - 1);
  if (!instructionFor(run.opcode).matches(word))
    return std::nullopt;
  return run.opcode;
}

llvm::SmallVector<GeneralOperand, 2> generalOperands(Word word) {
  using enum Operands;
  const std::optional<Opcode> opcode = decodeOpcode(word);
  if (!opcode)
    return {};
  const Instruction &instruction = instructionFor(*opcode);
  llvm::SmallVector<GeneralOperand, 2> found;
  unsigned words = 0;
  auto add = [&](unsigned position, unsigned bits) {
    const OperandCode code = OperandCode::fromBits(bits);
    found.push_back({code, instruction.access[position],
                     code.hasExtraWord() ? ++words : 0});
  };
  switch (instruction.operands) {
  case SourceDestination:
    add(0, word >> 6);
    add(1, word);
    break;
  case RegisterDestination:
    add(0, word >> 6 & 7);
    add(1, word);
    break;
  case SourceRegister:
    add(0, word);
    add(1, word >> 6 & 7);
    break;
  case Register:
    add(0, word & 7);
    break;
  case RegisterBackward:
    add(0, word >> 6 & 7);
    break;
  case Destination:
  case IntegerAccumulator:
    add(0, word);
    break;
  case AccumulatorInteger:
    add(1, word);
    break;
  case FloatDestination:
  case FloatAccumulator:
  case AccumulatorFloat:
    if (OperandCode::fromBits(word).mode != 0)
      add(instruction.operands == AccumulatorFloat ? 1 : 0, word);
    break;
  default:
    break;
  }
  return found;
}

ReadsAndWrites registersOf(Word word) {
  const std::optional<Opcode> opcode = decodeOpcode(word);
  if (!opcode)
    return {};
  ReadsAndWrites registers = impliedRegisters(*opcode, word);
  for (const GeneralOperand &operand : generalOperands(word)) {
    const auto [mode, reg] = operand.code;
    if (mode != 0 || isRead(operand.access))
      registers.read |= 1U << reg;
    if (mode == 0 ? isWritten(operand.access) : mode >= 2 && mode <= 5)
      registers.written |= 1U << reg;
  }
  constexpr unsigned allButPc = (1U << programCounter) - 1;
  return {registers.read & allButPc, registers.written & allButPc};
}

ReadsAndWrites conditionCodesOf(Word word) {
  const std::optional<Opcode> opcode = decodeOpcode(word);
  if (!opcode)
    return {};
  const Instruction &instruction = instructionFor(*opcode);
  if (instruction.operands == Operands::ConditionCodes)
    return {0, word & 017U};
  constexpr std::string_view names = "NZVC";
  ReadsAndWrites codes;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (instruction.codesTested.find(names[i]) != std::string_view::npos)
      codes.read |= 010U >> i;
    if (instruction.codesSet[i] != '-')
      codes.written |= 010U >> i;
  }
  return codes;
}

FlowKind flowOf(Word word) {
  constexpr Word popPc = 012607;
  const std::optional<Opcode> opcode = decodeOpcode(word);
  if (!opcode)
    return FlowKind::Illegal;
  if (word == popPc)
    return FlowKind::Return;
  const FlowKind flow = instructionFor(*opcode).flow;
  for (const auto &[code, access, wordIndex] : generalOperands(word)) {
    if (code.mode == 0 && access == OperandAccess::Address)
      return FlowKind::Illegal;
    if (flow == FlowKind::Next && code.bits() == programCounter &&
        isWritten(access))
      return FlowKind::Jump;
  }
  return flow;
}

unsigned instructionLength(Word word) {
  using enum Operands;
  unsigned low = OperandCode::fromBits(word).hasExtraWord();
  switch (operandsOf(word)) {
  case SourceDestination:
    return 1 + low + OperandCode::fromBits(word >> 6).hasExtraWord();
  case Destination:
  case RegisterDestination:
  case SourceRegister:
  case FloatDestination:
  case FloatAccumulator:
  case AccumulatorFloat:
  case IntegerAccumulator:
  case AccumulatorInteger:
    return 1 + low;
  default:
    return 1;
  }
}

std::optional<Word> branchTarget(Word word, Word address) {
  switch (operandsOf(word)) {
  case Operands::Branch:
    return static_cast<Word>(address + 2 + 2 * static_cast<std::int8_t>(word));
  case Operands::RegisterBackward:
    return static_cast<Word>(address + 2 - 2 * (word & 077));
  default:
    return std::nullopt;
  }
}

} // namespace fanfold

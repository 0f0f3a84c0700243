// Mistakes still generate as many words as DEC's assembler would, which keeps
// the passes in step.

#include "Emit/InstructionEncoder.h"

#include "fanfold/Support/Octal.h"

using llvm::StringRef;

namespace fanfold::assembler {

Word InstructionEncoder::field(const Operand &operand, Word largest,
                               StringRef what) {
  Word value = operand.value.offset;
  if (!operand.value.isAbsolute() && !operand.value.isUndefined())
    report.error(Flag::Addressing, operand.range,
                 what + " of " + operation.spelling + " must be a constant");
  else if (value > largest)
    report.error(Flag::Truncation, operand.range,
                 what + " of " + operation.spelling + " is " + octal(value, 1) +
                     ", but can be at most " + octal(largest, 1));
  return value & largest;
}

void InstructionEncoder::generateExtraWord(const Operand &operand) {
  if (operand.extra == Operand::Extra::Word)
    emitter.word(operand.value);
  else if (operand.extra == Operand::Extra::Displacement)
    emitter.displacement(operand.value);
}

/// `low` is the general operand in bits 5-0.
void InstructionEncoder::generate(unsigned word, const Operand &low) {
  emitter.word({static_cast<Word>(word | low.code.bits())});
  generateExtraWord(low);
}

/// DEC's Z flag: the models disagree on when they step a register.
void InstructionEncoder::checkSourceRegister(OperandCode source,
                                             OperandCode destination) {
  bool isStepped =
      destination.mode >= AutoIncrement && destination.mode < Indexed;
  if (source.mode == RegisterMode &&
      ((isStepped && destination.reg == source.reg) ||
       (source.reg == programCounter && destination.mode >= Indexed)))
    report.warning(Warning::ModelDependent, operation.spelling,
                   "models differ on whether the source register is read "
                   "before or after the destination changes it; use two "
                   "instructions");
}

void InstructionEncoder::checkJump(const Instruction &instruction,
                                   OperandCode target) {
  if (target.mode == AutoIncrement &&
      (instructionFor(Opcode::Jmp).matches(instruction.value) ||
       instructionFor(Opcode::Jsr).matches(instruction.value)))
    report.warning(Warning::ModelDependent, operation.spelling,
                   "models differ on whether this jumps before or after "
                   "stepping the register; use another addressing mode");
}

void InstructionEncoder::generateTrap(Word opcode, const Operand &code) {
  // DEC lists a constant's as one word, and the rest as two bytes.
  if (Word number = code.value.offset;
      code.value.isConstant() && (number <= 0377 || number >= 0177400))
    return emitter.word({static_cast<Word>(opcode | (number & 0377))});
  if (code.value.isConstant() && report.toleratesSlips())
    field(code, 0377, "the code");
  emitter.byte(code.value, code.range);
  emitter.byte({static_cast<Word>(opcode >> 8)});
}

void InstructionEncoder::notePositions(const Instruction &instruction,
                                       const OperandPair &operands,
                                       const Value &start) {
  using enum PositionChecker::Anchor;
  positions.noteInstruction(instruction, start);
  bool isTransfer =
      instruction.flow == FlowKind::Jump || instruction.flow == FlowKind::Call;
  for (const auto &[code, extra, value, range] : operands)
    if (code.mode == Indexed && code.reg != programCounter)
      positions.noteAnchor(value, isTransfer ? Jumped : Taken);
    else if (code.bits() == immediateOperand)
      positions.noteAnchor(value, Taken);
  if (instruction.flow == FlowKind::Call || instruction.flow == FlowKind::Trap)
    positions.noteAnchor(emitter.here(), AfterCall);
  else if (instruction.value == instructionFor(Opcode::Add).value &&
           operands[1].code.bits() == programCounter)
    positions.noteAnchor(emitter.here(), Jumped);
}

void InstructionEncoder::reportMissing(const Instruction &instruction) {
  const std::string advice = adviceFor(*model, instruction.feature);
  report.error(Flag::OutOfContext, operation.spelling,
               "the " + modelName(*model) + " has no " + instruction.mnemonic +
                   " instruction; it is found on " +
                   modelsWith(instruction.feature) + ", so avoid it" +
                   (advice.empty() ? "" : " or " + advice));
}

void InstructionEncoder::generate(const Instruction &instruction,
                                  const OperandPair &operands) {
  const auto &[first, second] = operands;
  Word opcode = instruction.value;
  switch (instruction.operands) {
  case Operands::None:
  case Operands::ConditionCodes:
    return emitter.word({opcode});
  case Operands::Destination:
  case Operands::FloatDestination:
    checkJump(instruction, first.code);
    return generate(opcode, first);
  case Operands::SourceDestination:
  case Operands::RegisterDestination:
    if (opcode == instructionFor(Opcode::Jsr).value)
      checkJump(instruction, second.code);
    else
      checkSourceRegister(first.code, second.code);
    emitter.word({static_cast<Word>(opcode | first.code.bits() << 6 |
                                    second.code.bits())});
    generateExtraWord(first);
    return generateExtraWord(second);
  case Operands::SourceRegister:
    return generate(opcode | second.code.reg << 6, first);
  case Operands::FloatAccumulator:
  case Operands::IntegerAccumulator:
    return generate(opcode | field(second, 3, "the accumulator") << 6, first);
  case Operands::AccumulatorFloat:
  case Operands::AccumulatorInteger:
    return generate(opcode | field(first, 3, "the accumulator") << 6, second);
  case Operands::Register:
    return generate(opcode, first);
  case Operands::Branch:
    return branches.encode({instruction, opcode, first.value, first.range});
  case Operands::RegisterBackward:
    opcode |= first.code.reg << 6;
    return branches.encode({instruction, opcode, second.value, second.range});
  case Operands::Priority:
    return generate(opcode | field(first, 7, "the priority"), {});
  case Operands::Count:
    return generate(opcode | field(first, 077, "the count"), {});
  case Operands::TrapCode:
    return generateTrap(opcode, first);
  }
}

} // namespace fanfold::assembler

#include "RegisterEffects.h"

#include "fanfold/ISA/Instruction.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

using OperandList = llvm::ArrayRef<GeneralOperand>;

constexpr unsigned r0ToR5 = 077;

bool isGeneralRegister(OperandCode code) { return code.bits() < stackPointer; }

/// Returns the registers that the instruction reads, although a program that
/// has not set them may still be right.
unsigned readInVain(Opcode opcode, OperandList operands) {
  using enum Opcode;
  if (operands.empty() || !isGeneralRegister(operands.back().code))
    return 0;
  const unsigned reg = operands.back().code.reg;
  // Programs shift bits into a register, to collect them or to keep the carry.
  if (opcode == Ashc)
    return 1U << reg | 1U << (reg | 1);
  const bool cancels = llvm::is_contained({Sub, Xor, Bic, Bicb, Mov}, opcode) &&
                       operands.front().code.bits() == reg;
  return cancels || llvm::is_contained({Rol, Ror, Rolb, Rorb}, opcode)
             ? 1U << reg
             : 0;
}

bool isPoll(Opcode opcode, OperandList operands) {
  using enum Opcode;
  return llvm::is_contained({Tst, Tstb, Cmp, Cmpb, Bit, Bitb}, opcode) &&
         llvm::count_if(operands,
                        [](const GeneralOperand &operand) {
                          return operand.code.bits() != immediateOperand;
                        }) == 1 &&
         llvm::any_of(operands, [](const GeneralOperand &operand) {
           return isGeneralRegister(operand.code);
         });
}

bool altersStack(const GeneralOperand &operand) {
  const auto [mode, reg] = operand.code;
  if (reg != stackPointer)
    return false;
  return mode == 0 ? operand.access == OperandAccess::Read
                   : mode != 4 && isWritten(operand.access);
}

/// Recognises the instructions that move a whole register to or from memory.
void findMove(Opcode opcode, OperandList operands, RegisterEffects &effects) {
  using Kind = RegisterEffects::Kind;
  constexpr Word push = 046;
  constexpr Word pop = 026;
  if (opcode != Opcode::Mov && opcode != Opcode::Jsr && opcode != Opcode::Rts)
    return;
  const OperandCode first = operands.front().code;
  const OperandCode last = operands.back().code;
  if (isGeneralRegister(last) &&
      (opcode == Opcode::Rts || first.bits() == pop)) {
    effects.kind = Kind::Restore;
    effects.moved = last.reg;
  } else if (isGeneralRegister(first) && last.mode != 0 &&
             last.reg != first.reg) {
    effects.kind =
        opcode == Opcode::Jsr || last.bits() == push ? Kind::Save : Kind::Store;
    effects.moved = first.reg;
    effects.used &= ~(1U << first.reg);
  }
}

} // namespace

RegisterEffects registerEffectsOf(Word word) {
  const std::optional<Opcode> opcode = decodeOpcode(word);
  if (!opcode)
    return {};
  const auto operands = generalOperands(word);
  const ReadsAndWrites registers = registersOf(word);
  RegisterEffects effects;
  effects.used = registers.read & r0ToR5 & ~readInVain(*opcode, operands);
  effects.written = registers.written & r0ToR5;
  effects.inspected = effects.used & ~effects.written;
  for (const GeneralOperand &operand : operands)
    if (operand.code.mode != 0)
      effects.inspected &= ~(1U << operand.code.reg);
  effects.altersStack = llvm::any_of(operands, altersStack);
  if (isPoll(*opcode, operands))
    effects.kind = RegisterEffects::Kind::Poll;
  findMove(*opcode, operands, effects);
  return effects;
}

} // namespace fanfold

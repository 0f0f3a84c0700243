// Calls the visitor's member for an instruction of the ISA's table. The
// interpreter's members execute it; those of the fast path's decoder choose a
// handler.
#pragma once

#include "Cpu/Alu.h"
#include "Cpu/InstructionSet.h"
#include "Cpu/Kb11Div.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Sim/Processor.h"

namespace fanfold {

constexpr OperandCode destinationOf(Word word) {
  return OperandCode::fromBits(word);
}
constexpr OperandCode sourceOf(Word word) {
  return OperandCode::fromBits(word >> 6);
}

/// The trap that EMT, TRAP, BPT or IOT makes; nothing for other instructions.
constexpr std::optional<TrapCause> trapMadeBy(std::optional<Opcode> opcode) {
  switch (opcode.value_or(Opcode::Halt)) {
  case Opcode::Emt:
    return TrapCause::Emt;
  case Opcode::Trap:
    return TrapCause::Trap;
  case Opcode::Bpt:
    return TrapCause::Bpt;
  case Opcode::Iot:
    return TrapCause::Iot;
  default:
    return std::nullopt;
  }
}

template <typename Visitor>
void dispatchSingleOperand(Opcode opcode, Visitor &visitor) {
  using enum Opcode;
  switch (opcode) {
  case Clr:
    return visitor.template singleOperand<alu::Clr<Word>>();
  case Clrb:
    return visitor.template singleOperand<alu::Clr<Byte>>();
  case Com:
    return visitor.template singleOperand<alu::Com<Word>>();
  case Comb:
    return visitor.template singleOperand<alu::Com<Byte>>();
  case Inc:
    return visitor.template singleOperand<alu::Inc<Word>>();
  case Incb:
    return visitor.template singleOperand<alu::Inc<Byte>>();
  case Dec:
    return visitor.template singleOperand<alu::Dec<Word>>();
  case Decb:
    return visitor.template singleOperand<alu::Dec<Byte>>();
  case Neg:
    return visitor.template singleOperand<alu::Neg<Word>>();
  case Negb:
    return visitor.template singleOperand<alu::Neg<Byte>>();
  case Adc:
    return visitor.template singleOperand<alu::Adc<Word>>();
  case Adcb:
    return visitor.template singleOperand<alu::Adc<Byte>>();
  case Sbc:
    return visitor.template singleOperand<alu::Sbc<Word>>();
  case Sbcb:
    return visitor.template singleOperand<alu::Sbc<Byte>>();
  case Tst:
    return visitor.template singleOperand<alu::Tst<Word>>();
  case Tstb:
    return visitor.template singleOperand<alu::Tst<Byte>>();
  case Ror:
    return visitor.template singleOperand<alu::Ror<Word>>();
  case Rorb:
    return visitor.template singleOperand<alu::Ror<Byte>>();
  case Rol:
    return visitor.template singleOperand<alu::Rol<Word>>();
  case Rolb:
    return visitor.template singleOperand<alu::Rol<Byte>>();
  case Asr:
    return visitor.template singleOperand<alu::Asr<Word>>();
  case Asrb:
    return visitor.template singleOperand<alu::Asr<Byte>>();
  case Asl:
    return visitor.template singleOperand<alu::Asl<Word>>();
  case Aslb:
    return visitor.template singleOperand<alu::Asl<Byte>>();
  case Swab:
    return visitor.template singleOperand<alu::Swab>();
  case Sxt:
    return visitor.template singleOperand<alu::Sxt>();
  case Jmp:
    return visitor.jmp();
  default:
    return visitor.control(opcode);
  }
}

template <typename Visitor>
void dispatchDoubleOperand(Opcode opcode, OperandCode source,
                           Visitor &visitor) {
  using enum Opcode;
  switch (opcode) {
  case Mov:
    return visitor.template doubleOperand<alu::Mov<Word>>(source);
  case Movb:
    return visitor.template doubleOperand<alu::Mov<Byte>>(source);
  case Cmp:
    return visitor.template doubleOperand<alu::Cmp<Word>>(source);
  case Cmpb:
    return visitor.template doubleOperand<alu::Cmp<Byte>>(source);
  case Bit:
    return visitor.template doubleOperand<alu::Bit<Word>>(source);
  case Bitb:
    return visitor.template doubleOperand<alu::Bit<Byte>>(source);
  case Bic:
    return visitor.template doubleOperand<alu::Bic<Word>>(source);
  case Bicb:
    return visitor.template doubleOperand<alu::Bic<Byte>>(source);
  case Bis:
    return visitor.template doubleOperand<alu::Bis<Word>>(source);
  case Bisb:
    return visitor.template doubleOperand<alu::Bis<Byte>>(source);
  case Add:
    return visitor.template doubleOperand<alu::Add>(source);
  default:
    return visitor.template doubleOperand<alu::Sub>(source);
  }
}

template <typename Visitor>
void dispatchOther(Opcode opcode, Word word, Visitor &visitor) {
  using enum Opcode;
  switch (opcode) {
  case Xor:
    return visitor.template doubleOperand<alu::Xor>({0, sourceOf(word).reg});
  case Mul:
    return visitor.template extended<alu::Mul>();
  case Div:
    return visitor.template extended<alu::Div>();
  case Ash:
    return visitor.template extended<alu::Ash>();
  case Ashc:
    return visitor.template extended<alu::Ashc>();
  case Sob:
    return visitor.sob();
  case Jsr:
    return visitor.jsr();
  case Rts:
    return visitor.rts();
  case Ccc:
  case Scc:
    return visitor.changeCodes();
  case Bpt:
  case Iot:
  case Emt:
  case Trap:
    return visitor.trapInstruction(*trapMadeBy(opcode),
                                   instructionFor(opcode).vector);
  case Rti:
  case Rtt:
    return visitor.returnFromTrap(opcode);
  default:
    return visitor.control(opcode);
  }
}

template <typename Visitor>
void dispatch(Word word, InstructionSet &set, Visitor &visitor) {
  const std::optional<Opcode> opcode = set.identify(word);
  if (!opcode)
    return visitor.reserved();
  if (word >= instructionFor(Opcode::Cfcc).value)
    return visitor.floatingPoint(opcode);
  if (opcode == Opcode::Div && set.traits.dividesInPlace)
    return visitor.template extended<alu::Kb11Div>();
  switch (instructionFor(*opcode).operands) {
  case Operands::Destination:
    return dispatchSingleOperand(*opcode, visitor);
  case Operands::SourceDestination:
    return dispatchDoubleOperand(*opcode, sourceOf(word), visitor);
  case Operands::Branch:
    return visitor.branch();
  default:
    return dispatchOther(*opcode, word, visitor);
  }
}

} // namespace fanfold

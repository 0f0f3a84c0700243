// Executes one instruction the way the hardware does: reference by reference,
// so that an abort leaves registers and memory just as far along as it would on
// the real machine.
#pragma once

#include "Exec/Dispatch.h"
#include "Exec/Interpret.h"

namespace fanfold::interpreter {

using Space = Processor::Space;

/// Where an operand is, once its addressing mode has been worked through.
struct Operand {
  Register *reg = nullptr; ///< If null, it is in memory.
  Reference reference = {};
  /// Mode 2's register, and what was added to it.
  std::uint8_t incremented = 0;
  std::uint8_t increment = 0;

  bool isOddByte() const { return reference.isByte && reference.address & 1; }
};

class Interpreter {
public:
  explicit Interpreter(Cpu &cpu) : cpu(cpu), r(cpu.r) {}

  Interpreted step();

  // What dispatch() calls.

  template <typename Op> void doubleOperand(OperandCode sourceSpecifier) {
    using Value = typename Op::Value;
    const Operand from = locate(sourceSpecifier, sizeof(Value));
    spent += from.isOddByte() ? time->ifOddSource : 0;
    Word source = load(from);
    const Operand to = locateDestination(sizeof(Value));
    if (from.reg && cpu.traits.readsSourceRegisterLate)
      source = *from.reg;
    update<Op>(to, [source](ConditionCodes &codes, Value destination) {
      return Op::apply(codes, static_cast<Value>(source), destination);
    });
  }
  template <typename Op> void singleOperand() {
    update<Op>(locateDestination(sizeof(typename Op::Value)), Op::apply);
  }
  template <typename Op> void extended() {
    const Word source = load(locateDestination(2));
    spent += time->shift.of(source);
    Op::apply(cpu.codes, r, sourceOf(ir).reg, source);
  }
  void branch() {
    const ConditionCodes seen = {cpu.codes.exact,
                                 cpu.isCarryHidden ? 0 : cpu.codes.c};
    if (alu::branches(seen, alu::branchCondition(ir)))
      takeBranch(cpu.instructionPc);
  }
  void sob() {
    Register &counter = r[sourceOf(ir).reg];
    counter -= 1;
    if (counter != 0)
      takeBranch(r[programCounter] - 2);
  }
  void changeCodes() { alu::changeCodes(cpu.codes, ir); }
  void trapInstruction(TrapCause cause, Word vector) {
    cpu.request(Pending::Instruction, cpu.trapFor(cause, vector));
  }
  void reserved();
  void jmp();
  void jsr();
  void rts();
  void returnFromTrap(Opcode opcode);
  void floatingPoint(std::optional<Opcode> opcode);
  void control(Opcode opcode);

private:
  // Operands.cpp: addressing modes, and what an abort leaves.
  Operand locate(OperandCode specifier, unsigned bytes);
  Operand locateDestination(unsigned bytes);
  Word load(const Operand &operand, Use use = Use::Read);
  void store(const Operand &operand, Word value, ConditionCodes codes);
  bool isAbortAmong(BusErrors errors) const;
  void undoIncrementIf(BusErrors errors, const Operand &operand);

  template <typename Op, typename Apply>
  void update(const Operand &operand, Apply apply) {
    spent += operand.isOddByte() ? time->ifOddDestination : 0;
    const Word old = Op::use == Use::Write ? 0 : load(operand, Op::use);
    ConditionCodes codes = cpu.codes;
    const auto result = apply(codes, static_cast<typename Op::Value>(old));
    if (Op::use != Use::Read && !operand.reg)
      return store(operand, result, codes);
    if (Op::use != Use::Read)
      alu::storeInRegister<Op>(*operand.reg, result);
    cpu.codes = codes;
  }

  // Floating.cpp: the FP11 and the FIS.
  void fis(Opcode opcode);
  fp::Packed loadWords(Operand operand, unsigned words);
  void storeWords(Operand operand, unsigned words, fp::Packed value);

  // Transfers.cpp: jumps, calls and returns.
  void takeBranch(Word from) {
    r[programCounter] = *branchTarget(ir, from);
    spent += time->ifTaken;
  }
  std::optional<Word> jumpTarget();
  void mark();

  // Control.cpp: the PSW, other modes' spaces, and the machine as a whole.
  Operand locateInPreviousMode();
  void moveFromPrevious();
  void moveToPrevious();
  Reference statusByte() const;
  void moveFromStatus();
  void moveToStatus();
  void interlocked(Opcode opcode);
  void callSupervisor();

  Cpu &cpu;
  Registers &r;
  Word ir = 0; ///< The instruction register.
  const InstructionTime *time = nullptr;
  std::int64_t spent = 0; ///< In nanoseconds.
  bool halted = false;
  bool defersTrace = false;
};

} // namespace fanfold::interpreter

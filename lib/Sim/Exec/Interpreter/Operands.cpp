// Addressing modes, worked through in the hardware's order.

#include "Interpreter.h"

namespace fanfold::interpreter {

Operand Interpreter::locate(OperandCode specifier, unsigned bytes) {
  const auto [mode, reg] = specifier;
  if (mode == 0)
    return {&r[reg]};
  const bool isDeferred = mode & 1 && mode != 1;
  const int step = isDeferred || (bytes == 1 && reg >= stackPointer)
                       ? 2
                       : static_cast<int>(bytes);
  Reference reference = cpu.dataAt(r[reg]);
  if (mode >= 6) {
    const Word index = cpu.fetch();
    reference.address = index + r[reg];
  } else if (mode >= 4) {
    cpu.stepRegister(reg, -step);
    reference.address = r[reg];
  } else if (mode >= 2) {
    cpu.stepRegister(reg, step);
  }
  if (reg == programCounter && mode < 6) {
    reference.space = Space::Instruction;
    reference.isFetch = true;
  }
  reference.isHeldToStackLimit = reg == stackPointer &&
                                 cpu.mode() == kernelMode &&
                                 cpu.traits.stackCheckedModes >> mode & 1;
  if (isDeferred)
    reference = cpu.dataAt(cpu.read(reference));
  reference.isByte = bytes == 1;
  return {nullptr, reference, static_cast<std::uint8_t>(reg),
          static_cast<std::uint8_t>(mode == 2 ? step : 0)};
}

bool Interpreter::isAbortAmong(BusErrors errors) const {
  const TrapCause cause = cpu.abort->trap.cause;
  return (cause == TrapCause::OddAddress && errors.oddAddress) ||
         (cause == TrapCause::MissingMemory && errors.missingMemory);
}

void Interpreter::undoIncrementIf(BusErrors errors, const Operand &operand) {
  if (cpu.abort && isAbortAmong(errors))
    cpu.abort->r[operand.incremented] -= operand.increment;
}

Word Interpreter::load(const Operand &operand, Use use) {
  if (operand.reg)
    return *operand.reg;
  if (cpu.abort)
    return 0;
  const Word value = cpu.read(operand.reference, use);
  undoIncrementIf(cpu.traits.incrementsAfterRead, operand);
  return value;
}

Operand Interpreter::locateDestination(unsigned bytes) {
  Operand operand = locate(destinationOf(ir), bytes);
  operand.reference.isDestination = true;
  return operand;
}

/// The condition codes change only if the write succeeds, and was not to them.
void Interpreter::store(const Operand &operand, Word value,
                        ConditionCodes codes) {
  if (cpu.abort)
    return;
  cpu.codesWereWritten = false;
  if (operand.reg)
    *operand.reg = value;
  else
    cpu.write(operand.reference, value);
  undoIncrementIf(cpu.traits.incrementsAfterWrite, operand);
  if (!cpu.codesWereWritten)
    cpu.codes = codes;
}

} // namespace fanfold::interpreter

// The fast path's handlers for what an operating system does: changes of the
// PSW, traps and their returns, and moves to and from another mode's space.
#pragma once

#include "AnyOperand.h"
#include "FastHandlers.h"

namespace fanfold::fast {

/// Goes on at `pc` after an instruction that has loaded the whole PSW. That may
/// have chosen another address space, or let an interrupt in.
[[gnu::always_inline]] inline Budget
proceedWithStatus(Cpu &cpu, AddressSpace &space, const Slot *slot,
                  Budget budget, Word pc, bool isRecorded = false) {
  AddressSpace &after = space.fastPath.currentSpace();
  // Leaving records the last instruction in MMR2, unless the caller has.
  const Slot *done = isRecorded ? nullptr : after.slotAt(space.addressOf(slot));
  const Slot *next = after.slotAt(pc);
  pay(budget, slot->cost);
  if (cpu.wouldInterrupt(cpu.status)) [[unlikely]]
    space.fastPath.mustEnd = true;
  else if (!isSpent(budget)) [[likely]]
    return next->handler(cpu, after, next, budget, done);
  return leave(cpu, after, next, budget, done);
}

[[gnu::noinline]] inline Budget loadStatus(Cpu &cpu, AddressSpace &space,
                                           const Slot *slot, Budget budget,
                                           Word status, Word pc) {
  if (psw::modeOf(status) != cpu.mode())
    space.leaveOut(slot);
  cpu.setPsw(status);
  return proceedWithStatus(cpu, space, slot, budget, pc);
}

/// Loads the PSW, if that leaves the mode and registers as they are and makes
/// no trace trap or interrupt due.
[[gnu::always_inline]] inline bool changeStatus(Cpu &cpu, Word status) {
  constexpr Word mustStay = psw::currentMode | psw::registerSet | psw::trace;
  if ((status & ~psw::codes) != cpu.status) [[unlikely]] {
    status &= cpu.traits.pswMask;
    if ((status ^ cpu.status) & mustStay || cpu.wouldInterrupt(status))
      return false;
    cpu.status = status & ~psw::codes;
  }
  cpu.codes.setBits(status);
  return true;
}

/// MOV, BIS or BIC to the PSW's address, or MTPS where that needs none.
template <typename Op, Mode mode, bool isAddressed>
Budget toStatus(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget,
                const Slot * /*previous*/) {
  using Value = typename Op::Value;
  Operand<mode, Value, Use::Read> source(slot->source);
  if (!(isAddressed ? space.writable.reachesPsw : cpu.mode() == kernelMode) ||
      !source.find(cpu, space)) [[unlikely]]
    return decline(cpu, space, slot, budget);
  const Word old = cpu.psw();
  ConditionCodes overwritten;
  const Value result =
      Op::apply(overwritten, source.load(cpu), static_cast<Value>(old));
  const Word status = mergeBits(old, result, Value(~0));
  const bool isDone = changeStatus(cpu, status);
  if (!isDone && !space.fastPath.mayLoad(status)) [[unlikely]]
    return decline(cpu, space, slot, budget);
  source.step(cpu);
  pay(budget, source.ifOdd(slot->operation.ifOddSource));
  const Word nextPc = slot->operation.nextPc;
  if (!isDone)
    return loadStatus(cpu, space, slot, budget, status, nextPc);
  return proceed(cpu, space, slot, space.slotAt(nextPc), budget);
}

/// MOV from the PSW's address, or MFPS where that needs none.
template <typename Op, Mode mode, bool isAddressed>
Budget fromStatus(Cpu &cpu, AddressSpace &space, const Slot *slot,
                  Budget budget, const Slot * /*previous*/) {
  using Value = typename Op::Value;
  Operand<mode, Value, Use::Write> operand(slot->destination);
  if ((isAddressed && !space.readable.reachesPsw) || !operand.find(cpu, space))
      [[unlikely]]
    return decline(cpu, space, slot, budget);
  operand.step(cpu);
  pay(budget, operand.ifOdd(slot->operation.ifOddDestination));
  operand.template store<Op>(
      cpu, Op::apply(cpu.codes, static_cast<Value>(cpu.psw()), 0));
  return proceed(cpu, space, slot, space.slotAt(slot->operation.nextPc),
                 budget);
}

/// SPL holds interrupts off for one more instruction, which matters only if one
/// is due, or a timer may be about to make it so.
inline Budget setPriority(Cpu &cpu, AddressSpace &space, const Slot *slot,
                          Budget budget, const Slot * /*previous*/) {
  const Word status =
      mergeBits(cpu.status, slot->operation.opcode << 5, psw::priority);
  if (cpu.mode() != kernelMode || cpu.wouldInterrupt(status) ||
      instructionsLeft(budget) == 1) [[unlikely]]
    return decline(cpu, space, slot, budget);
  cpu.status = status;
  return proceed(cpu, space, slot, slot + 1, budget);
}

/// EMT, TRAP, BPT or IOT.
inline Budget trapInstruction(Cpu &cpu, AddressSpace &space, const Slot *slot,
                              Budget budget, const Slot * /*previous*/) {
  const Word before = cpu.status;
  if (!space.fastPath.enterHandler(slot->trap.vector, slot->trap.returnAddress))
      [[unlikely]]
    return decline(cpu, space, slot, budget);
  // Translated code can change only the condition codes here.
  if (cpu.status != before)
    space.leaveOut(slot);
  return proceedWithStatus(cpu, space, slot, budget, cpu.pc());
}

/// Small machines emulate the instructions that they lack by this trap. Unlike
/// that of an EMT, it is recorded by memory management.
inline Budget reserved(Cpu &cpu, AddressSpace &space, const Slot *slot,
                       Budget budget, const Slot * /*previous*/) {
  if (!space.fastPath.enterHandler(slot->trap.vector, slot->trap.returnAddress))
      [[unlikely]]
    return decline(cpu, space, slot, budget);
  cpu.instructionPc = space.addressOf(slot);
  cpu.mmu.beginInstruction(cpu.instructionPc);
  cpu.mmu.beginTrap(slot->trap.vector);
  return proceedWithStatus(cpu, space, slot, budget, cpu.pc(), true);
}

inline Budget returnFromTrap(Cpu &cpu, AddressSpace &space, const Slot *slot,
                             Budget budget, const Slot * /*previous*/) {
  const Word top = cpu.r[stackPointer];
  unsigned pc = 0;
  unsigned popped = 0;
  if (!readWord(space, top, pc) ||
      !readWord(space, static_cast<Word>(top + 2), popped) || pc & 1)
      [[unlikely]]
    return decline(cpu, space, slot, budget);
  const Word status = psw::afterReturn(cpu.status, popped);
  const bool isDone = changeStatus(cpu, status);
  if (!isDone && !space.fastPath.mayLoad(status)) [[unlikely]]
    return decline(cpu, space, slot, budget);
  cpu.r[stackPointer] += 4;
  if (!isDone)
    return loadStatus(cpu, space, slot, budget, status, pc);
  return proceed(cpu, space, slot, space.slotAt(pc), budget);
}

/// Finds the operand of MFPI or its kin, if it is a register or in plain RAM.
template <Use use>
bool findInPreviousSpace(Cpu &cpu, AddressSpace &space, const Slot *slot,
                         AnyOperand<Word, use> &operand) {
  const unsigned previous = psw::previousModeOf(cpu.status);
  // The maps of blocks describe D space, where there is one.
  const bool isData = slot->operation.opcode & 0100000;
  return (isData || !cpu.mmu.hasDataSpace(previous)) &&
         operand.find(cpu, space,
                      space.fastPath.cache.space(cpu.mmu, previous)) &&
         !operand.isDevice();
}

/// Returns the previous mode's SP if that is the operand, and otherwise null.
inline Register *previousStackPointer(Cpu &cpu, const Slot *slot) {
  const Slot::Operand &field = slot->destination;
  return field.mode == Mode::Register && field.reg == stackPointer
             ? &cpu.stackPointerOf(psw::previousModeOf(cpu.status))
             : nullptr;
}

inline Budget moveFromPrevious(Cpu &cpu, AddressSpace &space, const Slot *slot,
                               Budget budget, const Slot * /*previous*/) {
  AnyOperand<Word, Use::Read> operand(slot->destination);
  const Word top = cpu.r[stackPointer] - 2;
  Cell *pushed = nullptr;
  if (!findInPreviousSpace(cpu, space, slot, operand) ||
      !findCell<Word, Use::Write>(space, top, pushed)) [[unlikely]]
    return decline(cpu, space, slot, budget);
  const Register *sp = previousStackPointer(cpu, slot);
  *pushed = cpu.codes.test<Word>(sp ? *sp : operand.loadUnlessDevice(cpu));
  operand.step(cpu);
  cpu.r[stackPointer] = top;
  return proceed(cpu, space, slot,
                 slot + 1 + extraWords(slot->destination.mode), budget);
}

inline Budget moveToPrevious(Cpu &cpu, AddressSpace &space, const Slot *slot,
                             Budget budget, const Slot * /*previous*/) {
  AnyOperand<Word, Use::Write> operand(slot->destination);
  unsigned value = 0;
  if (!findInPreviousSpace(cpu, space, slot, operand) ||
      !readWord(space, cpu.r[stackPointer], value)) [[unlikely]]
    return decline(cpu, space, slot, budget);
  cpu.r[stackPointer] += 2;
  operand.step(cpu);
  cpu.codes.test<Word>(value);
  if (Register *sp = previousStackPointer(cpu, slot))
    *sp = value;
  else
    operand.store<alu::Mov<Word>>(cpu, value);
  return proceed(cpu, space, slot,
                 slot + 1 + extraWords(slot->destination.mode), budget);
}

} // namespace fanfold::fast

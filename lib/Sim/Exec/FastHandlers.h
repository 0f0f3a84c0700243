// The fast path: one small function for each operation and pair of addressing
// modes. A handler does its instruction and then calls the next slot's handler,
// which an optimising compiler turns into a jump. The budget that counts the
// instructions also bounds the depth of the calls where it does not.
//
// A handler never aborts. If anything is out of
// the ordinary it declines: it returns with nothing changed and the PC at its
// own instruction, and the interpreter does that one.
#pragma once

#include "FastOperands.h"
#include "FastPath.h"

#include <utility>

namespace fanfold::fast {

/// Leaves the fast path, with `slot` as the next instruction.
[[gnu::noinline]] inline Budget leave(Cpu &cpu, AddressSpace &space,
                                      const Slot *slot, Budget budget,
                                      const Slot *previous) {
  cpu.r[programCounter] = space.addressOf(slot);
  if (previous) {
    cpu.instructionPc = space.addressOf(previous);
    cpu.mmu.beginInstruction(cpu.instructionPc);
  }
  return budget;
}

/// Nothing asks which instruction ran last before the interpreter has fetched
/// this one, so a handler need not keep hold of it.
[[gnu::noinline, gnu::cold]] inline Budget
decline(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget) {
  return leave(cpu, space, slot, budget, nullptr);
}

/// Counts the instruction that is `done`, and goes on to the `next`.
[[gnu::always_inline]] inline Budget proceed(Cpu &cpu, AddressSpace &space,
                                             const Slot *done, const Slot *next,
                                             Budget budget) {
  pay(budget, done->cost);
  if (isSpent(budget)) [[unlikely]]
    return leave(cpu, space, next, budget, done);
  return next->handler(cpu, space, next, budget, done);
}

/// Counts the instruction that is `done`, and leaves the fast path.
inline Budget finish(Cpu &cpu, AddressSpace &space, const Slot *done,
                     const Slot *next, Budget budget) {
  pay(budget, done->cost);
  return leave(cpu, space, next, budget, done);
}

/// The handler for an operation that has found an operand outside plain RAM.
/// It is in FastDevices.h.
template <typename Op>
Budget withDevice(Cpu &cpu, AddressSpace &space, const Slot *slot,
                  Budget budget);

template <typename Op, Mode from, Mode to>
Budget doubleOperand(Cpu &cpu, AddressSpace &space, const Slot *slot,
                     Budget budget, const Slot * /*previous*/) {
  Operand<from, typename Op::Value, Use::Read> source(slot->source);
  if (!source.find(cpu, space)) [[unlikely]]
    return withDevice<Op>(cpu, space, slot, budget);
  const auto value = source.load(cpu);
  source.step(cpu);
  Operand<to, typename Op::Value, Op::use> destination(slot->destination);
  if (!destination.find(cpu, space)) [[unlikely]] {
    source.step(cpu, -1);
    return withDevice<Op>(cpu, space, slot, budget);
  }
  destination.step(cpu);
  pay(budget, source.ifOdd(slot->operation.ifOddSource) +
                  destination.ifOdd(slot->operation.ifOddDestination));
  destination.template store<Op>(
      cpu, Op::apply(cpu.codes, value, destination.load(cpu)));
  return proceed(cpu, space, slot, slot + 1 + extraWords(from) + extraWords(to),
                 budget);
}

template <typename Op, Mode mode>
Budget singleOperand(Cpu &cpu, AddressSpace &space, const Slot *slot,
                     Budget budget, const Slot * /*previous*/) {
  Operand<mode, typename Op::Value, Op::use> operand(slot->destination);
  if (!operand.find(cpu, space)) [[unlikely]]
    return withDevice<Op>(cpu, space, slot, budget);
  operand.step(cpu);
  pay(budget, operand.ifOdd(slot->operation.ifOddDestination));
  operand.template store<Op>(cpu, Op::apply(cpu.codes, operand.load(cpu)));
  return proceed(cpu, space, slot, slot + 1 + extraWords(mode), budget);
}

template <typename Op, Mode mode>
Budget extended(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget,
                const Slot * /*previous*/) {
  Operand<mode, Word, Use::Read> operand(slot->destination);
  if (!operand.find(cpu, space)) [[unlikely]]
    return decline(cpu, space, slot, budget);
  operand.step(cpu);
  const Word value = operand.load(cpu);
  if constexpr (std::is_same_v<Op, alu::Ash> || std::is_same_v<Op, alu::Ashc>)
    pay(budget, slot->shift.of(value));
  Op::apply(cpu.codes, cpu.r, slot->source.reg, value);
  return proceed(cpu, space, slot, slot + 1 + extraWords(mode), budget);
}

/// MOV or ADD from the PC, whose value has become an immediate source.
template <typename Op, Mode mode>
Budget fromPc(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget,
              const Slot * /*previous*/) {
  Operand<mode, Word, Op::use> operand(slot->destination);
  if (!operand.find(cpu, space)) [[unlikely]]
    return decline(cpu, space, slot, budget);
  operand.step(cpu);
  operand.template store<Op>(
      cpu, Op::apply(cpu.codes, slot->source.word, operand.load(cpu)));
  return proceed(cpu, space, slot, slot + 1 + extraWords(mode), budget);
}

/// MOV or ADD to the PC.
template <typename Op, Mode mode>
Budget toPc(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget,
            const Slot * /*previous*/) {
  Operand<mode, Word, Use::Read> source(slot->source);
  if (!source.find(cpu, space) || source.load(cpu) & 1) [[unlikely]]
    return decline(cpu, space, slot, budget);
  const Word pc =
      Op::apply(cpu.codes, source.load(cpu), slot->operation.nextPc);
  source.step(cpu);
  return proceed(cpu, space, slot, space.slotAt(pc), budget);
}

[[gnu::always_inline]] inline Budget
takeBranch(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget) {
  pay(budget, slot->transfer.ifTaken);
  return proceed(cpu, space, slot, slot->target(), budget);
}

template <unsigned condition>
Budget branch(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget,
              const Slot * /*previous*/) {
  if (alu::branches(cpu.codes, condition))
    return takeBranch(cpu, space, slot, budget);
  return proceed(cpu, space, slot, slot + 1, budget);
}

inline Budget sob(Cpu &cpu, AddressSpace &space, const Slot *slot,
                  Budget budget, const Slot * /*previous*/) {
  Register &counter = cpu.r[slot->source.reg];
  counter -= 1;
  if (counter != 0)
    return takeBranch(cpu, space, slot, budget);
  return proceed(cpu, space, slot, slot + 1, budget);
}

inline Budget changeCodes(Cpu &cpu, AddressSpace &space, const Slot *slot,
                          Budget budget, const Slot * /*previous*/) {
  alu::changeCodes(cpu.codes, slot->operation.opcode);
  return proceed(cpu, space, slot, slot + 1, budget);
}

template <Mode mode>
Budget jmp(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget,
           const Slot * /*previous*/) {
  unsigned target = 0;
  if (!findAddress<mode>(cpu, space, slot->destination, 2, target) ||
      target & 1) [[unlikely]]
    return decline(cpu, space, slot, budget);
  stepRegister<mode>(cpu, slot->destination, 2);
  return proceed(cpu, space, slot, space.slotAt(target), budget);
}

/// Pushes a JSR's linkage register, if the stack is plain.
template <bool linksPc>
[[gnu::always_inline]] inline bool link(Cpu &cpu, AddressSpace &space,
                                        const Slot *slot) {
  const Word top = cpu.r[stackPointer] - 2;
  Cell *cell = nullptr;
  if (!findCell<Word, Use::Write>(space, top, cell)) [[unlikely]]
    return false;
  cpu.r[stackPointer] = top;
  if constexpr (linksPc)
    *cell = slot->transfer.returnAddress;
  else
    *cell =
        std::exchange(cpu.r[slot->source.reg], slot->transfer.returnAddress);
  return true;
}

template <bool linksPc>
Budget jsrDirect(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget,
                 const Slot * /*previous*/) {
  if (!link<linksPc>(cpu, space, slot)) [[unlikely]]
    return decline(cpu, space, slot, budget);
  return proceed(cpu, space, slot, slot->target(), budget);
}

template <Mode mode, bool linksPc>
Budget jsr(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget,
           const Slot * /*previous*/) {
  unsigned target = 0;
  if (!findAddress<mode>(cpu, space, slot->destination, 2, target) ||
      target & 1) [[unlikely]]
    return decline(cpu, space, slot, budget);
  stepRegister<mode>(cpu, slot->destination, 2);
  if (!link<linksPc>(cpu, space, slot)) [[unlikely]] {
    stepRegister<mode>(cpu, slot->destination, 2, -1);
    return decline(cpu, space, slot, budget);
  }
  return proceed(cpu, space, slot, space.slotAt(target), budget);
}

template <bool linksPc>
Budget rts(Cpu &cpu, AddressSpace &space, const Slot *slot, Budget budget,
           const Slot * /*previous*/) {
  unsigned popped = 0;
  if (!readWord(space, cpu.r[stackPointer], popped)) [[unlikely]]
    return decline(cpu, space, slot, budget);
  unsigned target = popped;
  if constexpr (!linksPc)
    target = cpu.r[slot->source.reg];
  if (target & 1) [[unlikely]]
    return decline(cpu, space, slot, budget);
  cpu.r[stackPointer] += 2;
  if constexpr (!linksPc)
    cpu.r[slot->source.reg] = popped;
  return proceed(cpu, space, slot, space.slotAt(target), budget);
}

/// The handler for an FP11 instruction, from FastFloat.cpp. It has no mode if
/// its operand is an accumulator, or is absent.
Handler floatHandler(std::optional<Opcode> opcode, std::optional<Mode> mode);

} // namespace fanfold::fast

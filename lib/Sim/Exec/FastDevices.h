// The fast path's handlers for operations on a device's registers. Only those
// registers are used that the interpreter has used before, and found safe.
#pragma once

#include "AnyOperand.h"
#include "FastHandlers.h"

namespace fanfold::fast {

template <typename Op>
constexpr bool hasSource =
    !requires(ConditionCodes codes) { Op::apply(codes, 0); };

/// Returns false, with nothing changed, if an operand cannot be reached.
template <typename Op, Place from, Place to>
[[gnu::always_inline]] inline bool
operateOnDevice(Cpu &cpu, AddressSpace &space, const Slot *slot,
                Budget &budget) {
  using Value = typename Op::Value;
  AnyOperand<Value, Use::Read, from> source(slot->source);
  AnyOperand<Value, Op::use, to> destination(slot->destination);
  if (!source.find(cpu, space, space))
    return false;
  // The destination may step the source's register.
  const Value early = source.loadUnlessDevice(cpu);
  source.step(cpu);
  if (!destination.find(cpu, space, space)) {
    source.step(cpu, -1);
    return false;
  }
  destination.step(cpu);

  space.fastPath.setClock(budget);
  pay(budget, source.ifOdd(slot->operation.ifOddSource) +
                  destination.ifOdd(slot->operation.ifOddDestination));
  const Value value = source.isDevice() ? source.load(cpu) : early;
  const Value old = Op::use == Use::Write ? 0 : destination.load(cpu);
  if constexpr (hasSource<Op>)
    destination.template store<Op>(cpu, Op::apply(cpu.codes, value, old));
  else
    destination.template store<Op>(cpu, Op::apply(cpu.codes, old));
  return true;
}

[[gnu::always_inline]] inline Budget proceedAfterDevice(Cpu &cpu,
                                                        AddressSpace &space,
                                                        const Slot *slot,
                                                        Budget budget) {
  const Slot *next = space.slotAt(slot->operation.nextPc);
  if (space.fastPath.endsAfterDevice()) [[unlikely]]
    return finish(cpu, space, slot, next, budget);
  return proceed(cpu, space, slot, next, budget);
}

/// This takes the place of an instruction's own handler, which would first look
/// for the operand in RAM.
template <typename Op, Place from, Place to>
Budget expectingDevice(Cpu &cpu, AddressSpace &space, const Slot *slot,
                       Budget budget, const Slot *previous) {
  if (!operateOnDevice<Op, from, to>(cpu, space, slot, budget)) [[unlikely]]
    return space.details[slot - space.slots.data()].handler(cpu, space, slot,
                                                            budget, previous);
  return proceedAfterDevice(cpu, space, slot, budget);
}

template <typename Op>
[[gnu::noinline]] Budget withDevice(Cpu &cpu, AddressSpace &space,
                                    const Slot *slot, Budget budget) {
  if (!operateOnDevice<Op, Place::Any, Place::Any>(cpu, space, slot, budget))
    return decline(cpu, space, slot, budget);
  space.leaveOut(slot);
  const std::size_t index = slot - space.slots.data();
  if (Handler &handler = space.slots[index].handler;
      handler == space.details[index].handler) {
    const Place from = placeOf(slot->source.mode);
    const Place to = placeOf(slot->destination.mode);
    if (from == Place::Value && to == Place::Device)
      handler = expectingDevice<Op, Place::Value, Place::Device>;
    if constexpr (hasSource<Op>)
      if (from == Place::Device && to == Place::Value)
        handler = expectingDevice<Op, Place::Device, Place::Value>;
  }
  return proceedAfterDevice(cpu, space, slot, budget);
}

} // namespace fanfold::fast

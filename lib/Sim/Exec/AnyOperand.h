// An operand for the fast path's rarer handlers, which look at its addressing
// mode as they run. It may be a device's register. As in FastOperands.h,
// finding it changes nothing.
#pragma once

#include "FastOperands.h"

namespace fanfold::fast {

template <typename T, Use use> class AnyOperand {
public:
  explicit AnyOperand(const Slot::Operand &field) : field(field) {}

  /// A deferred mode's pointer is in `space`, and the operand is in `target`.
  [[gnu::always_inline]] bool find(const Cpu &cpu, const AddressSpace &space,
                                   const AddressSpace &target) {
    if (field.mode == Mode::Register || field.mode == Mode::Immediate)
      return true;
    if (!locate(cpu, space))
      return false;
    if (findCell<T, use>(target, address, cell, field.reg))
      return true;
    if (address < ioPage || address % sizeof(T) != 0)
      return false;
    const unsigned word = (address - ioPage) / 2;
    if ((use != Use::Write && !target.readable.reachesDevice[word]) ||
        !target.blocksFor(use, field.reg).reachesDevice[word])
      return false;
    device = cpu.bus.deviceAt(address);
    return true;
  }
  bool isDevice() const { return device != nullptr; }

  void step(Cpu &cpu, int direction = 1) const {
    if (change != 0)
      cpu.r[field.reg] += change * direction;
  }

  [[gnu::always_inline]] T loadUnlessDevice(const Cpu &cpu) const {
    if (cell)
      return static_cast<T>(*cell >> shift());
    return static_cast<T>(field.mode == Mode::Register ? cpu.r[field.reg]
                                                       : field.word);
  }
  [[gnu::always_inline]] T load(const Cpu &cpu) const {
    return device ? static_cast<T>(device->read(address & ~1U) >> shift())
                  : loadUnlessDevice(cpu);
  }

  template <typename Op>
  [[gnu::always_inline]] void store(Cpu &cpu, T value) const {
    const auto mask = static_cast<Word>(alu::allOnes<T> << shift());
    const auto shifted = static_cast<Word>(value << shift());
    if constexpr (use == Use::Read)
      return;
    else if (device)
      cpu.writeDevice(*device, address & ~1U, shifted, mask);
    else if (cell)
      *cell = mergeBits(*cell, shifted, mask);
    else
      alu::storeInRegister<Op>(cpu.r[field.reg], value);
  }

  /// `time` if this is a byte at an odd address.
  std::uint32_t ifOdd(std::uint32_t time) const {
    return sizeof(T) == 1 ? address % 2 * time : 0;
  }

private:
  [[gnu::always_inline]] bool locate(const Cpu &cpu,
                                     const AddressSpace &space) {
    const int bytes = sizeof(T) == 1 ? field.word : 2;
    if (field.mode == Mode::Index)
      return findAddress<Mode::Index>(cpu, space, field, bytes, address);
    if (field.mode == Mode::IndexDeferred)
      return findAddress<Mode::IndexDeferred>(cpu, space, field, bytes,
                                              address);
    if (field.mode == Mode::SteppedDeferred) {
      change = field.word == 0 ? 2 : -2;
      return findAddress<Mode::SteppedDeferred>(cpu, space, field, bytes,
                                                address);
    }
    if (field.mode != Mode::Deferred)
      change = field.mode == Mode::Increment ? bytes : -bytes;
    address = static_cast<Word>(cpu.r[field.reg] + std::min(change, 0));
    return true;
  }
  unsigned shift() const { return sizeof(T) == 1 ? address % 2 * 8 : 0; }

  const Slot::Operand &field;
  unsigned address = 0;
  int change = 0; ///< What the addressing mode adds to its register.
  Cell *cell = nullptr;
  Device *device = nullptr;
};

} // namespace fanfold::fast

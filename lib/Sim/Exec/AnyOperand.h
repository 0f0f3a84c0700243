// An operand for the fast path's rarer handlers, which look at its addressing
// mode as they run. It may be a device's register. As in FastOperands.h,
// finding it changes nothing.
#pragma once

#include "FastOperands.h"

namespace fanfold::fast {

/// What a handler knows of an operand beforehand.
enum class Place : std::uint8_t {
  Value,  ///< It is a general register or an immediate.
  Device, ///< It is a device's register, at (R), X(R) or @X(R).
  Any,
};

/// Returns the place of an operand in this mode, given that it is not in RAM.
constexpr Place placeOf(Mode mode) {
  if (mode == Mode::Register || mode == Mode::Immediate)
    return Place::Value;
  return mode == Mode::Deferred || mode >= Mode::Index ? Place::Device
                                                       : Place::Any;
}

template <typename T, Use use, Place place = Place::Any> class AnyOperand {
public:
  explicit AnyOperand(const Slot::Operand &field) : field(field) {}

  /// A deferred mode's pointer is in `space`, and the operand is in `target`.
  [[gnu::always_inline]] bool find(const Cpu &cpu, const AddressSpace &space,
                                   const AddressSpace &target) {
    if (place == Place::Value ||
        (place == Place::Any && placeOf(field.mode) == Place::Value))
      return true;
    if (!locate(cpu, space))
      return false;
    if (Cell *found = nullptr;
        place == Place::Any &&
        findCell<T, use>(target, address, found, field.reg)) {
      cell = found;
      return true;
    }
    device = target.blocksFor(use, field.reg).deviceAt(address);
    return device && address % sizeof(T) == 0 &&
           (use != Use::Modify || target.readable.deviceAt(address));
  }
  bool isDevice() const { return place == Place::Device || device != nullptr; }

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
    return isDevice() ? static_cast<T>(device->read(address & ~1U) >> shift())
                      : loadUnlessDevice(cpu);
  }

  template <typename Op>
  [[gnu::always_inline]] void store(Cpu &cpu, T value) const {
    const auto mask = static_cast<Word>(alu::allOnes<T> << shift());
    const auto shifted = static_cast<Word>(value << shift());
    if constexpr (use == Use::Read)
      return;
    else if (isDevice())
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
    address = cpu.r[field.reg];
    if (place == Place::Device || field.mode == Mode::Deferred)
      return true;
    if (field.mode == Mode::SteppedDeferred) {
      change = field.word == 0 ? 2 : -2;
      return findAddress<Mode::SteppedDeferred>(cpu, space, field, bytes,
                                                address);
    }
    change = field.mode == Mode::Increment ? bytes : -bytes;
    address = static_cast<Word>(address + std::min(change, 0));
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

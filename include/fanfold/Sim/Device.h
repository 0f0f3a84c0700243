// A device is a few registers in the I/O page. It attaches itself to the Bus,
// which calls it when the program touches a register, when one of its timers
// runs out, and on RESET. Addresses here are the 16-bit ones, such as 0177560.
//
// Each lives in one file of lib/Sim/Devices and has one line in DeviceSet.cpp.
// The rest of the simulator saves, restores and watches it through this class.
#pragma once

#include "fanfold/Support/Units.h"

#include "llvm/ADT/StringRef.h"

#include <any>
#include <vector>

namespace fanfold {

/// A device as a debugger lists it.
struct DeviceInfo {
  struct Register {
    llvm::StringRef name;
    Word address = 0;
  };
  llvm::StringRef name{};
  std::vector<Register> registers{};
  Word vector = 0; ///< 0 if it never interrupts.
  unsigned level = 0;
  Word control = 0; ///< The register whose bit 6 lets it interrupt, or 0.
};

class Device {
public:
  Device() = default;
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;
  virtual ~Device() = default;

  virtual DeviceInfo describe() const { return {}; }

  /// What the register at an even address holds, with no side effect.
  virtual Word peek(Word address) const = 0;

  /// A read by the program, for registers that notice being read.
  virtual Word read(Word address) { return peek(address); }

  /// Stores the bits of `value` that `mask` selects (0177777, 0377 or 0177400)
  /// in the register at an even address. A high byte arrives in the high half.
  virtual void write(Word address, Word value, Word mask) = 0;

  /// Whether using the register changes at most the device, its timers and its
  /// interrupt request. The fast path uses only such registers.
  virtual bool isSelfContained(Word /*address*/) const { return true; }

  /// The bus's INIT signal. Interrupt requests have already been withdrawn;
  /// timers are left running.
  virtual void reset() {}

  // These tell a program that is working, or waiting, from one that hangs.

  /// Whether something that the program started is yet to finish.
  virtual bool isBusy() const { return false; }
  /// Grows with each piece of work done, such as a character or a transfer.
  virtual std::uint64_t activity() const { return 0; }
  /// Whether the register changes merely because time passes.
  virtual bool changesWithTime(Word /*address*/) const { return false; }

  // These let a run go backwards. Timers and requests are saved by the Bus.

  virtual std::any save() const { return {}; }
  virtual void restore(const std::any & /*saved*/) {}
  /// The run is about to take a new course from here, so whatever was logged
  /// for replaying later moments no longer holds.
  virtual void forgetFuture() {}
};

/// A device that keeps all that changes in a run in one copyable value.
template <typename State> class DeviceWith : public Device {
public:
  std::any save() const final { return state; }
  void restore(const std::any &saved) final {
    state = *std::any_cast<State>(&saved);
  }

protected:
  explicit DeviceWith(State initial = {}) : state(std::move(initial)) {}

  State state;
};

/// `old` with the bits that `mask` selects taken from `value`.
constexpr Word mergeBits(Word old, Word value, Word mask) {
  return static_cast<Word>((old & ~mask) | (value & mask));
}

} // namespace fanfold

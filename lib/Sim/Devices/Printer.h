// The output side of the KL11 console. A character takes time to send, and one
// stored before the printer is ready replaces the one on its way. With the
// maintenance bit set, what is sent also comes back as if typed.
#pragma once

#include "Keyboard.h"
#include "fanfold/Sim/Console.h"

namespace fanfold {

struct PrinterState {
  ReadyFlag ready;
  bool maintenance = false;
  Byte buffer = 0;
  std::uint64_t printed = 0;
  std::uint64_t overruns = 0;
};

class Printer final : public DeviceWith<PrinterState> {
public:
  Printer(Bus &bus, Keyboard &keyboard, Console &console, unsigned perSecond)
      : DeviceWith({ReadyFlag(bus, 4, 064, true)}), bus(bus),
        keyboard(keyboard), console(console), perSecond(perSecond),
        timer(bus.addTimer([this] { finish(); })) {
    bus.attach(*this, statusAddress, 2);
  }

  /// Hears each character, in a replay too; the console gets it only once.
  void setListener(std::function<void(char)> hear) {
    listener = std::move(hear);
  }
  std::uint64_t overruns() const { return state.overruns; }

  /// Completes the character on its way, as happens after a halt too.
  void finish() {
    if (!isBusy())
      return;
    showPending();
    ++state.printed;
    bus.cancel(timer);
    state.ready.setReady(true);
    if (state.maintenance)
      keyboard.receive(state.buffer);
    if (listener)
      listener(character());
  }
  /// Keeps the character on its way, if any, for a while yet.
  void prolong(std::uint64_t instructions) {
    if (isBusy())
      bus.schedule(timer, instructions);
  }
  /// Shows the character on its way, and leaves the machine as it is.
  void showPending() {
    if (!isBusy() || state.printed < shown)
      return;
    shown = state.printed + 1;
    console.print(character());
  }

  DeviceInfo describe() const override {
    return state.ready.describe(
        "printer", statusAddress,
        {{"TPS", statusAddress}, {"TPB", statusAddress + 2}});
  }
  bool isBusy() const override { return !state.ready.isReady(); }
  std::uint64_t activity() const override { return state.printed; }
  void forgetFuture() override { shown = state.printed; }

  Word peek(Word address) const override {
    if (address != statusAddress)
      return 0;
    return state.ready.bits() | bitIf(state.maintenance, maintenanceBit);
  }

  void write(Word address, Word value, Word mask) override {
    if (!writesLowByte(mask))
      return;
    if (address == statusAddress) {
      state.maintenance = (value & maintenanceBit) != 0;
      state.ready.writeEnable(value);
      return;
    }
    if (!isBusy())
      bus.schedule(timer, characterTime(perSecond));
    else if (state.buffer != 0)
      ++state.overruns;
    state.buffer = static_cast<Byte>(value);
    state.ready.setReady(false);
  }

  void reset() override {
    state.maintenance = false;
    finish();
    state.ready.reset(true);
  }

private:
  static constexpr Word statusAddress = 0177564;
  static constexpr Word maintenanceBit = 4;

  char character() const { return static_cast<char>(state.buffer & 0177); }

  Bus &bus;
  Keyboard &keyboard;
  Console &console;
  unsigned perSecond;
  Bus::Timer timer;
  std::function<void(char)> listener;
  std::uint64_t shown = 0; ///< Characters that the console has been given.
};

} // namespace fanfold

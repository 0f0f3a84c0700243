// The line clock, which ticks 60 times a second. The KW11-L's monitor bit is
// worked out from the time, so a clock that may not interrupt needs no timer.
// The LSI-11's has no register: once it is switched on, it always interrupts.
#pragma once

#include "ReadyFlag.h"

namespace fanfold {

constexpr Delay tickTime = {instructionsPerSecond / 60,
                            nanosecondsPerSecond / 60};

struct LineClockState {
  std::uint64_t monitorSetAt = 0; ///< By Bus::deviceTime.
};

class LineClock final : public DeviceWith<LineClockState> {
public:
  LineClock(Bus &bus, bool hasRegister)
      : bus(bus), hasRegister(hasRegister),
        line(bus.addInterrupt(level, vector)),
        timer(bus.addTimer([this] { tick(); })) {
    if (hasRegister)
      bus.attach(*this, statusAddress, 1);
  }

  /// The switch on the front panel of a machine whose clock has no register.
  void switchOn() {
    if (!hasRegister)
      bus.schedule(timer, tickTime);
  }
  /// Is told how far off the next tick is whenever the program enables it.
  void setListener(std::function<void(Delay)> hear) {
    listener = std::move(hear);
  }
  /// False too while the processor's priority holds the last tick off.
  bool willInterrupt() const { return isEnabled() && !bus.isRequesting(line); }

  DeviceInfo describe() const override {
    if (!hasRegister)
      return {"line clock", {}, vector, level};
    return {
        "line clock", {{"LKS", statusAddress}}, vector, level, statusAddress};
  }
  bool changesWithTime(Word /*address*/) const override { return true; }

  Word peek(Word /*address*/) const override {
    return bitIf(bus.deviceTime() >= state.monitorSetAt, readyBit) |
           bitIf(isEnabled(), interruptEnableBit);
  }

  /// Unlike a character device, it requests at a tick and not on being enabled.
  void write(Word /*address*/, Word value, Word mask) override {
    if (!writesLowByte(mask))
      return;
    if ((value & readyBit) == 0)
      state.monitorSetAt = bus.deviceTime() + bus.lengthOf(timeToTick());
    if ((value & interruptEnableBit) == 0) {
      bus.cancel(timer);
      bus.setRequest(line, false);
    } else if (!isEnabled()) {
      bus.schedule(timer, timeToTick());
      if (listener)
        listener(timeToTick());
    }
  }

  void reset() override {
    bus.cancel(timer);
    state.monitorSetAt = 0;
  }

private:
  static constexpr Word statusAddress = 0177546;
  static constexpr Word vector = 0100;
  static constexpr unsigned level = 6;

  bool isEnabled() const { return bus.isScheduled(timer); }
  Delay timeToTick() const {
    return {tickTime.instructions - bus.now() % tickTime.instructions,
            tickTime.real - bus.elapsed() % tickTime.real};
  }
  void tick() {
    bus.setRequest(line, true);
    bus.schedule(timer, timeToTick());
  }

  Bus &bus;
  bool hasRegister;
  Bus::Interrupt line;
  Bus::Timer timer;
  std::function<void(Delay)> listener;
};

} // namespace fanfold

// The input side of the KL11 console: the Teletype's keyboard and its slow tape
// reader, which share one buffer. Setting bit 0 asks the reader for a frame.
#pragma once

#include "ReadyFlag.h"
#include "ThreadedTape.h"

namespace fanfold {

struct KeyboardState {
  ReadyFlag done;
  ThreadedTape tape;
  Byte buffer = 0;
  Byte pressed = 0;
  std::uint64_t polls = 0;
};

class Keyboard final : public DeviceWith<KeyboardState> {
public:
  Keyboard(Bus &bus, ByteView tape)
      : DeviceWith({ReadyFlag(bus, 4, 060, false), {tape}}), bus(bus),
        timer(bus.addTimer([this] { receive(state.tape.take()); })),
        keyTimer(bus.addTimer([this] { receive(state.pressed); })) {
    bus.attach(*this, statusAddress, 2);
  }

  /// A character that has not been read yet is lost.
  void receive(Byte character) {
    state.buffer = character;
    state.done.setReady(true);
  }
  /// From outside a run. The key arrives with the end of the next instruction,
  /// so the state between two instructions does not depend on who asks.
  void press(Byte key) {
    state.pressed = key;
    bus.schedule(keyTimer, 1);
  }
  ThreadedTape &tape() { return state.tape; }
  /// How often the program has looked for a key in vain.
  std::uint64_t polls() const { return state.polls; }
  bool holdsKey() const { return state.done.isReady(); }
  bool mayInterrupt() const { return state.done.isEnabled(); }

  DeviceInfo describe() const override {
    return state.done.describe(
        "keyboard", statusAddress,
        {{"TKS", statusAddress}, {"TKB", statusAddress + 2}});
  }
  bool isBusy() const override { return bus.isScheduled(timer); }
  std::uint64_t activity() const override { return state.tape.position; }

  Word peek(Word address) const override {
    if (address != statusAddress)
      return state.buffer;
    return state.done.bits() | bitIf(isBusy(), busyBit);
  }

  Word read(Word address) override {
    if (address != statusAddress)
      state.done.setReady(false);
    else if (!state.done.isReady() && !isBusy())
      ++state.polls;
    return peek(address);
  }

  void write(Word address, Word value, Word mask) override {
    if (address != statusAddress) {
      state.done.setReady(false);
      return;
    }
    if (!writesLowByte(mask))
      return;
    if ((value & goBit) != 0) {
      state.done.setReady(false);
      if (!state.tape.isAtEnd() && !isBusy())
        bus.schedule(timer, characterTime(10));
    }
    state.done.writeEnable(value);
  }

  void reset() override {
    bus.cancel(timer);
    state.done.reset(false);
  }

private:
  static constexpr Word statusAddress = 0177560;

  Bus &bus;
  Bus::Timer timer;
  Bus::Timer keyTimer;
};

} // namespace fanfold

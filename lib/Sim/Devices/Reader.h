// The PC11's fast tape reader. Setting bit 0 fetches one frame; an attempt to
// read past the end of the tape sets the error bit for good.
#pragma once

#include "ReadyFlag.h"
#include "ThreadedTape.h"

namespace fanfold {

struct ReaderState {
  ReadyFlag done;
  ThreadedTape tape;
  bool outOfTape;
  Byte buffer = 0;
};

class Reader final : public DeviceWith<ReaderState> {
public:
  Reader(Bus &bus, ByteView tape)
      : DeviceWith({ReadyFlag(bus, 4, 070, false), {tape}, tape.empty()}),
        bus(bus), timer(bus.addTimer([this] { finish(); })) {
    bus.attach(*this, statusAddress, 2);
  }

  ThreadedTape &tape() { return state.tape; }

  DeviceInfo describe() const override {
    return state.done.describe(
        "tape reader", statusAddress,
        {{"PRS", statusAddress}, {"PRB", statusAddress + 2}});
  }
  bool isBusy() const override { return bus.isScheduled(timer); }
  std::uint64_t activity() const override { return state.tape.position; }

  Word peek(Word address) const override {
    if (address != statusAddress)
      return state.buffer;
    return state.done.bits() | bitIf(state.outOfTape, errorBit) |
           bitIf(isBusy(), busyBit);
  }

  Word read(Word address) override {
    if (address != statusAddress)
      state.done.setReady(false);
    return peek(address);
  }

  void write(Word address, Word value, Word mask) override {
    if (address != statusAddress || !writesLowByte(mask))
      return;
    bool wasEnabled = state.done.isEnabled();
    bool go = (value & goBit) != 0;
    state.done.writeEnable(value);
    if (go) {
      state.done.setReady(false);
      state.buffer = 0;
    }
    if (state.outOfTape && (go || !wasEnabled))
      state.done.interrupt();
    else if (go && !isBusy())
      bus.schedule(timer, characterTime(300));
  }

  void reset() override {
    bus.cancel(timer);
    state.done.reset(false);
  }

private:
  static constexpr Word statusAddress = 0177550;

  void finish() {
    state.outOfTape = state.tape.isAtEnd();
    if (state.outOfTape) {
      state.done.interrupt();
      return;
    }
    state.buffer = state.tape.take();
    state.done.setReady(true);
  }

  Bus &bus;
  Bus::Timer timer;
};

} // namespace fanfold

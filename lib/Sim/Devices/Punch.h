// The PC11's fast punch. Its state holds only the length of the tape, so that a
// replay punches the same frames over the ones that are there.
#pragma once

#include "ReadyFlag.h"

namespace fanfold {

struct PunchState {
  ReadyFlag ready;
  std::size_t length = 0;
};

class Punch final : public DeviceWith<PunchState> {
public:
  explicit Punch(Bus &bus)
      : DeviceWith({ReadyFlag(bus, 4, 074, true)}), bus(bus),
        timer(bus.addTimer([this] { state.ready.setReady(true); })) {
    bus.attach(*this, statusAddress, 2);
  }

  ByteView tape() const { return ByteView(frames).take_front(state.length); }

  DeviceInfo describe() const override {
    return state.ready.describe(
        "punch", statusAddress,
        {{"PPS", statusAddress}, {"PPB", statusAddress + 2}});
  }
  bool isBusy() const override { return !state.ready.isReady(); }
  std::uint64_t activity() const override { return state.length; }

  Word peek(Word address) const override {
    if (address != statusAddress)
      return 0;
    return state.ready.bits() | bitIf(state.length == supply, errorBit);
  }

  void write(Word address, Word value, Word mask) override {
    if (!writesLowByte(mask))
      return;
    if (address == statusAddress) {
      state.ready.writeEnable(value);
      return;
    }
    if (state.length == supply) {
      state.ready.interrupt();
      return;
    }
    // A frame stored too soon takes the place of the one being punched.
    if (state.ready.isReady()) {
      frames.resize(std::max(frames.size(), ++state.length));
      state.ready.setReady(false);
      bus.schedule(timer, characterTime(50));
    }
    frames[state.length - 1] = static_cast<Byte>(value);
  }

  void reset() override {
    bus.cancel(timer);
    state.ready.reset(true);
  }

private:
  static constexpr Word statusAddress = 0177554;
  /// Frames of blank tape, after which the error bit is set.
  static constexpr std::size_t supply = std::size_t{8} << 20;

  Bus &bus;
  Bus::Timer timer;
  Bytes frames;
};

} // namespace fanfold

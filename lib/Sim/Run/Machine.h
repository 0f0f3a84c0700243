// A processor with its devices and its scripted dialogue: all of a run that is
// deterministic, and so all that a snapshot holds.
#pragma once

#include "Devices/DeviceSet.h"
#include "Dialogue.h"
#include "fanfold/Sim/Run.h"

namespace fanfold {

class Machine {
public:
  Machine(const Setup &setup, Console &console);

  Word pc() const;
  unsigned priority() const { return processor.psw() >> 5 & 7; }
  std::uint64_t now() const { return processor.bus().now(); }
  /// Grows whenever a device other than the clock does something.
  std::uint64_t activity() const {
    return devices.activity() + dialogue.state.typed;
  }
  /// Whether something other than the clock is yet to happen by itself.
  bool isBusy() const { return devices.isBusy() || dialogue.isTyping(); }

  struct Snapshot {
    Processor::Snapshot processor;
    DeviceSet::Snapshot devices;
    Dialogue::State dialogue;
  };
  Snapshot save() { return {processor.save(), devices.save(), dialogue.state}; }
  void restore(const Snapshot &saved);

  const Setup &setup;
  Processor processor;
  DeviceSet devices;
  Dialogue dialogue;
};

} // namespace fanfold

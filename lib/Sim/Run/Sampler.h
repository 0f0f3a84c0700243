// Makes an Observation of the machine. Whether a quiet program is in a closed
// loop can be told only by watching it, so such a look takes two visits.
#pragma once

#include "BootOperator.h"
#include "LoopDetector.h"

namespace fanfold {

class Sampler {
public:
  explicit Sampler(const BootOperator &boot)
      : boot(boot), machine(boot.machine) {}

  /// Returns nothing if observer() must first see LoopDetector::window more
  /// instructions.
  std::optional<Observation> look();
  Observer *observer() { return detector ? &*detector : nullptr; }

  /// Has the next quiet look watch for a loop, and later ones soon again.
  void examineSoon() {
    examineAt = 0;
    examineInterval = keyTime;
  }
  /// Watches for up to `instructions` whether the clock can ever change the
  /// program's course. The looks in the meantime tell little.
  void examineTicks(std::uint64_t instructions);
  /// The machine has been changed or wound back.
  void restart() {
    detector.reset();
    isExaminingTicks = false;
    examineAt = 0;
  }

private:
  void readCounters();
  Observation lookAtTicks();
  Observation observe(Progress progress, unsigned priority) const;

  const BootOperator &boot;
  const Machine &machine;

  std::optional<LoopDetector> detector;
  bool isExaminingTicks = false;
  std::uint64_t examineAt = 0;
  std::uint64_t examineInterval = keyTime;

  // The last look found these.
  std::uint64_t activity = 0;
  std::uint64_t polls = 0;
  std::uint64_t newPolls = 0;
  bool isQuiet = false;
  bool wasClockLive = false;
};

} // namespace fanfold

// Decides, from one observation after another, that a machine can never go on.
#pragma once

#include "Observation.h"
#include "fanfold/Sim/Run.h"

namespace fanfold {

class StallDetector {
public:
  // These times are in instructions.

  /// A loader that reads no tape for this long has been wrecked.
  static constexpr std::uint64_t loaderPatience = 1'000'000;
  /// A program that waits for a key after its input has ended, but whose clock
  /// runs, is first examined after this long.
  static constexpr std::uint64_t firstExamination = 4 * instructionsPerSecond;
  /// An operating system at its prompt keeps the time of day, so nothing can be
  /// proved of it. Its session is taken to be over after this long.
  static constexpr std::uint64_t spinningPatience =
      3600 * instructionsPerSecond;
  /// Time in WAIT is cheap to simulate, so this much more of it is allowed.
  static constexpr std::uint64_t waitingFactor = 25;

  /// Takes each observation that led neither to a key nor to a wait for one.
  std::optional<Stall> check(const Observation &seen, bool hasInputEnded);
  /// If such a program is due to be examined, gives the instructions to spend.
  std::optional<std::uint64_t> takeExamination();

  /// A key was typed, or the machine was changed: all that went before is void.
  void restart(std::uint64_t now) {
    activeAt = judgedAt = now;
    idleTime = spentIdle = 0;
    examineAfter = firstExamination;
  }

private:
  std::uint64_t activeAt = 0; ///< When a device last did something.
  std::uint64_t judgedAt = 0; ///< When progress was last known.
  std::uint64_t idleTime = 0;
  std::uint64_t spentIdle = 0; ///< Time in WAIT counts for less in this.
  std::uint64_t examineAfter = firstExamination;
};

} // namespace fanfold

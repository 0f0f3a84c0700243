#include "StallDetector.h"

namespace fanfold {

std::optional<Stall> StallDetector::check(const Observation &seen,
                                          bool hasInputEnded) {
  if (!seen.isQuiet)
    restart(seen.now);
  if (seen.isLoading && !seen.isListening &&
      seen.now - activeAt >= loaderPatience)
    return Stall::Loop;
  if (seen.awaitsCommand && seen.isListening && !seen.isKeyboardTaken &&
      hasInputEnded)
    return Stall::CommandsEnded;
  if (seen.progress == Progress::Unknown)
    return std::nullopt;
  const std::uint64_t interval = seen.now - std::exchange(judgedAt, seen.now);
  if (seen.progress == Progress::Working) {
    // A look that happens to fall in the clock's handler must not undo it all.
    idleTime -= std::min(idleTime, 8 * interval);
    return std::nullopt;
  }
  const bool wantsKey = seen.isListening && !seen.isTypeAhead;
  if (seen.isTicking) {
    idleTime += wantsKey && hasInputEnded ? interval : 0;
    return wantsKey && seen.progress == Progress::TicksInVain
               ? std::optional(Stall::OnlyClockTicks)
               : std::nullopt;
  }
  if (wantsKey)
    return Stall::InputEnded;
  return seen.isInWait ? Stall::Wait : Stall::Loop;
}

/// Each examination is longer than the last, so that a loop of any length is
/// found in the end, and yet they take a fixed share of the run.
std::optional<std::uint64_t> StallDetector::takeExamination() {
  if (idleTime < examineAfter)
    return std::nullopt;
  examineAfter = 2 * idleTime;
  return idleTime / 64;
}

} // namespace fanfold

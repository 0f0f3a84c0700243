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
    spentIdle = std::min(spentIdle, idleTime);
    return std::nullopt;
  }
  const bool wantsKey = seen.isListening && !seen.isTypeAhead;
  if (seen.isTicking) {
    if (!wantsKey || !hasInputEnded)
      return std::nullopt;
    idleTime += interval;
    spentIdle += seen.isInWait ? interval / waitingFactor : interval;
    if (seen.progress == Progress::TicksInVain)
      return Stall::OnlyClockTicks;
    return spentIdle >= spinningPatience ? std::optional(Stall::LongIdle)
                                         : std::nullopt;
  }
  if (wantsKey)
    return Stall::InputEnded;
  return seen.isInWait ? Stall::Wait : Stall::Loop;
}

/// Each examination is longer than the last, so that short loops are found at
/// once and long ones in the end.
std::optional<std::uint64_t> StallDetector::takeExamination() {
  constexpr std::uint64_t longestExamination = 2'000'000;
  if (idleTime < examineAfter || examineAfter > 128 * longestExamination)
    return std::nullopt;
  examineAfter = 2 * idleTime;
  return std::min(idleTime / 64, longestExamination);
}

} // namespace fanfold

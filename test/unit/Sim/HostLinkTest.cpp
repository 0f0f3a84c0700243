// When keys are typed, when a run counts as stalled, and how it is paced.

#include "../../../lib/Sim/Run/KeyFeeder.h"
#include "../../../lib/Sim/Run/Pacer.h"
#include "../../../lib/Sim/Run/StallDetector.h"

#include <gtest/gtest.h>

namespace fanfold {
namespace {

using namespace std::chrono_literals;

Observation waitingAt(std::uint64_t now) {
  return {.now = now,
          .progress = Progress::AwaitsOutside,
          .isQuiet = true,
          .isListening = true};
}

/// With the keyboard's interrupt enabled, but never idle.
Observation workingAt(std::uint64_t now) {
  return {.now = now, .progress = Progress::Working, .isListening = true};
}

std::optional<Byte> offer(KeyFeeder &feeder, const Observation &seen) {
  feeder.note(seen);
  return feeder.take(seen);
}

TEST(KeyFeeder, HoldsAKeyUntilTheProgramWaitsAgain) {
  KeyFeeder feeder;
  feeder.add(Bytes{'A', 'B'}, false);
  EXPECT_EQ(offer(feeder, waitingAt(keyTime)), 'A');
  EXPECT_EQ(offer(feeder, workingAt(100'000'000)), std::nullopt);
  EXPECT_EQ(offer(feeder, waitingAt(100'020'000)), 'B');
  EXPECT_EQ(offer(feeder, waitingAt(100'040'000)), std::nullopt);
}

TEST(KeyFeeder, TypesAtIntervalsForAProgramThatNeverWaits) {
  KeyFeeder feeder;
  feeder.add(Bytes{'A', '\r', 'B'}, false);
  std::vector<std::uint64_t> times;
  for (std::uint64_t now = 0; !feeder.isEmpty(); now += keyTime)
    if (offer(feeder, workingAt(now)))
      times.push_back(now);
  EXPECT_EQ(times,
            (std::vector<std::uint64_t>{5'000'000, 5'200'000, 10'200'000}));
}

TEST(KeyFeeder, PassesAPersonsKeyAtOnceButNotThoseBehindIt) {
  KeyFeeder feeder;
  feeder.add(Bytes{3, 'X'}, true);
  EXPECT_EQ(offer(feeder, workingAt(keyTime)), 3);
  EXPECT_EQ(offer(feeder, workingAt(2 * keyTime)), std::nullopt);
}

TEST(KeyFeeder, LeavesATakenKeyboardAlone) {
  KeyFeeder feeder;
  feeder.add(Bytes{'A'}, true);
  Observation seen = waitingAt(keyTime);
  seen.isKeyboardTaken = true;
  EXPECT_EQ(offer(feeder, seen), std::nullopt);
}

TEST(KeyFeeder, TypesForgottenKeysFirst) {
  KeyFeeder feeder;
  feeder.add(Bytes{'B'}, false);
  feeder.restart(0, Bytes{'A'});
  EXPECT_EQ(offer(feeder, waitingAt(keyTime)), 'A');
}

TEST(StallDetector, NamesWhatTheProgramIsStuckIn) {
  Observation seen = waitingAt(keyTime);
  EXPECT_EQ(StallDetector().check(seen, true), Stall::InputEnded);
  seen.isListening = false;
  EXPECT_EQ(StallDetector().check(seen, true), Stall::Loop);
  seen.isInWait = true;
  EXPECT_EQ(StallDetector().check(seen, true), Stall::Wait);
  seen.progress = Progress::Unknown;
  EXPECT_EQ(StallDetector().check(seen, true), std::nullopt);
}

TEST(StallDetector, LooksForProofThatAClockOnlyCounts) {
  StallDetector detector;
  Observation seen = waitingAt(0);
  seen.isTicking = true;
  unsigned examinations = 0;
  for (; seen.now < 1000 * instructionsPerSecond; seen.now += keyTime) {
    ASSERT_EQ(detector.check(seen, true), std::nullopt);
    examinations += detector.takeExamination().has_value();
  }
  EXPECT_EQ(examinations, 8U);
  seen.progress = Progress::TicksInVain;
  EXPECT_EQ(detector.check(seen, true), Stall::OnlyClockTicks);
}

TEST(StallDetector, WithoutProofGivesAClockAnHourOrADayInWait) {
  const auto hoursAllowed = [](bool isInWait) {
    StallDetector detector;
    Observation seen = waitingAt(0);
    seen.isTicking = true;
    seen.isInWait = isInWait;
    while (detector.check(seen, true) != Stall::LongIdle)
      seen.now += instructionsPerSecond;
    return seen.now / instructionsPerSecond / 3600;
  };
  EXPECT_EQ(hoursAllowed(false), 1U);
  EXPECT_EQ(hoursAllowed(true), 25U);
}

TEST(StallDetector, GivesUpOnALoaderThatReadsNoTape) {
  StallDetector detector;
  Observation seen{.now = StallDetector::loaderPatience - 1,
                   .progress = Progress::Working,
                   .isQuiet = true,
                   .isLoading = true};
  EXPECT_EQ(detector.check(seen, true), std::nullopt);
  ++seen.now;
  EXPECT_EQ(detector.check(seen, true), Stall::Loop);
}

TEST(Pacer, KeepsToSimulatedTimeThoughTheHostOversleeps) {
  Pacer pacer;
  pacer.restart(7'000'000);
  EXPECT_EQ(pacer.dueTime(17'000'000, 1s), 1010ms);
  EXPECT_EQ(pacer.dueTime(27'000'000, 1015ms), 1020ms);
}

TEST(Pacer, DoesNotMakeUpALongStop) {
  Pacer pacer;
  pacer.dueTime(0, 1s);
  EXPECT_EQ(pacer.dueTime(10'000'000, 60s), 60s - Pacer::maxLag);
  EXPECT_EQ(pacer.dueTime(1'010'000'000, 60s), 61s - Pacer::maxLag);
}

} // namespace
} // namespace fanfold

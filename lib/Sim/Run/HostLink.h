// The link between a running machine and the host's console. It visits the
// machine at fixed instruction counts, so input from a file or pipe gives the
// same run every time. A visit may type a key, or find that the machine has
// stalled. One that must wait, for a key or for real time, stays open and is
// taken up again by the next call.
#pragma once

#include "KeyFeeder.h"
#include "Pacer.h"
#include "Sampler.h"
#include "StallDetector.h"

namespace fanfold {

class HostLink {
public:
  HostLink(const BootOperator &boot, Console &console)
      : isPaced(boot.machine.setup.realtime), boot(boot), machine(boot.machine),
        console(console), sampler(boot) {}

  std::uint64_t nextVisit() const { return std::min(visitAt, glanceAt); }
  /// Must be shown the instructions up to the next visit, if not null.
  Observer *observer() { return sampler.observer(); }

  struct Outcome {
    Event event = Event::Arrived;
    std::optional<Byte> key{};
  };
  Outcome visit();
  /// After Event::Idle.
  IdleWait idleWait() const;
  /// After Event::Stuck.
  Stall stall() const { return foundStall; }

  /// Starts afresh at the present time, with `keys` to be typed again.
  void restart(ByteView keys);

  /// From now on, a program that does nothing but poll the keyboard gets its
  /// next key without waiting for a visit. A short test is mostly such waits.
  void typePromptly();

  /// Whether the run is held to real time. It may change between visits.
  bool isPaced;

private:
  using HostTime = std::chrono::microseconds;
  struct Visit {
    Observation seen;
    HostTime paceUntil{};
    /// Until when to wait for input, if any is to be read at all.
    std::optional<HostTime> listenUntil{};
  };

  void glanceAfter(std::uint64_t instructions);
  Outcome glance();
  bool awaitsKey(const Observation &seen) const;
  Visit plan(const Observation &seen);
  std::optional<HostTime> listeningTime(const Observation &seen);
  void readInput();
  Outcome conclude(const Observation &seen);

  const BootOperator &boot;
  const Machine &machine;
  Console &console;
  Sampler sampler;
  KeyFeeder feeder;
  Pacer pacer;
  StallDetector stallDetector;

  std::optional<Visit> open;
  std::uint64_t visitAt = keyTime;
  std::uint64_t flushAt = 0;
  /// A glance looks only at how often the keyboard has been polled.
  std::uint64_t glanceAt = Bus::never;
  std::uint64_t glanceInterval = 0;
  std::uint64_t pollsAtGlance = 0;
  bool hasInputEnded = false;
  bool hasEscaped = false;
  bool isPipeSlow = false;
  Stall foundStall = Stall::Loop;
};

} // namespace fanfold

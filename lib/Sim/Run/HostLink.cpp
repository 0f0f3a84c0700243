#include "HostLink.h"

#include "Devices/Keyboard.h"

namespace fanfold {
namespace {

using namespace std::chrono_literals;

/// Instructions between the system calls that flush output and look for the
/// escape key, and between visits in a run that keeps real time.
constexpr std::uint64_t flushInterval = 1'000'000;
constexpr std::uint64_t realtimeInterval = 4'000;
constexpr std::uint64_t shortestGlance = 256;
/// A loop that polls at least once in this many instructions does no real work.
constexpr std::uint64_t idlePollInterval = 32;

/// Long enough for the process that fills a pipe to get started.
constexpr std::chrono::microseconds pipePatience = 250ms;
constexpr std::chrono::microseconds forever =
    std::chrono::microseconds::max() / 2;
constexpr std::chrono::microseconds longestWait = 1h;
/// In a plain run, the line clock advances by this much between two visits.
constexpr std::chrono::microseconds visitLength(keyTime * 1'000'000 /
                                                instructionsPerSecond);

} // namespace

void HostLink::restart(ByteView keys) {
  const std::uint64_t now = machine.now();
  sampler.restart();
  feeder.restart(now, keys);
  pacer.restart(machine.processor.bus().elapsed());
  stallDetector.restart(now);
  open.reset();
  visitAt = now + keyTime;
  flushAt = now;
  if (glanceInterval != 0)
    typePromptly();
}

void HostLink::typePromptly() { glanceAfter(shortestGlance); }

void HostLink::glanceAfter(std::uint64_t instructions) {
  glanceInterval = instructions;
  glanceAt = machine.now() + instructions;
  pollsAtGlance = machine.devices.keyboard->polls();
}

/// While the program works, the glances come ever less often.
HostLink::Outcome HostLink::glance() {
  const Keyboard &keyboard = *machine.devices.keyboard;
  const std::uint64_t polls = keyboard.polls() - pollsAtGlance;
  const bool isIdle = polls * idlePollInterval >= glanceInterval &&
                      !keyboard.holdsKey() && !machine.isBusy() &&
                      machine.dialogue.isOver();
  glanceAfter(isIdle ? shortestGlance : std::min(2 * glanceInterval, keyTime));
  if (!isIdle)
    return {};
  readInput();
  if (feeder.isEmpty()) {
    glanceAt = Bus::never;
    return {};
  }
  const Observation seen{.now = machine.now(),
                         .progress = Progress::AwaitsOutside,
                         .isListening = true};
  sampler.restart();
  feeder.note(seen);
  return conclude(seen);
}

HostLink::Outcome HostLink::visit() {
  if (machine.now() < visitAt)
    return glance();
  if (!open) {
    const std::optional<Observation> seen = sampler.look();
    if (!seen) {
      visitAt = machine.now() + LoopDetector::window;
      return {};
    }
    feeder.note(*seen);
    const bool isFlushDue = awaitsKey(*seen) || seen->now >= flushAt || isPaced;
    if (isFlushDue) {
      flushAt = seen->now + flushInterval;
      if (!console.flush())
        return {Event::OutputClosed};
      if (console.isInteractive())
        readInput();
    }
    open = plan(*seen);
  }
  if ((open->listenUntil && feeder.isEmpty()) || idleWait().endsOnInput)
    readInput();
  if (std::exchange(hasEscaped, false))
    return {Event::Escaped};
  if (idleWait().duration > 0us)
    return {Event::Idle};
  return conclude(std::exchange(open, std::nullopt)->seen);
}

bool HostLink::awaitsKey(const Observation &seen) const {
  return seen.isWaiting() && seen.isListening && feeder.isEmpty() &&
         !hasInputEnded;
}

/// Loading is never held back.
HostLink::Visit HostLink::plan(const Observation &seen) {
  Visit visit{seen};
  const Nanoseconds elapsed = machine.processor.bus().elapsed();
  if (isPaced && boot.hasStarted())
    visit.paceUntil = pacer.dueTime(elapsed, console.clock());
  else
    pacer.restart(elapsed);
  if (const std::optional<HostTime> patience = listeningTime(seen))
    visit.listenUntil = console.clock() + *patience;
  if (awaitsKey(seen))
    sampler.examineSoon();
  return visit;
}

/// How long to wait for a key, or nothing if there is no need to look for one.
std::optional<HostLink::HostTime>
HostLink::listeningTime(const Observation &seen) {
  const bool isIdle = awaitsKey(seen);
  if (isIdle && !seen.isTicking)
    return forever;
  if (!feeder.isEmpty() || hasInputEnded || !feeder.isKeyWanted(seen))
    return std::nullopt;
  // While nothing else happens, the clock keeps real time.
  const HostTime tick = isIdle && !isPaced ? visitLength : 0us;
  if (console.isInteractive())
    return isIdle ? std::optional(tick) : std::nullopt;
  return tick + (std::exchange(isPipeSlow, true) ? 0us : pipePatience);
}

void HostLink::readInput() {
  if (hasInputEnded)
    return;
  const Console::Input input = console.read();
  feeder.add(input.keys, console.isInteractive());
  isPipeSlow &= input.keys.empty();
  hasInputEnded = input.hasEnded;
  hasEscaped |= input.hasEscaped;
}

/// A person is listened to throughout, as the escape key may come at any time.
IdleWait HostLink::idleWait() const {
  if (!open)
    return {};
  const bool listens = open->listenUntil && feeder.isEmpty() && !hasInputEnded;
  const HostTime resume =
      std::max(open->paceUntil, listens ? *open->listenUntil : 0us);
  const HostTime left = resume == 0us ? 0us : resume - console.clock();
  if (left <= 0us)
    return {};
  return {std::min(left, longestWait),
          listens || (console.isInteractive() && !hasInputEnded)};
}

HostLink::Outcome HostLink::conclude(const Observation &seen) {
  visitAt = seen.now + (isPaced ? realtimeInterval : keyTime);
  if (const std::optional<Byte> key = feeder.take(seen)) {
    sampler.examineSoon();
    stallDetector.restart(seen.now);
    return {.key = key};
  }
  const std::optional<Stall> stall = stallDetector.check(seen, hasInputEnded);
  if (const auto instructions = stallDetector.takeExamination())
    sampler.examineTicks(*instructions);
  // A loader that waits for more tape is left to reach a limit, if there is
  // one. The load has failed either way.
  if (!stall || (seen.isLoading && machine.setup.maxInstructions))
    return {};
  foundStall = *stall;
  return {Event::Stuck};
}

} // namespace fanfold

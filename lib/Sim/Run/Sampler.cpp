#include "Sampler.h"

#include "Devices/Keyboard.h"
#include "Devices/LineClock.h"
#include "Devices/MonitorPort.h"

namespace fanfold {
namespace {

/// Watching for a loop is slow, so after each key it is done ever less often,
/// down to once in this many instructions.
constexpr std::uint64_t maxExamineInterval = 5'120'000;

bool isClockLive(const Machine &machine) {
  return machine.devices.clock && machine.devices.clock->willInterrupt();
}

} // namespace

std::optional<Observation> Sampler::look() {
  if (isExaminingTicks)
    return lookAtTicks();
  if (detector) {
    const Progress progress = detector->verdict();
    const unsigned priority = detector->lowestPriority();
    detector.reset();
    examineAt = machine.now() + examineInterval;
    examineInterval = std::min(2 * examineInterval, maxExamineInterval);
    isQuiet = machine.activity() == activity && !machine.isBusy();
    return observe(progress, priority);
  }
  readCounters();
  if (!isQuiet || machine.now() < examineAt || machine.processor.isWaiting())
    return observe(Progress::Unknown, machine.priority());
  detector.emplace(machine.processor, LoopDetector::window);
  return std::nullopt;
}

/// Under real speeds, ticks do not come at a fixed count of instructions.
void Sampler::examineTicks(std::uint64_t instructions) {
  if (isExaminingTicks || machine.processor.bus().state.hasRealSpeeds)
    return;
  isExaminingTicks = true;
  detector.emplace(machine.processor, instructions, tickTime.instructions);
}

Observation Sampler::lookAtTicks() {
  readCounters();
  const Progress progress = detector ? detector->verdict() : Progress::Unknown;
  if (!isQuiet || !detector || detector->isFinished())
    restart();
  return observe(progress, machine.priority());
}

void Sampler::readCounters() {
  isQuiet = std::exchange(activity, machine.activity()) == machine.activity() &&
            !machine.isBusy();
  const std::uint64_t allPolls = machine.devices.keyboard->polls();
  newPolls = allPolls - std::exchange(polls, allPolls);
  wasClockLive = isClockLive(machine);
}

Observation Sampler::observe(Progress progress, unsigned priority) const {
  const Keyboard &keyboard = *machine.devices.keyboard;
  const MonitorPort *monitor = machine.devices.monitor;
  if (!isQuiet)
    progress = Progress::Working;
  else if (machine.processor.isWaiting())
    progress = std::max(progress, Progress::AwaitsOutside);
  // A tick may be held off for a moment; it is masked if it was before too.
  const bool isTicking = progress == Progress::WatchesTime ||
                         progress == Progress::TicksInVain || wasClockLive ||
                         isClockLive(machine);
  const bool isKeyHeldOff = progress == Progress::AwaitsOutside && !isTicking &&
                            priority >= keyboard.describe().level;
  return {
      .now = machine.now(),
      .progress = progress,
      .isInWait = machine.processor.isWaiting(),
      .isQuiet = isQuiet,
      .isTicking = isTicking,
      .isListening =
          !keyboard.holdsKey() &&
          (newPolls != 0 || (keyboard.mayInterrupt() && !isKeyHeldOff)),
      .polls = newPolls,
      .isTypeAhead = monitor && newPolls == 0 && monitor->takesKeys(),
      .awaitsCommand = monitor && isQuiet && monitor->awaitsCommand(),
      .isKeyboardTaken = keyboard.isBusy() || machine.dialogue.isTyping(),
      .isDialogueOver = machine.dialogue.isOver(),
      .isLoading = !boot.hasStarted() && boot.isInLoaderPage(machine.pc()) &&
                   machine.pc() >= boot.page + loaderStackOffset,
  };
}

} // namespace fanfold

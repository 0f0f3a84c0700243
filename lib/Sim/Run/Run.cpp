// A run is cut into slices that end where something is due: a logged input, the
// frontier, the host's next visit, a snapshot or the instruction limit.

#include "fanfold/Sim/Run.h"

#include "Devices/MonitorPort.h"
#include "Devices/Printer.h"
#include "Devices/Punch.h"
#include "Devices/Rk11.h"
#include "HostLink.h"

#include "llvm/ADT/SmallVector.h"

namespace fanfold {

namespace {

Event eventOf(Stop stop) {
  switch (stop) {
  case Stop::Breakpoint:
    return Event::Breakpoint;
  case Stop::Trap:
    return Event::Trap;
  case Stop::Register:
    return Event::Register;
  case Stop::Watchpoint:
    return Event::Watchpoint;
  case Stop::Halt:
    return Event::Halted;
  case Stop::Fault:
    return Event::Fault;
  default:
    return Event::Arrived;
  }
}

bool breaksAt(const StopPoints &stops, Word pc) {
  return llvm::any_of(
             stops.breakpoints,
             [&](const Breakpoint &point) { return point.address == pc; }) &&
         (!stops.confirm || stops.confirm(Stop::Breakpoint));
}

} // namespace

struct Run::Snapshot {
  Machine::Snapshot machine;
  BootOperator::State boot;
  bool isHalted;
  std::size_t inputsTaken;
};

Run::Run(const Setup &setup, Console &console)
    : settings(setup), console(console),
      machine(std::make_unique<Machine>(setup, console)),
      boot(std::make_unique<BootOperator>(*machine)),
      host(std::make_unique<HostLink>(*boot, console)) {
  takeSnapshot();
}

Run::~Run() = default;

const Processor &Run::processor() const { return machine->processor; }

std::optional<Nanoseconds> Run::elapsed() const {
  if (!hasTiming(settings.model))
    return std::nullopt;
  return boot->hasStarted() ? processor().bus().elapsed() - elapsedAtStart : 0;
}

std::vector<DeviceInfo> Run::devices() const {
  return machine->devices.describe();
}

std::size_t Run::readerPosition() const { return boot->tapeIn(false).position; }

IdleWait Run::idleWait() const { return host->idleWait(); }

Event Run::advance(std::uint64_t until, const StopPoints &stops,
                   Observer *observer) {
  machine->processor.setStopPoints(stops);
  Event event = Event::Arrived;
  while (event == Event::Arrived && now() < until) {
    takeInputs(true);
    event = runSlice(until, stops, observer);
    takeInputs(false);
    if (std::exchange(isPaused, false) && event == Event::Arrived)
      event = Event::Paused;
  }
  if (observer)
    machine->processor.setObservers({});
  if (isFinal(event) && !console.flush())
    return Event::OutputClosed;
  return event;
}

Event Run::runSlice(std::uint64_t until, const StopPoints &stops,
                    Observer *observer) {
  llvm::SmallVector<Observer *, 6> observers;
  if (observer)
    observers.push_back(observer);
  const std::uint64_t limit = settings.maxInstructions.value_or(Bus::never);
  if (now() >= limit) {
    machine->processor.setObservers({});
    const Event event = execute(0, stops);
    return isFinal(event) ? event : Event::Limit;
  }
  if (now() < frontier) {
    until = std::min(until, frontier);
    if (inputsTaken < inputs.size())
      until = std::min(until, inputs[inputsTaken].time);
  } else if (now() >= host->nextVisit()) {
    const HostLink::Outcome outcome = host->visit();
    if (outcome.key)
      inputs.push_back({now(), outcome.key});
    return outcome.event;
  } else if (host->isPaced && boot->hasStarted() && !isHalted &&
             !processor().bus().state.hasRealSpeeds) {
    inputs.push_back({now(), std::nullopt, [](Processor &processor) {
                        processor.bus().useRealSpeeds();
                      }});
    return Event::Arrived;
  } else {
    until = std::min(until, host->nextVisit());
    for (const auto &[recorder, endsAtChain] : recorders)
      if (!endsAtChain || !hasChained())
        observers.push_back(recorder);
    if (Observer *detector = host->observer())
      observers.push_back(detector);
  }
  until = std::min({until, limit, snapshotIfDue()});
  machine->processor.setObservers(observers);
  const Event event = execute(until - now(), stops);
  frontier = std::max(frontier, now());
  if (boot->hasStarted() && !started) {
    started = now();
    elapsedAtStart = processor().bus().elapsed();
    takeSnapshot();
  }
  return event;
}

Event Run::execute(std::uint64_t count, const StopPoints &stops) {
  if (machine->dialogue.state.hasHeardUntil)
    return Event::Matched;
  if (isHalted)
    return Event::Halted;
  const Stop stop =
      machine->processor.run(boot->hasNothingToLoad() ? 0 : count);
  const std::optional<Event> booting = boot->attend(stop);
  if (stop == Stop::Halt && !booting) {
    machine->devices.printer->finish();
    isHalted = true;
  }
  if (machine->dialogue.state.hasHeardUntil)
    return Event::Matched;
  // A faulted machine is left as it is, so that it can be mended and go on.
  if (stop == Stop::Fault)
    machine->devices.printer->showPending();
  // The operator's Continue after a halt is an arrival too.
  if (booting == Event::Arrived && breaksAt(stops, machine->pc()))
    return Event::Breakpoint;
  return booting.value_or(eventOf(stop));
}

/// A change belongs to the moment it was made at, a key to the step after.
void Run::takeInputs(bool isMovingOn) {
  for (; inputsTaken < inputs.size(); ++inputsTaken) {
    const Input &input = inputs[inputsTaken];
    if (input.time != now() || (input.key && !isMovingOn))
      return;
    if (input.key) {
      machine->devices.keyboard->press(*input.key);
    } else {
      input.action(machine->processor);
      isHalted = false;
    }
  }
}

void Run::setRealtime(bool isOn) { host->isPaced = isOn; }

void Run::pause() {
  isPaused = true;
  machine->processor.bus().requestStop();
}

void Run::seek(std::uint64_t time, Observer *observer) {
  const auto &[savedAt, snapshot] = *std::prev(snapshots.upper_bound(time));
  if (time < now() || (savedAt > now() && !observer)) {
    restore(*snapshot);
    takeInputs(false);
  }
  // A halt or fault on the way is one that a change has mended.
  for (std::uint64_t last = Bus::never; now() < time;) {
    if (isFinal(advance(time, {}, observer)) &&
        std::exchange(last, now()) == now())
      break;
  }
}

std::uint64_t Run::snapshotBefore(std::uint64_t time) const {
  return time == 0 ? 0 : std::prev(snapshots.lower_bound(time))->first;
}

void Run::change(const std::function<void(Processor &)> &action) {
  Bytes keys;
  for (const Input &input : llvm::drop_begin(inputs, inputsTaken))
    if (input.key)
      keys.push_back(*input.key);
  inputs.resize(inputsTaken);
  snapshots.erase(snapshots.upper_bound(now()), snapshots.end());
  if (now() < frontier)
    machine->devices.forgetFuture();
  if (!boot->hasStarted())
    started.reset();
  frontier = now();
  host->restart(keys);
  inputs.push_back({now(), std::nullopt, action});
  takeInputs(false);
}

void Run::dropWaitingKeys() {
  host = std::make_unique<HostLink>(*boot, console);
  host->restart({});
}

void Run::mark() {
  markTime = now();
  takeSnapshot();
}

void Run::returnToMark() {
  recorders.clear();
  machine->processor.setObservers({});
  snapshots.erase(snapshots.upper_bound(markTime), snapshots.end());
  restore(*snapshots.at(markTime));
  inputs.resize(inputsTaken);
  machine->devices.forgetFuture();
  frontier = markTime;
  dropWaitingKeys();
  host->typePromptly();
}

void Run::restore(const Snapshot &snapshot) {
  machine->restore(snapshot.machine);
  boot->restore(snapshot.boot);
  isHalted = snapshot.isHalted;
  inputsTaken = snapshot.inputsTaken;
}

void Run::takeSnapshot() {
  snapshots[now()] = std::make_unique<Snapshot>(
      Snapshot{machine->save(), boot->save(), isHalted, inputsTaken});
}

/// Returns when the next one is due. The interval grows with the memory, so
/// that copying it stays a small part of the work.
std::uint64_t Run::snapshotIfDue() {
  std::uint64_t memory = processor().bus().memory().size();
  std::uint64_t interval = std::max<std::uint64_t>(4'000'000, 16 * memory);
  std::uint64_t due = snapshotBefore(now() + 1) + interval;
  if (now() < due)
    return due;
  std::size_t most = std::clamp<std::size_t>(
      settings.historyBytes / (2 * memory + settings.disks.size() * rk05Bytes),
      3, 128);
  if (snapshots.size() >= most)
    dropSnapshot();
  takeSnapshot();
  return now() + interval;
}

/// Drops the one whose loss leaves the smallest gap for its distance from now,
/// so that snapshots thin out evenly towards the far past.
void Run::dropSnapshot() {
  auto victim = snapshots.end();
  double leastLoss = 0;
  for (auto it = std::next(snapshots.begin()); it != snapshots.end(); ++it) {
    std::uint64_t time = it->first;
    std::uint64_t next =
        std::next(it) == snapshots.end() ? frontier : std::next(it)->first;
    std::uint64_t distance = std::max(time, now()) - std::min(time, now());
    double loss = static_cast<double>(next - std::prev(it)->first) /
                  static_cast<double>(distance + 1);
    if (time != started && time != markTime &&
        (victim == snapshots.end() || loss < leastLoss)) {
      victim = it;
      leastLoss = loss;
    }
  }
  if (victim != snapshots.end())
    snapshots.erase(victim);
}

LoadResult Run::checkLoad(Event ending, Diagnostics &diags) const {
  return fanfold::checkLoad(*boot, ending, diags);
}

Stall Run::stall() const { return host->stall(); }

llvm::StringRef Run::awaitedText() const {
  return machine->dialogue.awaitedText();
}

llvm::StringRef Run::untypedText() const {
  return machine->dialogue.untypedText();
}

std::uint64_t Run::printerOverruns() const {
  return machine->devices.printer->overruns();
}

ByteView Run::punchedTape() const { return machine->devices.punch->tape(); }

std::optional<Bytes> Run::changedDisk(unsigned drive) const {
  return machine->devices.disks->changedImage(drive);
}

const Rt11Result *Run::rt11Result() const {
  const MonitorPort *port = machine->devices.monitor;
  return port ? &port->result() : nullptr;
}

bool Run::hasChained() const {
  const Rt11Result *result = rt11Result();
  return result && result->hasChained;
}

std::optional<std::string> Run::storeRt11Files() const {
  const MonitorPort *port = machine->devices.monitor;
  return port ? port->storeOpenFiles() : std::nullopt;
}

} // namespace fanfold

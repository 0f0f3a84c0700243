// The run loop. It gives the fast path everything up to the next timer, and the
// interpreter one instruction whenever the fast path declines. After either it
// lets time pass, takes what traps are due, and looks for a reason to stop.

#include "fanfold/Sim/Processor.h"

#include "FastPath.h"
#include "Interpret.h"

#include <utility>

namespace fanfold {

struct Processor::State {
  CpuState cpu;
  Bus::State bus;
  Memory::Snapshot memory;
};

class Processor::Parts final : public CpuListener {
public:
  Parts(Model model, PhysicalAddress memoryBytes)
      : bus(memoryBytes), cpu(traitsOf(model), bus, *this), observers(bus),
        stops(cpu, [this](Word address) { fastPath.openForReading(address); }),
        fastPath(cpu, observers, stops) {}

  Stop run(std::uint64_t count);
  /// Has memory report DMA only while someone wants to know of it.
  void listenToDma();

  Bus bus;
  Cpu cpu;
  ObserverList observers;
  StopChecker stops;
  FastPath fastPath;
  Trap fault;
  std::uint64_t interpreted = 0;

private:
  // Stop::Count from these means that there is no reason to stop.
  Stop step(std::uint64_t limit);
  Stop interpretOne();
  Stop settle();

  void onAccess(Reference reference, const MemoryAccess &access) override {
    observers.onAccess(access);
    stops.noteAccess(access);
    fastPath.openBlock(reference, access);
  }
  void onTrap(const Trap &trap, Word returnAddress) override {
    if (!observers.isEmpty())
      observers.onTrap(trap, returnAddress);
    stops.noteTrap(trap);
  }
  bool entersHandler(Word vector) override {
    return observers.isEmpty() && fastPath.enterHandler(vector, cpu.pc());
  }
  void onMappingChange(Mmu::Change change) override {
    fastPath.cache.forget(change);
  }
  void onStackLimitChange() override { fastPath.cache.forgetWritableBlocks(); }

  /// The fast path has just stopped short, so it need not be asked again.
  bool wasDeclined = false;
};

void Processor::Parts::listenToDma() {
  bus.memory().onDma = nullptr;
  if (observers.isEmpty() && !stops.watchesDma())
    return;
  bus.memory().onDma = [this](PhysicalAddress physical,
                              std::optional<Word> written) {
    stops.noteDma(physical, written);
    if (written)
      observers.onDmaWrite(physical, *written);
  };
}

/// Takes the traps that are due, and then looks at the stop points.
inline Stop Processor::Parts::settle() {
  if (cpu.mayTrap() && !cpu.takeTraps(fault))
    return Stop::Fault;
  return stops.check();
}

inline Stop Processor::Parts::interpretOne() {
  const Word pc = cpu.pc();
  if (cpu.faultChecks.unwrittenCode && pc % 2 == 0 &&
      !cpu.isSet({pc, cpu.mode(), Space::Instruction})) {
    fault = cpu.trapFor(TrapCause::UnwrittenCode, 0, pc);
    return Stop::Fault;
  }
  const Word sp = cpu.r[stackPointer];
  const std::uint8_t mode = cpu.mode();
  observers.beforeInstruction(pc);
  const Interpreted done = interpret(cpu);
  ++interpreted;
  if (!observers.isEmpty())
    observers.afterInstruction({pc, done.opcode, cpu.pc(), sp,
                                static_cast<Word>(cpu.r[stackPointer]), mode,
                                cpu.mode(), done.nanoseconds});
  bus.spend(done.nanoseconds);
  bus.advance(1);
  return done.hasHalted ? Stop::Halt : settle();
}

/// Lets between 1 and `limit` instructions pass, unless it faults.
inline Stop Processor::Parts::step(std::uint64_t limit) {
  if (cpu.isWaiting) {
    bus.idle(limit);
    return settle();
  }
  const std::uint64_t start = bus.now();
  if (!std::exchange(wasDeclined, false))
    wasDeclined = !fastPath.run(start + limit);
  if (bus.now() == start) {
    wasDeclined = false;
    return interpretOne();
  }
  bus.advance(0);
  return settle();
}

Stop Processor::Parts::run(std::uint64_t count) {
  const std::uint64_t end = bus.now() + std::min(count, Bus::never - bus.now());
  stops.beginRun();
  // An interrupt may have been requested since the last run.
  if (const Stop stop = settle(); stop != Stop::Count)
    return stop;

  while (bus.now() < end) {
    const bool wasWaiting = cpu.isWaiting;
    const Stop stop = step(std::min(end, bus.nextEvent()) - bus.now());
    const bool isRequested = bus.takeStopRequest();
    if (stop != Stop::Count)
      return stop;
    if (isRequested || stops.isOutside(cpu.pc()))
      return Stop::Requested;
    if (cpu.isWaiting && !wasWaiting)
      break;
  }
  return cpu.isWaiting ? Stop::Wait : Stop::Count;
}

PhysicalAddress maxMemoryBytes(Model model) {
  return traitsOf(model).maxMemory;
}

Processor::Processor(Model model, PhysicalAddress memoryBytes)
    : parts(std::make_unique<Parts>(model, memoryBytes)) {}

Processor::~Processor() = default;

Model Processor::model() const { return parts->cpu.traits.model; }
Bus &Processor::bus() { return parts->bus; }
const Bus &Processor::bus() const { return parts->bus; }

Stop Processor::run(std::uint64_t count) {
  const Stop stop = parts->run(count);
  return count != 0 && parts->bus.takeStopRequest()
             ? std::max(stop, Stop::Requested)
             : stop;
}

bool Processor::isWaiting() const { return parts->cpu.isWaiting; }
const Trap &Processor::fault() const { return parts->fault; }
llvm::ArrayRef<MemoryAccess> Processor::watchHits() const {
  return parts->stops.watchHits();
}
const Trap &Processor::trapHit() const { return parts->stops.trapHit(); }
Word Processor::valueBeforeHit(unsigned number) const {
  return parts->stops.registersSeen[number];
}

Word Processor::reg(unsigned number) const { return parts->cpu.r[number]; }

void Processor::setReg(unsigned number, Word value) {
  Cpu &cpu = parts->cpu;
  cpu.r[number] = value;
  if (number != programCounter)
    return;
  cpu.pending = 0;
  cpu.isWaiting = cpu.traceIsDue = cpu.needsEmergencyStack = false;
  cpu.doubleError.reset();
}

Word Processor::psw() const { return parts->cpu.psw(); }
void Processor::setPsw(Word value) { parts->cpu.setPsw(value); }

std::uint64_t Processor::floatAccumulator(unsigned number) const {
  return parts->cpu.fp11.accumulators[number];
}

void Processor::setFloatAccumulator(unsigned number, std::uint64_t value) {
  parts->cpu.fp11.accumulators[number] = value;
}

Word Processor::floatStatus() const { return parts->cpu.fp11.status; }
void Processor::setFloatStatus(Word value) {
  parts->cpu.fp11.status = value & Fp11::statusBits;
}

unsigned Processor::programRequestLevel() const {
  return parts->cpu.programRequestLevel();
}

void Processor::setSwitches(std::optional<Word> switches) {
  if (switches.has_value() != parts->cpu.switches.has_value())
    parts->fastPath.cache.forgetBlocks();
  parts->cpu.switches = switches;
}

std::optional<PhysicalAddress> Processor::translate(Word address,
                                                    Space space) const {
  return parts->cpu.translate({address, parts->cpu.mode(), space});
}

std::optional<Word> Processor::peek(Word address, Space space) const {
  return parts->cpu.peek({address, parts->cpu.mode(), space});
}

bool Processor::poke(Word address, Word value, Space space) {
  const std::optional<PhysicalAddress> physical = translate(address, space);
  if (!physical)
    return false;
  if (*physical < bus().memory().size()) {
    bus().memory().write(*physical, value);
    return true;
  }
  Device *device = parts->cpu.deviceAt(*physical);
  if (device)
    device->write(*physical & 0177776, value, 0177777);
  return device != nullptr;
}

Processor::Snapshot Processor::save() {
  Cpu &cpu = parts->cpu;
  // The next store into each page must be seen, to mark the page as changed.
  parts->fastPath.cache.forgetWritableBlocks();
  return std::make_shared<const State>(
      State{cpu, cpu.bus.state, cpu.bus.memory().save()});
}

void Processor::restore(const Snapshot &snapshot) {
  Cpu &cpu = parts->cpu;
  static_cast<CpuState &>(cpu) = snapshot->cpu;
  cpu.bus.state = snapshot->bus;
  cpu.bus.memory().restore(snapshot->memory);
  parts->fastPath.cache.forgetEverything();
  parts->stops.forgetHits();
}

void Processor::setFaultChecks(FaultChecks checks) {
  parts->cpu.faultChecks = checks;
}

void Processor::setStopPoints(const StopPoints &points) {
  parts->fastPath.forgetFor(parts->stops.points(), points);
  parts->stops.set(points);
  parts->listenToDma();
}

void Processor::setObservers(llvm::ArrayRef<Observer *> observers) {
  if (parts->observers.set(observers))
    parts->fastPath.forgetWatched();
  parts->wantsFetches = !observers.empty();
  parts->listenToDma();
}

void Processor::confineTo(std::function<bool(Word pc)> isInside) {
  if (isInside)
    parts->fastPath.cache.forgetEverything();
  parts->stops.isInside = std::move(isInside);
}

std::vector<llvm::StringRef> Processor::untimedInstructions() const {
  std::vector<llvm::StringRef> names;
  for (const Opcode opcode : parts->cpu.instructionTimes.untimed)
    names.emplace_back(instructionFor(opcode).mnemonic);
  return names;
}

void Processor::setExecution(Execution execution) {
  parts->fastPath.setExecution(execution);
}

ExecutionCounts Processor::executionCounts() const {
  ExecutionCounts counts = parts->fastPath.counts();
  counts.interpreted = parts->interpreted;
  return counts;
}

} // namespace fanfold

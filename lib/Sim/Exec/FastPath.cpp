#include "FastPath.h"

#include "Dispatch.h"
#include "FastDecoder.h"
#include "FastHandlers.h"

namespace fanfold {

FastPath::FastPath(Cpu &cpu, ObserverList &observers, StopChecker &stops)
    : stops(stops), translator(cpu, cache, stops), cpu(cpu), bus(cpu.bus),
      observers(observers) {}

void FastPath::setExecution(Execution wanted) {
  execution = wanted;
  translator.isOff = wanted < Execution::TranslateHot;
  cache.forgetEverything();
}

ExecutionCounts FastPath::counts() const {
  return {.decoded = executed - translator.instructionsRun(),
          .translated = translator.instructionsRun()};
}

inline Budget FastPath::runChain(AddressSpace &space, std::uint64_t count) {
  chainEnd = bus.now() + count;
  elapsedBeforeChain = bus.elapsed();
  const Slot *slot = space.slotAt(cpu.pc());
  const Budget left =
      slot->handler(cpu, space, slot, budgetFor(count), nullptr);
  setClock(left);
  return left;
}

bool FastPath::run(std::uint64_t end) {
  if (execution == Execution::Interpret || observers.needsInterpreter() ||
      cpu.status & psw::trace || cpu.holdsOff || cpu.isCarryHidden ||
      cpu.pc() & 1 || cpu.mmu.isInMaintenance())
    return false;
  if (!bus.memory().overwrittenCode().empty())
    cache.forgetOverwrittenCode(bus.memory());
  if (isObserved == observers.isEmpty()) {
    isObserved = !isObserved;
    cache.forgetEverything();
  }
  mustEnd = false;
  const std::uint64_t start = bus.now();
  runEnd = end;
  const bool mayGoOn = runChains();
  executed += bus.now() - start;
  return mayGoOn || mustEnd;
}

bool FastPath::runChains() {
  // A chain is also this many calls deep if the compiler makes no tail calls.
  // An optimised frame is a few dozen bytes, and a sanitized one far more.
#ifdef __wasm__
  // A browser allows a worker only a few thousand frames.
  constexpr unsigned longestChain = 256;
#else
  constexpr unsigned longestChain = isReleaseBuild ? 16384 : 256;
#endif
  while (bus.now() < runEnd && !mustEnd) {
    AddressSpace &space = currentSpace();
    const unsigned count = std::min<std::uint64_t>(
        {runEnd - bus.now(), longestChain, translator.untilSample,
         isObserved ? StepLog::capacity : longestChain});
    const Budget left =
        isObserved ? runObserved(space, count) : runChain(space, count);
    translator.untilSample -= count - instructionsLeft(left);
    if (translator.untilSample == 0)
      translator.sample(currentSpace());
    if (!isSpent(left))
      return false;
  }
  return true;
}

Budget FastPath::runObserved(AddressSpace &space, unsigned count) {
  constexpr unsigned longestPush = 8;
  const Word floor = observers.stackFloor();
  space.log.lowestSp = floor == 0 ? 0 : floor + longestPush;
  const std::uint64_t start = bus.now();
  const Budget left = runChain(space, count);
  const llvm::MutableArrayRef<Step> steps =
      space.log.end(count, left, cpu.pc(), cpu.r[stackPointer], cpu.mode());
  if (steps.empty())
    return left;
  // A handler does a trap instruction and its trap in one; observers see two.
  Step &last = steps.back();
  const std::optional<Opcode> opcode = cpu.instructionSet.identify(last.opcode);
  const std::optional<TrapCause> trap = trapMadeBy(opcode);
  if (trap) {
    last.nextPc = last.pc + 2;
    last.spAfter = last.spBefore;
  }
  observers.onSteps(steps, start);
  if (trap)
    observers.onTrap({*trap, instructionFor(*opcode).vector, 0, last.pc},
                     last.nextPc);
  mustEnd |= bus.isStopRequested();
  return left;
}

void FastPath::openBlock(Reference reference, const MemoryAccess &access) {
  const bool isData = reference.space == Processor::Space::Data ||
                      !cpu.mmu.hasDataSpace(reference.mode);
  if (execution != Execution::Interpret && (isData || !cpu.mmu.isOn()))
    open({reference.address, reference.mode}, access.physical,
         access.kind == MemoryAccess::Kind::Write);
}

void FastPath::openForReading(Word address) {
  if (const auto physical = cpu.translate({address, cpu.mode()}))
    open({address, cpu.mode()}, *physical, false);
}

void FastPath::open(VirtualAddress where, PhysicalAddress physical,
                    bool isWrite) {
  AddressSpace &space = cache.space(cpu.mmu, where.mode);
  AddressSpace::BlockMap &map = isWrite ? space.writable : space.readable;
  if (map.isOpen(where.address) || !cpu.isUnchecked(where, isWrite))
    return;
  if (physical >= bus.memory().size())
    return openOutsideRam(map, where.address, physical, isWrite);
  map.open(where.address, bus.memory().cellsAt(physical));
  if (isWrite && cpu.isAboveStackLimit(where))
    space.pushable.open(where.address, bus.memory().cellsAt(physical));
  markBlock(where.address, physical);
}

/// ROM and registers have no marks, so any watchpoint keeps them all closed.
void FastPath::openOutsideRam(AddressSpace::BlockMap &map, Word address,
                              PhysicalAddress physical, bool isWrite) {
  if (isWrite ? !stops.points().watchpoints.empty() : stops.watchesReads())
    return;
  if (cpu.isRom(physical)) {
    if (!isWrite)
      map.open(address, bus.romCellsAt(physical));
    return;
  }
  const Word even = address & ~1U;
  Device *device = cpu.deviceAt(physical);
  if (!device || address < ioPage || physical != Mmu::unmapped(address))
    return;
  if (address == psw::address)
    map.reachesPsw = true;
  else if (device->isSelfContained(even) &&
           !observers.selectsRegister(even, isWrite))
    map.openRegister(even, *device);
}

/// Keeps the fast path from the words of a block that someone watches.
void FastPath::markBlock(Word address, PhysicalAddress physical) {
  if (!observers.selectsWords() && stops.points().watchpoints.empty())
    return;
  constexpr unsigned blockBytes = AddressSpace::blockBytes;
  for (unsigned offset = 0; offset < blockBytes; offset += 2) {
    const Word word = (address & -blockBytes) + offset;
    observers.markSelection(word, (physical & -blockBytes) + offset);
    stops.markWatched(word, (physical & -blockBytes) + offset);
  }
}

void FastPath::forgetWatched() {
  bus.memory().clearWatched();
  cache.forgetBlocks();
}

void FastPath::forgetFor(const StopPoints &before, const StopPoints &after) {
  const bool watchesChange = before.watchpoints != after.watchpoints;
  if (watchesChange)
    forgetWatched();
  // Translated code has their conditions in it.
  if (before.traps != after.traps || before.registers != after.registers ||
      watchesChange)
    cache.forgetEverything();
  if (before.breakpoints == after.breakpoints)
    return;
  for (const StopPoints *points : {&before, &after})
    for (const Breakpoint &point : points->breakpoints)
      cache.forgetCodeAt(point.address);
}

std::optional<Decoded> FastPath::decodeSlot(AddressSpace &space, Word pc) {
  std::optional<Decoded> decoded;
  if (!stops.isOutside(pc))
    decoded = decode(cpu, space, pc);
  if (!decoded)
    return std::nullopt;
  const bool wasSite = space.slotAt(pc)->handler == runRewritten;
  Slot &slot = space.slots[pc / 2] = decoded->slot;
  space.details[pc / 2] = {
      .handler = slot.handler,
      .opcode = decoded->opcode,
      .blockLength = 0,
      .words = static_cast<std::uint8_t>((decoded->nextPc - pc) / 2),
      .isTranslated = false,
      .isLeftOut = false,
      .mayPush = isObserved && decoded->mayPush(),
      .endsBatch = isObserved && decoded->endsBatch()};
  slot.handler = untranslatedHandler(space, pc);
  if (decoded->isRewritten)
    makeSite(space, *decoded, !wasSite);
  return decoded;
}

[[gnu::noinline]] bool FastPath::prepareSlot(AddressSpace &space, Word pc) {
  if (!decodeSlot(space, pc))
    return false;
  if (execution == Execution::TranslateAll && !stops.isInside)
    translator.translateAtOnce(space, pc);
  return true;
}

[[gnu::noinline]] Budget decodeAndRun(Cpu &cpu, AddressSpace &space,
                                      const Slot *slot, Budget budget,
                                      const Slot *previous) {
  const bool isPastEnd = slot == &space.slots.back();
  if (isPastEnd || !space.fastPath.prepareSlot(space, space.addressOf(slot)))
    return fast::leave(cpu, space, slot, budget, previous);
  return slot->handler(cpu, space, slot, budget, previous);
}

Handler FastPath::untranslatedHandler(const AddressSpace &space,
                                      Word pc) const {
  return isObserved || stops.mayStopAt(pc) ? inspect
                                           : space.details[pc / 2].handler;
}

/// Wraps the handler of an instruction that may stop the run, or is observed.
Budget FastPath::inspect(Cpu &cpu, AddressSpace &space, const Slot *slot,
                         Budget budget, const Slot *previous) {
  FastPath &self = space.fastPath;
  const Word pc = space.addressOf(slot);
  const AddressSpace::Details &details = space.details[pc / 2];
  if (self.stops.mayStopAt(pc)) {
    fast::leave(cpu, space, slot, budget, previous);
    if (self.stopsHere(budget))
      return budget;
  }
  if (self.isObserved) {
    const Word sp = cpu.r[stackPointer];
    if (sp < space.log.lowestSp && details.mayPush)
      return fast::decline(cpu, space, slot, budget);
    space.log.begin(budget, pc, details.opcode, sp);
    if (details.endsBatch)
      return self.runLast(space, slot, budget);
  }
  return details.handler(cpu, space, slot, budget, previous);
}

bool FastPath::stopsHere(Budget budget) {
  setClock(budget);
  mustEnd = stops.hasRegisterHit() ||
            (stops.hasBreakpoint(cpu.pc()) && stops.checkBreakpoint());
  return mustEnd;
}

/// Ends the chain after this instruction.
Budget FastPath::runLast(AddressSpace &space, const Slot *slot, Budget budget) {
  const Cost others = (instructionsLeft(budget) - 1) * instructionCost;
  pay(budget, others);
  budget = space.details[space.addressOf(slot) / 2].handler(cpu, space, slot,
                                                            budget, nullptr);
  mustEnd = isSpent(budget);
  pay(budget, -others);
  return budget;
}

} // namespace fanfold

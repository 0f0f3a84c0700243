#include "StopChecker.h"

#include <utility>

namespace fanfold {
namespace {

bool covers(const Watchpoint &point, Word address) {
  return address / 2 >= point.first / 2 && address / 2 <= point.last / 2;
}

} // namespace

void StopChecker::set(const StopPoints &points) {
  for (const Breakpoint &point : wanted.breakpoints)
    breakpoints[point.address / 2] = false;
  for (const Breakpoint &point : points.breakpoints)
    breakpoints[point.address / 2] = true;
  const bool keepsWatchpoints = points.watchpoints == wanted.watchpoints;
  wanted = points;
  isArmed = !points.breakpoints.empty() || !points.watchpoints.empty() ||
            !points.registers.empty() || !points.traps.empty();
  if (!keepsWatchpoints) {
    hits.clear();
    watchDma();
  }
}

void StopChecker::watchDma() {
  dmaWords.clear();
  for (const Watchpoint &point : wanted.watchpoints)
    for (unsigned at = point.first & ~1U; point.onDma && at <= point.last;
         at += 2)
      if (const auto physical =
              cpu.translate({static_cast<Word>(at), cpu.mode()}))
        dmaWords[*physical] = at;
}

void StopChecker::noteDma(PhysicalAddress physical,
                          std::optional<Word> written) {
  const Memory &memory = cpu.bus.memory();
  if (const auto found = dmaWords.find(physical); found != dmaWords.end())
    noteAccess(
        {.kind = written ? MemoryAccess::Kind::Write : MemoryAccess::Kind::Read,
         .wasWritten = memory.wasWritten(physical),
         .address = found->second,
         .physical = physical,
         .value = written.value_or(memory.read(physical)),
         .oldValue = memory.read(physical),
         .isDma = true});
}

void StopChecker::markWatched(Word address, PhysicalAddress physical) {
  bool isWatched = false;
  bool reads = false;
  bool isConditional = true;
  for (const Watchpoint &point : wanted.watchpoints) {
    if (!covers(point, address))
      continue;
    isWatched = true;
    reads |= point.onRead;
    isConditional &= point.onlyIf.has_value();
  }
  if (isWatched)
    cpu.bus.memory().setWatched(physical,
                                isConditional
                                    ? Memory::Watcher::ConditionalWatchpoint
                                    : Memory::Watcher::Watchpoint,
                                reads, true);
}

void StopChecker::beginRun() {
  noteRegisters();
  arrival = {cpu.bus.now(), cpu.pc()};
  stopsAtArrival = false;
}

void StopChecker::forgetHits() {
  hits.clear();
  traps.clear();
}

MemoryAccess StopChecker::withWholeWords(MemoryAccess access) const {
  const Memory &memory = cpu.bus.memory();
  const Word word =
      access.physical < memory.size()
          ? memory.read(access.physical)
          : cpu.deviceAt(access.physical)->peek(access.physical & 0177776);
  const unsigned shift = access.address % 2 * 8;
  access.value = mergeBits(word, access.value << shift, 0377 << shift);
  if (access.kind == MemoryAccess::Kind::Write)
    access.oldValue = mergeBits(word, access.oldValue << shift, 0377 << shift);
  return access;
}

void StopChecker::noteWordAccess(const MemoryAccess &access) {
  for (const auto &[index, point] : llvm::enumerate(wanted.watchpoints)) {
    const bool isOfItsKind =
        access.kind == MemoryAccess::Kind::Write
            ? point.onWrite
            : access.kind == MemoryAccess::Kind::Read && point.onRead;
    if (isOfItsKind && covers(point, access.address) &&
        (point.onDma || !access.isDma))
      hits.push_back({access, index});
  }
}

void StopChecker::noteRegisters() {
  for (const RegisterWatch &watch : wanted.registers)
    registersSeen[watch.number] = valueOf(watch.number);
}

bool StopChecker::hasRegisterHit() {
  for (const RegisterWatch &watch : wanted.registers)
    if (valueOf(watch.number) != registersSeen[watch.number] &&
        holds(watch.onlyIf))
      return true;
  noteRegisters();
  return false;
}

bool StopChecker::holds(const Condition &condition) const {
  const auto wordAt = [this](Word address) -> std::optional<Word> {
    if (address % 2 != 0)
      return std::nullopt;
    onPeek(address);
    return cpu.peek({address, cpu.mode()});
  };
  return !condition ||
         condition->evaluate([this](unsigned reg) { return valueOf(reg); },
                             wordAt) != 0;
}

bool StopChecker::checkBreakpoint() {
  const std::pair here(cpu.bus.now(), cpu.pc());
  if (std::exchange(arrival, here) != here)
    stopsAtArrival = llvm::any_of(wanted.breakpoints,
                                  [&](const Breakpoint &point) {
                                    return point.address / 2 == cpu.pc() / 2 &&
                                           holds(point.onlyIf);
                                  }) &&
                     confirm(Stop::Breakpoint);
  return stopsAtArrival;
}

Stop StopChecker::checkAll() {
  lastAccesses.clear();
  for (const Hit &hit : hits)
    if (holds(wanted.watchpoints[hit.watchpoint].onlyIf))
      lastAccesses.push_back(hit.access);
  const auto stopsForTrap = [this](const Trap &trap) {
    lastTrap = trap;
    return confirm(Stop::Trap);
  };
  Stop stop = Stop::Count;
  if (!lastAccesses.empty() && confirm(Stop::Watchpoint))
    stop = Stop::Watchpoint;
  else if (hasRegisterHit() && confirm(Stop::Register))
    stop = Stop::Register;
  else if (llvm::any_of(traps, stopsForTrap))
    stop = Stop::Trap;
  else if (hasBreakpoint(cpu.pc()) && !cpu.isWaiting && checkBreakpoint())
    stop = Stop::Breakpoint;
  forgetHits();
  noteRegisters();
  return stop;
}

} // namespace fanfold

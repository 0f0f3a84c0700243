#include "Engine/StopPointSet.h"

#include "fanfold/ISA/Instruction.h"

namespace fanfold {
namespace {

using Access = StopPoint::Data::Access;

bool catches(const StopPoint::Handler &handler, TrapCause cause) {
  return cause == TrapCause::Interrupt ? handler.interrupts : handler.traps;
}

/// The bits of the word at an even address that lie in `range`.
Word bitsIn(AddressRange range, Word address) {
  return (range.contains(address) ? 0377 : 0) |
         (range.contains(address + 1U) ? 0177400 : 0);
}

void addTo(StopPoints &stops, const StopPoint &point) {
  Condition onlyIf;
  if (point.condition)
    onlyIf = point.condition->formula();
  if (const auto *code = std::get_if<StopPoint::Code>(&point.target)) {
    for (ProgramAddress place : code->places)
      stops.breakpoints.push_back({place.address, onlyIf});
  } else if (const auto *data = std::get_if<StopPoint::Data>(&point.target)) {
    stops.watchpoints.push_back(
        {.first = data->range.address,
         .last = static_cast<Word>(data->range.end() - 1),
         .onRead = data->access != Access::Change,
         .onWrite = data->access != Access::Read,
         .onDma = true,
         .onlyIf = onlyIf});
  } else if (const auto *reg =
                 std::get_if<StopPoint::Register>(&point.target)) {
    stops.registers.push_back({reg->number, onlyIf});
  } else {
    for (unsigned n = 0; n <= static_cast<unsigned>(TrapCause::Interrupt); ++n)
      if (catches(std::get<StopPoint::Handler>(point.target), TrapCause(n)))
        stops.traps.push_back(TrapCause(n));
  }
}

} // namespace

StopPoints StopPointSet::arm() const {
  StopPoints stops;
  for (const StopPoint &point : all)
    if (point.isEnabled)
      addTo(stops, point);
  for (Word address : landings)
    stops.breakpoints.push_back({address});
  return stops;
}

bool StopPointSet::isAtLanding() const {
  return llvm::is_contained(landings, processor.reg(programCounter));
}

std::optional<Hit> StopPointSet::count(Stop stop) {
  const std::uint64_t now = processor.bus().now();
  std::optional<Hit> first;
  for (StopPoint &point : all) {
    Hit hit{point.number};
    if (!point.isEnabled || !matches(point, stop, hit) || !holds(point))
      continue;
    auto counted = countedAt.try_emplace(point.number, Bus::never).first;
    if (std::exchange(counted->second, now) == now)
      continue;
    ++point.hitCount;
    if (point.ignoreCount != 0)
      --point.ignoreCount;
    else if ((!point.filter || point.filter(point.hitCount)) && !first)
      first = hit;
  }
  return first;
}

std::optional<Hit> StopPointSet::test(Stop stop) const {
  for (const StopPoint &point : all) {
    Hit hit{point.number};
    if (point.isEnabled && matches(point, stop, hit) && holds(point))
      return hit;
  }
  return std::nullopt;
}

bool StopPointSet::matches(const StopPoint &point, Stop stop, Hit &hit) const {
  if (const auto *code = std::get_if<StopPoint::Code>(&point.target))
    return stop == Stop::Breakpoint && isAt(*code);
  if (const auto *data = std::get_if<StopPoint::Data>(&point.target))
    return stop == Stop::Watchpoint && wasTouched(*data, hit);
  if (const auto *reg = std::get_if<StopPoint::Register>(&point.target)) {
    hit.before = processor.valueBeforeHit(reg->number);
    hit.after = readRegister(processor, reg->number);
    return stop == Stop::Register && hit.before != hit.after;
  }
  if (stop != Stop::Trap)
    return false;
  const auto &handler = std::get<StopPoint::Handler>(point.target);
  hit.trap = processor.trapHit();
  return catches(handler, hit.trap.cause) &&
         handler.vector.value_or(hit.trap.vector) == hit.trap.vector;
}

bool StopPointSet::isAt(const StopPoint::Code &code) const {
  Word pc = processor.reg(programCounter);
  for (ProgramAddress place : code.places)
    if (place.address == pc && program.isResident(place.segment))
      return !processor.isWaiting();
  return false;
}

/// If an instruction both reads and writes the data, the write is reported.
bool StopPointSet::wasTouched(const StopPoint::Data &data, Hit &hit) const {
  bool isFound = false;
  for (const MemoryAccess &access : processor.watchHits()) {
    bool isRead = access.kind != MemoryAccess::Kind::Write;
    Word address = access.address & ~1;
    Word before = isRead ? access.value : access.oldValue;
    Word bits = bitsIn(data.range, address);
    if (access.isByte)
      bits &= bitsIn({access.address, 1}, address);
    if (data.access == Access::Change)
      bits &= before ^ access.value;
    if (bits == 0 || (isRead ? isFound : data.access == Access::Read))
      continue;
    hit = {hit.number, address, before, access.value, isRead, access.isDma};
    isFound = true;
    if (!isRead)
      break;
  }
  return isFound && program.isResident(data.segment);
}

/// A condition that cannot be worked out stops the run, so that it is noticed.
bool StopPointSet::holds(const StopPoint &point) const {
  try {
    return !point.condition || point.condition->evaluate(processor) != 0;
  } catch (const DebugError &) {
    return true;
  }
}

} // namespace fanfold

// There are only a handful of devices, request lines and timers, so each change
// simply looks through them all and keeps the answer that the processor needs:
// the most urgent request, and the earliest deadline.

#include "fanfold/Sim/Bus.h"

#include "ReadyFlag.h"

#include <algorithm>
#include <utility>

namespace fanfold {

void Bus::attach(Device &device, Word first, unsigned words) {
  const auto known = std::ranges::find(devices, &device);
  const auto index = static_cast<std::uint8_t>(known - devices.begin());
  if (known == devices.end())
    devices.push_back(&device);
  std::fill_n(deviceIndex.begin() + (first - ioPage) / 2, words, index);
}

void Bus::attachRom(Device &rom, Word first, std::uint32_t end) {
  roms.push_back({&rom, first, end});
  romCells.resize(addressSpaceSize + 1, Memory::closedMark);
  for (std::uint32_t address = first; address < end; address += 2) {
    const auto word = static_cast<Word>(address);
    if (address >= ioPage && !deviceAt(word))
      attach(rom, word, 1);
    if (address < std::min<PhysicalAddress>(ioPage, ram.size())) {
      ram.write(address, rom.peek(word));
    } else if ((address < ioPage ? romAt(address) : deviceAt(word)) == &rom) {
      romCells[address] = rom.peek(word);
      romCells[address + 1] = Memory::dataMark;
    }
  }
}

Bus::Interrupt Bus::addInterrupt(unsigned level, Word vector) {
  lines.push_back({level, vector});
  return static_cast<Interrupt>(lines.size() - 1);
}

Bus::Timer Bus::addTimer(std::function<void()> onExpiry) {
  timers.push_back(std::move(onExpiry));
  state.deadlines.push_back(never);
  state.realDeadlines.push_back(0);
  return static_cast<Timer>(timers.size() - 1);
}

void Bus::setRequest(Interrupt line, bool requesting) {
  if (requesting == isRequesting(line))
    return;
  state.requests ^= 1U << static_cast<unsigned>(line);
  state.requestLevel =
      state.requests ? std::min(lines[mostUrgentLine()].level, highestLevel)
                     : 0;
}

bool Bus::isRequesting(Interrupt line) const {
  return (state.requests >> static_cast<unsigned>(line) & 1) != 0;
}

bool Bus::isPending(Word vector) const {
  const auto line = std::ranges::find(lines, vector, &Line::vector);
  return line != lines.end() &&
         isRequesting(static_cast<Interrupt>(line - lines.begin()));
}

bool Bus::mayInterruptWithin(std::uint64_t instructions,
                             unsigned priority) const {
  if (state.nextEvent - state.now > instructions)
    return false;
  return std::ranges::any_of(devices, [&](const Device *device) {
    const DeviceInfo info = device ? device->describe() : DeviceInfo{};
    return info.control != 0 && std::min(info.level, highestLevel) > priority &&
           (device->peek(info.control) & interruptEnableBit) != 0;
  });
}

unsigned Bus::mostUrgentLine() const {
  unsigned best = 0;
  unsigned bestLevel = 0;
  for (unsigned line = 0; line < lines.size(); ++line) {
    if (isRequesting(static_cast<Interrupt>(line)) &&
        lines[line].level > bestLevel) {
      best = line;
      bestLevel = lines[line].level;
    }
  }
  return best;
}

void Bus::grantRequest() {
  setRequest(static_cast<Interrupt>(mostUrgentLine()), false);
}

void Bus::schedule(Timer timer, std::uint64_t delay) {
  state.realDeadlines[static_cast<unsigned>(timer)] = 0;
  setDeadline(timer, state.now + std::clamp<std::uint64_t>(delay, 1,
                                                           never - state.now));
}

void Bus::schedule(Timer timer, Delay delay) {
  if (!state.hasRealSpeeds)
    return schedule(timer, delay.instructions);
  state.realDeadlines[static_cast<unsigned>(timer)] =
      state.elapsed + delay.real;
  approachRealDeadline(timer);
}

/// The processor is told only how many instructions it may run, so it is given
/// as many as would fit if all were slow, again and again.
void Bus::approachRealDeadline(Timer timer) {
  constexpr Nanoseconds slowInstruction = 64'000;
  const Nanoseconds left =
      state.realDeadlines[static_cast<unsigned>(timer)] - state.elapsed;
  setDeadline(timer, state.now + 1 + left / slowInstruction);
}

void Bus::cancel(Timer timer) { setDeadline(timer, never); }

void Bus::setDeadline(Timer timer, std::uint64_t deadline) {
  state.deadlines[static_cast<unsigned>(timer)] = deadline;
  state.nextEvent = std::ranges::min(state.deadlines);
}

void Bus::expireTimers() {
  for (unsigned timer = 0; timer < timers.size(); ++timer) {
    if (state.deadlines[timer] == never || state.deadlines[timer] > state.now)
      continue;
    if (state.realDeadlines[timer] > state.elapsed) {
      approachRealDeadline(static_cast<Timer>(timer));
    } else {
      cancel(static_cast<Timer>(timer));
      timers[timer]();
    }
  }
}

PhysicalAddress Bus::mapUnibus(std::uint32_t address) const {
  constexpr std::uint32_t unibusIoPage = 0760000;
  if (address >= unibusIoPage)
    return ram.size();
  if (!state.unibusMapOn)
    return address;
  return (state.unibusMap[address >> 13] + (address & 017777)) & 017777777;
}

std::optional<Word> Bus::dmaRead(std::uint32_t address) const {
  const PhysicalAddress physical = mapUnibus(address);
  if (physical >= ram.size())
    return std::nullopt;
  return ram.dmaRead(physical);
}

bool Bus::dmaWrite(std::uint32_t address, Word value) {
  const PhysicalAddress physical = mapUnibus(address);
  if (physical >= ram.size() || (physical < ioPage && romAt(physical)))
    return false;
  ram.dmaWrite(physical, value);
  return true;
}

void Bus::reset() {
  state.requests = 0;
  state.requestLevel = 0;
  for (Device *device : devices)
    if (device)
      device->reset();
}

} // namespace fanfold

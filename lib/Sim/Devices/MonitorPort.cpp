// Each register is one call of the file service, which reaches memory by DMA.

#include "MonitorPort.h"

namespace fanfold {
namespace {

enum Register : Word {
  Name = 0164760,
  Serve = 0164762,
  Next = 0164764,
  Command = 0164766,
  Completion = 0164770,
  Base = 0164772,
  Exit = 0164774,
};
constexpr unsigned registerCount = 7;

constexpr Word monitorName = 022666; // .RAD50 /FAN/
/// More instructions than a turn of the monitor's wait for a key, with a tick.
constexpr std::uint64_t pollInterval = 200;

} // namespace

std::uint32_t MonitorPort::BusMemory::size() const {
  return std::min<std::uint32_t>(bus.memory().size(), ioPage);
}

Word MonitorPort::BusMemory::read(Word address) const {
  return bus.dmaRead(address).value_or(0);
}

void MonitorPort::BusMemory::write(Word address, Word value) {
  bus.dmaWrite(address, value);
}

MonitorPort::MonitorPort(Bus &bus, const Rt11Job &job)
    : bus(bus), memory(bus), service(job, memory, state.service) {
  bus.attach(*this, Name, registerCount);
}

DeviceInfo MonitorPort::describe() const {
  return {"RT-11 file service", {{"NAME", Name}}};
}

Word MonitorPort::peek(Word address) const {
  return address == Name ? monitorName : 0;
}

Word MonitorPort::read(Word address) {
  switch (address) {
  case Serve:
    return state.service.monitor == 0 ? 0 : service.serve(state.frame);
  case Next: {
    // The run measures only the first program, so it must see where that ends.
    const Word reply = service.nextReply();
    if (reply == FileService::Chained)
      bus.requestStop();
    return reply;
  }
  case Completion:
    return service.nextCompletionWord();
  case Command: {
    const Word key = service.nextCommandKey();
    if (key == 0)
      state.commandWantedAt = bus.now();
    return key;
  }
  default:
    return peek(address);
  }
}

void MonitorPort::write(Word address, Word value, Word /*mask*/) {
  switch (address) {
  case Serve:
    state.frame = value;
    break;
  case Next:
    service.takeKey(static_cast<Byte>(value));
    break;
  case Base:
    if (state.service.monitor == 0)
      service.start(value & ~1);
    unsetTrapVectors();
    break;
  case Exit:
    service.exit(static_cast<Byte>(value));
    break;
  default:
    break;
  }
}

/// A trap through a vector that was never set stops the run with a report.
void MonitorPort::unsetTrapVectors() {
  for (const Word vector : {04, 010}) {
    if (!isMonitorsVector(vector))
      continue;
    for (const Word address : {vector, static_cast<Word>(vector + 2)}) {
      bus.memory().write(address, 0);
      bus.memory().forget(address);
    }
  }
}

bool MonitorPort::isMonitorsVector(Word vector) const {
  return state.service.monitor != 0 &&
         bus.memory().read(vector) >= state.service.monitor;
}

bool MonitorPort::awaitsCommand() const {
  return state.commandWantedAt &&
         bus.now() - *state.commandWantedAt < pollInterval;
}

} // namespace fanfold

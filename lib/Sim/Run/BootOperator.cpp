#include "BootOperator.h"

#include "Devices/Keyboard.h"
#include "Devices/LineClock.h"
#include "Devices/Reader.h"
#include "fanfold/ISA/Instruction.h"

namespace fanfold {

BootOperator::BootOperator(Machine &machine)
    : machine(machine), page(loaderPage(machine.setup.memoryKiB)) {
  if (const std::optional<Image> &rom = machine.setup.rom) {
    machine.processor.setReg(programCounter, rom->transfer);
    machine.dialogue.begin();
  } else if (!machine.setup.startsInRom) {
    toggleInBootstrap();
  }
  watchForHandover();
}

void BootOperator::toggleInBootstrap() {
  const Setup &setup = machine.setup;
  Word address = page + bootstrapOffset;
  machine.processor.setReg(programCounter, address);
  Word device = setup.bootsFromTeletype ? teletypeStatus : fastReaderStatus;
  for (Word word : bootstrapWords(setup.memoryKiB, device)) {
    machine.processor.poke(address, word);
    address += 2;
  }
}

bool BootOperator::isBootCode(Word address) const {
  if (machine.setup.startsInRom)
    return false;
  if (address >= ioPage)
    return machine.setup.rom && !machine.processor.bus().romAt(address);
  return isInLoaderPage(address) &&
         (!machine.setup.runsInLoaderPage || address >= page + bootstrapOffset);
}

bool BootOperator::isLoadingFromTeletype() const {
  return machine.processor.peek(page + 0376) == teletypeStatus;
}

ThreadedTape &BootOperator::tapeIn(bool teletype) const {
  return teletype ? machine.devices.keyboard->tape()
                  : machine.devices.reader->tape();
}

/// Has the processor stop as soon as it leaves the loaders, and sets the
/// switches for the stage that the run is in. A snapshot holds neither.
void BootOperator::watchForHandover() {
  const Setup &setup = machine.setup;
  machine.processor.setSwitches(state.hasStarted && setup.switchesAfterLoad
                                    ? setup.switchesAfterLoad
                                    : setup.switches);
  if (state.hasStarted)
    machine.processor.confineTo(nullptr);
  else
    machine.processor.confineTo([this](Word pc) { return isBootCode(pc); });
}

void BootOperator::restore(State saved) {
  state = saved;
  watchForHandover();
}

std::optional<Event> BootOperator::attend(Stop stop) {
  if (state.hasStarted || stop == Stop::Fault)
    return std::nullopt;
  if (stop != Stop::Halt)
    return isBootCode(machine.pc()) ? std::nullopt
                                    : std::optional(startProgram());
  if (continueLoader())
    return Event::Arrived;
  if (machine.setup.start && machine.pc() != page + checksumHaltOffset)
    return startProgram();
  return std::nullopt;
}

/// At the halt that ends a loader's own tape, takes out what is left of it.
bool BootOperator::continueLoader() {
  if (state.hasContinuedLoader)
    return false;
  const bool teletype = isLoadingFromTeletype();
  const std::vector<MountedTape> &tapes =
      teletype ? machine.setup.teletypeTapes : machine.setup.readerTapes;
  std::size_t &position = tapeIn(teletype).position;
  std::size_t loaderEnd = 0;
  if (!tapes.empty() && tapes.front().isLoader)
    loaderEnd = tapes.front().frames.size() - tapes.front().firstFrame;
  state.hasContinuedLoader = machine.pc() == page + loaderEntryOffset ||
                             (position != 0 && position <= loaderEnd);
  if (state.hasContinuedLoader)
    position = std::max(position, loaderEnd);
  return state.hasContinuedLoader;
}

Event BootOperator::startProgram() {
  const Setup &setup = machine.setup;
  Bus &bus = machine.processor.bus();
  state.hasStarted = true;
  watchForHandover();
  // Loading is never held to a real reader's speed.
  if (setup.realtime)
    bus.useRealSpeeds();
  // The ROM borrows vector 4 to find what answers, and puts back what was
  // there.
  for (PhysicalAddress address : {4, 6})
    if (setup.rom && bus.memory().read(address) == 0)
      bus.memory().forget(address);
  if (setup.start)
    machine.processor.setReg(programCounter, *setup.start);
  if (LineClock *clock = machine.devices.clock)
    clock->switchOn();
  machine.dialogue.begin();
  // A tape that lands on the loader sends the PC out of it too.
  Diagnostics unheard;
  const bool isWrecked =
      checkLoad(*this, Event::Fault, unheard) == LoadResult::Failed;
  return isWrecked ? Event::Fault : Event::Started;
}

} // namespace fanfold

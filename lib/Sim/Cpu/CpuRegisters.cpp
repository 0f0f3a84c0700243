// The registers that a processor keeps in the I/O page. Those that a model
// lacks are not attached, so touching them is a bus error, which is how
// programs tell the models apart.

#include "Cpu.h"

namespace fanfold {
namespace {

constexpr Word unibusMap = 0170200;
constexpr unsigned unibusMapWords = 64;
constexpr Word errorAddress = 0177740;
constexpr Word memoryError = 0177744;
constexpr Word cacheControlRegister = 0177746;
constexpr Word maintenanceRegister = 0177750;
constexpr Word systemSize = 0177760;
constexpr Word systemId = 0177764;
constexpr Word cpuErrorRegister = 0177766;
constexpr Word microbreakRegister = 0177770;
constexpr Word programRequestRegister = 0177772;
constexpr Word stackLimitRegister = 0177774;

bool isInUnibusMap(Word address) {
  return address >= unibusMap && address < unibusMap + 2 * unibusMapWords;
}
unsigned unibusMapEntry(Word address) { return (address - unibusMap) / 4; }
unsigned unibusMapShift(Word address) { return address & 2 ? 16 : 0; }

} // namespace

CpuRegisters::CpuRegisters(Cpu &cpu) : cpu(cpu) {
  const ModelTraits &traits = cpu.traits;
  const auto attachIf = [&](bool present, Word first, unsigned words = 1) {
    if (present)
      cpu.bus.attach(*this, first, words);
  };
  attachIf(traits.hasPswAddress, psw::address);
  attachIf(true, switchRegister);
  attachIf(traits.hasStackLimit, stackLimitRegister);
  attachIf(traits.hasPirq, programRequestRegister);
  attachIf(traits.microbreakMask != 0, microbreakRegister);
  attachIf(traits.cacheControlMask != 0, memoryError, 4);
  attachIf(traits.cacheControlMask != 0, cpuErrorRegister);
  attachIf(traits.hasSystemRegisters, errorAddress, 2);
  attachIf(traits.hasSystemRegisters, systemSize, 3);
  attachIf(traits.hasSystemRegisters, unibusMap, unibusMapWords);
  for (Word address = ioPage; address != 0; address += 2)
    attachIf(cpu.mmu.hasRegister(address), address);
}

Word CpuRegisters::peek(Word address) const {
  switch (address) {
  case psw::address:
    return cpu.psw();
  case switchRegister:
    return cpu.switches.value_or(0);
  case stackLimitRegister:
    return cpu.stackLimit;
  case programRequestRegister:
    // The highest level requested shows twice, as a priority and as an index.
    return static_cast<Word>(cpu.programRequests |
                             cpu.programRequestLevel() * 042);
  case microbreakRegister:
    return cpu.microbreak;
  case cpuErrorRegister:
    return cpu.cpuError;
  case cacheControlRegister:
    return cpu.cacheControl;
  case maintenanceRegister:
    return cpu.traits.maintenanceRegister;
  case systemSize:
    return static_cast<Word>(cpu.bus.memory().size() / 64 - 1);
  case systemId:
    return 1;
  default:
    break;
  }
  if (isInUnibusMap(address))
    return static_cast<Word>(cpu.bus.state.unibusMap[unibusMapEntry(address)] >>
                             unibusMapShift(address));
  return cpu.mmu.hasRegister(address) ? cpu.mmu.readRegister(address) : 0;
}

void CpuRegisters::write(Word address, Word value, Word mask) {
  // A store here lights the console's lamps, which are not simulated.
  if (address == switchRegister)
    return;
  if (address == programRequestRegister) {
    cpu.programRequests = mergeBits(cpu.programRequests, value, mask & 0177000);
    return;
  }
  const Word merged = mergeBits(peek(address), value, mask);
  switch (address) {
  case psw::address:
    cpu.codesWereWritten = (mask & psw::codes) != 0;
    return cpu.setPsw(cpu.traits.pswWriteSetsT
                          ? merged
                          : mergeBits(merged, cpu.status, psw::trace));
  case stackLimitRegister:
    cpu.stackLimit = merged & 0177400;
    return cpu.listener.onStackLimitChange();
  case microbreakRegister:
    cpu.microbreak = merged & cpu.traits.microbreakMask;
    return;
  case cpuErrorRegister:
    cpu.cpuError = 0;
    return;
  case cacheControlRegister:
    cpu.cacheControl = merged & cpu.traits.cacheControlMask;
    return;
  default:
    break;
  }
  if (isInUnibusMap(address)) {
    PhysicalAddress &entry = cpu.bus.state.unibusMap[unibusMapEntry(address)];
    const unsigned shift = unibusMapShift(address);
    entry =
        ((entry & ~(0177777U << shift)) | PhysicalAddress{merged} << shift) &
        017777776;
  } else if (cpu.mmu.hasRegister(address)) {
    cpu.listener.onMappingChange(cpu.mmu.writeRegister(address, value, mask));
    cpu.bus.state.unibusMapOn =
        cpu.traits.hasSystemRegisters && cpu.mmu.mapsUnibus();
  }
}

bool CpuRegisters::isSelfContained(Word address) const {
  return address == switchRegister || address == programRequestRegister;
}

void CpuRegisters::reset() {
  cpu.programRequests = 0;
  cpu.stackLimit = 0;
  cpu.mmu.reset();
  cpu.bus.state.unibusMapOn = false;
  cpu.listener.onMappingChange({Mmu::Change::Kind::Everything});
}

} // namespace fanfold

#include "ObserverList.h"

#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace fanfold {

bool ObserverList::set(llvm::ArrayRef<Observer *> observers) {
  all.assign(observers.begin(), observers.end());
  const auto before = std::exchange(selective, all);
  llvm::erase_if(selective, [](const Observer *observer) {
    return observer->detail == Observer::Detail::All;
  });
  touched.clear();
  findFloor();
  return selective != before;
}

void ObserverList::markSelection(Word address, PhysicalAddress physical) {
  Observer::Selection any;
  for (const Observer *observer : selective) {
    const auto [reads, writes] =
        observer->select(address & ~1U, physical & ~1U);
    any = {any.reads || reads, any.writes || writes};
  }
  bus.memory().setWatched(physical, Memory::Watcher::Observer, any.reads,
                          any.writes);
}

bool ObserverList::selectsRegister(Word address, bool isWrite) const {
  return llvm::any_of(selective, [&](const Observer *observer) {
    const Observer::Selection selection = observer->selectRegister(address);
    return isWrite ? selection.writes : selection.reads;
  });
}

void ObserverList::markTouched() {
  for (const auto &[address, physical] : touched)
    markSelection(address, physical);
  touched.clear();
}

void ObserverList::afterInstruction(const Step &step) {
  for (Observer *observer : all)
    observer->afterInstruction(step.pc, step.opcode);
  markTouched();
  onSteps(step, bus.now());
}

void ObserverList::onTrap(const Trap &trap, Word returnAddress) {
  for (Observer *observer : all)
    observer->onTrap(trap, returnAddress);
  markTouched();
}

void ObserverList::onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) {
  for (Observer *observer : all)
    observer->onSteps(steps, time);
  findFloor();
}

void ObserverList::findFloor() {
  floor = 0;
  for (const Observer *observer : selective)
    floor = std::max(floor, observer->stackFloor());
}

} // namespace fanfold

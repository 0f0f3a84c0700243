// Passes a run on to its observers.
#pragma once

#include "fanfold/Sim/Bus.h"
#include "fanfold/Sim/Observer.h"

#include "llvm/ADT/SmallVector.h"

namespace fanfold {

class ObserverList {
public:
  explicit ObserverList(Bus &bus) : bus(bus) {}

  /// Returns true if those that select words are not the same as before.
  bool set(llvm::ArrayRef<Observer *> observers);
  bool isEmpty() const { return all.empty(); }
  bool needsInterpreter() const { return all.size() != selective.size(); }
  bool selectsWords() const { return !selective.empty(); }
  /// Returns the highest floor that any observer names.
  Word stackFloor() const { return floor; }
  /// Keeps the fast path from a word of RAM, or lets it, as the observers wish.
  void markSelection(Word address, PhysicalAddress physical);
  bool selectsRegister(Word address, bool isWrite) const;

  void beforeInstruction(Word pc) {
    for (Observer *observer : all)
      observer->beforeInstruction(pc);
  }
  void onAccess(const MemoryAccess &access) {
    for (Observer *observer : all)
      observer->onAccess(access);
    if (selectsWords() && access.kind != MemoryAccess::Kind::Fetch &&
        access.physical < bus.memory().size())
      touched.emplace_back(access.address, access.physical);
  }
  void onDmaWrite(PhysicalAddress physical, Word value) {
    for (Observer *observer : all)
      observer->onDmaWrite(physical, value);
  }
  void afterInstruction(const Step &step);
  void onTrap(const Trap &trap, Word returnAddress);
  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time);

private:
  void findFloor();
  void markTouched();

  Bus &bus;
  llvm::SmallVector<Observer *, 4> all;
  llvm::SmallVector<Observer *, 4> selective;
  llvm::SmallVector<std::pair<Word, PhysicalAddress>, 8> touched;
  Word floor = 0;
};

} // namespace fanfold

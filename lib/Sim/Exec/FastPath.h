// Runs decoded instructions for as long as nothing unusual happens, and leaves
// any other, untouched, to the interpreter. Both take an instruction's meaning
// from Alu.h and Fp11.h. This class starts the chains of handlers (see
// FastHandlers.h), keeps the time for them, and fills the decode cache.
#pragma once

#include "DecodeCache.h"
#include "FastOperands.h"
#include "ObserverList.h"
#include "StopChecker.h"
#include "Translator.h"

namespace fanfold {

class FastPath {
public:
  FastPath(Cpu &cpu, ObserverList &observers, StopChecker &stops);

  /// Runs and counts instructions until the time `end` at the latest. Returns
  /// false if the next one is for the interpreter.
  bool run(std::uint64_t end);
  void setExecution(Execution wanted);
  ExecutionCounts counts() const;

  /// Lets the fast path use the block that the interpreter has just used.
  void openBlock(Reference reference, const MemoryAccess &access);
  /// Opens the block of a word that the fast path is known to want.
  void openForReading(Word address);
  /// Forgets what was decoded, or opened, for stop points that are changing.
  void forgetFor(const StopPoints &before, const StopPoints &after);
  void forgetWatched();
  /// Pushes the PSW and `returnAddress`, and loads the vector. Returns false,
  /// with nothing changed, unless all four words are in plain RAM.
  bool enterHandler(Word vector, Word returnAddress);

  // For the handlers. `budget` is what is left before their instruction.

  /// Returns nothing if the interpreter must fetch the instruction.
  std::optional<Decoded> decodeSlot(AddressSpace &space, Word pc);
  /// Decodes the instruction, and under TranslateAll translates it too.
  bool prepareSlot(AddressSpace &space, Word pc);
  AddressSpace &currentSpace() { return cache.space(cpu.mmu, cpu.mode()); }
  /// Brings the bus's time up to date, as a device must find it.
  void setClock(Budget budget) {
    bus.state.now = chainEnd - instructionsLeft(budget);
    bus.state.elapsed = elapsedBeforeChain + nanosecondsUsed(budget);
  }
  /// Ends the run if a device has just set a timer or asked for attention.
  bool endsAfterDevice() {
    return mustEnd = bus.nextEvent() < runEnd || bus.isStopRequested() ||
                     cpu.holdsOff || cpu.wouldInterrupt(cpu.status);
  }
  /// Tracing needs the interpreter, and a batch of steps has only one mode.
  bool mayLoad(Word status) const {
    return !(status & psw::trace) &&
           (!isObserved || psw::modeOf(status) == cpu.mode());
  }
  /// Returns the handler for a decoded instruction that has no translation.
  Handler untranslatedHandler(const AddressSpace &space, Word pc) const;

  /// Something has happened that the run loop must see before any more is run.
  bool mustEnd = false;
  /// Everything in the cache keeps a StepLog.
  bool isObserved = false;
  StopChecker &stops;
  DecodeCache cache{*this};
  Translator translator;

private:
  void open(VirtualAddress where, PhysicalAddress physical, bool isWrite);
  void openOutsideRam(AddressSpace::BlockMap &map, Word address,
                      PhysicalAddress physical, bool isWrite);
  void markBlock(Word address, PhysicalAddress physical);
  Budget runChain(AddressSpace &space, std::uint64_t count);
  bool runChains();
  Budget runObserved(AddressSpace &space, unsigned count);
  static Budget inspect(Cpu &cpu, AddressSpace &space, const Slot *slot,
                        Budget budget, const Slot *previous);
  bool stopsHere(Budget budget);
  Budget runLast(AddressSpace &space, const Slot *slot, Budget budget);

  Cpu &cpu;
  Bus &bus;
  ObserverList &observers;
  Execution execution = Execution::TranslateHot;
  std::uint64_t executed = 0;

  std::uint64_t runEnd = 0;
  // These belong to the chain that is running.
  std::uint64_t chainEnd = 0;
  Nanoseconds elapsedBeforeChain = 0;
};

[[gnu::always_inline]] inline bool FastPath::enterHandler(Word vector,
                                                          Word returnAddress) {
  // Vectors are aligned, so the second word is in the same block.
  const Memory::Cell *cells =
      cache.space(cpu.mmu, kernelMode).readable.cellAt(vector);
  if ((cells[0] | cells[2]) >= Memory::dataMark ||
      cells[1] & Memory::unwrittenFlag)
    return false;
  const Word pc = cells[0];
  const Word oldPsw = cpu.psw();
  const Word status = psw::afterTrap(oldPsw, cells[2]) & cpu.traits.pswMask;
  const AddressSpace &space = cache.space(cpu.mmu, psw::modeOf(status));
  const Word top = cpu.stackPointerOf(psw::modeOf(status)) - 4;
  Memory::Cell *savedPc = nullptr;
  Memory::Cell *savedPsw = nullptr;
  if (pc & 1 || !mayLoad(status) ||
      !fast::findCell<Word, Use::Write>(space, top, savedPc) ||
      !fast::findCell<Word, Use::Write>(space, Word(top + 2), savedPsw))
    return false;
  *savedPsw = oldPsw;
  *savedPc = returnAddress;
  cpu.setPsw(status);
  cpu.r[stackPointer] = top;
  cpu.r[programCounter] = pc;
  return true;
}

} // namespace fanfold

// Holds the stop points, notes what an instruction does to them, and decides
// between instructions whether the run stops.
#pragma once

#include "Cpu/Cpu.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <bitset>

namespace fanfold {

class StopChecker {
public:
  /// `onPeek` is told of each word that a condition reads.
  StopChecker(Cpu &cpu, std::function<void(Word)> onPeek)
      : cpu(cpu), onPeek(std::move(onPeek)) {}

  const StopPoints &points() const { return wanted; }
  void set(const StopPoints &points);
  bool hasBreakpoint(Word pc) const { return breakpoints[pc / 2]; }
  bool watchesRegisters() const { return !wanted.registers.empty(); }
  bool mayStopAt(Word pc) const {
    return hasBreakpoint(pc) || watchesRegisters();
  }
  bool stopsOn(TrapCause cause) const {
    return llvm::is_contained(wanted.traps, cause);
  }
  bool watchesReads() const {
    return std::ranges::any_of(wanted.watchpoints, &Watchpoint::onRead);
  }
  bool isOutside(Word pc) const { return isInside && !isInside(pc); }
  /// Keeps the fast path from a word of RAM, if a watchpoint covers it.
  void markWatched(Word address, PhysicalAddress physical);

  void beginRun();
  void forgetHits();
  void noteAccess(const MemoryAccess &access) {
    if (!wanted.watchpoints.empty())
      noteWordAccess(access.isByte ? withWholeWords(access) : access);
  }
  /// The access must hold the whole word's values, even if it was to a byte.
  void noteWordAccess(const MemoryAccess &access);
  bool watchesDma() const { return !dmaWords.empty(); }
  void noteDma(PhysicalAddress physical, std::optional<Word> written);
  void noteTrap(const Trap &trap) {
    if (isArmed && stopsOn(trap.cause))
      traps.push_back(trap);
  }
  /// Whether a watched register has changed while its condition holds. If none
  /// has, the changes are forgotten.
  bool hasRegisterHit();

  /// Returns Stop::Count if there is no reason to stop.
  Stop check() { return isArmed ? checkAll() : Stop::Count; }
  /// Whether to stop at the PC. Each arrival is put to `confirm` only once.
  bool checkBreakpoint();

  llvm::ArrayRef<MemoryAccess> watchHits() const { return lastAccesses; }
  const Trap &trapHit() const { return lastTrap; }

  /// See Processor::confineTo.
  std::function<bool(Word)> isInside;
  /// These are the watched registers as they were last seen. Translated code
  /// keeps these up to date too.
  std::array<std::uint32_t, pswRegister + 1> registersSeen{};

private:
  struct Hit {
    MemoryAccess access;
    std::size_t watchpoint;
  };

  void watchDma();
  MemoryAccess withWholeWords(MemoryAccess access) const;
  Word valueOf(unsigned reg) const {
    return reg == pswRegister ? cpu.psw() : static_cast<Word>(cpu.r[reg]);
  }
  void noteRegisters();
  Stop checkAll();
  bool holds(const Condition &condition) const;
  bool confirm(Stop stop) const {
    return !wanted.confirm || wanted.confirm(stop);
  }

  Cpu &cpu;
  std::function<void(Word)> onPeek;
  StopPoints wanted;
  bool isArmed = false;
  std::bitset<0100000> breakpoints;
  /// The virtual address of each word that is watched for DMA.
  llvm::DenseMap<PhysicalAddress, Word> dmaWords;

  llvm::SmallVector<Hit, 2> hits;
  llvm::SmallVector<Trap, 2> traps;
  std::pair<std::uint64_t, Word> arrival; ///< The last: its time and PC.
  bool stopsAtArrival = false;
  llvm::SmallVector<MemoryAccess, 2> lastAccesses;
  Trap lastTrap;
};

} // namespace fanfold

// Watches a program, and tries to prove that it is in a closed loop: one that
// only something from outside can end.
//
// Each register, condition code and word of memory that the program touches is
// a cell. The detector follows which cells' first values each value is computed
// from, and which values steer: those that decide a branch, form an address or
// go to a device. When the PC comes round again, and every cell that can ever
// steer has its first value, the next turn must take the same path, and so must
// all that follow. The other cells may change freely, so a loop can keep count.
#pragma once

#include "Observation.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Sim/Processor.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <bitset>

namespace fanfold {

class LoopDetector : public Observer {
public:
  /// This many instructions are enough for a loop that waits for a device.
  static constexpr std::uint64_t window = 600;

  /// With a `period`, a turn must last a multiple of so many instructions, and
  /// includes the interrupts and other events that recur at that interval. The
  /// detector gives up when it has seen `budget` instructions.
  LoopDetector(const Processor &processor, std::uint64_t budget,
               std::uint64_t period = 0)
      : processor(processor), budget(budget), period(period) {}

  bool isFinished() const { return isClosed || budget == 0; }
  Progress verdict() const;
  unsigned lowestPriority() const { return priority; }

  void beforeInstruction(Word pc) override;
  void onAccess(const MemoryAccess &access) override;
  void afterInstruction(Word pc, Word opcode) override;
  void onTrap(const Trap &trap, Word returnAddress) override;

private:
  static constexpr std::size_t maxCells = 1024;
  using CellSet = std::bitset<maxCells>;

  struct Cell {

    PhysicalAddress address = 0; ///< Registers and codes have none.
    Word firstValue = 0;
    /// Its value is computed from the first values of these.
    CellSet sources{};
    /// A trap has pushed the PSW here, so only its condition codes can vary.
    bool holdsStatus = false;
  };
  /// What must be the same, besides the cells, for a turn to be complete.
  struct Situation {
    Word pc = 0;
    Word status = 0;
    std::uint32_t requests = 0;
    std::uint64_t phase = 0;

    bool operator==(const Situation &) const = default;
  };

  /// What the instruction table says of one instruction word.
  struct Effects {
    explicit Effects(Word opcode);

    llvm::SmallVector<GeneralOperand, 2> operands;
    /// Bit N of these stands for cell N.
    unsigned read = 0, written = 0, addressing = 0;
    bool isUnderstood = true;
    bool steers = false; ///< All that it reads counts as steering.
    bool restoresStatus = false;
    bool keepsHighByte = false;
  };

  Situation situation() const;
  const Device *deviceAt(PhysicalAddress address) const;
  Word valueOf(std::size_t cell) const;
  Cell &cellAt(const MemoryAccess &access);
  CellSet sourcesOf(unsigned cellBits) const;
  void assign(Cell &cell, const CellSet &sources, bool isPartial = false);
  CellSet readInputs(Word pc, const Effects &effects);
  bool repeats() const;

  const Processor &processor;
  std::uint64_t budget;
  std::uint64_t period;

  std::optional<Situation> start;
  /// R0 to SP, then C, V, Z and N, then memory.
  std::vector<Cell> cells;
  llvm::DenseMap<PhysicalAddress, std::size_t> cellNumbers;
  llvm::DenseMap<unsigned, Effects> decoded;
  CellSet steering;
  /// The accesses of the instruction or trap that is under way.
  llvm::SmallVector<MemoryAccess, 8> accesses;
  /// The earlier sources of all that the last instruction was to overwrite.
  CellSet replaced;

  bool isClosed = false;
  bool wasInterrupted = false;
  bool readsTime = false;
  unsigned priority = 7;
};

} // namespace fanfold

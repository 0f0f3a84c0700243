#include "LoopDetector.h"

#include "fanfold/Image/Image.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace fanfold {
namespace {

constexpr std::size_t firstCodeCell = programCounter;
constexpr std::size_t firstMemoryCell = firstCodeCell + 4;
constexpr unsigned allCodes = 017;
/// These bits of the PSW choose another stack pointer or set of registers.
constexpr Word registerBankBits = 0144000;

constexpr Word statusAddress = 0177776;
/// The 11/05 shows its general registers here.
constexpr AddressRange registerAddresses{0177700, 020};

} // namespace

LoopDetector::Effects::Effects(Word opcode)
    : operands(generalOperands(opcode)) {
  using enum Feature;
  const Opcode kind = decodeOpcode(opcode).value_or(Opcode::Halt);
  const Instruction &instruction = instructionFor(kind);
  // The others have state that no cell stands for, or trap by a value.
  isUnderstood = llvm::is_contained({Base, Extended, Eis, Spl, StatusByte},
                                    instruction.feature);
  restoresStatus = kind == Opcode::Rti || kind == Opcode::Rtt;
  keepsHighByte = instruction.isByte() && kind != Opcode::Movb;
  steers = flowOf(opcode) != FlowKind::Next || kind == Opcode::Mtps;

  const ReadsAndWrites registers = registersOf(opcode);
  const ReadsAndWrites codes = conditionCodesOf(opcode);
  read = registers.read | codes.read << firstCodeCell;
  unsigned results = instruction.feature == Eis ? registers.written : 0;
  for (const auto &[code, access, wordIndex] : operands) {
    const unsigned bit = code.reg == programCounter ? 0 : 1U << code.reg;
    addressing |= code.mode != 0 ? bit : 0;
    results |= code.mode == 0 && isWritten(access) ? bit : 0;
    // A pointer that is read cannot be told from the data here.
    steers |=
        code.mode >= 3 && code.mode % 2 != 0 && code.bits() != absoluteOperand;
  }
  // A register that is only stepped as a pointer keeps its sources. A trap sets
  // the condition codes only after it has pushed them.
  if (instruction.flow != FlowKind::Trap)
    written = results | codes.written << firstCodeCell;
}

const Device *LoopDetector::deviceAt(PhysicalAddress address) const {
  const Bus &bus = processor.bus();
  if (address < bus.memory().size())
    return nullptr;
  return address < ioPage ? bus.romAt(address)
                          : bus.deviceAt(address & 0177776);
}

LoopDetector::Situation LoopDetector::situation() const {
  const Bus &bus = processor.bus();
  return {processor.reg(programCounter),
          static_cast<Word>(processor.psw() & ~allCodes), bus.state.requests,
          period != 0 ? bus.now() % period : 0};
}

Word LoopDetector::valueOf(std::size_t cell) const {
  if (cell < firstCodeCell)
    return processor.reg(cell);
  if (cell < firstMemoryCell)
    return processor.psw() >> (cell - firstCodeCell) & 1;
  const PhysicalAddress address = cells[cell].address;
  const Device *device = deviceAt(address);
  if (!device)
    return processor.bus().memory().read(address);
  // What time alone changes is allowed for by Progress::WatchesTime, or by the
  // period.
  return device->changesWithTime(address) ? 0 : device->peek(address);
}

LoopDetector::Cell &LoopDetector::cellAt(const MemoryAccess &access) {
  return cells[cellNumbers.lookup(access.physical & ~1U)];
}

LoopDetector::CellSet LoopDetector::sourcesOf(unsigned cellBits) const {
  CellSet sources;
  for (unsigned bits = cellBits; bits != 0; bits &= bits - 1)
    sources |= cells[std::countr_zero(bits)].sources;
  return sources;
}

void LoopDetector::assign(Cell &cell, const CellSet &sources, bool isPartial) {
  replaced |= cell.sources;
  cell.sources = isPartial ? cell.sources | sources : sources;
  cell.holdsStatus = false;
}

void LoopDetector::beforeInstruction(Word /*pc*/) {
  priority = std::min<unsigned>(priority, processor.psw() >> 5 & 7);
  if (isFinished())
    return;
  --budget;
  accesses.clear();
  const Situation now = situation();
  if (!start) {
    start = now;
    cells.resize(firstMemoryCell);
    for (auto [number, cell] : llvm::enumerate(cells)) {
      cell.firstValue = valueOf(number);
      cell.sources.set(number);
    }
  } else if (((now.status ^ start->status) & registerBankBits) != 0) {
    budget = 0;
  } else {
    isClosed = now == *start && repeats();
  }
}

void LoopDetector::onAccess(const MemoryAccess &access) {
  if (!start || isFinished())
    return;
  const PhysicalAddress address = access.physical & ~1U;
  const Device *device = deviceAt(address);
  if (cells.size() == maxCells ||
      (device && registerAddresses.contains(address & 0177776))) {
    budget = 0;
    return;
  }
  const bool isTimed = device && device->changesWithTime(address);
  readsTime |= isTimed;
  accesses.push_back(access);
  const std::size_t number = cells.size();
  if (!cellNumbers.try_emplace(address, number).second)
    return;
  Cell &cell = cells.emplace_back(Cell{address});
  cell.sources.set(number);
  // The access may have changed the word already.
  const unsigned shift = access.isByte ? access.physical % 2 * 8 : 0;
  const Word before =
      access.kind == MemoryAccess::Kind::Write ? access.oldValue : access.value;
  if (!isTimed)
    cell.firstValue = mergeBits(valueOf(number), before << shift,
                                access.isByte ? 0377 << shift : 0177777);
}

/// Notes what steers the instruction, and returns the sources of its results.
LoopDetector::CellSet LoopDetector::readInputs(Word pc,
                                               const Effects &effects) {
  CellSet inputs = sourcesOf(effects.read);
  CellSet restoredCodes;
  bool steers = effects.steers;
  steering |= sourcesOf(effects.addressing);
  for (const MemoryAccess &access : accesses) {
    const Cell &cell = cellAt(access);
    const bool isDevice = deviceAt(cell.address) != nullptr;
    auto isImmediate = [&](const GeneralOperand &operand) {
      return operand.code.bits() == immediateOperand &&
             access.address == static_cast<Word>(pc + 2 * operand.wordIndex);
    };
    if (access.kind == MemoryAccess::Kind::Write)
      steers |= isDevice;
    else if (access.kind == MemoryAccess::Kind::Fetch &&
             llvm::none_of(effects.operands, isImmediate))
      steering |= cell.sources;
    else if (cell.holdsStatus && effects.restoresStatus &&
             &access == &accesses.back())
      restoredCodes = cell.sources;
    else if (isDevice && static_cast<Word>(cell.address) == statusAddress)
      inputs |= sourcesOf(allCodes << firstCodeCell);
    else
      inputs |= cell.sources;
  }
  if (!steers)
    return inputs;
  // What steers is the same in every turn, and so is what it alone computes.
  steering |= inputs;
  return restoredCodes;
}

void LoopDetector::afterInstruction(Word pc, Word opcode) {
  if (!start || isFinished())
    return;
  const Effects &effects = decoded.try_emplace(opcode, opcode).first->second;
  if (!effects.isUnderstood)
    budget = 0;
  replaced.reset();
  const CellSet inputs = readInputs(pc, effects);
  for (unsigned bits = effects.written; bits != 0; bits &= bits - 1) {
    const std::size_t number = std::countr_zero(bits);
    assign(cells[number], inputs,
           effects.keepsHighByte && number < firstCodeCell);
  }
  for (const MemoryAccess &access : accesses)
    if (access.kind == MemoryAccess::Kind::Write)
      assign(cellAt(access), inputs, access.isByte);
  accesses.clear();
}

void LoopDetector::onTrap(const Trap &trap, Word /*returnAddress*/) {
  wasInterrupted |= trap.cause == TrapCause::Interrupt;
  if (!start || isFinished())
    return;
  // An aborted instruction has left in place what it was to overwrite.
  if (trap.cause < TrapCause::Trace)
    steering |= replaced;
  steering |= cells[stackPointer].sources;
  CellSet pushed = sourcesOf(allCodes << firstCodeCell);
  bool isStatus = true;
  for (const MemoryAccess &access : accesses) {
    Cell &cell = cellAt(access);
    if (access.kind != MemoryAccess::Kind::Write) {
      steering |= cell.sources;
      continue;
    }
    cell.sources = std::exchange(pushed, {});
    cell.holdsStatus = std::exchange(isStatus, false);
  }
  for (std::size_t cell = firstCodeCell; cell < firstMemoryCell; ++cell)
    cells[cell].sources.reset();
  accesses.clear();
}

/// A cell that steers in the next turn gets its value from its sources in this
/// one, so those must repeat too.
bool LoopDetector::repeats() const {
  CellSet checked;
  for (CellSet needed = steering; needed != checked;) {
    for (std::size_t number = 0; number < cells.size(); ++number) {
      if (!needed[number] || checked[number])
        continue;
      if (valueOf(number) != cells[number].firstValue)
        return false;
      checked.set(number);
      needed |= cells[number].sources;
    }
  }
  return true;
}

Progress LoopDetector::verdict() const {
  if (period != 0)
    return isClosed ? Progress::TicksInVain : Progress::Unknown;
  if (wasInterrupted || !isFinished())
    return Progress::Unknown;
  if (!isClosed)
    return Progress::Working;
  return readsTime ? Progress::WatchesTime : Progress::AwaitsOutside;
}

} // namespace fanfold

// Looks for mistakes that the hardware lets pass. This file judges accesses to
// memory, and FlowChecker judges registers and returns. An instruction's
// accesses are judged when it ends, since only then is it known which of them
// were pushes.
//
// Few instructions can be at fault, and only those are seen in detail: the ones
// that read a word not wholly written, store where they should not, push into
// the program or use an odd address.

#include "FlowChecker.h"
#include "fanfold/Debug/Measure.h"
#include "fanfold/ISA/ModelTraits.h"
#include "fanfold/Object/AOut.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/DenseSet.h"

namespace fanfold {
namespace {

/// A store into the RK11's control register starts a transfer.
constexpr Word diskControl = 0177404;

class Checker : public Observer {
public:
  Checker(const Processor &processor, const Program &program,
          Diagnostics &diags, unsigned setRegisters)
      : Observer(Detail::Selected), processor(processor), program(program),
        findings(program, diags),
        calls(processor, program, findings, setRegisters) {
    setStackTop(processor.reg(stackPointer));
    findGuarded();
  }

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override {
    calls.onSteps(steps, time);
    if (steps.empty())
      return;
    lastPc = steps.back().pc;
    // Only the last of a batch can be a MOV to the SP.
    if (instructionFor(Opcode::Mov).matches(steps.back().opcode) &&
        OperandCode::fromBits(steps.back().opcode).bits() == stackPointer)
      setStackTop(steps.back().spAfter);
  }

  Selection select(Word address, PhysicalAddress physical) const override {
    bool isPartlyWritten = unwrittenBytes.contains(physical & ~1U) ||
                           unwrittenBytes.contains(physical | 1);
    return {.reads = isPartlyWritten ||
                     !processor.bus().memory().wasWritten(physical),
            .writes = isPartlyWritten ||
                      (guarded[address / 2] && !excused[address / 2])};
  }

  Selection selectRegister(Word address) const override {
    return {.writes = address == diskControl};
  }

  Word stackFloor() const override {
    return overgrownStack == stackTop ? 0 : floor;
  }

  void beforeInstruction(Word pc) override {
    running = pc;
    if (pc % 2 != 0 && lastPc % 2 == 0 &&
        !traitsOf(processor.model()).trapsOddAddress)
      warn(oddAccessWarning, lastPc, "goes to " + describeOdd(pc));
    spBefore = processor.reg(stackPointer);
    accesses.clear();
  }

  void onAccess(const MemoryAccess &access) override {
    if (access.kind != MemoryAccess::Kind::Fetch)
      accesses.push_back(access);
  }

  void afterInstruction(Word pc, Word opcode) override {
    running.reset();
    for (const MemoryAccess &access : accesses) {
      if (!access.isByte && access.address % 2 != 0 && !program.isSystem(pc))
        warn(oddAccessWarning, pc,
             "uses a word at " + describeOdd(access.address));
      if (access.kind == MemoryAccess::Kind::Write)
        checkWrite(pc, access);
      else if (!discardsRead(opcode, access))
        checkRead(pc, access);
    }
    accesses.clear();
  }

  void onTrap(const Trap &trap, Word returnAddress) override {
    spBefore = processor.reg(stackPointer) + 4;
    for (const MemoryAccess &access : accesses)
      if (access.kind == MemoryAccess::Kind::Write)
        checkWrite(trap.pc, access);
    calls.onTrap(trap, returnAddress);
    accesses.clear();
  }

  void onDmaWrite(PhysicalAddress physical, Word value) override;

private:
  void findGuarded();
  const ImageSection *readOnlySectionAt(Word address) const;
  std::string describeOdd(Word address) const {
    return "the odd address " + program.describe(address) + ", which the " +
           modelName(processor.model()).str() + " takes for " +
           octal(address - 1);
  }
  bool isLoadingProgram() const;
  bool discardsRead(Word opcode, const MemoryAccess &read) const;
  void checkRead(Word pc, const MemoryAccess &read);
  void checkWrite(Word pc, const MemoryAccess &write);
  void checkGuarded(Word pc, const MemoryAccess &write);
  bool belongsToStack(Word address) const;
  void setStackTop(Word top);
  bool warn(llvm::StringRef name, Word pc, const llvm::Twine &message) {
    return findings.warn(name, findings.culpritAt(calls.frames, pc), message);
  }

  const Processor &processor;
  const Program &program;
  Findings findings;
  FlowChecker calls;
  std::optional<Word> running; ///< The instruction being seen in detail.
  Word lastPc = 0;
  std::optional<Culprit> diskStarter;
  std::vector<const ImageSection *> readOnlySections;
  /// The words that are code, or read-only, in the root or in any overlay.
  llvm::BitVector guarded{addressSpaceSize / 2};
  /// A line that has had its warning keeps storing into these. They are left to
  /// the fast path, so that a program which patches itself stays fast.
  llvm::BitVector excused{addressSpaceSize / 2};
  llvm::SmallVector<MemoryAccess, 8> accesses;
  Word spBefore = 0;
  Word stackTop = 0;
  /// The stack can grow down to here without meeting the program.
  Word floor = 0;
  llvm::DenseMap<unsigned, Word> floors;
  /// Memory marks whole words; these bytes share a word with a written one.
  llvm::DenseSet<PhysicalAddress> unwrittenBytes;
  std::optional<Word> overgrownStack;
};

/// CLR may read what it clears, and a TST (R0)+ or CMP -(SP),-(SP) that no
/// branch follows is only a short way to step a pointer. Programs also save
/// vectors, copy whole buffers and set bit-fields, whatever was there before.
bool Checker::discardsRead(Word opcode, const MemoryAccess &read) const {
  using enum Opcode;
  auto steps = [](unsigned bits) {
    OperandCode operand = OperandCode::fromBits(bits);
    return (operand.mode == 2 || operand.mode == 4) &&
           operand.reg != programCounter;
  };
  std::optional<Opcode> decoded = decodeOpcode(opcode);
  if (decoded == Tst || decoded == Cmp) {
    Word next =
        processor
            .peek(processor.reg(programCounter), Processor::Space::Instruction)
            .value_or(0);
    return steps(opcode) && (decoded == Tst || steps(opcode >> 6)) &&
           (!isConditionalBranch(next) || decodeOpcode(next) == Sob);
  }
  if (decoded == Mov || decoded == Movb) {
    const bool isVector = read.address >= 04 && read.address < 0400;
    // A push passes an argument, and copies no buffer.
    return (decoded == Mov && isVector) ||
           (steps(opcode) && steps(opcode >> 6) &&
            OperandCode::fromBits(opcode).reg != stackPointer);
  }
  return llvm::is_contained({Clr, Clrb, Sxt, Bis, Bisb, Bic, Bicb}, decoded) &&
         read.physical == accesses.back().physical;
}

void Checker::checkRead(Word pc, const MemoryAccess &read) {
  // A whole word with one byte written is how a MOVB is passed on the stack.
  if (!read.wasWritten ||
      (read.isByte && unwrittenBytes.contains(read.physical)))
    warn(unwrittenReadWarning, pc,
         "reads " + program.describe(read.address) +
             ", which was never loaded or written");
}

/// A stack may be declared as a run of zero words that ends at its top.
bool Checker::belongsToStack(Word address) const {
  const LineEntry *own = program.entryAt(address);
  if (!program.loadedWord(address))
    return true;
  for (; address < stackTop; address += 2) {
    const LineEntry *entry = program.entryAt(address);
    if (program.loadedWord(address) != 0 || (entry && entry->isCode))
      return false;
  }
  return !own || !own->isCode;
}

void Checker::setStackTop(Word top) {
  stackTop = top;
  auto [known, isNew] = floors.try_emplace(top, top & ~1);
  // Below a word that is not a loaded zero, nothing loaded belongs to the
  // stack.
  for (bool isZeros = true; isNew && known->second != 0; known->second -= 2) {
    Word below = known->second - 2;
    std::optional<Word> word = program.loadedWord(below);
    isZeros &= word == 0 && !program.isCode(below);
    if (word && !isZeros)
      break;
  }
  floor = known->second;
}

void Checker::findGuarded() {
  const auto guard = [this](std::uint32_t address, std::uint32_t size) {
    guarded.set(address / 2,
                std::min(address + size + 1, addressSpaceSize) / 2);
  };
  for (const LineEntry &entry : program.lines().entries)
    if (entry.isCode)
      guard(entry.address, entry.size);
  for (const ImageSection &section : program.image().sections) {
    // GNU's tools leave their text writable, and programs keep variables there.
    if (!section.readOnly || section.isSystem || section.absolute ||
        section.name == aout::textSection)
      continue;
    readOnlySections.push_back(&section);
    guard(section.address, section.size);
  }
}

const ImageSection *Checker::readOnlySectionAt(Word address) const {
  for (const ImageSection *section : readOnlySections)
    if (AddressRange{section->address, section->size}.contains(address) &&
        program.isResident(program.overlayOrRoot(section->segment)))
      return section;
  return nullptr;
}

/// Whether the monitor is serving .CHAIN or .EXIT, which load another program.
bool Checker::isLoadingProgram() const {
  constexpr Word chain = 0104374;
  constexpr Word exit = 0104350;
  for (const Frame &frame : llvm::reverse(calls.frames))
    if (!program.isSystem(frame.site))
      return llvm::is_contained({chain, exit},
                                program.loadedWord(frame.site).value_or(0));
  return true;
}

void Checker::onDmaWrite(PhysicalAddress physical, Word value) {
  const auto address = static_cast<Word>(physical);
  if (processor.translate(address) != physical)
    return;
  unwrittenBytes.erase(physical);
  unwrittenBytes.erase(physical + 1);
  for (const Segment &segment : program.image().segments)
    if (segment.isOverlay() && segment.extent.address == address && running)
      calls.noteLoad(segment.region);
  // An overlay's first word names it, so the rest of it is found as loaded.
  if (!guarded[address / 2] || value == program.loadedWord(address) ||
      findings.isProgramGone)
    return;
  const ImageSection *section = readOnlySectionAt(address);
  // The monitor's requests are served at once, and a disk's come later.
  const std::optional<Culprit> culprit =
      running ? findings.culpritAt(calls.frames, *running) : diskStarter;
  if (!culprit || (!section && !program.isCode(address)))
    return;
  findings.isProgramGone = running && isLoadingProgram();
  if (program.isCode(address))
    findings.warn(transferOverCodeWarning, *culprit,
                  "has data read over the instruction at " +
                      program.describeWithLine(address));
  else
    findings.warn(readOnlyStoreWarning, *culprit,
                  "has data read into the read-only section " + section->name +
                      ", at " + program.describeWithLine(address));
}

void Checker::checkWrite(Word pc, const MemoryAccess &write) {
  if (write.address == diskControl)
    diskStarter = findings.culpritAt(calls.frames, pc);
  unwrittenBytes.erase(write.physical);
  if (!write.isByte)
    unwrittenBytes.erase(write.physical ^ 1);
  else if (!write.wasWritten)
    unwrittenBytes.insert(write.physical ^ 1);

  if (write.address >= processor.reg(stackPointer) &&
      write.address < spBefore) {
    // Each stack gets one warning, as every later push would say the same.
    if (overgrownStack == stackTop || belongsToStack(write.address))
      return;
    overgrownStack = stackTop;
    warn(stackIntoProgramWarning, pc,
         "grows the stack from " + octal(stackTop) + " into the program, at " +
             program.describeWithLine(write.address));
  } else if (guarded[write.address / 2]) {
    checkGuarded(pc, write);
  }
}

void Checker::checkGuarded(Word pc, const MemoryAccess &write) {
  // Start-up code may relocate the program, and a monitor may load it.
  if (program.isSystem(pc) || (calls.frames.empty() && program.isSupplied(pc)))
    return;
  const Word address = write.address;
  if (const ImageSection *section = readOnlySectionAt(address))
    excused[address / 2] =
        !warn(readOnlyStoreWarning, pc,
              "stores into the read-only section " + section->name + ", at " +
                  program.describeWithLine(address));
  else if (program.isCode(address) && write.wasWritten)
    excused[address / 2] = !warn(storeOverCodeWarning, pc,
                                 "stores over the instruction at " +
                                     program.describeWithLine(address));
}

} // namespace

std::unique_ptr<Observer> makeChecker(const Processor &processor,
                                      const Program &program,
                                      Diagnostics &diags,
                                      unsigned setRegisters) {
  return std::make_unique<Checker>(processor, program, diags, setRegisters);
}

} // namespace fanfold

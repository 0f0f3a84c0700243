// Decodes an instruction the first time that it is reached: chooses its handler
// and works out all that depends only on its address and its own words. Those
// words are marked as code, so that a store into them forgets the slot.

#include "FastDecoder.h"

#include "Dispatch.h"
#include "FastCopies.h"
#include "FastDevices.h"
#include "FastSystem.h"

namespace fanfold {
namespace {

using fast::copiesOf;
using fast::Mode;
using fast::pickCopy;
using fast::specialise;

template <typename Op>
constexpr bool isMovOrAdd =
    std::is_same_v<Op, alu::Mov<Word>> || std::is_same_v<Op, alu::Add>;

template <template <typename> typename Family, typename Op>
constexpr bool isOf = std::is_same_v<Op, Family<typename Op::Value>>;

class Decoder {
public:
  Decoder(Cpu &cpu, AddressSpace &space, Word pc)
      : cpu(cpu), space(space), start(pc), pc(pc) {}

  std::optional<Decoded> decode();

  // What dispatch() calls. Leaving the handler alone declines the instruction.

  template <typename Op> void doubleOperand(OperandCode source) {
    const OperandCode destination = destinationOf(ir);
    const bool stepsSource = source.mode == 0 && destination.mode >= 2 &&
                             destination.mode < 6 &&
                             source.reg == destination.reg;
    if (stepsSource && cpu.traits.readsSourceRegisterLate)
      return;
    if constexpr (isMovOrAdd<Op>) {
      if (isPc(source))
        return fromPc<Op>();
      if (isPc(destination))
        return toPc<Op>(source);
    }
    const auto from = operand(source, Use::Read, slot.source);
    const auto to = operand(destination, Op::use, slot.destination);
    if (!from || !to)
      return;
    slot.operation.nextPc = pc;
    if constexpr (isOf<alu::Mov, Op> || isOf<alu::Bis, Op> ||
                  isOf<alu::Bic, Op>)
      if (isPsw(slot.destination))
        return toStatus<Op, true>();
    if constexpr (isOf<alu::Mov, Op>)
      if (isPsw(slot.source))
        return fromStatus<Op, true>();
    constexpr unsigned sources =
        std::is_same_v<Op, alu::Xor> ? 1 : fast::modeCount;
    slot.handler = specialise<sources * modesFor(Op::use)>(
        *from * modesFor(Op::use) + *to, [this](auto both) {
          constexpr auto first = Mode(both / modesFor(Op::use));
          constexpr auto second = Mode(both % modesFor(Op::use));
          return pickCopy<fast::doubleOperand<Op, first, second>,
                          copiesOf<Op>(first, second)>(key());
        });
  }
  template <typename Op> void singleOperand() {
    byDestination<Op::use>([this](auto number) {
      constexpr auto mode = Mode(+number);
      return pickCopy<fast::singleOperand<Op, mode>, copiesOf<Op>(mode)>(key());
    });
    slot.operation.nextPc = pc;
    if constexpr (isOf<alu::Clr, Op>)
      if (isPsw(slot.destination)) {
        slot.source.mode = Mode::Immediate;
        toStatus<alu::Mov<typename Op::Value>, true>();
      }
  }
  template <typename Op> void extended() {
    slot.shift = time.shift;
    slot.source.reg = sourceOf(ir).reg;
    if (slot.source.reg < stackPointer)
      byDestination<Use::Read>(
          [](auto mode) -> Handler { return fast::extended<Op, Mode(+mode)>; });
  }
  void branch() {
    aimAt(*branchTarget(ir, start));
    slot.handler =
        specialise<16>(alu::branchCondition(ir), [this](auto condition) {
          return pickCopy<fast::branch<condition>, 16>(key());
        });
  }
  void sob() {
    slot.source.reg = sourceOf(ir).reg;
    aimAt(*branchTarget(ir, start));
    if (slot.source.reg != programCounter)
      slot.handler = fast::sob;
  }
  void changeCodes() { slot.handler = fast::changeCodes; }
  void trapInstruction(TrapCause cause, Word vector) {
    if (!space.fastPath.stops.stopsOn(cause))
      slot.handler = fast::trapInstruction;
    slot.trap = {vector, pc};
  }
  void returnFromTrap(Opcode /*opcode*/) {
    slot.handler = fast::returnFromTrap;
  }
  void control(Opcode opcode);
  void reserved();
  void jmp();
  void jsr();
  void rts();
  void floatingPoint(std::optional<Opcode> opcode);

private:
  static bool isPc(OperandCode specifier) {
    return specifier.mode == 0 && specifier.reg == programCounter;
  }
  bool isPsw(const Slot::Operand &field) const {
    return field.mode == Mode::Index && field.reg == zeroRegister &&
           field.word == psw::address && !decoded.isRewritten;
  }
  /// An immediate operand, the last mode, is only ever read.
  static constexpr unsigned modesFor(Use use) {
    return use == Use::Read ? fast::modeCount : fast::modeCount - 1;
  }

  /// The key picks a handler's copy. It differs between neighbours, and between
  /// instructions that are a power of two apart.
  unsigned key() const { return start / 2U * 40503U >> 12; }
  std::optional<PhysicalAddress> findNextWord() const;
  const Memory::Cell *nextWord();
  /// Takes the operand's word from the instruction. The result includes the PC
  /// if the operand is relative.
  Word operandWord(const Slot::Operand &field, bool isRelative = false);
  /// Fills in `field`, and returns the number of its fast::Mode.
  std::optional<unsigned> operand(OperandCode specifier, Use use,
                                  Slot::Operand &field);
  std::optional<Mode> pcOperand(unsigned mode, Use use, Slot::Operand &field);
  void previousSpace(bool isWrite);
  bool isPlainJump() const;
  void preferDirect(Handler handler);
  void aimAt(Word address) {
    decoded.target = address;
    slot.transfer = {(address / 2 - start / 2) * int{sizeof(Slot)}, pc,
                     time.ifTaken};
  }
  bool isVariable(Use use) const;

  template <Use use, typename Choose> void byDestination(Choose choose) {
    if (const auto mode = operand(destinationOf(ir), use, slot.destination))
      slot.handler = specialise<modesFor(use)>(*mode, choose);
  }
  template <typename Op> void fromPc() {
    const Word early = pc;
    byDestination<Op::use>(
        [](auto mode) -> Handler { return fast::fromPc<Op, Mode(+mode)>; });
    slot.source.word = cpu.traits.readsSourceRegisterLate ? pc : early;
    slot.source.mode = Mode::Immediate;
  }
  template <typename Op> void toPc(OperandCode source) {
    if (const auto mode = operand(source, Use::Read, slot.source))
      slot.handler =
          specialise<fast::modeCount>(*mode, [](auto each) -> Handler {
            return fast::toPc<Op, Mode(+each)>;
          });
    slot.operation.nextPc = pc;
  }
  // toStatus and fromStatus expect the other operand to have been decoded.
  static constexpr Slot::Operand statusOperand = {0, zeroRegister,
                                                  Mode::Status};
  template <typename Op, bool isAddressed> void toStatus() {
    slot.destination = statusOperand;
    slot.handler = specialise<fast::modeCount>(
        static_cast<unsigned>(slot.source.mode), [](auto mode) -> Handler {
          return fast::toStatus<Op, Mode(+mode), isAddressed>;
        });
  }
  template <typename Op, bool isAddressed> void fromStatus() {
    slot.source = statusOperand;
    slot.operation.ifOddSource = 0;
    slot.handler = specialise<modesFor(Use::Write)>(
        static_cast<unsigned>(slot.destination.mode), [](auto mode) -> Handler {
          return fast::fromStatus<Op, Mode(+mode), isAddressed>;
        });
  }

  Cpu &cpu;
  AddressSpace &space;
  Word start;
  Word pc;
  Word ir = 0; ///< The instruction register.
  bool isPlain = true;
  InstructionTime time;
  Decoded decoded;
  Slot &slot = decoded.slot;
  /// These are the marks of the instruction's words that lie in RAM.
  llvm::SmallVector<Memory::Cell *, AddressSpace::longestInstruction> marks;
};

/// Returns nothing unless the word can be fetched from RAM or ROM with no
/// check.
std::optional<PhysicalAddress> Decoder::findNextWord() const {
  const VirtualAddress where = {pc, cpu.mode(), Processor::Space::Instruction};
  if (pc < start || (cpu.mmu.isOn() && !cpu.mmu.isQuiet(where, false)))
    return std::nullopt;
  const Memory &memory = cpu.bus.memory();
  const PhysicalAddress physical = cpu.physicalOf(where);
  if (physical < memory.size() ? !memory.wasWritten(physical)
                               : !cpu.isRom(physical))
    return std::nullopt;
  return physical;
}

const Memory::Cell *Decoder::nextWord() {
  static constexpr Memory::Cell missing = 0;
  const std::optional<PhysicalAddress> physical = findNextWord();
  const Word address = std::exchange(pc, pc + 2);
  if (!physical) {
    isPlain = false;
    return &missing;
  }
  space.noteCode(address, *physical);
  decoded.isRewritten |= space.keepsChanging[address / 2];
  Memory &memory = cpu.bus.memory();
  if (*physical >= memory.size())
    return cpu.bus.romCellsAt(*physical);
  Memory::Cell *cell = memory.cellsAt(*physical);
  marks.push_back(cell + 1);
  return cell;
}

Word Decoder::operandWord(const Slot::Operand &field, bool isRelative) {
  AddressSpace::OperandWord &word =
      &field == &slot.source ? decoded.sourceWord : decoded.destinationWord;
  word.cell = nextWord();
  word.offset = isRelative ? pc : 0;
  return *word.cell + word.offset;
}

/// Programs keep variables in immediate operands, to save a word. Such a one is
/// read from memory like any other, so that a store into it forgets nothing.
bool Decoder::isVariable(Use use) const {
  return (use != Use::Read || space.patches[pc / 2] != 0) &&
         !(cpu.mmu.isOn() && cpu.mmu.hasDataSpace(cpu.mode())) &&
         ir < instructionFor(Opcode::Cfcc).value &&
         !instructionFor(Opcode::Jmp).matches(ir) &&
         !instructionFor(Opcode::Jsr).matches(ir) && findNextWord();
}

std::optional<Mode> Decoder::pcOperand(unsigned mode, Use use,
                                       Slot::Operand &field) {
  if (mode == 2 && isVariable(use)) {
    field = {pc, zeroRegister};
    decoded.hasVariable = true;
    pc += 2;
    space.fastPath.openForReading(field.word);
    return Mode::Index;
  }
  if (mode < 2 || mode == 4 || mode == 5 || (mode == 2 && use != Use::Read))
    return std::nullopt;
  field = {operandWord(field, mode >= 6), zeroRegister};
  if (mode == 2)
    return Mode::Immediate;
  return mode == 7 ? Mode::IndexDeferred : Mode::Index;
}

std::optional<unsigned> Decoder::operand(OperandCode specifier, Use use,
                                         Slot::Operand &field) {
  const auto [mode, reg] = specifier;
  if (reg == programCounter) {
    const std::optional<Mode> reduced = pcOperand(mode, use, field);
    field.mode = reduced.value_or(Mode::Register);
    return reduced ? std::optional(static_cast<unsigned>(*reduced))
                   : std::nullopt;
  }
  // Only writes are kept from the blocks below the stack limit.
  const bool isCheckedRead = reg == stackPointer && use == Use::Read &&
                             cpu.traits.stackCheckedOnRead &&
                             cpu.traits.stackCheckedModes >> mode & 1;
  if (isCheckedRead || (reg == stackPointer && mode == 5))
    return std::nullopt;
  if (mode == 3 || mode == 5) {
    field = {static_cast<Word>(mode == 3 ? 0 : -2),
             static_cast<std::uint8_t>(reg), Mode::SteppedDeferred};
    return static_cast<unsigned>(field.mode);
  }
  const Word byteStep = reg == stackPointer ? 2 : 1;
  field = {mode >= 6 ? operandWord(field) : byteStep,
           static_cast<std::uint8_t>(reg)};
  field.mode = static_cast<Mode>(mode < 5 ? mode : mode - 1);
  return static_cast<unsigned>(field.mode);
}

bool Decoder::isPlainJump() const {
  const unsigned mode = destinationOf(ir).mode;
  return mode != 0 && (mode != 2 || !cpu.traits.jumpsAfterIncrement);
}

/// Uses `handler` for a jump to an even address that is already known.
void Decoder::preferDirect(Handler handler) {
  const Slot::Operand &target = slot.destination;
  if (target.reg != zeroRegister || destinationOf(ir).mode == 7 ||
      target.word % 2 != 0 || decoded.isRewritten)
    return;
  slot.handler = handler;
  aimAt(target.word);
}

void Decoder::reserved() {
  const bool isForFp11 =
      ir >= instructionFor(Opcode::Cfcc).value && cpu.traits.fp11.present;
  if (isForFp11 || space.fastPath.isObserved ||
      space.fastPath.stops.stopsOn(TrapCause::ReservedInstruction))
    return;
  slot.handler = fast::reserved;
  slot.trap = {010, pc};
  slot.cost += static_cast<Cost>(cpu.instructionTimes.ofTrap);
}

void Decoder::jmp() {
  if (isPlainJump())
    byDestination<Use::Write>(
        [](auto mode) -> Handler { return fast::jmp<Mode(+mode)>; });
  preferDirect(fast::branch<0>);
}

void Decoder::jsr() {
  const auto link = static_cast<std::uint8_t>(sourceOf(ir).reg);
  if (!isPlainJump() || link == stackPointer)
    return;
  byDestination<Use::Write>([link](auto mode) -> Handler {
    return link == programCounter ? fast::jsr<Mode(+mode), true>
                                  : fast::jsr<Mode(+mode), false>;
  });
  slot.source.reg = link;
  slot.transfer = {0, pc, 0};
  preferDirect(link == programCounter
                   ? pickCopy<fast::jsrDirect<true>, 16>(key())
                   : fast::jsrDirect<false>);
}

void Decoder::rts() {
  slot.source.reg = ir & 7;
  if (slot.source.reg != stackPointer)
    slot.handler = slot.source.reg == programCounter
                       ? pickCopy<fast::rts<true>, 16>(key())
                       : fast::rts<false>;
}

void Decoder::control(Opcode opcode) {
  using Move = alu::Mov<Byte>;
  const OperandCode specifier = destinationOf(ir);
  const bool isAddressed = cpu.traits.addressesStatusByte;
  if (opcode == Opcode::Mtps && operand(specifier, Use::Read, slot.source))
    isAddressed ? toStatus<Move, true>() : toStatus<Move, false>();
  if (opcode == Opcode::Mfps &&
      operand(specifier, Use::Write, slot.destination))
    isAddressed ? fromStatus<Move, true>() : fromStatus<Move, false>();
  slot.operation.nextPc = pc;
  if (opcode == Opcode::Spl)
    slot.handler = fast::setPriority;
  if (llvm::is_contained({Feature::PreviousSpace, Feature::PreviousDataSpace},
                         instructionFor(opcode).feature))
    previousSpace(isWritten(instructionFor(opcode).access[0]));
}

void Decoder::previousSpace(bool isWrite) {
  const OperandCode specifier = destinationOf(ir);
  const bool isPlainOperand =
      specifier.mode == 0 ||
      (specifier.reg != stackPointer && specifier.bits() != immediateOperand);
  if (isPlainOperand && !space.fastPath.isObserved &&
      operand(specifier, Use::Read, slot.destination))
    slot.handler = isWrite ? fast::moveToPrevious : fast::moveFromPrevious;
}

void Decoder::floatingPoint(std::optional<Opcode> opcode) {
  const Fp11::Instruction &instruction = Fp11::table[Fp11::indexOf(opcode)];
  const OperandCode specifier = destinationOf(ir);
  slot.floating = {ir, time.ifDouble, Fp11::indexOf(opcode)};
  if (instruction.format == Fp11::Format::None ||
      (specifier.mode == 0 && instruction.isFloat()))
    slot.handler = fast::floatHandler(opcode, std::nullopt);
  else if (const auto mode =
               operand(specifier, instruction.use, slot.destination))
    slot.handler = fast::floatHandler(opcode, Mode(*mode));
}

std::optional<Decoded> Decoder::decode() {
  decoded.opcodeCell = nextWord();
  ir = *decoded.opcodeCell;
  if (!isPlain)
    return std::nullopt;
  time = cpu.instructionTimes.of(ir);
  slot.handler = fast::leave;
  slot.cost = costOf(time.base);
  slot.operation = {time.ifOddSource, time.ifOddDestination, ir, 0};
  if (!cpu.hidesCarryAfter(ir))
    dispatch(ir, cpu.instructionSet, *this);
  if (!isPlain)
    return std::nullopt;
  if (!decoded.isRewritten)
    for (Memory::Cell *mark : marks)
      *mark |= Memory::codeFlag;
  decoded.opcode = ir;
  decoded.name = cpu.instructionSet.identify(ir);
  decoded.pc = start;
  decoded.nextPc = pc;
  decoded.isDeclined = slot.handler == fast::leave;
  return decoded;
}

} // namespace

bool Decoded::isTransfer() const { return flowOf(opcode) != FlowKind::Next; }

bool Decoded::fallsThrough() const {
  const FlowKind flow = flowOf(opcode);
  return flow == FlowKind::Next || flow == FlowKind::Branch;
}

bool Decoded::mayPush() const {
  const auto pushes = [](const Slot::Operand &field) {
    return field.mode == Mode::Decrement && field.reg == stackPointer;
  };
  return pushes(slot.source) || pushes(slot.destination) ||
         name == Opcode::Jsr || trapMadeBy(name);
}

bool Decoded::endsBatch() const {
  return (name == Opcode::Mov &&
          destinationOf(opcode).bits() == stackPointer) ||
         name == Opcode::Rti || name == Opcode::Rtt || trapMadeBy(name);
}

std::optional<Decoded> decode(Cpu &cpu, AddressSpace &space, Word pc) {
  return Decoder(cpu, space, pc).decode();
}

} // namespace fanfold

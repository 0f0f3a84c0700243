// Addressing modes, and the checks of FastOperands.h in host code.

#include "Emitter.h"

namespace fanfold::x86 {
namespace {

using host::CondCode;

/// Below the host's stack pointer, where a leaf function may keep things.
constexpr host::Mem sourceIsOdd = host::dword_ptr(host::rsp, -8);

} // namespace

/// A register, as the steps so far would leave it, plus `offset`.
Value Emitter::offsetFrom(unsigned reg, int offset, const Gp &into) {
  if (reg == zeroRegister)
    return offset;
  for (const auto &[stepped, change] : steps)
    offset += stepped == reg ? change : 0;
  if (offset == 0)
    return guest(reg);
  as.lea(into, host::ptr(guest(reg).r64(), signExtend<Word>(offset)));
  as.movzx(into, into.r16());
  return into;
}

Value Emitter::findAddress(const Slot::Operand &field, const Gp &into) {
  const Mode mode = field.mode;
  const bool isDeferred =
      mode == Mode::SteppedDeferred || mode == Mode::IndexDeferred;
  const bool stepsDown = mode == Mode::Decrement ||
                         (mode == Mode::SteppedDeferred && field.word != 0);
  const int size = bytes == 1 && !isDeferred ? field.word : 2;
  if (stepsDown)
    steps.emplace_back(field.reg, -size);
  Value address =
      offsetFrom(field.reg, mode >= Mode::Index ? field.word : 0, into);
  if (mode == Mode::Increment || (mode == Mode::SteppedDeferred && !stepsDown))
    steps.emplace_back(field.reg, size);
  if (!isDeferred)
    return address;
  readWord(address, into);
  return into;
}

void Emitter::commitSteps() {
  for (const auto &[reg, change] : steps)
    as.add(guest(reg).r16(), change);
  steps.clear();
}

host::Mem Emitter::findCell(const AddressSpace::BlockMap &map,
                            const Value &address) {
  host::Mem origin = inSpace(map.originOfBlocks(), 8);
  if (address.isConstant) {
    origin.addOffset(address.constant / AddressSpace::blockBytes * 8);
    as.mov(host::rax, origin);
    return host::dword_ptr(host::rax, address.constant * sizeof(Memory::Cell));
  }
  as.mov(host::eax, address.reg);
  as.shr(host::eax, std::countr_zero(AddressSpace::blockBytes));
  origin.setIndex(host::rax, 3);
  as.mov(host::rax, origin);
  return host::dword_ptr(host::rax, address.reg.r64(), 2);
}

void Emitter::readWord(const Value &address, const Gp &into) {
  host::Mem cell = findCell(space.readable, address);
  if (!notesAccesses()) {
    as.mov(into, cell);
    as.cmp(into, Memory::dataMark);
    return leaveIf(CondCode::kAE);
  }
  as.cmp(cell, Memory::dataMark);
  leaveOrNoteIf(CondCode::kAE, cell.cloneAdjusted(cellBytes), address, 2,
                Use::Read);
  cell.setSize(2);
  as.movzx(into, cell);
}

host::Mem Emitter::findWritableWord(const Value &address, Use use,
                                    unsigned reg) {
  const host::Mem cell = findCell(space.blocksFor(use, reg), address);
  const host::Mem mark = cell.cloneAdjusted(cellBytes);
  as.cmp(mark, Memory::dataMark);
  leaveOrNoteIf(CondCode::kNE, mark, address, 2, use);
  return cell;
}

/// Unless the address is a constant, its lowest bit is left in edi.
host::Mem Emitter::findByte(const Value &address, Use use, unsigned reg) {
  host::Mem mark = findCell(space.blocksFor(use, reg), address);
  host::Mem byte;
  if (address.isConstant) {
    mark.addOffset(address.constant % 2 == 0 ? cellBytes : 0);
    byte = host::byte_ptr(host::rax,
                          mark.offsetLo32() - cellBytes + address.constant % 2);
    if (now->slot.operation.ifOddSource != 0 ||
        now->slot.operation.ifOddDestination != 0)
      as.mov(host::edi, address.constant % 2);
  } else {
    // A word and its mark are aligned as a pair.
    as.lea(host::rax, mark);
    as.mov(host::edi, address.reg);
    as.or_(host::rax, cellBytes);
    as.and_(host::edi, 1);
    mark = host::dword_ptr(host::rax);
    byte = host::byte_ptr(host::rax, host::rdi, 0, -cellBytes);
  }
  as.cmp(mark, use == Use::Read ? Memory::closedMark : Memory::dataMark);
  leaveOrNoteIf(use == Use::Read ? CondCode::kAE : CondCode::kNE, mark, address,
                1, use);
  return byte;
}

Value Emitter::load(const Slot::Operand &field, const Gp &into) {
  if (field.mode == Mode::Register)
    return offsetFrom(field.reg, 0, into);
  if (field.mode == Mode::Immediate)
    return bytes == 1 ? field.word & 0377 : field.word;
  const Value address = findAddress(field, into);
  if (bytes == 2) {
    readWord(address, into);
    return into;
  }
  as.movsx(into, findByte(address, Use::Read, field.reg));
  if (&field == &now->slot.source && now->slot.operation.ifOddSource != 0)
    as.mov(sourceIsOdd, host::edi);
  Value byte = into;
  byte.isSignExtended = true;
  return byte;
}

void Emitter::payIfOdd(const asmjit::Operand &isOdd, std::uint32_t time) {
  if (bytes == 2 || time == 0)
    return;
  const Label even = as.newLabel();
  as.emit(host::Inst::kIdCmp, isOdd, 0);
  as.short_().je(even);
  as.sub(budgetLeft, time);
  as.bind(even);
}

void Emitter::payIfSourceIsOdd() {
  if (isInMemory(now->slot.source))
    payIfOdd(sourceIsOdd, now->slot.operation.ifOddSource);
}

/// This makes the last of an instruction's checks, so it also steps registers.
/// What is only to be written is not loaded.
Value Emitter::loadDestination(Use use) {
  const Slot &slot = now->slot;
  const Slot::Operand &field = slot.destination;
  Value value = destinationValue;
  destination.reset();
  if (field.mode == Mode::Register) {
    value = guest(field.reg);
  } else if (use == Use::Read) {
    value = load(field, destinationValue);
  } else {
    const Value address = findAddress(field, destinationValue);
    destination = bytes == 1 ? findByte(address, use, field.reg)
                             : findWritableWord(address, use, field.reg);
    // The old value, or a step, is about to replace the address.
    if (destination->hasIndex() && bytes == 2 &&
        (address.reg == destinationValue ? use == Use::Modify
                                         : !steps.empty())) {
      as.lea(host::rax, *destination);
      destination = host::dword_ptr(host::rax);
    }
    if (use == Use::Modify && bytes == 1)
      as.movzx(destinationValue, *destination);
    else if (use == Use::Modify)
      as.mov(destinationValue, *destination);
  }
  commitSteps();
  payIfSourceIsOdd();
  if (isInMemory(field))
    payIfOdd(host::edi, slot.operation.ifOddDestination);
  return value;
}

void Emitter::storeDestination(const Value &value) {
  if (!destination)
    return;
  // A word that is watched has flags above it, which must stay.
  const bool isWholeCell = bytes == 2 && !notesAccesses();
  destination->setSize(isWholeCell ? cellBytes : bytes);
  if (value.isConstant)
    as.mov(*destination, value.constant);
  else
    as.mov(*destination, isWholeCell ? value.reg : sized(value.reg));
}

} // namespace fanfold::x86

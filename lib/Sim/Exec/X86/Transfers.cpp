// Branches, jumps, calls and traps, in host code.

#include "Emitter.h"

namespace fanfold::x86 {

using enum Opcode;
using host::CondCode;

/// Returns false if the instruction is not one of these.
bool Emitter::transfer() {
  if (!now->isTransfer())
    return false;
  const Operands operands = instructionFor(*now->name).operands;
  if (now->name == Br) {
    goTo(*now->target);
  } else if (operands == Operands::Branch) {
    branchTo(testCondition(alu::branchCondition(now->opcode)), *now->target);
  } else if (now->name == Sob) {
    as.sub(guest(now->slot.source.reg).r16(), 1);
    branchTo(CondCode::kNZ, *now->target);
  } else if (now->name == Jmp || now->name == Jsr) {
    jump();
  } else if (now->name == Rts) {
    returnFromSubroutine();
  } else if (operands == Operands::SourceDestination) {
    moveToPc();
  } else if (now->name == Rti || now->name == Rtt) {
    returnFromTrap();
  } else {
    trapInstruction();
  }
  return true;
}

/// As alu::branches. Returns the host's condition for taking the branch.
CondCode Emitter::testCondition(unsigned condition) {
  CondCode isSet = CondCode::kNZ;
  switch (condition / 2) {
  case 1: // BEQ
    as.test(exact.r16(), exact.r16());
    isSet = CondCode::kZ;
    break;
  case 2: // BLT
    as.test(exact, exact);
    isSet = CondCode::kSign;
    break;
  case 3: // BLE: a word of zeros is made negative.
    as.movzx(host::eax, exact.r16());
    as.dec(host::eax);
    as.or_(host::eax, exact);
    isSet = CondCode::kSign;
    break;
  case 4: // BMI
  case 6: // BVS
    as.mov(host::eax, exact);
    as.shr(host::eax, 15);
    as.test(host::al, condition / 2 == 4 ? 7 : 3);
    isSet = CondCode::kPO;
    break;
  case 5: // BLOS: the word is masked out by a carry.
    as.lea(host::eax, host::ptr(carry.r64(), -1));
    as.test(host::ax, exact.r16());
    isSet = CondCode::kZ;
    break;
  default: // BCS
    as.test(carry, carry);
  }
  return condition & 1 ? isSet : host::negateCond(isSet);
}

/// Leaves the address in nextPc.
void Emitter::checkEven(const Value &address) {
  if (address.isConstant || address.reg != nextPc)
    as.emit(host::Inst::kIdMov, nextPc, address.operand());
  as.test(nextPc.r8(), 1);
  leaveIf(CondCode::kNZ);
}

/// JMP or JSR.
void Emitter::jump() {
  const Slot &slot = now->slot;
  if (!now->target)
    checkEven(findAddress(slot.destination, nextPc));
  if (now->name == Jsr) {
    steps.emplace_back(stackPointer, -2);
    const Value top = offsetFrom(stackPointer, 0, host::edx);
    host::Mem cell = findWritableWord(top);
    if (top.reg != host::edx) {
      as.lea(host::rax, cell);
      cell = host::dword_ptr(host::rax);
    }
    commitSteps();
    if (slot.source.reg == programCounter) {
      as.mov(cell, now->nextPc);
    } else {
      as.mov(cell, guest(slot.source.reg));
      as.mov(guest(slot.source.reg), now->nextPc);
    }
  }
  commitSteps();
  now->target ? goTo(*now->target) : goToNextPc();
}

void Emitter::returnFromSubroutine() {
  const unsigned link = now->slot.source.reg;
  const Gp popped = link == programCounter ? nextPc : host::edx;
  readWord(guest(stackPointer), popped);
  checkEven(link == programCounter ? popped : guest(link));
  as.add(guest(stackPointer).r16(), 2);
  if (link != programCounter)
    as.mov(guest(link), popped);
  goToNextPc();
}

/// MOV or ADD. An even PC plus an even source is even.
void Emitter::moveToPc() {
  checkEven(load(now->slot.source, nextPc));
  commitSteps();
  as.movsx(exact, nextPc.r16());
  if (now->name == Add) {
    const std::int32_t pc = signExtend(now->nextPc);
    as.add(exact, pc);
    as.setc(carry.r8());
    as.movzx(nextPc, exact.r16());
  }
  goToNextPc();
}

/// One that changes more of the PSW than its codes is left to the handler.
void Emitter::trapInstruction() {
  constexpr host::Mem newPsw = host::dword_ptr(host::rsp, -8);
  constexpr host::Mem placeOfOldPsw = host::qword_ptr(host::rsp, -16);
  const Word vector = now->slot.trap.vector;
  readWord(vector + 2, host::edx);
  as.mov(host::rdi, Imm(&cpu.status));
  as.movzx(host::edi, host::word_ptr(host::rdi));
  as.mov(host::eax, host::edx);
  as.and_(host::eax, ~(psw::codes | psw::previousMode));
  as.cmp(host::eax, host::edi);
  leaveIf(CondCode::kNE);
  as.test(host::edi, psw::currentMode);
  leaveIf(CondCode::kNZ);
  as.mov(newPsw, host::edx);
  readWord(vector, nextPc);
  as.test(host::byte_ptr(host::rax, (vector + 1) * sizeof(Memory::Cell)),
          Memory::unwrittenFlag);
  leaveIf(CondCode::kNZ);
  checkEven(nextPc);
  as.lea(host::rax, findWritableWord(offsetFrom(stackPointer, -2, host::edx)));
  as.mov(placeOfOldPsw, host::rax);
  as.mov(findWritableWord(offsetFrom(stackPointer, -4, host::edx)),
         now->nextPc);

  as.mov(guest(stackPointer), host::edx);
  as.mov(host::eax, host::edi);
  packCodes(host::edx);
  as.or_(host::edx, host::eax);
  as.mov(host::rax, placeOfOldPsw);
  as.mov(host::dword_ptr(host::rax), host::edx);
  as.mov(host::eax, newPsw);
  unpackCodes(host::eax);
  goToNextPc();
}

void Emitter::returnFromTrap() {
  readWord(guest(stackPointer), nextPc);
  checkEven(nextPc);
  readWord(offsetFrom(stackPointer, 2, host::edx), host::edx);
  changeStatus(host::edx, true);
  as.add(guest(stackPointer).r16(), 4);
  goToNextPc();
}

} // namespace fanfold::x86

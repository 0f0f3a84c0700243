// What instructions compute, in host code. Each leaves the condition codes that
// its operation in Alu.h does, unless nothing can read them; the tests compare
// the two for every instruction.

#include "Emitter.h"

namespace fanfold::x86 {
namespace {

using enum Opcode;
using host::CondCode;
namespace inst = host::Inst;

bool isByteOperation(Opcode name) { return instructionFor(name).isByte(); }

/// The word operation that goes with a byte one.
Opcode withoutSize(const Decoded &instruction) {
  return isByteOperation(*instruction.name)
             ? *decodeOpcode(instruction.opcode & 077777)
             : *instruction.name;
}

} // namespace

/// The decoder has already declined all but the FP11's and these.
bool Emitter::accepts(const Decoded &instruction) {
  return instruction.name &&
         (instruction.isTransfer() || isByteOperation(*instruction.name) ||
          llvm::is_contained({Mov, Cmp, Bit, Bic, Bis,  Add, Sub,
                              Xor, Clr, Com, Inc, Dec,  Neg, Adc,
                              Sbc, Tst, Ror, Rol, Asr,  Asl, Swab,
                              Sxt, Mul, Div, Ash, Ashc, Ccc, Scc},
                             *instruction.name));
}

void Emitter::operation() {
  bytes = isByteOperation(*now->name) ? 1 : 2;
  if (now->slot.destination.mode == Mode::Status)
    return moveToStatus();
  if (now->slot.source.mode == Mode::Status)
    return moveFromStatus();
  now->name = withoutSize(*now);
  switch (*now->name) {
  case Ccc:
  case Scc:
    return changeCodes();
  case Mul:
  case Div:
  case Ash:
  case Ashc:
    return extended();
  case Mov:
  case Cmp:
  case Bit:
  case Bic:
  case Bis:
  case Add:
  case Sub:
  case Xor:
    return doubleOperand(load(now->slot.source, sourceValue));
  case Tst:
    test(loadDestination(Use::Read));
    return setCarry(false);
  case Clr:
    move(0);
    return setCarry(false);
  case Sxt:
    return extendSign();
  default:
    singleOperand(loadDestination(Use::Modify).reg);
    storeDestination(destinationValue);
  }
}

void Emitter::apply(asmjit::InstId id, const Gp &to, const Value &value) {
  if (!value.isConstant)
    as.emit(id, sized(to), sized(value.reg));
  else
    as.emit(id, sized(to), signExtended(value, to).operand());
}

Value Emitter::signExtended(const Value &value, const Gp &into) {
  if (value.isConstant)
    return bytes == 1 ? signExtend<Byte>(value.constant)
                      : signExtend<Word>(value.constant);
  if (!value.isSignExtended)
    as.movsx(into, sized(value.reg));
  else if (value.reg != into)
    as.mov(into, value.reg);
  return into;
}

void Emitter::test(const Value &value) {
  if (!now->live.nzv)
    return;
  if (const Value wide = signExtended(value, exact); wide.isConstant)
    as.mov(exact, wide.constant);
}

/// Sets N and Z from the 32 bits of eax, and clears V.
void Emitter::testLong() {
  as.mov(exact, host::eax);
  as.sar(exact, 31);
  as.test(host::eax, host::eax);
  as.setnz(host::cl);
  as.or_(exact.r8(), host::cl);
}

void Emitter::scaleExact() {
  if (bytes == 1)
    as.shl(exact, 8);
}

void Emitter::keepCarry() {
  if (now->live.c)
    as.setc(carry.r8());
}

void Emitter::setCarry(bool value) {
  if (now->live.c)
    as.mov(carry, value);
}

/// MOV, or CLR, which does not spread a byte over its register.
void Emitter::move(const Value &source) {
  const Value to = loadDestination(Use::Write);
  test(source);
  if (destination)
    storeDestination(source);
  else if (bytes == 2)
    as.emit(inst::kIdMov, to.reg, source.operand());
  else if (now->name == Clr)
    as.and_(to.reg, 0177400);
  else if (const Value wide = signExtended(source, sourceValue);
           wide.isConstant)
    as.mov(to.reg, static_cast<Word>(wide.constant));
  else
    as.movzx(to.reg, wide.reg.r16());
}

void Emitter::doubleOperand(Value source) {
  const Slot::Operand &field = now->slot.destination;
  if (!source.isConstant && field.mode != Mode::Register &&
      field.reg != zeroRegister && source.reg == guest(field.reg)) {
    as.mov(sourceValue, source.reg);
    source = sourceValue;
  }
  const Opcode name = *now->name;
  if (name == Mov)
    return move(source);
  const Value to =
      loadDestination(name == Cmp || name == Bit ? Use::Read : Use::Modify);
  if (name == Cmp) {
    // A borrow is the same after both have been sign-extended.
    if (const Value left = signExtended(source, exact); left.isConstant)
      as.mov(exact, left.constant);
    as.emit(inst::kIdSub, exact, signExtended(to, destinationValue).operand());
    keepCarry();
    return scaleExact();
  }
  if (name == Bit) {
    as.emit(inst::kIdMov, exact, source.operand());
    as.emit(inst::kIdAnd, exact, to.operand());
    return test(exact);
  }
  if (name == Add || name == Sub) {
    const asmjit::InstId id = name == Add ? inst::kIdAdd : inst::kIdSub;
    if (now->live.nzv) {
      source = signExtended(source, sourceValue);
      as.movsx(exact, to.reg.r16());
      as.emit(id, exact, source.operand());
    }
    apply(id, to.reg, source);
    keepCarry();
    return storeDestination(to);
  }
  if (name == Bic && source.isConstant) {
    source = ~source.constant;
  } else if (name == Bic) {
    as.mov(sourceValue, source.reg);
    as.not_(sourceValue);
    source = sourceValue;
  }
  apply(name == Bic   ? inst::kIdAnd
        : name == Bis ? inst::kIdOr
                      : inst::kIdXor,
        to.reg, source);
  test(to);
  storeDestination(to);
}

void Emitter::singleOperand(const Gp &value) {
  const Opcode name = *now->name;
  switch (name) {
  case Inc:
  case Dec:
  case Adc:
  case Sbc: {
    const bool usesCarry = name == Adc || name == Sbc;
    const asmjit::InstId id =
        name == Inc || name == Adc ? inst::kIdAdd : inst::kIdSub;
    const Value amount = usesCarry ? Value(carry) : Value(1);
    if (now->live.nzv) {
      as.movsx(exact, sized(value));
      as.emit(id, exact, amount.operand());
      scaleExact();
    }
    apply(id, value, amount);
    return usesCarry ? keepCarry() : void();
  }
  case Neg:
    as.movsx(exact, sized(value));
    as.neg(exact);
    scaleExact();
    as.neg(sized(value));
    return keepCarry();
  case Com:
    as.not_(sized(value));
    test(value);
    return setCarry(true);
  case Swab:
    as.rol(value.r16(), 8);
    as.movsx(exact, value.r8());
    return setCarry(false);
  default:
    return shift(value);
  }
}

void Emitter::extendSign() {
  const Value to = loadDestination(Use::Write);
  // N is the parity of bits 17 to 15.
  as.shr(exact, 15);
  as.and_(exact, 7);
  as.setpo(exact.r8());
  as.neg(exact);
  as.movzx(destination ? sourceValue : to.reg, exact.r16());
  storeDestination(sourceValue);
}

void Emitter::shift(const Gp &value) {
  const Opcode name = *now->name;
  const bool isLeft = name == Asl || name == Rol;
  if (isLeft && now->live.nzv) {
    as.movsx(exact, sized(value));
    as.add(exact, exact);
    if (name == Rol)
      as.add(exact, carry);
    scaleExact();
  }
  if (name == Rol || name == Ror)
    as.shr(carry, 1);
  if (isLeft)
    apply(name == Rol ? inst::kIdAdc : inst::kIdAdd, value, value);
  else
    as.emit(name == Ror ? inst::kIdRcr : inst::kIdSar, sized(value), 1);
  as.setc(carry.r8());
  if (isLeft || !now->live.nzv)
    return;
  as.movzx(exact, sized(value));
  scaleExact();
  as.imul(sourceValue, carry, -0200000);
  as.add(exact, sourceValue);
}

void Emitter::extended() {
  const unsigned reg = now->slot.source.reg;
  const Value source = load(now->slot.destination, sourceValue);
  // The register that the operand steps may be one that is worked on.
  if (now->name == Div)
    return divide(reg, source);
  commitSteps();
  if (now->name == Mul)
    return multiply(reg, source);
  shiftArithmetic(reg, source);
}

void Emitter::multiply(unsigned reg, const Value &source) {
  as.movsx(host::eax, guest(reg).r16());
  as.emit(inst::kIdImul, host::eax,
          signExtended(source, sourceValue).operand());
  as.mov(guest(reg), host::eax);
  as.shr(guest(reg), 16);
  as.movzx(guest(reg | 1), host::ax);
  if (now->live.c) {
    as.movsx(host::edx, host::ax);
    as.cmp(host::edx, host::eax);
    as.setne(carry.r8());
  }
  if (now->live.nzv)
    testLong();
}

/// Overflow is left to the handler, as is -1, which could fault on the host.
void Emitter::divide(unsigned reg, const Value &source) {
  if (const Value divisor = signExtended(source, sourceValue);
      divisor.isConstant)
    as.mov(sourceValue, divisor.constant);
  as.lea(host::eax, host::ptr(sourceValue.r64(), 1));
  as.cmp(host::eax, 1);
  leaveIf(CondCode::kBE);
  as.mov(host::eax, offsetFrom(reg, 0, host::edx).reg);
  as.shl(host::eax, 16);
  as.or_(host::eax, offsetFrom(reg | 1, 0, host::edx).reg);
  as.cdq(host::edx, host::eax);
  as.idiv(host::edx, host::eax, sourceValue);
  as.movsx(host::ecx, host::ax);
  as.cmp(host::ecx, host::eax);
  leaveIf(CondCode::kNE);
  commitSteps();
  as.movzx(guest(reg), host::ax);
  as.movzx(guest(reg | 1), host::dx);
  as.mov(exact, host::eax);
  setCarry(false);
}

/// Shifts the signed number in rax, sets C, and pays for the places.
void Emitter::shiftBy(const Value &places, bool isLeft, unsigned bits) {
  const ShiftTime &time = now->slot.shift;
  const std::uint32_t each = isLeft ? time.perLeft : time.perRight;
  const std::uint32_t once = isLeft ? time.ifLeft : time.ifRight;
  if (each != 0 && places.isConstant) {
    as.sub(budgetLeft, time.of(isLeft ? places.constant : -places.constant));
  } else if (each != 0) {
    as.imul(host::edi, places.reg, each);
    if (once != 0) {
      as.lea(host::edx, host::ptr(host::rdi, static_cast<std::int32_t>(once)));
      as.test(host::edi, host::edi);
      as.cmovnz(host::edi, host::edx);
    }
    as.sub(budgetLeft, host::rdi);
  }
  const asmjit::Operand count =
      places.isConstant ? places.operand() : asmjit::Operand(host::cl);
  if (!isLeft) {
    as.emit(inst::kIdSar, host::rax, count);
    return keepCarry();
  }
  if (now->live.c) {
    bits == 16 ? as.movzx(carry, host::ax) : as.mov(carry, host::eax);
    as.emit(inst::kIdShl, carry.r64(), count);
    as.shr(carry.r64(), bits);
    as.and_(carry, 1);
  }
  as.emit(inst::kIdShl, host::rax, count);
}

void Emitter::shiftArithmetic(unsigned reg, const Value &count) {
  const unsigned bits = now->name == Ash ? 16 : 32;
  as.movsx(host::rax, guest(reg).r16());
  if (bits == 32) {
    as.shl(host::rax, 16);
    as.or_(host::rax, guest(reg | 1).r64());
  }
  if (count.isConstant) {
    const int places = ((count.constant & 077) ^ 040) - 040;
    shiftBy(std::abs(places), places >= 0, bits);
  } else {
    const Label right = as.newLabel();
    const Label done = as.newLabel();
    as.mov(host::ecx, count.reg);
    as.shl(host::ecx, 26);
    as.sar(host::ecx, 26);
    as.js(right);
    shiftBy(host::ecx, true, bits);
    as.jmp(done);
    as.bind(right);
    as.neg(host::ecx);
    shiftBy(host::ecx, false, bits);
    as.bind(done);
  }
  if (bits == 32) {
    as.mov(guest(reg), host::eax);
    as.shr(guest(reg), 16);
  }
  as.movzx(guest(bits == 32 ? reg | 1 : reg), host::ax);
  if (!now->live.nzv)
    return;
  bits == 32 ? testLong() : test(host::eax);
  // V is a sign, above the word, that differs from the word's.
  bits == 32 ? as.movsxd(host::rdx, host::eax) : as.movsx(host::rdx, host::ax);
  as.mov(host::ecx, exact);
  as.xor_(host::ecx, -0200000);
  as.cmp(host::rdx, host::rax);
  as.cmovne(exact, host::ecx);
}

} // namespace fanfold::x86

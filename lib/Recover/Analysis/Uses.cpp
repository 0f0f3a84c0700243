#include "Uses.h"

#include "../KnownNames.h"

namespace fanfold::recover {
namespace {

/// Whether the instruction makes sense only on a number.
bool treatsAsNumber(const FetchedInstruction &instruction) {
  using enum Opcode;
  return instruction.opcode &&
         (instructionFor(*instruction.opcode).isByte() ||
          llvm::is_contained({Sob, Dec, Neg, Com, Asl, Asr, Rol, Ror, Swab, Mul,
                              Div, Ash, Ashc, Xor, Bis, Bit, Adc, Sbc},
                             *instruction.opcode));
}

/// Whether the operand takes its address from the register alone, or nearly.
bool dereferences(const FetchedInstruction &instruction,
                  const GeneralOperand &operand) {
  return operand.code.mode != 0 &&
         (operand.code.mode < 6 ||
          static_cast<Word>(instruction.words[operand.wordIndex] + 0400) <
              01000);
}

Use useOfR0(Word request) {
  const unsigned code = request & 0377;
  if (llvm::is_contained({0342U, 0343U, 0351U, 0354U, 0375U}, code) ||
      code < 0160)
    return Use::Address;
  return code == 0374 || code == 0341 ? Use::Count : Use::Unknown;
}

/// Returns what an instruction does with a value that the registers in `held`
/// have, and brings `held` up to date.
Use follow(const Program &program, const FetchedInstruction &instruction,
           unsigned &held) {
  if ((held & 1) != 0 && isRequest(program, instruction.words[0])) {
    held &= ~1U;
    return useOfR0(instruction.words[0]);
  }
  bool isCopied = false;
  for (const GeneralOperand &operand : instruction.operands()) {
    const unsigned bit = 1U << operand.code.reg;
    if (operand.code.mode == 0 && operand.access == OperandAccess::Write)
      held = isCopied && operand.code.reg < stackPointer ? held | bit
                                                         : held & ~bit;
    else if ((held & bit) == 0)
      continue;
    else if (dereferences(instruction, operand))
      return Use::Address;
    else if (operand.code.mode != 0 || treatsAsNumber(instruction))
      return Use::Count;
    else
      isCopied = instruction.opcode == Opcode::Mov;
  }
  return Use::Unknown;
}

} // namespace

Uses::Uses(Program &program) : program(program) {
  program.forEachCell([&](Position at, const Cell &cell) {
    if (cell.content == Content::Instruction)
      noteVariables(at);
  });
}

void Uses::noteVariables(Position at) {
  const FetchedInstruction &instruction = program[at].instruction;
  const auto operands = instruction.operands();
  for (const GeneralOperand &operand : operands) {
    if (operand.wordIndex == 0 || operand.code.bits() == immediateOperand)
      continue;
    const Position variable =
        program.resolve(at, instruction.namedAddress(operand).value_or(
                                instruction.words[operand.wordIndex]));
    Use use = Use::Unknown;
    if (operand.code.mode == 7)
      use = Use::Address;
    else if (treatsAsNumber(instruction))
      use = Use::Count;
    else if (instruction.opcode == Opcode::Mov &&
             operands.back().code.mode == 0)
      use = ofRegister(at, operands.back().code.reg);
    balance[variable] += use == Use::Address ? 2 : use == Use::Count ? -1 : 0;
  }
}

Use Uses::ofVariable(Position variable) const {
  const int sum = balance.lookup(variable);
  return sum > 0 ? Use::Address : sum < 0 ? Use::Count : Use::Unknown;
}

Use Uses::ofRegister(Position at, unsigned reg) const {
  constexpr std::size_t limit = 64;
  if (reg >= stackPointer)
    return Use::Address;
  Use use = Use::Unknown;
  // For each instruction, these are the registers that hold the value there.
  std::map<Word, unsigned> holders;
  program.walk(at, [&](Position here, const FetchedInstruction &instruction,
                       Successors &successors) {
    unsigned held = here == at ? 1U << reg : holders[instruction.address];
    if (program[here].content != Content::Instruction)
      held = 0;
    else if (here != at)
      use = follow(program, instruction, held);
    if (held == 0)
      successors = {};
    for (const std::optional<Word> &next : {successors.target, successors.next})
      if (next)
        // A routine is followed first, and is taken to change R0.
        holders.try_emplace(*next, next == successors.next &&
                                           instruction.flow == FlowKind::Call
                                       ? held & ~1U
                                       : held);
    return use == Use::Unknown && holders.size() < limit;
  });
  return use;
}

Use Uses::ofRequestArgument(Position at) const {
  // Bit N is set if word N of the request's block is an address. The list is in
  // order of the requests' codes.
  constexpr auto addressWords =
      std::to_array<Byte>({002, 002, 002, 002, 002, 002, 002, 000, 024, 024,
                           000, 000, 002, 002, 000, 000, 002, 002, 006, 004,
                           002, 024, 024, 002, 002, 002, 044, 002, 000, 002});
  constexpr Word moveToBlock = 012760;
  constexpr unsigned longestRequest = 8;
  const auto [word, value, offset] = program[at].instruction.words;
  if (word != moveToBlock || offset >= 2 * longestRequest)
    return Use::Unknown;
  for (unsigned count = 0;
       count < longestRequest && program[at].instruction.flow == FlowKind::Next;
       ++count)
    at += 2 * program[at].instruction.length;
  const std::optional<Position> place = findRequestCode(program, at);
  const unsigned code = place ? program.byte(*place).value_or(0377) : 0377;
  if (!isRequest(program, program[at].value) || code >= addressWords.size())
    return Use::Unknown;
  return (addressWords[code] >> offset / 2 & 1) != 0 ? Use::Address
                                                     : Use::Count;
}

bool Uses::wasAddress(Position at, unsigned reg) const {
  constexpr unsigned reach = 10;
  std::optional<Position> before = program.instructionBefore(at);
  for (unsigned count = 0; before && count < reach;
       ++count, before = program.instructionBefore(*before)) {
    const FetchedInstruction &instruction = program[*before].instruction;
    if (!fallsThrough(instruction.flow))
      break;
    const auto operands = instruction.operands();
    for (const GeneralOperand &operand : llvm::reverse(operands))
      if (operand.code.reg == reg && dereferences(instruction, operand))
        return true;
      else if (operand.code.bits() == reg &&
               operand.access == OperandAccess::Write)
        return false;
  }
  return false;
}

} // namespace fanfold::recover

#include "fanfold/ISA/Flow.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace fanfold {

std::optional<Word>
FetchedInstruction::namedAddress(const GeneralOperand &operand) const {
  const Word word = words[operand.wordIndex];
  if (operand.code.bits() == absoluteOperand)
    return word;
  if (operand.code.reg == programCounter && operand.code.mode >= 6)
    return static_cast<Word>(word + address + 2 * (operand.wordIndex + 1));
  return std::nullopt;
}

std::optional<Word> FetchedInstruction::destination() const {
  const auto all = operands();
  if (all.empty() || all.back().code.mode == 7)
    return std::nullopt;
  return namedAddress(all.back());
}

std::optional<Word> FetchedInstruction::target() const {
  if (flow != FlowKind::Branch && flow != FlowKind::Jump &&
      flow != FlowKind::Call)
    return std::nullopt;
  if (opcode == Opcode::Jmp || opcode == Opcode::Jsr)
    return destination();
  if (opcode != Opcode::Mov && opcode != Opcode::Add)
    return branchTarget(words[0], address);
  if (operands().front().code.bits() != immediateOperand)
    return std::nullopt;
  return static_cast<Word>(words[1] + (opcode == Opcode::Add ? next() : 0));
}

FetchedInstruction fetchInstruction(WordReader read, Word address) {
  FetchedInstruction instruction;
  instruction.address = address;
  const std::optional<Word> first =
      address % 2 == 0 ? read(address) : std::nullopt;
  if (!first)
    return instruction;
  instruction.words[0] = *first;
  const unsigned length = instructionLength(*first);
  for (unsigned i = 1; i < length; ++i) {
    const std::optional<Word> word = read(static_cast<Word>(address + 2 * i));
    if (!word)
      return instruction;
    instruction.words[i] = *word;
  }
  instruction.length = length;
  instruction.opcode = decodeOpcode(*first);
  instruction.flow = flowOf(*first);
  return instruction;
}

void walkFlow(
    llvm::ArrayRef<Word> roots, WordReader read,
    llvm::function_ref<bool(const FetchedInstruction &, Successors &)> visit) {
  // The keys are wider than a Word because a DenseSet reserves its two largest.
  llvm::SmallDenseSet<unsigned, 32> seen;
  llvm::SmallVector<Word, 32> pending(llvm::reverse(roots));
  while (!pending.empty()) {
    const Word address = pending.pop_back_val();
    if (!seen.insert(address).second)
      continue;
    const FetchedInstruction instruction = fetchInstruction(read, address);
    Successors successors{instruction.target(), std::nullopt, {}};
    if (fallsThrough(instruction.flow))
      successors.next = instruction.next();
    if (!visit(instruction, successors))
      return;
    llvm::append_range(pending, llvm::reverse(successors.others));
    if (successors.next)
      pending.push_back(*successors.next);
    if (successors.target)
      pending.push_back(*successors.target);
  }
}

} // namespace fanfold

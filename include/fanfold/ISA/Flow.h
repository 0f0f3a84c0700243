// Instructions at their addresses, and the one walker of control flow.
#pragma once

#include "fanfold/ISA/Instruction.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace fanfold {

/// Returns the word at an even address, or nothing if no word is loaded there.
using WordReader = llvm::function_ref<std::optional<Word>(Word address)>;

struct FetchedInstruction {
  Word address = 0;
  std::array<Word, 3> words{};
  unsigned length = 1; ///< In words.
  /// This is empty, and the flow is Illegal, if the address is odd, a word is
  /// missing, or the first word is no instruction.
  std::optional<Opcode> opcode;
  FlowKind flow = FlowKind::Illegal;

  Word next() const { return static_cast<Word>(address + 2 * length); }
  llvm::SmallVector<GeneralOperand, 2> operands() const {
    return opcode ? generalOperands(words[0])
                  : llvm::SmallVector<GeneralOperand, 2>();
  }
  /// The address that an operand of the form X, @X or @#X names as X.
  std::optional<Word> namedAddress(const GeneralOperand &operand) const;
  /// The address of the last operand, if it has the form X or @#X.
  std::optional<Word> destination() const;
  /// Where a branch, a jump or a call goes, if the instruction alone says so.
  /// That includes MOV #X,PC and ADD #N,PC.
  std::optional<Word> target() const;
};

FetchedInstruction fetchInstruction(WordReader read, Word address);

/// The addresses at which a walk goes on after an instruction.
struct Successors {
  std::optional<Word> target;
  std::optional<Word> next;
  /// A visitor adds those that only it can know, such as a table's entries.
  llvm::SmallVector<Word, 2> others;
};

/// Visits each address that control can reach from the roots, once. It goes
/// depth first, and to a target before the next instruction. The visitor may
/// change the successors, and returns false to end the walk.
void walkFlow(
    llvm::ArrayRef<Word> roots, WordReader read,
    llvm::function_ref<bool(const FetchedInstruction &, Successors &)> visit);

} // namespace fanfold

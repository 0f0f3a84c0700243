// Decodes an instruction for the fast path.
#pragma once

#include "DecodeCache.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Sim/Trap.h"

namespace fanfold {

struct Decoded {
  Slot slot;
  Word opcode = 0;
  std::optional<Opcode> name;
  Word pc = 0;
  Word nextPc = 0;
  bool isDeclined = false;  ///< It is always left to the interpreter.
  bool hasVariable = false; ///< An immediate operand that is read from memory.
  /// A branch has this, and so does a jump to a fixed address.
  std::optional<Word> target;

  /// The program keeps changing one of its words, so none is marked as code,
  /// and its handler does not depend on the operands' words.
  bool isRewritten = false;
  const Memory::Cell *opcodeCell = nullptr;
  AddressSpace::OperandWord sourceWord;
  AddressSpace::OperandWord destinationWord;

  /// Whether it can go anywhere but to the next instruction.
  bool isTransfer() const;
  bool fallsThrough() const;
  bool mayPush() const;
  /// Whether observers must hear of it before any more is run: it moves to the
  /// SP, takes a trap or returns from one.
  bool endsBatch() const;
};

/// Returns nothing unless all of the instruction's words are in plain memory.
std::optional<Decoded> decode(Cpu &cpu, AddressSpace &space, Word pc);

/// Gives runRewritten the slot that has just been filled from `instruction`.
void makeSite(AddressSpace &space, const Decoded &instruction, bool isNew);

} // namespace fanfold

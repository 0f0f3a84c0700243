// The instruction table of Instructions.def, which the assembler, the
// disassembler and the processor's decoder all read.
#pragma once

#include "fanfold/ISA/Model.h"
#include "fanfold/Support/Units.h"

#include "llvm/ADT/SmallVector.h"

#include <string_view>

namespace fanfold {

/// The operands in the order of the source text. A general operand is six bits,
/// mode then register.
enum class Operands : std::uint8_t {
  None,
  ConditionCodes,      ///< None in the text; bits 3-0 are N, Z, V and C.
  Destination,         ///< General in bits 5-0.
  SourceDestination,   ///< General in bits 11-6, general in bits 5-0.
  Register,            ///< Bits 2-0.
  RegisterDestination, ///< Register in bits 8-6, general in bits 5-0.
  SourceRegister,      ///< General in bits 5-0, register in bits 8-6.
  Branch,              ///< Signed words from the next instruction in bits 7-0.
  RegisterBackward,    ///< Register in bits 8-6, words back in bits 5-0.
  Priority,            ///< Bits 2-0.
  Count,               ///< Bits 5-0.
  TrapCode,            ///< Bits 7-0.
  FloatDestination,    ///< General in bits 5-0; mode 0 is an accumulator.
  FloatAccumulator,    ///< The same, then an accumulator in bits 7-6.
  AccumulatorFloat,    ///< The reverse.
  IntegerAccumulator,  ///< General in bits 5-0, accumulator in bits 7-6.
  AccumulatorInteger,  ///< The reverse.
};

/// The bits of an instruction word that its operands fill.
constexpr Word operandMask(Operands operands) {
  using enum Operands;
  switch (operands) {
  case None:
    return 0;
  case Register:
  case Priority:
    return 07;
  case ConditionCodes:
    return 017;
  case Destination:
  case Count:
  case FloatDestination:
    return 077;
  case RegisterDestination:
  case SourceRegister:
  case RegisterBackward:
    return 0777;
  case SourceDestination:
    return 07777;
  default:
    return 0377;
  }
}

/// A floating operand has two words or four, as the processor's mode says. That
/// mode can also make the integer of LDCIF and STCFI two words long.
enum class OperandSize : std::uint8_t { None, Byte, Word, Float };

/// What an instruction does with an operand. JMP and JSR use only the address.
enum class OperandAccess : std::uint8_t { None, Address, Read, Write, Modify };

constexpr bool isRead(OperandAccess access) {
  return access == OperandAccess::Read || access == OperandAccess::Modify;
}
constexpr bool isWritten(OperandAccess access) {
  return access == OperandAccess::Write || access == OperandAccess::Modify;
}

/// Where control goes after an instruction.
enum class FlowKind : std::uint8_t {
  Next,    ///< It goes on to the next instruction.
  Branch,  ///< It goes to the target or goes on, as a condition says.
  Jump,    ///< It goes to the target.
  Call,    ///< It goes to the target, which is expected to return.
  Trap,    ///< It goes to a handler, which is expected to return.
  Return,  ///< It goes back to a caller.
  Halt,    ///< The processor stops until the operator continues it.
  Illegal, ///< No PDP-11 can execute this.
};

enum class Opcode : std::uint8_t {
#define INSTRUCTION(opcode, ...) opcode,
#define ALIAS(...)
#include "fanfold/ISA/Instructions.def"
};

struct Instruction {
  std::string_view mnemonic;
  Word value; ///< What the mnemonic means in an expression.
  Operands operands;
  Feature feature;
  OperandSize size;
  /// flowOf() also knows of the instructions that write the PC as an operand.
  FlowKind flow;
  std::array<OperandAccess, 2> access; ///< In the order of the source text.
  std::string_view codesTested;        ///< Some of the letters NZVC.
  std::string_view codesSet; ///< One of "-01*" for each of N, Z, V and C.
  Word vector;               ///< The vector that it traps through, or 0.

  constexpr bool isByte() const { return size == OperandSize::Byte; }
  constexpr bool matches(Word word) const {
    return ((word ^ value) & ~operandMask(operands)) == 0;
  }
};

/// Indexed by Opcode.
inline constexpr std::array instructions = std::to_array<Instruction>({
#define INSTRUCTION(opcode, mnemonic, value, operands, feature, size, flow,    \
                    first, second, ...)                                        \
  {mnemonic,                                                                   \
   value,                                                                      \
   Operands::operands,                                                         \
   Feature::feature,                                                           \
   OperandSize::size,                                                          \
   FlowKind::flow,                                                             \
   {OperandAccess::first, OperandAccess::second},                              \
   __VA_ARGS__},
#define ALIAS(...)
#include "fanfold/ISA/Instructions.def"
});

/// An alias has the other properties of the instruction that it spells.
consteval Instruction makeAlias(std::string_view mnemonic, Word value,
                                Operands operands, Feature feature) {
  std::size_t row = 0;
  while (!instructions[row].matches(value))
    ++row;
  Instruction alias = instructions[row];
  alias.mnemonic = mnemonic;
  alias.value = value;
  alias.operands = operands;
  alias.feature = feature;
  return alias;
}

inline constexpr std::array instructionAliases = std::to_array<Instruction>({
#define INSTRUCTION(...)
#define ALIAS(mnemonic, value, operands, feature)                              \
  makeAlias(mnemonic, value, Operands::operands, Feature::feature),
#include "fanfold/ISA/Instructions.def"
});

constexpr const Instruction &instructionFor(Opcode opcode) {
  return instructions[static_cast<std::size_t>(opcode)];
}

/// Nothing for a word that no PDP-11 executes.
std::optional<Opcode> decodeOpcode(Word word);

/// Whether the word is an instruction of some PDP-11, but not of this one.
inline bool lacksInstruction(Model model, Word word) {
  const std::optional<Opcode> opcode = decodeOpcode(word);
  return opcode && !hasFeature(model, instructionFor(*opcode).feature);
}

constexpr unsigned stackPointer = 6;
constexpr unsigned programCounter = 7;

/// The six bits of the operands #X, @#X and X.
constexpr Word immediateOperand = 027;
constexpr Word absoluteOperand = 037;
constexpr Word relativeOperand = 067;

/// A general operand.
struct OperandCode {
  unsigned mode = 0;
  unsigned reg = 0;

  static constexpr OperandCode fromBits(unsigned bits) {
    return {bits >> 3 & 7, bits & 7};
  }
  constexpr Word bits() const { return static_cast<Word>(mode << 3 | reg); }
  /// Whether a word of the instruction stream belongs to the operand.
  constexpr bool hasExtraWord() const {
    return mode >= 6 || (reg == programCounter && (mode == 2 || mode == 3));
  }
};

/// An operand that names a general register or a place in memory.
struct GeneralOperand {
  OperandCode code;
  OperandAccess access = OperandAccess::None;
  /// Which word of the instruction is its extra word, or 0 if it has none.
  unsigned wordIndex = 0;
};

/// In the order of the source text. The register of JSR, XOR or MUL is given as
/// an operand of mode 0, and floating accumulators are left out.
llvm::SmallVector<GeneralOperand, 2> generalOperands(Word word);

/// Two sets of bits: those that an instruction depends on, and those that it
/// may change.
struct ReadsAndWrites {
  unsigned read = 0;
  unsigned written = 0;
};

/// Bit N stands for register N. The sets include the registers that form an
/// address and those that are implied, such as the SP of JSR or the odd
/// register of DIV. They never include the PC. MOVB to a register writes all of
/// it, while CLRB keeps the high byte, but is not said to read it.
ReadsAndWrites registersOf(Word word);

/// N, Z, V and C are bits 3 to 0, as in the status word.
ReadsAndWrites conditionCodesOf(Word word);

/// Any write to the PC is a Jump, except that MOV (SP)+,PC is a Return. JMP and
/// JSR to a register are Illegal.
FlowKind flowOf(Word word);

/// Whether the next instruction can follow, at once or after a return.
constexpr bool fallsThrough(FlowKind flow) {
  using enum FlowKind;
  return flow == Next || flow == Branch || flow == Call || flow == Trap;
}

/// In words, from 1 to 3.
unsigned instructionLength(Word word);

/// Where the branch or SOB at `address` goes; nothing for other instructions.
std::optional<Word> branchTarget(Word word, Word address);

/// SOB, or any branch but BR.
inline bool isConditionalBranch(Word word) {
  return flowOf(word) == FlowKind::Branch;
}

} // namespace fanfold

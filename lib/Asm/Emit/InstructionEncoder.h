// An instruction and its operands to words. It reads no text: a dialect parses
// the operands that `operandKinds` asks for, and hands them over.
#pragma once

#include "Emit/BranchEncoder.h"

namespace fanfold::assembler {

enum class OperandKind : uint8_t {
  None,
  General,     ///< Any addressing mode.
  FloatSource, ///< The same, but an immediate is a floating-point number.
  Register,
  Accumulator,
  Target, ///< The address that a branch or SOB goes to.
  Number, ///< The constant of SPL or MARK.
  TrapCode,
};

/// In the order of the source text.
constexpr std::array<OperandKind, 2> operandKinds(Operands operands) {
  using enum OperandKind;
  switch (operands) {
  case Operands::None:
  case Operands::ConditionCodes:
    break;
  case Operands::Destination:
  case Operands::FloatDestination:
    return {General};
  case Operands::SourceDestination:
    return {General, General};
  case Operands::Register:
    return {Register};
  case Operands::RegisterDestination:
    return {Register, General};
  case Operands::SourceRegister:
    return {General, Register};
  case Operands::Branch:
    return {Target};
  case Operands::RegisterBackward:
    return {Register, Target};
  case Operands::Priority:
  case Operands::Count:
    return {Number};
  case Operands::TrapCode:
    return {TrapCode};
  case Operands::FloatAccumulator:
    return {FloatSource, Accumulator};
  case Operands::IntegerAccumulator:
    return {General, Accumulator};
  case Operands::AccumulatorFloat:
  case Operands::AccumulatorInteger:
    return {Accumulator, General};
  }
  return {};
}

/// The addressing modes. Adding Deferred to an even one defers it.
enum Mode : unsigned {
  RegisterMode = 0,
  Deferred = 1,
  AutoIncrement = 2,
  AutoDecrement = 4,
  Indexed = 6,
};

/// A general operand or a register has a `code`. Any other kind has a `value`.
struct Operand {
  /// How `value` becomes the word after the instruction, if there is one.
  enum class Extra : uint8_t { None, Word, Displacement };

  OperandCode code{};
  Extra extra = Extra::None;
  Value value{};
  llvm::StringRef range{}; ///< Its text in the current line, for messages.

  /// #X, or @#X if `deferred` is Deferred.
  static Operand immediate(const Value &value, unsigned deferred = 0) {
    return {{AutoIncrement + deferred, programCounter}, Extra::Word, value};
  }
  /// X(R) or @X(R).
  static Operand indexed(const Value &value, unsigned reg,
                         unsigned deferred = 0) {
    return {{Indexed + deferred, reg}, Extra::Word, value};
  }
  /// X or @X.
  static Operand relative(const Value &value, unsigned deferred = 0) {
    return {{Indexed + deferred, programCounter}, Extra::Displacement, value};
  }
};

using OperandPair = std::array<Operand, 2>;

class InstructionEncoder {
public:
  InstructionEncoder(std::optional<Model> model, const StatementReader &reader,
                     Reporter &report, Emitter &emitter,
                     BranchEncoder &branches, PositionChecker &positions)
      : model(model), operation(reader.operation), report(report),
        emitter(emitter), branches(branches), positions(positions) {}

  /// Checks the instruction against the model, generates it and enters it in
  /// the line table. The location must be even, and `reader.operation` must be
  /// the mnemonic.
  void encode(const Instruction &instruction, const OperandPair &operands) {
    if (model && !hasFeature(*model, instruction.feature))
      reportMissing(instruction);
    Value start = positions.isOn() ? emitter.here() : Value();
    emitter.withLineEntry(true, [&] { generate(instruction, operands); });
    if (positions.isOn())
      notePositions(instruction, operands, start);
  }

private:
  void generate(const Instruction &instruction, const OperandPair &operands);
  void generate(unsigned word, const Operand &low);
  void generateExtraWord(const Operand &operand);
  void generateTrap(Word opcode, const Operand &code);
  Word field(const Operand &operand, Word largest, llvm::StringRef what);
  void checkSourceRegister(OperandCode source, OperandCode destination);
  void checkJump(const Instruction &instruction, OperandCode target);
  void notePositions(const Instruction &instruction,
                     const OperandPair &operands, const Value &start);
  void reportMissing(const Instruction &instruction);

  std::optional<Model> model;
  const Name &operation;
  Reporter &report;
  Emitter &emitter;
  BranchEncoder &branches;
  PositionChecker &positions;
};

} // namespace fanfold::assembler

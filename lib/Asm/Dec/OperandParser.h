// The text of an instruction's operands, in MACRO-11.
#pragma once

#include "Dec/ExpressionParser.h"
#include "Emit/InstructionEncoder.h"

namespace fanfold::assembler {

class OperandParser {
public:
  OperandParser(StatementReader &reader, Reporter &report,
                ExpressionParser &expressions)
      : reader(reader), scanner(reader.scanner), report(report),
        expressions(expressions) {}

  /// The cursor is after the mnemonic.
  OperandPair read(const Instruction &instruction);
  /// Reads a general operand and returns its mode and register, for .NTYPE.
  Word readAddressingMode() { return readGeneral(false).code.bits(); }

private:
  Word checkedRegister(const Value &value, const char *start);
  Word readRegister();
  unsigned readParenthesizedRegister();
  Value readImmediate(bool isFloating);
  Operand readAddress(unsigned deferred);
  Operand readGeneral(bool isFloating);
  Operand readOperand(OperandKind kind, OperandAccess access);

  StatementReader &reader;
  Scanner &scanner;
  Reporter &report;
  ExpressionParser &expressions;
};

} // namespace fanfold::assembler

// The text of an instruction's operands, in MACRO-11.
#pragma once

#include "Dec/ExpressionParser.h"
#include "Emit/InstructionEncoder.h"

namespace fanfold::assembler {

class OperandParser {
public:
  OperandParser(StatementReader &reader, Reporter &report,
                const Symbols &symbols, ExpressionParser &expressions)
      : reader(reader), scanner(reader.scanner), report(report),
        symbols(symbols), expressions(expressions) {}

  /// The cursor is after the mnemonic.
  OperandPair read(const Instruction &instruction);
  Operand readGeneral(bool isFloating);

private:
  std::optional<unsigned> readPlainRegister();
  Word checkedRegister(const Value &value, const char *start);
  Word readRegister();
  unsigned readParenthesizedRegister();
  Value readImmediate(bool isFloating);
  Operand readAddress(unsigned deferred);
  Operand readOperand(OperandKind kind, OperandAccess access);
  Operand readSecond(OperandKind kind, OperandAccess access);

  StatementReader &reader;
  Scanner &scanner;
  Reporter &report;
  const Symbols &symbols;
  ExpressionParser &expressions;
};

} // namespace fanfold::assembler

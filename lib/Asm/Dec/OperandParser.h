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

  /// The cursor is after the mnemonic. The result lasts until the next call.
  const OperandPair &read(const Instruction &instruction);
  /// Operands are filled in place, as Scanner::readName fills a name.
  void readGeneral(Operand &operand, bool isFloating);

private:
  unsigned readPlainRegister();
  Word checkedRegister(const Value &value, const char *start);
  Word readRegister();
  unsigned readParenthesizedRegister();
  Value readImmediate(bool isFloating);
  void readAddress(Operand &operand, unsigned deferred);
  void readOperand(Operand &operand, OperandKind kind, OperandAccess access);

  StatementReader &reader;
  Scanner &scanner;
  Reporter &report;
  const Symbols &symbols;
  ExpressionParser &expressions;
  OperandPair operands;
};

} // namespace fanfold::assembler

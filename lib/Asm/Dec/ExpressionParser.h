// Text under the cursor to a Value. It reads symbols, and generates nothing.
#pragma once

#include "Expr/Operators.h"
#include "Expr/Symbols.h"
#include "Source/TargetText.h"

namespace fanfold::assembler {

class ExpressionParser {
public:
  ExpressionParser(StatementReader &reader, Reporter &report, Symbols &symbols,
                   Operators &operators, TargetText &targetText)
      : reader(reader), scanner(reader.scanner), report(report),
        symbols(symbols), operators(operators), targetText(targetText) {}

  unsigned radix = 8;
  /// What the statement does with the symbols that are read next.
  Use symbolUse = Use::Read;

  Value read();
  /// An expression that is stored in a word.
  Value readWord() {
    Value value = read();
    if (value.high != 0 && value.high != 0177777 && value.isConstant())
      warnOfTruncation(value);
    return value;
  }
  Value readTerm();
  /// An expression whose value the assembler itself needs.
  Word readAbsolute();
  void requireAbsolute(const Value &value, llvm::StringRef range);
  /// Reads a floating-point number, if one is here, into its leading `words`.
  std::optional<uint64_t> readFloat(unsigned words);

private:
  void reportCHexadecimal(llvm::StringRef prefix);
  void reportBadDigit(llvm::StringRef digits, unsigned base);
  Value readNumber();
  Value readCharacters(unsigned count);
  Value readRadix50Term(const char *start);
  Value readTermInRadix(unsigned base);
  Value readDelimitedTerm();
  Value readShift(const Value &left, const char *start);
  void warnOfTruncation(const Value &value);
  Value readCircumflex();
  void checkRegister(const Value &value, llvm::StringRef range);
  Value readRegisterTerm();
  Value readBracketed();
  Value readCompoundTerm();

  StatementReader &reader;
  Scanner &scanner;
  Reporter &report;
  Symbols &symbols;
  Operators &operators;
  TargetText &targetText;
  char closer = '\n'; ///< What ends the expression inside ^/X/.
  size_t bracketDepth = 0;
  size_t unaryDepth = 0;
};

} // namespace fanfold::assembler

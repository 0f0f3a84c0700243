// The debugger's expressions: C's operators on unsigned 16-bit words, over
// octal numbers, symbols and registers. As in MACRO-11 a label is its address;
// `*` or `@` gives the word there.
#pragma once

#include "fanfold/Debug/Program.h"
#include "fanfold/Sim/Formula.h"

#include <stdexcept>

namespace fanfold {

/// Says what is wrong with a request to the debugger, for its client to show.
class DebugError : public std::runtime_error {
public:
  explicit DebugError(const llvm::Twine &message)
      : std::runtime_error(message.str()) {}
};

/// R0, $r0, %0, SP, PSW and so on.
std::optional<unsigned> parseRegister(llvm::StringRef name);
/// The PSW's bit for $N, $Z, $V or $C. The dollar can be left out, unless the
/// program has a symbol of that name.
std::optional<Word> parseFlag(llvm::StringRef name, const Program &program);
/// Leaves the address of ADDRESS, *ADDRESS, @ADDRESS or byte(ADDRESS), which
/// all name a place in memory, and returns whether a byte is meant.
bool consumeByteOrStar(llvm::StringRef &text);
/// Throws if the place is in an overlay that is not in memory.
Word residentAddress(const Program &program, ProgramAddress place);
Word readRegister(const Processor &processor, unsigned number);
Word readWord(const Processor &processor, Word address);
Byte readByte(const Processor &processor, Word address);

class Expression {
public:
  /// Symbols are those that are seen from `scope`.
  Expression(llvm::StringRef text, const Program &program,
             ProgramAddress scope);
  /// Throws if `text` would be wrong whatever symbols a program had.
  static void checkSyntax(llvm::StringRef text);

  Word evaluate(const Processor &processor) const;
  /// With the overlay of the symbol that it starts with, if that is in one.
  ProgramAddress evaluatePlace(const Processor &processor) const {
    return {evaluate(processor), segment};
  }

  const std::string &text() const { return source; }
  const Formula &formula() const { return compiled; }
  /// Whether it names a symbol but no register or word, as `COUNT > 5` does.
  bool isFixedBySymbols() const { return hasSymbol && !hasRead; }
  bool readsMachine() const { return hasRead; }
  /// Throws if it reads through a label whose overlay is not in memory.
  void checkResident() const;

  /// For a condition that is false: the operands of the comparisons that fail.
  std::vector<Expression> failedOperands(const Processor &processor) const;
  /// "expected R0 == TABLE, but R0 is ... and TABLE is ...".
  std::string explainFailure(const Processor &processor) const;

private:
  class Parser;

  Expression() = default;

  std::string source;
  const Program *program = nullptr; ///< It is null while syntax is checked.
  ProgramAddress scope;
  /// The operator that is applied last, and its offset in `source`.
  llvm::StringRef rootOperator;
  std::size_t rootOffset = 0;
  /// The labels that stand within a `*` or a `byte()`.
  std::vector<ProgramAddress> labelsRead;
  Formula compiled;
  SegmentId segment = ProgramAddress::resident;
  bool hasSymbol = false;
  bool hasRead = false;
};

} // namespace fanfold

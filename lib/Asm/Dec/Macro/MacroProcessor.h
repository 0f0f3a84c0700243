// Defines macros and repeat blocks and starts their expansions, whose lines
// then come from Input like any others. It generates nothing itself.
#pragma once

#include "Dec/ExpressionParser.h"
#include "Dec/Macro/MacroLibraries.h"

namespace fanfold::assembler {

class MacroProcessor {
public:
  MacroProcessor(StatementReader &reader, Input &input, Reporter &report,
                 SymbolTable &names, ExpressionParser &expressions,
                 MacroLibraries &libraries, Listing &listing, Indexer &index)
      : reader(reader), scanner(reader.scanner), input(input), report(report),
        names(names), expressions(expressions), libraries(libraries),
        listing(listing), index(index) {}

  void startPass();

  // Each of these has the cursor after the operator.
  void call(const Identifier &identifier);
  void defineMacro();
  void repeatCount();
  void repeatForArguments();
  void repeatForCharacters(const TargetText &targetText);
  void callFromLibrary();

  /// Defines a macro from the libraries, if they have it.
  bool fetch(const Name &name, bool isExplicit);

private:
  /// As StatementReader::readArgument, but \expression gives that value's
  /// digits.
  llvm::StringRef readArgumentOrValue();
  void startExpansion(const Call &call);
  llvm::StringRef digitsOf(uint32_t value, unsigned radix,
                           llvm::StringRef suffix);
  uint32_t readArguments(const Macro &macro);
  llvm::StringRef generateLabel();
  void supplyMissingArguments(const Macro &macro);
  void checkEndLine(const Name &operation, const Macro &macro);
  bool readBody(Macro &macro);
  void readParameters(Macro &macro);
  void storeLine(Macro &macro);
  void define(Identifier &identifier, const Name &written);
  std::shared_ptr<Macro> emptyBlock();
  void repeat(const Name &parameter, uint32_t count);
  std::pair<Name, llvm::StringRef> readRepeatOperands();

  StatementReader &reader;
  Scanner &scanner;
  Input &input;
  Reporter &report;
  SymbolTable &names;
  ExpressionParser &expressions;
  MacroLibraries &libraries;
  Listing &listing;
  Indexer &index;

  std::vector<llvm::StringRef> arguments;
  llvm::BumpPtrAllocator argumentText;
  uint32_t generatedLabels = 0;
  /// The bodies of repeat blocks, which are used again once they are free.
  std::vector<std::shared_ptr<Macro>> blocks;
  std::vector<Identifier *> missing; ///< Those that .MCALL has not found.
};

} // namespace fanfold::assembler

// The directives, in families. Each family's file has a table, and a new
// directive is a function and a row there.
#pragma once

#include "Expr/Value.h"
#include "Source/Scanner.h"

#include "fanfold/Object/Module.h"

namespace fanfold::assembler {

struct DecAssembly;

struct Directive {
  enum class Kind : uint8_t {
    Plain,
    Data,        ///< What it generates or reserves goes in the line table.
    Conditional, ///< Obeyed even while code is being skipped.
  };

  std::string_view name;
  // What an editor shows.
  std::string_view operands;
  std::string_view purpose;

  void (*assemble)(DecAssembly &);
  Kind kind = Kind::Plain;
  bool isExtension = false; ///< Gives way to a symbol or macro of its name.
};

llvm::ArrayRef<Directive> conditionalDirectives();
llvm::ArrayRef<Directive> controlDirectives();
llvm::ArrayRef<Directive> dataDirectives();
llvm::ArrayRef<Directive> listingDirectives();
llvm::ArrayRef<Directive> macroDirectives();
llvm::ArrayRef<Directive> sectionDirectives();

// What one family offers the others.

void assembleWords(DecAssembly &as);
void setLocation(DecAssembly &as, const Value &value, llvm::StringRef range);
void enterSection(DecAssembly &as, uint32_t section);
/// Reads a Radix-50 string and returns the code of each character.
std::vector<Word> readRadix50Codes(DecAssembly &as);
/// Reads a condition's name, if it is one that tests a number.
std::optional<Assertion::Condition> numericCondition(const Name &name);
/// Reads /NAME/ and finds that file, trying each extension if it has none.
std::optional<std::string>
readFileName(DecAssembly &as, llvm::ArrayRef<llvm::StringRef> extensions,
             bool allowFolder = false);
/// Obeys the current line only if it is a conditional directive.
void skipLine(DecAssembly &as);

} // namespace fanfold::assembler

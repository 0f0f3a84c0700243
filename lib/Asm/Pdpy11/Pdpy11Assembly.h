// The parts that read pdpy11's language. All its sources make one absolute
// module without gaps, as pdpy11 makes one image.
#pragma once

#include "Pdpy11/Cursor.h"
#include "Pdpy11/Scopes.h"

namespace fanfold::assembler::pdpy11 {

struct Pdpy11Assembly;

/// pdpy11's word for a directive.
struct Command {
  std::string_view name;
  // An editor shows these two.
  std::string_view operands;
  std::string_view purpose;

  void (*assemble)(Pdpy11Assembly &);
};

/// The program, or an included file, which can be linked for another address
/// than the one where it lies.
struct Unit {
  uint32_t number = 0;
  Word start = 0;        ///< Where its first byte lies.
  size_t blockDepth = 0; ///< How many repeat blocks are open around it.
  bool hasBase = false;  ///< This pass has come to its .link.
};

struct Pdpy11Assembly final : Assembly {
  explicit Pdpy11Assembly(const Request &request);

  void assemblePass() override;
  void finishIndex(SourceIndex &result) override {
    result.hasLongNames = result.hasEnd = true;
  }

  /// Assembles a file that the input has come to.
  void assembleFile(uint32_t file);
  void assembleIncluded(const std::string &path);
  /// Assembles up to a '}' or the end of the file.
  void assembleStatements();
  /// Makes the current unit run from this address.
  void link(Word base);
  /// Whether statements have their effect. A block that is repeated no times
  /// is only parsed.
  bool isLive() const { return !isSkipping; }
  /// Counts a level of brackets or blocks, and returns false past the limit.
  bool nest(size_t &depth, llvm::StringRef what);
  /// Reports that `what` should be under the cursor, and leaves the line.
  void expected(const llvm::Twine &what);
  void expectNoOperand();

  Cursor *cursor = nullptr;
  Scopes scopes{*this};
  Unit unit{};
  Word dot = 0; ///< The address of the current statement.
  bool isSkipping = false;
  size_t blockDepth = 0;
  size_t bracketDepth = 0;
  Use symbolUse = Use::Read;
  /// How often this pass has entered each file, for .once.
  llvm::StringMap<unsigned> visits;
  std::string currentPath;

private:
  void assembleStatement();
  void assembleNamed(llvm::StringRef word, const char *after);
  void reportUnknown(llvm::StringRef word);

  llvm::DenseMap<const Identifier *, const Command *> commandsByName;
  Word programBase = 01000;
  /// The address that each included file was linked for in the last pass, if
  /// any.
  llvm::DenseMap<uint32_t, Word> bases;
  uint32_t unitCount = 0;
  bool hasOverflowed = false;
};

inline std::optional<unsigned> registerNamed(llvm::StringRef word) {
  if (word.size() != 2)
    return std::nullopt;
  char first = toUpper(word[0]);
  char second = toUpper(word[1]);
  if (first == 'R' && second >= '0' && second <= '7')
    return second - '0';
  if (first == 'S' && second == 'P')
    return stackPointer;
  if (first == 'P' && second == 'C')
    return programCounter;
  return std::nullopt;
}

// Expressions.cpp

/// With `startsWithLabel`, a first number is a local label, as a branch has it.
Number readExpression(Pdpy11Assembly &as, bool startsWithLabel = false);
/// Reads <X>, as strings have it.
Number readBracketed(Pdpy11Assembly &as);
/// Reads a value that must fit in so many bits, with or without a sign.
Value readValue(Pdpy11Assembly &as, unsigned bits);
Value checkedValue(Pdpy11Assembly &as, const Number &number, unsigned bits,
                   llvm::StringRef range);
/// Takes a character or an escape off `text`, and returns its code.
Byte takeCode(Pdpy11Assembly &as, llvm::StringRef &text);

// Instructions.cpp

/// Adds the mnemonics that DEC's table lacks.
void addInstructions(SymbolTable &names);
void assembleInstruction(Pdpy11Assembly &as, const Instruction &instruction);
void assemblePush(Pdpy11Assembly &as);
void assemblePop(Pdpy11Assembly &as);

// Commands.cpp

llvm::ArrayRef<Command> commands();
void assembleWordList(Pdpy11Assembly &as);
/// The cursor is after `. =`.
void assembleOrigin(Pdpy11Assembly &as);

} // namespace fanfold::assembler::pdpy11

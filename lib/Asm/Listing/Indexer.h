// Gathers the SourceIndex. Most comes from the final pass, but that often skips
// definitions and included files which the first has read. Unless it is
// started, telling it anything costs one test.
#pragma once

#include "Emit/Output.h"
#include "Expr/SymbolTable.h"
#include "Source/Input.h"

#include "fanfold/Asm/Index.h"

#include <set>

namespace fanfold::assembler {

class Indexer {
public:
  Indexer(SourceSet &sources, const Input &input, SymbolTable &names)
      : sources(sources), input(input), names(names) {}

  void start() { isOn = true; }
  /// Statements and local labels are only now where they will stay.
  void startFinalPass() { isComplete = isOn; }

  // Each `spelling` is part of the current line.
  void noteSymbol(const Identifier &identifier, llvm::StringRef spelling,
                  bool isDefinition) {
    if (isOn && wants(isDefinition))
      note(entryFor(identifier, false), spelling, isDefinition);
  }
  void noteMacro(const Identifier &identifier, llvm::StringRef spelling,
                 bool isDefinition) {
    if (isOn && wants(isDefinition))
      note(entryFor(identifier, true), spelling, isDefinition);
  }
  void noteLocal(const Symbol &symbol, Word number, llvm::StringRef spelling,
                 bool isDefinition) {
    if (isComplete)
      note(entryForLocal(number, &symbol), spelling, isDefinition);
  }
  void noteInclusion(llvm::StringRef spelling, llvm::StringRef path);
  /// The current line is being skipped, or stored as part of `body`.
  void noteUnassembledLine(NameSyntax syntax, const Macro *body = nullptr) {
    if (isOn && wants(false) && !input.isExpanding() && !input.isInLibrary())
      noteWords(syntax, body);
  }
  void noteStatement(EsdId segment, Word address, Word size, bool isCode) {
    if (isComplete)
      addStatement(segment, address, size, isCode);
  }
  /// A true .IIF, whose statement starts at `start`.
  void noteCondition(const char *start) {
    afterCondition = {input.line().place, start - input.line().text.begin()};
  }

  SourceIndex finish(const Output &output);

private:
  struct Entry {
    const Identifier *identifier = nullptr; ///< None for a local label.
    const Symbol *symbol = nullptr;
    bool isMacro = false;
    Word localNumber = 0;
    uint32_t block = 0;
    SourceIndex::Span origin{};
  };
  struct Guess {
    SourceIndex::Span span;
    const Identifier *identifier;
    bool isOperator;
  };

  bool wants(bool isDefinition) const {
    return isComplete || isDefinition || input.includeDepth() != 0;
  }
  uint32_t entryFor(const Identifier &identifier, bool isMacro);
  uint32_t entryForLocal(Word number, const Symbol *symbol);
  void note(uint32_t entry, llvm::StringRef spelling, bool isDefinition);
  std::optional<SourceIndex::Span> spanOf(llvm::StringRef spelling);
  bool isParameter(llvm::StringRef spelling, size_t frame) const;
  bool noteInLine(uint32_t entry, llvm::StringRef spelling, bool isDefinition,
                  size_t frame);
  void noteWords(NameSyntax syntax, const Macro *body);
  void addStatement(EsdId segment, Word address, Word size, bool isCode);
  void settleGuesses();

  SourceSet &sources;
  const Input &input;
  SymbolTable &names;
  bool isOn = false;
  bool isComplete = false;
  std::pair<Place, size_t> afterCondition;
  SourceIndex index;
  std::vector<Entry> entries;
  std::array<llvm::DenseMap<const Identifier *, uint32_t>, 2> entryByName;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> entryByLocal;
  /// Whether a line of a macro, once searched, held a name: by file, line, and
  /// twice the entry plus one for a definition.
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, uint32_t>, bool> searched;
  std::vector<Guess> guesses;
  std::set<std::pair<SourceIndex::Span, std::string>> inclusions;
};

} // namespace fanfold::assembler

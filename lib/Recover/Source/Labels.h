// The labels that a program's references need, and the expressions made of
// them.
#pragma once

#include "../KnownNames.h"

#include "fanfold/ISA/Disassembler.h"

#include "llvm/ADT/StringSet.h"

#include <set>

namespace fanfold::recover {

/// A part of a module that one .ASECT or .PSECT begins.
struct Section {
  Span span;
  /// The operands of .PSECT, or nothing for the absolute section.
  llvm::StringRef psect;
  /// Whether the section stays where it is when the program moves.
  bool isFixed = false;
};

/// Returns the sections of all the segments, in order of position.
std::vector<Section> planSections(const Program &program, bool isAbsolute);

struct Label {
  std::string name;
  /// The instructions and words of data that refer to it.
  std::vector<Position> users;
  bool isCalled = false;
  bool isGlobal = false;
  /// Only branches use it, so it may be a local label such as 1$.
  bool isLocal = true;
};

class Labels {
public:
  Labels(Program &program, llvm::ArrayRef<Section> sections);

  const Label *at(Position position) const;
  /// Returns the name of the routine or the data that holds a position, if any.
  llvm::StringRef enclosing(Position position) const;

  /// Returns the text for a value, as a ValueNamer does. `statement` is where
  /// the location counter stands.
  std::string express(Position statement, Position word,
                      const OperandValue &value);

  /// What express() has used since the last call, and the module must declare.
  struct Needs {
    std::map<Word, std::pair<std::string, llvm::StringRef>> constants;
    std::set<std::string> globals;
  };
  Needs takeNeeds() { return std::exchange(needs, {}); }

private:
  const Section *sectionOf(Position position) const;
  std::optional<Position> holderOf(Position target) const;
  void addReference(Position from, Position word);
  void keepLocalsWithinBlocks();
  void chooseNames();
  std::string claim(std::string name);
  std::string inventName(Position position, const Label &label);
  std::string nearLabel(Position from, Position holder, Word address);
  std::string fixedAddress(Word address);
  std::string constant(Position statement, const OperandValue &value);

  const Program &program;
  llvm::ArrayRef<Section> sections;
  std::map<Position, Label> labels;
  /// These are the labels that begin a routine or some data.
  std::set<Position> heads;
  llvm::StringSet<> taken;
  llvm::StringMap<unsigned> repeats;
  /// The names that were given to addresses where no label can stand.
  std::map<Word, std::string> constants;
  Needs needs;
};

} // namespace fanfold::recover

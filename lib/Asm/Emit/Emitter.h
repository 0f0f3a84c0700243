// Values to code: the bytes, their relocations, and the line that each came
// from. It reads no text.
#pragma once

#include "Expr/Operators.h"
#include "Listing/Indexer.h"
#include "Listing/Listing.h"

namespace fanfold::assembler {

class Emitter {
public:
  Emitter(Output &output, Fixups &fixups, const Operators &operators,
          const SymbolTable &names, Input &input, Reporter &report,
          Listing &listing, Indexer &index)
      : output(output), fixups(fixups), operators(operators), names(names),
        input(input), report(report), listing(listing), index(index) {}

  Value here() const { return output.here(); }
  /// Makes the location even, with an error if it was not.
  void requireEvenLocation() {
    hasWords = true;
    if (output.location() % 2 != 0)
      correctOddLocation();
  }
  void word(const Value &value) {
    if (!value.isConstant())
      relocate(value, Fixups::Field::Word);
    listing.addField(output.location(), value, false);
    output.word(value.offset);
  }
  /// A branch or SOB whose target is undefined, if the target can wait.
  bool deferBranch(Fixups::Field field, Word opcode, const Value &target);
  /// Text, whose bytes need no check.
  void bytes(ByteView values);
  /// The distance to `target` from the end of this word.
  void displacement(const Value &target);
  void byte(const Value &value, llvm::StringRef range = {});
  /// Leaves a condition for the linker to check.
  void assertion(Assertion::Condition condition, const Value &value,
                 llvm::StringRef message);

  /// While this is set, the line table has it in place of the current line. A
  /// compiler names the lines of its own source so.
  std::optional<Place> attributedLine;

  /// Runs `generate`, and enters what it generated in the line table.
  template <typename Action> void withLineEntry(bool isCode, Action generate) {
    Word start = output.location();
    hasWords = false;
    generate();
    if (output.keepsLines())
      addLineEntry(start, isCode);
  }
  void endStatement() {
    if (output.endStatement())
      warnOfWrapping();
  }
  /// Reports a section that has grown since the first pass.
  void checkSectionSize();

private:
  void addLineEntry(Word start, bool isCode);
  void relocate(const Value &value, Fixups::Field field);
  void correctOddLocation();
  void warnOfWrapping();

  Output &output;
  Fixups &fixups;
  const Operators &operators;
  const SymbolTable &names;
  Input &input;
  Reporter &report;
  Listing &listing;
  Indexer &index;
  bool hasWords = false; ///< The statement needs an even address.
};

} // namespace fanfold::assembler

// Under --long-branches, finds code that is reached by its position, which a
// lengthened branch would change: a counted address such as .+4 or START+6, and
// an entry in a table of branches. Until it is started, telling it anything
// costs one test.
#pragma once

#include "Emit/Output.h"
#include "Expr/SymbolTable.h"
#include "Source/Reporter.h"

#include <map>
#include <set>

namespace fanfold::assembler {

class PositionChecker {
public:
  /// Why an address may be the start of a table of code.
  enum class Anchor : uint8_t {
    Jumped,    ///< A jump adds a register to it.
    Taken,     ///< It is an immediate operand or an index.
    AfterCall, ///< A subroutine can return past it.
  };

  PositionChecker(const Output &output, const Input &input, Reporter &report)
      : output(output), input(input), report(report) {}

  void start() { on = true; }
  bool isOn() const { return on; }

  /// An expression has moved from the address `from` to the offset `to`.
  void noteOffset(const Value &from, Word to) {
    if (on && from.isLocated())
      offsets.push_back({{from.base, from.offset}, to, input.blamedPlace()});
  }
  void noteAnchor(const Value &address, Anchor kind) {
    if (on && address.isAddress && address.isLocated())
      anchors.emplace(Address{address.base, address.offset}, kind);
  }
  /// The instruction has been generated from `start` up to the dot.
  void noteInstruction(const Instruction &instruction, const Value &start);

  /// Reports what it has found, after the final pass.
  void check(const SymbolTable &names);

private:
  /// A section, and an offset in it.
  using Address = std::pair<uint32_t, Word>;
  struct Offset {
    Address from;
    Word to;
    Place place;
  };
  struct Step {
    Place place;
    Word size;
    bool isBr;
  };

  void checkOffset(const Offset &offset);
  void checkTable(Address start, Anchor kind);

  const Output &output;
  const Input &input;
  Reporter &report;
  bool on = false;
  Place lastBlamed;
  std::map<Address, Step> steps;
  std::set<Address> lengthened;
  std::set<Address> labels;
  std::vector<Offset> offsets;
  std::set<std::pair<Address, Anchor>> anchors;
};

} // namespace fanfold::assembler

// The checks run when the final pass is over, as only then is it known where
// the instructions and labels are.

#include "Emit/PositionChecker.h"

namespace fanfold::assembler {

void PositionChecker::noteInstruction(const Instruction &instruction,
                                      const Value &start) {
  Address address{start.base, start.offset};
  Word size = output.here().offset - start.offset;
  steps[address] = {input.blamedPlace(), size,
                    instruction.value == instructionFor(Opcode::Br).value};
  if (size > 2 && (instruction.operands == Operands::Branch ||
                   instruction.operands == Operands::RegisterBackward))
    lengthened.insert(address);
}

/// An address that is counted past the section's end, as a stack's may be, is
/// fine.
void PositionChecker::checkOffset(const Offset &offset) {
  auto [section, from] = offset.from;
  auto [low, high] = std::minmax(from, offset.to);
  auto crossed = lengthened.lower_bound({section, low});
  if (crossed == lengthened.end() || *crossed >= Address(section, high))
    return;
  if (offset.to > output.sections()[section].size ||
      std::exchange(lastBlamed, offset.place) == offset.place)
    return;
  report.errorAt(offset.place, "",
                 "this counts bytes across a branch that --long-branches has "
                 "made longer; give the target a label");
  report.note(steps[*crossed].place, "", "that branch is here");
}

/// A table runs on through its branches. One that a jump indexes can hold any
/// instructions, up to the next label.
void PositionChecker::checkTable(Address start, Anchor kind) {
  std::optional<Place> longer;
  bool followsBr = true;
  for (Address at = start;;) {
    auto step = steps.find(at);
    if (step == steps.end())
      return;
    bool isEntry = followsBr && step->second.isBr;
    if (at != start && labels.contains(at) &&
        (!isEntry || kind == Anchor::AfterCall))
      return;
    if (longer)
      return report.errorAt(
          *longer, "",
          "--long-branches must lengthen this branch, but the code after it "
          "is reached by its position; branch to a JMP that is within reach");
    if (!isEntry && kind != Anchor::Jumped)
      return;
    if (lengthened.contains(at))
      longer = step->second.place;
    followsBr = step->second.isBr;
    at.second += step->second.size;
    if (at.second <= start.second)
      return;
  }
}

void PositionChecker::check(const SymbolTable &names) {
  if (lengthened.empty())
    return;
  names.forEachSymbol([&](const Symbol &symbol) {
    if (symbol.isLabel)
      labels.emplace(symbol.value.base, symbol.value.offset);
  });
  for (const Offset &offset : offsets) {
    checkOffset(offset);
    // An index can count from before its table, as in JMP TABLE-2(R1).
    for (Anchor kind : {Anchor::Jumped, Anchor::Taken})
      if (anchors.contains({{offset.from.first, offset.to}, kind}))
        anchors.emplace(offset.from, kind);
  }
  for (const auto &[address, kind] : anchors) {
    if (report.errorCount() != 0)
      return;
    checkTable(address, kind);
  }
}

} // namespace fanfold::assembler

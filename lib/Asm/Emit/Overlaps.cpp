// The text records are replayed in order, and the line table says which
// statement each byte came from. A label owns the statements that follow it
// without a gap.

#include "Emit/Overlaps.h"

#include "fanfold/Support/Octal.h"

namespace fanfold::assembler {
namespace {

constexpr Word vectorsEnd = 01000;

/// What was last generated at one address.
struct Cell {
  const LineEntry *entry = nullptr;
  const Output::Label *label = nullptr;
  Byte value = 0;
};

/// The module's bytes in the order in which they were generated.
class TextCursor {
public:
  explicit TextCursor(llvm::ArrayRef<TxtRecord> records) : records(records) {}

  /// Takes the next byte, if it is the one at this address.
  std::optional<Byte> take(EsdId segment, Word address) {
    while (!records.empty() && at == records.front().bytes.size()) {
      records = records.drop_front();
      at = 0;
    }
    if (records.empty() || records.front().segment != segment ||
        records.front().offset + at != address)
      return std::nullopt;
    return records.front().bytes[at++];
  }

private:
  llvm::ArrayRef<TxtRecord> records;
  size_t at = 0;
};

class OverlapFinder {
public:
  OverlapFinder(const Output &output, Reporter &report)
      : output(output), report(report), text(output.module.txt) {}

  void replay(const LineEntry &entry, const Output::Label *label) {
    std::optional<std::pair<Cell, Word>> lost;
    for (Word at = 0; at < entry.size; ++at) {
      Word address = entry.address + at;
      std::optional<Byte> value = text.take(entry.segment, address);
      if (!value)
        break;
      if (isTrapCatcher(entry.segment, address))
        forget(entry.segment, address & ~3);
      Cell &cell = cells[{entry.segment, address}];
      if (cell.label && cell.value != *value && !lost)
        lost = {cell, address};
      cell = {&entry, label, *value};
    }
    // A macro that steps back knows what it replaces.
    if (lost && entry.source.expansion == 0)
      warn(entry, lost->first, lost->second);
  }

private:
  /// Whether the vector that holds `address` is complete and leads to its own
  /// second word. Programs fill all vectors so, and then load some over again.
  bool isTrapCatcher(EsdId segment, Word address) const {
    Word vector = address & ~3;
    if (segment != output.sections()[absoluteSection].id ||
        address >= vectorsEnd || !cells.lookup({segment, vector + 3}).entry)
      return false;
    return (cells.lookup({segment, vector}).value |
            cells.lookup({segment, vector + 1}).value << 8) == vector + 2;
  }
  void forget(EsdId segment, Word vector) {
    for (Word address = vector; address < vector + 4; ++address)
      cells.erase({segment, address});
  }
  void warn(const LineEntry &entry, const Cell &old, Word address) {
    report.warningAt(
        Warning::ReplacedBytes, {entry.source.file, entry.source.line},
        "this replaces the bytes at " + octal(address) + ", which belong to " +
            old.label->name + "; look at the origin above");
    SourceLine earlier = output.module.lines.outermost(old.entry->source);
    report.note({earlier.file, earlier.line}, "", "they are generated here");
  }

  const Output &output;
  Reporter &report;
  TextCursor text;
  llvm::DenseMap<std::pair<EsdId, uint32_t>, Cell> cells;
};

} // namespace

void checkOverlaps(const Output &output, Reporter &report) {
  // The search takes far more memory than the bytes do, so it has a bound.
  if (!output.hasSteppedBack || output.byteCount() > 16 * addressSpaceSize)
    return;
  OverlapFinder finder(output, report);
  llvm::ArrayRef<LineEntry> entries = output.module.lines.entries;
  llvm::ArrayRef<Output::Label> labels = output.labels;
  const Output::Label *owner = nullptr;
  for (auto [index, entry] : llvm::enumerate(entries)) {
    if (index != 0)
      if (const LineEntry &before = entries[index - 1];
          before.segment != entry.segment ||
          before.address + before.size != entry.address)
        owner = nullptr;
    for (; !labels.empty() && labels.front().nextEntry == index;
         labels = labels.drop_front())
      if (labels.front().address == entry.address)
        owner = &labels.front();
    finder.replay(entry, owner);
  }
}

} // namespace fanfold::assembler

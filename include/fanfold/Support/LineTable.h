// Which source line made which bytes. The assembler writes the table, the
// linker relocates it, and messages, fault reports and the debugger read it.
// For code that was compiled with -g, the lines are those of the C source.
#pragma once

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Diagnostics.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace fanfold {

/// A line of source. Inside a macro it is the line of the macro's definition,
/// and `expansion` leads to the call.
struct SourceLine {
  std::uint32_t file = 0;      ///< Index into LineTable::files.
  std::uint32_t line = 0;      ///< From 1; 0 when the place is unknown.
  std::uint32_t expansion = 0; ///< 1 + index into LineTable::expansions, or 0.

  explicit operator bool() const { return line != 0; }
  bool operator==(const SourceLine &) const = default;
};

/// One call of a macro. `call` can only refer to an earlier expansion.
struct MacroExpansion {
  std::string macro;
  SourceLine call;

  bool operator==(const MacroExpansion &) const = default;
};

struct LineEntry {
  /// In a Module an SD's ID; in an Image a SegmentId.
  std::uint32_t segment = 0;
  Word address = 0; ///< Offset in the SD's segment, or final address.
  Word size = 0;
  SourceLine source;
  bool isCode = false;  ///< An instruction, rather than data.
  bool isWords = false; ///< Data that must lie at an even address, as .WORD's.
  /// The local symbol block that the statement lies in. The numbers mean
  /// nothing else, and never decrease from one entry to the next.
  std::uint32_t block = 0;

  bool operator==(const LineEntry &) const = default;
};

/// A label such as 10$, which is known only inside its local symbol block.
struct LocalLabel {
  std::string name;
  std::uint32_t block = 0;
  /// Both are as in a LineEntry.
  std::uint32_t segment = 0;
  Word address = 0;

  bool operator==(const LocalLabel &) const = default;
};

/// Tells one version of a source from another. `text` is as readSourceText
/// gives it, so that line ends make no difference. The result is never 0.
std::uint32_t hashSource(llvm::StringRef text);

struct LineTable {
  std::vector<std::string> files;
  std::vector<MacroExpansion> expansions;
  std::vector<LineEntry> entries;
  std::vector<LocalLabel> labels{}; ///< In the order of their blocks.
  /// The hashSource of each file. One that is 0, or left off, is not known.
  std::vector<std::uint32_t> hashes{};

  /// Whether a file is known to have had another text when it was assembled.
  bool hasChanged(std::uint32_t file, llvm::StringRef text) const;

  /// The label that `name` means in the statement that made `entry`, or null.
  const LocalLabel *findLabel(llvm::StringRef name,
                              const LineEntry &entry) const;

  /// The last entry that covers the byte, or null. Takes linear time.
  const LineEntry *find(Word address, std::uint32_t segment = 0) const;

  /// The expansions around a line, innermost first.
  std::vector<const MacroExpansion *> macroChain(SourceLine source) const;

  /// The line that the user wrote: the outermost macro call, or `source`.
  SourceLine outermost(SourceLine source) const;

  Location location(SourceLine source) const;

  /// Whether `source` is unknown or refers only to what this table has.
  bool contains(SourceLine source) const;

  /// Adds a module's table. `place` gives each entry and label its final
  /// segment and address, or drops it by returning false.
  void
  append(const LineTable &module,
         llvm::function_ref<bool(std::uint32_t &segment, Word &address)> place);

  bool operator==(const LineTable &) const = default;
};

void writeSourceLine(ByteWriter &out, SourceLine source);
SourceLine readSourceLine(ByteReader &in);

void writeLineTable(ByteWriter &out, const LineTable &table);
/// Fails `in` unless every file and expansion that is referred to exists. The
/// table is in `version` 1 or 2 of its format; the writer's is 2.
LineTable readLineTable(ByteReader &in, unsigned version = 2);

} // namespace fanfold

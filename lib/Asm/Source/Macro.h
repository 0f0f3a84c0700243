// The stored form of a macro or repeat block. A body is searched for its
// parameters once, when it is defined; what is kept is the text without them
// and the slots where arguments go. A line with no slot is never copied again.
#pragma once

#include "Source/Scanner.h"
#include "Source/SourceSet.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace fanfold::assembler {

/// 1 for an operator that starts a body, -1 for one that ends it, or else 0.
inline int nestingChange(const Name &operation) {
  switch (operation.key) {
  case nameKey(".ENDM"):
  case nameKey(".ENDR"):
    return -1;
  case nameKey(".IRP"):
  case nameKey(".IRPC"):
  case nameKey(".MACRO"):
  case nameKey(".REPT"):
    return 1;
  default:
    return 0;
  }
}

struct Parameter {
  Name name;
  bool generatesLabel = false; ///< Written ?NAME.
  std::optional<std::string> defaultValue;
};

class Macro {
public:
  llvm::StringRef name; ///< Empty for a repeat block.
  std::vector<Parameter> parameters;

  /// Text is copied in blocks of this size, so as much room must follow the
  /// arguments and the buffer that `expand` is given.
  static constexpr size_t slack = 16;

  void clear() {
    parameters.clear();
    text.clear();
    slots.clear();
    lines.clear();
  }

  /// The index of the parameter with this name.
  std::optional<uint32_t> findParameter(const Name &wanted) const;

  /// The part of a line that an argument takes the place of.
  struct Mention {
    llvm::StringRef range;
    uint32_t parameter;
  };

  /// Stores a line, whose `mentions` are in order. One that `mayBeConditional`
  /// is read even while code is being skipped.
  void appendLine(const Line &line, llvm::ArrayRef<Mention> mentions,
                  bool mayBeConditional = true);
  /// The same, by the rules of MACRO-11.
  void appendDecLine(const Line &line, NameSyntax syntax);

  size_t lineCount() const { return lines.size(); }

  /// Whether a line has to be looked at while code is being skipped.
  bool mayBeConditional(size_t index) const {
    return lines[index].mayBeConditional;
  }

  /// The length of a line once the arguments are in it.
  size_t lineSize(size_t index,
                  llvm::ArrayRef<llvm::StringRef> arguments) const {
    const StoredLine &line = lines[index];
    size_t size = line.size;
    for (const Slot &slot : slotsOf(line))
      size += arguments[slot.parameter].size();
    return size;
  }

  Place placeOf(size_t index) const { return lines[index].place; }
  /// A line with the arguments in it; `buffer` has room for it and a newline.
  llvm::StringRef expand(size_t index,
                         llvm::ArrayRef<llvm::StringRef> arguments,
                         char *buffer) const;

private:
  struct Slot {
    uint32_t offset; ///< In `text`.
    uint32_t parameter;
  };
  struct StoredLine {
    uint32_t offset;
    uint32_t size;
    uint32_t firstSlot;
    uint32_t slotCount;
    Place place;
    bool mayBeConditional;
  };

  llvm::ArrayRef<Slot> slotsOf(const StoredLine &line) const {
    return {slots.data() + line.firstSlot, line.slotCount};
  }

  std::string text;
  std::vector<Slot> slots;
  std::vector<StoredLine> lines;
};

} // namespace fanfold::assembler

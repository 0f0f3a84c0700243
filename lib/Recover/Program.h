// The words of an image, with all that has been found out about each.
#pragma once

#include "fanfold/ISA/Flow.h"
#include "fanfold/Recover/Recover.h"

#include <map>

namespace fanfold::recover {

/// A segment and an address in one number, which counts bytes. The address has
/// 17 bits, so that the end of memory has a position too.
using Position = std::uint32_t;

constexpr Position positionOf(SegmentId segment, std::uint32_t address) {
  return segment << 17 | address;
}
constexpr SegmentId segmentOf(Position position) { return position >> 17; }
constexpr Word addressOf(Position position) {
  return static_cast<Word>(position);
}

struct Span {
  Position begin = 0;
  Position end = 0;

  bool contains(Position at) const { return at >= begin && at < end; }
};

/// Interrupt and trap vectors lie below this address.
constexpr Word vectorsEnd = 0400;
/// Where the linker puts a program unless it is told otherwise.
constexpr Word usualBase = 01000;

enum class Content : std::uint8_t {
  Unknown,
  Instruction, ///< The first word of one.
  Operand,     ///< A later word of an instruction.
  Words,
  Text,
  Radix50,
};

constexpr bool isCode(Content content) {
  return content == Content::Instruction || content == Content::Operand;
}

inline bool isPrintable(unsigned byte) { return byte >= ' ' && byte <= '~'; }

/// How often the instructions that were found so far refer to a word.
struct Mentions {
  unsigned calls = 0;
  unsigned jumps = 0;
  unsigned accesses = 0;
  bool hasByteAccess = false;
  /// Whether an immediate operand or a word of data equals its address.
  bool isPointedTo = false;
};

struct Cell {
  Word value = 0;
  std::array<bool, 2> isLoaded{};
  /// What the word would be as the first of an instruction.
  FetchedInstruction instruction;

  // The file and the hints settle these.
  Content given = Content::Unknown;
  std::optional<bool> givenAsAddress;
  /// A REL image says that the word reaches a fixed address relative to the PC.
  bool isFixedRelative = false;
  /// The linker makes this word, so the source leaves it out.
  bool isOmitted = false;
  /// The linker would put a value of its own here, so even a zero is written.
  bool isKept = false;
  bool wasAccessed = false;

  // The analysis finds these.
  Content content = Content::Unknown;
  Mentions mentions;
  /// Whether the flow from the start, a vector or a hint comes here.
  bool isReached = false;
  /// Whether the flow stops after this instruction, as it may after a call too.
  bool endsFlow = false;
  bool isVector = false;
  bool isArgument = false;
  bool hasDoubtfulContent = false;
  bool hasDoubtfulValue = false;
  /// The word is written with the label of this position.
  std::optional<Position> target;
  /// If this is set, the word holds the distance from here to its target.
  std::optional<Position> origin;
  /// The word holds the negative of its target's address.
  bool isNegated = false;

  /// The address that the word stands for, if it is a pointer.
  Word pointee() const {
    return isNegated ? -value : value + addressOf(origin.value_or(0));
  }
  bool isWhole() const { return isLoaded[0] && isLoaded[1]; }
  bool isEmpty() const { return !isLoaded[0] && !isLoaded[1]; }
};

class Program {
public:
  Program(const Image &image, ImageOrigin origin);

  /// The cell that holds a byte. Where there is none, this is an empty one.
  const Cell &operator[](Position at) const;
  /// Null where there is no cell.
  Cell *find(Position at);
  /// `at` must lie in one of the spans.
  Cell &edit(Position at) { return *find(at); }

  std::optional<Word> word(Position at) const;
  std::optional<Byte> byte(Position at) const;
  /// The position that an address means to the code or data at `from`. An
  /// address that several other overlays share is given as one in the root.
  Position resolve(Position from, Word address) const;
  /// The branch's, jump's or call's target, if the instruction gives it.
  std::optional<Position> targetOf(Position instruction) const;
  /// The start of the instruction that ends at `at`, if one does.
  std::optional<Position> instructionBefore(Position at) const;
  /// Whether the address belongs to the part of the program that can move.
  bool isInside(std::uint32_t address) const {
    return address >= base && address <= end;
  }

  /// Calls `visit(position, cell)` for each word that has a loaded byte.
  template <class Visitor> void forEachCell(Visitor visit) {
    for (const Span &span : spans)
      for (Position at = span.begin; at < span.end; at += 2)
        if (Cell &cell = edit(at); !cell.isEmpty())
          visit(at, cell);
  }
  /// Walks the flow within the segment of `from`.
  void walk(Position from,
            llvm::function_ref<bool(Position, const FetchedInstruction &,
                                    Successors &)>
                visit) const;

  const Image &image;
  const ImageOrigin origin;
  /// For each segment, the whole words from its first loaded byte to its last.
  std::vector<Span> spans;
  /// The bounds of the part that can move, with its overlay regions.
  std::uint32_t base = 0;
  std::uint32_t end = 0;
  bool isBaseGiven = false;
  bool hasOwnBitmap = false;
  /// The linker's table of overlays, and the handler that their stubs call.
  Span overlayTable;
  std::optional<Position> overlayHandler;

  /// Code is known to begin at these, besides the start and the vectors.
  std::vector<Position> entries;
  /// The words that follow each call of a routine; nothing stands for a string.
  std::map<Position, std::optional<Word>> givenArguments;
  std::map<Position, std::string> names;
  std::multimap<Position, std::string> comments;

private:
  void load(SegmentId segment, llvm::ArrayRef<ByteRange> ranges);

  /// By segment. The root has a cell for every address.
  std::vector<std::vector<Cell>> cells;
  /// For each word's address, this is the one overlay that has it, or else the
  /// root.
  std::vector<SegmentId> owners;
  static constexpr SegmentId shared = ~SegmentId{0};
};

} // namespace fanfold::recover

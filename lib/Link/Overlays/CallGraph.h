// Who calls whom in an overlaid program, as far as its linked code shows.
#pragma once

#include "fanfold/ISA/Flow.h"
#include "fanfold/Link/Messages.h"

namespace fanfold {

/// An address means nothing without its segment.
using Point = std::pair<SegmentId, Word>;

/// A call, or a jump to a stub.
struct Transfer {
  Point from;
  Point to;
  bool isCall;
  const Global *stub; ///< Null if it does not pass through one.
  /// Whether its routine can still return afterwards, rather than only exit.
  bool precedesReturn = true;
};

struct Routine {
  /// Those on all paths from its entry, in order of address.
  std::vector<Transfer> transfers;
  bool canReturn = false;
};

/// The program's code, as routines that are traced when first asked for.
class CallGraph {
public:
  CallGraph(const Layout &layout, const Image &image);

  const Routine &routineAt(Point entry);
  Place locate(Point point);

private:
  struct Text {
    const CopiedModule *owner;
    EsdId id;
    Word offset;
  };

  std::optional<Text> findText(Point point) const;
  std::optional<Word> wordAt(Point point) const;
  bool isData(Point point);
  std::optional<Transfer>
  decodeTransfer(Point at, const FetchedInstruction &instruction) const;
  Routine trace(Point entry);
  void step(Point at, const FetchedInstruction &instruction, Routine &routine,
            llvm::function_ref<void(Word, bool)> follow) const;

  const Layout &layout;
  /// By segment, then in order of address.
  std::vector<std::vector<ByteRange>> memory;
  std::map<Point, Section::Part> parts;
  llvm::DenseMap<std::uint32_t, const Global *> stubs;
  std::map<Point, Routine> routines;
  TextPlaces places;
};

} // namespace fanfold

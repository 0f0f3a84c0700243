// Breakpoints, watchpoints and catchpoints, which are numbered in one series.
#pragma once

#include "fanfold/Debug/Expression.h"
#include "fanfold/Sim/Trap.h"

#include <variant>

namespace fanfold {

struct StopPoint {
  /// Stops before an instruction. One in an overlay counts only while that is
  /// resident. A line of a macro has a place in each of its expansions.
  struct Code {
    std::vector<ProgramAddress> places;
  };
  /// Stops after the processor, or a device by DMA, touches these bytes.
  struct Data {
    enum class Access : std::uint8_t { Change, Read, Any };
    AddressRange range;
    Access access = Access::Change;
    SegmentId segment = ProgramAddress::resident;
  };
  /// Stops after R0 to R5, the SP or the PSW changes.
  struct Register {
    unsigned number = 0;
  };
  /// Stops at the first instruction of a handler.
  struct Handler {
    bool traps = true;
    bool interrupts = true;
    std::optional<Word> vector{};
  };

  std::variant<Code, Data, Register, Handler> target;
  std::optional<Expression> condition{};
  bool isTemporary = false;
  bool isEnabled = true;
  unsigned number = 0; ///< The engine gives it.
  /// How often a forward motion has reached it with its condition true.
  std::uint64_t hitCount = 0;
  /// A forward motion passes over this many more of those hits.
  std::uint64_t ignoreCount = 0;
  /// This is asked about each hit that is not ignored, with the machine
  /// standing at it. If it returns false, the motion goes on.
  std::function<bool(std::uint64_t hitCount)> filter{};
};

/// What made a stop point stop the run.
struct Hit {
  unsigned number = 0;
  // These are set for a watchpoint.
  Word address = 0;
  Word before = 0;
  Word after = 0;
  bool isRead = false;
  bool isDma = false;
  // This is set for a catchpoint.
  Trap trap{};
};

} // namespace fanfold

// Questions about a run's past, answered by replay. Each leaves the run at the
// time where it found it, and looks back no further than `origin`.
#pragma once

#include "Engine/CallStack.h"
#include "fanfold/Sim/Run.h"

#include <deque>

namespace fanfold {

/// An instruction, and the time just before it ran.
struct Moment {
  std::uint64_t time = 0;
  ProgramAddress pc;
};

struct Jump {
  ProgramAddress from;
  ProgramAddress to;
  std::uint64_t count = 1; ///< Times in a row.
};

struct TakenTrap {
  Trap trap;
  Moment after; ///< The instruction that it followed.
  ProgramAddress handler;
  std::uint64_t time = 0;
};

/// What the last few million instructions show.
struct Past {
  std::vector<Frame> frames; ///< Outermost first.
  std::optional<BadReturn> badReturn;
  std::deque<Jump> jumps; ///< The last few, oldest first.
  /// The last instruction that could be fetched, and the words that it read.
  std::optional<Moment> last;
  std::vector<MemoryAccess> reads;
  std::optional<TakenTrap> trap; ///< The last.
  /// The last word run as code that was not as the tape had loaded it.
  std::optional<Moment> alteredCode;
  /// The last instruction that changed each register, other than by stepping it
  /// as a pointer.
  std::array<std::optional<Moment>, 7> setters;
  /// The last instruction but an RTI that changed the priority to each level.
  std::array<std::optional<Moment>, 8> prioritySetters;
  std::optional<Moment> reset; ///< The last RESET.
};

/// Replays the run's last stretch. No call may be under way at `origin`.
Past recall(Run &run, const Program &program, std::uint64_t origin);
/// Finds Past::frames alone, which is much quicker.
std::vector<Frame> callsUnderWay(Run &run, const Program &program,
                                 std::uint64_t origin);

/// Runs on to `end`, which has been reached before, asking `stops` on the way.
void replay(Run &run, std::uint64_t end, const StopPoints &stops);

struct Store {
  Moment by; ///< For DMA, this is whatever instruction was running.
  MemoryAccess access;
};

/// The last store into the word at `address`.
std::optional<Store> findLastStore(Run &run, const Program &program,
                                   Word address, std::uint64_t origin);

/// The last instruction that changed one of R0 to R5, the SP or the PSW.
std::optional<Moment> findLastChange(Run &run, const Program &program,
                                     unsigned number, std::uint64_t origin);

/// Puts a run back to an earlier time for as long as it lives.
class Flashback {
public:
  Flashback(Run &run, std::uint64_t time) : run(run), now(run.now()) {
    run.seek(time);
  }
  Flashback(const Flashback &) = delete;
  Flashback &operator=(const Flashback &) = delete;
  ~Flashback() { run.seek(now); }

private:
  Run &run;
  std::uint64_t now;
};

/// The time that lies `span` before `time`, but not before `origin`.
constexpr std::uint64_t timeBefore(std::uint64_t time, std::uint64_t span,
                                   std::uint64_t origin) {
  return time - std::min(span, time - origin);
}

} // namespace fanfold

// The host's end of the console line. A tool connects it to standard input and
// output; this base class is a line with nobody at the other end.
#pragma once

#include "fanfold/Support/Units.h"

#include <chrono>

namespace fanfold {

/// How long a run has nothing to do.
struct IdleWait {
  std::chrono::microseconds duration{};
  /// A key, or the end of the input, gives it something to do sooner.
  bool endsOnInput = false;
};

class Console {
public:
  Console() = default;
  Console(const Console &) = delete;
  Console &operator=(const Console &) = delete;
  virtual ~Console() = default;

  /// Seven bits. No character comes twice, however often a run is replayed.
  virtual void print(char /*character*/) {}
  /// False once output can no longer be written.
  virtual bool flush() { return true; }
  /// Ends the program's unfinished line, before a message of the simulator's.
  virtual void finishLine() {}

  struct Input {
    Bytes keys;
    bool hasEnded = false;
    bool hasEscaped = false; ///< The user wants the simulator's attention.
  };
  /// What has been typed since the last call. It never blocks.
  virtual Input read() { return {{}, true}; }
  /// Whether a person is typing, who may do so at any time.
  virtual bool isInteractive() const { return false; }

  /// The host's time, from any fixed moment.
  virtual std::chrono::microseconds clock() const {
    return std::chrono::duration_cast<std::chrono::microseconds>(
        std::chrono::steady_clock::now().time_since_epoch());
  }
  /// Whoever drives a run calls this after Event::Idle; the run never does. It
  /// may return early, and so a host that cannot block does nothing.
  virtual void wait(IdleWait /*wait*/) {}
};

} // namespace fanfold

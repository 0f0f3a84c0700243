// A motion under way. Going forward is running; going back is finding the time
// to go to, by replaying what came before, and seeking it.
#pragma once

#include "Engine/StopPointSet.h"
#include "fanfold/Debug/Engine.h"

namespace fanfold {

/// The instructions in one slice of a motion that runs at full speed.
constexpr std::uint64_t sliceInstructions = 2'000'000;

class Mover {
public:
  struct Context {
    Run &run;
    const Program &program;
    StopPointSet &points;
    std::uint64_t origin;
    /// A time at which no call had been made.
    std::uint64_t callsOrigin;
  };

  explicit Mover(const Context &context)
      : run(context.run), program(context.program), points(context.points),
        origin(context.origin), callsOrigin(context.callsOrigin) {}
  Mover(const Mover &) = delete;
  Mover &operator=(const Mover &) = delete;
  virtual ~Mover() = default;

  /// Does one slice. An event has only its kind and hit filled in.
  virtual std::optional<DebugEvent> proceed() = 0;
  /// Leaves the run as far as the motion has really got.
  virtual void abandon() {}

  /// A forward motion does not go past this time.
  std::uint64_t deadline = Bus::never;
  /// What Run::advance last returned at the frontier.
  Event lastEvent = Event::Arrived;

protected:
  Word pc() const;

  Run &run;
  const Program &program;
  StopPointSet &points;
  const std::uint64_t origin;
  const std::uint64_t callsOrigin;
};

/// With `stopsHere`, a breakpoint at the start counts.
std::unique_ptr<Mover> moveForward(const Mover::Context &context, Motion motion,
                                   unsigned count, bool stopsHere = false);
/// With `needsLine`, a step seeks a source line even if it starts on none.
std::unique_ptr<Mover> moveBackward(const Mover::Context &context,
                                    Motion motion, unsigned count,
                                    bool needsLine);

} // namespace fanfold

// The debugger's engine: typed requests in, typed events out. The text
// commands, the debug adapter and the web page are its clients.
//
// Nothing here blocks. A client starts a motion and calls proceed() until that
// gives an event, doing what it likes in between. A request that cannot be met
// throws DebugError and changes nothing.
#pragma once

#include "fanfold/Debug/Call.h"
#include "fanfold/Debug/Frame.h"
#include "fanfold/Debug/Report.h"
#include "fanfold/Debug/StopPoint.h"

namespace fanfold {

class Caller;
class Mover;
class StopPointSet;

enum class Motion : std::uint8_t {
  Continue,
  Step, ///< One line, passing over the run-time library and system code.
  Next, ///< One line, passing over all calls and traps.
  StepInstruction,
  NextInstruction,
  Finish, ///< Out of this routine: to its return, or back to its call.
};

enum class Direction : std::uint8_t { Forward, Backward };

/// Why a motion has ended.
struct DebugEvent {
  enum class Kind : std::uint8_t {
    Arrived,     ///< The motion has done what was asked.
    Hit,         ///< It has reached `point`; `hit` has the details.
    Interrupted, ///< By interrupt(), or by the console's escape key.
    Started,     ///< The loaders have handed over to the program.
    AtOrigin,    ///< There is no earlier history.
    Ended,       ///< See ending(), and `report` for why.
    StillEnded,  ///< The run had already ended, and could not move.
  };

  Kind kind = Kind::Arrived;
  std::optional<StopPoint> point{};
  Hit hit{};
  /// The instruction that a watchpoint caught. After a backward motion, it is
  /// the next to run.
  ProgramAddress cause{};
  std::vector<Diagnostic> report{};
  /// It comes with Kind::Arrived, if a routine has returned to call().
  std::optional<CallReturn> returned{};
};

struct Ending {
  Event event;
  Outcome outcome;
};

struct Backtrace {
  ProgramAddress pc;
  std::vector<Frame> frames; ///< Outermost first.
};

class DebugEngine {
public:
  /// Takes over at the run's present time, and never goes back before it.
  DebugEngine(Run &run, const Program &program);
  DebugEngine(const DebugEngine &) = delete;
  DebugEngine &operator=(const DebugEngine &) = delete;
  ~DebugEngine();

  const Run &run() const { return machine; }
  const Processor &processor() const { return machine.processor(); }
  const Program &program() const { return debugged; }

  // Moving. A step is taken `count` times, and Finish leaves `count` routines,
  // unless something stops them.

  void start(Motion motion, Direction direction = Direction::Forward,
             unsigned count = 1);
  /// Continues, but stops at a breakpoint that is set where it stands.
  void startFromHere();
  /// Goes straight back to where the engine took over.
  void rewind();
  bool isMoving() const { return mover != nullptr; }
  /// Moves on for some milliseconds of the host's time, and forward no further
  /// than the run's time `until`.
  std::optional<DebugEvent> proceed(std::uint64_t until = Bus::never);
  /// How long the run stays idle, if the last proceed() found nothing to do.
  std::optional<IdleWait> idleWait() const;
  /// Ends the motion where it has got to.
  DebugEvent interrupt();

  // Stop points. They can be changed during a motion.

  const StopPoint &add(StopPoint point);
  void remove(unsigned number);
  void setEnabled(unsigned number, bool isEnabled);
  void setIgnoreCount(unsigned number, std::uint64_t count);
  /// Empty text removes the condition.
  void setCondition(unsigned number, llvm::StringRef text);
  /// The condition that `text` is for `point`; nothing if the text is empty.
  std::optional<Expression> compileCondition(const StopPoint &point,
                                             llvm::StringRef text) const;
  llvm::ArrayRef<StopPoint> stopPoints() const;
  /// Returns null if no stop point has that number.
  const StopPoint *findStopPoint(unsigned number) const;

  // Looking.

  /// The next instruction, or the WAIT that the processor is in.
  Word pc() const;
  Expression compile(llvm::StringRef text) const {
    return {text, debugged, pc()};
  }
  Word evaluate(llvm::StringRef text) const {
    return compile(text).evaluate(processor());
  }
  /// After a halt or a fault, the backtrace starts at the instruction to blame.
  Backtrace backtrace();
  /// The registers as they were at an earlier time, such as a Frame's.
  Registers registersAt(std::uint64_t time);
  /// This is set while the run stands where it ended.
  std::optional<Ending> ending() const;

  // Changing. A change in the past discards the run's history from then on.

  /// `number` is 0 to 7, or pswRegister.
  void setRegister(unsigned number, Word value);
  void setMemory(Word address, ByteView bytes);
  void setWord(Word address, Word value);
  /// `target` is a register, a flag, ADDRESS, *ADDRESS or byte(ADDRESS), with
  /// the symbols that are seen from `scope`.
  void assign(llvm::StringRef target, Word value, ProgramAddress scope);
  void change(const std::function<void(Processor &)> &action);

  /// Has the program's own handler read an overlay in, unless it is resident.
  void loadOverlay(SegmentId segment);
  /// Enters a routine, and stops before its first instruction. A forward motion
  /// ends when it returns, with the PC back where it is now and the arguments
  /// off the stack.
  void call(const Call &request);

  /// Ends the session. If the program has ended and no change has undone that,
  /// the run goes to that end; otherwise it counts as cut short by the user.
  Ending conclude();

private:
  std::uint64_t callsOrigin() const;
  void describeHit(DebugEvent &event);
  void reportEnd(DebugEvent &event, Event how);

  Run &machine;
  const Program &debugged;
  const std::uint64_t origin;
  std::unique_ptr<StopPointSet> points;
  std::unique_ptr<Caller> caller;
  std::unique_ptr<Mover> mover;
  std::optional<Ending> ended;
  std::uint64_t endTime = 0;
  std::uint64_t motionStart = 0;
  bool isBackward = false;
};

} // namespace fanfold

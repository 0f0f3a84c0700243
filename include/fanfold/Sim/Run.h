// One run of a machine, from power-up, that can be wound back and forth.
//
// The machine is deterministic, so its past is kept as a few snapshots and a
// log of what came from outside: keys from the host, and a debugger's changes.
// Any earlier moment is reached by replay from the snapshot before it. The
// latest moment ever reached is the frontier; only there is the host consulted.
//
// A run never blocks. When it has to wait, advance() says so and returns.
#pragma once

#include "fanfold/Sim/Console.h"
#include "fanfold/Sim/Processor.h"
#include "fanfold/Sim/Setup.h"

#include <map>

namespace fanfold {

class BootOperator;
class HostLink;
class Machine;

/// Why Run::advance returned.
enum class Event : std::uint8_t {
  Arrived,    ///< At the time that was asked for.
  Started,    ///< The program's first instruction is next.
  Paused,     ///< By an observer.
  Breakpoint, ///< These four are as in Stop.
  Trap,
  Register,
  Watchpoint,
  Idle,    ///< Nothing happens for Run::idleWait(); then advance again.
  Escaped, ///< The user pressed the escape key.
  // From here on, the run cannot go further as it is.
  Halted,
  Matched, ///< Setup::until has been printed.
  Limit,
  Fault,
  Stuck,
  OutputClosed,
};

constexpr bool isFinal(Event event) { return event >= Event::Halted; }

/// Why a machine can never continue.
enum class Stall : std::uint8_t {
  Wait,
  Loop,
  InputEnded,
  OnlyClockTicks, ///< It waits for a key, and its clock can change nothing.
  LongIdle, ///< The same is not proved, but has been so for an hour or more.
  CommandsEnded, ///< The RT-11 monitor wants a command, and none will come.
};

/// How loading ended, for a run that did not get past it.
enum class LoadResult : std::uint8_t { Loaded, NoStartAddress, Failed };

class Run {
public:
  /// Both must outlive the run.
  Run(const Setup &setup, Console &console);
  Run(const Run &) = delete;
  Run &operator=(const Run &) = delete;
  ~Run();

  const Setup &setup() const { return settings; }
  const Processor &processor() const;
  std::uint64_t now() const { return processor().bus().now(); }
  /// Whether it has gone back, and has yet to come to the latest time again.
  bool isReplaying() const { return now() < frontier; }
  /// When the loaders handed over to the program, if they have.
  std::optional<std::uint64_t> startTime() const { return started; }

  /// Gives the simulated time since the start, if the model has a table of
  /// times.
  std::optional<Nanoseconds> elapsed() const;
  std::vector<DeviceInfo> devices() const;
  /// How many frames the fast reader has read, of its tapes spliced together.
  std::size_t readerPosition() const;

  Event advance(std::uint64_t until = Bus::never, const StopPoints &stops = {},
                Observer *observer = nullptr);
  /// Says how long to wait after Event::Idle, which comes only at the frontier.
  IdleWait idleWait() const;
  /// Goes to a time that has been reached before, stopping for nothing.
  void seek(std::uint64_t time, Observer *observer = nullptr);
  /// Gives the latest time before `time` that costs no replay, or 0.
  std::uint64_t snapshotBefore(std::uint64_t time) const;
  /// An observer calls this to make advance return after this instruction.
  void pause();

  /// Alters the machine now. What had happened after now is forgotten.
  void change(const std::function<void(Processor &)> &action);

  /// Turns Setup::realtime on or off from the frontier on. Devices that have
  /// once had their real speeds keep them.
  void setRealtime(bool isOn);

  /// Drops the keys that wait to be typed, such as those of a forgotten future.
  void dropWaitingKeys();

  /// Keeps the present moment, which must be the frontier, for returnToMark.
  void mark();
  /// Goes back there as if nothing had come after it. The recorders are
  /// dropped, and the console is read anew.
  void returnToMark();

  /// Shows `recorder` each instruction from now on, the first time it runs.
  /// One that `endsAtChain` sees nothing once an RT-11 program has chained.
  void record(Observer &recorder, bool endsAtChain = false) {
    recorders.emplace_back(&recorder, endsAtChain);
  }
  /// Says whether an RT-11 program has started another in its place.
  bool hasChained() const;

  // What a run leaves behind.

  /// Reports a tape that did not load or start, given how the run ended.
  LoadResult checkLoad(Event ending, Diagnostics &diags) const;
  Stall stall() const;
  /// The text that the dialogue is waiting for; empty if none.
  llvm::StringRef awaitedText() const;
  /// The first answer of which no key has been typed; empty if none.
  llvm::StringRef untypedText() const;
  /// Characters lost because the printer was not ready for the next.
  std::uint64_t printerOverruns() const;
  ByteView punchedTape() const;
  /// Gives nothing if the disk was never written to.
  std::optional<Bytes> changedDisk(unsigned drive) const;
  /// Gives null if the machine has no RT-11 file service.
  const Rt11Result *rt11Result() const;
  /// Has that service store the files that are open and changed, and returns
  /// the reason if it cannot.
  std::optional<std::string> storeRt11Files() const;

private:
  /// An input is a key from the host, or else a debugger's change.
  struct Input {
    std::uint64_t time;
    std::optional<Byte> key;
    std::function<void(Processor &)> action{};
  };
  struct Snapshot;

  void takeInputs(bool isMovingOn);
  Event runSlice(std::uint64_t until, const StopPoints &stops,
                 Observer *observer);
  Event execute(std::uint64_t count, const StopPoints &stops);
  void restore(const Snapshot &snapshot);
  void takeSnapshot();
  std::uint64_t snapshotIfDue();
  void dropSnapshot();

  const Setup &settings;
  Console &console;
  std::unique_ptr<Machine> machine;
  std::unique_ptr<BootOperator> boot;
  std::unique_ptr<HostLink> host;
  std::vector<Input> inputs;
  std::size_t inputsTaken = 0;
  std::map<std::uint64_t, std::unique_ptr<Snapshot>> snapshots;
  std::uint64_t frontier = 0;
  std::optional<std::uint64_t> started;
  std::uint64_t markTime = 0;
  Nanoseconds elapsedAtStart = 0;
  std::vector<std::pair<Observer *, bool>> recorders;
  bool isPaused = false;
  bool isHalted = false;
};

} // namespace fanfold

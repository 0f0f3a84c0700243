// What devices see of the machine: memory, the I/O page, interrupt requests and
// time. Time is kept twice, as a count of instructions and as the nanoseconds
// that they would take, and neither depends on the host, so every run is
// repeatable. The processor runs undisturbed up to the earliest timer.
#pragma once

#include "fanfold/ISA/Timing.h"
#include "fanfold/Sim/Device.h"
#include "fanfold/Sim/Memory.h"

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

namespace fanfold {

/// How long a device takes: a token number of instructions in a plain run, and
/// the hardware's time once Bus::useRealSpeeds has been called.
struct Delay {
  std::uint64_t instructions = 1;
  Nanoseconds real = 0;
};

/// The length of a second in a plain run, and so of a WAIT in any run.
constexpr std::uint64_t instructionsPerSecond = 480'000;
constexpr Nanoseconds nanosecondsPerSecond = 1'000'000'000;

class Bus {
public:
  enum class Interrupt : std::uint8_t {};
  enum class Timer : std::uint8_t {};
  static constexpr std::uint64_t never =
      std::numeric_limits<std::uint64_t>::max();

  explicit Bus(PhysicalAddress memoryBytes) : ram(memoryBytes) {}

  Memory &memory() { return ram; }
  const Memory &memory() const { return ram; }

  // Wiring. All of it is done before the first run or snapshot.

  /// Makes `device` answer at `words` registers from `first` on. A device may
  /// be attached at several places, and must outlive the bus's use.
  void attach(Device &device, Word first, unsigned words);
  /// Makes `rom` answer from `first` up to `end`, wherever no other device
  /// does. Memory at those addresses takes its contents, and can no longer be
  /// written.
  void attachRom(Device &rom, Word first, std::uint32_t end);
  /// Adds a request line at level 4 to 7; at most 32. Of two lines at one level
  /// the one added first is nearer the processor, and wins.
  Interrupt addInterrupt(unsigned level, Word vector);
  /// Lowers every request to level 4, for a bus that has no other.
  void useOneLevel() { highestLevel = 4; }
  Timer addTimer(std::function<void()> onExpiry);

  // Interrupts. A request is withdrawn when the processor takes it.

  void setRequest(Interrupt line, bool requesting);
  bool isRequesting(Interrupt line) const;
  /// Whether the device that has this vector is requesting.
  bool isPending(Word vector) const;
  /// Whether a timer expires within so many instructions while a device that is
  /// above `priority` has its interrupt enabled.
  bool mayInterruptWithin(std::uint64_t instructions, unsigned priority) const;
  /// The level of the most urgent request, or 0.
  unsigned requestLevel() const { return state.requestLevel; }

  // Time.

  /// Instructions completed so far, counting those spent in WAIT.
  std::uint64_t now() const { return state.now; }
  /// The time that they have taken on the model that is simulated.
  Nanoseconds elapsed() const { return state.elapsed; }
  /// Sets the timer to expire once now() has grown by `delay`, at least 1.
  void schedule(Timer timer, std::uint64_t delay);
  void schedule(Timer timer, Delay delay);
  void cancel(Timer timer);
  bool isScheduled(Timer timer) const {
    return state.deadlines[static_cast<unsigned>(timer)] != never;
  }
  /// When the earliest timer expires, or `never`.
  std::uint64_t nextEvent() const { return state.nextEvent; }

  /// From here on a Delay is measured by elapsed() instead of by now().
  void useRealSpeeds() { state.hasRealSpeeds = true; }
  /// Whichever of the two that is, and a delay in its unit.
  std::uint64_t deviceTime() const {
    return state.hasRealSpeeds ? state.elapsed : state.now;
  }
  std::uint64_t lengthOf(Delay delay) const {
    return state.hasRealSpeeds ? delay.real : delay.instructions;
  }

  /// Ends Processor::run, with Stop::Requested, after this instruction.
  void requestStop() { stopRequested = true; }

  // Direct memory access, by 18-bit Unibus address and through the 11/70's
  // Unibus map when that is on. Both fail where there is no memory.

  std::optional<Word> dmaRead(std::uint32_t address) const;
  bool dmaWrite(std::uint32_t address, Word value);

  /// Withdraws all interrupt requests and resets every device.
  void reset();

  // The rest is the processor's side.

  /// Everything that changes in a run, apart from memory.
  struct State {
    std::uint64_t now = 0;
    std::uint64_t nextEvent = never;
    Nanoseconds elapsed = 0;
    bool hasRealSpeeds = false;
    std::vector<std::uint64_t> deadlines;
    /// A timer whose deadline comes before this time is only set again.
    std::vector<Nanoseconds> realDeadlines;
    std::uint32_t requests = 0;
    unsigned requestLevel = 0;
    bool unibusMapOn = false;
    std::array<PhysicalAddress, 32> unibusMap{};
  };
  State state;

  /// The device that answers at an address in the I/O page, or null.
  Device *deviceAt(Word address) const {
    return devices[deviceIndex[(address - ioPage) / 2]];
  }
  /// The ROM that has any of these bytes of the first 64 KiB, or null.
  Device *romAt(std::uint32_t address, std::uint32_t bytes = 1) const {
    for (const Rom &rom : roms)
      if (address < rom.end && address + bytes > rom.first)
        return rom.device;
    return nullptr;
  }
  /// A ROM's words that lie outside RAM are kept in cells like those of Memory,
  /// for the fast path to read. The cells of other addresses are closed.
  const Memory::Cell *romCellsAt(Word address) const {
    return &romCells[address];
  }
  /// The vector of the most urgent request; there must be one.
  Word requestVector() const { return lines[mostUrgentLine()].vector; }
  void grantRequest();
  /// Lets time pass, no further than nextEvent().
  void advance(std::uint64_t instructions) {
    state.now += instructions;
    if (state.now >= state.nextEvent)
      expireTimers();
  }
  /// Adds the time of instructions that advance() counts.
  void spend(Nanoseconds time) { state.elapsed += time; }
  /// The two together, for a processor that is waiting.
  void idle(std::uint64_t instructions) {
    spend(instructions * (nanosecondsPerSecond / instructionsPerSecond));
    advance(instructions);
  }
  bool isStopRequested() const { return stopRequested; }
  bool takeStopRequest() {
    const bool requested = stopRequested;
    stopRequested = false;
    return requested;
  }

private:
  struct Line {
    unsigned level;
    Word vector;
  };

  struct Rom {
    Device *device;
    std::uint32_t first;
    std::uint32_t end;
  };

  unsigned mostUrgentLine() const;
  void setDeadline(Timer timer, std::uint64_t deadline);
  void approachRealDeadline(Timer timer);
  void expireTimers();
  PhysicalAddress mapUnibus(std::uint32_t address) const;

  Memory ram;
  std::vector<Device *> devices{nullptr};
  std::array<std::uint8_t, 4096> deviceIndex{};
  std::vector<Rom> roms;
  std::vector<Memory::Cell> romCells;
  std::vector<Line> lines;
  std::vector<std::function<void()>> timers;
  unsigned highestLevel = 7;
  bool stopRequested = false;
};

} // namespace fanfold

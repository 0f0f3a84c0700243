// What a look at the machine shows about whether its program is working or
// waiting. The key feeder and the stall detector go by this alone.
#pragma once

#include <cstdint>

namespace fanfold {

/// Instructions between keys, and between looks at the machine. DEC's BASIC,
/// PAL-11A and ED-11 lose quicker keys.
constexpr std::uint64_t keyTime = 20'000;

enum class Progress : std::uint8_t {
  Working,
  Unknown,       ///< It was not examined, or an interrupt came between.
  WatchesTime,   ///< In a closed loop that reads a register which time changes.
  AwaitsOutside, ///< In any other closed loop, or in WAIT.
  TicksInVain,   ///< In a closed loop that includes all that the clock does.
};

struct Observation {
  std::uint64_t now = 0; ///< In instructions.
  Progress progress = Progress::Unknown;
  bool isInWait = false;
  /// No device but the clock has done anything since the last look, or will.
  bool isQuiet = false;
  /// The clock can still change what the program does.
  bool isTicking = false;
  /// The keyboard holds no key, and is being polled or may interrupt.
  bool isListening = false;
  std::uint64_t polls = 0; ///< Of the keyboard, in vain, since the last look.
  /// Only the RT-11 monitor is listening, for keys that are typed ahead.
  bool isTypeAhead = false;
  /// That monitor is waiting for a command, and has no command lines left.
  bool awaitsCommand = false;
  /// The Teletype's reader or the dialogue is using the keyboard's buffer.
  bool isKeyboardTaken = false;
  bool isDialogueOver = true;
  /// The program has not started, and the PC is in the loader.
  bool isLoading = false;

  bool isWaiting() const { return progress >= Progress::WatchesTime; }
};

} // namespace fanfold

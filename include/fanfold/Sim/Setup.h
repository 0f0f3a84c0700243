// Everything that is settled before a run: the machine, what is mounted on it,
// how it is booted and what is typed at it.
#pragma once

#include "fanfold/ISA/Model.h"
#include "fanfold/Rt11/Job.h"
#include "fanfold/Sim/Processor.h"
#include "fanfold/Tape/Loadable.h"

namespace fanfold {

struct MountedTape {
  std::string name;
  Bytes frames;
  /// The reader starts at this frame, but messages count from the file's first.
  std::size_t firstFrame = 0;
  /// The operator takes it out when it halts, having been read.
  bool isLoader = false;
};

/// Once `expect` has been printed, `send` is typed.
struct Exchange {
  std::string expect;
  std::string send;
};

constexpr std::size_t maxDisks = 8;
constexpr std::size_t rk05Bytes = std::size_t{203} * 24 * 512;

struct Setup {
  Model model = Model::Pdp1170;
  unsigned memoryKiB = defaultMemoryKiB;
  /// The loader sees these. With none, the machine has no switch register.
  std::optional<Word> switches = 0;
  /// The operator changes them to these as the program starts.
  std::optional<Word> switchesAfterLoad;

  /// Each reader's tapes are spliced end to end.
  std::vector<MountedTape> readerTapes;
  std::vector<MountedTape> teletypeTapes;
  /// RK05 images, which must outlive the run. With none there is no RK11.
  std::vector<ByteView> disks;
  /// Gives the RT-11 monitor, which is on the tape, its file service.
  std::optional<Rt11Job> rt11;

  /// The machine starts at its transfer address. With no ROM, the bootstrap is
  /// deposited and started.
  std::optional<Image> rom;
  /// The user's own ROMs. A store into one is a fault.
  std::vector<ByteRange> roms;
  /// Nothing is booted: the program is in those ROMs, and begins at `start`.
  bool startsInRom = false;
  bool bootsFromTeletype = false;
  /// The program was punched in bootstrap format, to run where a loader would.
  bool runsInLoaderPage = false;
  /// Where execution goes once the tape is loaded.
  std::optional<Word> start;

  std::vector<Exchange> dialogue;
  std::string until; ///< Ends the run when printed; empty for never.
  std::optional<std::uint64_t> maxInstructions;
  /// Holds the program to its model's pace, with devices at their real speeds.
  bool realtime = false;
  /// The console then has this speed, or else that of the model's usual
  /// terminal.
  std::optional<unsigned> baud;
  Execution execution = Execution::TranslateHot;
  /// The bytes that snapshots may take. More makes going back quicker.
  std::size_t historyBytes = std::size_t{4} << 20;

  unsigned charactersPerSecond() const;
  /// An absolute loader adds this to every address, because the switches are
  /// odd.
  Word loadOffset() const {
    return switches.value_or(0) % 2 != 0 ? *switches - 1 : 0;
  }
};

/// The first address in `range` where the machine has a register.
std::optional<Word> findRegister(Setup setup, const ByteRange &range);

/// A loader in bootstrap format, set to start on its leader; nothing if
/// `frames` holds no such thing.
std::optional<MountedTape> loaderTape(llvm::StringRef name, ByteView frames);

/// Puts `program` first in the reader that the machine boots from, behind
/// `loader` unless it brings its own. `file` is what it was read from.
void mountProgram(Setup &setup, const Loadable &program, ByteView file,
                  const std::optional<MountedTape> &loader);

} // namespace fanfold

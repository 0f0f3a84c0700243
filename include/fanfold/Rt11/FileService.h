// The host's half of the monitor: RT-11's file requests, served from a folder.
// The monitor hands over the frame in which it has saved the program's
// registers; the service reads the request from memory, leaves the results
// there, and says what the monitor must do next. lib/Firmware/monitor/host.mac
// is the other half.
#pragma once

#include "fanfold/Rt11/FolderDisk.h"
#include "fanfold/Rt11/Job.h"

#include <deque>
#include <set>

namespace fanfold {

/// The program's memory, by even addresses below size().
class JobMemory {
public:
  JobMemory() = default;
  JobMemory(const JobMemory &) = delete;
  JobMemory &operator=(const JobMemory &) = delete;
  virtual ~JobMemory() = default;

  virtual std::uint32_t size() const = 0;
  virtual Word read(Word address) const = 0;
  virtual void write(Word address, Word value) = 0;
};

/// All of the service that changes in a run. A copy is cheap, and is a
/// snapshot.
struct FileServiceState {
  /// A file that is open, or whose status a program has saved.
  struct File {
    /// A file has no name once it has been deleted or replaced, and neither has
    /// the program's own.
    std::optional<Rt11FileName> name{};
    /// The first write copies its blocks to `written`.
    FileContents original{};
    /// A write copies this again if a snapshot shares it.
    std::shared_ptr<Bytes> written{};
    /// The disk itself, which is opened with no name, has this in place of
    /// both.
    std::shared_ptr<const VolumeExtents> volume{};
    bool isTentative = false; ///< Made by .ENTER, and not yet closed.
    bool isDirty = false;     ///< Changed in place since it was last stored.
    bool isSaved = false;

    ByteView bytes() const { return written ? *written : *original.blocks; }
  };

  Word monitor = 0; ///< Its lowest address; 0 until it has started.
  /// The channels are in the program's memory, as they are under RT-11.
  Word channelTable = 0;
  unsigned channels = 0;
  /// The key is the block number that a channel gives as the file's first.
  std::map<Word, File> files{};
  /// The names, in Radix-50, of the files that the program has read from.
  std::set<std::array<Word, 3>> filesRead{};
  bool hasSoftErrors = false; ///< After .SERR.

  std::deque<Word> replies{};
  std::deque<Word> completions{};
  /// The keys so far, while a request is reading the console.
  std::optional<std::string> typed{};

  /// The last command came from Rt11Job::commandLines, not from the console.
  bool isCommandScripted = false;
  std::size_t commandColumn = 0;
  bool hasTakenArguments = false;
  FolderDisk::State disk{};
  std::uint64_t requests = 0;
  Rt11Result result{};
};

class FileService {
public:
  /// All three must outlive the service.
  FileService(const Rt11Job &job, JobMemory &memory, FileServiceState &state)
      : job(job), memory(memory), state(state), disk(job.folder, state.disk) {}

  /// nextReply gives one of these, a character to print, or 0 for "return".
  enum Reply : Word {
    WantsKey = 0400,
    WantsCommandKey,
    CompletionDue,
    Stop,
    Chained,
    Exit,
  };

  void start(Word monitor);
  /// Returns where the frame is afterwards.
  Word serve(Word frame);
  Word nextReply();
  void takeKey(Byte key);
  /// Types the command lines, each with a Return, and gives 0 after the last.
  Word nextCommandKey();
  /// Gives each routine's address, R0 and R1 in turn, and 0 if none is due.
  Word nextCompletionWord();
  void exit(Byte status);
  /// Stores files that were changed in place, when a run ends without an exit.
  /// Returns why not, if it could not.
  std::optional<std::string> storeOpenFiles() const;

  void forgetFuture() { disk.forgetFuture(); }

private:
  const Rt11Job &job;
  JobMemory &memory;
  FileServiceState &state;
  FolderDisk disk;
};

} // namespace fanfold

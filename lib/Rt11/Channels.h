// The channels, each five words of the program's memory as under RT-11, and the
// files that are open on them.
#pragma once

#include "fanfold/Rt11/FileService.h"

namespace fanfold::rt11 {

/// The values are what a channel's status word has for each.
enum class DeviceKind : std::uint8_t {
  Console = 0,
  Disk = 2,
  Null = 4,
  Printer = 6,
};

/// From its name in Radix-50; nothing if there is no such device.
std::optional<DeviceKind> findDevice(Word name);

struct Channel {
  static constexpr unsigned words = 5;
  static constexpr Word openBit = 0100000;
  static constexpr Word endOfFileBit = 020000;
  static constexpr Word tentativeBit = 0200;
  static constexpr Word deviceBits = 076;

  Word status = 0;
  Word firstBlock = 0;
  Word blocks = 0;
  Word blocksWritten = 0;

  static Channel on(DeviceKind device) {
    return {static_cast<Word>(openBit | static_cast<Word>(device))};
  }
  static Channel read(const JobMemory &memory, Word address);
  void write(JobMemory &memory, Word address) const;

  bool isOpen() const { return (status & openBit) != 0; }
  bool isTentative() const { return (status & tentativeBit) != 0; }
  DeviceKind device() const {
    return static_cast<DeviceKind>(status & deviceBits);
  }
};

constexpr unsigned standardChannels = 16;
constexpr unsigned overlayChannel = 017;

class Channels {
public:
  using File = FileServiceState::File;

  Channels(FileServiceState &state, JobMemory &memory, FolderDisk &disk)
      : state(state), memory(memory), disk(disk) {}

  Channel get(unsigned number) const;
  void set(unsigned number, const Channel &channel);
  /// Null if the channel is not open on a file.
  File *fileOn(const Channel &channel);

  /// Two channels that open one file of the folder share it. `blocks` is the
  /// room that a tentative file has.
  void open(unsigned number, File file, Word blocks = 0);
  /// Makes a tentative file permanent, or stores one that was changed in place.
  FolderDisk::Answer close(unsigned number);
  /// The same, but a tentative file is thrown away.
  FolderDisk::Answer purge(unsigned number);
  /// Stores every file that was changed in place.
  FolderDisk::Answer storeChanges();
  /// Names the tentative files that have been written to.
  std::vector<std::string> unclosedFiles() const;
  /// Tells open files that the folder has renamed `from`, or dropped it.
  void noteRename(const Rt11FileName &from, std::optional<Rt11FileName> to);

  /// Uses the table at `address` from now on, with the first 16 as they are.
  void moveTable(Word address, unsigned count);

private:
  FolderDisk::Answer store(File &file);
  void dropUnusedFiles();

  FileServiceState &state;
  JobMemory &memory;
  FolderDisk &disk;
};

} // namespace fanfold::rt11

// Turns a run's options into a Setup: reads the tapes and disks, and picks the
// loader or the ROM that boots them.
#pragma once

#include "fanfold/Driver/Simulate.h"

namespace fanfold {

class Media {
public:
  Media(const RunSettings &settings, const Loadable *loadable, Files &files,
        Diagnostics &diags)
      : loadable(loadable), settings(settings), files(files), diags(diags) {}

  /// `file` is what the program was read from. False once it has reported why
  /// not.
  bool mount(ByteView file);

  /// Adds the lines and labels of Fanfold's loader or ROM, if the run boots
  /// through one.
  void addBootSource(Image &image) const;

  Setup setup;
  /// The program that is booted, where that is known.
  const Loadable *loadable;

private:
  bool mountTapes(llvm::ArrayRef<std::string> paths,
                  std::vector<MountedTape> &tapes);
  bool mountDisks();
  bool mountBootTape(const Loadable &program, ByteView file);
  bool bootTeletypeTape();

  // Start.cpp
  void setSwitches();
  bool findStart();

  // Roms.cpp
  bool mountRoms();
  bool mountRomFile(const RomFile &rom);
  bool checkRom(llvm::StringRef name, const ByteRange &used);

  // Rt11.cpp
  /// Fails if the monitor is asked for, in a run that cannot have one.
  bool refuseMonitor();
  /// Puts the RT-11 monitor with `loadable`, if it should have one.
  bool supplyMonitor(ByteView file);

  const RunSettings &settings;
  Files &files;
  Diagnostics &diags;
  std::optional<Image> builtInLoader;
  std::optional<Loadable> teletypeProgram;
  std::optional<Loadable> monitored;
  std::unique_ptr<Folder> folder;
};

} // namespace fanfold

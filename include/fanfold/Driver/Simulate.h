// The settings of a run. Simulation.h carries one out.
#pragma once

#include "fanfold/Driver/Environment.h"
#include "fanfold/Driver/Monitor.h"
#include "fanfold/Sim/Setup.h"

namespace fanfold {

enum class BootDevice : std::uint8_t { Reader, Teletype, Disk };

struct RomFile {
  Word address = 0;
  std::string path;
};

struct RunSettings {
  // Their options are the tool's to add, as other steps need them too.
  std::optional<Model> model;
  std::optional<unsigned> memoryKiB;

  std::optional<Word> switches;
  std::optional<Word> switchesAfterLoad;
  bool noSwitchRegister = false;
  std::string loader;
  std::optional<std::string> start; ///< An address or a label.
  std::optional<BootDevice> boot;
  std::vector<RomFile> roms;
  std::vector<std::string> readers;
  std::vector<std::string> teletypeReaders;
  std::string punch;
  std::vector<std::string> disks;
  bool writeDisk = false;

  /// With none, the program gets the RT-11 monitor if it seems to need it.
  std::optional<MonitorChoice> monitor;
  std::string folder;
  std::vector<std::string> commandLines;
  std::string arguments;

  std::vector<Exchange> dialogue;
  bool lacksSend = false; ///< The last --expect has no --send yet.
  std::string until;
  bool rawInput = false;
  bool realtime = false;
  std::optional<unsigned> baud;
  std::optional<Execution> execution;
  std::optional<std::uint64_t> maxInstructions;
  std::string report;

  bool debug = false;
  bool debugBoot = false;
  std::string debugScript;
  std::string trace;
  std::string profile;
  std::string coverage;
  bool check = false;

  bool asksForMonitor() const {
    return monitor == MonitorChoice::Rt11 || !folder.empty() ||
           !commandLines.empty() || !arguments.empty();
  }
  bool isDebugging() const {
    return debug || debugBoot || !debugScript.empty();
  }
};

constexpr llvm::StringLiteral printerOverrunWarning = "printer-overrun";
constexpr llvm::StringLiteral punchDiscardedWarning = "punch-discarded";
constexpr llvm::StringLiteral writesDiscardedWarning = "writes-discarded";

/// Takes the value of --rom ADDR=FILE.
Complaint addRomFile(llvm::StringRef text, RunSettings &settings);

/// Says what is wrong with the settings taken together.
Complaint checkRunSettings(const RunSettings &settings);

/// Keeps every output, those of a build included, off the tapes and other files
/// that the settings name, whether or not the run will come to read them.
void protectRunInputs(Environment &env, const RunSettings &settings);

} // namespace fanfold

// Checks the settings of a run against each other.

#include "fanfold/Driver/Simulate.h"

#include "fanfold/Sim/Processor.h"

#include <bit>

namespace fanfold {

Complaint checkRunSettings(const RunSettings &settings) {
  Model model = settings.model.value_or(Setup().model);
  unsigned memoryKiB = settings.memoryKiB.value_or(defaultMemoryKiB);
  // The whole address space may be asked for, though its top is the I/O page.
  unsigned most = maxMemoryBytes(model) / 1024;
  if (memoryKiB > std::bit_ceil(most))
    return "--memory " + std::to_string(memoryKiB) + ": the " +
           modelName(model).str() + " can have at most " +
           std::to_string(most) + " KiB";
  if ((settings.switches || settings.switchesAfterLoad) &&
      settings.noSwitchRegister)
    return "--switches cannot be set with --no-switch-register";
  if (settings.baud && !settings.realtime)
    return "--baud needs --realtime";
  if (settings.disks.size() > maxDisks)
    return "--disk is given " + std::to_string(settings.disks.size()) +
           " times, but the RK11 has " + std::to_string(maxDisks) + " drives";
  if (settings.disks.empty() && settings.boot == BootDevice::Disk)
    return "--boot rk needs a --disk";
  if (settings.monitor == MonitorChoice::None && settings.asksForMonitor())
    return "--dir, --command-line and --arguments need the monitor; leave out "
           "--monitor none";
  if (settings.asksForMonitor() && settings.boot == BootDevice::Disk)
    return "the options for RT-11 are for a program, and --boot rk starts a "
           "disk";
  if (settings.disks.empty() && settings.writeDisk)
    return "--write-disk needs a --disk";
  return std::nullopt;
}

void protectRunInputs(Environment &env, const RunSettings &settings) {
  std::vector<std::string> paths = {settings.loader, settings.debugScript};
  llvm::append_range(paths, settings.readers);
  llvm::append_range(paths, settings.teletypeReaders);
  for (const RomFile &rom : settings.roms)
    paths.push_back(rom.path);
  if (!settings.writeDisk)
    llvm::append_range(paths, settings.disks);
  for (const std::string &path : paths)
    if (!path.empty())
      env.files.protect(path);
}

} // namespace fanfold

// Decides whether a run gets the RT-11 monitor, and sets up its file service.

#include "Media.h"
#include "fanfold/Firmware/Firmware.h"
#include "fanfold/Image/MemoryFiles.h"
#include "fanfold/Rt11/Monitor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace fanfold {
namespace {

/// Whether the tape loads at one go, and just what its image says, so that a
/// tape made from the image will do as well.
bool isPlainLoad(const Loadable &program, const Setup &setup) {
  return program.usesAbsoluteLoader() && setup.loadOffset() == 0 &&
         llvm::count_if(program.tape.blocks, std::mem_fn(&Block::isEnd)) <= 1;
}

} // namespace

bool Media::refuseMonitor() {
  if (settings.asksForMonitor())
    diags.error({}, "the options for RT-11 need a program for the monitor to "
                    "join, but this run starts in a ROM");
  return !settings.asksForMonitor();
}

bool Media::supplyMonitor(ByteView file) {
  if (settings.monitor == MonitorChoice::None ||
      settings.boot == BootDevice::Disk)
    return true;
  const std::uint32_t memoryBytes = setup.memoryKiB * 1024;
  Loadable program = *loadable;
  Rt11Job job{.commandLines = settings.commandLines,
              .arguments = settings.arguments};
  if (hasMonitor(program)) {
    program.image.sections.push_back(
        monitorSection(firmware::rt11Monitor(), memoryBytes));
    monitored = std::move(program);
  } else {
    const bool isAskedFor = settings.asksForMonitor();
    // A damaged tape is booted as it is, to be reported.
    if (program.scan && !listDamage(*program.scan).empty())
      return true;
    if (!isPlainLoad(program, setup)) {
      if (isAskedFor)
        diags.error(inFile(program.name),
                    "the monitor can join only a tape that the absolute loader "
                    "reads at one go, with no offset in the switches");
      return !isAskedFor;
    }
    program.image.transfer = setup.start.value_or(program.image.transfer);
    if (!isAskedFor && !needsMonitor(program.image))
      return true;
    if (program.isRt11Image()) {
      job.programFile = file.vec();
      job.programName = llvm::sys::path::filename(program.name);
    } else if (program.image.hasOverlays()) {
      job.programFile = writeSav(program.image);
    }
    // A guess must not keep a program from running.
    DiagnosticList reasons;
    Diagnostics quiet(reasons);
    monitored = addMonitor(program, memoryBytes, isAskedFor ? diags : quiet);
    for (const Diagnostic &reason : reasons.all)
      diags.warning(monitorWarning, inFile(program.name), reason.message);
    if (!monitored)
      return !isAskedFor;
    setup.start.reset();
  }
  if (!settings.folder.empty()) {
    folder = files.openFolder(settings.folder);
    if (!folder)
      return false;
  }
  job.folder = folder.get();
  setup.rt11 = std::move(job);
  loadable = &*monitored;
  return true;
}

} // namespace fanfold

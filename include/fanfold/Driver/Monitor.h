// The step that puts Fanfold's RT-11 monitor beside a program.
#pragma once

#include "fanfold/Support/Diagnostics.h"
#include "fanfold/Tape/Loadable.h"

namespace fanfold {

/// The value of --monitor.
enum class MonitorChoice : std::uint8_t { None, Rt11 };

constexpr llvm::StringLiteral monitorWarning = "monitor";

/// Whether the program's tape starts with the monitor.
bool hasMonitor(const Loadable &program);

/// The program with the monitor, as blocks for the absolute loader. Without the
/// size of memory, the monitor finds its own place. Nothing after an error.
std::optional<Loadable> addMonitor(const Loadable &program,
                                   std::optional<std::uint32_t> memoryBytes,
                                   Diagnostics &diags);

/// Adds the monitor to tapes, which are to suit any memory, and must fit in
/// `memoryKiB`.
bool addMonitors(llvm::MutableArrayRef<Loadable> programs,
                 std::optional<unsigned> memoryKiB, Diagnostics &diags);

/// For a tape that is to run by itself, and has no monitor.
void warnOfMissingMonitor(const Loadable &program, Diagnostics &diags);

} // namespace fanfold

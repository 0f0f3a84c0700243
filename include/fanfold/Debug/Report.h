// Says why a run ended. For a fault it replays the run's last stretch to learn
// what a plain run does not keep: the calls, the jumps, and who wrote what.
#pragma once

#include "fanfold/Debug/Program.h"
#include "fanfold/Sim/Run.h"

namespace fanfold {

enum class Outcome : std::uint8_t {
  Success,
  Failure,
  Violation, ///< A halt, by which a supervisor or monitor reports a fault.
};

/// `ending` is what Run::advance has just returned. The run is left as it was.
Outcome reportEnding(Run &run, Event ending, const Program &program,
                     Diagnostics &diags);

/// Gives the status that the program has ended with, if it gave one: the value
/// of the EXIT macro or of C's exit(), or byte 53 of an RT-11 program.
std::optional<int> programStatus(const Run &run, Event ending);

/// When the user has broken into a run, this says where the program is outside
/// its interrupt handlers, if it is in one or spins between them.
void remarkOnMainLine(Run &run, const Program &program, Diagnostics &diags);

} // namespace fanfold

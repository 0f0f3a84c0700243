// ff-dis --run: what a run on the simulator shows about a program.
#pragma once

#include "fanfold/Driver/Simulation.h"
#include "fanfold/Recover/Hints.h"

namespace fanfold {

/// The run ends here unless the settings give a limit.
constexpr std::uint64_t usualEvidenceLimit = 50'000'000;

/// Boots the program, and returns what it executes and what it uses as data.
/// Any ending will do, so long as the program has started and the dialogue is
/// over. Otherwise this reports the ending, and returns nothing.
std::optional<Hints> observeRun(Environment &env, RunSettings settings,
                                BootProgram program, Console &console);

} // namespace fanfold

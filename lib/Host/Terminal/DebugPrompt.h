// Feeds the debugger its commands: from a script, or from standard input.
#pragma once

#include "Terminal.h"
#include "fanfold/Host/Debugger.h"

namespace fanfold {

/// Carries out the script's commands, and then those typed at the prompt if the
/// settings ask for one. Returns the exit status that the commands alone give.
int runDebugger(Environment &env, const RunSettings &settings,
                const std::optional<InputFile> &script, Debuggee debuggee,
                Terminal &terminal);

} // namespace fanfold

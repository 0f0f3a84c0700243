// The debugger on standard input and output, for a machine whose keyboard has
// another source, as a test's has.
#pragma once

#include "fanfold/Debug/Engine.h"
#include "fanfold/Driver/Simulate.h"

namespace fanfold {

struct Debuggee {
  DebugEngine &engine;
  Console &console;
};

/// `open` gives the machine, which is to show its output on `echo`, or reports
/// why it cannot. Returns the exit status.
int debugOnTerminal(
    Environment &env, const RunSettings &settings,
    llvm::function_ref<std::optional<Debuggee>(Console &echo)> open);

} // namespace fanfold

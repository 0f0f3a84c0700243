// Finds bytes that a module generates twice. DEC's tools keep the later ones
// without a word, and so does Fanfold, but a label seldom means to lose its
// own.
#pragma once

#include "Emit/Output.h"
#include "Source/Reporter.h"

namespace fanfold::assembler {

/// Runs after the final pass.
void checkOverlaps(const Output &output, Reporter &report);

} // namespace fanfold::assembler

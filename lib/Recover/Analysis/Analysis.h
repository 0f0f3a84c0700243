// The steps that fill in a Program's cells. Analysis.cpp lists them in order.
#pragma once

#include "../Program.h"

namespace fanfold::recover {

class Conventions;

void analyse(Program &program, const Hints &hints, Diagnostics &diags);

// Given.cpp

/// Takes what the file itself says: its header, tables and relocation list.
void applyFormat(Program &program);
void applyHints(Program &program, const Hints &hints, Diagnostics &diags);

// Trace.cpp

/// Marks the vectors, and all that the flow reaches from the known entries.
void traceFlow(Program &program, Conventions &conventions);
/// Counts the references that the present instructions and data make.
void countMentions(Program &program);
/// Whether a routine, a string or a block of data seems to begin here.
bool beginsItem(const Program &program, Position at);
/// Whether these are the two words `.+2, HALT` that fill an unused vector.
bool isTrapCatcher(const Program &program, Position at);

// Bounds.cpp

/// Sets `base` and `end` from the file alone.
void guessBounds(Program &program);
/// Corrects them, now that the code is known.
void settleBounds(Program &program);

// Pointers.cpp

/// Gives a target to each word that holds an address.
void findPointers(Program &program);

} // namespace fanfold::recover

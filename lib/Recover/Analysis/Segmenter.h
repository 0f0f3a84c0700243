#pragma once

#include "Conventions.h"

namespace fanfold::recover {

/// Sets the content of every cell, to the cheapest reading of each segment.
void divideIntoCodeAndData(Program &program, Conventions &conventions);

} // namespace fanfold::recover

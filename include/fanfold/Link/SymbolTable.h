// What --stb writes: a module through which another link can use this one's
// globals.
#pragma once

#include "fanfold/Link/Layout.h"

namespace fanfold {

/// Each global becomes a constant with its final value.
Module symbolTableOf(const Layout &layout);

} // namespace fanfold

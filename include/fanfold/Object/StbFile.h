// The symbol table file (STB) of RT-11's LINK. It is an RT-11 object that holds
// only constants, so readObject reads one.
#pragma once

#include "fanfold/Object/Module.h"

namespace fanfold {

/// The ESD of `table` must hold only LD entries of constants. Fails on a name
/// that Radix-50 cannot hold.
std::optional<Bytes> writeStb(const Module &table, Diagnostics &diags);

} // namespace fanfold

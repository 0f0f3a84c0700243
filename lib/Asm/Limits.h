// What one assembly may ask for. Together these bound its time and memory,
// whatever the source; docs/assembler.md lists them.
#pragma once

#include <cstddef>

namespace fanfold::assembler {

/// Of expansions, of included files and of brackets, each counted by itself.
constexpr size_t maxNesting = 256;
constexpr size_t maxUnaryOperators = 1024;
/// In one pass. The limits on expansion are among the AssemblerOptions.
constexpr size_t maxGeneratedBytes = size_t{32} << 20;
constexpr size_t maxRelocations = 4'000'000;
constexpr size_t maxNames = 2'000'000;
constexpr size_t maxParameters = 256;
/// Of a dialect that repeats its first pass until the symbols are steady.
constexpr unsigned maxPasses = 100;

} // namespace fanfold::assembler

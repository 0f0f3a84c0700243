// What a person wants to know about a tape, in words.
#pragma once

#include "fanfold/Tape/Loadable.h"

namespace fanfold {

constexpr llvm::StringRef loaderWarning = "overwrites-loader";

/// The kind of file, its ranges, transfer address, length and loading time.
void printSummary(const Loadable &loadable, llvm::raw_ostream &out);

/// The last two lines of a summary.
void printLength(std::size_t frames, std::size_t framesRead,
                 llvm::raw_ostream &out);

/// A table of the blocks, and of what is punched between them.
void printBlocks(const Loadable &loadable, llvm::raw_ostream &out);

/// Notes on what is harmless but unusual: junk, and bytes loaded twice.
void noteOddities(const Loadable &loadable, Diagnostics &diags);

/// An error for the dump of an M9312's PROM whose last word is not its CRC.
void reportWrongCheckWord(const Loadable &loadable, Diagnostics &diags);

/// Warns if the absolute loader would not survive loading this program.
void checkLoaderSurvives(const Loadable &loadable, unsigned memoryKiB,
                         Diagnostics &diags);

/// "0.4 s", "41 s" or "12 min 5 s".
std::string describeDuration(double seconds);

} // namespace fanfold

// The languages that the assembler reads.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace fanfold {

enum class Dialect : std::uint8_t {
  Dec,     ///< DEC's MACRO-11 and PAL-11.
  Macro11, ///< The free cross-assembler macro11 and its forks.
  Pdpy11,
  Gnu, ///< GNU as for pdp11-aout.
};

struct DialectName {
  llvm::StringRef name; ///< As --dialect takes it.
  Dialect dialect;
};

/// In the order of the enumeration.
llvm::ArrayRef<DialectName> dialectNames();
llvm::StringRef nameOf(Dialect dialect);

/// The dialect that was asked for, or else the one that the file's extension
/// implies: gnu for .s, and dec for any other. The text is never consulted.
Dialect dialectOf(llvm::StringRef path, std::optional<Dialect> asked = {});

} // namespace fanfold

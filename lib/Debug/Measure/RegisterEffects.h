// What an instruction does with R0 to R5, as --check sees it. Not every read is
// a use: saving a register does not depend on its value, nor does SUB R0,R0.
#pragma once

#include "fanfold/Support/Units.h"

#include <cstdint>

namespace fanfold {

/// In each set of registers, bit N stands for register N.
struct RegisterEffects {
  enum class Kind : std::uint8_t {
    Other,
    Save,    ///< It pushes `moved`.
    Restore, ///< It pops `moved`.
    Store,   ///< It stores `moved` elsewhere in memory.
    Poll,    ///< It only compares a register with a constant.
  };

  Kind kind = Kind::Other;
  std::uint8_t moved = 0; ///< A register's number.
  std::uint8_t used = 0;
  /// These are the ones of `used` that it takes as a number and leaves alone.
  std::uint8_t inspected = 0;
  std::uint8_t written = 0;
  /// It changes a word that is on the stack, or lets other instructions do so.
  bool altersStack = false;
};

RegisterEffects registerEffectsOf(Word word);

} // namespace fanfold

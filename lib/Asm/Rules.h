// Where a dialect departs from DEC's MACRO-11. The parts of the assembler ask
// for a rule, and never for the name of the dialect.
#pragma once

#include "fanfold/Asm/Dialect.h"

namespace fanfold::assembler {

/// The defaults are DEC's.
struct Rules {
  /// A slip that the real tool passes over is a warning, not an error.
  bool toleratesSlips = false;
  /// Names can hold '_' even when only six characters count.
  bool underscoreInNames = false;
  /// Arithmetic is unsigned and on 32 bits. `A _ B` shifts, and `^/X/` groups.
  bool wideArithmetic = false;
  /// There is a 0$, and a local symbol can be assigned.
  bool freeLocalSymbols = false;
  /// The registers and instructions are symbols like any other.
  bool permanentNamesAreSymbols = false;
  /// EMT, TRAP and MARK take '#'; the inline commercial instructions take their
  /// words as operands; a file's name needs no delimiters; .NTYPE needs no
  /// macro.
  bool looseOperands = false;
  /// .END only names the start address, and the source goes on.
  bool readsPastEnd = false;
  /// .ENABL and .DSABL do nothing for CDR, PNC and REG.
  bool ignoresRareFunctions = false;
  /// A comma at the end of the list of .IRP adds no argument.
  bool dropsLastEmptyArgument = false;
  unsigned firstGeneratedLabel = 30000;
};

constexpr Rules rulesOf(Dialect dialect) {
  if (dialect != Dialect::Macro11)
    return {};
  return {.toleratesSlips = true,
          .underscoreInNames = true,
          .wideArithmetic = true,
          .freeLocalSymbols = true,
          .permanentNamesAreSymbols = true,
          .looseOperands = true,
          .readsPastEnd = true,
          .ignoresRareFunctions = true,
          .dropsLastEmptyArgument = true,
          .firstGeneratedLabel = 32768};
}

} // namespace fanfold::assembler

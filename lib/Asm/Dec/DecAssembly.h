// The parts that read MACRO-11. Statements and directives, which join them, are
// given the whole.
#pragma once

#include "Assembly.h"
#include "Dec/Directives/Directive.h"
#include "Dec/Macro/MacroProcessor.h"
#include "Dec/OperandParser.h"

namespace fanfold::assembler {

struct Conditional {
  Place place;
  bool isLive; ///< Its surroundings are being assembled.
  bool isMet;
};

/// What the directives remember. Each pass starts it afresh.
struct DirectiveState {
  std::vector<Conditional> conditionals{};
  bool isSkipping = false;
  bool hasMoreStatement = false; ///< A true .IIF leaves a statement to read.
  bool hasChosenSection = false;
  bool hasAbsoluteOrigin = false; ///< As in `.=1000`, with no section chosen.
  /// Where the first .END is, and how many bytes came before it.
  std::optional<std::pair<Place, size_t>> end{};
  std::vector<std::pair<uint32_t, Word>> savedSections{};
};

struct DecAssembly final : Assembly {
  explicit DecAssembly(const Request &request);

  void assemblePass() override;
  bool canUseFixups() const override { return !plan.isPal; }
  void finishIndex(SourceIndex &result) override {
    result.libraryMacros = libraries.knownNames();
    result.hasEnd = state.end.has_value();
  }

  Scanner &scanner = reader.scanner;
  MacroLibraries libraries{search, sources, diags};
  ExpressionParser expressions{reader, report, symbols, operators, targetText};
  OperandParser operands{reader, report, symbols, expressions};
  MacroProcessor macros{reader,      input,     report,  names,
                        expressions, libraries, listing, index};
  DirectiveState state{};
};

/// Assembles or skips the line that the reader is at.
void assembleLine(DecAssembly &as);

} // namespace fanfold::assembler

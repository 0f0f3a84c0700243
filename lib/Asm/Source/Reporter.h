// Messages about the current line. As in DEC's assembler only the final pass
// complains, since the first meets symbols before their definitions. A
// statement gets one error, its first: the rest are nearly always its
// consequences.
#pragma once

#include "Rules.h"
#include "Source/Input.h"

#include "llvm/ADT/DenseSet.h"

namespace fanfold::assembler {

/// DEC's letter for each kind of error, which the listing shows.
enum class Flag : char {
  Addressing = 'A',
  Boundary = 'B',
  DoublyDefined = 'D',
  Illegal = 'I',
  Multiple = 'M',
  Number = 'N',
  OutOfContext = 'O',
  Phase = 'P',
  Questionable = 'Q',
  Register = 'R',
  Truncation = 'T',
  Undefined = 'U',
  ModelDependent = 'Z',
};

enum class Warning : uint8_t {
  IgnoredDirective,
  IgnoredText,
  ImplicitWord,
  MissingEnd,
  ModelDependent,
  Questionable,
  ReplacedBytes,
  ReplacedDefinition,
  SectionOverflow,
  TruncatedName,
  TruncatedValue,
};

constexpr llvm::StringLiteral phaseAdvice =
    "a condition, count, register or macro above is used before its "
    "definition; move that definition up";

class Reporter {
public:
  Reporter(Diagnostics &diags, const Rules &rules, SourceSet &sources,
           const Input &input)
      : target(diags), diags(&diags), rules(rules), sources(sources),
        input(input), earlierErrors(diags.errorCount()) {}

  /// A trial asks only whether the source assembles, so any error abandons it.
  bool isTrial = false;
  bool hasTolerated = false; ///< Whether `slip` has given a warning.
  /// It is called once, and can add a note.
  std::function<void(Flag)> onFirstError;

  /// Has the first pass give the warnings, until `needSecondPass` is called.
  void tryOnePass() {
    holder.options.errorLimit = 0;
    diags = &holder;
  }
  bool isOnlyPass() const { return diags == &holder; }
  void needSecondPass() {
    if (std::exchange(diags, &target) == &holder)
      warned.clear();
  }
  /// Gives the warnings of the only pass.
  void endOnlyPass();

  /// After a first pass that was abandoned, the second has nothing to add.
  void startFinalPass() {
    isFinalPass = !abandoned;
    isSilent = std::exchange(abandoned, false);
  }
  void startStatement() {
    flagCount = 0;
    statementFailed = false;
  }
  /// The letters that the current line has earned.
  llvm::StringRef letters() const { return {flags.data(), flagCount}; }
  /// Whether an error now would be shown, and so is worth costly wording.
  bool wantsError() const {
    return isFinalPass && !statementFailed && !target.reachedErrorLimit();
  }
  bool toleratesSlips() const { return rules.toleratesSlips; }
  bool wantsWarning(Warning kind) const;
  unsigned errorCount() const { return target.errorCount() - earlierErrors; }

  /// `range` is part of the current line. Each returns whether it reported.
  bool error(Flag flag, llvm::StringRef range, const llvm::Twine &message);
  /// An error that no later definition could mend, and so ends a trial at once.
  bool syntaxError(llvm::StringRef range, const llvm::Twine &message,
                   Flag flag = Flag::Addressing) {
    abandoned |= isTrial;
    return error(flag, range, message);
  }
  /// An error, unless the dialect tolerates slips; then it is a warning.
  void slip(Flag flag, llvm::StringRef range, const llvm::Twine &message,
            Warning kind = Warning::Questionable);
  /// An error that ends with the name that was probably meant, if there is one.
  bool misspelling(Flag flag, llvm::StringRef range, const llvm::Twine &message,
                   const SpellingSuggester &spelling);
  /// Marks the line in the listing, for an error that is reported elsewhere.
  void flag(Flag flag);
  /// Given once for a line, however often that is expanded.
  bool warning(Warning kind, llvm::StringRef range, const llvm::Twine &message);
  /// Given by whichever pass meets it first, and once for a line.
  void errorInEitherPass(llvm::StringRef range, const llvm::Twine &message);
  /// Reports a limit and ends the assembly.
  void abandon(llvm::StringRef range, const llvm::Twine &message);
  bool isAbandoned() const { return abandoned; }
  /// For a line that was read earlier; the caret goes under `word`.
  void errorAt(Place place, llvm::StringRef word, const llvm::Twine &message);
  void warningAt(Warning kind, Place place, const llvm::Twine &message);
  /// What .PRINT says.
  void remark(llvm::StringRef range, const llvm::Twine &message);

  /// These follow a message that was reported.
  void note(Place place, llvm::StringRef word, const llvm::Twine &message);
  void advise(llvm::StringRef range, const llvm::Twine &message);
  /// Offered only where the line stands in a file just as it is assembled.
  void fix(llvm::StringRef range, const llvm::Twine &replacement,
           const llvm::Twine &title);
  /// Offers to put a line such as ".EVEN" before the current one.
  void fixWithLine(llvm::StringRef directive);
  /// The same for .MCALL or .GLOBL, which go at the head of the file.
  void fixWithDeclaration(llvm::StringRef directive, llvm::StringRef name);

  /// Where a message about `range` would be placed.
  Location locate(llvm::StringRef range) const;

private:
  Location locate(size_t frame, llvm::StringRef range) const;
  Location locate(Place place, llvm::StringRef word);
  void forceError(llvm::StringRef range, const llvm::Twine &message);
  void finishError(Flag flag);
  void explainChain(llvm::StringRef range);

  Diagnostics &target;
  /// A pass that may be the only one holds its warnings back until it is.
  DiagnosticList heldWarnings;
  Diagnostics holder{heldWarnings};
  Diagnostics *diags; ///< This is `target` or `holder`.
  const Rules &rules;
  SourceSet &sources;
  const Input &input;
  unsigned earlierErrors;
  unsigned remarks = 0;
  bool isFinalPass = false;
  bool abandoned = false;
  bool isSilent = false;
  bool statementFailed = false;
  std::array<char, 16> flags{}; ///< There is room for every Flag.
  size_t flagCount = 0;
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> failedLines;
  llvm::DenseSet<std::tuple<uint32_t, uint32_t, uint8_t>> warned;
};

} // namespace fanfold::assembler

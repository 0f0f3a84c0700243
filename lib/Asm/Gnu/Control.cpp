// Conditionals, included files, messages, and the directives of the listing.

#include "Gnu/GnuAssembly.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler::gnu {
namespace {

/// A test of a value comes first, numbered as Assertion::Condition is.
enum Test : uint8_t {
  Zero,
  NonZero,
  Positive,
  NotPositive,
  Negative,
  NotNegative,
  Defined,
  Blank,
  SameText,
  SameString
};
/// Added to a test for its opposite.
constexpr int negated = 0100;

bool passes(GnuAssembly &as, int test) {
  if (test == Defined)
    return as.isDefined(as.expectName());
  if (test == Blank)
    return as.cursor.squeezeStatement().empty();
  if (test == SameString) {
    std::string first = as.readString();
    as.expect(',');
    return first == as.readString();
  }
  if (test == SameText) {
    std::string text = as.cursor.squeezeStatement();
    if (!StringRef(text).contains(','))
      as.expected("',' and a second text");
    auto [first, second] = StringRef(text).split(',');
    return first == second;
  }
  int64_t value = as.readKnownConstant();
  return holds(static_cast<Assertion::Condition>(test),
               value < 0 ? -1 : value > 0);
}

void openConditional(GnuAssembly &as, int test) {
  bool wasSkipping = as.isSkipping();
  if (wasSkipping)
    as.cursor.skipStatement();
  bool isActive =
      !wasSkipping && passes(as, test & ~negated) == (test < negated);
  as.state.conditionals.push_back({as.input.line().place, as.input.depth(),
                                   isActive, isActive || wasSkipping});
}

OpenConditional *innermostConditional(GnuAssembly &as) {
  if (!as.state.conditionals.empty())
    return &as.state.conditionals.back();
  StringRef name = as.reader.operation.spelling;
  as.report.error(Flag::OutOfContext, name, name + " has no .if before it");
  as.cursor.skipStatement();
  return nullptr;
}

void otherwise(GnuAssembly &as, int hasTest) {
  OpenConditional *open = innermostConditional(as);
  if (!open)
    return;
  StringRef name = as.reader.operation.spelling;
  if (std::exchange(open->hasElse, hasTest == 0) &&
      as.report.error(Flag::OutOfContext, name,
                      name + " cannot follow an .else"))
    as.report.note(open->place, ".if", "the conditional begins here");
  if (open->wasTaken && hasTest != 0)
    as.cursor.skipStatement();
  open->isActive = !open->wasTaken && (hasTest == 0 || passes(as, NonZero));
  open->wasTaken |= open->isActive;
}

void closeConditional(GnuAssembly &as, int /*variant*/) {
  if (innermostConditional(as))
    as.state.conditionals.pop_back();
}

void includeFile(GnuAssembly &as, int /*variant*/) {
  const char *start = as.cursor.position();
  std::string name = as.readString();
  if (std::optional<std::string> path =
          as.findFile(name, as.cursor.since(start), {})) {
    as.deferRestOfLine();
    as.include(*path);
  }
}

/// GNU as passes over an operand. Here one that is a label names the start.
void endSource(GnuAssembly &as, int /*variant*/) {
  if (StringRef name = as.cursor.name();
      !name.empty() && as.isDefined(name) && as.isFinalPass)
    if (Value start = as.valueOf(name).value; start.isLocated())
      as.output.module.end = {as.output.idOf(start), start.offset};
  as.cursor.skipStatement();
  as.reader.hasEnded = true;
}

enum Severity : uint8_t { Remark, Caution, Failure, ByNumber };

void message(GnuAssembly &as, int severity) {
  constexpr int64_t lowestWarning = 500;
  StringRef name = as.reader.operation.spelling;
  std::string text = "the source has " + name.str() + " here";
  if (severity == ByNumber)
    severity = as.readKnownConstant() >= lowestWarning ? Caution : Failure;
  else if (std::optional<StringRef> given = as.cursor.string())
    text = *given;
  if (severity == Remark)
    as.report.remark(name, text);
  else if (severity == Caution)
    as.report.warning(Warning::Questionable, name, text);
  else
    as.report.error(Flag::Phase, name, text);
}

/// The text needs no quotes, and can have a slash in it.
void heading(GnuAssembly &as, int isSubtitle) {
  const char *start = as.cursor.position();
  as.cursor.skipStatement();
  while (as.cursor.peek() == '/' && continuesName(as.cursor.position()[1])) {
    as.cursor.advance();
    as.cursor.skipStatement();
  }
  StringRef text = as.cursor.since(start).trim('"');
  if (isSubtitle != 0)
    as.listing.setSubtitle(text);
  else
    as.output.title = text;
}

void list(GnuAssembly &as, int change) { as.listing.changeLevel(change); }
void eject(GnuAssembly &as, int /*variant*/) { as.listing.startPage(); }
void passOver(GnuAssembly &as, int /*variant*/) { as.cursor.skipStatement(); }

constexpr auto conditional = GnuDirective::Kind::Conditional;
constexpr std::string_view noEffect = "Has no effect on an a.out.";

// clang-format off
constexpr auto controlTable = std::to_array<GnuDirective>({
    {".if", openConditional, NonZero, conditional, "value", "Assembles what follows if the value is not 0."},
    {".ifne", openConditional, NonZero, conditional, "value", "Assembles what follows if the value is not 0."},
    {".ifeq", openConditional, Zero, conditional, "value", "Assembles what follows if the value is 0."},
    {".ifgt", openConditional, Positive, conditional, "value", "Assembles what follows if the value is above 0."},
    {".ifle", openConditional, NotPositive, conditional, "value", "Assembles what follows if the value is 0 or less."},
    {".iflt", openConditional, Negative, conditional, "value", "Assembles what follows if the value is below 0."},
    {".ifge", openConditional, NotNegative, conditional, "value", "Assembles what follows if the value is 0 or more."},
    {".ifdef", openConditional, Defined, conditional, "name", "Assembles what follows if the symbol is defined above."},
    {".ifndef", openConditional, negated + Defined, conditional, "name", "Assembles what follows unless the symbol is defined above."},
    {".ifnotdef", openConditional, negated + Defined, conditional, "name", "Assembles what follows unless the symbol is defined above."},
    {".ifb", openConditional, Blank, conditional, "text", "Assembles what follows if there is no text."},
    {".ifnb", openConditional, negated + Blank, conditional, "text", "Assembles what follows if there is text."},
    {".ifc", openConditional, SameText, conditional, "text, text", "Assembles what follows if the texts are the same."},
    {".ifnc", openConditional, negated + SameText, conditional, "text, text", "Assembles what follows if the texts differ."},
    {".ifeqs", openConditional, SameString, conditional, "\"text\", \"text\"", "Assembles what follows if the strings are the same."},
    {".ifnes", openConditional, negated + SameString, conditional, "\"text\", \"text\"", "Assembles what follows if the strings differ."},
    {".elseif", otherwise, 1, conditional, "value", "Assembles what follows if no branch has been, and the value is not 0."},
    {".else", otherwise, 0, conditional, "", "Assembles what follows if no branch has been."},
    {".elsec", otherwise, 0, conditional, "", "Assembles what follows if no branch has been."},
    {".endif", closeConditional, 0, conditional, "", "Ends a conditional."},
    {".endc", closeConditional, 0, conditional, "", "Ends a conditional."},
    {".include", includeFile, 0, {}, "\"file\"", "Assembles a file in place of this statement."},
    {".end", endSource, 0, {}, "[label]", "Ends the source; a label is where the program starts."},
    {".print", message, Remark, {}, "\"text\"", "Prints a message."},
    {".warning", message, Caution, {}, "\"text\"", "Reports a warning."},
    {".error", message, Failure, {}, "\"text\"", "Reports an error."},
    {".err", message, Failure, {}, "", "Reports an error."},
    {".abort", message, Failure, {}, "", "Reports an error."},
    {".fail", message, ByNumber, {}, "number", "Reports an error, or from 500 up a warning."},
    {".title", heading, 0, {}, "\"text\"", "Sets the listing's title."},
    {".ttl", heading, 0, {}, "\"text\"", "Sets the listing's title."},
    {".sbttl", heading, 1, {}, "\"text\"", "Sets the listing's subtitle."},
    {".list", list, 1, {}, "", "Undoes a .nolist."},
    {".nolist", list, -1, {}, "", "Leaves what follows out of the listing."},
    {".eject", eject, 0, {}, "", "Starts a page of the listing."},
    {".page", eject, 0, {}, "", "Starts a page of the listing."},
    {".nopage", passOver, 0, {}, "", noEffect},
    {".version", passOver, 0, {}, "\"text\"", noEffect},
    {".psize", passOver, 0, {}, "lines[, columns]", noEffect},
    {".extern", passOver, 0, {}, "name, ...", "Has no effect, as any undefined symbol is external."},
    {".xref", passOver, 0, {}, "name, ...", "Has no effect, as any undefined symbol is external."},
    {".ident", passOver, 0, {}, "\"text\"", noEffect},
    {".file", passOver, 0, {}, "\"name\"", noEffect},
    {".line", passOver, 0, {}, "number", noEffect},
    {".ln", passOver, 0, {}, "number", noEffect},
    {".desc", passOver, 0, {}, "name, value", noEffect},
    {".type", passOver, 0, {}, "name, type", noEffect},
    {".size", passOver, 0, {}, "name, size", noEffect},
    {".func", passOver, 0, {}, "name", noEffect},
    {".endfunc", passOver, 0, {}, "", noEffect},
});
// clang-format on

} // namespace

llvm::ArrayRef<GnuDirective> controlDirectives() { return controlTable; }

} // namespace fanfold::assembler::gnu

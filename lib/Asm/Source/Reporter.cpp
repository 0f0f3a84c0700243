// A message stands at the line that the user wrote, the outermost macro call.
// Notes then lead inwards to the text at fault, shown with its arguments in
// place, and outwards through the files that included it.

#include "Source/Reporter.h"

#include "fanfold/Asm/Assembler.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold {

llvm::ArrayRef<StringRef> assemblerWarnings() {
  // In the order of assembler::Warning.
  static constexpr auto names = std::to_array<StringRef>(
      {"ignored-directive", "ignored-text", "implicit-word", "missing-end",
       "model-dependent", "questionable", "replaced-bytes",
       "replaced-definition", "section-overflow", "truncated-name",
       "truncated-value"});
  return names;
}

namespace assembler {
namespace {

/// A longer chain loses its middle.
constexpr size_t maxChainNotes = 10;

StringRef nameOf(Warning kind) {
  return assemblerWarnings()[static_cast<size_t>(kind)];
}

Location locationIn(StringRef file, const Line &line, StringRef range) {
  StringRef text = line.text;
  if (!line.contains(range))
    range = text.ltrim(" \t").take_front(1);
  return {file.str(), line.place.line,
          static_cast<unsigned>(range.begin() - text.begin() + 1),
          static_cast<unsigned>(range.size()), text.str()};
}

std::string describe(const Frame &frame, bool fromInside) {
  if (frame.kind == Frame::Kind::Macro)
    return (fromInside ? "expanded from macro " : "in this call of macro ") +
           frame.macro->name.str();
  if (frame.kind == Frame::Kind::Repeat)
    return "in repetition " + std::to_string(frame.repetition + 1) + " of " +
           (fromInside ? "that " : "this ") + frame.opener.upper();
  return frame.kind == Frame::Kind::Include ? "in the file included here"
                                            : "in the macro fetched here";
}

} // namespace

Location Reporter::locate(size_t frame, StringRef range) const {
  const Line &line = input.lineOf(frame);
  if (frame + 1 != input.depth())
    range = input.frame(frame + 1).opener;
  return locationIn(sources[line.place.file].name, line, range);
}

Location Reporter::locate(StringRef range) const {
  return locate(input.blamedFrame(), range);
}

Location Reporter::locate(Place place, StringRef word) {
  if (place.line == 0)
    return inFile(sources[place.file].name);
  StringRef text = sources.lineAt(place);
  size_t at = word.empty() ? StringRef::npos : text.find_insensitive(word);
  return locationIn(sources[place.file].name, {text, place},
                    at == StringRef::npos ? StringRef()
                                          : text.substr(at, word.size()));
}

void Reporter::explainChain(StringRef range) {
  size_t blamed = input.blamedFrame();
  size_t inner = input.depth() - 1 - blamed;
  size_t count = input.depth() - 1;
  for (size_t step = 0; step < count; ++step) {
    if (count > maxChainNotes && step == maxChainNotes / 2) {
      diags->note({},
                  Twine(count - maxChainNotes) + " more levels are left out");
      step += count - maxChainNotes;
    }
    if (step < inner) {
      size_t frame = blamed + 1 + step;
      diags->note(locate(frame, range), describe(input.frame(frame), true));
    } else {
      size_t frame = blamed - (step - inner);
      diags->note(locate(frame - 1, range),
                  describe(input.frame(frame), false));
    }
  }
}

void Reporter::endOnlyPass() {
  diags = &target;
  for (const Diagnostic &warning : heldWarnings.all)
    target.report(warning);
}

void Reporter::flag(Flag flag) {
  if (isFinalPass && !letters().contains(static_cast<char>(flag)))
    flags[flagCount++] = static_cast<char>(flag);
}

bool Reporter::error(Flag flag, StringRef range, const Twine &message) {
  needSecondPass();
  if (!isFinalPass || statementFailed)
    return false;
  this->flag(flag);
  statementFailed = true;
  bool shown = !target.reachedErrorLimit();
  if (shown)
    forceError(range, message);
  else
    diags->error({}, "");
  finishError(flag);
  return shown;
}

void Reporter::finishError(Flag flag) {
  abandoned |= isTrial;
  if (onFirstError)
    std::exchange(onFirstError, nullptr)(flag);
}

void Reporter::slip(Flag flag, StringRef range, const Twine &message,
                    Warning kind) {
  needSecondPass();
  if (!rules.toleratesSlips) {
    error(flag, range, message);
    return;
  }
  hasTolerated |= isFinalPass;
  warning(kind, range, message);
}

void Reporter::errorInEitherPass(StringRef range, const Twine &message) {
  needSecondPass();
  flag(Flag::Addressing);
  statementFailed = true;
  Place place = input.line().place;
  if (failedLines.insert({place.file, place.line}).second)
    forceError(range, message);
  finishError(Flag::Addressing);
}

bool Reporter::misspelling(Flag flag, StringRef range, const Twine &message,
                           const SpellingSuggester &spelling) {
  bool isShown = error(flag, range, message + spelling.hint());
  if (isShown && !spelling.best().empty())
    fix(range, spelling.best(), "Change to " + spelling.best());
  return isShown;
}

void Reporter::abandon(StringRef range, const Twine &message) {
  needSecondPass();
  if (!std::exchange(abandoned, true) && !isSilent)
    forceError(range, message);
}

void Reporter::forceError(StringRef range, const Twine &message) {
  diags->error(locate(range), message);
  explainChain(range);
}

bool Reporter::wantsWarning(Warning kind) const {
  Place place = input.line().place;
  // Past the limit they are not shown, but -Werror has failed long before.
  unsigned limit = target.options.errorLimit;
  return (isFinalPass || isOnlyPass()) && !statementFailed &&
         (limit == 0 || warned.size() <= limit) &&
         !target.options.disabledWarnings.contains(nameOf(kind)) &&
         !warned.contains({place.file, place.line, static_cast<uint8_t>(kind)});
}

bool Reporter::warning(Warning kind, StringRef range, const Twine &message) {
  if (kind == Warning::ModelDependent)
    flag(Flag::ModelDependent);
  if (!wantsWarning(kind))
    return false;
  Place place = input.line().place;
  warned.insert({place.file, place.line, static_cast<uint8_t>(kind)});
  diags->warning(nameOf(kind), locate(range), message);
  explainChain(range);
  return true;
}

void Reporter::errorAt(Place place, StringRef word, const Twine &message) {
  needSecondPass();
  if (!isFinalPass)
    return;
  diags->error(locate(place, word), message);
  // No other dialect mends what is wrong with a file as a whole.
  if (place.line != 0)
    finishError(Flag::Addressing);
}

void Reporter::warningAt(Warning kind, Place place, const Twine &message) {
  if (isFinalPass || isOnlyPass())
    diags->warning(nameOf(kind), {sources[place.file].name, place.line},
                   message);
}

void Reporter::remark(StringRef range, const Twine &message) {
  needSecondPass();
  unsigned limit = target.options.errorLimit;
  if (!isFinalPass || (limit != 0 && remarks > limit))
    return;
  if (remarks++ == limit && limit != 0)
    diags->remark({}, "further .PRINT messages are not shown; --error-limit=0 "
                      "shows them all");
  else
    diags->remark(locate(range), message);
}

void Reporter::note(Place place, StringRef word, const Twine &message) {
  if (place.line != 0)
    diags->note(locate(place, word), message);
  else
    diags->note({}, "it is defined on the command line, by -D");
}

void Reporter::fix(StringRef range, const Twine &replacement,
                   const Twine &title) {
  if (!input.isExpanding() && !input.line().startsPage &&
      input.line().contains(range))
    diags->fix({locate(range), replacement.str(), title.str()});
}

void Reporter::fixWithLine(StringRef directive) {
  fix(input.line().text.take_front(0), "\t" + directive + "\n",
      "Add " + directive);
}

void Reporter::fixWithDeclaration(StringRef directive, StringRef name) {
  if (input.isExpanding())
    return;
  Place use = input.blamedPlace();
  // It follows the last of its kind, or else the opening comments and title.
  uint32_t after = 0;
  bool isInHead = true;
  for (uint32_t line = 1; line < use.line; ++line) {
    Scanner scanner(sources.lineAt({use.file, line}).begin(), NameSyntax::Long);
    bool isComment = scanner.atEnd();
    uint64_t key = scanner.name().key;
    isInHead &= isComment || key == nameKey(".TITLE") ||
                key == nameKey(".IDENT") || key == nameKey(".LIBRARY") ||
                key == nameKey(".ENABL");
    if (key == nameKey(".MACRO") || key == nameKey(".IF"))
      break;
    if (isInHead || key == nameKey(directive) || key == nameKey(".LIBRARY"))
      after = line;
  }
  Location at = locate(Place{use.file, after + 1}, "");
  at.column = 1;
  at.length = 0;
  diags->fix({at, ("\t" + directive + "\t" + name + "\n").str(),
              ("Add " + directive + " " + name).str()});
}

void Reporter::advise(StringRef range, const Twine &message) {
  Location at = locate(range);
  at.text.clear();
  diags->note(at, message);
}

} // namespace assembler
} // namespace fanfold

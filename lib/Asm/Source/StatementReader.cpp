// Moving from line to line, and the pieces of syntax that statements of every
// kind share.

#include "Source/StatementReader.h"

#include "fanfold/Support/Octal.h"
#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {
namespace {

constexpr size_t cardColumns = 72;

std::string describeNext(Scanner scanner) {
  if (scanner.atEnd())
    return "the statement ends";
  if (Name name = scanner.name())
    return "found " + name.spelling.take_front(40).str();
  return std::string("found '") + scanner.peek() + "'";
}

} // namespace

void StatementReader::reportInputLimit(Input::Status status) {
  std::string limit =
      status == Input::Status::TooManyLines
          ? plural(options.maxExpandedLines, "line")
          : std::to_string(options.maxExpandedBytes >> 20) + " MiB of text";
  report.abandon(
      {}, "macros, repeat blocks and included files expand to more than the "
          "limit of " +
              limit +
              "; look for a repeat count or a recursion that runs away");
}

void StatementReader::endInput(Input::Status status) {
  if (status != Input::Status::Ended)
    reportInputLimit(status);
  skipRestOfLine();
}

bool StatementReader::nextLineInFull(bool conditionalsOnly) {
  bool isNewStatement = !input.isInLibrary();
  if (listing.isOn() && isNewStatement)
    listing.endLine(report.letters());
  if (report.isAbandoned() || !fetchLine(conditionalsOnly))
    return false;
  if (!enabled.lowerCase)
    input.replaceText(input.line().text.upper());
  if (listing.isOn() && isNewStatement)
    listing.beginLine(input.line(), input.isExpanding() || input.isRereading());
  if (enabled.cardColumns && input.line().text.size() > cardColumns)
    input.replaceText(input.line().text.take_front(cardColumns));
  scanner.restart(input.line().text.begin(), nameSyntax());
  return true;
}

void StatementReader::reportStrayCharacter(StringRef text) {
  Character stray = firstCharacter(text);
  char twin = stray.lookAlike();
  std::string advice;
  if (twin != 0)
    advice = twin == ' '
                 ? "; write a plain space"
                 : std::string("; did you mean the ASCII ") + twin + "?";
  else if (!stray.code && llvm::isSpace(static_cast<char>(text.front() & 0177)))
    advice = "; if its eighth bit is parity, the file's is too irregular to be "
             "recognised";
  if (!report.error(Flag::Illegal, stray.spelling,
                    stray.describe() +
                        " can stand only in a string or a comment" + advice))
    return;
  if (twin != 0)
    report.fix(stray.spelling, Twine(twin), "Change to '" + Twine(twin) + "'");
  else
    report.fix(stray.spelling, "", "Remove the character");
}

void StatementReader::expected(const Twine &what, Flag flag) {
  if (!report.wantsError() || report.isTrial) {
    report.syntaxError({}, "", flag);
    return;
  }
  char next = scanner.peek();
  if (next == '_' && nameSyntax() == NameSyntax::Dec)
    report.error(flag, here(),
                 "a MACRO-11 name cannot contain '_'; allow it with "
                 "--long-names or .ENABL LONGNAMES");
  else if (next != '\n' && !llvm::isPrint(next))
    reportStrayCharacter(scanner.restOfLine());
  else
    report.error(flag, here(),
                 "expected " + what + ", but " + describeNext(scanner));
}

bool StatementReader::preferred(const Twine &what, Flag flag) {
  if (rules.toleratesSlips)
    report.slip(flag, here(),
                "expected " + what + ", but " + describeNext(scanner));
  else
    expected(what, flag);
  return rules.toleratesSlips;
}

void StatementReader::reportExtraText() {
  if (rules.toleratesSlips)
    report.slip(Flag::Questionable, restOfLine().split(';').first.rtrim(),
                "this text follows the statement, and is ignored; if it is a "
                "comment, put ';' before it",
                Warning::IgnoredText);
  else
    expected("the end of the statement or a ';' and a comment",
             Flag::Questionable);
  skipRestOfLine();
}

Name StatementReader::expectName(const Twine &what) {
  Name name = scanner.name();
  if (!name)
    expected(what);
  return name;
}

void StatementReader::forEachName(
    llvm::function_ref<void(const Name &)> visit) {
  while (!scanner.atEnd()) {
    Name name = scanner.name();
    if (!name) {
      // What is left is then reported as text that is ignored.
      if (!rules.toleratesSlips)
        expected("a name");
      return;
    }
    visit(name);
    scanner.consume(',');
  }
}

void StatementReader::reportUnknownKeyword(const Name &name, StringRef what,
                                           llvm::ArrayRef<StringRef> allowed) {
  if (rules.toleratesSlips)
    return report.slip(Flag::Addressing, name.spelling,
                       name.spelling + " is not " + what + ", and is ignored",
                       Warning::IgnoredText);
  SpellingSuggester suggester(name.spelling.upper());
  for (StringRef word : allowed)
    suggester.consider(word);
  report.misspelling(Flag::Addressing, name.spelling,
                     name.spelling + " is not " + what +
                         (suggester.best().empty()
                              ? "; write one of " + llvm::join(allowed, ", ")
                              : ""),
                     suggester);
}

std::optional<StringRef> StatementReader::readDelimited() {
  char delimiter = scanner.peek();
  if (delimiter == '\n') {
    preferred("text between delimiters, as in /TEXT/");
    return std::nullopt;
  }
  const char *start = scanner.position() + 1;
  const char *end = start;
  while (*end != delimiter && *end != '\n')
    ++end;
  if (!llvm::isASCII(delimiter) &&
      firstCharacter(scanner.restOfLine()).spelling.size() > 1) {
    reportStrayCharacter(scanner.restOfLine());
    skipRestOfLine();
    return std::nullopt;
  }
  if (*end == '\n')
    report.slip(Flag::Addressing, here(),
                "this '" + here() + "' opens a string that no second '" +
                    here() + "' closes");
  scanner.moveTo(*end == '\n' ? end : end + 1);
  return StringRef(start, end - start);
}

StringRef StatementReader::readBracketedArgument() {
  const char *start = scanner.position() + 1;
  const char *end = start;
  for (size_t depth = 1; *end != '\n'; ++end)
    if (*end == '<')
      ++depth;
    else if (*end == '>' && --depth == 0)
      break;
  if (*end == '\n')
    report.slip(Flag::Addressing, here(),
                "no '>' closes this argument; to pass a lone '<', write "
                "the argument as ^/TEXT/");
  scanner.moveTo(*end == '\n' ? end : end + 1);
  return {start, static_cast<size_t>(end - start)};
}

StringRef StatementReader::readArgument() {
  if (scanner.peek() == '<')
    return readBracketedArgument();
  if (scanner.consume('^'))
    return readDelimited().value_or("");
  const char *start = scanner.position();
  const char *end = start;
  while (!endsStatement(*end) && !isBlank(*end) && *end != ',')
    ++end;
  scanner.moveTo(end);
  return {start, static_cast<size_t>(end - start)};
}

} // namespace fanfold::assembler

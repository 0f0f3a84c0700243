// Files and statements. A statement is a label, an assignment, an instruction,
// a command or a list of words, and needs nothing to end it.

#include "Pdpy11/Pdpy11Assembly.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {
namespace pdpy11 {
namespace {

std::string withoutDots(StringRef path) {
  llvm::SmallString<128> plain(path);
  llvm::sys::path::remove_dots(plain, true);
  return std::string(plain);
}

} // namespace

Pdpy11Assembly::Pdpy11Assembly(const Request &request) : Assembly(request) {
  llvm::ArrayRef<Charset> sets = charsets();
  targetText.setDefaultCharset(*std::ranges::find(sets, "bk", &Charset::name));
  addInstructions(names);
  // A command that starts with a dot can do without it.
  for (const Command &command : commands()) {
    StringRef name = command.name;
    commandsByName[&scopes.sharedEntry(name)] = &command;
    commandsByName[&scopes.sharedEntry(name.ltrim('.'))] = &command;
  }
}

bool Pdpy11Assembly::nest(size_t &depth, StringRef what) {
  if (depth < maxNesting) {
    ++depth;
    return true;
  }
  report.abandon({},
                 what + " nest deeper than the limit of " + Twine(maxNesting));
  cursor->stop();
  return false;
}

void Pdpy11Assembly::expected(const Twine &what) {
  StringRef rest = cursor->isOnSameLine() ? cursor->restOfLine() : "";
  StringRef word = cursor->word();
  if (rest.empty())
    report.syntaxError(input.line().text.take_back(0),
                       "expected " + what + ", but the line ends");
  else if (!llvm::isPrint(rest.front()) && !report.isTrial)
    reader.reportStrayCharacter(rest);
  else
    report.syntaxError(
        rest.take_front(),
        "expected " + what + ", but found '" +
            (word.empty() ? rest.take_front() : word.take_front(40)) + "'");
  cursor->skipLine();
}

/// Anything but another statement would be taken for a list of words.
void Pdpy11Assembly::expectNoOperand() {
  if (cursor->hasOperand() &&
      !Scanner(cursor->position(), NameSyntax::Long).atName())
    expected("the end of the statement");
}

void Pdpy11Assembly::reportUnknown(StringRef word) {
  SpellingSuggester spelling(word.upper());
  if (report.wantsError())
    for (const Identifier *known : names.all())
      if (known->instruction || commandsByName.contains(known))
        spelling.consider(known->name.spelling);
  if (report.syntaxError(word, word +
                                   " is not an instruction or directive of "
                                   "pdpy11" +
                                   spelling.hint()) &&
      !spelling.best().empty())
    report.fix(word, spelling.best(), "Change to " + spelling.best());
  cursor->skipLine();
}

/// The cursor is at a name that is neither a label nor assigned to.
/// `after` is the token that follows it.
void Pdpy11Assembly::assembleNamed(StringRef word, const char *after) {
  const Identifier &identifier = scopes.sharedEntry(word);
  reader.operation = Name::spelt(word);
  char next = cursor->charAt(after);
  if (identifier.instruction && next != ',') {
    cursor->takeUpTo(word.end());
    return assembleInstruction(*this, *identifier.instruction);
  }
  if (const Command *command = commandsByName.lookup(&identifier);
      command && next != ',') {
    cursor->takeUpTo(word.end());
    if (command->operands.empty())
      expectNoOperand();
    return command->assemble(*this);
  }
  if (word == "." || StringRef(",*/&|!").contains(next) ||
      (scopes.isVariable(word) &&
       (after > input.line().text.end() || after == word.end() || next == '}')))
    return assembleWordList(*this);
  cursor->takeUpTo(word.end());
  reportUnknown(word);
}

void Pdpy11Assembly::assembleStatement() {
  StringRef word = cursor->word();
  if (word.empty())
    return assembleWordList(*this);
  const char *after = cursor->tokenFrom(word.end());
  char next = cursor->charAt(after);
  if (next != ':' && next != '=')
    return isDigit(word.front()) ? assembleWordList(*this)
                                 : assembleNamed(word, after);

  cursor->takeUpTo(word.end());
  cursor->advance();
  bool isExported = cursor->consume(next);
  if (word == "." && next == '=')
    return assembleOrigin(*this);
  Number number = next == '=' ? readExpression(*this) : Number();
  if (word == "." || registerNamed(word))
    report.syntaxError(word, word + " cannot be the name of a symbol");
  else if (next == '=' && isDigit(word.front()))
    report.syntaxError(word, "a name that starts with a digit can only be a "
                             "local label");
  else if (isLive() && next == '=')
    scopes.assign(word, number, isExported);
  else if (isLive())
    scopes.defineLabel(word, isExported);
}

void Pdpy11Assembly::assembleStatements() {
  while (cursor->peek() != 0 && cursor->peek() != '}' &&
         !report.isAbandoned()) {
    cursor->reach(cursor->position());
    emitter.attributedLine = input.line().place;
    dot = output.here().offset;
    const char *start = cursor->position();
    assembleStatement();
    if (cursor->position() == start)
      cursor->skipLine();
    else if (cursor->hasOperand() &&
             !StringRef(" \t:{}").contains(cursor->position()[-1]))
      expected("an operator or the end of the statement");
    if (programBase + output.byteCount() > addressSpaceSize &&
        !std::exchange(hasOverflowed, true))
      report.error(
          Flag::Addressing, {},
          "the program passes the top of the 64 KiB address space here");
    endStatement();
  }
}

void Pdpy11Assembly::assembleFile(uint32_t file) {
  StringRef text = sources[file].text;
  Cursor own(reader, input, text);
  llvm::SaveAndRestore savedCursor(cursor, &own);
  llvm::SaveAndRestore savedPath(currentPath, withoutDots(sources[file].name));
  ++visits[currentPath];
  Scopes::FileScope outer = scopes.enterFile();
  for (assembleStatements(); own.consume('}'); assembleStatements())
    report.syntaxError({}, "this '}' closes no block");
  own.finish(text);
  scopes.leaveFile(std::move(outer));
}

void Pdpy11Assembly::assembleIncluded(const std::string &path) {
  std::optional<uint32_t> file = include(path);
  if (!file)
    return;
  llvm::SaveAndRestore savedUnit(
      unit, Unit{++unitCount, output.location(), blockDepth});
  llvm::SaveAndRestore savedOffset(output.runOffset);
  if (auto base = bases.find(unit.number); base != bases.end())
    output.runOffset = base->second - unit.start;
  assembleFile(*file);
  input.popFile();
}

void Pdpy11Assembly::link(Word base) {
  unit.hasBase = true;
  if (base == static_cast<Word>(unit.start + output.runOffset))
    return;
  // What comes before it in the unit has been given the wrong addresses.
  needsSettling |= output.location() != unit.start || scopes.hasAddresses;
  if (unit.number != 0) {
    bases[unit.number] = base;
    output.runOffset = base - unit.start;
    return;
  }
  output.setLocation(output.location() + base - unit.start);
  unit.start = programBase = base;
  output.module.end.offset = base;
}

void Pdpy11Assembly::assemblePass() {
  reader.enabled.longNames = true;
  listing.set(ListOption::ExpansionBinary, true);
  visits.clear();
  unitCount = 0;
  hasOverflowed = false;
  unit = {.start = programBase};
  output.enterSection(absoluteSection);
  output.setLocation(unit.start);
  output.module.end = {absoluteId, unit.start};
  scopes.startPass();
  for (uint32_t file = 0; file < inputs.size(); ++file)
    assembleFile(file);
  scopes.endPass();
}

} // namespace pdpy11

std::unique_ptr<Assembly> makePdpy11Assembly(const Request &request) {
  return std::make_unique<pdpy11::Pdpy11Assembly>(request);
}

std::vector<DirectiveHelp> pdpy11DirectiveHelp() {
  std::vector<DirectiveHelp> help;
  for (const pdpy11::Command &command : pdpy11::commands())
    help.push_back({command.name, command.operands, command.purpose});
  return help;
}

} // namespace fanfold::assembler

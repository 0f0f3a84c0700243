// A line holds statements with semicolons between them. A statement is any
// labels, then an assignment, or a directive, macro or instruction.

#include "Gnu/GnuAssembly.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler::gnu {
namespace {

void reportUnknownOperation(GnuAssembly &as, StringRef name) {
  std::string lower = name.lower();
  SpellingSuggester suggester(lower);
  if (as.report.wantsError())
    for (const auto &[known, operation] : as.operations)
      if (operation.directive || operation.instruction ||
          operation.macro->macro)
        suggester.consider(known);
  if (as.report.isTrial)
    as.report.syntaxError(name, "");
  as.report.misspelling(Flag::Addressing, name,
                        name + " is not an instruction, directive or macro",
                        suggester);
  as.cursor.skipStatement();
}

void assembleOperation(GnuAssembly &as, StringRef name) {
  as.reader.operation = Name::exact(name);
  const Operation *operation = as.findOperation(name);
  const GnuDirective *directive = operation ? operation->directive : nullptr;
  if (directive && directive->kind == GnuDirective::Kind::Data)
    as.emitter.withLineEntry(
        false, [&] { directive->assemble(as, directive->variant); });
  else if (directive)
    directive->assemble(as, directive->variant);
  else if (operation && operation->macro && operation->macro->macro)
    as.callMacro(*operation->macro);
  else if (operation && operation->instruction)
    as.assembleInstruction(*operation->instruction);
  else
    reportUnknownOperation(as, name);
}

/// The labels of UNIX's C compiler begin with a tilde.
StringRef readFirstWord(Cursor &cursor) {
  const char *start = cursor.position();
  if (cursor.peek() == '"')
    return cursor.name();
  while (cursor.peek() == '~')
    cursor.advance();
  cursor.word();
  return cursor.since(start);
}

void assembleStatement(GnuAssembly &as) {
  Cursor &cursor = as.cursor;
  while (!cursor.atEnd()) {
    const char *start = cursor.position();
    StringRef name = readFirstWord(cursor);
    if (!name.empty() && cursor.consume(':')) {
      as.defineLabel(name);
    } else if (name.empty() || isDigit(name.front())) {
      cursor.moveTo(start);
      return as.expected("a label, an instruction or a directive");
    } else if (cursor.consume('=')) {
      return as.assign(name, cursor.consume('='));
    } else {
      return assembleOperation(as, name);
    }
  }
}

void skipStatement(GnuAssembly &as) {
  StringRef name = as.cursor.word();
  const Operation *operation =
      name.starts_with(".") ? as.findOperation(name) : nullptr;
  if (operation && operation->directive &&
      operation->directive->kind == GnuDirective::Kind::Conditional) {
    assembleOperation(as, name);
  } else {
    as.index.noteUnassembledLine(NameSyntax::Long);
    as.cursor.skipStatement();
  }
}

/// On this target a slash begins a comment, even where it was meant to divide.
void warnOfDivision(GnuAssembly &as, StringRef statement) {
  StringRef comment = as.cursor.restOfLine();
  if (statement.empty() ||
      (!continuesName(statement.back()) && statement.back() != ')') ||
      !continuesName(*comment.drop_front().ltrim(" \t(").begin()))
    return;
  Cursor divisor(comment.begin() + 1);
  bool isNumber = isDigit(divisor.peek());
  divisor.word();
  bool isTight = statement.end() == comment.begin() && !isBlank(comment[1]);
  if (isTight || (isNumber && (divisor.atEnd() || divisor.peek() == ',')))
    as.report.warning(Warning::IgnoredText, comment,
                      "to GNU as, / begins a comment and does not divide; "
                      "shift with >>, or write // for a comment");
}

} // namespace

Operation *GnuAssembly::findOperation(StringRef name) {
  auto found = operations.find(name);
  if (found == operations.end()) {
    llvm::SmallString<32> lower;
    for (char c : name)
      lower += llvm::toLower(c);
    found = operations.find(lower);
  }
  return found == operations.end() ? nullptr : &found->second;
}

void GnuAssembly::expected(const Twine &what) {
  StringRef here(cursor.position(), cursor.peek() == '\n' ? 0 : 1);
  std::string found = "the statement ends";
  if (cursor.peek() == '#')
    found = "# begins a comment; an immediate operand is written with $";
  else if (cursor.peek() == '/')
    found = "/ begins a comment; GNU as cannot divide";
  else if (cursor.peek() == '"')
    found = Cursor(cursor).string() ? "found a string"
                                    : "found a string that is not closed";
  else if (StringRef word = Cursor(cursor).word(); !word.empty())
    found = "found " + word.take_front(40).str();
  else if (!cursor.atEnd())
    found = "found '" + here.str() + "'";
  report.syntaxError(here, "expected " + what + ", but " + found);
  cursor.skipStatement();
}

StringRef GnuAssembly::expectName() {
  StringRef name = cursor.name();
  if (name.empty())
    expected("a name");
  return name;
}

bool GnuAssembly::nextLine() {
  while (reader.nextLine()) {
    if (state.exitDepth && input.depth() >= *state.exitDepth)
      continue;
    state.exitDepth.reset();
    StringRef text = input.line().text;
    size_t close = state.isInComment ? text.find("*/") : 0;
    if (close == StringRef::npos)
      continue;
    cursor.moveTo(text.begin() +
                  (std::exchange(state.isInComment, false) ? close + 2 : 0));
    return true;
  }
  cursor = {};
  return false;
}

bool GnuAssembly::nextStatement() {
  if (cursor.consume(';'))
    return true;
  state.isInComment = cursor.atOpenComment();
  return false;
}

void GnuAssembly::assembleLine() {
  do {
    if (cursor.atEnd())
      continue;
    const char *start = cursor.position();
    startStatement();
    equationUses = 0;
    bool wasSkipping = isSkipping();
    if (wasSkipping)
      skipStatement(*this);
    else
      assembleStatement(*this);
    if (!cursor.atEnd())
      expected("the end of the statement");
    else if (cursor.peek() == '/' && !wasSkipping &&
             input.line().contains({start, 1}))
      warnOfDivision(*this, cursor.since(start));
    endStatement();
  } while (!reader.hasEnded && !report.isAbandoned() && nextStatement());
}

} // namespace fanfold::assembler::gnu

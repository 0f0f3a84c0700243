// What is under the pointer, in Markdown. Whatever comes from the source stands
// in a code block, so that it stays text.

#include "Features.h"

#include "fanfold/Editor/Framing.h"
#include "fanfold/ISA/Timing.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

using Kind = Unit::Name::Kind;
using Statement = SourceIndex::Statement;
using Paragraphs = std::vector<std::string>;

constexpr std::size_t maxShownLines = 40;

std::string codeBlock(StringRef text, StringRef language = "macro11") {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return fence + language.str() + '\n' + text.rtrim().str() + '\n' + fence;
}

/// The comment lines just above a line, or failing those just below it.
std::string commentAt(const Unit &unit, const Unit::Span &span,
                      bool mayFollow) {
  auto isComment = [&](std::uint32_t line) {
    return unit.lineText(span.file, line).ltrim().starts_with(";");
  };
  std::uint32_t first = span.line;
  std::uint32_t end = span.line;
  while (end - first < maxShownLines && isComment(first - 1))
    --first;
  if (first == end && mayFollow)
    for (end = ++first; end - first < maxShownLines && isComment(end);)
      ++end;
  std::string text;
  for (std::uint32_t line = first; line < end; ++line) {
    StringRef words = unit.lineText(span.file, line).ltrim().ltrim(';');
    words.consume_front(" ");
    text += words.str() + '\n';
  }
  return StringRef(text).trim('\n').str();
}

void addDefinition(Paragraphs &text, const UnitName &name) {
  std::vector<Unit::Span> spans = name.unit->definitionsOf(name.index);
  if (spans.empty())
    return;
  const Unit::Span &span = spans.front();
  text.push_back(codeBlock(name.unit->lineText(span.file, span.line).trim()));
  if (std::string comment =
          commentAt(*name.unit, span, name.name().kind == Kind::Macro);
      !comment.empty())
    text.push_back(codeBlock(comment, "text"));
}

std::vector<const Statement *> statementsAt(const Cursor &cursor) {
  std::vector<const Statement *> found;
  for (const Statement &statement : cursor.unit.index.statements)
    if (statement.file == cursor.file && statement.line == cursor.line)
      found.push_back(&statement);
  return found;
}

/// What a statement generated: as it is loaded if the program links, and else
/// as it was assembled.
struct Code {
  Word address = 0;
  bool isFinal = false;
  std::vector<Word> words{};
};

Code codeOf(const Cursor &cursor, const Statement &statement) {
  const Program *program = cursor.project.programOf(cursor.unit);
  std::optional<Word> address =
      program ? program->addressOf(cursor.unit, statement.segment,
                                   statement.address)
              : std::nullopt;
  Code code{address.value_or(statement.address),
            address && program->image && !program->image->hasOverlays() &&
                !program->image->ranges.empty()};
  if (!statement.isCode)
    return code;
  code.words.resize(statement.size / 2);
  auto take = [&](Word wanted, Word start, const Bytes &bytes) {
    for (auto [index, word] : llvm::enumerate(code.words))
      if (std::size_t at = static_cast<Word>(wanted - start) + 2 * index;
          at + 1 < bytes.size())
        word = static_cast<Word>(bytes[at] | bytes[at + 1] << 8);
  };
  for (const TxtRecord &record : cursor.unit.module.txt)
    if (record.segment == statement.segment)
      take(statement.address, record.offset, record.bytes);
  if (code.isFinal)
    for (const ByteRange &range : program->image->ranges)
      take(code.address, range.address, range.bytes);
  return code;
}

std::string wordsText(const Code &code) {
  return llvm::join(
      llvm::map_range(code.words, [](Word word) { return octal(word); }), " ");
}

std::string timeText(const Unit &unit, const Code &code) {
  Model model = unit.model.value_or(Model());
  std::vector<std::string> times;
  for (std::size_t at = 0; at < code.words.size();
       at += instructionLength(code.words[at])) {
    std::optional<InstructionTime> time =
        instructionTime(model, code.words[at]);
    if (!time)
      return "No time is known for it on the " + modelName(model).str() + '.';
    times.push_back(formatMicroseconds(*time));
  }
  return llvm::join(times, " + ") + " µs on the " + modelName(model).str() +
         '.';
}

Paragraphs describeInstruction(const Cursor &cursor,
                               const Instruction &instruction) {
  InstructionHelp help = helpFor(instruction);
  Paragraphs text{codeBlock(std::string(instruction.mnemonic) + ' ' +
                            operandsOf(instruction).str()),
                  help.meaning + '.',
                  "Condition codes: " + help.conditionCodes + '.'};
  std::vector<const Statement *> statements = statementsAt(cursor);
  if (statements.empty() || !statements.front()->isCode) {
    text.push_back("Opcode " + octal(instruction.value) + '.');
    return text;
  }
  Code code = codeOf(cursor, *statements.front());
  text.push_back(
      plural(code.words.size(), "word") +
      (code.isFinal ? " at " + octal(code.address) : ", before linking") +
      ": `" + wordsText(code) + "`. " + timeText(cursor.unit, code));
  return text;
}

void addExpansion(Paragraphs &text, const Cursor &cursor) {
  std::vector<const Statement *> statements = statementsAt(cursor);
  std::erase_if(statements,
                [](const Statement *at) { return at->expansion.empty(); });
  std::size_t size = 0;
  for (const Statement *statement : statements)
    size += statement->size;
  // Where there is code, assignments are only the macro's own bookkeeping.
  std::erase_if(statements, [&](const Statement *at) {
    return size != 0 && at->size == 0 &&
           !StringRef(at->expansion).split(';').first.contains(':');
  });
  if (statements.empty())
    return;
  std::string lines;
  for (const Statement *statement :
       llvm::ArrayRef(statements).take_front(maxShownLines))
    lines += StringRef(statement->expansion).rtrim().str() + '\n';
  if (statements.size() > maxShownLines)
    lines += "; and " + plural(statements.size() - maxShownLines, "more line");
  text.push_back(size == 0 ? "Expands to:"
                           : "Expands to " + plural(size, "byte") + ':');
  text.push_back(codeBlock(lines));
}

std::string sectionOf(const Unit &unit, EsdId segment) {
  for (const EsdEntry &entry : unit.module.esd)
    if (entry.type == EsdType::SD && entry.id == segment && !entry.name.empty())
      return "section `" + entry.name + '`';
  return "the blank section";
}

std::string valueText(const Cursor &cursor, const UnitName &defining) {
  const auto &[unit, index] = defining;
  const Unit::Name &name = defining.name();
  const Program *program = cursor.project.programOf(cursor.unit);
  if (!name.value) {
    if (program && name.isGlobal && program->globals.contains(name.name))
      return "A global of a library or object, at " +
             octal(program->globals.lookup(name.name)) + '.';
    return name.kind == Kind::Undefined ? "No module of the program defines it."
                                        : "It has no value.";
  }
  if (name.isRegister)
    return "Register " + octal(*name.value, 1) + '.';
  std::string value = octal(*name.value);
  if (!name.isRelocatable && name.kind == Kind::Assigned)
    return (unit->definitionsOf(index).size() > 1 ? "Last value " : "Value ") +
           value + " (" + std::to_string(*name.value) + ".)" +
           (name.isGlobal ? ", global." : ".");
  std::string address;
  if (program)
    if (auto linked = program->addressOf(*unit, name.segment, *name.value))
      address = octal(*linked);
  if (!name.isRelocatable)
    return "Address " + (address.empty() ? value : address) + ", absolute.";
  return (address.empty() ? "Offset " : "Address " + address + ": offset ") +
         value + " in " + sectionOf(*unit, name.segment) + " of module `" +
         unit->module.name + (name.isGlobal ? "`, global." : "`.");
}

Paragraphs describeName(const Cursor &cursor,
                        const Unit::Occurrence &occurrence) {
  UnitName name = definingName(cursor.project, {&cursor.unit, occurrence.name});
  Paragraphs text;
  addDefinition(text, name);
  if (name.name().kind == Kind::Macro)
    addExpansion(text, cursor);
  else
    text.insert(text.begin() + (text.empty() ? 0 : 1), valueText(cursor, name));
  return text;
}

/// A macro that the source could fetch, but has not.
Paragraphs describeLibraryMacro(const Cursor &cursor, StringRef word) {
  Paragraphs text;
  if (!isSymbolName(word))
    return text;
  Unit probe = cursor.project.fetchMacro(word);
  if (!probe.hasErrors && !probe.index.names.empty()) {
    addDefinition(text, {&probe, 0});
    text.push_back("Fetch this macro with `.MCALL " + word.upper() + "`.");
  }
  return text;
}

Paragraphs describeOperator(const Cursor &cursor, StringRef word) {
  if (const Instruction *instruction = findInstruction(word))
    return describeInstruction(cursor, *instruction);
  Paragraphs text;
  for (const auto &[name, operands, purpose] :
       directiveHelp(cursor.unit.index.dialect))
    if (StringRef(name).take_front(6).equals_insensitive(word.take_front(6)))
      text = {codeBlock(std::string(name) + ' ' + std::string(operands)),
              std::string(purpose)};
  // .PRINT is both.
  llvm::append_range(text, describeLibraryMacro(cursor, word));
  return text;
}

} // namespace

json::Value hover(const Cursor &cursor) {
  Unit::Span span = cursor.word();
  StringRef word = cursor.text().substr(span.column, span.length);
  bool isOperator = span.length != 0 && cursor.isAtOperator();
  const Unit::Occurrence *occurrence = cursor.occurrence();
  Paragraphs text;
  if (const SourceIndex::Inclusion *inclusion = cursor.inclusion()) {
    span = inclusion->span;
    text = {codeBlock(normalPath(inclusion->path), "text")};
  } else if (isOperator &&
             (!occurrence || cursor.unit.index.names[occurrence->name].kind ==
                                 Kind::Undefined)) {
    text = describeOperator(cursor, word);
  }
  if (text.empty() && occurrence) {
    span = occurrence->span;
    text = describeName(cursor, *occurrence);
  }
  if (text.empty())
    return nullptr;
  return json::Object{
      {"contents", json::Object{{"kind", "markdown"},
                                {"value", toUtf8(llvm::join(text, "\n\n"))}}},
      {"range", cursor.unit.rangeOf(span).toJson()}};
}

} // namespace fanfold::lsp

// A name in a line of a file is where the scanner found it. One in an expansion
// is looked for in the line of the body, and then in each call outwards, until
// one of them has it as something other than a parameter. A line that is not
// assembled has only its words, which count once their meaning is known.

#include "Listing/Indexer.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

using Span = SourceIndex::Span;

/// More would tell an editor nothing, and a runaway macro makes millions.
constexpr size_t maxStatements = 200'000;

/// Whether the operands of a directive are text or keywords, not symbols.
bool hasNoSymbols(const Name &operation) {
  static constexpr std::array directives = {
      ".ASCII", ".ASCIZ", ".CSECT", ".DSABL", ".ENABL", ".IDENT",
      ".INCBI", ".INCLU", ".IRPC",  ".LIBRA", ".LIST",  ".MACRO",
      ".NLIST", ".PSECT", ".RAD50", ".REM",   ".SBTTL", ".TITLE"};
  return llvm::any_of(directives, [&](const char *directive) {
    return nameKey(directive) == operation.key;
  });
}

/// Calls `visit` for each name or local symbol before the comment.
template <typename Action>
void forEachWord(StringRef line, NameSyntax syntax, Action visit) {
  Scanner scanner(line.begin(), syntax);
  Name operation = Scanner(scanner).operatorName();
  const char *textStart =
      hasNoSymbols(operation) ? operation.spelling.end() : line.end();
  bool isInBrackets = false;
  while (scanner.position() < line.end() && scanner.peek() != ';') {
    const char *start = scanner.position();
    if (isDigit(*start) || scanner.atName()) {
      StringRef word =
          line.substr(start - line.begin()).take_while([&](char c) {
            return scanner.isNameCharacter(c);
          });
      scanner.moveTo(word.end());
      if (start < textStart || isInBrackets)
        visit(word, start == operation.spelling.begin());
      continue;
    }
    if (start >= textStart && !isInBrackets && *start != '<') {
      // Text runs to the next like delimiter, as in .ASCII /A/<CR>/B/.
      size_t end = line.find(*start, start - line.begin() + 1);
      scanner.moveTo(end == StringRef::npos ? line.end()
                                            : line.begin() + end + 1);
      continue;
    }
    isInBrackets = *start == '<' || (isInBrackets && *start != '>');
    // 'A, "AB and ^O hold letters that are no names.
    size_t size = *start == '"' ? 3 : *start == '\'' || *start == '^' ? 2 : 1;
    scanner.moveTo(start + std::min<size_t>(size, line.end() - start));
  }
}

Span spanIn(Place place, StringRef line, StringRef word) {
  return {place.file, place.line,
          static_cast<uint32_t>(word.begin() - line.begin()),
          static_cast<uint32_t>(word.size())};
}

SourceIndex::Name describe(const Symbol &symbol, const Output &output) {
  using Kind = SourceIndex::Name::Kind;
  SourceIndex::Name name{.isGlobal = symbol.isGlobal || symbol.isExternal()};
  if (symbol.isLabel || symbol.isAssigned)
    name.kind = symbol.isLabel ? Kind::Label : Kind::Assigned;
  if (symbol.isDefined()) {
    name.isRegister = symbol.value.isRegister;
    name.value = symbol.value.offset;
    name.segment = output.idOf(symbol.value);
    name.isRelocatable = !symbol.value.isAbsolute();
  }
  return name;
}

} // namespace

uint32_t Indexer::entryFor(const Identifier &identifier, bool isMacro) {
  auto [found, isNew] =
      entryByName[isMacro].try_emplace(&identifier, entries.size());
  if (isNew)
    entries.push_back(
        {&identifier, isMacro ? nullptr : &identifier.symbol, isMacro});
  return found->second;
}

uint32_t Indexer::entryForLocal(Word number, const Symbol *symbol) {
  auto [found, isNew] =
      entryByLocal.try_emplace({names.blocksStarted(), number}, entries.size());
  if (isNew)
    entries.push_back(
        {.localNumber = number, .block = names.blocksStarted() + 1});
  if (symbol)
    entries[found->second].symbol = symbol;
  return found->second;
}

/// Nothing for text that is not in the current line, such as a name from -D.
std::optional<Span> Indexer::spanOf(StringRef spelling) {
  const Line &line = input.line();
  if (!line.contains(spelling) || line.place.line == 0)
    return std::nullopt;
  Span span = spanIn(line.place, line.text, spelling);
  if (line.startsPage)
    span.column += sources.columnAfterFormFeed(line);
  return span;
}

void Indexer::note(uint32_t entry, StringRef spelling, bool isDefinition) {
  if (Span &origin = entries[entry].origin; isDefinition && origin.line == 0) {
    Place place = input.blamedPlace();
    origin = {place.file, place.line};
  }
  if (!input.isExpanding()) {
    if (std::optional<Span> span = spanOf(spelling))
      index.occurrences.push_back({*span, entry, isDefinition});
    return;
  }
  if (isComplete && isDefinition && !entries[entry].isMacro)
    addStatement(absoluteId, 0, 0, false);
  for (size_t frame = input.depth(); frame-- > 0;)
    if (noteInLine(entry, spelling, isDefinition, frame) ||
        !input.frame(frame).isExpansion())
      return;
}

/// A repeat block's lines see the parameters of what is around it too.
bool Indexer::isParameter(StringRef spelling, size_t frame) const {
  for (; input.frame(frame).isExpansion(); --frame) {
    for (const Parameter &parameter : input.frame(frame).macro->parameters)
      if (parameter.name.spelling.equals_insensitive(
              parameter.name.isLong ? spelling
                                    : spelling.take_front(significantLength)))
        return true;
    if (input.frame(frame).kind == Frame::Kind::Macro)
      break;
  }
  return false;
}

bool Indexer::noteInLine(uint32_t entry, StringRef spelling, bool isDefinition,
                         size_t frame) {
  Place place = input.lineOf(frame).place;
  auto [known, isNew] = searched.try_emplace(
      {place.file, place.line, entry * 2 + (isDefinition ? 1 : 0)});
  if (!isNew || isParameter(spelling, frame))
    return known->second;
  StringRef line = sources.lineAt(place);
  bool isCall = frame + 1 != input.depth();
  bool &isFound = known->second;
  forEachWord(line, spelling.contains('_') ? NameSyntax::Long : NameSyntax::Dec,
              [&](StringRef word, bool isOperator) {
                bool isKeyword = isCall && *word.end() == '=';
                if (!word.equals_insensitive(spelling) || isKeyword ||
                    (isOperator && (isCall || !entries[entry].isMacro)))
                  return;
                index.occurrences.push_back({spanIn(place, line, word), entry,
                                             isDefinition && !isFound});
                isFound = true;
              });
  return isFound;
}

void Indexer::noteWords(NameSyntax syntax, const Macro *body) {
  const Line &line = input.line();
  Name operation = Scanner(line.text.begin(), syntax).operatorName();
  bool isCondition = false;
  forEachWord(line.text, syntax, [&](StringRef word, bool isOperator) {
    bool isConditional =
        operation.key == nameKey(".IF") || operation.key == nameKey(".IIF");
    std::optional<Span> span = spanOf(word);
    if (std::exchange(isCondition, isOperator && isConditional) || !span)
      return;
    if (Word number = 0; isDigit(word.front())) {
      // Those of a macro belong to the block of each call.
      if (isComplete && !body && word.consume_back("$") &&
          !word.getAsInteger(10, number))
        index.occurrences.push_back(
            {*span, entryForLocal(number, nullptr), false});
    } else if (Name name = Scanner(word.begin(), syntax).name();
               !body || !body->findParameter(name)) {
      guesses.push_back({*span, &names[name], isOperator});
    }
  });
}

void Indexer::noteInclusion(StringRef spelling, StringRef path) {
  if (std::optional<Span> span =
          isOn && !input.isExpanding() ? spanOf(spelling) : std::nullopt)
    inclusions.emplace(*span, path);
}

void Indexer::addStatement(EsdId segment, Word address, Word size,
                           bool isCode) {
  if (index.statements.size() == maxStatements)
    return;
  Place place = input.blamedPlace();
  bool isFromMacro = input.blamedFrame() + 1 != input.depth();
  StringRef line = input.line().text;
  bool isConditional = afterCondition.first == input.line().place;
  std::string text;
  if (isFromMacro)
    text = (isConditional ? "\t" : "") +
           line.substr(isConditional ? afterCondition.second : 0, 200).str();
  // A label is noted before the rest of its line.
  if (!index.statements.empty() && index.statements.back().size == 0 &&
      index.statements.back().line == place.line &&
      index.statements.back().expansion == text)
    index.statements.pop_back();
  index.statements.push_back({place.file, place.line, std::move(text), segment,
                              address, size, isCode});
}

/// Where the assembler has said what a word is, a guess adds nothing.
void Indexer::settleGuesses() {
  std::ranges::sort(index.occurrences);
  size_t known = index.occurrences.size();
  for (const auto &[span, identifier, isOperator] : guesses) {
    if (std::ranges::binary_search(
            llvm::ArrayRef(index.occurrences).take_front(known), span, {},
            &SourceIndex::Occurrence::span))
      continue;
    bool isSymbol = entryByName[0].contains(identifier);
    bool isMacro =
        entryByName[1].contains(identifier) && (isOperator || !isSymbol);
    bool isBuiltIn = identifier->instruction || identifier->directive ||
                     identifier->defaultRegister ||
                     identifier->name.spelling == ".";
    if (isMacro || !isBuiltIn || (isSymbol && !isOperator))
      index.occurrences.push_back(
          {span, entryFor(*identifier, isMacro), false});
  }
}

SourceIndex Indexer::finish(const Output &output) {
  settleGuesses();
  std::ranges::sort(index.occurrences);
  index.occurrences.erase(std::ranges::unique(index.occurrences).begin(),
                          index.occurrences.end());
  for (const Entry &entry : entries) {
    SourceIndex::Name &name = index.names.emplace_back(
        entry.symbol ? describe(*entry.symbol, output) : SourceIndex::Name());
    name.origin = entry.origin;
    name.block = entry.block;
    if (entry.isMacro)
      name.kind = SourceIndex::Name::Kind::Macro;
    else if (!entry.identifier || entry.identifier->symbol.isLocal)
      name.kind = SourceIndex::Name::Kind::LocalLabel;
    name.name = entry.identifier ? entry.identifier->name.spelling.str()
                                 : std::to_string(entry.localNumber) + '$';
  }
  for (const auto &[span, path] : inclusions)
    index.inclusions.push_back({span, path});
  for (uint32_t file = 0; file < sources.size(); ++file)
    index.files.push_back({sources[file].name, sources[file].editorText.str()});
  return std::move(index);
}

} // namespace fanfold::assembler

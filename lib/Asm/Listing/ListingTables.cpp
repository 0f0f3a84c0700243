// The tables that end a listing: symbols, sections and the cross reference.

#include "Listing/Listing.h"

#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

constexpr size_t referencesPerRow = 12;

std::string padded(StringRef text, size_t width) {
  std::string result = text.str();
  result.resize(std::max(width, text.size()), ' ');
  return result;
}

bool isListed(const Symbol &symbol) {
  return !symbol.isLocal && (symbol.isDefined() || symbol.isAssigned ||
                             symbol.isReferenced || symbol.isGlobal);
}

} // namespace

bool Listing::NameOrder::operator()(StringRef left, StringRef right) const {
  // The underscore, which has no code, goes where the unused one is.
  auto rank = [](char c) { return radix50Code(c).value_or(035); };
  return std::ranges::lexicographical_compare(left, right, {}, rank, rank);
}

void Listing::startTable(StringRef name) {
  subtitle = name;
  rowsLeft = 0;
}

std::string Listing::describe(const Identifier &identifier,
                              size_t nameWidth) const {
  const Symbol &symbol = identifier.symbol;
  const Value &value = symbol.value;
  std::string entry = padded(identifier.name.spelling, nameWidth);
  entry += symbol.isFixed() ? ' ' : '=';
  entry += value.isRegister ? '%' : ' ';
  entry += symbol.isDefined() ? number(value.offset) : "******";
  entry += value.kind == Value::Kind::Relative ? 'R' : ' ';
  entry += symbol.isGlobal || symbol.isExternal() ? 'G' : ' ';
  entry += symbol.isExternal() && !symbol.isGlobal ? 'X' : ' ';
  if (symbol.isDefined() && value.base > blankSection)
    entry += "   " + octal(value.base, 3);
  return entry;
}

void Listing::printSymbols(const SymbolTable &symbols) {
  std::vector<const Identifier *> listed;
  size_t nameWidth = significantLength;
  for (const Identifier *identifier : symbols.all())
    if (isListed(identifier->symbol)) {
      listed.push_back(identifier);
      // One very long name should not widen every row.
      nameWidth =
          std::clamp<size_t>(identifier->name.spelling.size(), nameWidth, 30);
    }
  std::ranges::sort(listed, NameOrder(), [](const Identifier *identifier) {
    return identifier->name.spelling;
  });

  // Each sheet reads down its columns.
  size_t columnCount = has(ListOption::Teletype) ? 3 : 5;
  if (nameWidth > significantLength)
    columnCount = 2;
  for (llvm::ArrayRef rest(listed); !rest.empty();) {
    auto entries = rest.take_front(columnCount * rowsPerPage);
    rest = rest.drop_front(entries.size());
    std::vector<std::string> rows(
        llvm::divideCeil(entries.size(), columnCount));
    for (size_t left = columnCount; !entries.empty(); --left) {
      size_t height = llvm::divideCeil(entries.size(), left);
      for (auto [row, entry] : llvm::zip(rows, entries.take_front(height)))
        row += padded(describe(*entry, nameWidth), nameWidth + 18);
      entries = entries.drop_front(height);
    }
    for (const std::string &row : rows)
      print(row);
  }
  print("");
}

void Listing::printSections(llvm::ArrayRef<Section> sections) {
  uint32_t sectionNumber = 0;
  for (const Section &section : sections)
    print(padded(section.name, significantLength) + '\t' +
          number(section.size) + "    " + octal(sectionNumber++, 3) + '\t' +
          '(' + section.attributes.text() + ')');
}

void Listing::setCrossReferencing(StringRef name, bool value) {
  if (value)
    excludedNames.erase(name.str());
  else
    excludedNames.insert(name.str());
}

void Listing::note(References &table, StringRef name, Use use) const {
  if (!withCrossReference || !isCrossReferencing ||
      excludedNames.contains(name))
    return;
  std::vector<Reference> &references = table[name.str()];
  Reference reference{page, sequence, use};
  if (!llvm::is_contained(llvm::ArrayRef(references).take_back(3), reference))
    references.push_back(reference);
}

void Listing::printReferences(const References &table, char pageLetter) {
  startTable("Cross reference table");
  pagePrefix = {pageLetter, '-'};
  sheet = 1;
  for (const auto &[name, references] : table) {
    std::string row = padded(name, significantLength);
    size_t column = 0;
    for (const Reference &reference : references) {
      if (column++ == referencesPerRow) {
        print(std::exchange(row, padded("", significantLength)));
        column = 1;
      }
      row += llvm::formatv("{0,4}-{1,-5}", reference.page,
                           std::to_string(reference.line) +
                               static_cast<char>(reference.use));
    }
    print(row);
  }
}

} // namespace fanfold::assembler

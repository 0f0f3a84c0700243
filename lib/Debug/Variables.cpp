// A source declares no variables, so their extent and layout are read from the
// labels and the lines around them.

#include "fanfold/Debug/Variables.h"

namespace fanfold {
namespace {

/// The line that defines a label says how its data is laid out.
DataLayout layoutAt(const Program &program, ProgramAddress place) {
  const LineEntry *entry = program.entryAt(place);
  Location at = entry ? program.location(entry->source) : Location();
  llvm::StringRef statement =
      llvm::StringRef(at.text).substr(std::max(at.column, 1U) - 1);
  if (statement.starts_with_insensitive(".ASCI"))
    return DataLayout::Text;
  return place.address % 2 != 0 || statement.starts_with_insensitive(".BYTE") ||
                 statement.starts_with_insensitive(".BLKB")
             ? DataLayout::Bytes
             : DataLayout::Words;
}

Variable variableAt(const Program &program, const ImageSymbol &symbol) {
  ProgramAddress place = program.placeOf(symbol);
  std::uint32_t end = symbol.value + 2U;
  for (const ImageSection &section : program.image().sections)
    if (!section.absolute && section.segment == symbol.segment &&
        AddressRange{section.address, section.size}.contains(symbol.value))
      end = section.address + section.size;
  const ImageSymbol *label = program.labelBefore(place);
  Word bytes = 1;
  for (ProgramAddress next(place.address + 1, place.segment);
       symbol.value + bytes < static_cast<int>(end) && next.address != 0 &&
       program.labelBefore(next) == label &&
       (next.address % 2 != 0 || !program.isCode(next));
       ++next.address)
    ++bytes;
  DataLayout layout = bytes == 1 ? DataLayout::Bytes : layoutAt(program, place);
  if (layout == DataLayout::Words)
    bytes &= ~1;
  return {symbol.name, &symbol, place, bytes, layout};
}

} // namespace

std::vector<Variable> findVariables(const Program &program) {
  std::multimap<llvm::StringRef, const ImageSymbol *> data;
  for (const ImageSymbol &symbol : program.image().symbols) {
    ProgramAddress place = program.placeOf(symbol);
    if (symbol.isLabel && !program.isCode(place) && !program.isSupplied(place))
      data.emplace(symbol.name, &symbol);
  }
  std::vector<Variable> variables;
  for (auto [name, symbol] : data) {
    variables.push_back(variableAt(program, *symbol));
    if (data.count(name) > 1)
      variables.back().name += " (" + symbol->module + ")";
  }
  return variables;
}

} // namespace fanfold

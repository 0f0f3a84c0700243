// The labels, assignments and macros of a file, or of the whole workspace.

#include "Features.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

using Kind = Unit::Name::Kind;

constexpr std::size_t maxWorkspaceSymbols = 1000;

enum class SymbolKind : std::uint8_t {
  Method = 6, ///< The nearest that the protocol has to a macro.
  Function = 12,
  Variable = 13,
  Constant = 14,
};

struct Entry {
  StringRef name;
  SymbolKind kind;
  Unit::Span span;
};

/// The first definition of each name, in order of place.
std::vector<Entry> entriesOf(const Unit &unit, std::uint32_t file) {
  std::map<std::uint32_t, bool> linesWithCode;
  for (const SourceIndex::Statement &statement : unit.index.statements)
    if (statement.file == file && statement.size != 0)
      linesWithCode.try_emplace(statement.line, statement.isCode);
  std::vector<Entry> entries;
  std::set<std::uint32_t> seen;
  for (const auto &[span, index, isDefinition] :
       unit.occurrencesIn(file, 1, UINT32_MAX)) {
    const Unit::Name &name = unit.index.names[index];
    if (!isDefinition || name.kind == Kind::LocalLabel ||
        !seen.insert(index).second)
      continue;
    SymbolKind kind =
        name.kind == Kind::Macro ? SymbolKind::Method : SymbolKind::Constant;
    if (auto next = linesWithCode.lower_bound(span.line);
        name.kind == Kind::Label)
      kind = next != linesWithCode.end() && next->second ? SymbolKind::Function
                                                         : SymbolKind::Variable;
    entries.push_back(
        {unit.lineText(file, span.line).substr(span.column, span.length), kind,
         span});
  }
  return entries;
}

json::Object information(const Workspace &workspace, const Unit &unit,
                         const Entry &entry) {
  return json::Object{
      {"name", entry.name.str()},
      {"kind", static_cast<int>(entry.kind)},
      {"location", workspace.documents.location(unit.rangeOf(entry.span))},
      {"containerName", unit.module.name}};
}

/// A routine or macro reaches to the last statement before the next entry.
json::Object extent(const Unit &unit, const Entry &entry,
                    std::uint32_t nextLine) {
  std::uint32_t file = entry.span.file;
  std::uint32_t last = entry.kind == SymbolKind::Constant
                           ? entry.span.line
                           : std::max(entry.span.line, nextLine - 1);
  while (last > entry.span.line && unit.statementSpan(file, last).length == 0)
    --last;
  auto length = static_cast<std::uint32_t>(unit.lineText(file, last).size());
  Range end = unit.rangeOf({file, last, 0, length});
  return rangeJson({unit.rangeOf(entry.span).line, 0}, {end.line, end.end});
}

/// Whether the letters of the query come in the name, in order.
bool matches(StringRef name, StringRef query) {
  for (char letter : query) {
    std::size_t at = name.find_insensitive(letter);
    if (at == StringRef::npos)
      return false;
    name = name.drop_front(at + 1);
  }
  return true;
}

} // namespace

json::Value outline(Workspace &workspace, const Cursor &cursor,
                    bool isHierarchical) {
  const Unit &unit = cursor.unit;
  std::vector<Entry> entries = entriesOf(unit, cursor.file);
  json::Array result;
  for (auto [index, entry] : llvm::enumerate(entries)) {
    std::uint32_t nextLine = index + 1 < entries.size()
                                 ? entries[index + 1].span.line
                                 : unit.lineCount(cursor.file) + 1;
    result.push_back(
        isHierarchical ? json::Object{{"name", entry.name.str()},
                                      {"kind", static_cast<int>(entry.kind)},
                                      {"range", extent(unit, entry, nextLine)},
                                      {"selectionRange",
                                       unit.rangeOf(entry.span).toJson()}}
                       : information(workspace, unit, entry));
  }
  return result;
}

json::Value workspaceSymbols(Workspace &workspace, StringRef query) {
  workspace.addAllFolders();
  json::Array result;
  std::set<std::pair<StringRef, std::pair<std::uint32_t, std::uint32_t>>> seen;
  for (const auto &[folder, project] : workspace.projects)
    for (const Unit *unit : project.units)
      for (auto [file, source] : llvm::enumerate(unit->index.files)) {
        if (workspace.isReadOnly(source.name))
          continue;
        for (const Entry &entry : entriesOf(*unit, file))
          if (result.size() < maxWorkspaceSymbols &&
              matches(entry.name, query) &&
              seen.insert({source.name, {entry.span.line, entry.span.column}})
                  .second)
            result.push_back(information(workspace, *unit, entry));
      }
  return result;
}

} // namespace fanfold::lsp

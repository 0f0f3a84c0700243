// The part of Program that goes from source lines to addresses, or needs the
// text of the source.

#include "fanfold/Debug/Program.h"
#include "fanfold/Support/Radix50.h"
#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"

#include <ranges>

namespace fanfold {
namespace {

/// Passes over the labels that begin a line, so that a caret stands under the
/// statement.
llvm::StringRef afterLabels(llvm::StringRef line) {
  for (line = line.ltrim();;) {
    llvm::StringRef rest = line.drop_while(isNameCharacter).ltrim();
    if (rest.size() == line.size() || !rest.starts_with(":"))
      return line;
    line = rest.ltrim(':').ltrim();
  }
}

} // namespace

llvm::ArrayRef<llvm::StringRef> Program::sourceText(std::uint32_t file) const {
  return textOf(file).lines;
}

Program::Text &Program::textOf(std::uint32_t file) const {
  auto [known, isNew] = texts.try_emplace(file);
  Text &kept = known->second;
  if (!isNew || !readSource)
    return kept;
  std::optional<llvm::StringRef> bytes = readSource(lines().files[file]);
  llvm::StringRef text = readSourceText(bytes.value_or(""), kept.storage);
  kept.hasChanged = bytes && lines().hasChanged(file, text);
  while (!text.empty()) {
    auto [line, rest] = text.split('\n');
    kept.lines.push_back(line.ltrim('\f').rtrim());
    text = rest;
  }
  return kept;
}

Program::LinePlaces Program::placesOfLine(SourceLine wanted) const {
  const LineTable &table = lines();
  // A file that is included twice, or in two modules, is in the table twice.
  using Copy = std::pair<std::uint32_t, std::uint32_t>;
  std::map<std::uint32_t, std::map<Copy, ProgramAddress>> byLine;
  for (const LineEntry &entry : table.entries) {
    if (!entry.isCode)
      continue;
    std::vector<SourceLine> sources = {entry.source};
    for (const MacroExpansion *expansion : table.macroChain(entry.source))
      sources.push_back(expansion->call);
    for (SourceLine source : sources)
      if (source.line >= wanted.line &&
          table.files[source.file] == table.files[wanted.file])
        byLine[source.line].try_emplace({source.expansion, source.file},
                                        placeOf(entry));
  }
  if (byLine.empty())
    return {};
  auto places = std::views::values(byLine.begin()->second);
  return {byLine.begin()->first, {places.begin(), places.end()}};
}

std::optional<ProgramAddress>
Program::findLocalLabel(llvm::StringRef name, ProgramAddress near) const {
  const LineEntry *entry = entryAt(near);
  if (!entry)
    return std::nullopt;
  name = name.ltrim('0');
  const LocalLabel *label = lines().findLabel(name, *entry);
  // Some dialects write these labels without the dollar.
  if (!label)
    label = lines().findLabel(name.rtrim('$'), *entry);
  if (!label)
    return std::nullopt;
  return ProgramAddress(label->address, overlayOrRoot(label->segment));
}

bool Program::hasChanged(std::uint32_t file) const {
  return textOf(file).hasChanged;
}

std::string Program::describeChange(std::uint32_t file) const {
  return lines().files[file] +
         " has changed since the program was built, so its line numbers may be "
         "wrong; build it again";
}

void Program::warnOfChangedSources(Diagnostics &diags) const {
  std::set<llvm::StringRef> seen;
  for (auto [file, path] : llvm::enumerate(lines().files))
    if (hasChanged(file) && seen.insert(path).second)
      diags.warning(sourceChangedWarning, inFile(programName),
                    describeChange(file));
}

Location Program::location(SourceLine source) const {
  Location at = lines().location(source);
  if (!source || source.line > sourceText(source.file).size() ||
      hasChanged(source.file))
    return at;
  llvm::StringRef text = sourceText(source.file)[source.line - 1];
  std::size_t start = text.size() - afterLabels(text).size();
  at.text = text.str();
  at.column = start + 1;
  at.length = text.substr(start).split(';').first.rtrim().size();
  return at;
}

Location Program::locate(ProgramAddress place) const {
  const LineEntry *entry = entryAt(place);
  return entry ? location(outsideLibraryMacros(entry->source))
               : inFile(programName);
}

/// A fault in a library macro such as .PRINT is reported at the macro's call.
SourceLine Program::outsideLibraryMacros(SourceLine source) const {
  for (const MacroExpansion *expansion : lines().macroChain(source)) {
    if (!isLibrary(source))
      break;
    source = expansion->call;
  }
  return source;
}

void Program::noteMacros(ProgramAddress place, Diagnostics &diags) const {
  const LineEntry *entry = entryAt(place);
  if (!entry)
    return;
  const SourceLine source = outsideLibraryMacros(entry->source);
  for (const MacroExpansion *expansion : lines().macroChain(source))
    diags.note(location(expansion->call),
               "in macro " + expansion->macro + ", called here");
  if (hasChanged(source.file) &&
      !std::exchange(textOf(source.file).wasChangeNoted, true))
    diags.note({}, describeChange(source.file));
}

} // namespace fanfold

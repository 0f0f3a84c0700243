// A library's text joins the set of sources, so that a message or the line
// table can point into it. As with DEC's librarian, whatever stands outside the
// definitions of a file is ignored.

#include "Dec/Macro/MacroLibraries.h"

#include "Source/Macro.h"

#include "fanfold/Object/ObjectLibrary.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

template <typename Action>
void forEachDefinition(MacroSource source, Action visit) {
  for (int depth = 0; !source.text.empty();) {
    MacroSource start = source;
    Line line;
    takeLine(source.text, source.before, line);
    Scanner scanner(line.text.begin(), NameSyntax::Long);
    Name operation = scanner.operatorName();
    if (depth == 0 && operation.key == nameKey(".MACRO"))
      visit(scanner.name().spelling.upper(), start);
    depth = std::max(0, depth + nestingChange(operation));
  }
}

} // namespace

void MacroLibraries::addOptions(const AssemblerOptions &options) {
  for (const std::string &path : options.macroLibraries)
    add(path, {});
  includeDirectories = options.includeDirectories;
  runtimeFolder = options.runtimeMacros;
}

void MacroLibraries::add(const std::string &path, const Location &from) {
  if (llvm::any_of(libraries,
                   [&](const Library &known) { return known.path == path; }))
    return;
  answers = {};
  Library &library =
      libraries.emplace_front(Library{path, search.isFolder(path)});
  std::optional<StringRef> bytes =
      library.isFolder ? std::nullopt : search.read(path, from);
  if (InputFile file{path, bytes.value_or("")}; isMacroLibrary(file.bytes()))
    library.members = readMacroLibrary(file, diags).value_or(MacroLibrary());
  else if (isObjectLibrary(file.bytes()))
    diags.error(inFile(path), "this is a library of object code, not of "
                              "macros; give it to ff-link");
  if (library.members)
    for (auto [index, member] : llvm::enumerate(library.members->macros))
      library.directory.try_emplace(member.name, index, std::nullopt);
}

void MacroLibraries::Definitions::add(const std::string &name,
                                      const MacroSource &source) {
  byName.try_emplace(name, source);
  bySixCharacters.try_emplace(name.substr(0, significantLength), source);
}

std::optional<MacroSource>
MacroLibraries::Definitions::find(const Name &name) const {
  const auto &table = name.isLong ? byName : bySixCharacters;
  auto found = table.find(
      name.spelling
          .take_front(name.isLong ? StringRef::npos : significantLength)
          .upper());
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

const MacroLibraries::Definitions &
MacroLibraries::definitionsIn(uint32_t file) {
  auto [entry, isNew] = definitions.try_emplace(file);
  if (isNew)
    forEachDefinition({sources[file].text, {file, 0}},
                      [&found = entry->second](const std::string &name,
                                               const MacroSource &source) {
                        found.add(name, source);
                      });
  return entry->second;
}

std::optional<MacroSource> MacroLibraries::findInFile(const std::string &path,
                                                      const Name &name) {
  std::optional<uint32_t> file = search.readSource(path, {});
  return file ? definitionsIn(*file).find(name) : std::nullopt;
}

/// Looks in NAME.mac. A leading dot would hide the file, so it can be left off.
std::optional<MacroSource> MacroLibraries::findInOwnFile(StringRef folder,
                                                         const Name &name) {
  for (StringRef stem : {name.spelling, name.spelling.ltrim('.')})
    if (std::optional<std::string> path =
            search.findIn(folder, (stem + ".mac").str());
        path && !search.isFolder(*path))
      if (std::optional<MacroSource> found = findInFile(*path, name))
        return found;
  return std::nullopt;
}

std::optional<MacroSource> MacroLibraries::findInFolder(StringRef folder,
                                                        const Name &name) {
  if (std::optional<MacroSource> found = findInOwnFile(folder, name))
    return found;
  FolderSearch &seen = folders[folder];
  const std::vector<std::string> &files = search.namesIn(folder);
  std::string key = name.spelling.take_front(significantLength).upper();
  for (size_t tried = 0;;) {
    if (auto entry = seen.definingFiles.find(key);
        entry != seen.definingFiles.end())
      for (; tried < entry->second.size(); ++tried)
        if (std::optional<MacroSource> found =
                findInFile(entry->second[tried], name))
          return found;
    if (seen.filesSeen == files.size())
      return std::nullopt;
    lookAt(folder, files[seen.filesSeen++], seen);
  }
}

void MacroLibraries::lookAt(StringRef folder, StringRef file,
                            FolderSearch &seen) {
  std::optional<std::string> path = file.ends_with_insensitive(".mac")
                                        ? search.findIn(folder, file)
                                        : std::nullopt;
  if (!path)
    return;
  std::string text = search.peek(*path);
  std::ranges::replace(text, '\f', '\n');
  forEachDefinition(
      {text, {}}, [&](const std::string &name, const MacroSource & /*source*/) {
        seen.definingFiles[name.substr(0, significantLength)].push_back(*path);
      });
}

std::optional<MacroSource> MacroLibraries::findInLibrary(Library &library,
                                                         const Name &name) {
  if (library.isFolder)
    return findInFolder(library.path, name);
  if (!library.members)
    return findInFile(library.path, name);
  auto entry = library.directory.find(
      name.spelling.take_front(significantLength).upper());
  if (entry == library.directory.end())
    return std::nullopt;
  auto &[index, file] = entry->second;
  const LibraryMacro &member = library.members->macros[index];
  if (!file)
    file = sources.add(library.path + "(" + member.name + ")", member.text);
  // It goes by the directory's name, whatever its first definition is called.
  std::optional<MacroSource> first;
  for (const auto &[spelling, source] : definitionsIn(*file).byName)
    if (!first || source.text.size() > first->text.size())
      first = source;
  return first;
}

std::optional<MacroSource> MacroLibraries::findAnywhere(const Name &name,
                                                        bool isExplicit) {
  for (Library &library : libraries)
    if (std::optional<MacroSource> found = findInLibrary(library, name))
      return found;
  if (!isExplicit)
    return findSystemMacro(name);
  for (const std::string &folder : includeDirectories)
    if (std::optional<MacroSource> found = findInOwnFile(folder, name))
      return found;
  if (runtimeFolder.empty())
    return std::nullopt;
  // The request .PRINT must not have print.mac read, which holds PRINT.
  std::optional<MacroSource> found = name.spelling.starts_with(".")
                                         ? std::nullopt
                                         : findInOwnFile(runtimeFolder, name);
  found = found ? found : findSystemMacro(name);
  return found ? found : findInFolder(runtimeFolder, name);
}

std::optional<MacroSource> MacroLibraries::findSystemMacro(const Name &name) {
  return runtimeFolder.empty() ? std::nullopt
                               : findInFolder(runtimeFolder + "/rt11", name);
}

std::optional<MacroSource> MacroLibraries::find(const Name &name,
                                                bool isExplicit) {
  auto [entry, isNew] = answers[isExplicit].try_emplace(name.spelling);
  if (isNew)
    entry->second = findAnywhere(name, isExplicit);
  return entry->second;
}

std::vector<std::string> MacroLibraries::knownNames() const {
  std::set<std::string> names;
  auto addKeys = [&names](const auto &table) {
    for (StringRef name : table.keys())
      names.emplace(name);
  };
  for (const Library &library : libraries)
    addKeys(library.directory);
  for (const auto &[file, found] : definitions)
    addKeys(found.byName);
  for (const auto &[path, folder] : folders)
    addKeys(folder.definingFiles);
  return {names.begin(), names.end()};
}

} // namespace fanfold::assembler

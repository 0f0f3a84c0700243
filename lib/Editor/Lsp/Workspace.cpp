// A file belongs to a project that already reads it, as an included file in a
// subfolder does; else to the nearest project file above it; else to its
// folder.

#include "Workspace.h"

#include "fanfold/Driver/Project.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;
using llvm::StringRef;

namespace fanfold::lsp {
namespace {

// A root can be a home folder, which must not all be searched.
constexpr unsigned maxFolderDepth = 4;
constexpr unsigned maxFolders = 500;

} // namespace

Unit::Span Cursor::word() const {
  StringRef all = text();
  std::size_t begin = byte;
  while (begin > 0 && isNameCharacter(all[begin - 1]))
    --begin;
  return {file, line, static_cast<std::uint32_t>(begin),
          static_cast<std::uint32_t>(
              all.substr(begin).take_while(isNameCharacter).size())};
}

bool Cursor::isAtOperator() const {
  Unit::Span span = word();
  StringRef before = text().take_front(span.column).rtrim();
  StringRef after = text().substr(span.column + span.length).ltrim();
  return (before.empty() || (before.ends_with(":") &&
                             before.find_first_of(";=") == StringRef::npos)) &&
         !after.starts_with(":") && !after.starts_with("=");
}

const Unit::Occurrence *Cursor::occurrence() const {
  for (const Unit::Occurrence &found : unit.occurrencesIn(file, line, line))
    if (isIn(found.span))
      return &found;
  return nullptr;
}

const SourceIndex::Inclusion *Cursor::inclusion() const {
  for (const SourceIndex::Inclusion &found : unit.index.inclusions)
    if (isIn(found.span))
      return &found;
  return nullptr;
}

std::string Workspace::projectFolderOf(StringRef file) {
  StringRef own = path::parent_path(file);
  for (StringRef folder = own; !folder.empty();
       folder = path::parent_path(folder))
    if (documents.files().exists(pathFrom(folder, projectFileName)))
      return folder.str();
  return own.str();
}

Project &Workspace::projectAt(const std::string &folder) {
  auto [entry, isNew] = projects.try_emplace(folder, folder, documents, host);
  if (isNew)
    entry->second.update();
  return entry->second;
}

bool Workspace::isRead(StringRef file) const {
  return llvm::any_of(projects, [&](const auto &entry) {
    return entry.second.unitReading(file);
  });
}

bool Workspace::update() {
  bool hasBuilt = false;
  std::size_t known = projects.size();
  for (auto &[folder, project] : projects)
    hasBuilt |= project.update();
  for (const std::string &root : roots)
    projectAt(projectFolderOf(pathFrom(root, projectFileName)));
  for (const auto &[file, document] : documents.all()) {
    if (isRead(file) || isReadOnly(file))
      continue;
    Project &project = projectAt(projectFolderOf(file));
    if (!project.unitReading(file) && file != project.projectFile)
      project.addLoneSource(file);
  }
  return hasBuilt || projects.size() != known;
}

void Workspace::addFoldersUnder(const std::string &folder, unsigned depth,
                                unsigned &budget) {
  std::set<std::string> subfolders;
  std::error_code error;
  for (auto entry = documents.files().dir_begin(folder, error);
       !error && entry != llvm::vfs::directory_iterator();
       entry.increment(error)) {
    StringRef name = entry->path();
    if (path::filename(name).starts_with("."))
      continue;
    if (entry->type() == llvm::sys::fs::file_type::directory_file)
      subfolders.insert(name.str());
    else if (hasSourceExtension(name) && !isRead(name) &&
             !isReadOnly(name.str()))
      projectAt(projectFolderOf(name));
  }
  for (const std::string &subfolder : subfolders)
    if (depth < maxFolderDepth && budget != 0)
      addFoldersUnder(subfolder, depth + 1, --budget);
}

void Workspace::addAllFolders() {
  unsigned budget = maxFolders;
  for (const std::string &root : roots)
    addFoldersUnder(root, 0, budget);
}

bool Workspace::isReadOnly(const std::string &file) {
  return file.starts_with(normalPath(host.runtimeDirectory) + '/') ||
         !documents.files().exists(file);
}

std::optional<Cursor> Workspace::cursorAt(const std::string &file,
                                          Position position) const {
  const Project *owner = nullptr;
  for (const auto &[folder, project] : projects)
    if (const Unit *unit = project.unitReading(file);
        unit && (!owner || unit->path == file))
      owner = &project;
  if (!owner)
    return std::nullopt;
  const Unit &unit = *owner->unitReading(file);
  std::uint32_t index = *unit.findFile(file);
  Unit::Span at = unit.spanAt(index, position);
  return Cursor{*owner, unit, index, at.line, at.column};
}

} // namespace fanfold::lsp

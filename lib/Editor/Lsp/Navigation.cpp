// Names of different units are one thing if the linker joins them, as globals,
// or if some place in the text is both, as in a file that both units include.

#include "Features.h"

#include "fanfold/Editor/Framing.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

using Kind = Unit::Name::Kind;
using Place = std::tuple<StringRef, std::uint32_t, std::uint32_t>;

/// A name that only skipped lines have may well be another module's.
bool isShared(const Unit::Name &name) {
  return name.isGlobal || name.kind == Kind::Undefined;
}

struct Candidate {
  UnitName name;
  std::vector<Place> places{};
  bool isTaken = false;
};

/// All the names that are spelt alike and in the same name space.
std::vector<Candidate> candidatesFor(const Project &project,
                                     const Unit::Name &wanted) {
  std::vector<Candidate> candidates;
  for (const Unit *unit : project.units) {
    std::map<std::uint32_t, std::size_t> slots;
    for (auto [index, name] : llvm::enumerate(unit->index.names))
      if (name.name == wanted.name &&
          (name.kind == Kind::Macro) == (wanted.kind == Kind::Macro)) {
        slots[index] = candidates.size();
        candidates.push_back({{unit, static_cast<std::uint32_t>(index)}});
      }
    if (!slots.empty())
      for (const auto &[span, name, isDefinition] : unit->index.occurrences)
        if (auto slot = slots.find(name); slot != slots.end())
          candidates[slot->second].places.emplace_back(unit->pathOf(span),
                                                       span.line, span.column);
  }
  return candidates;
}

} // namespace

std::vector<UnitName> sameNames(const Project &project, UnitName start) {
  std::vector<Candidate> candidates = candidatesFor(project, start.name());
  std::vector<UnitName> names;
  std::set<Place> places;
  std::set<const Unit *> linked;
  for (std::size_t before = SIZE_MAX; before != names.size();) {
    before = names.size();
    for (Candidate &candidate : candidates) {
      const UnitName &name = candidate.name;
      if (candidate.isTaken ||
          (name != start &&
           !(isShared(name.name()) && linked.contains(name.unit)) &&
           llvm::none_of(candidate.places,
                         [&](const Place &at) { return places.contains(at); })))
        continue;
      candidate.isTaken = true;
      names.push_back(name);
      places.insert(candidate.places.begin(), candidate.places.end());
      if (isShared(name.name()))
        for (const Unit *peer : project.peersOf(*name.unit))
          linked.insert(peer);
    }
  }
  return names;
}

std::map<Range, bool> placesOf(llvm::ArrayRef<UnitName> names) {
  std::map<const Unit *, std::set<std::uint32_t>> byUnit;
  for (const auto &[unit, index] : names)
    byUnit[unit].insert(index);
  std::map<Range, bool> places;
  for (const auto &[unit, wanted] : byUnit)
    for (const auto &[span, name, isDefinition] : unit->index.occurrences)
      if (wanted.contains(name))
        places[unit->rangeOf(span)] |= isDefinition;
  return places;
}

UnitName definingName(const Project &project, UnitName start) {
  if (start.name().kind != Kind::Undefined)
    return start;
  for (const Unit *unit : project.peersOf(*start.unit))
    for (auto [index, name] : llvm::enumerate(unit->index.names))
      if (name.isGlobal && name.kind != Kind::Undefined &&
          name.name == start.name().name)
        return {unit, static_cast<std::uint32_t>(index)};
  return start;
}

std::map<Range, StringRef> placesOf(const Project &project,
                                    const SourceIndex::Inclusion &inclusion) {
  std::map<Range, StringRef> places;
  for (const Unit *unit : project.units)
    for (const auto &[span, path] : unit->index.inclusions)
      if (normalPath(path) == normalPath(inclusion.path))
        places[unit->rangeOf(span)] = unit->lineText(span.file, span.line)
                                          .substr(span.column, span.length);
  return places;
}

/// A shared module belongs to several, of which the first that can run is
/// taken.
json::Value programOf(Workspace &workspace, const Cursor &cursor) {
  const Project &project = cursor.project;
  const Program *program = project.programOf(cursor.unit);
  const std::string &path = cursor.unit.index.files[cursor.file].name;
  for (const Program &other : project.programs)
    if (program && project.targets[program->target].isLibrary &&
        llvm::any_of(other.units,
                     [&](const auto &unit) { return unit->findFile(path); }))
      program = &other;
  if (!program)
    return json::Object{{"cwd", toUtf8(project.folder)},
                        {"inputs", {toUtf8(cursor.unit.path)}},
                        {"args", json::Array()}};
  json::Array inputs;
  json::Array args;
  if (workspace.documents.files().exists(project.projectFile))
    inputs.push_back(toUtf8(project.projectFile));
  else
    for (const std::string &input : program->inputs)
      inputs.push_back(toUtf8(input));
  if (const std::string &target = project.targets[program->target].target;
      !target.empty())
    args.push_back("--target=" + toUtf8(target));
  return json::Object{
      {"cwd", toUtf8(project.folder)},
      {"inputs", std::move(inputs)},
      {"args", std::move(args)},
      {"output", toUtf8(project.targets[program->target].output)}};
}

json::Value definition(Workspace &workspace, const Cursor &cursor) {
  std::set<Range> places;
  if (const SourceIndex::Inclusion *inclusion = cursor.inclusion())
    places.insert({normalPath(inclusion->path)});
  if (const Unit::Occurrence *occurrence = cursor.occurrence()) {
    auto [unit, index] =
        definingName(cursor.project, {&cursor.unit, occurrence->name});
    for (const Unit::Span &span : unit->definitionsOf(index))
      places.insert(unit->rangeOf(span));
  }
  json::Array result;
  for (const Range &range : places)
    if (workspace.documents.files().exists(range.path))
      result.push_back(workspace.documents.location(range));
  return result;
}

json::Value references(Workspace &workspace, const Cursor &cursor,
                       bool withDefinitions) {
  json::Array result;
  if (const SourceIndex::Inclusion *inclusion = cursor.inclusion())
    for (const auto &[range, spelling] : placesOf(cursor.project, *inclusion))
      result.push_back(workspace.documents.location(range));
  if (const Unit::Occurrence *occurrence = cursor.occurrence())
    for (const auto &[range, isDefinition] :
         placesOf(sameNames(cursor.project, {&cursor.unit, occurrence->name})))
      if ((withDefinitions || !isDefinition) &&
          workspace.documents.files().exists(range.path))
        result.push_back(workspace.documents.location(range));
  return result;
}

} // namespace fanfold::lsp

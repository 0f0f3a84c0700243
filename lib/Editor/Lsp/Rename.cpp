// A rename either leaves the program meaning what it did, or is refused with
// the reason.

#include "Features.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;
using llvm::StringRef;

namespace fanfold::lsp {
namespace {

using Kind = Unit::Name::Kind;
using Refusal = std::optional<std::string>;

llvm::Error refuse(const llvm::Twine &reason) {
  return llvm::createStringError(reason);
}

Refusal checkOwnership(Workspace &workspace, const std::string &name,
                       const std::map<Range, bool> &places) {
  for (const auto &[range, isDefinition] : places)
    if (workspace.isReadOnly(range.path))
      return name + " belongs to " + range.path +
             ", which is not the project's to change";
  if (llvm::none_of(places, [](const auto &place) { return place.second; }))
    return "no source of the project spells out a definition of " + name;
  return std::nullopt;
}

Refusal checkSpelling(const UnitName &name, StringRef newName) {
  Dialect dialect = name.unit->index.dialect;
  if (name.name().kind == Kind::LocalLabel && dialect != Dialect::Dec) {
    if (newName.empty() || !llvm::all_of(newName, isNameCharacter) ||
        !llvm::isDigit(newName.front()))
      return "a local label's name starts with a digit";
  } else if (name.name().kind == Kind::LocalLabel) {
    Word number = 0;
    if (!newName.consume_back("$") || newName.getAsInteger(10, number) ||
        number == 0)
      return "a local label's name runs from 1$ to 65535$";
  } else if (!isSymbolName(newName) ||
             (newName.contains('_') && dialect == Dialect::Dec &&
              !name.unit->index.hasLongNames)) {
    return "a name is made of letters, digits, '$' and '.', and does not start "
           "with a digit";
  }
  return std::nullopt;
}

bool isReserved(StringRef key, bool isMacro) {
  return findInstruction(key) ||
         llvm::any_of(
             directiveHelp(),
             [&](const DirectiveHelp &directive) {
               return StringRef(directive.name).take_front(significantLength) ==
                      key;
             }) ||
         (!isMacro &&
          llvm::is_contained({"R0", "R1", "R2", "R3", "R4", "R5", "SP", "PC"},
                             key));
}

Refusal checkClash(const Project &project, const UnitName &renamed,
                   StringRef newName) {
  const Unit::Name &name = renamed.name();
  bool isLocal = name.kind == Kind::LocalLabel;
  bool isMacro = name.kind == Kind::Macro;
  std::string key = isLocal ? newName.ltrim('0').str()
                    : renamed.unit->index.dialect == Dialect::Gnu
                        ? newName.str()
                        : newName.upper();
  if (!isLocal && !renamed.unit->index.hasLongNames)
    key.resize(std::min(key.size(), significantLength));
  if (key == name.name)
    return std::nullopt;
  if (isReserved(key, isMacro))
    return key + " is an instruction, directive or register";
  for (const Unit *unit : project.peersOf(*renamed.unit))
    for (const Unit::Name &other : unit->index.names)
      if (other.name == key && (other.kind == Kind::Macro) == isMacro &&
          other.block == name.block &&
          (unit == renamed.unit || (name.isGlobal && other.isGlobal)))
        return key + " is already a name in module " + unit->module.name +
               (key.size() < newName.size() && !isLocal
                    ? ", as only six characters count"
                    : "");
  return std::nullopt;
}

/// A library or object that a program links may have been made from this
/// source, and the program's calls would not follow the rename.
Refusal checkBuiltElsewhere(const Workspace &workspace, const Project &own,
                            const UnitName &renamed) {
  const std::string &wanted = renamed.name().name;
  if (!renamed.name().isGlobal ||
      llvm::any_of(own.programs, [&](const Program &program) {
        return program.image && program.image->hasStart() &&
               llvm::any_of(program.units, [&](const auto &unit) {
                 return unit->path == renamed.unit->path;
               });
      }))
    return std::nullopt;
  auto defines = [&](const std::shared_ptr<const Unit> &unit) {
    return llvm::any_of(unit->index.names, [&](const Unit::Name &name) {
      return name.isGlobal && name.kind != Kind::Undefined &&
             name.name == wanted;
    });
  };
  for (const auto &[folder, project] : workspace.projects)
    for (const Program &program : project.programs)
      if (program.globals.contains(wanted) &&
          llvm::none_of(program.units, defines))
        return program.inputs.front() + " takes " + wanted +
               " from a library or object, which may be made from this source; "
               "make that library a target of the project file";
  return std::nullopt;
}

std::map<std::string, json::Array> editsByUri(const Workspace &workspace,
                                              const Edits &edits) {
  std::map<std::string, json::Array> result;
  for (const auto &[range, text] : edits)
    result[workspace.documents.uriOf(range.path)].push_back(
        textEdit(range, text));
  return result;
}

llvm::Expected<json::Value> renameName(Workspace &workspace,
                                       const Project &project, UnitName start,
                                       StringRef newName) {
  std::vector<UnitName> names = sameNames(project, start);
  std::map<Range, bool> places = placesOf(names);
  Refusal refusal = checkOwnership(workspace, start.name().name, places);
  for (const UnitName &name : names) {
    refusal = refusal ? refusal : checkSpelling(name, newName);
    refusal = refusal ? refusal : checkClash(project, name, newName);
  }
  Edits edits;
  for (const auto &[range, isDefinition] : places)
    edits[range] = newName;
  workspace.addAllFolders();
  refusal = refusal ? refusal : checkBuiltElsewhere(workspace, project, start);
  refusal = refusal ? refusal : tryEdits(workspace, edits);
  if (refusal)
    return refuse(*refusal);
  json::Object changes;
  for (auto &[uri, list] : editsByUri(workspace, edits))
    changes[uri] = std::move(list);
  return json::Object{{"changes", std::move(changes)}};
}

/// What follows the device and the folders.
StringRef lastPart(StringRef spelling) {
  return spelling.substr(spelling.find_last_of("/:]>") + 1);
}

/// The file keeps its folder, and its extension if the new name has none.
llvm::Expected<json::Value> renameFile(Workspace &workspace,
                                       const Project &project,
                                       const SourceIndex::Inclusion &inclusion,
                                       StringRef newName) {
  newName = lastPart(newName);
  if (newName.empty() || !llvm::all_of(newName, [](char c) {
        return llvm::isAlnum(c) || StringRef("._-$").contains(c);
      }))
    return refuse(
        "give the file a name of letters, digits, '.', '_', '-' and '$'");
  std::string from = normalPath(inclusion.path);
  llvm::SmallString<128> to(path::parent_path(from));
  path::append(to,
               newName +
                   (path::has_extension(newName) ? "" : path::extension(from)));
  if (workspace.isReadOnly(from))
    return refuse(from + " is not the project's to change");
  if (workspace.documents.files().exists(to))
    return refuse(to + " already exists");

  Edits edits;
  for (const auto &[range, spelling] : placesOf(project, inclusion)) {
    StringRef old = lastPart(spelling);
    edits[range] =
        spelling.drop_back(old.size()).str() +
        (path::has_extension(old) ? path::filename(to) : newName).str();
  }
  json::Array changes;
  for (auto &[uri, list] : editsByUri(workspace, edits))
    changes.push_back(json::Object{
        {"textDocument", json::Object{{"uri", uri}, {"version", nullptr}}},
        {"edits", std::move(list)}});
  changes.push_back(json::Object{{"kind", "rename"},
                                 {"oldUri", workspace.documents.uriOf(from)},
                                 {"newUri", uriOfPath(to)}});
  return json::Object{{"documentChanges", std::move(changes)}};
}

} // namespace

llvm::Expected<json::Value> prepareRename(Workspace &workspace,
                                          const Cursor &cursor) {
  if (const SourceIndex::Inclusion *inclusion = cursor.inclusion())
    return cursor.unit.rangeOf(inclusion->span).toJson();
  const Unit::Occurrence *occurrence = cursor.occurrence();
  if (!occurrence)
    return nullptr;
  UnitName name{&cursor.unit, occurrence->name};
  if (Refusal refusal =
          checkOwnership(workspace, name.name().name,
                         placesOf(sameNames(cursor.project, name))))
    return refuse(*refusal);
  return cursor.unit.rangeOf(occurrence->span).toJson();
}

llvm::Expected<json::Value> rename(Workspace &workspace, const Cursor &cursor,
                                   StringRef newName) {
  if (const SourceIndex::Inclusion *inclusion = cursor.inclusion())
    return renameFile(workspace, cursor.project, *inclusion, newName);
  if (const Unit::Occurrence *occurrence = cursor.occurrence())
    return renameName(workspace, cursor.project,
                      {&cursor.unit, occurrence->name}, newName);
  return refuse("there is no symbol, macro or file name here");
}

} // namespace fanfold::lsp

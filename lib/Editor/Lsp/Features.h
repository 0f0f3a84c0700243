// The requests that ask about a place in a file. Each returns its result as the
// protocol has it.
#pragma once

#include "Workspace.h"

namespace fanfold::lsp {

// Navigation.cpp

/// A name of one unit.
struct UnitName {
  const Unit *unit;
  std::uint32_t index;

  const Unit::Name &name() const { return unit->index.names[index]; }
  bool operator==(const UnitName &) const = default;
};

/// The names in all units that are the same thing as this one, which is first.
std::vector<UnitName> sameNames(const Project &project, UnitName start);
/// Where they are written, and whether each place defines them.
std::map<Range, bool> placesOf(llvm::ArrayRef<UnitName> names);
/// The one that gives the name its meaning: itself, or another module's global.
UnitName definingName(const Project &project, UnitName start);
/// Each place that names the same file, with the text that does.
std::map<Range, llvm::StringRef>
placesOf(const Project &project, const SourceIndex::Inclusion &inclusion);

/// The program that the file belongs to, as the arguments of a launch.
json::Value programOf(Workspace &workspace, const Cursor &cursor);
json::Value definition(Workspace &workspace, const Cursor &cursor);
json::Value references(Workspace &workspace, const Cursor &cursor,
                       bool withDefinitions);

// Rename.cpp

llvm::Expected<json::Value> prepareRename(Workspace &workspace,
                                          const Cursor &cursor);
llvm::Expected<json::Value> rename(Workspace &workspace, const Cursor &cursor,
                                   llvm::StringRef newName);

// RenameTrial.cpp

using Edits = std::map<Range, std::string>;
/// Says how the edits would change a program, if they would.
std::optional<std::string> tryEdits(Workspace &workspace, const Edits &edits);

// Signature.cpp and Folding.cpp

json::Value signatureHelp(const Cursor &cursor);
json::Value foldingRanges(const Cursor &cursor);

// Hover.cpp

json::Value hover(const Cursor &cursor);

// Completion.cpp

json::Value completion(const Cursor &cursor);

// Outline.cpp

json::Value outline(Workspace &workspace, const Cursor &cursor,
                    bool isHierarchical);
json::Value workspaceSymbols(Workspace &workspace, llvm::StringRef query);

// InstructionHelp.cpp

struct InstructionHelp {
  std::string meaning;
  std::string conditionCodes;
};

const Instruction *findInstruction(llvm::StringRef mnemonic);
InstructionHelp helpFor(const Instruction &instruction);
/// "src,dst" and the like.
llvm::StringRef operandsOf(const Instruction &instruction);

} // namespace fanfold::lsp

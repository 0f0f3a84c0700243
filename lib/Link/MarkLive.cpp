// --gc-sections. The unit is one module's part of a section. The start address,
// absolute text and whatever --keep names are live, and so is all that a live
// part's RLD entries refer to. A part can also be reached by its position: it
// has no label, or live code runs into it, or it lies in a table that live
// labels mark out. The search is breadth first, so the reason that
// the map gives for each part is the shortest.
#include "ModuleText.h"
#include "Steps.h"
#include "fanfold/Link/Messages.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace fanfold {
namespace {

using PartId = std::pair<const CopiedModule *, EsdId>;

const EsdEntry &entryOf(PartId part) {
  return *part.first->slots[part.second].entry;
}

/// An empty part costs nothing, and its labels often mark the ends of a table.
bool canBeDropped(const EsdEntry &entry) {
  return entry.type == EsdType::SD && entry.attributes.relocatable &&
         entry.value != 0 && entry.name != virtualSegmentName;
}

/// Whether the part's first byte has a name. DEC's objects leave out local
/// symbols, so there a global anywhere in the part counts.
bool isLabelled(PartId part) {
  const Module &module = part.first->module;
  bool hasLocals = !module.lines.entries.empty();
  auto names = [&](EsdId id, std::uint32_t offset) {
    return id == part.second && (offset == 0 || !hasLocals);
  };
  return llvm::any_of(module.esd,
                      [&](const EsdEntry &entry) {
                        return entry.type == EsdType::LD &&
                               names(entry.id, entry.value);
                      }) ||
         llvm::any_of(module.locals, [&](const LocalSymbol &local) {
           return names(local.segment, local.value);
         });
}

/// Whether the part ends in an instruction after which execution goes on. A
/// trap at the end is taken for a request to exit.
bool runsOffTheEnd(PartId part) {
  const Module &module = part.first->module;
  const LineEntry *last =
      module.lines.find(entryOf(part).value - 1, part.second);
  if (!last || !last->isCode)
    return false;
  FlowKind flow = FlowKind::Illegal;
  ModuleText(module).forEachInstruction(
      *last,
      [&](const FetchedInstruction &instruction) { flow = instruction.flow; });
  return fallsThrough(flow) && flow != FlowKind::Trap;
}

class Marker {
public:
  Marker(Layout &layout, Diagnostics &diags);

  void markStart(const LinkOptions &options);
  void markKept(llvm::StringRef name);
  void markIncluded(const std::string &name) {
    mark(findEntry(layout.gest, name), "named by --undefined " + name);
  }
  void markRoutines();
  void markUnlabelled();
  void propagate();
  void sweep();

private:
  void followReferences();
  void markTables();
  void mark(PartId part, const llvm::Twine &reason);
  void mark(const Global *global, const llvm::Twine &reason);
  std::string describe(PartId part) const {
    return displayName(entryOf(part).name).str() + " of " +
           part.first->module.name;
  }

  Layout &layout;
  Diagnostics &diags;
  llvm::StringMap<std::vector<PartId>> partsByName;
  llvm::DenseMap<PartId, std::vector<EsdId>> references;
  llvm::DenseMap<PartId, std::string> reasons;
  std::deque<PartId> work;
  llvm::DenseSet<const Global *> used;
  /// The relocatable parts, in the order that they will have in memory.
  std::vector<PartId> order;
  /// For each of them, the next one that is not empty.
  llvm::DenseMap<PartId, PartId> following;
};

Marker::Marker(Layout &layout, Diagnostics &diags)
    : layout(layout), diags(diags) {
  for (const auto &copy : layout.copyFile) {
    copy->forEachReference([&](const CopiedModule::Reference &use) {
      references[{copy.get(), use.txt.segment}].push_back(use.id);
    });
    for (const EsdEntry &entry : copy->module.esd)
      if (entry.type == EsdType::SD) {
        partsByName[entry.name].emplace_back(copy.get(), entry.id);
        if (entry.name == absoluteSegmentName)
          mark({copy.get(), entry.id}, "is absolute");
        else if (entry.attributes.relocatable)
          order.emplace_back(copy.get(), entry.id);
      }
  }
  llvm::StringMap<std::size_t> sectionNumbers;
  std::multimap<std::pair<SegmentId, std::size_t>, PartId> sorted;
  for (PartId part : order) {
    std::size_t number =
        sectionNumbers.try_emplace(entryOf(part).name, sectionNumbers.size())
            .first->second;
    sorted.insert({{part.first->segment, number}, part});
  }
  llvm::copy(llvm::make_second_range(sorted), order.begin());
  PartId next{};
  for (PartId part : llvm::reverse(order)) {
    if (next.first && next.first->segment == part.first->segment)
      following[part] = next;
    if (canBeDropped(entryOf(part)))
      next = part;
  }
}

void Marker::mark(PartId part, const llvm::Twine &reason) {
  if (part.second == absoluteId || reasons.contains(part))
    return;
  reasons[part] = reason.str();
  work.push_back(part);
}

void Marker::mark(const Global *global, const llvm::Twine &reason) {
  used.insert(global);
  if (global && global->owner)
    mark({global->owner, global->entry->id}, reason);
}

void Marker::markStart(const LinkOptions &options) {
  const CopiedModule *first = findStartModule(layout);
  if (options.entryAddress && options.keep.empty())
    diags.error({}, "--gc-sections cannot tell which section will lie at the "
                    "address given to --entry; give it a name, or use --keep");
  else if (layout.entry)
    mark({layout.entry->owner, layout.entry->id}, "holds the start address");
  else if (first)
    mark({first, first->module.end.segment}, "holds the start address");
  else if (options.keep.empty() &&
           llvm::none_of(work, [&](PartId p) { return references.count(p); }))
    diags.error({}, "--gc-sections would drop everything, as the program has "
                    "no start address; give one, or name what is to stay with "
                    "--keep");
}

void Marker::markKept(llvm::StringRef name) {
  std::string reason = "named by --keep " + name.str();
  const Global *global = findEntry(layout.gest, name);
  mark(global, reason);
  for (const std::string &spelling : spellingsOf(name)) {
    auto parts = partsByName.find(spelling == displayName("") ? "" : spelling);
    if (parts == partsByName.end())
      continue;
    for (PartId part : parts->second)
      mark(part, reason);
    return;
  }
  if (global)
    return;
  SpellingSuggester suggester(name);
  for (llvm::StringRef section : partsByName.keys())
    suggester.consider(section);
  for (const auto &candidate : layout.gest.globals)
    if (candidate->defined)
      suggester.consider(candidate->name);
  diags.error({}, "--keep names " + name +
                      ", but no module has such a section or global" +
                      suggester.hint());
}

void Marker::markRoutines() {
  for (llvm::StringRef name :
       {routine::overlayHandler, routine::romStartUp, routine::relocator})
    mark(layout.gest.findGlobal(name), "added by the linker");
}

/// A reference from anywhere shows a label that the object has left out.
void Marker::markUnlabelled() {
  llvm::DenseSet<PartId> referred;
  for (const auto &[user, ids] : references)
    for (EsdId id : ids)
      if (id != user.second)
        referred.insert({user.first, id});
  for (PartId part : order)
    if (canBeDropped(entryOf(part)) && !referred.contains(part) &&
        !isLabelled(part))
      mark(part, "has no label, so only its position can reach it");
}

/// An empty part that is referred to marks a position. Two such marks enclose a
/// table, and a single one heads the section that follows it.
void Marker::markTables() {
  auto isMark = [&](PartId part) {
    return entryOf(part).value == 0 && reasons.contains(part);
  };
  auto first = llvm::find_if(order, isMark);
  if (first == order.end() || !following.contains(*first))
    return;
  auto end = llvm::find_if(llvm::reverse(order), isMark).base();
  llvm::StringRef headed = entryOf(following.lookup(*first)).name;
  bool isSingle = end == first + 1;
  for (PartId part : llvm::make_range(first, isSingle ? order.end() : end))
    if (canBeDropped(entryOf(part)) &&
        (!isSingle || entryOf(part).name == headed))
      mark(part, "follows the label in " + describe(*first));
}

void Marker::propagate() {
  while (!work.empty()) {
    followReferences();
    markTables();
  }
}

void Marker::followReferences() {
  for (; !work.empty(); work.pop_front()) {
    PartId part = work.front();
    std::string user = describe(part);
    for (EsdId id : references.lookup(part)) {
      const Global *global = part.first->slots[id].global;
      if (global)
        mark(global, global->name + " is used by " + user);
      else
        mark({part.first, id}, "used by " + user);
    }
    if (following.contains(part) && runsOffTheEnd(part))
      mark(following.lookup(part), user + " runs into it");
    // The parts of an overlaid section are the same bytes.
    const EsdEntry &entry = entryOf(part);
    if (entry.attributes.overlaid && entry.attributes.relocatable)
      for (PartId other : std::exchange(partsByName[entry.name], {}))
        mark(other, "shares its memory with " + user);
  }
}

void Marker::sweep() {
  for (const auto &copy : layout.copyFile)
    for (const EsdEntry &entry : copy->module.esd)
      if (canBeDropped(entry)) {
        std::string reason = reasons.lookup({copy.get(), entry.id});
        copy->slots[entry.id].dropped = reason.empty();
        layout.liveness.push_back({copy.get(), &entry, std::move(reason)});
      }
  for (const auto &global : layout.gest.globals)
    global->dropped = global->owner
                          ? global->owner->slots[global->entry->id].dropped
                          : !global->defined && !used.contains(global.get());
}

} // namespace

void markLive(Layout &layout, const LinkOptions &options, Diagnostics &diags) {
  Marker marker(layout, diags);
  marker.markStart(options);
  for (const std::string &name : options.keep)
    marker.markKept(name);
  for (const std::string &name : options.undefined)
    marker.markIncluded(name);
  marker.markRoutines();
  marker.propagate();
  marker.markUnlabelled();
  marker.propagate();
  marker.sweep();
}

} // namespace fanfold

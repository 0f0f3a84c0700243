// Where the program starts, if that is not left to the modules' END records.
#include "Steps.h"
#include "fanfold/Link/Messages.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

ModuleAddress addressOf(const Global &global) {
  if (!global.owner)
    return {.offset = global.value};
  return {global.owner, global.entry->id,
          static_cast<Word>(global.entry->value)};
}

/// The symbols, none of them global, that the name means.
std::vector<ModuleAddress> findLocals(const Layout &layout,
                                      const std::string &symbol) {
  std::vector<ModuleAddress> found;
  auto collect = [&](llvm::StringRef name) {
    for (const auto &copy : layout.copyFile)
      for (const LocalSymbol &local : copy->module.locals)
        if (local.name == name && (found.empty() || copy->loadedFor.empty()))
          found.push_back({copy.get(), local.segment, local.value});
  };
  for (const std::string &name : spellingsOf(symbol))
    if (found.empty())
      collect(name);
  if (found.empty())
    collect("_" + symbol);
  return found;
}

std::optional<ModuleAddress>
findLabel(const Layout &layout, const std::string &symbol, Diagnostics &diags) {
  if (const Global *global = findEntry(layout.gest, symbol))
    return addressOf(*global);
  std::vector<ModuleAddress> locals = findLocals(layout, symbol);
  if (locals.size() == 1)
    return locals.front();
  if (!locals.empty()) {
    diags.error(
        {},
        "--entry names " + symbol + ", which both " + locals[0].owner->file +
            " and " + locals[1].owner->file +
            " have as a label of their own; make the one that is meant global");
    return std::nullopt;
  }
  SpellingSuggester suggester(symbol);
  for (const auto &global : layout.gest.globals)
    if (global->defined)
      suggester.consider(global->name);
  for (const auto &copy : layout.copyFile)
    for (const LocalSymbol &local : copy->module.locals)
      suggester.consider(local.name);
  diags.error({}, "--entry names " + symbol +
                      ", but no module defines such a label" +
                      (suggester.best().empty()
                           ? "; DEC's objects keep only those that are global"
                           : suggester.hint()));
  return std::nullopt;
}

/// GNU's programs start at a label named start.
std::optional<ModuleAddress> findGnuStart(const Layout &layout) {
  for (llvm::StringRef name : {"start", "_start"})
    for (const auto &copy : layout.copyFile) {
      if (!copy->module.hasCNames())
        continue;
      if (const Global *global = layout.gest.findGlobal(name);
          global && global->owner == copy.get())
        return addressOf(*global);
      for (const LocalSymbol &local : copy->module.locals)
        if (local.name == name && local.segment != absoluteId)
          return ModuleAddress{copy.get(), local.segment, local.value};
    }
  return std::nullopt;
}

/// Whether the source has set its own location, as with ". = 1000".
bool placesItself(const CopiedModule &copy) {
  const std::vector<LineEntry> &lines = copy.module.lines.entries;
  return !copy.module.hasCNames() && !lines.empty() &&
         (lines.front().address != 0 ||
          llvm::any_of(lines, [&](const LineEntry &line) {
            return line.isCode &&
                   copy.slots[line.segment].entry->name == absoluteSegmentName;
          }));
}

/// Course work is assembled at 1000 and started there by hand; with no
/// instruction there, it starts at its first. Any other module of MACRO-11 that
/// names no start is taken for a collection of routines.
std::optional<ModuleAddress> assumeStart(const Layout &layout) {
  if (std::optional<ModuleAddress> start = findGnuStart(layout))
    return start;
  std::optional<ModuleAddress> first;
  for (const auto &copy : layout.copyFile) {
    bool isPlaced = placesItself(*copy);
    if (!copy->loadedFor.empty() || copy->segment != rootSegment ||
        (!isPlaced && !copy->module.hasCNames()))
      continue;
    for (const LineEntry &line : copy->module.lines.entries) {
      ModuleAddress here{copy.get(), line.segment, line.address};
      if (line.isCode && isPlaced && line.address == defaultIpla)
        return here;
      if (line.isCode && !first)
        first = here;
    }
  }
  return first;
}

void warnOfSeveralStarts(const Layout &layout, Diagnostics &diags) {
  const CopiedModule *first = findStartModule(layout);
  auto placeOfStart = [](const CopiedModule &copy) {
    return TextPlaces().find(copy, copy.module.end.segment,
                             copy.module.end.offset);
  };
  for (const auto &copy : layout.copyFile) {
    const EndRecord &end = copy->module.end;
    if (copy.get() == first || end.offset % 2 != 0 || !copy->loadedFor.empty())
      continue;
    diags.warning(warning::severalStarts,
                  end.segment == absoluteId ? inFile(copy->file)
                                            : placeOfStart(*copy).location,
                  copy->file +
                      " names a start, but the program starts at that of " +
                      first->file +
                      ", which comes first; leave the label off one .END, or "
                      "choose with --entry");
  }
}

} // namespace

void Resolver::chooseEntry() {
  if (options.entryAddress) {
    layout.entry = {.offset = *options.entryAddress};
  } else if (!options.entrySymbol.empty()) {
    if (!hasFailed)
      layout.entry = findLabel(layout, options.entrySymbol, diags);
  } else if (findStartModule(layout)) {
    warnOfSeveralStarts(layout, diags);
  } else if (options.assumesStart &&
             llvm::all_of(layout.copyFile, [](const auto &copy) {
               return copy->module.end == EndRecord{};
             })) {
    layout.entry = assumeStart(layout);
  }
}

} // namespace fanfold

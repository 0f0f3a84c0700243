// Chooses the modules of the program. Every object joins the copy file; then
// each library gives the members that define what is still missing. No address
// is known yet, and nothing but ESDs is read.
#include "Steps.h"
#include "fanfold/Link/Messages.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

constexpr llvm::StringLiteral virtualSizeName = "$VIRSZ";

bool definesLabel(const Module &module, llvm::StringRef name) {
  return llvm::any_of(module.esd, [&](const EsdEntry &entry) {
    return entry.type == EsdType::LD && entry.name == name;
  });
}

void keepOnlyMissingLabels(Module &module, const Gest &gest) {
  std::erase_if(module.esd, [&](const EsdEntry &entry) {
    const Global *global = gest.findGlobal(entry.name);
    return entry.type == EsdType::LD && !(global && global->isMissing());
  });
}

bool isRoutineOfRoot(const Global &global) {
  const EsdEntry *part = global.owner->slots[global.entry->id].entry;
  return part && part->attributes.relocatable &&
         part->name != virtualSegmentName &&
         global.owner->segment == rootSegment;
}

} // namespace

void Resolver::resolve(LinkInputs &inputs) {
  for (unsigned region : inputs.overlayRegions)
    layout.segments.push_back(
        {.storage = Segment::Storage::Overlay, .region = region});
  if (layout.hasOverlays()) {
    defineConstant(routine::regionsBegin, 0);
    defineConstant(routine::regionsEnd, 0);
  }
  for (LinkInputs::Object &object : inputs.objects)
    addModule(
        {std::move(object.module), std::move(object.file), object.segment});
  for (llvm::StringRef name : supportRoutines())
    need(layout.gest.global(name));
  for (const ObjectLibrary &library : inputs.libraries)
    searchLibrary(library);
  searchForCNames(inputs.libraries);
  searchLastResort(inputs);
  defineCommons();
  if (options.passes == Passes::OneWithImports)
    for (const Global *import : missingGlobals())
      defineConstant(import->name, 0);
  else
    forgetUnusedGnuNames();
  chooseEntry();
  if (layout.copyFile.empty() && options.entrySymbol.empty() && !hasFailed)
    diags.error({}, "there is nothing to link: a library gives only what an "
                    "object, --entry or --undefined needs, so name one");
}

CopiedModule &Resolver::addModule(CopiedModule module) {
  CopiedModule &copy = *layout.copyFile.emplace_back(
      std::make_unique<CopiedModule>(std::move(module)));
  hasCNames |= copy.module.hasCNames();
  copy.slots.resize(1 +
                    llvm::count_if(copy.module.esd, [](const EsdEntry &entry) {
                      return entry.type != EsdType::LD;
                    }));
  for (const EsdEntry &entry : copy.module.esd) {
    if (entry.type != EsdType::LD)
      copy.slots[entry.id].entry = &entry;
    if (entry.type == EsdType::ER) {
      enterReference(copy, entry);
    } else if (entry.type == EsdType::LD) {
      Global &global = layout.gest.global(entry.name);
      if (!std::exchange(global.defined, true)) {
        global.owner = &copy;
        global.entry = &entry;
      }
    } else if (entry.name == virtualSegmentName) {
      Word total = layout.gest.global(virtualSizeName).value;
      defineConstant(virtualSizeName, total + entry.value);
    }
  }
  if (options.observer)
    options.observer->moduleCopied(copy);
  return copy;
}

void Resolver::need(Global &global) {
  if (!std::exchange(global.needed, true))
    needed.push_back(&global);
}

void Resolver::enterReference(CopiedModule &copy, const EsdEntry &entry) {
  Global &global = layout.gest.global(entry.name);
  copy.slots[entry.id].global = &global;
  if (global.referrers.empty() || global.referrers.back() != &copy)
    global.referrers.push_back(&copy);
  global.commonSize = std::max(global.commonSize, entry.value);
  if (!entry.weak)
    need(global);
}

/// The routines that the options call for, and that no module refers to.
std::vector<llvm::StringRef> Resolver::supportRoutines() const {
  std::vector<llvm::StringRef> names;
  if (layout.hasOverlays())
    names.push_back(routine::overlayHandler);
  if (const auto *rom = options.placement.as<RomPlacement>(); rom && rom->ram)
    names.push_back(routine::romStartUp);
  if (options.placement.as<RelocatablePlacement>())
    names.push_back(routine::relocator);
  const Global *main = hasCNames ? layout.gest.findGlobal("_main") : nullptr;
  if (main && main->defined && !findStartModule(layout) &&
      !options.entryAddress && options.entrySymbol.empty())
    names.push_back(routine::cStartUp);
  return names;
}

/// LINK takes the members that /INCLUDE names first, and in the order given.
void Resolver::includeMembers(const ObjectLibrary &library) {
  for (const std::string &symbol : options.undefined)
    for (const std::string &name : spellingsOf(symbol))
      if (!findEntry(layout.gest, symbol))
        loadMembers(library, {{name, nullptr}});
}

/// Works in rounds: each loads, in file order, the members that define what is
/// missing, and the next looks only at what those have added to the needs.
void Resolver::searchLibrary(const ObjectLibrary &library) {
  searched.push_back(&library);
  std::size_t firstMember = layout.copyFile.size();
  includeMembers(library);
  Needs round;
  std::vector<std::string> named = options.keep;
  named.push_back(options.entrySymbol);
  for (const std::string &symbol : named)
    if (!symbol.empty() && !findEntry(layout.gest, symbol))
      for (const std::string &name : spellingsOf(symbol))
        round.emplace_back(name, nullptr);
  std::size_t next = 0;
  do {
    for (; next < needed.size(); ++next)
      if (!needed[next]->defined)
        round.emplace_back(needed[next]->name, needed[next]);
    loadMembers(library, std::exchange(round, {}));
  } while (next < needed.size());

  // With overlays LINK goes over the members once more, in file order.
  if (layout.hasOverlays()) {
    llvm::DenseMap<const CopiedModule *, const Byte *> starts;
    for (const auto &[start, copy] : loaded)
      starts[copy] = start;
    std::sort(layout.copyFile.begin() + firstMember, layout.copyFile.end(),
              [&](const auto &a, const auto &b) {
                return starts.lookup(a.get()) < starts.lookup(b.get());
              });
  }
}

/// Each need is a name to look for, and the global that it is to satisfy, which
/// is null if an option names it. Returns whether any member was added.
bool Resolver::loadMembers(const ObjectLibrary &library, const Needs &needs) {
  struct Choice {
    LibraryMember member;
    llvm::SmallVector<const Needs::value_type *> reasons;
  };
  std::map<const Byte *, Choice> round;
  for (const auto &need : needs)
    if (std::optional<LibraryMember> member =
            library.directory->find(need.first);
        member &&
        (member->isSelective || !loaded.contains(member->bytes.data()))) {
      Choice &choice = round[member->bytes.data()];
      choice.member = std::move(*member);
      choice.reasons.push_back(&need);
    }
  std::size_t before = layout.copyFile.size();
  for (auto &[start, choice] : round) {
    std::optional<Module> module =
        library.load(choice.member, diags, options.checksums);
    if (!module) {
      hasFailed = true;
      loaded[start] = nullptr;
      continue;
    }
    // A common symbol takes a member only for a real definition.
    const auto *reason = llvm::find_if(choice.reasons, [&](const auto *need) {
      return !need->second || need->second->commonSize == 0 ||
             definesLabel(*module, need->first);
    });
    if (reason == choice.reasons.end())
      continue;
    const auto &[name, global] = **reason;
    if (choice.member.isSelective) {
      keepOnlyMissingLabels(*module, layout.gest);
      if (!definesLabel(*module, name))
        continue;
    }
    loaded[start] = &addModule(
        {std::move(*module), library.label(choice.member), rootSegment, name,
         global && !global->referrers.empty() ? global->referrers.front()
                                              : nullptr});
  }
  return layout.copyFile.size() != before;
}

/// Whatever the program's own modules define, under either language's spelling,
/// comes before a member of this library.
void Resolver::searchRuntime(const ObjectLibrary &runtime,
                             std::size_t firstNeed) {
  searched.push_back(&runtime);
  for (bool hasGrown = true; hasGrown;) {
    matchCNames();
    Needs round;
    if (!options.entrySymbol.empty() &&
        !findEntry(layout.gest, options.entrySymbol))
      for (const std::string &name : spellingsOf(options.entrySymbol))
        round.emplace_back(name, nullptr);
    for (const Global *global : llvm::drop_begin(needed, firstNeed))
      if (global->isMissing())
        round.emplace_back(global->name, global);
    hasGrown = loadMembers(runtime, round) ||
               (hasCNames && loadForCNames(runtime, firstNeed));
  }
}

/// If undefined globals are to be let through, only the linker's own needs are
/// met from Fanfold's library.
void Resolver::searchLastResort(LinkInputs &inputs) {
  std::size_t firstNeed = 0;
  if (options.allowUndefined || options.passes == Passes::OneWithImports)
    firstNeed = needed.size();
  if (!options.undefined.empty() && inputs.openRuntime)
    if (std::optional<ObjectLibrary> runtime = inputs.openRuntime())
      includeMembers(*runtime);
  std::vector<llvm::StringRef> routines = supportRoutines();
  for (llvm::StringRef name : routines) {
    needed.push_back(&layout.gest.global(name));
    needed.back()->needed = true;
  }
  if (inputs.openRuntime && llvm::any_of(llvm::drop_begin(needed, firstNeed),
                                         std::mem_fn(&Global::isMissing)))
    if (std::optional<ObjectLibrary> runtime = inputs.openRuntime())
      searchRuntime(inputs.libraries.emplace_back(std::move(*runtime)),
                    firstNeed);
  for (llvm::StringRef name : routines) {
    Global &global = layout.gest.global(name);
    if (!global.owner)
      diags.error({}, "the routine " + name +
                          " is needed from Fanfold's library, fanfold.a11, "
                          "which is missing or out of date; install it again");
    else if (!isRoutineOfRoot(global))
      diags.error(placeOf(*global.owner, *global.entry).location,
                  "the linker needs " + name +
                      " to be a routine in a relocatable section of the root; "
                      "give this global another name");
    global.defined = true;
  }
}

/// To GNU ld, a name that is declared and never used need not be defined.
void Resolver::forgetUnusedGnuNames() {
  if (!hasCNames || missingGlobals().empty())
    return;
  llvm::DenseSet<const Global *> used;
  for (const auto &copy : layout.copyFile)
    if (copy->module.hasCNames())
      copy->forEachReference([&](const CopiedModule::Reference &use) {
        used.insert(copy->slots[use.id].global);
      });
    else
      for (const CopiedModule::Slot &slot : copy->slots)
        used.insert(slot.global);
  for (Global *global : needed)
    if (global->isMissing() && !global->referrers.empty())
      global->dropped = !used.contains(global);
}

void Resolver::defineConstant(llvm::StringRef name, Word value) {
  Global &global = layout.gest.global(name);
  global.defined = true;
  global.value = value;
}

std::vector<const Global *> Resolver::missingGlobals() const {
  std::vector<const Global *> missing;
  for (const Global *global : needed)
    if (global->isMissing())
      missing.push_back(global);
  return missing;
}

void Resolver::reportMissing() const {
  if (hasFailed)
    return;
  reportMissingGlobals(layout, missingGlobals(), searched, options, diags);
  for (const std::string &symbol : options.undefined) {
    if (findEntry(layout.gest, symbol))
      continue;
    std::string what =
        "--undefined names " + symbol + ", but no module or library defines it";
    if (options.allowUndefined)
      diags.warning(warning::undefinedGlobal, {}, what);
    else
      diags.error({}, what);
  }
}

} // namespace fanfold

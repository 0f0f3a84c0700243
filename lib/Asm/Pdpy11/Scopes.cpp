// Every pass numbers the scopes alike, so a name keeps its value from one pass
// to the next. That is how it can be used before its definition.

#include "Pdpy11/Scopes.h"

using llvm::StringRef;

namespace fanfold::assembler::pdpy11 {

void Scopes::startPass() {
  scopeCount = 0;
  file = {};
  for (const auto &[name, value] : llvm::reverse(as.options.definitions))
    if (!isVariable(name))
      assign(name, {value}, true);
}

void Scopes::endPass() {
  for (const auto &[shared, entry] : exported) {
    Symbol &symbol = entry->identifier->symbol;
    symbol.isGlobal = symbol.isDefined() && symbol.place.line != 0;
  }
}

Scopes::FileScope Scopes::enterFile() {
  as.names.startLocalBlock();
  ++scopeCount;
  return std::exchange(file, {scopeCount, scopeCount});
}

void Scopes::leaveFile(FileScope outer) {
  as.names.startLocalBlock();
  file = std::move(outer);
}

Identifier &Scopes::sharedEntry(StringRef name) const {
  if (name.size() > significantLength)
    return as.names[Name::spelt(name)];
  uint64_t key = 0;
  for (char c : name)
    key = key << 8 | static_cast<uint8_t>(toUpper(c));
  return as.names[{name, key}];
}

Scopes::Entry *Scopes::findIn(uint32_t scope, const Identifier &shared) {
  if (shared.firstEntry == 0)
    return nullptr;
  Entry &first = entries[shared.firstEntry - 1];
  return first.scope == scope ? &first : byScope.lookup({&shared, scope});
}

const Scopes::Entry *Scopes::lookup(StringRef name) {
  const Identifier &shared = sharedEntry(name);
  const Entry *own = findIn(scopeOf(name), shared);
  return own ? own : exported.lookup(&shared);
}

std::optional<int64_t> Scopes::find(StringRef name) {
  const Entry *entry = lookup(name);
  if (!entry || !entry->identifier->symbol.isDefined())
    return std::nullopt;
  return entry->value;
}

bool Scopes::isVariable(StringRef name) {
  const Entry *entry = lookup(name);
  return entry && entry->identifier->symbol.isAssigned &&
         as.symbols.isCurrent(entry->identifier->symbol);
}

void Scopes::reportUndefined(StringRef name, const Entry *entry) {
  const Identifier &shared = sharedEntry(name);
  if (entry || shared.firstEntry == 0)
    as.symbols.noteUse(entry ? *entry->identifier : shared, name, Use::Read);
  auto other = as.report.wantsError()
                   ? std::ranges::find(entries, &shared, &Entry::shared)
                   : entries.end();
  if (isDigit(name.front())) {
    as.report.error(Flag::Undefined, name,
                    "there is no local label " + name +
                        " between the ordinary labels around this line");
  } else if (entry && entry->identifier->symbol.isAssigned) {
    as.report.error(Flag::Undefined, name,
                    name + " has no value, because it depends on itself or on "
                           "a name that is not defined");
  } else if (other != entries.end() && other->identifier->symbol.isDefined()) {
    if (as.report.error(Flag::Undefined, name,
                        name + " belongs to another file; export it there "
                               "with .extern, '::' or '=='"))
      as.report.note(other->identifier->symbol.place, name,
                     "it is defined here");
  } else {
    as.report.misspelling(Flag::Undefined, name, name + " is not defined",
                          as.symbols.suggest(name));
  }
}

Number Scopes::valueOf(StringRef name, Use use) {
  const Entry *entry = lookup(name);
  if (!entry || !entry->identifier->symbol.isDefined()) {
    if (as.isFinalPass)
      reportUndefined(name, entry);
    return unknownNumber;
  }
  const Symbol &symbol = entry->identifier->symbol;
  if (as.isFinalPass)
    as.symbols.noteUse(*entry->identifier, name, use);
  return {entry->value, true, !as.symbols.isCurrent(symbol),
          symbol.value.isAddress};
}

Scopes::Entry &Scopes::ownEntry(StringRef name) {
  Identifier &shared = sharedEntry(name);
  uint32_t scope = scopeOf(name);
  if (Entry *known = findIn(scope, shared))
    return *known;
  // Earlier lines of this file have taken it for another file's.
  as.needsSettling |= exported.contains(&shared);
  Entry &entry = entries.emplace_back(Entry{&shared, &shared, scope});
  if (shared.firstEntry == 0) {
    shared.firstEntry = static_cast<uint32_t>(entries.size());
  } else {
    entry.identifier = &as.names.makeNamesake(shared);
    byScope[{&shared, scope}] = &entry;
  }
  entry.identifier->symbol.isLocal = isDigit(name.front());
  return entry;
}

void Scopes::exportEntry(Entry &entry, StringRef range) {
  auto [known, isNew] = exported.try_emplace(entry.shared, &entry);
  if (known->second != &entry &&
      as.report.error(Flag::Multiple, range,
                      entry.shared->name.spelling +
                          " is exported twice; if its file is included "
                          "twice, start that with .once"))
    as.report.note(known->second->identifier->symbol.place, range,
                   "the other definition is here");
}

/// Returns null after an error.
Scopes::Entry *Scopes::define(StringRef name, bool isExported) {
  Entry &entry = ownEntry(name);
  const Symbol &symbol = entry.identifier->symbol;
  if (as.isFinalPass)
    as.symbols.noteUse(*entry.identifier, name, Use::Defined);
  if (as.symbols.isCurrent(symbol)) {
    if (as.report.error(Flag::Multiple, name,
                        name + " is defined twice; in this dialect a name has "
                               "one value"))
      as.report.note(symbol.place, name, "the other definition is here");
    return nullptr;
  }
  if (symbol.isLocal && isExported)
    as.report.syntaxError(name, "a local label cannot be exported");
  else if (!symbol.isLocal && (isExported || file.exportsAll))
    exportEntry(entry, name);
  else if (!symbol.isLocal)
    file.defined.push_back(&entry);
  return &entry;
}

void Scopes::defineLabel(StringRef name, bool isExported) {
  if (!isDigit(name.front())) {
    file.block = ++scopeCount;
    as.names.startLocalBlock();
  }
  if (Entry *entry = define(name, isExported)) {
    hasAddresses = true;
    as.symbols.defineLabel(*entry->identifier, name);
    entry->value = entry->identifier->symbol.value.offset;
  }
}

void Scopes::assign(StringRef name, const Number &number, bool isExported) {
  Entry *entry = define(name, isExported);
  if (!entry)
    return;
  as.needsSettling |= number.isEarly;
  entry->value = number.value;
  Value value = Value::fromWide(static_cast<int32_t>(number.value));
  value.isAddress = number.isAddress;
  as.symbols.assign(*entry->identifier, name,
                    number.isKnown ? value : undefinedValue, false);
}

void Scopes::exportName(StringRef name) {
  Entry &entry = ownEntry(name);
  if (as.isFinalPass)
    as.symbols.noteUse(*entry.identifier, name, Use::Read);
  exportEntry(entry, name);
}

void Scopes::exportAll() {
  file.exportsAll = true;
  for (Entry *entry : std::exchange(file.defined, {}))
    exportEntry(*entry, {});
}

} // namespace fanfold::assembler::pdpy11

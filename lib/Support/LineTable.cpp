#include "fanfold/Support/LineTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace fanfold {

std::uint32_t hashSource(llvm::StringRef text) {
  return std::max(static_cast<std::uint32_t>(llvm::xxHash64(text)), 1U);
}

bool LineTable::hasChanged(std::uint32_t file, llvm::StringRef text) const {
  return file < hashes.size() && hashes[file] != 0 &&
         hashes[file] != hashSource(text);
}

const LocalLabel *LineTable::findLabel(llvm::StringRef name,
                                       const LineEntry &entry) const {
  auto found = llvm::find_if(labels, [&](const LocalLabel &label) {
    return label.block == entry.block && name.equals_insensitive(label.name);
  });
  return found == labels.end() ? nullptr : &*found;
}

const LineEntry *LineTable::find(Word address, std::uint32_t segment) const {
  for (const LineEntry &entry : llvm::reverse(entries))
    if (entry.segment == segment && address >= entry.address &&
        address - entry.address < entry.size)
      return &entry;
  return nullptr;
}

std::vector<const MacroExpansion *>
LineTable::macroChain(SourceLine source) const {
  std::vector<const MacroExpansion *> chain;
  while (source.expansion != 0) {
    chain.push_back(&expansions[source.expansion - 1]);
    source = chain.back()->call;
  }
  return chain;
}

SourceLine LineTable::outermost(SourceLine source) const {
  while (source.expansion != 0)
    source = expansions[source.expansion - 1].call;
  return source;
}

Location LineTable::location(SourceLine source) const {
  return source ? Location{files[source.file], source.line} : Location{};
}

bool LineTable::contains(SourceLine source) const {
  return (!source || source.file < files.size()) &&
         source.expansion <= expansions.size();
}

void LineTable::append(
    const LineTable &module,
    llvm::function_ref<bool(std::uint32_t &, Word &)> place) {
  auto fileBase = static_cast<std::uint32_t>(files.size());
  auto expansionBase = static_cast<std::uint32_t>(expansions.size());
  std::uint32_t blockBase =
      1 + std::max(entries.empty() ? 0 : entries.back().block,
                   labels.empty() ? 0 : labels.back().block);
  auto renumber = [&](SourceLine source) {
    source.file += fileBase;
    if (source.expansion != 0)
      source.expansion += expansionBase;
    return source;
  };
  llvm::append_range(files, module.files);
  llvm::append_range(hashes, module.hashes);
  hashes.resize(files.size());
  for (const MacroExpansion &expansion : module.expansions)
    expansions.push_back({expansion.macro, renumber(expansion.call)});
  for (LineEntry entry : module.entries) {
    entry.source = renumber(entry.source);
    entry.block += blockBase;
    if (place(entry.segment, entry.address))
      entries.push_back(entry);
  }
  for (LocalLabel label : module.labels) {
    label.block += blockBase;
    if (place(label.segment, label.address))
      labels.push_back(std::move(label));
  }
}

void writeSourceLine(ByteWriter &out, SourceLine source) {
  out.number(source.file);
  out.number(source.line);
  out.number(source.expansion);
}

SourceLine readSourceLine(ByteReader &in) {
  return {in.number(), in.number(), in.number()};
}

void writeLineTable(ByteWriter &out, const LineTable &table) {
  out.number(table.files.size());
  for (const std::string &file : table.files)
    out.string(file);
  out.number(table.expansions.size());
  for (const MacroExpansion &expansion : table.expansions) {
    out.string(expansion.macro);
    writeSourceLine(out, expansion.call);
  }
  out.number(table.entries.size());
  for (const LineEntry &entry : table.entries) {
    out.number(entry.segment);
    out.word(entry.address);
    out.number(entry.size * 2U + entry.isCode);
    writeSourceLine(out, entry.source);
  }
  // Version 2 only appends, so a reader of version 1 can stop here.
  for (const LineEntry &entry : table.entries)
    out.number(entry.block % (1U << 31) * 2 + entry.isWords);
  out.number(table.labels.size());
  for (const LocalLabel &label : table.labels) {
    out.string(label.name);
    out.number(label.block);
    out.number(label.segment);
    out.word(label.address);
  }
  out.number(table.hashes.size());
  for (std::uint32_t hash : table.hashes)
    out.number(hash);
}

LineTable readLineTable(ByteReader &in, unsigned version) {
  LineTable table;
  // Checking against the table so far also rules out a cycle of expansions.
  auto readKnownLine = [&] {
    SourceLine source = readSourceLine(in);
    if (!table.contains(source))
      in.fail();
    return source;
  };
  for (std::uint32_t n = in.count(); n != 0 && !in.failed(); --n)
    table.files.emplace_back(in.string());
  for (std::uint32_t n = in.count(); n != 0 && !in.failed(); --n)
    table.expansions.push_back({in.string().str(), readKnownLine()});
  for (std::uint32_t n = in.count(); n != 0 && !in.failed(); --n) {
    LineEntry entry{in.number(), in.word(), 0, {}};
    std::uint32_t sizeAndKind = in.number();
    entry.size = static_cast<Word>(sizeAndKind / 2);
    entry.isCode = (sizeAndKind & 1) != 0;
    entry.source = readKnownLine();
    table.entries.push_back(entry);
  }
  if (version != 1) {
    for (LineEntry &entry : table.entries) {
      std::uint32_t blockAndKind = in.number();
      entry.block = blockAndKind / 2;
      entry.isWords = blockAndKind % 2 != 0;
    }
    for (std::uint32_t n = in.count(); n != 0 && !in.failed(); --n)
      table.labels.push_back(
          {in.string().str(), in.number(), in.number(), in.word()});
    for (std::uint32_t n = in.count(); n != 0 && !in.failed(); --n)
      table.hashes.push_back(in.number());
  }
  return in.failed() ? LineTable{} : table;
}

} // namespace fanfold

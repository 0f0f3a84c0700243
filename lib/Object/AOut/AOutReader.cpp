// An a.out object is assembled as if its text began at 0, with its data and bss
// after that. Each relocated word holds its value in that layout, which gives
// the addend of an RLD entry once the space's own address is taken off.
//
// The bss becomes text of zeros: C expects it cleared, and no operating system
// is there to do it.
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Object/AOut.h"
#include "fanfold/Support/Octal.h"

#include "llvm/Support/MathExtras.h"

#include <map>

namespace fanfold::aout {
namespace {

/// A relocation word: this bit, three that name the space, and for an external
/// the number of its symbol.
constexpr Word pcRelativeFlag = 1;
constexpr unsigned externalKind = 4;
constexpr unsigned symbolShift = 4;

constexpr EsdId textId = 1;
constexpr EsdId dataId = 2;
constexpr EsdId bssId = 3;

struct Target {
  EsdId id = absoluteId;
  Word offset = 0;
};

class ModuleReader {
public:
  ModuleReader(const File &file, llvm::StringRef fileName, Diagnostics &diags)
      : file(file), fileName(fileName), diags(diags) {}

  std::optional<Module> read(llvm::StringRef name) {
    module.name = name;
    declareSection(textSection, file.text.size(), {.readOnly = true});
    declareSection(dataSection, file.data.size(), {.data = true});
    declareSection(bssSection, file.bssSize, {.data = true});
    for (const Symbol &symbol : file.symbols)
      if (!declareSymbol(symbol))
        return std::nullopt;
    if (!readText(textId, file.text) || !readText(dataId, file.data))
      return std::nullopt;
    restoreReferencesToData();
    readLines();
    if (file.bssSize != 0)
      module.txt.push_back({bssId, 0, Bytes(file.bssSize)});
    return std::move(module);
  }

private:
  void declareSection(llvm::StringRef name, std::size_t size,
                      SegmentAttributes attributes);
  bool declareSymbol(const Symbol &symbol);
  bool readText(EsdId id, ByteView bytes);
  bool readRelocation(Word code, Word address, Word value, RldEntry &entry);
  void restoreReferencesToData();
  void readLines();
  Word addressOf(EsdId id) const;
  bool refuse(const llvm::Twine &message) const;

  const File &file;
  llvm::StringRef fileName;
  Diagnostics &diags;
  Module module;
  EsdId lastId = absoluteId;
  /// What each entry of the symbol table stands for, if it can be referred to.
  std::vector<std::optional<Target>> targets;
};

bool ModuleReader::refuse(const llvm::Twine &message) const {
  diags.error(inFile(fileName),
              message + "; the a.out is cut short or damaged");
  return false;
}

Word ModuleReader::addressOf(EsdId id) const {
  return (id > textId ? file.text.size() : 0) +
         (id > dataId ? file.data.size() : 0);
}

/// The linker packs data by the byte, and the next module's must be even.
void ModuleReader::declareSection(llvm::StringRef name, std::size_t size,
                                  SegmentAttributes attributes) {
  module.esd.push_back({EsdType::SD, name.str(), ++lastId,
                        static_cast<std::uint32_t>(llvm::alignTo(size, 2)),
                        attributes});
}

bool ModuleReader::declareSymbol(const Symbol &symbol) {
  std::optional<Target> &target = targets.emplace_back();
  if (symbol.space == Space::Other)
    return true;
  if (symbol.name.empty())
    return refuse("symbol " + llvm::Twine(targets.size() - 1) + " has no name");
  if (symbol.space == Space::Undefined) {
    module.esd.push_back(
        {EsdType::ER, symbol.name.str(), ++lastId, symbol.value});
    target = {lastId, 0};
    return true;
  }
  EsdId id = static_cast<EsdId>(symbol.space) - 1;
  target = {id, static_cast<Word>(symbol.value - addressOf(id))};
  if (symbol.external)
    module.esd.push_back({EsdType::LD, symbol.name.str(), id, target->offset});
  else if (!symbol.namesFile())
    module.locals.push_back({symbol.name.str(), id, target->offset});
  return true;
}

bool ModuleReader::readText(EsdId id, ByteView bytes) {
  if (bytes.empty())
    return true;
  TxtRecord &txt = module.txt.emplace_back(TxtRecord{id, 0, bytes.vec()});
  ByteReader codes(file.relocations);
  codes.skip(addressOf(id));
  for (ByteReader in(bytes); in.remaining() >= 2;) {
    auto at = static_cast<Word>(in.offset());
    Word value = in.word();
    Word code = codes.word();
    if (code != 0 && !readRelocation(code, addressOf(id) + at, value,
                                     txt.rld.emplace_back(RldEntry{.at = at})))
      return false;
  }
  return true;
}

bool ModuleReader::readRelocation(Word code, Word address, Word value,
                                  RldEntry &entry) {
  entry.pcRelative = (code & pcRelativeFlag) != 0;
  entry.addend = entry.pcRelative ? value + address + 2 : value;
  unsigned kind = code >> 1 & 7;
  if (kind <= bssId) {
    entry.id = kind;
    entry.addend -= addressOf(kind);
    return true;
  }
  std::string word = "the word at " + octal(address);
  if (kind != externalKind)
    return refuse(word + " has the unknown relocation " + octal(code));
  std::size_t number = code >> symbolShift;
  if (number >= targets.size() || !targets[number])
    return refuse(word + " refers to symbol " + llvm::Twine(number) +
                  ", which the symbol table lacks");
  entry.id = targets[number]->id;
  entry.addend += targets[number]->offset;
  return true;
}

/// In the libgcc that binutils 2.40 builds, references to a module's own data
/// are marked as absolute. That shows where they all fall within data that
/// nothing else could reach.
void ModuleReader::restoreReferencesToData() {
  if (llvm::any_of(module.esd, [](const EsdEntry &entry) {
        return entry.type == EsdType::LD && entry.id == dataId;
      }))
    return;
  std::vector<RldEntry *> absolute;
  for (TxtRecord &txt : module.txt)
    for (RldEntry &entry : txt.rld) {
      if (entry.id > bssId)
        continue;
      if (entry.id != absoluteId || entry.addend < addressOf(dataId) ||
          entry.addend >= addressOf(bssId))
        return;
      absolute.push_back(&entry);
    }
  for (RldEntry *entry : absolute) {
    entry->id = dataId;
    entry->addend -= addressOf(dataId);
  }
}

/// A line's code reaches to the next line's. Each of its instructions gets an
/// entry, as it would from the assembler.
void ModuleReader::readLines() {
  LineTable &table = module.lines;
  StabFiles files(fileName);
  std::map<unsigned, SourceLine> starts;
  std::optional<std::uint32_t> current;
  for (const Symbol &symbol : file.symbols) {
    auto type = static_cast<Stab>(symbol.type);
    if (std::optional<std::string> path = files.pathOf(type, symbol.name)) {
      current = llvm::find(table.files, *path) - table.files.begin();
      if (current == table.files.size())
        table.files.push_back(*path);
    } else if (type == Stab::Line && current && symbol.value % 2 == 0) {
      starts[symbol.value] = {*current, symbol.line};
    }
  }
  if (starts.empty())
    table.files.clear();
  for (auto start = starts.begin(); start != starts.end(); ++start) {
    auto next = std::next(start);
    std::size_t end = std::min<std::size_t>(
        next == starts.end() ? addressSpaceSize : next->first,
        file.text.size());
    for (std::size_t at = start->first; at < end;) {
      auto size = static_cast<Word>(std::min<std::size_t>(
          2UL * instructionLength(wordAt(file.text, at)), end - at));
      table.entries.push_back(
          {textId, static_cast<Word>(at), size, start->second, true});
      at += size;
    }
  }
}

} // namespace

std::optional<Module> readModule(const InputFile &file, llvm::StringRef name,
                                 Diagnostics &diags) {
  std::optional<File> parts = parse(file, diags);
  if (!parts)
    return std::nullopt;
  if (!parts->isLinked())
    return ModuleReader(*parts, file.name, diags).read(name);
  diags.error(inFile(file.name),
              "this a.out is linked already or stripped, so it cannot be "
              "relocated; name the objects that it was made from");
  return std::nullopt;
}

} // namespace fanfold::aout

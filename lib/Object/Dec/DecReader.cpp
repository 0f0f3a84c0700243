// FORTRAN puts GSD records between and after its text, so a module is read in
// two sweeps: the GSD becomes the ESD, and then TXT and RLD records have their
// names turned into ESD IDs.
#include "Dec/DecObject.h"
#include "ModuleCheck.h"

#include "fanfold/Support/FormattedBinary.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace fanfold::dec {
namespace {

/// Both words of a Radix-50 name. It is wider than they are because a DenseMap
/// keeps its two highest keys for itself.
using PackedName = std::uint64_t;

PackedName readPacked(ByteReader &in) {
  PackedName first = in.word();
  return first << 16 | in.word();
}

std::string unpack(PackedName name) {
  return unpackRadix50Name(static_cast<Word>(name >> 16),
                           static_cast<Word>(name));
}

/// An old-style .CSECT has its attributes by its name.
Byte controlSectionFlags(llvm::StringRef name) {
  bool named = !name.empty();
  return SegmentAttributes{.relocatable = name != absoluteSegmentName,
                           .overlaid = named,
                           .global = named}
      .flags();
}

class ModuleReader {
public:
  ModuleReader(RecordReader &reader, ObjectFormat format)
      : reader(reader), format(format) {}

  std::optional<Module> read() {
    if (!readDirectory())
      return std::nullopt;
    RecordReader::Position last = reader.position;
    if (!resolveTransfer() || !readText())
      return std::nullopt;
    reader.position = last;
    return std::move(module);
  }

private:
  struct TextRecord {
    RecordReader::Position position;
    RecordType type;
    ByteView fields;
  };
  struct Transfer {
    RecordReader::Position position;
    PackedName section;
  };
  struct Section {
    EsdId id;
    std::size_t entry; ///< Index into the ESD.
  };

  bool readDirectory();
  bool readGsdEntry(ByteReader &in);
  void declareSection(PackedName name, Byte flags, Word size);
  bool declareGlobal(PackedName name, Byte flags, Word value);
  EsdId externalId(PackedName name, bool weak = false);
  bool isUndeclaredControlSection(PackedName name) const;
  bool readExternal(ByteReader &in, EsdId &id);
  bool findSection(PackedName name, EsdId &id);
  bool resolveTransfer();

  bool readText();
  bool readRldEntry(ByteReader &in);
  bool readOperands(ByteReader &in, RldType type, RldEntry &entry);
  bool readComplex(ByteReader &in, RldEntry &entry);
  bool refuseSymbolTable(llvm::StringRef evidence);

  RecordReader &reader;
  ObjectFormat format;
  Module module;
  llvm::SmallVector<TextRecord, 32> text;
  /// Those of one RLD record, so that its TXT gets them in one allocation.
  llvm::SmallVector<RldEntry, 32> relocations;
  std::optional<Transfer> transfer;
  llvm::SmallDenseMap<PackedName, Section, 16> sections;
  llvm::SmallDenseMap<PackedName, EsdId, 16> externals;
  llvm::SmallVector<PackedName> controlSections;
  /// Complex relocation numbers the sections from 0.
  llvm::SmallVector<EsdId, 16> sectionsByNumber;
  EsdId lastId = absoluteId;
  EsdId currentSection = absoluteId;
  /// The parts of an absolute section can be concatenated, and LINK then moves
  /// their symbols although they are not marked as relocatable.
  bool inAbsoluteParts = false;
};

bool ModuleReader::refuseSymbolTable(llvm::StringRef evidence) {
  return reader.error("with " + evidence +
                      ", this is the symbol table (.STB) of an RSX resident "
                      "library, which only RSX's task builder can map; link "
                      "the library's objects instead");
}

bool ModuleReader::readDirectory() {
  while (std::optional<ByteView> payload = readRecord(reader, format)) {
    ByteReader in(*payload);
    auto type = static_cast<RecordType>(in.word());
    switch (type) {
    case RecordType::Gsd:
      if (in.remaining() % gsdEntrySize != 0)
        return reader.error("a GSD record ends inside an entry");
      if (module.esd.empty())
        module.esd.reserve(in.remaining() / gsdEntrySize);
      while (!in.atEnd())
        if (!readGsdEntry(in))
          return false;
      break;
    case RecordType::Txt:
    case RecordType::Rld:
      text.push_back({reader.position, type, in.rest()});
      break;
    case RecordType::EndOfGsd:
    case RecordType::InternalSymbols:
      break;
    case RecordType::EndOfModule:
      return true;
    default:
      return reader.error("a record of type " +
                          octal(static_cast<Word>(type), 1) +
                          " does not belong in a module; the file is damaged");
    }
  }
  return false;
}

bool ModuleReader::readGsdEntry(ByteReader &in) {
  PackedName name = readPacked(in);
  Byte flags = in.byte();
  Byte type = in.byte();
  Word value = in.word();
  switch (static_cast<GsdType>(type)) {
  case GsdType::ModuleName:
    module.name = unpack(name);
    return true;
  case GsdType::Ident:
    module.ident = unpack(name);
    return true;
  case GsdType::InternalSymbol:
    return true;
  case GsdType::Transfer:
    transfer = {reader.position, name};
    module.end.offset = value;
    return true;
  case GsdType::ControlSection:
    controlSections.push_back(name);
    declareSection(name, controlSectionFlags(unpack(name)), value);
    return true;
  case GsdType::ProgramSection:
  case GsdType::VirtualArrays:
    declareSection(name, flags, value);
    return true;
  case GsdType::Global:
    return declareGlobal(name, flags, value);
  case GsdType::CompletionRoutine:
    return refuseSymbolTable("a completion routine (GSD type 10)");
  }
  return reader.error("unknown type " + octal(type, 1) + " of GSD entry");
}

/// FORTRAN declares a section several times, with its size in the last.
void ModuleReader::declareSection(PackedName name, Byte flags, Word size) {
  auto [found, isNew] =
      sections.try_emplace(name, Section{lastId + 1, module.esd.size()});
  if (isNew) {
    module.esd.push_back({EsdType::SD, unpack(name), ++lastId, 0,
                          SegmentAttributes::fromFlags(flags)});
    sectionsByNumber.push_back(lastId);
  }
  EsdEntry &entry = module.esd[found->second.entry];
  entry.value = std::max<std::uint32_t>(entry.value, size);
  currentSection = entry.id;
  inAbsoluteParts =
      !entry.attributes.relocatable && entry.name != absoluteSegmentName;
}

bool ModuleReader::declareGlobal(PackedName name, Byte flags, Word value) {
  if (name == 0)
    return reader.error("a global has no name");
  bool weak = (flags & Weak) != 0;
  if ((flags & Defined) == 0) {
    externalId(name, weak);
    return true;
  }
  EsdId id = (flags & Relocatable) != 0 || inAbsoluteParts ? currentSection
                                                           : absoluteId;
  module.esd.push_back({EsdType::LD, unpack(name), id, value, {}, weak});
  return true;
}

/// An RLD entry can name a global that the module itself defines. Its value
/// comes from the GEST like any other's, so it gets an ER entry as well.
EsdId ModuleReader::externalId(PackedName name, bool weak) {
  auto [found, isNew] = externals.try_emplace(name, lastId + 1);
  if (isNew)
    module.esd.push_back({EsdType::ER, unpack(name), ++lastId, 0, {}, weak});
  return found->second;
}

bool ModuleReader::isUndeclaredControlSection(PackedName name) const {
  return llvm::is_contained(controlSections, name) && !externals.count(name) &&
         llvm::none_of(module.esd,
                       [text = unpack(name)](const EsdEntry &entry) {
                         return entry.type == EsdType::LD && entry.name == text;
                       });
}

bool ModuleReader::readExternal(ByteReader &in, EsdId &id) {
  PackedName name = readPacked(in);
  // PAL-11S refers to a control section as if it were a global.
  if (isUndeclaredControlSection(name))
    return findSection(name, id);
  if (name == 0 && !in.failed())
    return reader.error("an RLD entry refers to a global with no name");
  id = externalId(name);
  return true;
}

bool ModuleReader::findSection(PackedName name, EsdId &id) {
  auto found = sections.find(name);
  if (found == sections.end())
    return reader.error("section " + displayName(unpack(name)) +
                        " is used, but the module's GSD does not declare it");
  id = found->second.id;
  return true;
}

bool ModuleReader::resolveTransfer() {
  if (!transfer || unpack(transfer->section) == absoluteSegmentName)
    return true;
  reader.position = transfer->position;
  return findSection(transfer->section, module.end.segment);
}

bool ModuleReader::readText() {
  currentSection = absoluteId;
  module.txt.reserve(
      std::ranges::count(text, RecordType::Txt, &TextRecord::type));
  for (const TextRecord &record : text) {
    reader.position = record.position;
    ByteReader in(record.fields);
    if (record.type == RecordType::Txt) {
      if (currentSection == absoluteId)
        return reader.error("text comes before any section is selected");
      module.txt.push_back({currentSection, in.word(), in.rest().vec()});
    }
    while (!in.atEnd())
      if (!readRldEntry(in))
        return false;
    if (in.failed())
      return reader.error("the record ends inside an entry");
    if (!relocations.empty())
      module.txt.back().rld.insert(module.txt.back().rld.end(),
                                   std::move_iterator(relocations.begin()),
                                   std::move_iterator(relocations.end()));
    relocations.clear();
  }
  return true;
}

bool ModuleReader::readRldEntry(ByteReader &in) {
  Byte command = in.byte();
  RldEntry entry{.at = static_cast<Word>(in.byte() - txtHeaderSize),
                 .isByte = (command & rldByteFlag) != 0};
  auto type = static_cast<RldType>(command & ~rldByteFlag);
  if (type == RldType::SetLocation) {
    in.word(); // Every TXT record has its own offset.
    return true;
  }
  if (type == RldType::SetSection) {
    PackedName name = readPacked(in);
    in.word();
    return in.failed() || findSection(name, currentSection);
  }
  if (!readOperands(in, type, entry))
    return false;
  if (in.failed())
    return true; // The caller reports it.
  if (module.txt.empty())
    return reader.error("an RLD entry comes before any text");
  if (!liesWithin(entry, module.txt.back()))
    return reader.error(describeStrayField(entry, module.txt.back()));
  relocations.push_back(std::move(entry));
  return true;
}

bool ModuleReader::readOperands(ByteReader &in, RldType type, RldEntry &entry) {
  using enum RldType;
  switch (type) {
  case Internal:
    entry.id = currentSection;
    break;
  case InternalDisplaced:
    break;
  case Global:
  case GlobalDisplaced:
  case GlobalAdditive:
  case GlobalAdditiveDisplaced:
    if (!readExternal(in, entry.id))
      return false;
    break;
  case Section:
  case SectionDisplaced:
  case SectionAdditive:
  case SectionAdditiveDisplaced:
    if (!findSection(readPacked(in), entry.id))
      return false;
    break;
  case Limit:
    entry.kind = RldEntry::Kind::Limit;
    return true;
  case Complex:
    return readComplex(in, entry);
  case ResidentLibrary:
    return refuseSymbolTable("a resident library relocation (RLD type 20)");
  default:
    return reader.error("unknown type " + octal(static_cast<Byte>(type), 1) +
                        " of RLD entry");
  }
  if (type != Global && type != GlobalDisplaced && type != Section &&
      type != SectionDisplaced)
    entry.addend = in.word();
  entry.pcRelative = type == InternalDisplaced || type == GlobalDisplaced ||
                     type == GlobalAdditiveDisplaced ||
                     type == SectionDisplaced ||
                     type == SectionAdditiveDisplaced;
  return true;
}

bool ModuleReader::readComplex(ByteReader &in, RldEntry &entry) {
  entry.kind = RldEntry::Kind::Complex;
  RldExpression &terms = entry.expression;
  while (!in.failed()) {
    Byte code = in.byte();
    switch (static_cast<ComplexOp>(code)) {
    case ComplexOp::None:
      break;
    case ComplexOp::PushGlobal:
      if (!readExternal(in, terms.emplace_back().id))
        return false;
      break;
    case ComplexOp::PushSection: {
      unsigned number = in.byte();
      if (number >= sectionsByNumber.size())
        return reader.error("a complex relocation names section number " +
                            llvm::Twine(number) + ", but the module has " +
                            plural(sectionsByNumber.size(), "section"));
      terms.push_back({.id = sectionsByNumber[number], .addend = in.word()});
      break;
    }
    case ComplexOp::PushConstant:
      terms.push_back({.addend = in.word()});
      break;
    case ComplexOp::StoreDisplaced:
      entry.pcRelative = true;
      [[fallthrough]];
    case ComplexOp::Store: {
      Flaw flaw = checkPostfix(terms);
      return !flaw || reader.error(*flaw);
    }
    default:
      if (code > static_cast<Byte>(RldTerm::Op::Complement))
        return reader.error("unknown operator " + octal(code, 1) +
                            " in a complex relocation");
      terms.push_back({static_cast<RldTerm::Op>(code)});
    }
  }
  return true;
}

} // namespace

std::string readName(ByteReader &in) { return unpack(readPacked(in)); }

std::optional<ByteView> readRecord(RecordReader &reader, ObjectFormat format) {
  ByteReader &in = reader.in;
  if (format == ObjectFormat::RSX) {
    reader.beginRecord();
    ByteView payload = in.bytes(in.word());
    in.skip(payload.size() % 2);
    return reader.endRecord() ? std::optional(payload) : std::nullopt;
  }
  reader.skipNuls();
  reader.beginRecord();
  Word mark = in.word();
  Word length = in.word();
  if (!in.failed() && (mark != 1 || length < formattedHeaderSize)) {
    reader.error("expected 001 000 and a length at the start of a record; the "
                 "file is damaged");
    return std::nullopt;
  }
  ByteView payload = in.bytes(length - formattedHeaderSize);
  in.byte();
  return reader.endCheckedRecord() ? std::optional(payload) : std::nullopt;
}

std::optional<Module> readModule(RecordReader &reader, ObjectFormat format) {
  return ModuleReader(reader, format).read();
}

} // namespace fanfold::dec

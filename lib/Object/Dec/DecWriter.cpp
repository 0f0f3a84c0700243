// The GSD lists each global after the section it lies in. Text is then cut into
// records short enough for DEC's linkers, never inside a relocated field, each
// followed by the one RLD record that patches it.
#include "Dec/DecObject.h"

#include "fanfold/Object/StbFile.h"
#include "fanfold/Support/FormattedBinary.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold::dec {
namespace {

/// What follows the type word of a record. DEC's linkers read a record into a
/// buffer of 128 bytes.
constexpr std::size_t maxFields = 120;
constexpr std::size_t maxText = maxFields - 2;
constexpr unsigned maxSectionNumber = 255;

/// The four forms of a simple relocation, by addend and by PC-relative.
using RldForms = std::array<std::array<RldType, 2>, 2>;
constexpr RldForms globalForms{
    {{RldType::Global, RldType::GlobalDisplaced},
     {RldType::GlobalAdditive, RldType::GlobalAdditiveDisplaced}}};
constexpr RldForms sectionForms{
    {{RldType::Section, RldType::SectionDisplaced},
     {RldType::SectionAdditive, RldType::SectionAdditiveDisplaced}}};

class ModuleWriter {
public:
  ModuleWriter(const Module &module, ObjectFormat format, Diagnostics &diags)
      : module(module), index(module), format(format), diags(diags),
        sectionNumbers(index.size()) {}

  std::optional<Bytes> write() {
    unsigned earlierErrors = diags.errorCount();
    checkWhatFits();
    writeDirectory();
    for (const TxtRecord &txt : module.txt)
      writeText(txt);
    writeRecord(RecordType::EndOfModule, {});
    if (diags.errorCount() != earlierErrors)
      return std::nullopt;
    return std::move(file);
  }

  /// LINK puts five entries in a record, and pads the file to a block.
  Bytes writeStb() {
    addGsdEntry(GsdType::ModuleName, module.name);
    if (!module.ident.empty())
      addGsdEntry(GsdType::Ident, module.ident);
    addGsdEntry(GsdType::ControlSection, absoluteSegmentName);
    for (const EsdEntry &entry : module.esd)
      addGlobal(entry);
    writeGsd(5 * gsdEntrySize);
    writeRecord(RecordType::EndOfModule, {});
    file.resize(llvm::alignTo(file.size(), diskBlockSize));
    return std::move(file);
  }

private:
  void checkWhatFits();
  void writeRecord(RecordType type, ByteView contents);
  void writeGsd(std::size_t recordSize);
  void writeDirectory();
  void addGsdEntry(GsdType type, llvm::StringRef name, unsigned flags = 0,
                   std::uint32_t value = 0);
  void addGlobal(const EsdEntry &entry);
  void writeText(const TxtRecord &txt);
  void moveTo(EsdId segment, Word offset);
  void encode(const RldEntry &entry, const TxtRecord &txt);
  RldType encodeOperands(ByteWriter &out, const RldEntry &entry,
                         const TxtRecord &txt);
  bool encodeComplex(ByteWriter &out, const RldExpression &terms);
  void refuse(const RldEntry &entry, const TxtRecord &txt, llvm::StringRef why);

  const Module &module;
  EsdIndex index;
  ObjectFormat format;
  Diagnostics &diags;
  std::vector<unsigned> sectionNumbers;
  Bytes gsd;
  // These are kept from one record to the next, to spare their allocation.
  Bytes payload, fields, rld, encoded;
  Bytes file;
  EsdId currentSection = absoluteId;
  Word currentOffset = 0;
};

void ModuleWriter::checkWhatFits() {
  for (const EsdEntry &entry : module.esd)
    if (!fitsName(entry.name))
      diags.error(module.lines.location(module.lines.outermost(entry.source)),
                  (entry.type == EsdType::SD ? "section " : "global ") +
                      entry.name + " does not fit an " + nameOf(format) +
                      " object, whose names have at most six letters, digits, "
                      "dots and dollar signs; rename it, or use --format=deck");
  for (const EsdEntry &entry : module.esd)
    if (entry.isCommon())
      diags.error({}, entry.name + " is a common symbol, which an " +
                          nameOf(format) +
                          " object cannot hold; use --format=deck");
  for (const Assertion &assertion : module.assertions)
    diags.warning(droppedAssertionWarning,
                  module.lines.location(assertion.source),
                  "this .ASSERT depends on addresses and will not be checked, "
                  "as an " +
                      nameOf(format) +
                      " object cannot carry it; use --format=deck to keep it");
}

void ModuleWriter::writeRecord(RecordType type, ByteView contents) {
  payload.clear();
  ByteWriter(payload).word(static_cast<Word>(type));
  llvm::append_range(payload, contents);
  if (format == ObjectFormat::RT11) {
    appendFormattedRecord(file, payload);
    return;
  }
  ByteWriter(file).word(payload.size());
  llvm::append_range(file, payload);
  if (payload.size() % 2 != 0)
    file.push_back(0);
}

void ModuleWriter::writeDirectory() {
  addGsdEntry(GsdType::ModuleName, module.name);
  if (!module.ident.empty())
    addGsdEntry(GsdType::Ident, module.ident);
  std::vector<std::vector<const EsdEntry *>> labels(index.size());
  // LINK would move a constant that followed another absolute section.
  EsdId constants = absoluteId;
  for (EsdId id = 1; id < index.size(); ++id)
    if (index[id].type == EsdType::SD && index[id].name == absoluteSegmentName)
      constants = id;
  for (const EsdEntry &entry : module.esd)
    if (entry.type == EsdType::LD)
      labels[entry.id == absoluteId ? constants : entry.id].push_back(&entry);
  unsigned sections = 0;
  for (EsdId id = 1; id < index.size(); ++id) {
    const EsdEntry &entry = index[id];
    if (entry.type == EsdType::ER) {
      addGlobal(entry);
      continue;
    }
    addGsdEntry(entry.name == virtualSegmentName ? GsdType::VirtualArrays
                                                 : GsdType::ProgramSection,
                entry.name, entry.attributes.flags(),
                std::min(entry.value, addressSpaceSize - 2U + entry.value % 2));
    sectionNumbers[id] = sections++;
    for (const EsdEntry *label : labels[id])
      addGlobal(*label);
  }
  if (!labels[absoluteId].empty())
    addGsdEntry(GsdType::ProgramSection, absoluteSegmentName,
                absoluteAttributes.flags());
  for (const EsdEntry *constant : labels[absoluteId])
    addGlobal(*constant);
  const EsdEntry *start = index.find(module.end.segment);
  addGsdEntry(GsdType::Transfer,
              start ? start->name : absoluteSegmentName.str(), Defined,
              module.end.offset);
  writeGsd(maxFields);
}

void ModuleWriter::writeGsd(std::size_t recordSize) {
  for (std::size_t at = 0; at < gsd.size(); at += recordSize)
    writeRecord(RecordType::Gsd,
                ByteView(gsd).slice(at).take_front(recordSize));
  writeRecord(RecordType::EndOfGsd, {});
}

void ModuleWriter::addGsdEntry(GsdType type, llvm::StringRef name,
                               unsigned flags, std::uint32_t value) {
  ByteWriter out(gsd);
  writeName(out, name);
  out.byte(flags);
  out.byte(static_cast<Byte>(type));
  out.word(value);
}

void ModuleWriter::addGlobal(const EsdEntry &entry) {
  unsigned flags = AlwaysSet | entry.weak * Weak;
  if (entry.type == EsdType::LD) {
    flags |= Defined;
    if (entry.id != absoluteId && index[entry.id].attributes.relocatable)
      flags |= Relocatable;
  }
  addGsdEntry(GsdType::Global, entry.name, flags, entry.value);
}

void ModuleWriter::writeText(const TxtRecord &txt) {
  std::vector<RldEntry> sorted;
  if (!std::ranges::is_sorted(txt.rld, {}, &RldEntry::at))
    std::ranges::sort(sorted = txt.rld, {}, &RldEntry::at);
  const std::vector<RldEntry> &entries = sorted.empty() ? txt.rld : sorted;
  auto entry = entries.begin();
  for (std::size_t start = 0, end = 0; start < txt.bytes.size(); start = end) {
    end = std::min(txt.bytes.size(), start + maxText);
    rld.clear();
    for (; entry != entries.end() && entry->at < end; ++entry) {
      encode(*entry, txt);
      if (entry->at > start && (entry->at + entry->width() > end ||
                                rld.size() + encoded.size() > maxFields)) {
        end = entry->at;
        break;
      }
      if (encoded.size() > maxFields)
        refuse(*entry, txt, "is too long");
      if (entry != entries.begin() &&
          entry[-1].at + entry[-1].width() > entry->at)
        refuse(*entry, txt, "overlaps another");
      encoded[1] = static_cast<Byte>(entry->at - start + txtHeaderSize);
      llvm::append_range(rld, ByteView(encoded).take_front(maxFields));
    }
    moveTo(txt.segment, txt.offset + start);
    fields.clear();
    ByteWriter(fields).word(currentOffset);
    llvm::append_range(fields, ByteView(txt.bytes).slice(start, end - start));
    writeRecord(RecordType::Txt, fields);
    if (!rld.empty())
      writeRecord(RecordType::Rld, ByteView(rld).take_front(maxFields));
    currentOffset += end - start;
  }
}

void ModuleWriter::moveTo(EsdId segment, Word offset) {
  if (segment == currentSection && offset == currentOffset)
    return;
  fields.clear();
  ByteWriter out(fields);
  if (segment == currentSection) {
    out.word(static_cast<Byte>(RldType::SetLocation));
  } else {
    out.word(static_cast<Byte>(RldType::SetSection));
    writeName(out, index[segment].name);
  }
  out.word(offset);
  writeRecord(RecordType::Rld, fields);
  currentSection = segment;
  currentOffset = offset;
}

/// Fills `encoded`. The displacement, its second byte, is left for the caller.
void ModuleWriter::encode(const RldEntry &entry, const TxtRecord &txt) {
  encoded.assign(2, 0);
  ByteWriter out(encoded);
  RldType type = encodeOperands(out, entry, txt);
  encoded[0] = static_cast<Byte>(type) | entry.isByte * rldByteFlag;
}

RldType ModuleWriter::encodeOperands(ByteWriter &out, const RldEntry &entry,
                                     const TxtRecord &txt) {
  if (entry.kind == RldEntry::Kind::Limit)
    return RldType::Limit;
  bool isSimple = entry.kind == RldEntry::Kind::Simple;
  if (isSimple && entry.id == (entry.pcRelative ? absoluteId : txt.segment)) {
    out.word(entry.addend);
    return entry.pcRelative ? RldType::InternalDisplaced : RldType::Internal;
  }
  if (isSimple && entry.id != absoluteId) {
    const EsdEntry &target = index[entry.id];
    writeName(out, target.name);
    if (entry.addend != 0)
      out.word(entry.addend);
    const RldForms &forms =
        target.type == EsdType::SD ? sectionForms : globalForms;
    return forms[entry.addend != 0][entry.pcRelative];
  }
  if (!encodeComplex(out, isSimple ? RldExpression{{.addend = entry.addend}}
                                   : entry.expression))
    refuse(entry, txt, "uses a section after the 256th");
  out.byte(static_cast<Byte>(entry.pcRelative ? ComplexOp::StoreDisplaced
                                              : ComplexOp::Store));
  return RldType::Complex;
}

bool ModuleWriter::encodeComplex(ByteWriter &out, const RldExpression &terms) {
  auto pushConstant = [&](Word value) {
    out.byte(static_cast<Byte>(ComplexOp::PushConstant));
    out.word(value);
  };
  for (const RldTerm &term : terms) {
    if (term.op != RldTerm::Op::Push) {
      out.byte(static_cast<Byte>(term.op));
    } else if (term.id == absoluteId) {
      pushConstant(term.addend);
    } else if (index[term.id].type == EsdType::SD) {
      if (sectionNumbers[term.id] > maxSectionNumber)
        return false;
      out.byte(static_cast<Byte>(ComplexOp::PushSection));
      out.byte(sectionNumbers[term.id]);
      out.word(term.addend);
    } else {
      out.byte(static_cast<Byte>(ComplexOp::PushGlobal));
      writeName(out, index[term.id].name);
      if (term.addend != 0) {
        pushConstant(term.addend);
        out.byte(static_cast<Byte>(RldTerm::Op::Add));
      }
    }
  }
  return true;
}

void ModuleWriter::refuse(const RldEntry &entry, const TxtRecord &txt,
                          llvm::StringRef why) {
  Word offset = txt.offset + entry.at;
  const LineEntry *line = module.lines.find(offset, txt.segment);
  diags.error(line ? module.lines.location(line->source) : Location{},
              "the relocation at " + index.describe(txt.segment, offset) + " " +
                  why + ", which an " + nameOf(format) +
                  " object cannot hold; simplify it, or use --format=deck");
}

} // namespace

bool fitsName(llvm::StringRef name) {
  std::optional<std::array<Word, 2>> words = packRadix50Name(name);
  return words && unpackRadix50Name((*words)[0], (*words)[1]) == name;
}

void writeName(ByteWriter &out, llvm::StringRef name) {
  std::array<Word, nameLength> codes{};
  std::size_t count = 0;
  for (char c : name)
    if (std::optional<Word> code = radix50Code(c); code && count < nameLength)
      codes[count++] = *code;
  out.word(packRadix50Codes(codes));
  out.word(packRadix50Codes({&codes[3], 3}));
}

std::optional<Bytes> writeModule(const Module &module, ObjectFormat format,
                                 Diagnostics &diags) {
  return ModuleWriter(module, format, diags).write();
}

} // namespace fanfold::dec

namespace fanfold {

std::optional<Bytes> writeStb(const Module &table, Diagnostics &diags) {
  for (const EsdEntry &entry : table.esd)
    if (!dec::fitsName(entry.name)) {
      diags.error({}, "global " + entry.name +
                          " does not fit an STB file, whose names have at most "
                          "six capitals, digits, dots and dollar signs; give "
                          "--stb a name that ends in .o11, for a deck");
      return std::nullopt;
    }
  return dec::ModuleWriter(table, ObjectFormat::RT11, diags).writeStb();
}

} // namespace fanfold

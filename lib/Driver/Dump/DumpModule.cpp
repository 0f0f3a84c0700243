// Records are shown as the linker sees them, so a DEC object's GSD appears as
// an ESD, and its RLD entries refer to ESD IDs.
#include "Views.h"

#include "fanfold/Object/ModuleYaml.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

llvm::FormattedString column(llvm::StringRef name) {
  return llvm::left_justify(displayName(name), 6);
}

void printEsdEntry(const EsdEntry &entry, llvm::raw_ostream &out) {
  out << "ESD " << nameOf(entry.type) << ' ' << column(entry.name);
  if (entry.type != EsdType::LD)
    out << "  ID " << entry.id;
  else if (entry.id == absoluteId)
    out << "  constant " << octal(entry.value);
  else
    out << "  in ID " << entry.id << " at " << octal(entry.value);
  if (entry.type == EsdType::SD)
    out << "  length " << octal(entry.value) << "  " << entry.attributes.text();
  if (entry.isCommon())
    out << "  common, " << plural(entry.value, "byte");
  out << (entry.weak ? "  weak\n" : "\n");
}

void printText(const TxtRecord &txt, const EsdIndex &index,
               llvm::raw_ostream &out) {
  constexpr std::size_t bytesInRow = 16;
  out << "TXT ID " << txt.segment << " (" << index.describe(txt.segment, 0)
      << ") at " << octal(txt.offset) << ", "
      << plural(txt.bytes.size(), "byte") << '\n';
  for (std::size_t at = 0; at < txt.bytes.size(); at += bytesInRow) {
    out << "    " << octal(static_cast<Word>(txt.offset + at)) << ':';
    ByteReader row(ByteView(txt.bytes).slice(at).take_front(bytesInRow));
    while (!row.atEnd())
      out << ' '
          << (row.remaining() == 1 ? octal(row.byte(), 3) : octal(row.word()));
    out << '\n';
  }
  for (const RldEntry &entry : txt.rld) {
    out << "RLD at " << octal(static_cast<Word>(txt.offset + entry.at))
        << (entry.isByte ? "  byte " : "  word ") << index.describe(entry);
    if (entry.kind == RldEntry::Kind::Simple && entry.id != absoluteId)
      out << "  (ID " << entry.id << ')';
    out << '\n';
  }
}

void printLineSummary(const LineTable &lines, llvm::raw_ostream &out) {
  if (!lines.files.empty())
    out << "LIN " << plural(lines.entries.size(), "line") << " of "
        << llvm::join(lines.files, ", ") << '\n';
}

void printRecords(const Module &module, llvm::raw_ostream &out) {
  EsdIndex index(module);
  printLineSummary(module.lines, out);
  for (const EsdEntry &entry : module.esd)
    printEsdEntry(entry, out);
  for (const TxtRecord &txt : module.txt)
    printText(txt, index, out);
  for (const Assertion &assertion : module.assertions)
    out << "AST " << nameOf(assertion.condition) << ' '
        << index.describe(assertion.expression) << "  " << assertion.message
        << '\n';
  if (!module.locals.empty())
    out << "SYM " << plural(module.locals.size(), "local symbol") << '\n';
  if (module.end == EndRecord{})
    out << "END no transfer address\n";
  else
    out << "END transfer to "
        << index.describe(module.end.segment, module.end.offset) << '\n';
}

void printSymbols(const Module &module, llvm::raw_ostream &out) {
  EsdIndex index(module);
  auto print = [&](llvm::StringRef kind, llvm::StringRef name, EsdId segment,
                   Word value) {
    out << "  " << octal(value) << "  " << kind << "  " << column(name) << "  "
        << (segment == absoluteId ? "(constant)" : index.describe(segment, 0))
        << '\n';
  };
  out << "Symbols\n";
  for (const EsdEntry &entry : module.esd)
    if (entry.type == EsdType::LD)
      print(entry.weak ? "weak  " : "global", entry.name, entry.id,
            entry.value);
  for (const LocalSymbol &local : module.locals)
    print("local ", local.name, local.segment, local.value);
  for (const EsdEntry &entry : module.esd)
    if (entry.type == EsdType::ER)
      out << "  ------  " << (entry.weak ? "weak  " : "global") << "  "
          << column(entry.name)
          << (entry.isCommon() ? "  (common)\n" : "  (external)\n");
}

Module toModule(const Image &image) {
  constexpr EsdId memory = 1;
  Module module;
  module.esd.push_back({EsdType::SD, absoluteSegmentName.str(), memory,
                        image.firstFreeAddress(), absoluteAttributes});
  for (ByteRange &range : image.mergedRanges())
    module.txt.push_back({memory, range.address, std::move(range.bytes)});
  // Overlays share their addresses, so each is a section of its own.
  auto idOf = [&](SegmentId segment) {
    return image.segments[segment].isOverlay() ? memory + segment : memory;
  };
  for (auto [number, segment] : llvm::enumerate(image.segments)) {
    if (!segment.isOverlay())
      continue;
    module.esd.push_back({EsdType::SD, "SEG" + std::to_string(number),
                          idOf(number), segment.extent.end(),
                          absoluteAttributes});
    for (ByteRange &range : mergeRanges(segment.ranges))
      module.txt.push_back(
          {idOf(number), range.address, std::move(range.bytes)});
  }
  module.end.offset = image.transfer;
  for (const ImageSymbol &symbol : image.symbols) {
    EsdId segment = symbol.isLabel ? idOf(symbol.segment) : absoluteId;
    if (symbol.global)
      module.esd.push_back({EsdType::LD, symbol.name, segment, symbol.value});
    else
      module.locals.push_back({symbol.name, segment, symbol.value});
  }
  module.lines = image.lines;
  for (LineEntry &entry : module.lines.entries)
    entry.segment = idOf(entry.segment);
  return module;
}

std::string inSegment(SegmentId segment) {
  return segment == rootSegment ? ""
                                : "  in segment " + std::to_string(segment);
}

void printViews(const Module &module, const DumpViews &views,
                llvm::raw_ostream &out) {
  if (views.symbols)
    printSymbols(module, out);
  if (views.disassembly)
    printDisassembly(module, views.model, out);
  if (views.yaml)
    out << writeModuleYaml(module);
}

} // namespace

void dumpModule(const Module &module, const llvm::Twine &origin,
                const DumpViews &views, llvm::raw_ostream &out) {
  if (!views.yaml) {
    out << "Module " << module.name;
    if (!module.ident.empty())
      out << ", ident " << module.ident;
    out << ", " << origin << '\n';
  }
  if (views.records)
    printRecords(module, out);
  printViews(module, views, out);
}

void dumpImage(const Image &image, const DumpViews &views,
               llvm::raw_ostream &out) {
  if (views.records) {
    for (const ImageSection &section : image.sections)
      out << "SEC " << column(section.name) << " at " << octal(section.address)
          << "  length " << octal(section.size)
          << (section.readOnly ? "  RO" : "  RW")
          << (section.data ? ",D" : ",I")
          << (section.absolute ? ",ABS" : ",REL") << inSegment(section.segment)
          << '\n';
    if (image.relocations)
      for (const Relocation &word : *image.relocations)
        out << "RLD at " << octal(word.address) << "  " << octal(word.value)
            << (word.negative ? " less" : " plus") << " the distance moved"
            << inSegment(word.segment) << '\n';
    printLineSummary(image.lines, out);
  }
  printViews(toModule(image), views, out);
}

} // namespace fanfold

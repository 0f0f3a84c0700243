#include "fanfold/Link/Messages.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

std::string offsetIn(const CopiedModule &copy, EsdId segment, Word offset) {
  return (" at " + displayName(copy.slots[segment].entry->name) + "+" +
          octal(offset))
      .str();
}

} // namespace

llvm::ArrayRef<llvm::StringRef> linkWarningNames() {
  using namespace warning;
  static constexpr auto names = std::to_array<llvm::StringRef>(
      {addressTooLow, byteOverflow, divisionByZero, droppedText, misaligned,
       multipleDefinition, noStart, notRelocated, oddAddress, overlap,
       overlayData, overlayReturn, sectionAttributes, severalStarts,
       skipsStartUp, undefinedGlobal});
  return names;
}

Place placeOf(const CopiedModule &copy, SourceLine source) {
  const LineTable &lines = copy.module.lines;
  source = lines.outermost(source);
  const std::string &name = copy.module.name;
  return {source ? lines.location(source) : inFile(copy.file),
          name.empty() ? "in an unnamed module" : "in module " + name};
}

Place placeOf(const CopiedModule &copy, const EsdEntry &entry) {
  Place place = placeOf(copy, entry.source);
  if (!entry.source && entry.type == EsdType::LD && entry.id != absoluteId)
    place.words += offsetIn(copy, entry.id, entry.value);
  return place;
}

const LineEntry *TextPlaces::lineAt(const CopiedModule &copy, EsdId segment,
                                    Word offset) {
  auto start = [](const LineEntry &entry) {
    return std::pair(entry.segment, entry.address);
  };
  auto [slot, isNew] = sortedLines.try_emplace(&copy);
  std::vector<LineEntry> &lines = slot->second;
  if (isNew) {
    lines = copy.module.lines.entries;
    std::erase_if(lines, [](const LineEntry &line) { return line.size == 0; });
    std::ranges::sort(lines, {}, [&](const LineEntry &line) {
      return std::pair(start(line), line.source.line);
    });
  }
  auto after =
      std::ranges::upper_bound(lines, std::pair(segment, offset), {}, start);
  if (after != lines.begin() && after[-1].segment == segment &&
      offset - after[-1].address < after[-1].size)
    return &after[-1];
  return nullptr;
}

Place TextPlaces::find(const CopiedModule &copy, EsdId segment, Word offset) {
  if (const LineEntry *line = lineAt(copy, segment, offset))
    return placeOf(copy, line->source);
  Place place = placeOf(copy, SourceLine{});
  place.words += offsetIn(copy, segment, offset);
  return place;
}

std::string nameOfSegment(SegmentId segment) {
  return segment == rootSegment ? "the root"
                                : "segment " + std::to_string(segment);
}

std::array<std::string, 3> spellingsOf(llvm::StringRef name) {
  return {name.str(), name.upper(), name.take_front(6).upper()};
}

const Global *findEntry(const Gest &gest, llvm::StringRef symbol) {
  for (const std::string &name : spellingsOf(symbol))
    if (const Global *global = gest.findGlobal(name); global && global->defined)
      return global;
  const Global *inC = gest.findGlobal("_" + symbol.str());
  return inC && inC->owner && inC->owner->module.hasCNames() ? inC : nullptr;
}

std::vector<Section *> findSections(const Gest &gest, llvm::StringRef name) {
  std::vector<Section *> found;
  for (const std::string &spelling : spellingsOf(name)) {
    for (const auto &section : gest.sections)
      if (section->name == spelling || displayName(section->name) == spelling)
        found.push_back(section.get());
    if (!found.empty())
      break;
  }
  return found;
}

} // namespace fanfold

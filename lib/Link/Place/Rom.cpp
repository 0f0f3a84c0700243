// --rom and --ram. Read-only sections go to the ROM and the others to RAM. The
// ROM begins with start-up code (lib/Runtime/routines/romstart.mac), then its
// table:
//
//   the stack pointer; the first and the end address of what is to be cleared;
//   the bytes to copy, as appendCopy writes them; the start address
#include "Place/Allocator.h"
#include "Steps.h"

#include "fanfold/Link/Messages.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

constexpr std::uint32_t tableHeaderSize = 6;
constexpr std::uint32_t tableTrailerSize = 4;

bool isAbsolute(const CopiedModule &copy, const TxtRecord &txt) {
  return copy.holdsText(txt.segment) &&
         !copy.slots[txt.segment].section->attributes.relocatable;
}

void reserveAbsoluteText(const Layout &layout, Allocator &allocator,
                         Diagnostics &diags) {
  for (const auto &copy : layout.copyFile)
    for (const TxtRecord &txt : copy->module.txt) {
      if (!isAbsolute(*copy, txt) || txt.bytes.empty())
        continue;
      std::uint32_t end = txt.offset + txt.bytes.size();
      allocator.reserve(txt.offset, end);
      if (layout.ram ||
          (layout.rom->contains(txt.offset) && layout.rom->contains(end - 1)))
        continue;
      Place place = TextPlaces().find(*copy, txt.segment, txt.offset);
      diags.error(place.location,
                  "the text " + place.words + " lies outside the ROM, " +
                      layout.rom->describe() +
                      "; give --ram, so that start-up code puts it in place");
      break;
    }
}

/// The bytes outside the ROM that clearing RAM does not already give.
llvm::BitVector findInitialValues(const Layout &layout) {
  llvm::BitVector stored(addressSpaceSize + 1);
  for (const auto &copy : layout.copyFile)
    for (const TxtRecord &txt : copy->module.txt) {
      bool isFixed = isAbsolute(*copy, txt);
      if (!copy->holdsText(txt.segment) ||
          (!isFixed && copy->slots[txt.segment].section->attributes.readOnly))
        continue;
      auto store = [&](std::size_t at) {
        Word address = copy->addressOf(txt.segment) + txt.offset + at;
        stored[address] = !layout.rom->contains(address);
      };
      for (auto [at, byte] : llvm::enumerate(txt.bytes))
        if (byte != 0 || isFixed)
          store(at);
      for (const RldEntry &entry : txt.rld)
        for (unsigned at = 0; at < entry.width(); ++at)
          store(entry.at + at);
    }
  return stored;
}

/// Makes a segment of each run of initial values, at its offset in the table.
/// Returns the table's size.
std::uint32_t planCopies(Layout &layout) {
  llvm::BitVector stored = findInitialValues(layout);
  std::vector<Segment> &segments = layout.segments;
  for (int first = stored.find_first(); first >= 0;) {
    int end = stored.find_next_unset(first);
    // Zeros between two runs cost less than a second header.
    AddressRange &last = segments.back().extent;
    if (segments.size() > 1 && first - last.end() <= copyHeaderSize &&
        last.end() >= layout.ipla &&
        static_cast<unsigned>(first) < layout.firstFree)
      last.size = end - last.address;
    else
      segments.push_back({Segment::Storage::Rom,
                          {static_cast<Word>(first),
                           static_cast<std::uint32_t>(end - first)}});
    first = stored.find_next(end);
  }
  std::uint32_t size = tableHeaderSize;
  for (Segment &segment : llvm::drop_begin(segments)) {
    segment.storedAt = size + copyHeaderSize;
    size = segment.storedAt + even(segment.extent.size);
  }
  return size + tableTrailerSize;
}

void checkRegion(llvm::StringRef name, AddressRange region,
                 const std::vector<Section *> &sections, std::uint64_t end,
                 Diagnostics &diags) {
  for (const Section *section : sections)
    if (section->address < region.address)
      diags.error({}, "--section-start puts section " +
                          displayName(section->name) + " at " +
                          octal(section->address) + ", below the " + name +
                          ", " + region.describe());
  if (end <= region.end())
    return;
  diags.error({}, "the " + name + " is overfull by " +
                      plural(end - region.end(), "byte") + ": " +
                      region.describe() + " holds " + llvm::Twine(region.size) +
                      ", and the program needs " +
                      llvm::Twine(end - region.address));
  noteLargestSections(sections, diags);
}

/// Where a module's use of absolute addresses below `limit` ends. The size of
/// its part says so unless it also has something above, such as a vector in the
/// ROM. Then its text, lines and labels show what it has set aside.
std::uint64_t endOfUseBelow(const Section::Part &part, std::uint32_t limit) {
  if (part.size <= limit)
    return part.size;
  std::uint32_t end = 0;
  auto use = [&](EsdId id, std::uint32_t address, std::size_t size) {
    if (id == part.entry->id && address < limit)
      end = std::max<std::uint32_t>(end, address + size);
  };
  const Module &module = part.owner->module;
  for (const TxtRecord &txt : module.txt)
    use(txt.segment, txt.offset, txt.bytes.size());
  for (const LineEntry &line : module.lines.entries)
    if (line.address + line.size <= limit)
      use(line.segment, line.address, line.size);
  for (const LocalSymbol &local : module.locals)
    use(local.segment, local.value, 1);
  for (const EsdEntry &entry : module.esd)
    if (entry.type == EsdType::LD)
      use(entry.id, entry.value, 1);
  // DEC's objects have neither lines nor local labels, but their operands tell.
  if (module.lines.entries.empty())
    for (const TxtRecord &txt : module.txt)
      for (const RldEntry &entry : txt.rld)
        if (entry.pcRelative && entry.kind == RldEntry::Kind::Simple &&
            entry.id == absoluteId)
          use(part.entry->id, entry.addend, 1);
  return even(end);
}

void placeInRam(Layout &layout, const std::vector<Section *> &sections,
                Allocator &allocator, Diagnostics &diags) {
  Section &absolute = *layout.gest.sections.front();
  if (!layout.ram) {
    absolute.size = 0;
    for (const Section *section : sections)
      if (section->size != 0)
        diags.error({}, "section " + displayName(section->name) +
                            " is writable, and so cannot lie in the ROM; give "
                            "--ram for it, or make it read-only, as in .PSECT "
                            "CODE,RO");
    return;
  }
  // Absolute variables at the bottom of RAM keep their room.
  absolute.size = 0;
  for (const Section::Part &part : absolute.parts)
    absolute.size =
        std::max(absolute.size, endOfUseBelow(part, layout.ram->end()));
  layout.ipla = allocator.alignAndRound(
      sections, std::max<std::uint64_t>(layout.ram->address, absolute.size));
  layout.firstFree = allocator.allocate(sections, layout.ipla);
  checkRegion("RAM", *layout.ram, sections, layout.firstFree, diags);
}

/// A power-up vector in the ROM is often written with the program's own label.
void checkVectors(const Layout &layout, Word start, Diagnostics &diags) {
  for (const auto &copy : layout.copyFile)
    copy->forEachReference([&](const CopiedModule::Reference &use) {
      const Global *global = copy->slots[use.id].global;
      Word target = global ? global->value : copy->addressOf(use.id);
      if (!isAbsolute(*copy, use.txt) || !layout.rom->contains(use.offset()) ||
          (use.offset() % 01000 != powerUpVector &&
           use.offset() > layout.rom->address + 2) ||
          static_cast<Word>(target + use.rld.addend) != start)
        return;
      Place place = TextPlaces().find(*copy, use);
      diags.warning(warning::skipsStartUp, place.location,
                    "the word at " + octal(use.offset()) + " " + place.words +
                        " leads straight to the program, and RAM would not be "
                        "set up; name the start-up code, " +
                        routine::romStartUp + ", there");
    });
}

} // namespace

void placeInRomAndRam(Layout &layout, Allocator &allocator,
                      Diagnostics &diags) {
  Section *startUp =
      layout.ram ? routine::sectionOf(layout, routine::romStartUp) : nullptr;
  std::vector<Section *> readOnly;
  std::vector<Section *> writable;
  if (startUp)
    readOnly.push_back(startUp);
  for (Section *section : layout.sectionsOf(rootSegment))
    if (section != startUp)
      (section->attributes.readOnly ? readOnly : writable).push_back(section);
  reserveAbsoluteText(layout, allocator, diags);
  placeInRam(layout, writable, allocator, diags);

  std::uint64_t table = startUp ? startUp->size : 0;
  if (startUp && layout.firstFree <= layout.ram->end())
    startUp->size += planCopies(layout);
  std::uint64_t end = allocator.allocate(
      readOnly, allocator.alignAndRound(readOnly, layout.rom->address));
  checkRegion("ROM", *layout.rom, readOnly, end, diags);
  if (startUp)
    for (Segment &segment : llvm::drop_begin(layout.segments))
      segment.storedAt += startUp->address + table;
}

void appendCopy(Bytes &table, Word address, ByteView bytes) {
  ByteWriter out(table);
  out.word(bytes.size());
  out.word(address);
  out.bytes(bytes);
  table.resize(even(table.size()));
}

void writeRomTable(const Layout &layout, Image &image, Diagnostics &diags) {
  AddressRange rom = *layout.rom;
  const Bytes memory = flatten(image.ranges);
  Bytes table;
  ByteWriter out(table);
  out.word(*image.stack);
  out.word(layout.ipla);
  out.word(layout.firstFree);
  for (const Segment &segment : llvm::drop_begin(image.segments))
    appendCopy(
        table, segment.extent.address,
        ByteView(memory).slice(segment.extent.address, segment.extent.size));
  out.word(0);
  out.word(image.transfer);
  checkVectors(layout, image.transfer, diags);

  for (const ByteRange &range : mergeRanges(std::exchange(image.ranges, {}))) {
    Word first = std::max(range.address, rom.address);
    std::uint32_t end = std::min(range.end(), rom.end());
    if (first < end)
      image.ranges.push_back(
          {first, ByteView(memory).slice(first, end - first).vec()});
  }
  const Section &startUp = *routine::sectionOf(layout, routine::romStartUp);
  image.ranges.push_back(
      {static_cast<Word>(startUp.end() - table.size()), std::move(table)});
  image.ranges = image.mergedRanges();
  image.transfer = layout.gest.findGlobal(routine::romStartUp)->value;
}

} // namespace fanfold

// ". ABS." covers memory from 0 to the IPLA, and pushes the IPLA up if it
// reaches further. The root's relocatable sections follow in order of first
// appearance, and any overlay regions follow those.
#include "Place/Allocator.h"
#include "Steps.h"

#include "fanfold/Link/Messages.h"
#include "fanfold/Support/Octal.h"

namespace fanfold {
namespace {

std::vector<Section *> allSections(const Layout &layout) {
  std::vector<Section *> sections;
  for (const auto &section : layout.gest.sections)
    sections.push_back(section.get());
  return sections;
}

std::uint64_t chooseIpla(const Layout &layout, llvm::ArrayRef<Section *> root,
                         Anchor anchor, Diagnostics &diags) {
  std::uint64_t absoluteEnd = even(layout.gest.sections.front()->size);
  if (!anchor.top) {
    if (anchor.base && *anchor.base < absoluteEnd)
      diags.warning(warning::addressTooLow, {},
                    "--base " + octal(*anchor.base) +
                        " lies inside the absolute section, so the program is "
                        "placed after that, at " +
                        octal(absoluteEnd));
    return std::max<std::uint64_t>(anchor.base.value_or(defaultIpla),
                                   absoluteEnd);
  }
  std::uint64_t size = sizeOfRegions(layout);
  for (const Section *section : root)
    size += even(section->size);
  // With nothing to place, --top only sets the size of the image, as for a ROM
  // whose absolute section also names addresses outside it.
  if (size == 0 || absoluteEnd + size <= *anchor.top)
    return *anchor.top - size;
  diags.error({}, "the program does not fit below --top " + octal(*anchor.top) +
                      " by " +
                      plural(absoluteEnd + size - *anchor.top, "byte") +
                      "; it needs " + octal(absoluteEnd + size));
  noteLargestSections(allSections(layout), diags);
  return absoluteEnd;
}

/// RT-11 puts a foreground job's stack, and no more, below its relocatable
/// part.
void checkForegroundBase(const Layout &layout, Diagnostics &diags) {
  for (const Section::Part &part : layout.gest.sections.front()->parts)
    if (part.size > defaultIpla) {
      Place place = placeOf(*part.owner, *part.entry);
      diags.error(place.location,
                  "the absolute section reaches " + octal(part.size) + " " +
                      place.words + ", but in a foreground image it ends by " +
                      octal(defaultIpla) +
                      "; use a .PSECT for what lies above");
    }
}

void placeInMemory(Layout &layout, Allocator &allocator,
                   const LinkOptions &options, Diagnostics &diags) {
  // The relocating routine runs once, so it lies in what is then free memory.
  Section *relocator = options.placement.as<RelocatablePlacement>()
                           ? routine::sectionOf(layout, routine::relocator)
                           : nullptr;
  std::vector<Section *> root = layout.sectionsOf(rootSegment);
  std::erase(root, relocator);
  Section &absolute = *layout.gest.sections.front();
  Anchor anchor = options.placement.anchor();
  layout.ipla = chooseIpla(layout, root, anchor, diags);
  if (anchor.top) {
    std::uint64_t growth = allocator.roundDown(layout.ipla);
    if (growth != 0 && layout.ipla - growth < absolute.size)
      diags.error({}, "--section-round leaves the program no room below --top; "
                      "round to a smaller number");
    layout.ipla -= growth;
  } else {
    layout.ipla = allocator.alignAndRound(root, layout.ipla);
  }
  allocator.reserve(0, std::min(even(absolute.size), layout.ipla));
  layout.firstFree = allocator.allocate(root, layout.ipla);
  for (const Section *section : root)
    layout.ipla = std::min(layout.ipla, section->address);
  absolute.size = layout.ipla;
  if (layout.hasOverlays())
    placeOverlays(layout);
  if (relocator)
    relocator->address = layout.firstFree;
}

/// The first word that is pushed lies below the stack pointer.
void checkStack(const Layout &layout, Word stack, Diagnostics &diags) {
  if (!layout.ram->contains(static_cast<Word>(stack - 2)))
    diags.error(
        {}, "--stack " + octal(stack) + " puts the stack outside the RAM, " +
                layout.ram->describe() +
                "; leave it out, and the stack starts at the end of the RAM");
}

void checkFit(const Layout &layout, const LinkOptions &options,
              Diagnostics &diags) {
  std::uint64_t limit = addressSpaceSize;
  std::string what = "the address space of 64 KiB";
  if (options.memoryKiB && *options.memoryKiB * 1024 < limit) {
    limit = *options.memoryKiB * 1024;
    what = "the " + std::to_string(*options.memoryKiB) + " KiB of --memory";
  }
  if (layout.firstFree <= limit)
    return;
  diags.error({}, "the program passes " + what + " by " +
                      plural(layout.firstFree - limit, "byte") +
                      ": it ends at " + octal(layout.firstFree) +
                      " and must end by " + octal(limit));
  noteLargestSections(allSections(layout), diags);
}

} // namespace

void placeSections(Layout &layout, const LinkOptions &options,
                   Diagnostics &diags) {
  if (const auto *placement = options.placement.as<RomPlacement>()) {
    layout.rom = placement->rom;
    layout.ram = placement->ram;
  }
  if (options.placement.as<ForegroundPlacement>())
    checkForegroundBase(layout, diags);
  Allocator allocator(layout.gest, options, diags);
  if (layout.rom)
    placeInRomAndRam(layout, allocator, diags);
  else
    placeInMemory(layout, allocator, options, diags);
  allocator.checkBoundaries();
  if (layout.ram && options.stack)
    checkStack(layout, *options.stack, diags);
  if (!layout.ram || layout.firstFree <= layout.ram->end())
    checkFit(layout, options, diags);
}

} // namespace fanfold

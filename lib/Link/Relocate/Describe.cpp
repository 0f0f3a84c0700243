// What an image says about itself, for the debugger and the disassembler.
#include "Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

void describeSections(const Layout &layout, Image &image) {
  std::array<const Section *, 4> system{
      routine::sectionOf(layout, routine::overlayHandler),
      layout.gest.findSection(overlayTableSection),
      routine::sectionOf(layout, routine::romStartUp),
      routine::sectionOf(layout, routine::relocator)};
  for (const auto &section : layout.gest.sections)
    if (section->holdsText())
      image.sections.push_back(
          {section->name.str(), static_cast<Word>(section->address),
           static_cast<std::uint32_t>(section->size),
           section->attributes.readOnly, section->attributes.data,
           !section->attributes.relocatable, section->segment,
           llvm::is_contained(system, section.get())});
}

void describeGlobals(const Layout &layout, Image &image) {
  for (const auto &global : layout.gest.globals) {
    const Section *section = global->section();
    if (global->defined && !global->dropped)
      image.symbols.push_back({global->name.str(), global->value,
                               global->owner ? global->owner->module.name : "",
                               true, section && section->holdsText(),
                               global->segment()});
  }
  for (const Global *global : layout.stubs)
    image.symbols.push_back(
        {global->name.str() + "@stub", *global->stub, "", false, true});
}

void describeModule(const CopiedModule &copy, Image &image) {
  auto segmentOf = [&](EsdId id) {
    return copy.holdsText(id) ? copy.slots[id].section->segment : rootSegment;
  };
  for (const LocalSymbol &local : copy.module.locals)
    if (!copy.slots[local.segment].dropped)
      image.symbols.push_back(
          {local.name,
           static_cast<Word>(copy.addressOf(local.segment) + local.value),
           copy.module.name, false, copy.holdsText(local.segment),
           segmentOf(local.segment)});
  image.lines.append(copy.module.lines, [&](std::uint32_t &id, Word &address) {
    if (!copy.holdsText(id))
      return false;
    address += copy.addressOf(id);
    id = segmentOf(id);
    return true;
  });
}

} // namespace

void describeProgram(const Layout &layout, bool withSource, Image &image) {
  describeSections(layout, image);
  if (!withSource)
    return;
  describeGlobals(layout, image);
  for (const auto &copy : layout.copyFile)
    describeModule(*copy, image);
}

} // namespace fanfold

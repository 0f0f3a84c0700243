// Settles what the operator does around the load: the switches, and where the
// program is started.

#include "Media.h"

#include "fanfold/Debug/Program.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

/// Gives the global of that name, or else each module's label. The name is read
/// as the debugger reads it.
std::vector<const ImageSymbol *> findLabels(const Image &image,
                                            llvm::StringRef name) {
  const Program program("", image, nullptr);
  const ImageSymbol *best = program.findSymbol(name, image.transfer);
  std::vector<const ImageSymbol *> found;
  for (const ImageSymbol &symbol : image.symbols) {
    if (!best || symbol.name != best->name)
      continue;
    if (symbol.global)
      return {&symbol};
    found.push_back(&symbol);
  }
  return found;
}

/// A program that was linked with --relocatable starts in this section.
bool relocatesItself(const Image &image) {
  return llvm::is_contained(
      llvm::map_range(image.sections, std::mem_fn(&ImageSection::name)),
      "$$REL");
}

} // namespace

/// The absolute loader takes odd switches for an offset. That is left to happen
/// only to a real tape, and to a program that was linked to be moved.
void Media::setSwitches() {
  const bool isPresent = settings.switches || settings.switchesAfterLoad ||
                         (!settings.noSwitchRegister &&
                          hasFeature(setup.model, Feature::SwitchRegister));
  if (!isPresent) {
    setup.switches.reset();
    return;
  }
  const Word switches = settings.switches.value_or(0);
  const bool isSeenByLoader =
      !loadable || loadable->scan || relocatesItself(loadable->image);
  setup.switches = isSeenByLoader ? switches : 0;
  setup.switchesAfterLoad = settings.switchesAfterLoad.value_or(switches);
}

bool Media::findStart() {
  if (!settings.start)
    return true;
  if (const std::optional<std::uint32_t> address =
          parseOctal(*settings.start)) {
    setup.start = *address;
    return true;
  }
  auto fail = [&](const llvm::Twine &reason) {
    diags.error(loadable ? inFile(loadable->name) : Location(),
                "--start " + *settings.start + ": " + reason);
    return false;
  };
  if (!loadable || loadable->image.symbols.empty())
    return fail("only sources and program files have labels; give an address");
  const Image &image = loadable->image;
  const std::vector<const ImageSymbol *> labels =
      findLabels(image, *settings.start);
  if (labels.empty()) {
    SpellingSuggester suggester(llvm::StringRef(*settings.start).upper());
    for (const ImageSymbol &symbol : image.symbols)
      suggester.consider(symbol.name);
    return fail("the program has no such label" + suggester.hint());
  }
  const ImageSymbol &label = *labels.front();
  for (const ImageSymbol *other : labels)
    if (other->value != label.value)
      return fail("modules " + label.module + " and " + other->module +
                  " both have this label; make one of them global");
  if (label.value % 2 != 0)
    return fail("its address, " + octal(label.value) + ", is odd");
  if (image.segments[label.segment].storage != Segment::Storage::InPlace)
    return fail("it is not yet in memory when the program starts");
  setup.start = label.value + setup.loadOffset();
  return true;
}

} // namespace fanfold

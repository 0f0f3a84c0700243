// The linker, as the list of its steps. Each folder here holds one pass.
#include "Steps.h"

namespace fanfold {

Linked link(LinkInputs inputs, const LinkOptions &options, Diagnostics &diags) {
  Linked linked;
  Layout &layout = linked.layout;

  // Resolve: choose the modules, and bind each reference to a definition.
  Resolver resolver(layout, options, diags);
  resolver.resolve(inputs);
  if (layout.hasOverlays())
    assignMembersToSegments(layout);

  // Mark live.
  if (options.gcSections)
    markLive(layout, options, diags);
  if (options.model)
    checkInstructions(layout, *options.model, diags);

  // Place: sizes first, then addresses, which are final from here on.
  mergeSections(layout, diags);
  if (layout.hasOverlays())
    planOverlayTable(layout);
  placeSections(layout, options, diags);
  placeGlobals(layout, options, diags);
  resolver.reportMissing();
  if (diags.hasErrors() || options.passes != Passes::Both)
    return linked;

  // Relocate: load the text, then write the tables that the linker adds.
  Image &image = linked.image.emplace(relocate(layout, options, diags));
  if (diags.hasErrors())
    return linked;
  if (layout.hasOverlays()) {
    writeOverlayTable(layout, image);
    checkOverlayData(layout, diags);
    checkReturnPaths(layout, image, diags);
  }
  if (layout.ram)
    writeRomTable(layout, image, diags);
  if (options.placement.as<RelocatablePlacement>())
    writeRelocationTable(layout, image, diags);
  return linked;
}

} // namespace fanfold

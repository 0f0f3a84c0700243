// Any bytes as an object file: a deck, an RT-11 or RSX object, or YAML. What is
// read must survive being written as a deck, and must link and map safely.

#include "fanfold/Link/Explain.h"
#include "fanfold/Link/LoadMap.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace fanfold;

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  Diagnostics diags(llvm::nulls());
  auto read = [&](ByteView bytes) {
    return readObject({"input", llvm::toStringRef(bytes)}, diags,
                      Checksums::Ignored);
  };
  std::optional<ObjectFile> object = read({data, size});
  if (!object)
    return 0;
  std::unique_ptr<LinkObserver> explainer = createExplainer(llvm::nulls());
  LinkOptions options;
  options.observer = explainer.get();
  options.allowUndefined = options.allowMultipleDefinition = true;
  LinkInputs inputs;
  for (const Module &module : object->modules) {
    if (!read(*writeObject(module, ObjectFormat::Deck, diags)))
      std::abort();
    writeObject(module, ObjectFormat::RT11, diags);
    inputs.objects.push_back({module, "input"});
  }
  // The size picks the layout, so that any seed can come to reach them all.
  options.gcSections = size % 3 == 0;
  if (size % 5 == 1)
    options.placement = RomPlacement{{0160000, 020000}};
  else if (size % 5 == 2)
    options.placement = ForegroundPlacement{};
  else if (size % 5 == 3)
    options.model = Model::Pdp1120;
  Diagnostics linking;
  Linked linked = link(std::move(inputs), options, linking);
  LoadMap map{linked.layout, {}, {}, {}};
  printMap(map, llvm::nulls());
  printMapJson(map, llvm::nulls());
  if (size % 16 == 0) // The picture takes longer than all the rest.
    drawMap(map, llvm::nulls());
  return 0;
}

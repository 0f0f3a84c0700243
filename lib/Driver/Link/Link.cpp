// Reads objects and libraries, runs the linker's passes, and writes the maps.

#include "fanfold/Driver/Link.h"

#include "fanfold/Link/Explain.h"
#include "fanfold/Link/SymbolTable.h"
#include "fanfold/Object/Deck.h"
#include "fanfold/Object/MacroLibrary.h"
#include "fanfold/Object/StbFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

using llvm::StringRef;

void writeMaps(Environment &env, const LoadMap &map,
               const LinkSettings &settings) {
  auto write = [&](StringRef path, auto *print) {
    if (!path.empty())
      env.files.write(path, [&](llvm::raw_ostream &out) { print(map, out); });
  };
  bool isPicture = StringRef(settings.map).ends_with_insensitive(".svg");
  write(settings.map, isPicture ? drawMap : printMap);
  write(settings.mapPicture, drawMap);
  write(settings.mapJson, printMapJson);
}

void writeCopyFile(Environment &env, const Layout &layout, StringRef path) {
  if (path.empty())
    return;
  Bytes decks;
  for (const auto &copy : layout.copyFile)
    appendDeck(decks, copy->module);
  env.files.write(path, decks, OutputKind::Object);
}

void writeSymbolTable(Environment &env, const Layout &layout, StringRef path) {
  Module table = symbolTableOf(layout);
  if (std::optional<Bytes> file =
          path.ends_with_insensitive(".o11")
              ? writeObject(table, ObjectFormat::Deck, env.diags)
              : writeStb(table, env.diags))
    env.files.write(path, *file, OutputKind::Object);
}

} // namespace

void readLinkInput(Environment &env, const InputFile &file,
                   const LinkSettings &settings, LinkInputs &inputs) {
  FileKind kind = identifyFile(file).kind;
  if (kind == FileKind::ObjectLibrary) {
    if (auto library = readObjectLibrary(file, env.diags))
      inputs.libraries.push_back(std::move(*library));
  } else if (isKnownProduct(kind) && kind != FileKind::Object) {
    reportWrongKind(file, kind, "an object module", env.diags);
  } else if (auto object =
                 readObject(file, env.diags, settings.options.checksums)) {
    for (Module &module : object->modules)
      inputs.objects.push_back({std::move(module), file.name.str()});
  }
}

void addOverlayInputs(Environment &env, const LinkSettings &settings,
                      LinkInputs &inputs,
                      llvm::function_ref<void(std::size_t overlay)> add) {
  for (auto [index, overlay] : llvm::enumerate(settings.overlays)) {
    inputs.overlayRegions.push_back(overlay.region);
    std::size_t first = inputs.objects.size();
    add(index);
    for (LinkInputs::Object &object : llvm::drop_begin(inputs.objects, first))
      object.segment = inputs.overlayRegions.size();
    if (inputs.objects.size() == first && !env.diags.hasErrors())
      env.diags.error(inFile(overlay.paths.front()),
                      "an overlay segment needs an object; a library's members "
                      "go to the segments that use them");
  }
}

std::optional<ObjectLibrary> readRuntimeLibrary(Environment &env) {
  constexpr StringRef name = "fanfold.a11";
  std::string path = env.files.runtimeDirectory() + "/" + name.str();
  // Maps and messages are to be the same wherever Fanfold is installed.
  std::optional<InputFile> file = env.files.readIfPresent(path);
  return file ? readObjectLibrary({name, file->text}, env.diags) : std::nullopt;
}

MemoryPlan planMemory(std::optional<unsigned> memoryKiB) {
  std::uint32_t page = loaderPage(loaderMemoryKiB(memoryKiB));
  return {page + 0400, page + loaderStackOffset, page + bootstrapOffset};
}

Linked runPasses(Environment &env, LinkInputs inputs,
                 const LinkSettings &settings, Passes passes) {
  LinkOptions options = settings.options;
  std::unique_ptr<LinkObserver> explainer;
  if (settings.explain)
    explainer = createExplainer(env.out);
  if (explainer)
    options.observer = explainer.get();
  options.passes = passes;
  inputs.openRuntime = [&] { return readRuntimeLibrary(env); };

  Linked linked = link(std::move(inputs), options, env.diags);
  LoadMap map{linked.layout, planMemory(options.memoryKiB), std::nullopt,
              options.stack};
  if (linked.image)
    map.transfer = linked.image->transfer;
  env.out.flush();
  writeCopyFile(env, linked.layout, settings.copyFile);
  writeMaps(env, map, settings);
  if (!settings.symbolTable.empty() && !env.diags.hasErrors())
    writeSymbolTable(env, linked.layout, settings.symbolTable);
  return linked;
}

std::optional<Image> linkModules(Environment &env, LinkInputs inputs,
                                 const LinkSettings &settings) {
  Linked linked = runPasses(env, std::move(inputs), settings, Passes::Both);
  if (env.diags.hasErrors())
    return std::nullopt;
  return std::move(linked.image);
}

Complaint checkLayout(const LinkSettings &settings) {
  const LinkOptions &link = settings.options;
  const auto *inRom = link.placement.as<RomPlacement>();
  if (inRom && inRom->rom.size == 0)
    return "--ram goes with --rom; to start a program in RAM at an address, "
           "use --base";
  if (inRom && inRom->ram && inRom->ram->address < inRom->rom.end() &&
      inRom->rom.address < inRom->ram->end())
    return "--rom and --ram overlap";
  if (inRom && !settings.overlays.empty())
    return "a program in ROM cannot have overlays";
  if (link.placement.as<RelocatablePlacement>() && !settings.overlays.empty())
    return "--relocatable is for a tape, which cannot hold overlays; use "
           "--format=rel for RT-11";
  if (link.placement.anchor().top && !link.sectionAlignments.empty())
    return "--section-align counts from the IPLA, which --top leaves open; use "
           "--base";
  if (link.sectionRounds.size() > 1)
    return "only one section can take up the rounding; give --section-round "
           "once";
  if (!link.keep.empty() && !link.gcSections)
    return "--keep has no effect without --gc-sections";
  return std::nullopt;
}

Complaint settleLinkSettings(LinkSettings &settings, OutputSettings &output) {
  if (Complaint complaint = checkOutputSettings(output))
    return complaint;
  if (Complaint complaint = checkLayout(settings))
    return complaint;
  LinkOptions &link = settings.options;
  const OutputFormat &format = output.format();
  if (format.has(OutputFormat::Relocations)) {
    if (!link.placement.isDefault())
      return "RT-11 chooses where a foreground image goes; leave out --base, "
             "--top, --rom and --relocatable";
    link.placement = ForegroundPlacement{};
  }
  if (!settings.overlays.empty() && !format.isExecutableLibrary())
    if (Complaint complaint = checkHoldsOverlays(format))
      return complaint;
  if (output.path == "-" && settings.explain)
    return "--explain needs standard output; give -o a file";
  link.needsStart = !format.has(OutputFormat::Rom);
  output.memoryKiB = link.memoryKiB;
  output.noBitmap = settings.noBitmap;
  return std::nullopt;
}

Layout linkFiles(Environment &env, llvm::ArrayRef<std::string> paths,
                 const LinkSettings &settings, const OutputSettings &output) {
  LinkInputs inputs;
  auto add = [&](llvm::ArrayRef<std::string> names) {
    for (const std::string &path : names)
      if (std::optional<InputFile> file = env.files.read(path))
        readLinkInput(env, *file, settings, inputs);
  };
  add(paths);
  addOverlayInputs(env, settings, inputs, [&](std::size_t overlay) {
    add(settings.overlays[overlay].paths);
  });
  if (env.diags.hasErrors())
    return {};
  if (output.format().has(OutputFormat::Modules)) {
    writeExecutableFile(env, std::move(inputs), settings, output);
    return {};
  }
  Linked linked = runPasses(env, std::move(inputs), settings, Passes::Both);
  if (!env.diags.hasErrors())
    writeImage(env, std::move(*linked.image), output.path, output);
  return std::move(linked.layout);
}

} // namespace fanfold

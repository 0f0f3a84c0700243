// Reads objects and libraries, runs the linker's passes, and writes the maps.

#include "fanfold/Driver/Link.h"

#include "fanfold/Link/Explain.h"
#include "fanfold/Object/Deck.h"
#include "fanfold/Object/MacroLibrary.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/BuryPointer.h"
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
  return linked;
}

std::optional<Image> linkModules(Environment &env, LinkInputs inputs,
                                 const LinkSettings &settings) {
  Linked linked = runPasses(env, std::move(inputs), settings, Passes::Both);
  // The run is nearly over, and freeing the modules would be a tenth of it.
  llvm::BuryPointer(std::make_unique<Layout>(std::move(linked.layout)));
  if (env.diags.hasErrors())
    return std::nullopt;
  return std::move(linked.image);
}

Complaint checkLayout(const LinkSettings &settings) {
  const LinkOptions &link = settings.options;
  bool isRelocatable = link.relocator == Relocator::Program;
  if (link.ram && !link.rom)
    return "--ram goes with --rom; to start a program in RAM at an address, "
           "use --base";
  if (link.ram && link.ram->address < link.rom->end() &&
      link.rom->address < link.ram->end())
    return "--rom and --ram overlap";
  if (link.rom && (link.base || link.top))
    return "--rom and --ram place the program; leave out --base and --top";
  if (link.rom && (isRelocatable || !settings.overlays.empty()))
    return "a program in ROM cannot be relocatable or have overlays";
  if (isRelocatable && !settings.overlays.empty())
    return "--relocatable is for a tape, which cannot hold overlays; use "
           "--format=rel for RT-11";
  if (!link.keep.empty() && !link.gcSections)
    return "--keep has no effect without --gc-sections";
  return std::nullopt;
}

Complaint checkLinkSettings(const LinkSettings &settings,
                            const OutputSettings &output) {
  if (Complaint complaint = checkOutputSettings(output))
    return complaint;
  if (Complaint complaint = checkLayout(settings))
    return complaint;
  const LinkOptions &link = settings.options;
  if (output.format().has(OutputFormat::Relocations) &&
      (link.base || link.top || link.rom || link.relocator != Relocator::None))
    return "RT-11 chooses where a foreground image goes; leave out --base, "
           "--top, --rom and --relocatable";
  if (!settings.overlays.empty() && !output.format().isExecutableLibrary())
    if (Complaint complaint = checkHoldsOverlays(output.format()))
      return complaint;
  if (output.path == "-" && settings.explain)
    return "--explain needs standard output; give -o a file";
  return std::nullopt;
}

void matchSettings(LinkSettings &settings, OutputSettings &output) {
  settings.options.needsStart = !output.format().has(OutputFormat::Rom);
  if (output.format().has(OutputFormat::Relocations))
    settings.options.relocator = Relocator::Monitor;
  output.memoryKiB = settings.options.memoryKiB;
  output.noBitmap = settings.noBitmap;
}

void linkFiles(Environment &env, llvm::ArrayRef<std::string> paths,
               LinkSettings settings, OutputSettings output) {
  matchSettings(settings, output);
  const OutputFormat &format = output.format();
  settings.options.keepSymbols =
      format.has(OutputFormat::Modules) && !format.isExecutableLibrary();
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
    return;
  if (format.has(OutputFormat::Modules))
    writeExecutableFile(env, std::move(inputs), settings, output);
  else if (auto image = linkModules(env, std::move(inputs), settings))
    writeImage(env, std::move(*image), output.path, output);
}

} // namespace fanfold

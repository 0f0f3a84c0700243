// Sorts the inputs by what they are, and takes each through the steps it needs.

#include "fanfold/Driver/Build.h"

#include "fanfold/Driver/Librarian.h"
#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Object/Librarian.h"
#include "fanfold/Object/MacroLibrary.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

bool takesAppendedData(const OutputFormat &format) {
  return format.has(OutputFormat::Bootable) ||
         format.has(OutputFormat::HeaderAtZero);
}

/// A project's target is made of its sources alone, and may lose one.
void writeLibrary(Environment &env, ByteView library, llvm::StringRef path,
                  bool isTarget) {
  Librarian made(env.diags);
  if (!isTarget && made.open({path, llvm::toStringRef(library)}))
    checkNoMemberIsLost(env, path, made);
  if (!env.diags.hasErrors())
    env.files.write(path, library, OutputKind::Library);
}

} // namespace

bool Build::readInputs(ModuleSource modulesFrom) {
  for (const std::string &path : settings.inputs) {
    std::optional<InputFile> file = fetch(path, modulesFrom);
    if (!file)
      continue;
    FileKind kind = identifyFile(*file).kind;
    if (kind == FileKind::MacroLibrary) {
      settings.assembler.macroLibraries.push_back(path);
    } else if (kind == FileKind::ExecutableLibrary) {
      settings.link.header.xlList.push_back(path);
      settings.link.firstHeaderOption = "--xl";
    } else {
      inputs.push_back(*file);
    }
  }
  if (inputs.empty() && !env.diags.hasErrors())
    env.diags.error({}, "there are only libraries here; name a program too");
  return !env.diags.hasErrors();
}

/// Whether the only input is a program file.
bool Build::isLinked() const {
  return inputs.size() == 1 && isProgramFile(inputs.front().bytes());
}

bool Build::binds() const {
  return settings.load.mode || !settings.link.firstHeaderOption.empty() ||
         (isLinked() && needsBinding(inputs.front().bytes()));
}

/// Refuses the options that come too late for a program file.
Complaint Build::checkLinked() const {
  AuxiliaryHeader onlyLibraries;
  onlyLibraries.xlList = settings.link.header.xlList;
  std::string late;
  if (settings.link.header != onlyLibraries)
    late = "--unsat, --capability, --max-stack and --max-heap";
  else if (!binds() &&
           (!settings.link.map.empty() || !settings.link.mapJson.empty() ||
            !settings.link.options.entrySymbol.empty() ||
            checkRelocatable(settings.link)))
    late = "the options for its layout and maps";
  else
    return std::nullopt;
  return inputs.front().name.str() + " is already linked; give " + late +
         " when linking it, or name its sources or objects here";
}

Complaint Build::check(const OutputFormat *format) const {
  if (Complaint complaint = checkLayout(settings.link))
    return complaint;
  if (settings.assembler.dialect == Dialect::Pdpy11 && !isLinked() &&
      !isReadyProgram() &&
      (!settings.link.overlays.empty() ||
       settings.link.options.placement.isMovable() ||
       settings.link.options.placement.anchor().base ||
       settings.link.options.placement.anchor().top))
    return "a pdpy11 program is absolute, and its .link says where it lies; it "
           "cannot take --base, --top, --relocatable or --overlay, or be a REL "
           "image";
  if (format && !format->has(OutputFormat::Blocks) && !settings.parts.empty())
    return "--part needs a paper tape or a card deck, as the format " +
           format->name.str() + " loads everything at once";
  if (format && format->has(OutputFormat::Modules))
    return settings.load.mode ? "--mode is for a tape; give -o another name, "
                                "such as one that ends in .lda"
                              : checkExecutable(settings.link, *format);
  if (isLinked())
    if (Complaint complaint = checkLinked())
      return complaint;
  if (!binds())
    return std::nullopt;
  if (const AuxiliaryHeader &header = settings.link.header;
      !isLinked() && !settings.load.mode && header.xlList.empty() &&
      header.unsat.empty() && !header.io && !header.privileged)
    return "--max-stack and --max-heap are sizes for the loader to lay out; "
           "add "
           "--mode=native or --mode=compatible";
  if (!settings.link.mapJson.empty())
    return "the loader places this program, and its map is text only; use "
           "--map in place of --map-json";
  if (Complaint complaint = checkRelocatable(settings.link))
    return complaint;
  return checkLoadSettings(loadSettings(), format);
}

Linked Build::tryLink(LinkInputs modules) {
  return runPasses(env, std::move(modules), settings.link,
                   binds() ? Passes::OneWithImports : Passes::Both);
}

LoadSettings Build::loadSettings() const {
  LoadSettings binding = settings.load;
  binding.model = settings.model;
  binding.memoryKiB = settings.link.options.memoryKiB;
  binding.libraries = settings.link.header.xlList;
  binding.entry = settings.link.options.entrySymbol;
  binding.map = settings.link.map;
  return binding;
}

std::optional<Image> Build::makeImage(ModuleSource modulesFrom) {
  if (isLinked())
    return binds() ? bindProgram(env, inputs.front(), loadSettings())
                   : readProgramFile(inputs.front(), env.diags);
  std::optional<LinkInputs> modules = assemble(modulesFrom);
  if (!modules)
    return std::nullopt;
  if (!binds())
    return linkModules(env, std::move(*modules), settings.link);
  LoadSettings binding = loadSettings();
  // The loader's map replaces the linker's, whose addresses would not be final.
  settings.link.map.clear();
  std::optional<Executable> program = linkExecutable(
      env, std::move(*modules), &settings.link.header, settings.link);
  if (!program)
    return std::nullopt;
  program->name = inputs.front().name;
  return bindProgram(env, std::move(*program), binding);
}

std::optional<Loadable> Build::complete(Loadable program,
                                        const OutputFormat &format) {
  for (const std::vector<std::string> &part : settings.parts) {
    BuildSettings own;
    own.inputs = part;
    own.model = settings.model;
    own.assembler = settings.assembler;
    own.link.options.needsStart = false;
    Build build(env, own);
    const std::optional<Image> image =
        build.readInputs() ? build.makeImage() : std::nullopt;
    if (!image)
      return std::nullopt;
    llvm::append_range(program.tape.blocks, toTape(*image).blocks);
    program.image = toImage(program.tape);
  }
  if (settings.appended.empty() || !takesAppendedData(format))
    return program;
  const std::optional<InputFile> data = env.files.read(settings.appended);
  if (!data)
    return std::nullopt;
  (format.has(OutputFormat::Blocks) ? program.afterBlocks : program.rest) =
      data->bytes();
  return program;
}

void Build::write(OutputSettings output) {
  if (!settings.appended.empty() && !takesAppendedData(output.format()))
    env.diags.remark(inFile(settings.appended),
                     "this is left out, as only a paper tape or an RT-11 image "
                     "has data after the program");
  output.noSwitchRegister |=
      settings.model && !hasFeature(*settings.model, Feature::SwitchRegister);
  if (output.format().has(OutputFormat::Modules)) {
    if (std::optional<LinkInputs> modules = assemble())
      writeExecutableFile(env, std::move(*modules), settings.link, output);
  } else if (std::optional<Image> image = makeImage()) {
    if (settings.parts.empty() && settings.appended.empty())
      writeImage(env, std::move(*image), output.path, output);
    else if (const auto program = complete(
                 bootProgramOf(output.path, std::move(*image)).loadable,
                 output.format()))
      writePrograms(env, *program, output);
  }
}

/// Whether the only input is ready to boot, as a tape is.
bool Build::isReadyProgram() const {
  const InputFile &file = inputs.front();
  return inputs.size() == 1 && !binds() && !needsBinding(file.bytes()) &&
         isLoadable(identifyFile(file).kind);
}

std::optional<BootProgram> Build::makeBootProgram() {
  if (isReadyProgram()) {
    const InputFile &file = inputs.front();
    InputSettings input{settings.link.options.memoryKiB};
    // Of the programs that are linked already, only an a.out lacks an address.
    if (identifyFile(file).kind == FileKind::AOut)
      input.base = settings.link.options.placement.anchor().base;
    std::optional<Loadable> program = readLoadable(file, input, env.diags);
    if (!program)
      return std::nullopt;
    return BootProgram{std::move(*program), file.bytes()};
  }
  settings.link.options.assumesStart = true;
  std::optional<Image> image = makeImage();
  if (image && !image->rom)
    checkLoaderRoom(*image, settings.link.options.memoryKiB, env.diags);
  if (!image || env.diags.hasErrors())
    return std::nullopt;
  std::optional<Loadable> program =
      complete(bootProgramOf(inputs.front().name, std::move(*image)).loadable,
               outputFormat("lda"));
  return program ? std::optional(BootProgram{std::move(*program), {}})
                 : std::nullopt;
}

bool isLibraryOutput(const OutputSettings &output) {
  return !output.chosenFormat &&
         llvm::StringRef(output.path).ends_with_insensitive(".a11");
}

Complaint buildFile(Environment &env, BuildSettings settings,
                    OutputSettings output) {
  if (settings.assembler.crossReference && settings.listing.empty())
    return "--cross-reference is part of a listing; add -l FILE";
  if (isLibraryOutput(output)) {
    Build build(env, settings);
    if (std::optional<Bytes> library =
            build.readInputs() ? build.makeLibrary() : std::nullopt)
      writeLibrary(env, *library, output.path,
                   /*isTarget=*/!settings.target.empty());
    return std::nullopt;
  }
  if (Complaint complaint = settleLinkSettings(settings.link, output))
    return complaint;
  Build build(env, settings);
  if (!build.readInputs())
    return std::nullopt;
  if (Complaint complaint = build.check(&output.format()))
    return complaint;
  build.write(output);
  return std::nullopt;
}

} // namespace fanfold

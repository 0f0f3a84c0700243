// Finds a program's executable libraries, and has the loader bind it to them.

#include "fanfold/Driver/Load.h"

#include "fanfold/Driver/Link.h"
#include "fanfold/Firmware/Firmware.h"
#include "fanfold/Image/ProgramFile.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

/// A relative name in the header is tried beside the program first, so that a
/// program and its libraries can be moved together.
std::vector<std::string> findListedLibraries(Environment &env,
                                             const Executable &program) {
  namespace path = llvm::sys::path;
  std::vector<std::string> found;
  for (const std::string &name : program.header->xlList) {
    llvm::SmallString<128> beside = path::parent_path(program.name);
    path::append(beside, name);
    if (path::is_relative(name) && env.files.fileSystem().exists(beside))
      found.emplace_back(beside);
    else if (env.files.fileSystem().exists(name))
      found.push_back(name);
    else
      env.diags.error(
          inFile(program.name),
          "its executable library " + name +
              " is neither beside it nor in the current folder; put it "
              "there, or name the libraries with --xl");
  }
  return found;
}

std::vector<Executable> readLibraries(Environment &env,
                                      const Executable &program,
                                      const LoadSettings &settings) {
  std::vector<Executable> libraries;
  for (const std::string &path : settings.libraries.empty()
                                     ? findListedLibraries(env, program)
                                     : settings.libraries)
    if (std::optional<InputFile> file = env.files.read(path))
      if (auto library = readExecutableLibrary(*file, env.diags))
        libraries.push_back(std::move(*library));
  return libraries;
}

LoadMode chooseMode(const LoadSettings &settings) {
  bool canProtect =
      !settings.model || hasFeature(*settings.model, Feature::Mmu);
  return settings.mode.value_or(canProtect ? LoadMode::Native
                                           : LoadMode::Compatible);
}

} // namespace

Complaint checkLoadSettings(const LoadSettings &settings,
                            const OutputFormat *format) {
  if (llvm::StringRef(settings.map).ends_with_insensitive(".svg"))
    return "the loader's map is text only; give --map another name";
  if (format && format->has(OutputFormat::HeaderAtZero) &&
      chooseMode(settings) == LoadMode::Native)
    return "a SAV image keeps its header where native mode needs vectors; "
           "write a tape, or add --mode=compatible";
  return std::nullopt;
}

std::optional<Image> bindProgram(Environment &env, Executable program,
                                 const LoadSettings &settings) {
  std::vector<Executable> libraries = readLibraries(env, program, settings);
  std::optional<ObjectLibrary> runtime = readRuntimeLibrary(env);
  if (env.diags.hasErrors())
    return std::nullopt;
  MemoryPlan memory = planMemory(settings.memoryKiB);
  std::string map;
  llvm::raw_string_ostream mapStream(map);
  LoadOptions options{chooseMode(settings),
                      settings.entry,
                      memory.end,
                      memory.loader,
                      runtime ? &*runtime : nullptr,
                      settings.map.empty() ? nullptr : &mapStream,
                      settings.model};
  std::optional<Image> image = load(std::move(program), std::move(libraries),
                                    firmware::supervisor(), options, env.diags);
  if (image && options.map &&
      !env.files.write(settings.map,
                       [&](llvm::raw_ostream &out) { out << map; }))
    return std::nullopt;
  return image;
}

std::optional<Image> bindProgram(Environment &env, const InputFile &programFile,
                                 const LoadSettings &settings) {
  std::optional<Executable> program = readProgram(programFile, env.diags);
  return program ? bindProgram(env, std::move(*program), settings)
                 : std::nullopt;
}

void bindFile(Environment &env, llvm::StringRef path,
              const LoadSettings &settings, OutputSettings output) {
  output.memoryKiB = settings.memoryKiB;
  if (std::optional<InputFile> file = env.files.read(path))
    if (std::optional<Image> image = bindProgram(env, *file, settings))
      writeImage(env, std::move(*image), output.path, output);
}

BootProgram bootProgramOf(llvm::StringRef name, Image image) {
  Tape tape = toTape(image);
  return {{name.str(),
           LoadableFormat::Program,
           std::move(image),
           std::move(tape),
           {}},
          {}};
}

std::optional<BootProgram> readBootProgram(Environment &env,
                                           llvm::StringRef path,
                                           const LoadSettings &settings,
                                           InputSettings input) {
  std::optional<InputFile> file = env.files.read(path);
  if (!file)
    return std::nullopt;
  if (settings.mode || !settings.libraries.empty() ||
      needsBinding(file->bytes()) || isExecutableLibrary(file->bytes())) {
    if (std::optional<Image> image = bindProgram(env, *file, settings))
      return bootProgramOf(file->name, std::move(*image));
    return std::nullopt;
  }
  input.memoryKiB = settings.memoryKiB;
  std::optional<Loadable> program = readLoadable(*file, input, env.diags);
  if (!program)
    return std::nullopt;
  return BootProgram{std::move(*program), file->bytes()};
}

} // namespace fanfold

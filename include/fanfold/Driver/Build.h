// From any mix of sources, objects and libraries to a file or to a program that
// is ready to boot. Read the inputs, check the settings against them, and then
// ask for one result.
#pragma once

#include "fanfold/Driver/Assemble.h"
#include "fanfold/Driver/Link.h"
#include "fanfold/Driver/Load.h"

namespace fanfold {

struct BuildSettings {
  std::vector<std::string> inputs;
  std::optional<Model> model;
  AssemblerOptions assembler;
  LinkSettings link;
  LoadSettings load;
  /// The inputs of each further part of a tape, which is linked on its own.
  std::vector<std::vector<std::string>> parts;
  /// A file of data that follows the program on its tape or in its image.
  std::string appended;
  std::string listing; ///< The file for the listings of all the modules.

  // What a project file says of it.
  std::string target;
  std::string output;
  bool isLibrary = false;
  /// An input that names one of these is made from its sources, in memory.
  std::vector<BuildSettings> libraries;
};

bool isLibraryOutput(const OutputSettings &output);

/// All that `fanfold build` does for one target. A complaint is about the
/// settings themselves.
Complaint buildFile(Environment &env, BuildSettings settings,
                    OutputSettings output);

class Build {
public:
  Build(Environment &env, BuildSettings settings)
      : env(env), settings(std::move(settings)) {}

  /// Gives the module of some sources in place of the assembler, as from a
  /// cache.
  using ModuleSource = llvm::function_ref<Module(llvm::ArrayRef<InputFile>,
                                                 const AssemblerOptions &)>;

  /// False if that or anything before it has failed.
  bool readInputs(ModuleSource modulesFrom = nullptr);
  /// `format` is null for a program that is only to be run.
  Complaint check(const OutputFormat *format = nullptr) const;

  /// Assembles each source as a module, and reads the objects and libraries.
  std::optional<LinkInputs> assemble(ModuleSource modulesFrom = nullptr);
  /// Links as far as errors allow, leaving to the loader what it would bind.
  Linked tryLink(LinkInputs modules);
  /// Assembles, links, and binds if need be.
  std::optional<Image> makeImage(ModuleSource modulesFrom = nullptr);
  /// The same, or a tape that stands alone, for a Simulation.
  std::optional<BootProgram> makeBootProgram();
  void write(OutputSettings output);
  /// Assembles, and makes an object library of the modules and other inputs.
  std::optional<Bytes> makeLibrary(ModuleSource modulesFrom = nullptr);

private:
  /// Reads a file, or makes it if it is one of the project's libraries.
  std::optional<InputFile> fetch(llvm::StringRef path,
                                 ModuleSource modulesFrom);
  /// For each file, the module that it begins, if that has no error.
  std::vector<std::optional<Module>>
  assembleAll(llvm::ArrayRef<InputFile> files, ModuleSource modulesFrom);
  bool isLinked() const;
  /// Whether the loader, rather than the linker, is to place the program.
  bool binds() const;
  Complaint checkLinked() const;
  LoadSettings loadSettings() const;
  bool isReadyProgram() const;
  /// Adds the further parts, and the data of --append if the format takes it.
  std::optional<Loadable> complete(Loadable program,
                                   const OutputFormat &format);

  Environment &env;
  BuildSettings settings;
  /// Macro libraries and executable libraries have gone to the settings.
  std::vector<InputFile> inputs;
  std::deque<Bytes> madeLibraries;
};

} // namespace fanfold

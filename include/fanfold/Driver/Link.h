// The step from objects and libraries to a program.
#pragma once

#include "fanfold/Driver/Formats.h"
#include "fanfold/Link/Link.h"
#include "fanfold/Link/LoadMap.h"
#include "fanfold/Load/Executable.h"

namespace fanfold {

/// The segment that one --overlay makes.
struct OverlayFiles {
  unsigned region = 0;
  std::vector<std::string> paths;
};

struct LinkSettings {
  /// `memoryKiB` is set only for an explicit --memory.
  LinkOptions options;
  /// In order of their regions.
  std::vector<OverlayFiles> overlays;
  /// A command that also runs the program sets this, to take --rom ADDR=FILE.
  std::function<Complaint(llvm::StringRef)> onRomFile;
  std::string map;
  std::string mapPicture; ///< For a client that wants both from one link.
  std::string mapJson;
  std::string copyFile;
  std::string symbolTable; ///< The path of --stb.
  bool explain = false;
  bool noBitmap = false;
  AuxiliaryHeader header;
  /// The first option given for the header, which only the loader can honour.
  std::string firstHeaderOption;
};

/// What is wrong with the options that say where the program is to lie.
Complaint checkLayout(const LinkSettings &settings);
/// Checks the two against each other, and completes each from the other. It is
/// called once for an output, before any step; nothing changes them afterwards.
Complaint settleLinkSettings(LinkSettings &settings, OutputSettings &output);
/// What is wrong with the options for the header, for an output in `format`.
Complaint checkExecutable(const LinkSettings &settings,
                          const OutputFormat &format);
/// All that ff-link does. The layout is returned so that a tool which is about
/// to end need not spend time on freeing it.
Layout linkFiles(Environment &env, llvm::ArrayRef<std::string> paths,
                 const LinkSettings &settings, const OutputSettings &output);

// Its stages, for the steps that contain a link.

/// Adds the file to `inputs`, or reports why it cannot.
void readLinkInput(Environment &env, const InputFile &file,
                   const LinkSettings &settings, LinkInputs &inputs);

/// Adds the segments of --overlay, after the root. `add` gets the index of each
/// in the settings, and is to add its files to `inputs`.
void addOverlayInputs(Environment &env, const LinkSettings &settings,
                      LinkInputs &inputs,
                      llvm::function_ref<void(std::size_t overlay)> add);

/// Fanfold's own library; nothing if it is not installed.
std::optional<ObjectLibrary> readRuntimeLibrary(Environment &env);

/// Where memory ends and the loaders lie, in 56 KiB by default.
MemoryPlan planMemory(std::optional<unsigned> memoryKiB);

/// The maps and the copy file are written even if the passes fail.
Linked runPasses(Environment &env, LinkInputs inputs,
                 const LinkSettings &settings, Passes passes);

/// Runs both passes.
std::optional<Image> linkModules(Environment &env, LinkInputs inputs,
                                 const LinkSettings &settings);

/// What is wrong with these options for a file that the loader is to place.
Complaint checkRelocatable(const LinkSettings &settings);

/// Runs pass 1 alone, and keeps the modules. For an executable library, and for
/// a program with an XL list or an UNSAT procedure, what is undefined becomes
/// an import. `header` is null for a library.
std::optional<Executable> linkExecutable(Environment &env, LinkInputs inputs,
                                         const AuxiliaryHeader *header,
                                         const LinkSettings &settings);

/// Links and writes a program file or an executable library.
void writeExecutableFile(Environment &env, LinkInputs inputs,
                         const LinkSettings &settings,
                         const OutputSettings &output);

} // namespace fanfold

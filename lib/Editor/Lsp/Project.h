// The programs of one folder, kept assembled and linked. Only a unit whose
// files have changed is assembled again, and only a program that has it linked
// again.
#pragma once

#include "Unit.h"

#include "fanfold/Editor/LanguageServer.h"

#include "llvm/ADT/StringMap.h"

namespace fanfold::lsp {

/// What the linker made of some inputs.
struct Program {
  std::size_t target = 0; ///< Which of the project's.
  std::vector<std::string> inputs{};
  std::vector<std::shared_ptr<const Unit>> units{};
  std::vector<Diagnostic> diagnostics{};
  /// For the path of each module, the address of each of its sections by ID.
  std::map<std::string, std::vector<Word>> addresses{};
  llvm::StringMap<Word> globals{};
  std::optional<Image> image{}; ///< If every module and the link are sound.
  Stamps stamps{};

  bool has(const Unit &unit) const;
  std::optional<Word> addressOf(const Unit &unit, EsdId segment,
                                Word offset) const;
};

class Project {
public:
  Project(std::string folder, Documents &documents,
          const LanguageServerHost &host)
      : folder(std::move(folder)), host(host),
        context{documents, host.runtimeDirectory} {}

  /// Returns whether any program was built.
  bool update();
  /// Has the next update try again whatever failed, as a file may have come.
  void forgetFailures();
  /// Assembles a source that no program has, and links it with nothing.
  void addLoneSource(const std::string &path);

  /// A macro that nothing has fetched yet, as an .MCALL of it would find it.
  Unit fetchMacro(llvm::StringRef name) const;

  /// The first that reads the file.
  const Unit *unitReading(llvm::StringRef path) const;
  const Program *programOf(const Unit &unit) const;
  /// The units that it is linked with, and itself first.
  std::vector<const Unit *> peersOf(const Unit &unit) const;

  std::string folder;
  std::string projectFile; ///< The path that it has, or would have.
  std::vector<Diagnostic> projectFileDiagnostics;
  /// Without a project file, one with the default settings.
  std::vector<BuildSettings> targets{1};
  std::vector<Program> programs;
  /// Those of the programs, and the lone ones.
  std::vector<const Unit *> units;

private:
  void readSettings();
  std::shared_ptr<const Unit> assemble(std::size_t target,
                                       llvm::ArrayRef<InputFile> sources,
                                       const AssemblerOptions &options);
  Program build(std::size_t target, std::vector<std::string> inputs);

  const LanguageServerHost &host;
  Unit::Context context;
  /// The first target's own, and the macro libraries that are among the inputs.
  AssemblerOptions assemblerOptions;
  Stamp projectFileStamp;
  /// Targets can give one source different options.
  struct CachedUnit {
    std::vector<std::string> macroLibraries;
    std::shared_ptr<const Unit> unit;
  };
  std::map<std::pair<std::size_t, std::string>, CachedUnit> cache;
};

} // namespace fanfold::lsp

// The project file: the inputs and options of `fanfold build` and `fanfold
// run`, as on their command lines, with # for comments. A line "[NAME]" begins
// a target, which is one program or library. What comes before the first is
// shared by all. Paths start from the file's folder.
#pragma once

#include "fanfold/Driver/Build.h"
#include "fanfold/Host/CommandLine.h"

namespace fanfold {

struct ProjectFile {
  struct Target {
    std::string name; ///< Empty in a file that names none.
    /// The shared ones come first.
    std::vector<CommandLine::Argument> arguments;
  };

  /// Reports each fault at its line, and goes on with the rest.
  ProjectFile(const InputFile &file, Diagnostics &diags);

  /// What each target builds, with `options` given after its own. The options
  /// for warnings go to `diagnostics`.
  std::vector<BuildSettings>
  settings(DiagnosticOptions &diagnostics,
           llvm::ArrayRef<CommandLine::Argument> options = {}) const;

  std::string folder;
  std::vector<Target> targets;
};

/// An option's value, with the paths in it made to start from `folder`.
std::string valueFrom(llvm::StringRef value, OptionValue::Kind kind,
                      llvm::StringRef folder);

/// For an editor, which is told of faults at their lines.
std::vector<BuildSettings> readProjectFile(const InputFile &file,
                                           Diagnostics &diags);

/// Lets an input be a folder or a project file, whose options come before those
/// of the command line. With no input, a project file in the current folder
/// serves. It adds --target, and without that takes the first program. If
/// `allTargets` is given, it then gets the name of every target, libraries
/// first.
void acceptProjects(CommandLine &options, llvm::vfs::FileSystem &files,
                    BuildSettings &settings,
                    std::vector<std::string> *allTargets = nullptr);

} // namespace fanfold

// The steps that read a binary as a program: turning it back into a project,
// and comparing it with another.
#pragma once

#include "fanfold/Driver/Convert.h"
#include "fanfold/Recover/Recover.h"

namespace fanfold {

struct RecoverSettings {
  std::string hints;
  /// Load maps, symbol tables and program files. With none, any is used that
  /// lies beside the program and has its name.
  std::vector<std::string> names;
};

/// Returns the names that are known for the program, then the user's hints.
Hints readHintsFor(Environment &env, const Loadable &program,
                   const RecoverSettings &settings);

struct RecoveredProject {
  /// The sources, of which the first is the main one. Each path is a bare name.
  std::vector<Copy> sources;
  /// The project file, and any data that follows the program in its file.
  std::vector<Copy> others;
  /// Whether the one source makes the same program without the project file.
  bool standsAlone = false;
  RecoveryCounts counts;
};

/// Makes sources and a project file, and builds them in memory. Returns
/// nothing, after an error, unless that gives the same program. With
/// `prefersAlone` the source fixes its own address if it is not the usual one,
/// so that it needs no
/// --base, and cannot be moved by one.
std::optional<RecoveredProject> recoverProject(Environment &env,
                                               const Loadable &program,
                                               const Hints &hints = {},
                                               bool prefersAlone = false);

/// One line, such as "120 instructions, 14 pointers, ...".
std::string describeCounts(const RecoveryCounts &counts);

/// Shows how two programs differ, and returns whether they do.
bool printDifferences(const Loadable &first, const Loadable &second,
                      llvm::raw_ostream &out);
/// The same for two files. It returns true if either cannot be read.
bool compareFiles(Environment &env, llvm::StringRef first,
                  llvm::StringRef second, const InputSettings &settings);

ImageOrigin originOf(const Loadable &program);
/// Reports a program that is too large to analyse, and returns false then.
bool checkRecoverySize(const Loadable &program, Diagnostics &diags);

} // namespace fanfold

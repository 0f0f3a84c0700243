// A build that keeps all its stages, and how each statement passes through
// them: its TXT record, its relocations, its address and its frames on the
// tape.
#pragma once

#include "fanfold/Driver/Build.h"
#include "fanfold/Object/Module.h"

namespace fanfold {

struct BuildTrace {
  struct TracedModule {
    Module module;
    std::string file;
    std::string listing{}; ///< If it was assembled here.
  };
  struct GestEntry {
    EsdType type = EsdType::SD;
    std::string name;
    Word value = 0;
    std::string module;
  };
  /// One thing that a pass of the linker did, in the words of --explain.
  struct Step {
    unsigned pass = 1;
    std::string text;
    std::optional<GestEntry> entry{};
  };
  /// The bytes that one statement put into one TXT record.
  struct Statement {
    std::size_t module = 0;
    SourceLine source; ///< In that module's line table.
    std::size_t record = 0;
    std::size_t at = 0; ///< Index into the record's bytes.
    Word address = 0;
    Bytes bytes; ///< As they are loaded.
    /// The step that loaded the record, then those that relocated these bytes.
    std::vector<std::size_t> steps;
    std::string label{};
    std::vector<std::size_t> frames{}; ///< One for each byte.
  };

  /// In load order, library members included, once the link has begun.
  std::vector<TracedModule> modules;
  std::vector<Step> steps;
  std::vector<Statement> statements;
  std::string map;
  std::string mapPicture;

  /// With these, the inputs and -o, `fanfold build` punches `frames`.
  std::vector<std::string> options;
  /// Whether the only input was a program already.
  bool isReady = false;

  // The rest is there if there is a program.

  /// A bootable strip, with the RT-11 monitor if the program needs that; or the
  /// only input, if that was ready.
  Bytes frames;
  Bytes lda; ///< The same without the loader, unless the input was ready.
  TapeScan scan;
  std::string summary; ///< As from `ff-tape verify`.
  /// Refers to `frames`, and has the program's symbols and lines.
  std::optional<BootProgram> program;
};

/// Builds the inputs, and writes no file.
BuildTrace traceBuild(Environment &env, const BuildSettings &settings);

} // namespace fanfold

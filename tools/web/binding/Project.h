// The page's files as a request gives them, with an environment to build them
// in.
#pragma once

#include "fanfold/Driver/BuildTrace.h"
#include "fanfold/Driver/InMemoryFiles.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace fanfold::web {

struct Project {
  /// `inputs` is the Inputs of src/protocol.ts.
  explicit Project(const llvm::json::Object &inputs);

  // These answer the calls of the same names. A project serves one of them.
  llvm::json::Object build();
  llvm::json::Object test();
  llvm::json::Object recover();

  /// The page's own files lie over the run-time library.
  llvm::vfs::OverlayFileSystem fileSystem{llvm::vfs::getRealFileSystem()};
  DiagnosticList messages;
  Diagnostics diags{messages};
  InMemoryFiles files{fileSystem, "/share/fanfold", diags};
  Environment env{files, diags, llvm::nulls()};
  /// Every file's name, whether or not it is one of the build's inputs.
  std::vector<std::string> names;
  BuildSettings settings;
  BuildTrace trace;
};

/// These return false if there is none of that name.
bool chooseModel(BuildSettings &settings, llvm::StringRef name);
bool chooseDialect(BuildSettings &settings, llvm::StringRef name);

} // namespace fanfold::web

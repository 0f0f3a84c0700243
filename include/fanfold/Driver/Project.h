// What a folder stands for, to `fanfold build`, `fanfold run` and an editor.
#pragma once

#include "fanfold/Support/Files.h"

namespace fanfold {

/// Holds a command line's inputs and options, for the folder that it is in.
constexpr llvm::StringLiteral projectFileName = "fanfold.project";

/// A path as it is seen from outside `folder`.
std::string pathFrom(llvm::StringRef folder, llvm::StringRef path);

bool hasSourceExtension(llvm::StringRef path);
bool hasProjectExtension(llvm::StringRef path);

/// Those of these files that a build takes, in the same order. Text with an
/// .END is a module, and so is any other source that no file includes.
std::vector<std::string> findInputs(llvm::vfs::FileSystem &files,
                                    llvm::ArrayRef<std::string> paths);

/// The inputs of each program among a folder's sources and libraries. Each
/// module with a start address begins a program, which the other inputs join.
std::vector<std::vector<std::string>> findPrograms(llvm::vfs::FileSystem &files,
                                                   llvm::StringRef folder);

} // namespace fanfold

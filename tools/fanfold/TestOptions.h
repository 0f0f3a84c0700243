// The options of a tested program come from its project, then from the test
// file's `args`, and then from the command line.
#pragma once

#include "fanfold/Driver/Test.h"
#include "fanfold/Host/CommandLine.h"

namespace fanfold {

/// The words of a command line.
using CommandWords = std::vector<std::string>;

/// Adds the words that give `argument`, or says why a test cannot have it.
Complaint addTestArgument(const CommandLine &options,
                          const CommandLine::Argument &argument,
                          CommandWords &words);

/// The file's `args`, with their paths made to start from the current folder.
/// Nothing after an error.
std::optional<CommandWords> argumentsOf(const TestFile &file, Environment &env);

/// Parses `arguments` as `fanfold run` would, after the `inputs`. With no
/// inputs, it reads no project.
Complaint readTestSettings(llvm::vfs::FileSystem &files,
                           llvm::ArrayRef<std::string> inputs,
                           const CommandWords &arguments,
                           TestSettings &settings);

} // namespace fanfold

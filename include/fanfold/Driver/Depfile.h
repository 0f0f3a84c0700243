// The files that an output was made from, as a rule that make and ninja read.
#pragma once

#include "fanfold/Driver/Environment.h"

namespace fanfold {

/// `others` also get empty rules, so that deleting one does not stop make.
bool writeDepfile(Environment &env, llvm::StringRef path,
                  llvm::ArrayRef<std::string> targets,
                  llvm::ArrayRef<std::string> sources,
                  llvm::ArrayRef<std::string> others);

} // namespace fanfold

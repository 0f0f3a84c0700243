// All that a step of the toolchain may touch. The command line, the editor and
// the web page each supply their own, and call the same steps.
#pragma once

#include "fanfold/Support/Files.h"

namespace fanfold {

struct Environment {
  Files &files;
  Diagnostics &diags;
  /// Gets what a tool shows on standard output, such as a dump.
  llvm::raw_ostream &out;

  using Task = llvm::function_ref<void(std::size_t index)>;
  /// Runs `count` tasks, on several threads if the host has them. Of all that
  /// is here, a task may use only the file system.
  void (*runTasks)(std::size_t count, Task task) = [](std::size_t count,
                                                      Task task) {
    for (std::size_t index = 0; index < count; ++index)
      task(index);
  };
};

/// What is wrong with some settings, in terms of the options that give them.
using Complaint = std::optional<std::string>;

} // namespace fanfold

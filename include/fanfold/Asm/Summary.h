// What a glance at a source tells, without assembling it: enough to sort the
// files of a folder into modules and included files.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace fanfold {

struct SourceSummary {
  bool hasEnd = false;
  bool hasStart = false; ///< Its .END names a start address.
  /// The words of the statements that name a file to be read, in capitals.
  std::vector<std::string> namedFiles;
};

SourceSummary summarizeSource(llvm::StringRef bytes);

} // namespace fanfold

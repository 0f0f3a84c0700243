// Compares two images, and explains the differences as edits of a source.
#pragma once

#include "fanfold/Recover/Recover.h"

namespace fanfold {

struct ComparedImage {
  const Image &image;
  ImageOrigin origin;
  std::string name;
};

/// Returns whether the two differ in a loaded byte, an overlay, the start or
/// the list of relocations. It prints nothing if they do not.
bool printDifferences(const ComparedImage &first, const ComparedImage &second,
                      llvm::raw_ostream &out);

} // namespace fanfold

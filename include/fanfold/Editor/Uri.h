// File URIs, by which both protocols can name files.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace fanfold {

/// An absolute path. A buffer that has no file gets one that nothing else has.
std::string pathOfUri(llvm::StringRef uri);
std::string uriOfPath(llvm::StringRef path);

} // namespace fanfold

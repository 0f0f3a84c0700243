// What the writers of the formats share, and those that have files of their
// own.
#pragma once

#include "fanfold/Driver/Formats.h"

#include "llvm/Support/raw_ostream.h"

namespace fanfold {

inline Bytes printed(llvm::function_ref<void(llvm::raw_ostream &)> print) {
  std::string text;
  llvm::raw_string_ostream out(text);
  print(out);
  return {text.begin(), text.end()};
}

/// Reports an extension that people know as another format, and returns false
/// then. `advice` ends the message.
bool checkIsNamedAsTape(Environment &env, llvm::StringRef path, bool holdsText,
                        llvm::StringRef advice = "");

using WriterFunction = std::remove_pointer_t<OutputFormat::Writer>;

// RomWriters.cpp
WriterFunction writeRawChip, writeHexChip, writeMemChip, writeMifChip,
    writeRawM9312Prom, writeHexM9312Prom;

} // namespace fanfold

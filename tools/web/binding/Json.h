// To and from the JSON that src/protocol.ts describes.
#pragma once

#include "fanfold/Driver/BuildTrace.h"

#include "llvm/Support/JSON.h"

namespace fanfold::web {

llvm::StringRef textAt(const llvm::json::Object &object, llvm::StringRef key);
unsigned numberAt(const llvm::json::Object &object, llvm::StringRef key);
/// The bytes of a RawFile.
std::string contentsOf(const llvm::json::Object &file);

/// Bytes that are not UTF-8 are taken for Latin-1, as the editor takes them.
llvm::json::Value toText(llvm::StringRef bytes);
llvm::json::Object toJson(const Location &at);
llvm::json::Array toJson(llvm::ArrayRef<Diagnostic> messages);
/// `files` has the sources of the run-time library.
llvm::json::Object toJson(const BuildTrace &trace, Files &files);

} // namespace fanfold::web

// The steps that make, change and read a library of objects or of macros.
#pragma once

#include "fanfold/Driver/Environment.h"
#include "fanfold/Object/ObjectFile.h"

namespace fanfold {

class Librarian;

/// The warning that --format does not apply to a library of macros.
constexpr llvm::StringLiteral ignoredFormatWarning = "ignored-format";

struct LibrarianSettings {
  std::string library;
  /// The files to add, or the members to act on.
  std::vector<std::string> operands;
  std::optional<ObjectFormat> format;
  bool ignoreChecksums = false;
  /// Gets the extracted members, which otherwise have a file each.
  std::string output;
};

/// Making a library anew is a rebuild only if it keeps every member.
void checkNoMemberIsLost(Environment &env, llvm::StringRef path,
                         const Librarian &librarian);

void createLibrary(Environment &env, const LibrarianSettings &settings);
void addToLibrary(Environment &env, const LibrarianSettings &settings);
void deleteFromLibrary(Environment &env, const LibrarianSettings &settings);
void listLibrary(Environment &env, const LibrarianSettings &settings);
void extractFromLibrary(Environment &env, const LibrarianSettings &settings);

} // namespace fanfold

// The one reader of source text: from the bytes that editors, web pages and
// paper tape give to plain lines. Every tool that takes text goes through it,
// so that all agree on what a file says and on the number of each line.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace fanfold {

/// The text of a file, in which every line ends with one LF. UTF-16 becomes
/// UTF-8; parity bits, byte-order marks, NULs and final Ctrl-Zs and Ctrl-Cs go;
/// no-break spaces become spaces. Other bytes, form feeds too, stay as they
/// are. The result lies in `bytes` if they will serve, or else in `storage`.
llvm::StringRef readSourceText(llvm::StringRef bytes, std::string &storage);

inline std::string readSourceText(llvm::StringRef bytes) {
  std::string storage;
  return readSourceText(bytes, storage).str();
}

/// Where the first byte that is not UTF-8 is, if there is one.
std::optional<std::size_t> findNonUtf8(llvm::StringRef text);

/// A character of UTF-8 text, or a lone byte that is not one.
struct Character {
  llvm::StringRef spelling;
  std::optional<char32_t> code;

  /// "'М' (U+041C, Cyrillic capital letter em)", or "the byte 355".
  std::string describe() const;
  /// The ASCII character that it is easily taken for, or 0.
  char lookAlike() const;
  bool isNoBreakSpace() const;
};

/// `text` must not be empty.
Character firstCharacter(llvm::StringRef text);

} // namespace fanfold

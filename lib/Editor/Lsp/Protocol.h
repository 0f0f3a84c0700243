// The protocol's ways of naming a file and a place in it. It counts lines from
// 0, and columns in UTF-16 units, where the assembler counts bytes.
#pragma once

#include "fanfold/Editor/Uri.h"

#include "llvm/Support/JSON.h"

namespace fanfold::lsp {

namespace json = llvm::json;

struct Position {
  std::uint32_t line = 0;
  std::uint32_t character = 0;

  auto operator<=>(const Position &) const = default;
};

std::optional<Position> readPosition(const json::Object *position);

std::uint32_t utf16Length(llvm::StringRef text);
/// The byte that a column starts at, or else the end of the line.
std::size_t byteOfColumn(llvm::StringRef line, std::uint32_t column);

/// Part of one line, with all that it takes to tell an editor of it.
struct Range {
  std::string path;
  std::uint32_t line = 0; ///< From 0.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  json::Object toJson() const;
  auto operator<=>(const Range &) const = default;
};

json::Object rangeJson(Position begin, Position end);
json::Object textEdit(const Range &range, llvm::StringRef text);

} // namespace fanfold::lsp

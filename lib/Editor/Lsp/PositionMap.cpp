// Reading only drops characters or changes them one for one, so each character
// that was read is matched with the next one shown that it can have come from.

#include "PositionMap.h"

#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

/// The editor's text, which knows the position that it has got to.
struct ShownText {
  StringRef rest;
  Position at{};

  void advance() {
    StringRef next = llvm::isASCII(rest.front())
                         ? rest.take_front(rest.starts_with("\r\n") ? 2 : 1)
                         : firstCharacter(rest).spelling;
    rest = rest.drop_front(next.size());
    if (next.front() == '\r' || next.front() == '\n')
      at = {at.line + 1, 0};
    else
      at.character += next.size() == 1 ? 1 : utf16Length(next);
  }

  bool startsWithSourceOf(StringRef character) const {
    char bare = static_cast<char>(rest.front() & 0177);
    if (character == "\n")
      return (bare == '\r' || bare == '\n') &&
             firstCharacter(rest).spelling.size() == 1;
    return rest.starts_with(character) || character.front() == bare ||
           (character == " " && firstCharacter(rest).isNoBreakSpace());
  }

  /// Carriage returns and NULs before a line feed are all one end of a line.
  void passLineEnd() {
    StringRef after = rest.ltrim(StringRef("\r\0", 2));
    if (!after.consume_front("\n"))
      return advance();
    while (rest.size() > after.size())
      advance();
  }
};

} // namespace

PositionMap::PositionMap(StringRef read, StringRef shown) {
  ShownText text{shown};
  positions.reserve(read.size() + 1);
  while (!read.empty()) {
    StringRef character = llvm::isASCII(read.front())
                              ? read.take_front()
                              : firstCharacter(read).spelling;
    read = read.drop_front(character.size());
    while (!text.rest.empty() && !text.startsWithSourceOf(character))
      text.advance();
    positions.insert(positions.end(), character.size(), text.at);
    if (!text.rest.empty())
      character == "\n" ? text.passLineEnd() : text.advance();
  }
  positions.push_back(text.at);
}

Position PositionMap::positionOf(std::size_t offset) const {
  return positions[std::min(offset, positions.size() - 1)];
}

std::size_t PositionMap::offsetOf(Position position) const {
  auto found = std::ranges::lower_bound(positions, position);
  if (found != positions.begin() &&
      (found == positions.end() || found->line != position.line))
    --found;
  return found - positions.begin();
}

std::string decodeAsEditor(StringRef bytes) {
  std::string text;
  llvm::ArrayRef<char> raw(bytes.data(), bytes.size());
  if (llvm::hasUTF16ByteOrderMark(raw) &&
      llvm::convertUTF16ToUTF8String(raw, text))
    return text;
  bytes.consume_front("\xEF\xBB\xBF");
  return bytes.str();
}

} // namespace fanfold::lsp

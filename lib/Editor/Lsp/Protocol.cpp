// A byte that is not UTF-8 counts as one unit, as an editor shows it as one
// character.

#include "Protocol.h"

#include "fanfold/Editor/Framing.h"
#include "fanfold/Support/SourceText.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

std::uint32_t unitsOf(const Character &character) {
  return character.code > 0xFFFFU ? 2 : 1;
}

} // namespace

std::optional<Position> readPosition(const json::Object *position) {
  std::optional<std::int64_t> line =
      position ? position->getInteger("line") : std::nullopt;
  std::optional<std::int64_t> character =
      position ? position->getInteger("character") : std::nullopt;
  if (!line || !character || *line < 0 || *character < 0)
    return std::nullopt;
  auto narrow = [](std::int64_t value) {
    return static_cast<std::uint32_t>(std::min<std::int64_t>(value, INT32_MAX));
  };
  return Position{narrow(*line), narrow(*character)};
}

std::uint32_t utf16Length(StringRef text) {
  std::uint32_t units = 0;
  while (!text.empty()) {
    Character next = firstCharacter(text);
    units += unitsOf(next);
    text = text.drop_front(next.spelling.size());
  }
  return units;
}

std::size_t byteOfColumn(StringRef line, std::uint32_t column) {
  std::size_t byte = 0;
  for (std::uint32_t units = 0; units < column && byte < line.size();) {
    Character next = firstCharacter(line.substr(byte));
    units += unitsOf(next);
    byte += next.spelling.size();
  }
  return byte;
}

json::Object Range::toJson() const {
  return rangeJson({line, begin}, {line, end});
}

json::Object rangeJson(Position begin, Position end) {
  auto position = [](Position at) {
    return json::Object{{"line", at.line}, {"character", at.character}};
  };
  return json::Object{{"start", position(begin)}, {"end", position(end)}};
}

json::Object textEdit(const Range &range, StringRef text) {
  return json::Object{{"range", range.toJson()}, {"newText", toUtf8(text)}};
}

} // namespace fanfold::lsp

#include "Gnu/Cursor.h"

using llvm::StringRef;

namespace fanfold::assembler::gnu {

StringRef Cursor::restOfLine() const {
  const char *end = at;
  while (*end != '\n')
    ++end;
  return {at, static_cast<size_t>(end - at)};
}

void Cursor::skipComments() {
  while (atOpenComment()) {
    const char *end = at + 2;
    while (*end != '\n' && (end[0] != '*' || end[1] != '/'))
      ++end;
    if (*end == '\n')
      return;
    for (at = end + 2; isBlank(*at);)
      ++at;
  }
}

std::optional<StringRef> Cursor::string() {
  if (*at != '"')
    return std::nullopt;
  const char *start = at + 1;
  const char *end = start;
  for (; *end != '"'; ++end) {
    if (*end == '\\')
      ++end;
    if (*end == '\n')
      return std::nullopt;
  }
  moveTo(end + 1);
  return StringRef(start, end - start);
}

StringRef Cursor::character() {
  const char *start = at + 1;
  const char *end = start + (*start == '\\' ? 1 : 0);
  if (*end != '\n')
    ++end;
  // The bytes of one character of UTF-8 stay together, for --charset.
  while ((*end & 0300) == 0200 && (*start & 0300) == 0300)
    ++end;
  moveTo(*end == '\'' ? end + 1 : end);
  return {start, static_cast<size_t>(end - start)};
}

void Cursor::skipStatement() {
  while (!atEnd())
    if (*at == '\'')
      character();
    else if (*at != '"')
      advance();
    else if (!string())
      moveTo(restOfLine().end());
}

std::string Cursor::squeezeStatement() {
  auto isOfWord = [](char c) {
    return continuesName(c) || c == '"' || c == '\'' || c == '\\';
  };
  std::string text;
  while (!atEnd()) {
    const char *start = at;
    if (at != tokenEnd && !text.empty() && isOfWord(text.back()) &&
        isOfWord(*at))
      text += ' ';
    if (*at == '\'') {
      text += std::to_string(codeOf(character()));
      continue;
    }
    if (*at != '"')
      advance();
    else if (!string())
      moveTo(restOfLine().end());
    text += since(start);
  }
  return text;
}

char unescape(char c) {
  size_t found = StringRef("bfnrtv").find(c);
  return found == StringRef::npos ? c : "\b\f\n\r\t\v"[found];
}

Byte codeOf(StringRef character) {
  if (character.empty())
    return '\n';
  return character.front() == '\\' ? unescape(character.back())
                                   : character.front();
}

} // namespace fanfold::assembler::gnu

// A cursor over one line of GNU as's language. Every line ends in a newline,
// which serves as a sentinel. Between calls the cursor rests on a character
// that is neither blank nor inside a comment that closes on this line.
#pragma once

#include "Source/Scanner.h"

#include <string>

namespace fanfold::assembler::gnu {

constexpr bool beginsName(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         c == '.' || c == '$' || static_cast<unsigned char>(c) >= 0200;
}
constexpr bool continuesName(char c) { return beginsName(c) || isDigit(c); }

class Cursor {
public:
  Cursor() = default;
  explicit Cursor(const char *start) { moveTo(start); }

  const char *position() const { return at; }
  char peek() const { return *at; }
  /// A semicolon parts statements, and both # and / begin a comment.
  bool atEnd() const {
    return *at == '\n' || *at == ';' || *at == '#' || *at == '/';
  }
  /// Whether a comment begins here that goes on in the next line.
  bool atOpenComment() const { return at[0] == '/' && at[1] == '*'; }

  void moveTo(const char *next) {
    at = tokenEnd = next;
    while (isBlank(*at))
      ++at;
    if (atOpenComment())
      skipComments();
  }
  void advance(size_t count = 1) { moveTo(at + count); }
  bool consume(char c) {
    if (*at != c)
      return false;
    advance();
    return true;
  }
  /// The text from `start` to the end of what was read last.
  llvm::StringRef since(const char *start) const {
    return {start,
            static_cast<size_t>(tokenEnd > start ? tokenEnd - start : 0)};
  }
  llvm::StringRef restOfLine() const;

  /// Reads the characters of a name or a number.
  llvm::StringRef word() {
    const char *start = at;
    const char *end = at;
    while (continuesName(*end))
      ++end;
    if (end != start)
      moveTo(end);
    return {start, static_cast<size_t>(end - start)};
  }
  /// Reads a name, which can be in quotes. It is empty if there is none.
  llvm::StringRef name() {
    if (*at == '"')
      return string().value_or("");
    return beginsName(*at) ? word() : llvm::StringRef(at, 0);
  }
  /// Reads a string, and returns what stands between its quotes. If there is
  /// none, or it is not closed, the cursor stays.
  std::optional<llvm::StringRef> string();
  /// Reads 'c, 'c' or '\c, and returns what stands for the character.
  llvm::StringRef character();

  void skipStatement();
  /// Reads the rest of the statement as GNU as hands it to a macro: characters
  /// become their codes, and only the blanks that part two words are left.
  std::string squeezeStatement();

private:
  void skipComments();

  const char *at = "\n";
  const char *tokenEnd = at;
};

/// What a backslash and this character stand for, numbers apart.
char unescape(char c);
/// The code of what Cursor::character returns.
Byte codeOf(llvm::StringRef character);

} // namespace fanfold::assembler::gnu

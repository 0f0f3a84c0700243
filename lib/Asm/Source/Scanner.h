// A cursor over one line of source. Every line ends in a newline, which serves
// as a sentinel, so nothing here checks a length. MACRO-11 has no tokens that
// hold in every context (any character can delimit a string), so the parsers
// work on characters. Between calls the cursor rests on a non-blank.
#pragma once

#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>

namespace fanfold::assembler {

constexpr bool isBlank(char c) { return c == ' ' || c == '\t'; }
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline bool isPunctuation(char c) {
  return llvm::isPrint(c) && c != ' ' && !llvm::isAlnum(c);
}
constexpr bool endsStatement(char c) { return c == '\n' || c == ';'; }
constexpr char toUpper(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

/// Packs the significant characters of an upper-case name into one integer.
constexpr uint64_t nameKey(std::string_view name) {
  uint64_t key = 0;
  for (char c : name.substr(0, significantLength))
    key = key << 8 | static_cast<uint8_t>(c);
  return key;
}

/// The name of the location counter.
constexpr uint64_t dotKey = nameKey(".");

/// Of a condition, or an argument of .PSECT, .ENABL or .LIST, only three count.
constexpr uint64_t keywordKey(uint64_t key) {
  while (key >> 24 != 0)
    key >>= 8;
  return key;
}

/// A name as it stands in the source.
struct Name {
  llvm::StringRef spelling;
  uint64_t key = 0;
  bool isLong = false;  ///< More than the characters in the key count.
  bool isExact = false; ///< Letter case counts too.

  /// A name of which every character counts, in either letter case.
  static Name spelt(llvm::StringRef spelling) { return {spelling, 1, true}; }
  /// A name of which every character counts as it is written.
  static Name exact(llvm::StringRef spelling) {
    return {spelling, spelling == "." ? dotKey : 1, true, true};
  }

  explicit operator bool() const { return key != 0; }
  bool operator==(const Name &other) const {
    return key == other.key && isLong == other.isLong &&
           (!isLong || spelling.equals_insensitive(other.spelling));
  }
};

enum class NameSyntax : uint8_t {
  Dec,        ///< Six characters count, of letters, digits, '$' and '.'.
  Underscore, ///< The same, and '_' is a letter.
  Long,       ///< All characters count, and '_' is a letter.
};

class Scanner {
public:
  Scanner() = default;
  Scanner(const char *start, NameSyntax syntax) { restart(start, syntax); }

  void restart(const char *start, NameSyntax syntax) {
    nameCharacters = syntax == NameSyntax::Dec ? &decAlphabet : &longAlphabet;
    hasLongNames = syntax == NameSyntax::Long;
    moveTo(start);
  }

  const char *position() const { return cursor; }
  char peek() const { return *cursor; }
  bool atEnd() const { return endsStatement(*cursor); }
  bool atName() const { return isNameCharacter(*cursor) && !isDigit(*cursor); }
  bool isNameCharacter(char c) const { return fold(c) != 0; }

  static bool isLongNameCharacter(char c) {
    return longAlphabet[static_cast<uint8_t>(c)] != 0;
  }
  [[gnu::always_inline]] static const char *skipBlanks(const char *place) {
    // One comparison dismisses most characters, and one takes each space.
    while (static_cast<uint8_t>(*place) <= ' ') {
      while (*place == ' ')
        ++place;
      if (*place != '\t')
        break;
      ++place;
    }
    return place;
  }
  [[gnu::always_inline]] void moveTo(const char *place) {
    cursor = skipBlanks(place);
  }

  void advance() { moveTo(cursor + 1); }

  bool consume(char c) {
    if (*cursor != c)
      return false;
    advance();
    return true;
  }

  /// Reads a name, or returns an empty one if none starts here.
  Name name() {
    Name found;
    readName(found);
    return found;
  }
  /// The same, in place. A copy of a structure that has just been written field
  /// by field stalls the processor.
  [[gnu::always_inline]] void readName(Name &name) {
    name.key = 0;
    name.spelling = {};
    name.isLong = false;
    if (!atName())
      return;
    const char *end = cursor;
    uint64_t key = 0;
    for (uint8_t c; (c = fold(*end)) != 0; ++end)
      key = key << 8 | c;
    llvm::StringRef spelling(cursor, end - cursor);
    if (spelling.size() > significantLength) {
      key = 0;
      for (char c : spelling.take_front(significantLength))
        key = key << 8 | fold(c);
    }
    moveTo(end);
    name.spelling = spelling;
    name.key = key;
    name.isLong = spelling.size() > significantLength && hasLongNames;
  }

  /// Reads a local symbol such as 10$ and returns its digits, if one is here.
  llvm::StringRef localSymbol() {
    const char *end = cursor;
    while (isDigit(*end))
      ++end;
    if (*end != '$' || end == cursor)
      return {};
    llvm::StringRef digits(cursor, end - cursor);
    moveTo(end + 1);
    return digits;
  }

  /// The text from `start` up to the cursor, without trailing blanks.
  llvm::StringRef since(const char *start) const {
    const char *end = cursor;
    while (end > start && isBlank(end[-1]))
      --end;
    return {start, static_cast<size_t>(end - start)};
  }

  /// The rest of the line, comment included.
  llvm::StringRef restOfLine() const {
    const char *end = cursor;
    while (*end != '\n')
      ++end;
    return {cursor, static_cast<size_t>(end - cursor)};
  }

  /// Passes over any labels and reads the operator. An assignment has none.
  Name operatorName() {
    for (;;) {
      Name found = name();
      if (!found && localSymbol().empty())
        return {};
      if (!consume(':'))
        return peek() == '=' ? Name() : found;
      consume(':');
    }
  }

private:
  /// Maps each character of a name to its upper case, and any other to 0.
  using Alphabet = std::array<uint8_t, 256>;

  static constexpr auto makeAlphabet = [](std::string_view punctuation) {
    Alphabet alphabet{};
    for (char c = ' '; c <= 'z'; ++c)
      if (char upper = toUpper(c);
          (upper >= 'A' && upper <= 'Z') || isDigit(c) ||
          punctuation.find(c) != std::string_view::npos)
        alphabet[c] = upper;
    return alphabet;
  };
  static constexpr Alphabet decAlphabet = makeAlphabet("$.");
  static constexpr Alphabet longAlphabet = makeAlphabet("$._");

  uint8_t fold(char c) const {
    return (*nameCharacters)[static_cast<uint8_t>(c)];
  }

  const char *cursor = nullptr;
  const Alphabet *nameCharacters = &decAlphabet;
  bool hasLongNames = false;
};

} // namespace fanfold::assembler

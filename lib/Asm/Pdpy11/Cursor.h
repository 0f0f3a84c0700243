// A cursor over one file of pdpy11 source. There a line's end means little: a
// statement can go on over several lines, and a line can hold several. So the
// cursor rests on the next token, wherever that is, and the shared reader is
// brought up to a line only when a token is taken from it.
#pragma once

#include "Source/StatementReader.h"

#include <cstring>

namespace fanfold::assembler::pdpy11 {

class Cursor {
public:
  Cursor(StatementReader &reader, Input &input, llvm::StringRef text)
      : reader(reader), input(input), end(text.end()),
        at(tokenFrom(text.begin())) {}

  const char *position() const { return at; }
  /// These give 0 at the end of the file.
  char peek() const { return charAt(at); }
  char charAt(const char *place) const { return place < end ? *place : 0; }
  /// Whether the next token is on the line of the last one.
  bool isOnSameLine() const { return lineEnd && at <= lineEnd; }
  /// Whether operands that may be left out are there.
  bool hasOperand() const { return isOnSameLine() && peek() != '}'; }

  /// The first token at or after `place`.
  const char *tokenFrom(const char *place) const {
    // The file ends with a newline, so only that can be its last character.
    while (place < end) {
      place = Scanner::skipBlanks(place);
      if (*place == ';')
        place =
            static_cast<const char *>(std::memchr(place, '\n', end - place));
      else if (*place != '\n' && *place != '\f')
        break;
      ++place;
    }
    return place;
  }
  /// The name or number that starts at `place`, if there is one.
  llvm::StringRef wordAt(const char *place) const {
    const char *stop = place;
    if (place < end)
      while (Scanner::isLongNameCharacter(*stop))
        ++stop;
    return {place, static_cast<size_t>(stop - place)};
  }
  llvm::StringRef word() const { return wordAt(at); }
  llvm::StringRef restOfFile() const {
    return {at, static_cast<size_t>(end - at)};
  }
  llvm::StringRef restOfLine() const { return restOfFile().split('\n').first; }

  /// Takes all that lies before `place`.
  void takeUpTo(const char *place) {
    if (place > at)
      reach(place - 1);
    taken = place;
    at = isStopped ? end : tokenFrom(place);
  }
  void advance(size_t count = 1) { takeUpTo(at + count); }
  bool consume(char c) {
    if (peek() != c)
      return false;
    advance();
    return true;
  }
  /// The text from `start` to the end of the last token.
  llvm::StringRef since(const char *start) const {
    return {start, static_cast<size_t>(std::max(taken, start) - start)};
  }

  /// Makes the line that holds `place` the reader's.
  void reach(const char *place) {
    if (!lineEnd || place > lineEnd)
      readLinesUpTo(place);
  }
  void skipLine() {
    if (isOnSameLine())
      takeUpTo(lineEnd);
  }
  /// Takes the comments at the end of the file, so that they are listed.
  void finish(llvm::StringRef text) {
    if (!text.empty())
      reach(end - 1);
  }
  /// Nothing more is read from this file.
  void stop() {
    isStopped = true;
    at = end;
  }

  struct Bookmark {
    Input::Bookmark line;
    const char *place;
  };
  Bookmark bookmark() const { return {input.bookmark(), at}; }
  void rewind(const Bookmark &to) {
    Input::Status status = input.rewind(to.line, at - to.place);
    lineEnd = to.line.line.text.end();
    at = to.place;
    if (status != Input::Status::Ready) {
      reader.reportInputLimit(status);
      stop();
    }
  }

private:
  [[gnu::noinline]] void readLinesUpTo(const char *place) {
    while ((!lineEnd || place > lineEnd) && !isStopped) {
      if (reader.nextLineWithoutScanner())
        lineEnd = input.line().text.end();
      else
        stop();
    }
  }

  StatementReader &reader;
  Input &input;
  const char *end;
  const char *at;
  const char *taken = nullptr;
  const char *lineEnd = nullptr; ///< The newline of the reader's line.
  bool isStopped = false;
};

} // namespace fanfold::assembler::pdpy11

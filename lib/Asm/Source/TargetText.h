// What a character of a string is to the program: one byte of the source, or,
// under --charset, one character of UTF-8 in the target's code. The source is
// never converted as a whole, so messages and the listing show it as typed.
#pragma once

#include "Source/Reporter.h"

#include "fanfold/Asm/Charset.h"

namespace fanfold::assembler {

class TargetText {
public:
  TargetText(const Charset *charset, Reporter &report)
      : charset(charset), report(report) {}

  /// For a dialect that has a set of its own; --charset overrides it.
  void setDefaultCharset(const Charset &fallback) {
    charset = charset ? charset : &fallback;
  }
  /// Takes the first character off `text`, which must not be empty.
  llvm::StringRef takeCharacter(llvm::StringRef &text) const;
  /// The same, but returns its code.
  Byte takeCode(llvm::StringRef &text) {
    if (charset)
      return encode(takeCharacter(text));
    Byte code = text.front();
    text = text.drop_front();
    return code;
  }
  size_t countCharacters(llvm::StringRef text) const;

private:
  Byte encode(llvm::StringRef spelling);

  const Charset *charset;
  Reporter &report;
};

} // namespace fanfold::assembler

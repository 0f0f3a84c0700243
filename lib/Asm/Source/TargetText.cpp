// A character that the set lacks is an error, and still takes one byte.

#include "Source/TargetText.h"

#include "fanfold/Support/SourceText.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

/// A combining mark, the letters that it can follow, and what each becomes.
struct Accent {
  char32_t mark;
  std::u32string_view letters;
  std::u32string_view composed;
};

/// These make all the accented letters that the character sets have.
constexpr auto accents = std::to_array<Accent>({
    {0x300, U"AEIOUaeiou", U"ÀÈÌÒÙàèìòù"},
    {0x301, U"AEIOUaeiou", U"ÁÉÍÓÚáéíóú"},
    {0x302, U"AEIOUaeiou", U"ÂÊÎÔÛâêîôû"},
    {0x303, U"ANOano", U"ÃÑÕãñõ"},
    {0x306, U"Ии", U"Йй"},
    {0x308, U"AEIOUYaeiouyЕе", U"ÄËÏÖÜŸäëïöüÿЁё"},
    {0x30A, U"Aa", U"Åå"},
    {0x327, U"Cc", U"Çç"},
});

/// As firstCharacter, but a letter and its combining mark are one character.
Character firstComposed(StringRef text) {
  Character letter = firstCharacter(text);
  StringRef rest = text.drop_front(letter.spelling.size());
  if (!letter.code || !rest.starts_with("\xCC"))
    return letter;
  Character mark = firstCharacter(rest);
  for (const Accent &accent : accents)
    if (size_t at = accent.letters.find(*letter.code);
        accent.mark == mark.code && at != std::u32string_view::npos)
      return {text.take_front(letter.spelling.size() + mark.spelling.size()),
              accent.composed[at]};
  return letter;
}

} // namespace

StringRef TargetText::takeCharacter(StringRef &text) const {
  StringRef first = charset ? firstComposed(text).spelling : text.take_front();
  text = text.drop_front(first.size());
  return first;
}

size_t TargetText::countCharacters(StringRef text) const {
  size_t count = 0;
  for (; !text.empty(); ++count)
    takeCharacter(text);
  return count;
}

Byte TargetText::encode(StringRef spelling) {
  Character character = firstComposed(spelling);
  if (!character.code) {
    report.error(Flag::Illegal, spelling,
                 character.describe() +
                     " is not UTF-8, from which --charset converts; if the "
                     "source is in the target's set already, leave the option "
                     "out");
    return '?';
  }
  if (character.isNoBreakSpace())
    return ' ';
  std::optional<Byte> code = charset->encode(*character.code);
  if (!code)
    report.error(Flag::Illegal, spelling,
                 "the character set " + StringRef(charset->name) + " lacks " +
                     character.describe() +
                     "; write another character, or a code as in <77>");
  return code.value_or('?');
}

} // namespace fanfold::assembler

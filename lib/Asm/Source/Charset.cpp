// A new set is one row of the table.

#include "fanfold/Asm/Charset.h"

#include <array>

namespace fanfold {
namespace {

constexpr auto table = std::to_array<Charset>({
    {"koi8-r", 0200,
     u"─│┌┐└┘├┤┬┴┼▀▄█▌▐░▒▓⌠■∙√≈≤≥ ⌡°²·÷"
     u"═║╒ё╓╔╕╖╗╘╙╚╛╜╝╞╟╠╡Ё╢╣╤╥╦╧╨╩╪╫╬©"
     u"юабцдефгхийклмнопярстужвьызшэщчъ"
     u"ЮАБЦДЕФГХИЙКЛМНОПЯРСТУЖВЬЫЗШЭЩЧЪ"},
    // KOI8's letters without their eighth bit, in the places of the Latin ones.
    // A terminal shows them after Shift Out, or the capitals always.
    {"koi-7", 0100,
     u"юабцдефгхийклмнопярстужвьызшэщчъ"
     u"ЮАБЦДЕФГХИЙКЛМНОПЯРСТУЖВЬЫЗШЭЩЧЪ"},
    // The set of the BK-0010 and BK-0011.
    {"bk", 0177,
     u"■                                "
     u"¶┴♥┐╡├└═╤♠┌┬╨↓┼║┤←╬↑♣─╫│♦┘╪╥╧╞→▓"
     u"юабцдефгхийклмнопярстужвьызшэщчъ"
     u"ЮАБЦДЕФГХИЙКЛМНОПЯРСТУЖВЬЫЗШЭЩЧЪ",
     u'¤'},
    {"dec-mcs", 0240,
     u" ¡¢£ ¥ §¤©ª«    °±²³ µ¶· ¹º»¼½ ¿"
     u"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏ ÑÒÓÔÕÖŒØÙÚÛÜŸ ß"
     u"àáâãäåæçèéêëìíîï ñòóôõöœøùúûüÿ  "},
});

} // namespace

std::optional<Byte> Charset::encode(char32_t character) const {
  if (character < 0200)
    return static_cast<Byte>(character);
  if (character == currencySign)
    return '$';
  std::size_t found = characters.find(static_cast<char16_t>(character));
  if (character > 0xFFFF || found == std::u16string_view::npos)
    return std::nullopt;
  return static_cast<Byte>(firstCode + found);
}

llvm::ArrayRef<Charset> charsets() { return table; }

} // namespace fanfold

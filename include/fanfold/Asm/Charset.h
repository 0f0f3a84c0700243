// The character sets of PDP-11 terminals, for the strings of a UTF-8 source.
#pragma once

#include "fanfold/Support/Units.h"

#include <string_view>

namespace fanfold {

/// Every set has ASCII where ASCII has it.
struct Charset {
  std::string_view name; ///< As --charset takes it.
  Byte firstCode;
  /// Those from `firstCode` on, with a blank for a code that has none.
  std::u16string_view characters;
  /// What its terminals show for '$', which can be written so too.
  char16_t currencySign = u'$';

  std::optional<Byte> encode(char32_t character) const;
};

llvm::ArrayRef<Charset> charsets();

} // namespace fanfold

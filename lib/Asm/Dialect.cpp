// The names of the dialects.

#include "fanfold/Asm/Dialect.h"

#include <array>

namespace fanfold {

llvm::ArrayRef<DialectName> dialectNames() {
  static constexpr auto names = std::to_array<DialectName>({
      {"dec", Dialect::Dec},
      {"macro11", Dialect::Macro11},
      {"pdpy11", Dialect::Pdpy11},
      {"gnu", Dialect::Gnu},
  });
  return names;
}

llvm::StringRef nameOf(Dialect dialect) {
  return dialectNames()[static_cast<size_t>(dialect)].name;
}

Dialect dialectOf(llvm::StringRef path, std::optional<Dialect> asked) {
  return asked.value_or(path.ends_with(".s") ? Dialect::Gnu : Dialect::Dec);
}

} // namespace fanfold

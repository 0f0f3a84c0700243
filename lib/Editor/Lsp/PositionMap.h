// Between a place in a source as the assembler read it, and the same place as
// an editor counts it. The assembler's text lacks stray carriage returns, NULs
// and the like, which to an editor are characters or the ends of lines.
#pragma once

#include "Protocol.h"

namespace fanfold::lsp {

class PositionMap {
public:
  /// `read` is what readSourceText made of `shown`.
  PositionMap(llvm::StringRef read, llvm::StringRef shown);

  Position positionOf(std::size_t offset) const;
  /// The offset of the first character that is not before the position, but no
  /// further than the end of its line.
  std::size_t offsetOf(Position position) const;

private:
  /// For each byte that was read, where its character begins.
  std::vector<Position> positions;
};

/// A saved file as an editor shows it: in UTF-8, and with no byte-order mark.
std::string decodeAsEditor(llvm::StringRef bytes);

} // namespace fanfold::lsp

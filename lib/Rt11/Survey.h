// What can be told about a program from its code, without running it.
#pragma once

#include "fanfold/Image/Image.h"

#include "llvm/ADT/BitVector.h"

namespace fanfold::rt11 {

class Survey {
public:
  explicit Survey(const Image &image);

  /// 0 where nothing is loaded.
  Word word(Word address) const;
  bool isLoaded(Word address) const { return loaded[address]; }
  /// This makes a survey a WordReader.
  std::optional<Word> operator()(Word address) const;

  /// Whether the image has a vector there that points into it.
  bool loadsVector(Word vector) const;
  /// Whether anything looks like a MOV to that address.
  bool storesTo(Word target) const;
  /// Whether any word could be that address, as such or relative to the PC.
  bool mentions(Word target) const;
  /// Whether anything looks like what RT-11's macros make of a request.
  bool hasRequestIdiom() const;

  enum class EmtUse : std::uint8_t { None, Request, SetsVector };
  /// Follows the code from each root in turn, into subroutines first, and says
  /// which it comes to first.
  EmtUse firstEmtUse(llvm::ArrayRef<Word> roots) const;

private:
  bool anyWord(llvm::function_ref<bool(Word address)> test) const;

  Bytes memory;
  llvm::BitVector loaded;
  std::vector<AddressRange> ranges;
};

constexpr Word emtVector = 030;

} // namespace fanfold::rt11

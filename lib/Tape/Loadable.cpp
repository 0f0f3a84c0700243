// The names of the formats that a program is read from, and its parts.

#include "fanfold/Tape/Loadable.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {

llvm::StringRef describeFormat(LoadableFormat format) {
  switch (format) {
  case LoadableFormat::Lda:
    return "absolute tape";
  case LoadableFormat::Bootstrap:
    return "tape in bootstrap format";
  case LoadableFormat::Strip:
    return "bootable strip";
  case LoadableFormat::Cards:
    return "absolute card deck";
  case LoadableFormat::SimhScript:
    return "SIMH deposit script";
  case LoadableFormat::Sav:
    return "RT-11 SAV image";
  case LoadableFormat::Rel:
    return "RT-11 REL image";
  case LoadableFormat::AOut:
    return "a.out executable";
  case LoadableFormat::Bk:
    return "BK-0010 file";
  case LoadableFormat::Raw:
    return "raw bytes";
  case LoadableFormat::IntelHex:
    return "Intel HEX";
  case LoadableFormat::M9312Raw:
  case LoadableFormat::M9312Hex:
    return "M9312 PROM";
  case LoadableFormat::Program:
    break;
  }
  return "program file";
}

std::vector<Image> Loadable::parts() const {
  std::vector<Tape> tapes = splitAtEndBlocks(tape);
  if (tapes.size() <= 1)
    return {image};
  std::vector<Image> images;
  llvm::transform(tapes, std::back_inserter(images), toImage);
  return images;
}

} // namespace fanfold

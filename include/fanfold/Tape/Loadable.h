// A program ready to load, from a file of any format (see Driver/Inputs.h).
#pragma once

#include "fanfold/Support/Files.h"
#include "fanfold/Tape/Scan.h"

namespace fanfold {

/// A file of this size would be over six miles of tape.
constexpr std::size_t maxLoadableSize = std::size_t{4} << 20;

enum class LoadableFormat {
  Lda,
  Bootstrap, ///< A program in bootstrap format, with no blocks after it.
  Strip,     ///< A loader in bootstrap format, then blocks.
  Cards,
  SimhScript,
  Sav,
  Rel,
  AOut,
  Bk,
  Raw,
  IntelHex,
  M9312Raw, ///< The cells of a PROM, one a byte.
  M9312Hex, ///< The same in Intel HEX.
  Program,
};

/// "absolute tape", "bootable strip" and so on.
llvm::StringRef describeFormat(LoadableFormat format);

struct Loadable {
  std::string name;
  LoadableFormat format = LoadableFormat::Lda;
  /// The program in both forms. Neither includes a strip's loader, and the
  /// image is all of a tape's parts, loaded one over the other.
  Image image;
  Tape tape;
  /// Only the image of a paper tape has a scan and frames. The frames are the
  /// file itself, and are dropped once the program is changed.
  std::optional<TapeScan> scan;
  ByteView frames{};
  /// What is punched after the last block, which the program may read as data.
  ByteView afterBlocks{};
  /// The file that it was read from, if any.
  ByteView file{};
  /// See SavFile.
  ByteView rest{};
  bool hasVirtualOverlays = false;

  /// What is loaded up to each end block of the tape, with its transfer
  /// address. Most programs have one part, which is the image.
  std::vector<Image> parts() const;

  bool isM9312Dump() const {
    return format == LoadableFormat::M9312Raw ||
           format == LoadableFormat::M9312Hex;
  }
  bool isRt11Image() const {
    return format == LoadableFormat::Sav || format == LoadableFormat::Rel;
  }
  bool usesAbsoluteLoader() const {
    return format != LoadableFormat::Bootstrap;
  }
};

} // namespace fanfold

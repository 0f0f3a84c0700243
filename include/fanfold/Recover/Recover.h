// From an Image back to MACRO-11 source. lib/Recover/Analysis decides what is
// code, data and pointer, and lib/Recover/Source writes that down.
#pragma once

#include "fanfold/Recover/Hints.h"

namespace fanfold {

/// What kind of file an image came from.
enum class ImageOrigin : std::uint8_t {
  Tape, ///< Any format that says which bytes it loads and where it starts.
  Rt11, ///< A SAV or REL image, whose block 0 is a header.
  Dump, ///< Bare memory, such as a ROM, whose start is only a guess.
};

struct RecoverOptions {
  ImageOrigin origin = ImageOrigin::Tape;
  /// The file that the image was read from.
  std::string name;
  /// Makes a source that lies at its address whatever the linker is told.
  bool isAbsolute = false;
};

/// How the loaded bytes were classed.
struct RecoveryCounts {
  unsigned instructions = 0;
  unsigned codeBytes = 0;
  unsigned textBytes = 0;
  unsigned dataBytes = 0;
  unsigned pointers = 0;
  unsigned doubtfulBytes = 0;
};

struct RecoveredSources {
  /// One module for each of the image's segments.
  std::vector<std::string> modules;
  /// The value of --base, unless the source needs none.
  std::optional<Word> base;
  /// Whether the link needs --no-bitmap.
  bool hasOwnBitmap = false;
};

/// Adds to `counts`, and reports each of the user's hints that does not fit the
/// image.
RecoveredSources recoverSources(const Image &image, const Hints &hints,
                                const RecoverOptions &options,
                                RecoveryCounts &counts, Diagnostics &diags);

} // namespace fanfold

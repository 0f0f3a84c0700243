// Files that are a picture of memory: RT-11's SAV and REL images and the raw
// binary.
#pragma once

#include "fanfold/Image/Image.h"
#include "fanfold/Support/Files.h"

namespace fanfold {

/// Memory from address 0 in whole blocks, with RT-11's header words and bitmap.
/// `keepTextUnderBitmap` is DEC's /NOBITMAP: the bitmap is left out if there is
/// text at 360-377. Any overlays follow the root.
Bytes writeSav(const Image &image, bool keepTextUnderBitmap = false);

/// RT-11's foreground image: a SAV image, then the image's relocations, which
/// it must have.
Bytes writeRel(const Image &image, bool keepTextUnderBitmap = false);

/// All that a SAV or REL image holds.
struct SavFile {
  Image image{};
  /// The file's last blocks, if they are not blank and the image has no place
  /// for them: virtual overlays, or data that the program reads for itself.
  ByteView rest{};
  /// It has overlays that RT-11's XM monitor keeps in extended memory.
  bool hasVirtualOverlays = false;
};

std::optional<SavFile> readSavFile(const InputFile &file, Diagnostics &diags);
/// Only the image, for a file that is known to have no rest.
std::optional<Image> readSav(const InputFile &file, Diagnostics &diags);

bool isRel(ByteView file);
/// The SAV image of the same program, for a file that passes isRel.
Bytes relAsSav(ByteView file);

/// Memory from address 0 up to `end`, with the image's fill where it loads
/// nothing.
Bytes filledMemory(const Image &image, std::size_t end);

/// From the lowest loaded byte to the highest, with the fill in the gaps.
Bytes writeRaw(const Image &image);
/// The result has no transfer address.
std::optional<Image> readRaw(const InputFile &file, Word base,
                             Diagnostics &diags);

} // namespace fanfold

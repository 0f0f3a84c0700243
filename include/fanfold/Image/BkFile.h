// The .bin file of the Elektronika BK-0010 and its emulators: a load address, a
// length, and that many bytes.
#pragma once

#include "fanfold/Image/Image.h"
#include "fanfold/Support/Evidence.h"
#include "fanfold/Support/Files.h"

namespace fanfold {

Evidence examineBkFile(ByteView data);

/// The file holds no start address. The BK starts a program where it loads,
/// unless it loads over the top of the stack, and so supplies a return address.
std::optional<Image> readBkFile(const InputFile &file, Diagnostics &diags);

/// The image loads fewer than 65536 bytes, gaps included.
Bytes writeBkFile(const Image &image);

/// The BK's monitor reads the first of these; the second needs a turbo loader.
enum class CassetteSpeed : std::uint8_t { Normal, Turbo };

constexpr std::size_t cassetteNameSize = 16;

/// A WAV file that plays a .bin file into the BK's cassette port under `name`.
Bytes recordCassette(ByteView bkFile, llvm::StringRef name,
                     CassetteSpeed speed);

} // namespace fanfold

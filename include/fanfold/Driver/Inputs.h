// Reading a program that is ready to load, whatever its format.
#pragma once

#include "fanfold/Driver/FileKind.h"
#include "fanfold/Tape/Loadable.h"

namespace fanfold {

/// The warning that a file does not bear out the format that it is read in.
constexpr llvm::StringLiteral assumedFormatWarning = "assumed-format";

struct InputSettings {
  /// Gives bootstrap format its addresses.
  std::optional<unsigned> memoryKiB{};
  /// The address of an a.out's text, of Intel HEX or of an M9312's PROM. Any
  /// other file is then raw bytes, which load and start there.
  std::optional<Word> base{};
  /// The address of an a.out's data.
  std::optional<Word> dataBase{};
  /// The file is read as this kind, whatever it seems to be.
  std::optional<FileKind> kind{};

  unsigned memory() const { return memoryKiB.value_or(defaultMemoryKiB); }
};

/// A damaged tape is returned as far as it can be read, with nothing reported,
/// since a simulator must mount it as it is: see reportDamage.
std::optional<Loadable> readLoadable(const InputFile &file,
                                     const InputSettings &settings,
                                     Diagnostics &diags);

} // namespace fanfold

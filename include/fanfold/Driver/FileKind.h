// The one place that decides what kind of file an input is, for every tool.
#pragma once

#include "fanfold/Support/Files.h"

namespace fanfold {

enum class FileKind : std::uint8_t {
  Empty,
  BlankTape,
  Unknown,
  Text,
  SourceTape,
  Object,
  ObjectLibrary,
  MacroLibrary,
  ExecutableLibrary,
  Compressed,
  Sound,
  MagneticTape,
  // The images of disks. The volumes are in the order of FileSystem.
  Rt11Volume,
  XxdpVolume,
  Dos11Volume,
  Files11Volume,
  RstsVolume,
  UnixVolume,
  BootDisk, ///< See Tape/BootDisk.h.
  OtherDisk,
  // These hold a program that is ready to load.
  ProgramFile,
  AOut,
  Cards,
  SimhScript,
  PaperTape,
  Sav,
  Bk,
  IntelHex,
  M9312Prom, ///< Its cells as bytes; in Intel HEX it has that kind.
  Raw,       ///< No file is taken for raw memory unless an option says so.
};

constexpr bool isLinkInput(FileKind kind) {
  return kind == FileKind::Object || kind == FileKind::ObjectLibrary;
}

/// Whether it is of a known kind, and no source.
constexpr bool isKnownProduct(FileKind kind) {
  return kind >= FileKind::Object;
}

constexpr bool isDisk(FileKind kind) {
  return kind >= FileKind::Rt11Volume && kind <= FileKind::OtherDisk;
}

constexpr bool isLoadable(FileKind kind) {
  return kind >= FileKind::ProgramFile;
}

/// Whether it is the contents of memory, whose address --base may give.
constexpr bool lacksAddress(FileKind kind) {
  return kind >= FileKind::IntelHex;
}

struct Identity {
  FileKind kind = FileKind::Unknown;
  /// Why the kind may be wrong, if the file does not bear it out.
  llvm::StringRef doubt{};
};

Identity identifyFile(const InputFile &file);

/// "an object module".
llvm::StringRef describeKind(FileKind kind);

/// What to do with such a file: "give it to ff-link".
llvm::StringRef adviceFor(FileKind kind);

/// Says that the file is not what is `wanted`, and what to do with it instead.
void reportWrongKind(const InputFile &file, FileKind kind,
                     llvm::StringRef wanted, Diagnostics &diags);

} // namespace fanfold

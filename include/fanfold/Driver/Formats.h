// The one table of the formats that a program can be written in, and the one
// way to write them.
#pragma once

#include "fanfold/Driver/Environment.h"
#include "fanfold/Driver/Inputs.h"
#include "fanfold/Driver/Monitor.h"
#include "fanfold/Image/RomFiles.h"

namespace fanfold {

struct OutputSettings;

struct OutputFormat {
  enum Trait : std::uint16_t {
    /// Made from the program's blocks, which the absolute loader will read. Any
    /// other format loads everything at once.
    Blocks = 1 << 0,
    /// Its load fails if the program overwrites the absolute loader.
    NeedsLoader = 1 << 1,
    /// Nobody is at hand to start the program once it is loaded.
    SelfStarting = 1 << 2,
    /// Bytes for memory, which need no start address.
    Rom = 1 << 3,
    /// Keeps a program's modules, which only the linker has.
    Modules = 1 << 4,
    /// Has a header where the program's vectors would be.
    HeaderAtZero = 1 << 5,
    /// Has a place for overlays, from which they are read when called.
    Overlays = 1 << 11,
    /// Lists the words to relocate, which only the linker knows.
    Relocations = 1 << 12,
    /// Only the bytes of memory, with nothing to say where they belong.
    Bare = 1 << 13,
    // The options that it takes.
    Bootable = 1 << 6, ///< --bootable and --block-size.
    Leader = 1 << 7,   ///< --leader and --trailer.
    Title = 1 << 8,
    Origin = 1 << 9,
    Chips = 1 << 10, ///< --rom-bytes.
  };
  using Writer = std::optional<Bytes> (*)(const Loadable &program,
                                          const OutputSettings &settings,
                                          Diagnostics &diags);
  using ListWriter = std::optional<Bytes> (*)(llvm::ArrayRef<Loadable> programs,
                                              const OutputSettings &settings,
                                              Diagnostics &diags);

  llvm::StringRef name;       ///< The value of --format.
  llvm::StringRef extensions; ///< Those that pick it, with blanks between.
  unsigned traits = 0;
  /// Null for an executable library, which is never made from an image.
  Writer write = nullptr;
  /// In place of `write`, for a format that keeps several programs apart.
  ListWriter writeList = nullptr;

  bool has(Trait trait) const { return (traits & trait) != 0; }
  bool isExecutableLibrary() const { return has(Modules) && !write; }
};

llvm::ArrayRef<OutputFormat> outputFormats();
/// The row with this name, which must be there.
const OutputFormat &outputFormat(llvm::StringRef name);

constexpr llvm::StringLiteral noStartWarning = "no-start";
constexpr llvm::StringLiteral checkWordWarning = "check-word";

/// What --memory can be. The loaders need 8 KiB to have a place at all.
constexpr unsigned minMemoryKiB = 8;
constexpr unsigned maxMemoryKiB = 4096;

inline unsigned loaderMemoryKiB(std::optional<unsigned> memoryKiB) {
  return std::max(memoryKiB.value_or(defaultMemoryKiB), minMemoryKiB);
}

struct OutputSettings {
  std::string path;
  /// A row of outputFormats(), if --format was given.
  const OutputFormat *chosenFormat = nullptr;
  std::optional<unsigned> memoryKiB;
  bool bootable = false;
  /// With none, there is no monitor, and a warning where one is sure to be
  /// missed.
  std::optional<MonitorChoice> monitor;
  bool noSwitchRegister = false;
  std::string title;
  std::optional<std::size_t> leader;
  std::optional<std::size_t> trailer;
  std::optional<std::size_t> blockSize;
  /// The address of the first byte of a ROM's file.
  std::optional<Word> origin;
  RomBytes romBytes = RomBytes::Both;
  /// A SAV image keeps text at 360-377 in place of the bitmap.
  bool noBitmap = false;

  /// The one chosen, or else the one that the extension picks, or else LDA.
  const OutputFormat &format() const;
  unsigned memory() const { return loaderMemoryKiB(memoryKiB); }
  TapeLayout layout() const;
  /// Our absolute loader, in the variant asked for.
  Image loader() const;
};

Complaint checkOutputSettings(const OutputSettings &settings);
/// Reports what the format would lose of the program, and returns false then.
bool checkHoldsWhole(const OutputFormat &format, const Loadable &program,
                     Diagnostics &diags);
/// What to say to a program with overlays, if the format cannot hold them.
Complaint checkHoldsOverlays(const OutputFormat &format);

/// Warns if a tape of the image would overwrite the absolute loader.
void checkLoaderRoom(const Image &image, std::optional<unsigned> memoryKiB,
                     Diagnostics &diags);

// These write nothing if there has been an error, one of their own included.

/// Several programs are loaded one over the other, except on a disk, where each
/// has a line in the menu.
void writePrograms(Environment &env, llvm::ArrayRef<Loadable> programs,
                   const OutputSettings &settings);
/// One linked program; `name` labels it in messages and pictures.
void writeImage(Environment &env, Image image, llvm::StringRef name,
                const OutputSettings &settings);

} // namespace fanfold

// RT-11's directory. A volume is a row of areas, each a file or empty, with no
// gaps between them; so an entry gives its length but not its place. The
// entries fill a chain of segments of two blocks each.
#pragma once

#include "fanfold/Support/Diagnostics.h"
#include "fanfold/Support/Units.h"

#include <array>
#include <chrono>

namespace fanfold {

constexpr std::size_t directoryBlock = 6;
constexpr std::size_t blocksPerSegment = 2;
constexpr Word maxDirectorySegments = 31;

/// Six characters and a type of three, in Radix-50.
struct Rt11FileName {
  std::array<Word, 3> words{};

  /// Takes NAME.TYP or NAME, of letters in either case, digits and $.
  static std::optional<Rt11FileName> parse(llvm::StringRef text);
  /// "HELLO.SAV", with no dot if it has no type.
  std::string text() const;
  bool operator==(const Rt11FileName &) const = default;
};

/// From YYYY-MM-DD.
std::optional<std::chrono::year_month_day> parseDate(llvm::StringRef text);
/// From YYYY-MM-DD, in the years 1972 to 2099.
std::optional<Word> parseRt11Date(llvm::StringRef text);
/// As YYYY-MM-DD; empty if the word holds no date.
std::string describeRt11Date(Word date);

struct DirectoryEntry {
  enum Status : Word {
    Tentative = 0400, ///< A file that was never closed.
    Empty = 01000,
    Permanent = 02000,
    EndOfSegment = 04000,
    Protected = 0100000,
  };

  Word status = Empty;
  Rt11FileName name{};
  Word blocks = 0;
  Word channel = 0; ///< Some systems keep the time of day here.
  Word date = 0;
  Bytes extra{}; ///< What the volume's owner keeps with each entry.
  std::size_t firstBlock = 0;
  std::size_t segment = 1; ///< The segment that the entry was read from.

  bool isFile() const { return (status & Permanent) != 0; }
  bool isProtected() const { return (status & Protected) != 0; }
};

struct Directory {
  Word segments = 1; ///< The directory has room for so many segments.
  Word extraBytes = 0;
  std::vector<DirectoryEntry> entries{};

  /// `blocks` is the volume from directoryBlock on.
  static std::optional<Directory> read(ByteView blocks, const Location &at,
                                       Diagnostics &diags);
  /// Whether the first segment has a header that makes sense.
  static bool hasHeader(ByteView blocks);

  /// The most entries that fit, leaving the room that RT-11 needs.
  std::size_t capacity() const;
  /// The segments in use. There is at least one entry, and they fit.
  Bytes write() const;
};

} // namespace fanfold

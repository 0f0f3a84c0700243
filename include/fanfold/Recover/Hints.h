// What is known about a program besides its bytes. A hint comes from the user's
// file, a load map, a program file's tables or a run.
#pragma once

#include "fanfold/Image/Image.h"
#include "fanfold/Support/Files.h"

namespace fanfold {

struct Hint {
  enum class Kind : std::uint8_t {
    Code,
    Data,
    Text,
    Radix50,
    Pointer,
    Number,
    Name,
    Comment,
    Arguments, ///< Each call of the routine is followed by `value` words.
    Base,      ///< The part of the program that can move begins here.
    /// A name from a map or a symbol table, which may be that of a constant.
    Symbol,
    /// A run has read or written these bytes as data.
    Accessed,
  };

  Kind kind = Kind::Code;
  /// An overlay's number. For a tape of several parts, it is the part's number.
  SegmentId segment = rootSegment;
  AddressRange range{};
  std::string text{};
  /// For a Pointer, this is the address whose label it is to be written with.
  /// For Arguments, it is empty if the argument is a string.
  std::optional<Word> value{};
  /// A Pointer with this holds the distance from that address to its target.
  std::optional<Word> origin{};
  bool isNegated = false;
  /// The line of the user's file, if the hint is from there.
  Location at{};
};

/// Where two hints disagree, the later one wins.
using Hints = std::vector<Hint>;

/// Reads the file of --hints, which docs/restoring.md describes.
Hints readHints(const InputFile &file, Diagnostics &diags);

/// Returns the names in a load map: Fanfold's, as text or JSON, or DEC's.
Hints readMapNames(const InputFile &file);

/// Returns the names in an image's symbol table.
Hints namesIn(const Image &image);

} // namespace fanfold

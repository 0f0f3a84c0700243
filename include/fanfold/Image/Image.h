// A program with every address settled: what a loader puts into memory, and,
// where the format keeps them, its segments, sections, symbols and lines.
#pragma once

#include "fanfold/Support/LineTable.h"
#include "fanfold/Support/Octal.h"

namespace fanfold {

/// Ends at or below addressSpaceSize.
struct ByteRange {
  Word address = 0;
  Bytes bytes;

  std::uint32_t end() const {
    return address + static_cast<std::uint32_t>(bytes.size());
  }
  std::string describe() const { return describeRange(address, bytes.size()); }
  bool operator==(const ByteRange &) const = default;
};

/// What ends up in memory if the ranges are loaded in order: ranges in address
/// order that do not touch.
std::vector<ByteRange> mergeRanges(llvm::ArrayRef<ByteRange> ranges);

/// The first `size` bytes of that memory, with zeros where nothing is loaded.
Bytes flatten(llvm::ArrayRef<ByteRange> ranges,
              std::size_t size = addressSpaceSize);

/// A stretch of the address space. It ends at or below addressSpaceSize.
struct AddressRange {
  Word address = 0;
  std::uint32_t size = 0;

  std::uint32_t end() const { return address + size; }
  bool contains(std::uint32_t at) const { return at >= address && at < end(); }
  std::string describe() const { return describeRange(address, size); }
  bool operator==(const AddressRange &) const = default;
};

constexpr Word powerUpVector = 024;

/// An index into Image::segments.
using SegmentId = std::uint32_t;
constexpr SegmentId rootSegment = 0;

/// A part of a program that reaches memory in one piece. Most programs have
/// only the root.
struct Segment {
  enum class Storage : std::uint8_t {
    InPlace, ///< It is loaded, or lies in ROM, where it runs.
    Rom,     ///< Start-up code copies it from the address `storedAt` in ROM.
    Overlay, ///< It is read, when called, from block `storedAt` of its file.
  };

  Storage storage = Storage::InPlace;
  /// Where it runs. The root has whatever no other segment has, and no extent.
  AddressRange extent{};
  std::uint32_t storedAt = 0;
  /// Of an overlay, from 1. The segments of a region share their addresses.
  unsigned region = 0;
  /// An overlay's text, in load order. All other text is in Image::ranges.
  std::vector<ByteRange> ranges{};

  bool isOverlay() const { return storage == Storage::Overlay; }
  bool operator==(const Segment &) const = default;
};

/// A word that must change if the program is loaded at another address.
struct Relocation {
  SegmentId segment = rootSegment;
  Word address = 0;
  Word value = 0; ///< As the linker stored it.
  /// The distance moved is subtracted, rather than added: the word reaches a
  /// fixed address relative to the PC.
  bool negative = false;

  bool operator==(const Relocation &) const = default;
};

/// The section of the root that tells the handler where each overlay is.
constexpr llvm::StringLiteral overlayTableSection = "$OTABL";

/// The first word of an overlay segment, by which it is known in memory.
constexpr Word overlayIdWord(SegmentId segment) {
  return static_cast<Word>(segment * 6);
}

struct ImageSection {
  std::string name;
  Word address = 0;
  std::uint32_t size = 0;
  bool readOnly = false;
  bool data = false;
  bool absolute = false;
  SegmentId segment = rootSegment;
  /// It serves the program, as a monitor does, so the debugger passes over it.
  bool isSystem = false;

  bool operator==(const ImageSection &) const = default;
};

struct ImageSymbol {
  std::string name;
  Word value = 0;
  std::string module;
  bool global = false;
  bool isLabel = false; ///< It names a place, rather than a constant.
  SegmentId segment = rootSegment;

  bool operator==(const ImageSymbol &) const = default;
};

/// The transfer address of a program that has none.
constexpr Word noTransfer = 1;

struct Image {
  /// What memory holds, ROM included, when the program starts. In load order:
  /// where two overlap, the later one wins.
  std::vector<ByteRange> ranges;
  /// The root, then any others. Overlays have the numbers that RT-11 gives.
  std::vector<Segment> segments{Segment{}};
  /// The ROM that it was linked for, which then holds all of `ranges`.
  std::optional<AddressRange> rom;
  /// In the order of the link, and only if they were asked for.
  std::optional<std::vector<Relocation>> relocations;
  /// When odd, the loader halts instead of starting the program.
  Word transfer = noTransfer;
  /// The initial stack pointer, for formats that record one.
  std::optional<Word> stack;
  /// What a picture of memory, such as a SAV image, holds where nothing is
  /// loaded.
  Word fill = 0;
  std::vector<ImageSection> sections;
  std::vector<ImageSymbol> symbols;
  LineTable lines;

  bool hasStart() const { return transfer % 2 == 0; }
  bool hasOverlays() const { return segments.back().isOverlay(); }

  /// Whether a segment's addresses now hold it, which only an overlay's may
  /// not. `readWord` gives the program's memory.
  bool isResident(SegmentId segment,
                  llvm::function_ref<Word(Word address)> readWord) const;

  std::vector<ByteRange> mergedRanges() const { return mergeRanges(ranges); }

  /// The first address above everything that is loaded or reserved.
  std::uint32_t firstFreeAddress() const;

  bool operator==(const Image &) const = default;
};

} // namespace fanfold

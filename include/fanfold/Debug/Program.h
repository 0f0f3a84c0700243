// What is known about the running program: what was loaded, and the names and
// source lines of its addresses. A bare tape has neither, and gets octal.
#pragma once

#include "fanfold/ISA/Disassembler.h"
#include "fanfold/Image/Image.h"

#include "llvm/ADT/BitVector.h"

#include <functional>
#include <map>

namespace fanfold {

class Processor;

/// How a line table names the folder of the run-time library's sources.
constexpr llvm::StringLiteral libraryFolder = "<fanfold>/";

constexpr llvm::StringLiteral sourceChangedWarning = "source-changed";

/// An address, and which of the overlays that share it is meant.
struct ProgramAddress {
  /// This stands for whichever overlay is in memory when the place is used.
  static constexpr SegmentId resident = ~SegmentId{0};

  ProgramAddress() = default;
  // NOLINTNEXTLINE(google-explicit-constructor)
  ProgramAddress(Word address, SegmentId segment = resident)
      : address(address), segment(segment) {}

  Word address = 0;
  SegmentId segment = resident;

  auto operator<=>(const ProgramAddress &) const = default;
};

class Program {
public:
  /// Gives the text of a file that the line table names, if it can be had.
  using SourceReader =
      std::function<std::optional<llvm::StringRef>(llvm::StringRef path)>;

  Program(std::string name, Image image, SourceReader readSource);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  /// The processor's memory tells which overlays are resident. Until this is
  /// called, none is.
  /// While `isReplaced` holds, another program is in memory, and no address has
  /// a name or a line.
  void runOn(const Processor &processor, std::function<bool()> isReplaced = {});

  const std::string &name() const { return programName; }
  const Image &image() const { return loaded; }
  const LineTable &lines() const { return loaded.lines; }

  /// The same place with its segment settled, which outside overlays is the
  /// root. It keeps its meaning when another overlay is read.
  ProgramAddress resolve(ProgramAddress place) const {
    if (place.segment == ProgramAddress::resident)
      place.segment =
          segments.size() == 1 ? rootSegment : residentAt(place.address);
    return place;
  }
  bool isResident(SegmentId segment) const;
  SourceLine outsideLibraryMacros(SourceLine source) const;
  /// A segment that is copied from ROM shares no addresses with another, and so
  /// counts as the root.
  SegmentId overlayOrRoot(SegmentId segment) const;

  /// The word that the tape, or an overlay, puts there, if any.
  std::optional<Word> loadedWord(ProgramAddress place) const;

  /// "LOOP" or "LOOP+4"; empty if no label lies close below.
  std::string label(ProgramAddress place) const;
  /// The label, or else the address.
  std::string nameOf(ProgramAddress place) const;
  /// "001024 <LOOP+4>", and " in segment 2" for an overlay.
  std::string describe(ProgramAddress place) const;
  /// "001024 <LOOP+4> at sum.mac:12".
  std::string describeWithLine(ProgramAddress place) const;
  /// The label that is at a place or closest below it, if any.
  const ImageSymbol *labelBefore(ProgramAddress place) const;
  /// The exact spelling comes first, then another letter case, then C's leading
  /// underscore or MACRO-11's six characters. Of several modules' symbols, it
  /// takes the one nearest `near`.
  const ImageSymbol *findSymbol(llvm::StringRef name,
                                ProgramAddress near) const;
  /// The label that a name such as 10$ means in the statement at `near`.
  std::optional<ProgramAddress> findLocalLabel(llvm::StringRef name,
                                               ProgramAddress near) const;
  ProgramAddress placeOf(const ImageSymbol &symbol) const;
  ProgramAddress placeOf(const LineEntry &entry) const;

  const LineEntry *entryAt(ProgramAddress place) const;
  bool isCode(ProgramAddress place) const;
  /// The line that the user wrote, which for a macro is its outermost call.
  SourceLine userLine(ProgramAddress place) const;
  struct LinePlaces {
    std::uint32_t line = 0;
    std::vector<ProgramAddress> places;
  };
  /// Finds the first line from `wanted` on that has code, and the first
  /// instruction of each expansion of that line.
  LinePlaces placesOfLine(SourceLine wanted) const;
  /// Whether a line is the run-time library's.
  bool isLibrary(SourceLine source) const;
  /// Whether a place is in a monitor or a supervisor.
  bool isSystem(ProgramAddress place) const;
  /// Whether a place is not the user's own code, but system code or the
  /// library.
  bool isSupplied(ProgramAddress place) const;
  /// The result has the line's text, and a caret under its statement, if the
  /// source is at hand and unchanged.
  Location location(SourceLine source) const;
  /// The lines of a file, or none if it cannot be read.
  llvm::ArrayRef<llvm::StringRef> sourceText(std::uint32_t file) const;
  /// Whether the file's text is not that from which the program was built.
  bool hasChanged(std::uint32_t file) const;
  void warnOfChangedSources(Diagnostics &diags) const;

  /// Where a message about a place belongs; noteMacros should follow it.
  Location locate(ProgramAddress place) const;
  /// Notes the macro calls that led to a place, and that its source has changed
  /// if it has.
  void noteMacros(ProgramAddress place, Diagnostics &diags) const;

  /// The instruction now in memory, with names for its operands.
  Disassembly disassemble(const Processor &processor, Word address) const;
  Disassembly disassemble(llvm::ArrayRef<Word> words, Word address) const;

private:
  /// What the root or one overlay has, by offset from the start of `extent`.
  struct Contents {
    AddressRange extent;
    Bytes bytes{};
    llvm::BitVector isLoaded{};
    /// For each word, 1 + the index of its line entry, or 0.
    std::vector<std::uint32_t> entries{};
    /// One name for each labelled address and each device register.
    std::map<Word, const ImageSymbol *> labels{};
  };

  std::string describeChange(std::uint32_t file) const;
  void findSystemCode();
  SegmentId residentAt(Word address) const;
  const Contents &contentsAt(ProgramAddress place) const;
  std::string operandName(const OperandValue &operand) const;

  std::string programName;
  Image loaded;
  SourceReader readSource;
  const Processor *machine = nullptr;
  std::function<bool()> isReplaced;
  std::vector<Contents> segments;
  Contents nothing{};
  llvm::BitVector systemWords;
  std::uint32_t end;
  struct Text {
    std::string storage;
    std::vector<llvm::StringRef> lines;
    bool hasChanged = false;
    bool wasChangeNoted = false;
  };
  Text &textOf(std::uint32_t file) const;
  mutable std::map<std::uint32_t, Text> texts;
};

} // namespace fanfold

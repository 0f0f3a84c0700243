// The program sections, the location counter and the module being made. A
// pass that is not recording only moves the location counter.
#pragma once

#include "Expr/Value.h"
#include "Source/SourceSet.h"

#include "fanfold/Object/Module.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"

namespace fanfold::assembler {

struct Section {
  llvm::StringRef name;
  SegmentAttributes attributes{};
  Place place{};
  Word location = 0; ///< Where it resumes.
  Word size = 0;
  Word declaredSize = 0; ///< What the first pass found, and the ESD says.
  EsdId id = absoluteId;
  bool hasWrapped = false;
};

class Output {
public:
  Output();
  Output(const Output &) = delete;

  Module module;
  std::string title = untitledModuleName.str(); ///< For the listing.
  /// These are settled in the first pass, as the ESD is.
  void setTitle(llvm::StringRef name, llvm::StringRef heading);
  void setIdent(std::string ident);
  /// Off under .DSABL PNC: the location counter moves but nothing is kept.
  void setPunching(bool on);

  /// Empties the sections, and enters the blank one.
  void startPass();
  /// Enters the sections in the ESD.
  void declareSections();
  /// Keeps what is generated from now on, in place of what has been kept.
  void startRecording(bool withLines);
  void endPass() { closeRecord(); }
  /// Whether relocations and assertions are wanted.
  bool isRecording() const { return recording; }
  /// Whether the line table is.
  bool keepsLines() const { return recordingLines; }
  bool hasEsd() const { return isDeclared; }
  EsdId addExternal(llvm::StringRef name, bool weak, Place place);

  llvm::ArrayRef<Section> sections() const { return allSections; }
  Section &section() { return allSections[sectionIndex]; }
  uint32_t currentSection() const { return sectionIndex; }
  /// The section with this name, which must outlive the assembly. It is made
  /// if it is new.
  uint32_t findSection(llvm::StringRef name, Place place);
  void enterSection(uint32_t index);

  Word location() const { return static_cast<Word>(counter); }
  /// How far this statement has moved forward from `start`.
  Word distanceFrom(Word start) const {
    return counter > start ? std::min(counter - start, addressSpaceSize - 1)
                           : 0;
  }
  /// The value of the dot.
  Value here() const {
    bool relocatable = allSections[sectionIndex].attributes.relocatable;
    return {.offset = static_cast<Word>(counter + runOffset),
            .kind = relocatable ? Value::Kind::Relative : Value::Kind::Absolute,
            .base = sectionIndex,
            .isAddress = true};
  }
  /// How far from its place in the section the code is meant to run.
  Word runOffset = 0;
  void setLocation(Word location);
  void reserve(uint32_t bytes);

  void byte(Byte value) {
    if (isKeeping)
      *room(1) = value;
    ++counter;
    ++generatedBytes;
  }
  /// The location must be even.
  void word(Word value) {
    if (isKeeping)
      llvm::support::endian::write16le(room(2), value);
    counter += 2;
    generatedBytes += 2;
  }
  void bytes(ByteView values);
  /// Applies to the field that is generated next.
  void relocate(RldEntry entry);
  void addAssertion(Assertion assertion);
  /// The SD or ER that a value is relative to.
  EsdId idOf(const Value &value) const;

  /// Returns whether the statement reached the top of the address space.
  bool endStatement() {
    bool wrapped = counter >= addressSpaceSize;
    counter = location();
    section().size = std::max(section().size, location());
    return wrapped;
  }

  /// A field that is generated again once its value is known.
  struct Spot {
    uint32_t section;
    uint32_t record;
    Word at;   ///< In the bytes of the record.
    Word slot; ///< In its relocations.
  };
  /// Marks the next field, and keeps the place of a relocation if it can need
  /// one.
  Spot leaveSpot(bool mayRelocate);
  /// Puts the dot at the field, and returns the word that is there.
  Word returnTo(const Spot &spot);
  /// Moves what has been generated since into the field.
  void fill(const Spot &spot);
  void dropUnusedRelocations();

  /// Where the final pass has put an ordinary label.
  struct Label {
    llvm::StringRef name;
    Word address;
    uint32_t nextEntry; ///< The index in the line table of what follows it.
  };
  std::vector<Label> labels;
  /// Whether a statement has moved the dot back, so that bytes can overlap.
  bool hasSteppedBack = false;

  size_t byteCount() const { return generatedBytes; }
  size_t relocationCount() const { return relocations; }

private:
  /// Half of the address space is the most that one record takes, so an offset
  /// in it never wraps.
  static constexpr size_t maxRecordSize = addressSpaceSize / 2;

  Byte *room(size_t size) {
    if (next >= limit)
      startRecord();
    return std::exchange(next, next + size);
  }
  void startRecord();
  void closeRecord();
  void declare(Section &section);

  std::vector<Section> allSections;
  llvm::StringMap<uint32_t> sectionsByName;
  uint32_t sectionIndex = blankSection;
  uint32_t counter = 0; ///< Wider than a word until the statement ends.
  bool isDeclared = false;
  bool recording = false;
  bool recordingLines = false;
  bool isKeeping = false;
  // The open record grows here, so that each record is allocated only once.
  std::array<Byte, maxRecordSize + 1> text;
  Byte *next = text.data();
  Byte *limit = text.data();
  std::vector<RldEntry> rld;
  EsdId recordSegment = absoluteId;
  Word recordOffset = 0;
  EsdId lastId = absoluteId;
  size_t generatedBytes = 0;
  size_t relocations = 0;
};

} // namespace fanfold::assembler

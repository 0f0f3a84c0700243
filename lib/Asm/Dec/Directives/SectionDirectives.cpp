// Directives that choose the section and move its location counter.

#include "Dec/DecAssembly.h"
#include "fanfold/Support/Octal.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

struct Attribute {
  std::string_view name;
  bool SegmentAttributes::*member;
  bool value;
};

constexpr auto attributes = std::to_array<Attribute>({
    {"RO", &SegmentAttributes::readOnly, true},
    {"RW", &SegmentAttributes::readOnly, false},
    {"D", &SegmentAttributes::data, true},
    {"I", &SegmentAttributes::data, false},
    {"GBL", &SegmentAttributes::global, true},
    {"LCL", &SegmentAttributes::global, false},
    {"REL", &SegmentAttributes::relocatable, true},
    {"ABS", &SegmentAttributes::relocatable, false},
    {"OVR", &SegmentAttributes::overlaid, true},
    {"CON", &SegmentAttributes::overlaid, false},
    {"SAV", &SegmentAttributes::saved, true},
    {"NOSAV", &SegmentAttributes::saved, false},
});

void enterNamedSection(DecAssembly &as) {
  Name name = as.scanner.name();
  StringRef spelling = name ? as.names[name].name.spelling : "";
  enterSection(as, as.output.findSection(spelling, as.input.blamedPlace()));
}

/// Attributes add up: a later .PSECT changes only those that it names.
void programSection(DecAssembly &as) {
  size_t known = as.output.sections().size();
  enterNamedSection(as);
  bool wasRelocatable = as.output.section().attributes.relocatable;
  as.scanner.consume(',');
  as.reader.forEachName([&](const Name &name) {
    if (const Attribute *attribute = as.reader.findKeyword(
            llvm::ArrayRef(attributes), name, "a section attribute"))
      as.output.section().attributes.*attribute->member = attribute->value;
  });
  // A second pass has the last attributes from the start.
  if (as.output.currentSection() < known &&
      as.output.section().attributes.relocatable != wasRelocatable)
    as.report.needSecondPass();
}

/// A named control section is a FORTRAN common block.
void controlSection(DecAssembly &as) {
  size_t known = as.output.sections().size();
  enterNamedSection(as);
  if (as.output.currentSection() < known)
    return;
  SegmentAttributes &current = as.output.section().attributes;
  current.global = current.overlaid = true;
}

void save(DecAssembly &as) {
  as.state.savedSections.emplace_back(as.output.currentSection(),
                                      as.output.location());
}

void restore(DecAssembly &as) {
  if (as.state.savedSections.empty()) {
    as.report.error(Flag::Addressing, as.reader.operation.spelling,
                    "there is no .SAVE for this .RESTORE to go back to");
    return;
  }
  auto [section, location] = as.state.savedSections.back();
  as.state.savedSections.pop_back();
  enterSection(as, section);
  as.output.setLocation(location);
  as.listing.showLocation(as.output.location());
}

template <Word Parity> void align(DecAssembly &as) {
  if (as.output.location() % 2 != Parity)
    as.output.reserve(1);
}

constexpr auto sectionTable = std::to_array<Directive>({
    {".ASECT", "", "Enters the absolute section.",
     [](DecAssembly &as) { enterSection(as, absoluteSection); }},
    {".CSECT", "[NAME]", "Enters the blank section, or a common block.",
     controlSection},
    {".EVEN", "", "Moves on to an even address.", align<0>},
    {".ODD", "", "Moves on to an odd address.", align<1>},
    {".PSECT", "[NAME][,ATTRIBUTE...]", "Enters a program section.",
     programSection},
    {".RESTORE", "", "Goes back to the section and location of the last .SAVE.",
     restore},
    {".SAVE", "", "Remembers the section and location for .RESTORE.", save},
});

} // namespace

llvm::ArrayRef<Directive> sectionDirectives() { return sectionTable; }

void enterSection(DecAssembly &as, uint32_t section) {
  as.emitter.checkSectionSize();
  as.state.hasChosenSection = true;
  as.output.enterSection(section);
  as.listing.showLocation(as.output.location());
  if (!as.reader.enabled.localBlock)
    as.names.startLocalBlock();
}

void setLocation(DecAssembly &as, const Value &value, StringRef range) {
  as.listing.showValue(value);
  if (value.isConstant() && !as.state.hasChosenSection) {
    // PAL-11A has no sections: all is absolute, and a program opens thus.
    as.state.hasAbsoluteOrigin = true;
    if (as.output.section().size == 0 && as.output.location() == 0)
      as.output.enterSection(absoluteSection);
  }
  // A step forward that passes the top of memory is an overflow, as .BLKB's is.
  Word step = value.offset - as.output.location();
  if (value.sharesBase(as.output.here()) &&
      value.offset < as.output.location() && step < 0170000 &&
      range.starts_with(".+") && !range.contains('-') && !range.contains('&'))
    as.output.reserve(step);
  else if (value.sharesBase(as.output.here()))
    as.output.setLocation(value.offset);
  else if (value.isAbsolute())
    as.report.error(Flag::Addressing, range,
                    "this section is relocatable, so its location cannot be "
                    "the absolute address " +
                        octal(value.offset) + "; write .ASECT first");
  else
    as.report.error(Flag::Addressing, range,
                    range + " is not an address in this section");
}

} // namespace fanfold::assembler

// The three sections of an a.out, and the directives about symbols. Subsections
// share their section's location counter: each starts where the pass before
// found the earlier ones to end.

#include "Gnu/GnuAssembly.h"

#include "llvm/Support/MathExtras.h"

using llvm::StringRef;

namespace fanfold::assembler::gnu {
namespace {

constexpr size_t maxSubsections = 8192;

void section(GnuAssembly &as, int which) {
  int64_t number = as.cursor.atEnd() ? 0 : as.readKnownConstant();
  as.enterSubsection(
      {std::array{textSection, as.dataSection, as.bssSection}[which], number});
}

void structure(GnuAssembly &as, int /*variant*/) {
  auto offset = static_cast<Word>(as.readConstant());
  as.enterSubsection({absoluteSection, 0});
  as.output.setLocation(offset);
}

void global(GnuAssembly &as, int isWeak) {
  do
    if (StringRef name = as.expectName(); !name.empty())
      as.symbols.declareGlobal(Name::exact(name), isWeak != 0);
  while (as.cursor.consume(',') && !as.cursor.atEnd());
}

/// Reads the name and the size of .comm or .lcomm.
std::pair<StringRef, Word> readCommon(GnuAssembly &as) {
  StringRef name = as.expectName();
  as.cursor.consume(',');
  const char *start = as.cursor.position();
  int64_t size = as.readConstant();
  if (size >= 0 && size < addressSpaceSize)
    return {name, size};
  as.report.error(Flag::Truncation, as.cursor.since(start),
                  "the size must be from 0 to 65535");
  return {name, 0};
}

void common(GnuAssembly &as, int /*variant*/) {
  auto [name, size] = readCommon(as);
  if (name.empty())
    return;
  as.symbols.declareGlobal(Name::exact(name), false);
  Word &largest = as.state.commons[name];
  largest = std::max(largest, size);
}

/// GNU as puts these after all else in the bss, each aligned by its size.
void localCommon(GnuAssembly &as, int /*variant*/) {
  auto [name, size] = readCommon(as);
  if (name.empty())
    return;
  SubsectionId outer = as.state.subsection;
  as.enterSubsection({as.bssSection, 1});
  uint32_t boundary = llvm::bit_floor(std::clamp<uint32_t>(size, 1, 8));
  uint32_t &largest = as.state.alignments[as.bssSection];
  largest = std::max(largest, boundary);
  as.fill(static_cast<int64_t>(llvm::alignTo(as.output.location(), boundary) -
                               as.output.location()));
  as.reader.enabled.localBlock = true;
  as.symbols.defineLabel(Name::exact(name), false);
  as.emitter.withLineEntry(false, [&, count = size] { as.fill(count); });
  as.endStatement();
  as.enterSubsection(outer);
}

enum Assignment : uint8_t { Again, Once, Equation };

void set(GnuAssembly &as, int kind) {
  StringRef name = as.expectName();
  if (name.empty())
    return;
  const Symbol &symbol = as.names[Name::exact(name)].symbol;
  if (kind != Again && as.symbols.isCurrent(symbol) &&
      as.report.error(Flag::Multiple, name,
                      name + " is defined already; .set can change a symbol"))
    as.report.note(symbol.place, name, "the other definition is here");
  as.expect(',');
  as.assign(name, kind == Equation);
}

/// Of a compiler's stabs, only those that name a file or a line are used.
void stab(GnuAssembly &as, int hasName) {
  std::string name;
  if (hasName != 0) {
    name = as.readString();
    as.expect(',');
  }
  auto type = static_cast<aout::Stab>(as.readKnownConstant());
  PassState &state = as.state;
  if (!state.stabFiles)
    state.stabFiles.emplace(as.inputs.back().name);
  if (std::optional<std::string> path = state.stabFiles->pathOf(type, name)) {
    auto [known, isNew] = as.stabSources.try_emplace(*path);
    if (isNew)
      known->second = as.sources.add(*path, "");
    state.stabFile = known->second;
  } else if (type == aout::Stab::Line && state.stabFile) {
    as.expect(',');
    as.readKnownConstant();
    as.expect(',');
    state.stabLine = {*state.stabFile,
                      static_cast<Word>(as.readKnownConstant())};
  }
  as.cursor.skipStatement();
}

// clang-format off
constexpr auto sectionTable = std::to_array<GnuDirective>({
    {".text", section, 0, {}, "[subsection]", "Continues the section of code."},
    {".data", section, 1, {}, "[subsection]", "Continues the section of data."},
    {".bss", section, 2, {}, "", "Continues the section of variables that start as zero."},
    {".struct", structure, 0, {}, "offset", "Makes the labels that follow constants, counted from the offset."},
    {".offset", structure, 0, {}, "offset", "Makes the labels that follow constants, counted from the offset."},
    {".globl", global, 0, {}, "name, ...", "Exports symbols."},
    {".global", global, 0, {}, "name, ...", "Exports symbols."},
    {".xdef", global, 0, {}, "name, ...", "Exports symbols."},
    {".weak", global, 1, {}, "name, ...", "Makes symbols global, and 0 if no module defines them."},
    {".comm", common, 0, {}, "name, size", "Declares a variable that several modules can share."},
    {".lcomm", localCommon, 0, {}, "name, size", "Sets a variable aside in the bss."},
    {".lsym", set, Once, {}, "name, value", "Gives a value to a symbol that has none yet."},
    {".set", set, Again, {}, "name, value", "Gives a symbol a value, which can change later."},
    {".equ", set, Again, {}, "name, value", "Gives a symbol a value, which can change later."},
    {".equiv", set, Once, {}, "name, value", "Gives a value to a symbol that has none yet."},
    {".eqv", set, Equation, {}, "name, expression", "Names an expression, which is worked out at each use."},
    {".stabs", stab, 1, {}, "\"text\", type, 0, line, value", "Names a compiler's source file, for the line table."},
    {".stabn", stab, 0, {}, "type, 0, line, value", "Names a line of a compiler's source, for the line table."},
    {".stabd", stab, 0, {}, "type, 0, line", "Names a line of a compiler's source, for the line table."},
});
// clang-format on

} // namespace

llvm::ArrayRef<GnuDirective> sectionDirectives() { return sectionTable; }

void GnuAssembly::startSections() {
  output.section().name = aout::textSection;
  output.section().attributes = {.readOnly = true};
  dataSection = output.findSection(aout::dataSection, {});
  bssSection = output.findSection(aout::bssSection, {});
  for (uint32_t index : {dataSection, bssSection}) {
    output.enterSection(index);
    output.section().attributes = {.data = true};
  }
  for (auto &[id, subsection] : subsections)
    subsection.size = 0;
  output.enterSection(textSection);
  output.setLocation(subsections[state.subsection = {textSection, 0}].start);
}

void GnuAssembly::enterSubsection(SubsectionId id) {
  Subsection &left = subsections[state.subsection];
  left.size = static_cast<Word>(output.location() - left.start);
  if (subsections.size() > maxSubsections)
    return report.abandon({},
                          "the source has more subsections than the limit of " +
                              llvm::Twine(maxSubsections));
  const Subsection &entered = subsections[state.subsection = id];
  output.enterSection(id.first);
  output.setLocation(entered.start + entered.size);
  output.setPunching(id.first != absoluteSection);
}

/// Each section ends at a multiple of its largest alignment, and of 2.
void GnuAssembly::finishSections() {
  enterSubsection(state.subsection);
  std::map<uint32_t, uint32_t> ends;
  for (auto &[id, subsection] : subsections) {
    uint32_t &end = ends[id.first];
    needsSettling |= std::exchange(subsection.start, end) != end;
    end += subsection.size;
  }
  ends.erase(absoluteSection);
  for (auto [index, end] : ends) {
    output.enterSection(index);
    output.setPunching(true);
    output.setLocation(end);
    fill(static_cast<int64_t>(
        llvm::alignTo(end, std::max(state.alignments[index], 2U)) - end));
    endStatement();
    emitter.checkSectionSize();
  }
}

} // namespace fanfold::assembler::gnu

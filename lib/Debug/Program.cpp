// Overlays share addresses, so all that is looked up by address is kept once
// for the root and once for each of them.

#include "fanfold/Debug/Program.h"

#include "fanfold/Sim/Processor.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

/// An address further than this from the label below it is not named after it.
constexpr Word labelReach = 02000;
/// Below this, a number is more likely a count than a label's address.
constexpr Word firstAboveVectors = 0400;
constexpr std::size_t significantCharacters = 6;

bool namesPlace(const ImageSymbol &symbol) {
  if (symbol.name.empty() || llvm::isDigit(symbol.name.front()))
    return false;
  // Constants in the I/O page are device registers, bar small negative numbers.
  return symbol.isLabel || (symbol.value >= ioPage && symbol.value < 0177700);
}

/// The ways in which a name can stand for a symbol, the best first.
enum class NameMatch : std::uint8_t { Exact, OtherCase, CName, Cut, None };

/// How an assembler treats names shows in those of its module: only one that
/// tells letter cases apart keeps small letters, and only one with long names
/// keeps more than six characters.
NameMatch matchOf(llvm::StringRef name, const ImageSymbol &symbol,
                  llvm::ArrayRef<ImageSymbol> all) {
  llvm::StringRef spelling = symbol.name;
  if (name == spelling)
    return NameMatch::Exact;
  if (spelling.starts_with("_") && spelling.drop_front() == name)
    return NameMatch::CName;
  const bool isWhole = name.equals_insensitive(spelling);
  if (!isWhole &&
      !name.take_front(significantCharacters).equals_insensitive(spelling))
    return NameMatch::None;
  for (const ImageSymbol &other : all)
    if (other.module == symbol.module &&
        (llvm::any_of(other.name, llvm::isLower) ||
         (!isWhole && other.name.size() > significantCharacters)))
      return NameMatch::None;
  return isWhole ? NameMatch::OtherCase : NameMatch::Cut;
}

} // namespace

Program::Program(std::string name, Image image, SourceReader readSource)
    : programName(std::move(name)), loaded(std::move(image)),
      readSource(std::move(readSource)), systemWords(addressSpaceSize / 2),
      end(loaded.firstFreeAddress()) {
  for (const Segment &segment : loaded.segments) {
    bool isRoot = segments.empty();
    Contents &contents = segments.emplace_back(
        Contents{isRoot ? AddressRange{0, addressSpaceSize} : segment.extent});
    contents.bytes.resize(contents.extent.size + 1);
    contents.isLoaded.resize(contents.extent.size + 1);
    if (!lines().entries.empty())
      contents.entries.resize(contents.extent.size / 2 + 1);
    for (const ByteRange &range : isRoot ? loaded.ranges : segment.ranges) {
      std::uint32_t offset = range.address - contents.extent.address;
      llvm::copy(range.bytes, contents.bytes.begin() + offset);
      contents.isLoaded.set(offset, offset + range.bytes.size());
    }
  }
  for (const ImageSymbol &symbol : loaded.symbols) {
    if (!namesPlace(symbol))
      continue;
    const ImageSymbol *&best =
        segments[overlayOrRoot(symbol.segment)].labels[symbol.value];
    if (!best || (symbol.global && !best->global))
      best = &symbol;
  }
  for (auto [index, entry] : llvm::enumerate(lines().entries)) {
    Contents &contents = segments[overlayOrRoot(entry.segment)];
    for (std::uint32_t at = entry.address;
         entry.source && at < entry.address + entry.size + 0U &&
         contents.extent.contains(at);
         ++at)
      contents.entries[(at - contents.extent.address) / 2] = index + 1;
  }
  findSystemCode();
}

/// Besides the sections that say so, there is code that starts the program and
/// yet is in no section: the supervisor that a loader has added.
void Program::findSystemCode() {
  llvm::BitVector isInSection(systemWords.size());
  for (const ImageSection &section : loaded.sections) {
    std::uint32_t past = std::min<std::uint32_t>(
        section.address + section.size + 1, addressSpaceSize);
    isInSection.set(section.address / 2, past / 2);
    if (section.isSystem)
      systemWords.set(section.address / 2, past / 2);
  }
  if (lines().entries.empty() || !loaded.hasStart())
    return;
  for (Word at = loaded.transfer;
       at != 0 && !isInSection[at / 2] && loadedWord(at) && !entryAt(at);
       at += 2)
    systemWords.set(at / 2);
}

SegmentId Program::overlayOrRoot(SegmentId segment) const {
  return loaded.segments[segment].isOverlay() ? segment : rootSegment;
}

bool Program::isResident(SegmentId segment) const {
  return segment == ProgramAddress::resident ||
         loaded.isResident(segment, [&](Word address) -> Word {
           return machine ? machine->peek(address).value_or(0) : 0;
         });
}

SegmentId Program::residentAt(Word address) const {
  for (SegmentId id = rootSegment + 1; id < segments.size(); ++id)
    if (segments[id].extent.contains(address) && isResident(id))
      return overlayOrRoot(id);
  return rootSegment;
}

void Program::runOn(const Processor &processor,
                    std::function<bool()> isReplaced) {
  machine = &processor;
  this->isReplaced = std::move(isReplaced);
  nothing.isLoaded.resize(addressSpaceSize);
}

const Program::Contents &Program::contentsAt(ProgramAddress place) const {
  if (isReplaced && isReplaced())
    return nothing;
  const Contents &contents = segments[resolve(place).segment];
  return contents.extent.contains(place.address) ? contents
                                                 : segments[rootSegment];
}

ProgramAddress Program::placeOf(const ImageSymbol &symbol) const {
  SegmentId segment = overlayOrRoot(symbol.segment);
  return {symbol.value,
          segment == rootSegment ? ProgramAddress::resident : segment};
}

ProgramAddress Program::placeOf(const LineEntry &entry) const {
  return {entry.address, overlayOrRoot(entry.segment)};
}

std::optional<Word> Program::loadedWord(ProgramAddress place) const {
  const Contents &contents = contentsAt(place);
  std::uint32_t at = (place.address - contents.extent.address) & ~1U;
  if (!contents.isLoaded[at] && !contents.isLoaded[at + 1])
    return std::nullopt;
  return contents.bytes[at] | contents.bytes[at + 1] << 8;
}

const ImageSymbol *Program::labelBefore(ProgramAddress place) const {
  const auto &labels = contentsAt(place).labels;
  auto above = labels.upper_bound(place.address);
  return above == labels.begin() ? nullptr : std::prev(above)->second;
}

std::string Program::label(ProgramAddress place) const {
  const ImageSymbol *symbol = labelBefore(place);
  if (!symbol)
    return "";
  Word offset = place.address - symbol->value;
  if (offset == 0)
    return symbol->name;
  if (!symbol->isLabel || offset >= labelReach || place.address > end)
    return "";
  return symbol->name + "+" + octal(offset, 1);
}

std::string Program::nameOf(ProgramAddress place) const {
  std::string name = label(place);
  return name.empty() ? octal(place.address) : name;
}

std::string Program::describe(ProgramAddress place) const {
  place = resolve(place);
  std::string name = label(place);
  return octal(place.address) + (name.empty() ? "" : " <" + name + ">") +
         (place.segment == rootSegment
              ? ""
              : " in segment " + std::to_string(place.segment));
}

std::string Program::describeWithLine(ProgramAddress place) const {
  SourceLine source = userLine(place);
  if (!source)
    return describe(place);
  return describe(place) + " at " + lines().files[source.file] + ":" +
         std::to_string(source.line);
}

const ImageSymbol *Program::findSymbol(llvm::StringRef name,
                                       ProgramAddress near) const {
  near = resolve(near);
  const ImageSymbol *best = nullptr;
  auto rank = [&](const ImageSymbol &symbol) {
    return std::tuple(matchOf(name, symbol, loaded.symbols),
                      overlayOrRoot(symbol.segment) != near.segment,
                      std::abs(symbol.value - near.address));
  };
  for (const ImageSymbol &symbol : loaded.symbols)
    if (matchOf(name, symbol, loaded.symbols) != NameMatch::None &&
        (!best || rank(symbol) < rank(*best)))
      best = &symbol;
  return best;
}

const LineEntry *Program::entryAt(ProgramAddress place) const {
  const Contents &contents = contentsAt(place);
  std::uint32_t number =
      contents.entries.empty()
          ? 0
          : contents.entries[(place.address - contents.extent.address) / 2];
  return number == 0 ? nullptr : &lines().entries[number - 1];
}

bool Program::isCode(ProgramAddress place) const {
  const LineEntry *entry = entryAt(place);
  return entry && entry->isCode;
}

SourceLine Program::userLine(ProgramAddress place) const {
  const LineEntry *entry = entryAt(place);
  return entry ? lines().outermost(entry->source) : SourceLine{};
}

bool Program::isLibrary(SourceLine source) const {
  return source && lines().files[source.file].starts_with(libraryFolder);
}

bool Program::isSystem(ProgramAddress place) const {
  return systemWords[place.address / 2];
}

bool Program::isSupplied(ProgramAddress place) const {
  return isSystem(place) || isLibrary(userLine(place));
}

std::string Program::operandName(const OperandValue &operand) const {
  using Use = OperandValue::Use;
  if (operand.use == Use::Target || operand.use == Use::Absolute)
    return label(operand.value);
  const ImageSymbol *symbol = labelBefore(operand.value);
  if (!symbol || symbol->value != operand.value ||
      operand.value < firstAboveVectors)
    return "";
  return symbol->name;
}

Disassembly Program::disassemble(llvm::ArrayRef<Word> words,
                                 Word address) const {
  return fanfold::disassemble(words, address, [&](const OperandValue &operand) {
    return operandName(operand);
  });
}

Disassembly Program::disassemble(const Processor &processor,
                                 Word address) const {
  llvm::SmallVector<Word, 3> words;
  while (words.size() < 3) {
    std::optional<Word> word = processor.peek(address + 2 * words.size(),
                                              Processor::Space::Instruction);
    if (!word)
      break;
    words.push_back(*word);
  }
  if (words.empty() || address % 2 != 0)
    return {"?", ""};
  return disassemble(words, address);
}

} // namespace fanfold

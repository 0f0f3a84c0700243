// The monitor is position independent, so placing it is copying its bytes and
// setting three words. What RT-11's loader would put in low memory goes on the
// tape ahead of the program, which may load its own values over it.

#include "fanfold/Rt11/Monitor.h"

#include "Request.h"
#include "Survey.h"
#include "fanfold/Image/MemoryFiles.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

using namespace rt11;

/// The monitor leaves this much of the top of memory to the loaders.
constexpr std::uint32_t loaderBytes = 0400;

constexpr Word keyboardVector = 060;
constexpr Word clockVector = 0100;
constexpr Word keyboardStatus = 0177560;
constexpr Word clockStatus = 0177546;

Word valueOf(const Image &monitor, llvm::StringRef name) {
  return llvm::find_if(
             monitor.symbols,
             [&](const ImageSymbol &symbol) { return symbol.name == name; })
      ->value;
}

Word offsetOf(const Image &monitor, llvm::StringRef name) {
  return valueOf(monitor, name) - valueOf(monitor, "RMON");
}

ByteRange wordsAt(Word address, llvm::ArrayRef<Word> words) {
  ByteRange range{address, Bytes(2 * words.size())};
  for (const auto [index, word] : llvm::enumerate(words))
    llvm::support::endian::write16le(&range.bytes[2 * index], word);
  return range;
}

/// System code is a supervisor, for example, or the routine that relocates a
/// tape.
bool startsInSystemCode(const Image &program) {
  return llvm::any_of(program.sections, [&](const ImageSection &section) {
    return section.isSystem &&
           AddressRange{section.address, section.size}.contains(
               program.transfer);
  });
}

/// RT-11 starts a program with both interrupts on. That would take the keys
/// from one that polls for them, and the ticks are of no use until somebody
/// counts.
Word interruptsFor(const Survey &survey, const Image &monitor) {
  Word needs = 0;
  if (!survey.mentions(keyboardStatus) &&
      (survey.word(keyboardVector) == 0 || survey.loadsVector(keyboardVector)))
    needs |= valueOf(monitor, "KEYINT");
  if (!survey.mentions(clockStatus) &&
      (survey.loadsVector(clockVector) || survey.storesTo(clockVector)))
    needs |= valueOf(monitor, "CLKINT");
  return needs;
}

/// If the program lies in the usual place, this gives 0 for below the monitor.
Word stackFor(const Image &program, const Survey &survey) {
  Word stack = survey.word(stackWord);
  if (stack == 0 || stack % 2 != 0)
    stack = program.stack.value_or(0) & ~1;
  if (stack == 0)
    stack = sav::defaultStack;
  const bool isTaken =
      stack == sav::defaultStack && program.transfer < sav::defaultStack;
  return isTaken ? 0 : stack;
}

} // namespace

bool needsMonitor(const Image &program) {
  if (!program.hasStart() || program.rom || startsInSystemCode(program))
    return false;
  const Survey survey(program);
  if (survey.loadsVector(emtVector))
    return false;
  std::vector<Word> roots{program.transfer};
  for (const LineEntry &entry : program.lines.entries)
    if (entry.isCode)
      roots.push_back(entry.address);
  if (const Survey::EmtUse use = survey.firstEmtUse(roots);
      use != Survey::EmtUse::None)
    return use == Survey::EmtUse::Request;
  return survey.hasRequestIdiom() && !survey.storesTo(emtVector);
}

bool startsInMonitor(const Image &program) {
  // The monitor's name, and its three parameters, come just before its start.
  constexpr std::array<llvm::StringLiteral, 3> name = {"FAN", "FOL", "DRT"};
  const Survey survey(program);
  Word at = program.transfer - 2 * (name.size() + 3);
  return llvm::all_of(name, [&](llvm::StringRef part) {
    return survey.word(std::exchange(at, at + 2)) == packRadix50(part);
  });
}

Image loadedPartOfSav(Image sav) {
  constexpr Word bitmap = 0360;
  const Survey survey(sav);
  std::uint32_t end =
      llvm::alignTo(survey.word(highLimitWord) + 2U, diskBlockSize);
  auto isInBitmap = [&](std::uint32_t block) {
    const Word at = bitmap + block / 8;
    return (survey.word(at) >> at % 2 * 8 & 0200 >> block % 8) != 0;
  };
  for (std::uint32_t block = 0; block < ioPage / diskBlockSize; ++block)
    if (isInBitmap(block))
      end = std::max<std::uint32_t>(end, (block + 1) * diskBlockSize);
  llvm::erase_if(sav.ranges,
                 [&](const ByteRange &range) { return range.address >= end; });
  for (ByteRange &range : sav.ranges)
    range.bytes.resize(std::min(range.end(), end) - range.address);
  return sav;
}

ImageSection monitorSection(const Image &monitor, std::uint32_t memoryBytes) {
  const std::uint32_t size =
      monitor.firstFreeAddress() - valueOf(monitor, "RMON");
  return {.name = "monitor",
          .address =
              static_cast<Word>(std::min<std::uint32_t>(memoryBytes, ioPage) -
                                loaderBytes - size),
          .size = size,
          .isSystem = true};
}

std::optional<Image> withMonitor(Image program, const Image &monitor,
                                 std::optional<std::uint32_t> memoryBytes,
                                 const Location &at, Diagnostics &diags) {
  if (!program.hasStart()) {
    diags.error(at, "the monitor cannot start a program that has no start "
                    "address; name one with .END");
    return std::nullopt;
  }
  if (program.rom || startsInSystemCode(program) || startsInMonitor(program)) {
    diags.error(
        at, "the RT-11 monitor cannot join a program that has start-up code "
            "of Fanfold's already, as for a ROM, a relocatable tape, "
            "executable libraries or the monitor itself");
    return std::nullopt;
  }
  const Survey survey(program);
  ImageSection place = monitorSection(monitor, memoryBytes.value_or(ioPage));
  // A SAV image has no sections, and need not load what it reserves.
  const std::uint32_t reserved =
      program.sections.empty() ? survey.word(highLimitWord) + 2U : 0;
  const std::uint32_t end =
      llvm::alignTo(std::max<std::uint32_t>({program.firstFreeAddress(),
                                             reserved, sav::defaultStack}),
                    2);
  if (end > place.address) {
    diags.error(at, "there is no room for the RT-11 monitor: the program "
                    "reaches " +
                        octal(end - 2) + ", and must end below " +
                        octal(place.address));
    return std::nullopt;
  }
  const Word stack = stackFor(program, survey);
  if (!memoryBytes)
    place.address = end;

  const Word status = program.hasOverlays() ? overlaidBit : 0;
  std::vector<ByteRange> ranges = {
      wordsAt(4, {0, 0, 0, 0}),
      wordsAt(transferWord, {program.transfer, stack, status, 0,
                             static_cast<Word>(end - 2), 0, 0, 0, 0, 0}),
      wordsAt(clockVector, {0, 0}), wordsAt(commandLengthWord, {1, 0})};
  llvm::append_range(ranges, program.ranges);
  ranges.push_back(wordsAt(emtVector, {0, 0}));
  // In a file, this bit has another meaning than in a running program.
  if (const Word loaded = survey.word(jobStatusWord);
      (loaded & chainedBit) != 0)
    ranges.push_back(
        wordsAt(jobStatusWord, {static_cast<Word>(loaded & ~chainedBit)}));

  ByteRange code{place.address, writeRaw(monitor)};
  auto set = [&](llvm::StringRef name, Word value) {
    llvm::support::endian::write16le(&code.bytes[offsetOf(monitor, name)],
                                     value);
  };
  set("ENTRY", program.transfer);
  set("STACK", stack);
  set("NEEDS", interruptsFor(survey, monitor));
  ranges.push_back(std::move(code));

  program.ranges = std::move(ranges);
  program.transfer =
      place.address + (monitor.transfer - valueOf(monitor, "RMON"));
  program.sections.push_back(std::move(place));
  return program;
}

} // namespace fanfold

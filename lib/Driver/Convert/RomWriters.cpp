// The formats for ROMs: which addresses a file covers, and which chip's part of
// them it holds.

#include "Writers.h"

#include "fanfold/Image/M9312.h"
#include "fanfold/Image/MemoryFiles.h"
#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

struct Chip {
  std::vector<ByteRange> ranges;
  /// In bytes: that of the ROM that the program was linked for, if any.
  std::size_t size = 0;
};

/// Addresses count from --origin, or else from the start of the program's ROM,
/// or else from `usualOrigin`.
std::optional<Chip> selectChip(const Loadable &program,
                               const OutputSettings &settings,
                               std::optional<Word> usualOrigin,
                               Diagnostics &diags) {
  const Image &image = program.image;
  std::vector<ByteRange> ranges = image.mergedRanges();
  Word first = ranges.empty() ? 0 : ranges.front().address;
  Word origin = settings.origin.value_or(
      image.rom ? image.rom->address : usualOrigin.value_or(first & ~1));
  if (!ranges.empty() && first < origin) {
    diags.error(inFile(program.name), "the byte at " + octal(first) +
                                          " lies below the origin, " +
                                          octal(origin));
    return std::nullopt;
  }
  std::uint32_t end = ranges.empty() ? origin : ranges.back().end();
  if (image.rom)
    end = std::max(end, image.rom->end());
  if (image.fill != 0 && origin < end)
    ranges = {
        {origin, ByteView(filledMemory(image, end)).drop_front(origin).vec()}};
  return Chip{chipRanges(ranges, origin, settings.romBytes),
              llvm::divideCeil(end - origin,
                               settings.romBytes == RomBytes::Both ? 1U : 2U)};
}

std::optional<Bytes>
writeCells(const Loadable &program, const OutputSettings &settings,
           void (*write)(ByteView, unsigned, llvm::raw_ostream &),
           Diagnostics &diags) {
  unsigned width = settings.romBytes == RomBytes::Both ? 2 : 1;
  if (settings.origin.value_or(0) % 2 != 0) {
    diags.error({}, "this format holds words, so --origin must be even");
    return std::nullopt;
  }
  std::optional<Chip> chip = selectChip(program, settings, std::nullopt, diags);
  if (!chip)
    return std::nullopt;
  Bytes cells = flatten(chip->ranges, llvm::alignTo(chip->size, width));
  return printed([&](llvm::raw_ostream &out) { write(cells, width, out); });
}

bool loadsWord(const Image &image, std::uint32_t address) {
  return llvm::any_of(image.ranges, [=](const ByteRange &range) {
    return range.address < address + 2 && range.end() > address;
  });
}

/// Fills in the last word of a PROM, unless the program has a use for it.
void supplyCheckWord(const Loadable &program, AddressRange socket,
                     Bytes &memory, Diagnostics &diags) {
  std::uint32_t last = socket.end() - 2;
  ByteView words = ByteView(memory).drop_front(socket.address);
  Word check = m9312CheckWord(words);
  Word given = wordAt(memory, last);
  if (!loadsWord(program.image, last) ||
      (given == 0 && hasPlaceForCheckWord(words)))
    llvm::support::endian::write16le(&memory[last], check);
  else if (hasWrongCheckWord(words))
    diags.warning(checkWordWarning, inFile(program.name),
                  "the program loads " + octal(given) + " at " + octal(last) +
                      ", but the PROM's check word is " + octal(check) +
                      "; put 0 there to have it filled in");
}

/// A program that spans sockets is written one at a time, chosen by --origin.
std::optional<Bytes> m9312Cells(const Loadable &program,
                                const OutputSettings &settings,
                                Diagnostics &diags) {
  auto refuse = [&](const llvm::Twine &message) {
    diags.error(inFile(program.name), message);
    return std::nullopt;
  };
  std::vector<ByteRange> ranges = program.image.mergedRanges();
  if (ranges.empty())
    return refuse("the program has no bytes to put in a PROM");
  for (const ByteRange &range : ranges)
    for (std::uint32_t at = range.address; at < range.end(); ++at)
      if (!m9312Socket(at))
        return refuse("the byte at " + octal(at) + " is in no socket: " +
                      m9312Sockets + "; link the program there with --rom");
  std::optional<AddressRange> socket =
      m9312Socket(settings.origin.value_or(ranges.front().address));
  if (!socket || settings.origin.value_or(socket->address) != socket->address)
    return refuse("--origin must be where a socket begins: " + m9312Sockets);
  if (!settings.origin && ranges.back().end() > socket->end())
    return refuse("the program reaches " + octal(ranges.back().end() - 1) +
                  ", past the PROM at " + socket->describe() +
                  "; write each of its PROMs in turn, with --origin");
  Bytes memory = filledMemory(program.image, socket->end());
  if (!program.isM9312Dump())
    supplyCheckWord(program, *socket, memory, diags);
  return encodeM9312Prom(ByteView(memory).drop_front(socket->address));
}

} // namespace

std::optional<Bytes> writeRawChip(const Loadable &program,
                                  const OutputSettings &settings,
                                  Diagnostics &diags) {
  // All the bytes of a program begin with its first, even an odd one.
  std::optional<Word> first;
  if (std::vector<ByteRange> ranges = program.image.mergedRanges();
      settings.romBytes == RomBytes::Both && !ranges.empty())
    first = ranges.front().address;
  std::optional<Chip> chip = selectChip(program, settings, first, diags);
  if (!chip)
    return std::nullopt;
  return flatten(chip->ranges, chip->size);
}

std::optional<Bytes> writeHexChip(const Loadable &program,
                                  const OutputSettings &settings,
                                  Diagnostics &diags) {
  std::optional<Chip> chip = selectChip(program, settings, 0, diags);
  if (!chip)
    return std::nullopt;
  return printed(
      [&](llvm::raw_ostream &out) { writeIntelHex(chip->ranges, out); });
}

std::optional<Bytes> writeMemChip(const Loadable &program,
                                  const OutputSettings &settings,
                                  Diagnostics &diags) {
  return writeCells(program, settings, writeMem, diags);
}

std::optional<Bytes> writeMifChip(const Loadable &program,
                                  const OutputSettings &settings,
                                  Diagnostics &diags) {
  return writeCells(program, settings, writeMif, diags);
}

std::optional<Bytes> writeRawM9312Prom(const Loadable &program,
                                       const OutputSettings &settings,
                                       Diagnostics &diags) {
  return m9312Cells(program, settings, diags);
}

std::optional<Bytes> writeHexM9312Prom(const Loadable &program,
                                       const OutputSettings &settings,
                                       Diagnostics &diags) {
  std::optional<Bytes> cells = m9312Cells(program, settings, diags);
  if (!cells)
    return std::nullopt;
  return printed([&](llvm::raw_ostream &out) {
    writeIntelHex(ByteRange{0, *cells}, out);
  });
}

} // namespace fanfold

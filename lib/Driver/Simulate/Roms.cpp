// Fits the machine with ROM: that which a program was linked for, and the files
// that --rom names.

#include "Media.h"

#include "fanfold/Driver/FileKind.h"
#include "fanfold/Sim/Run.h"
#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

/// What the program leaves unused reads as zero.
ByteRange contentsOf(const Image &image, AddressRange extent) {
  ByteRange rom{extent.address, Bytes(extent.size)};
  for (const ByteRange &range : image.ranges)
    for (auto [offset, byte] : llvm::enumerate(range.bytes))
      if (extent.contains(range.address + offset))
        rom.bytes[range.address + offset - extent.address] = byte;
  return rom;
}

/// No tape could load a program file or a dump that lies wholly in the I/O
/// page, so that is a ROM even if it was placed by --base.
std::optional<AddressRange> romOf(const Loadable &program) {
  using enum LoadableFormat;
  if (program.image.rom ||
      !llvm::is_contained({Program, Raw, IntelHex, M9312Raw, M9312Hex},
                          program.format))
    return program.image.rom;
  const std::vector<ByteRange> ranges = program.image.mergedRanges();
  if (ranges.empty() || ranges.front().address < ioPage)
    return std::nullopt;
  const Word first = ranges.front().address & ~1;
  return AddressRange{first, (ranges.back().end() + 1 - first) & ~1U};
}

/// A ROM at address 0 has the power-up vector; any other is entered at its
/// head.
Word entryOf(const ByteRange &rom) {
  if (rom.address != 0 || rom.end() < powerUpVector + 2)
    return rom.address;
  return wordAt(rom.bytes, powerUpVector);
}

} // namespace

Complaint addRomFile(llvm::StringRef text, RunSettings &settings) {
  const auto [digits, path] = text.split('=');
  const std::optional<std::uint32_t> address = parseOctal(digits);
  if (!address || *address >= addressSpaceSize || *address % 2 != 0 ||
      path.empty())
    return "expected an even octal address and a file, as in 173000=boot.raw";
  settings.roms.push_back({static_cast<Word>(*address), path.str()});
  return std::nullopt;
}

/// `used` is the part that matters; the rest may lie under a device.
bool Media::checkRom(llvm::StringRef name, const ByteRange &used) {
  for (const ByteRange &other : setup.roms) {
    if (used.address < other.end() && other.address < used.end()) {
      diags.error(inFile(name), "this ROM, at " + used.describe() +
                                    ", overlaps the one at " +
                                    other.describe());
      return false;
    }
  }
  if (const std::optional<Word> taken = findRegister(setup, used)) {
    diags.error(inFile(name), "this ROM, at " + used.describe() + ", covers " +
                                  octal(*taken) + ", where the " +
                                  modelName(setup.model) + " has a register");
    return false;
  }
  return true;
}

bool Media::mountRomFile(const RomFile &rom) {
  const std::optional<InputFile> file = files.read(rom.path);
  if (!file)
    return false;
  const std::size_t room = addressSpaceSize - rom.address;
  if (file->text.empty() || file->text.size() > room) {
    diags.error(inFile(rom.path),
                "a ROM at " + octal(rom.address) + " holds from 1 to " +
                    plural(room, "byte") + ", but this file has " +
                    llvm::Twine(file->text.size()));
    return false;
  }
  if (identifyFile(*file).kind == FileKind::IntelHex) {
    diags.error(inFile(rom.path),
                "this is Intel HEX, but --rom takes the "
                "bytes themselves; write them with --format=raw");
    return false;
  }
  ByteRange contents{rom.address, file->bytes().vec()};
  if (!checkRom(rom.path, contents))
    return false;
  setup.roms.push_back(std::move(contents));
  return true;
}

bool Media::mountRoms() {
  if (const auto extent = loadable ? romOf(*loadable) : std::nullopt) {
    const Image &image = loadable->image;
    for (const ByteRange &range : image.mergedRanges())
      if (!checkRom(loadable->name, range))
        return false;
    setup.roms.push_back(contentsOf(image, *extent));
    if (!image.hasStart() && !setup.start) {
      diags.error(inFile(loadable->name),
                  "this ROM has no start address; give one with --start, or "
                  "name one on the program's .END");
      return false;
    }
    setup.start = setup.start.value_or(image.transfer);
    setup.startsInRom = true;
  }
  for (const RomFile &rom : settings.roms)
    if (!mountRomFile(rom))
      return false;
  if (!loadable && !settings.boot && !setup.roms.empty()) {
    setup.start = setup.start.value_or(entryOf(setup.roms.front()));
    setup.startsInRom = true;
  }
  return true;
}

} // namespace fanfold

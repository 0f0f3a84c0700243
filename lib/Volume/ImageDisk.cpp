// After a comment that ends in Ctrl-Z, each track has five bytes (mode,
// cylinder, head, number of sectors and their size), the sectors' numbers, up
// to two more such maps, and a record for each sector. A record is a type, and
// then nothing (type 0), the data (odd types) or one byte that fills it.
#include "fanfold/Volume/ImageDisk.h"

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Volume/Medium.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

#include <map>

namespace fanfold {
namespace {

/// Nearly three times the largest floppy disk.
constexpr std::size_t maxFloppySize = std::size_t{8} << 20;
constexpr Byte plainRecord = 1;
/// This type and those after it mark data that was read with an error.
constexpr Byte firstErrorRecord = 5;
constexpr Byte lastRecord = 8;

struct Track {
  std::size_t sectorSize = 0;
  ByteView numbers{};
  std::vector<ImageDisk::Record> records{};
};

/// By cylinder and head.
using Tracks = std::map<std::pair<std::size_t, std::size_t>, Track>;

/// Returns what is wrong with the track, or nothing.
std::string readTrack(ByteReader &in, Tracks &tracks) {
  constexpr Byte lastMode = 5;
  constexpr Byte lastSizeCode = 6;
  constexpr Byte mapFlags = 0300;
  Byte mode = in.byte();
  Byte cylinder = in.byte();
  Byte head = in.byte();
  Byte count = in.byte();
  Byte sizeCode = in.byte();
  if (mode > lastMode || (head & ~mapFlags) > 1 || sizeCode > lastSizeCode)
    return "its mode, head or size of sector is none that ImageDisk writes";
  Track track{std::size_t{128} << sizeCode, in.bytes(count)};
  in.skip(std::size_t{count} * llvm::popcount<Byte>(head & mapFlags));
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t offset = in.offset();
    Byte type = in.byte();
    if (type > lastRecord)
      return "a sector has the type " + std::to_string(type) +
             ", but the types are 0 to 8";
    if (type != 0)
      in.skip(type % 2 != 0 ? track.sectorSize : 1);
    track.records.push_back({offset, in.offset() - offset});
  }
  if (in.failed())
    return "the file ends before the track does";
  if (!tracks.try_emplace({cylinder, head & 1}, std::move(track)).second)
    return "it is the second for cylinder " + std::to_string(cylinder);
  return "";
}

struct Geometry {
  std::size_t sectorSize = 0;
  std::size_t sectorsPerTrack = 0;
  std::size_t firstNumber = 0;
  std::size_t heads = 1;
  std::size_t cylinders = 0;

  auto operator<=>(const Geometry &) const = default;
};

/// That of most tracks, since a worn track lacks sectors, and track 0 is often
/// of single density.
Geometry geometryOf(const Tracks &tracks) {
  std::map<Geometry, unsigned> votes = {{{}, 0}};
  for (const auto &[place, track] : tracks)
    if (!track.numbers.empty())
      ++votes[{track.sectorSize, track.numbers.size(),
               *llvm::min_element(track.numbers)}];
  Geometry geometry = llvm::max_element(votes, llvm::less_second())->first;
  for (const auto &[place, track] : tracks) {
    if (track.sectorSize != geometry.sectorSize || track.numbers.empty())
      continue;
    geometry.cylinders = place.first + 1;
    geometry.heads = std::max(geometry.heads, place.second + 1);
  }
  for (const Medium &medium : media())
    if (geometry.heads == 1 && medium.order.isInterleaved() &&
        medium.order.sectorsPerTrack == geometry.sectorsPerTrack &&
        medium.order.sectorSize == geometry.sectorSize)
      geometry.cylinders = medium.order.tracks;
  return geometry;
}

void placeSector(ImageDisk &disk, std::size_t index, ImageDisk::Record record,
                 ByteView file) {
  if (disk.isSound[index])
    return;
  Byte type = file[record.offset];
  ByteView data = file.slice(record.offset + 1, record.size - 1);
  Byte *sector = &disk.sectors[index * disk.sectorSize];
  if (data.size() == 1)
    std::fill_n(sector, disk.sectorSize, data.front());
  else
    llvm::copy(data, sector);
  disk.records[index] = record;
  disk.isSound[index] = type != 0 && type < firstErrorRecord;
}

} // namespace

bool isImageDisk(llvm::StringRef text) {
  return text.starts_with("IMD ") &&
         text.take_front(std::size_t{1} << 16).contains('\032') &&
         text.contains('\0');
}

std::optional<ImageDisk> ImageDisk::read(const InputFile &file,
                                         Diagnostics &diags) {
  ByteReader in(file.bytes());
  in.skip(file.text.find('\032') + 1);
  Tracks tracks;
  while (!in.atEnd()) {
    std::size_t offset = in.offset();
    if (std::string flaw = readTrack(in, tracks); !flaw.empty()) {
      diags.error(inFile(file.name), "ImageDisk's track at byte " +
                                         llvm::Twine(offset) +
                                         " is damaged: " + flaw);
      return std::nullopt;
    }
  }
  auto [sectorSize, perTrack, firstNumber, heads, cylinders] =
      geometryOf(tracks);
  std::size_t count = cylinders * heads * perTrack;
  if (count == 0 || count * sectorSize > maxFloppySize) {
    diags.error(inFile(file.name),
                "this ImageDisk file describes " +
                    plural(count * sectorSize, "byte") +
                    ", but a floppy disk has from one sector to 8 MiB");
    return std::nullopt;
  }
  ImageDisk disk{Bytes(count * sectorSize), sectorSize,
                 std::vector<Record>(count), std::vector<bool>(count)};
  for (const auto &[place, track] : tracks) {
    auto [cylinder, head] = place;
    if (track.sectorSize != sectorSize || cylinder >= cylinders)
      continue;
    for (auto [number, record] : llvm::zip(track.numbers, track.records))
      if (number >= firstNumber && number - firstNumber < perTrack)
        placeSector(disk,
                    (cylinder * heads + head) * perTrack + number - firstNumber,
                    record, file.bytes());
  }
  return disk;
}

Bytes ImageDisk::update(ByteView file, std::vector<std::size_t> changed) const {
  std::ranges::sort(changed, {},
                    [&](std::size_t index) { return records[index].offset; });
  Bytes updated;
  ByteWriter out(updated);
  std::size_t copied = 0;
  for (std::size_t index : changed) {
    out.bytes(file.slice(copied, records[index].offset - copied));
    out.byte(plainRecord);
    out.bytes(ByteView(sectors).slice(index * sectorSize, sectorSize));
    copied = records[index].offset + records[index].size;
  }
  out.bytes(file.drop_front(copied));
  return updated;
}

} // namespace fanfold

// A large image is only viewed until it is written, so that listing it or
// asking what it is copies nothing.
#include "fanfold/Volume/Disk.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {

std::optional<Disk> Disk::open(const InputFile &file, Diagnostics &diags) {
  Disk disk;
  disk.name = file.name;
  disk.original = file.bytes();
  if (isImageDisk(file.text)) {
    disk.imageDisk = ImageDisk::read(file, diags);
    if (!disk.imageDisk)
      return std::nullopt;
  } else if (file.text.size() > diskBlockSize && file.text.size() % 128 == 0 &&
             file.text.take_back(diskBlockSize).starts_with("simh")) {
    disk.footer = disk.original.take_back(diskBlockSize);
    disk.original = disk.original.drop_back(diskBlockSize);
  }
  disk.layout = possibleLayouts(disk.size()).front();
  return disk;
}

Disk::Disk(const Medium &medium, llvm::StringRef name)
    : name(name), layout{&medium, medium.order}, changed(medium.blankImage()) {}

ByteView Disk::sectors() const {
  if (imageDisk)
    return imageDisk->sectors;
  return changed ? ByteView(*changed) : original;
}

std::size_t Disk::blocks() const {
  return layout.order.isInterleaved() ? layout.medium->blocks
                                      : size() / diskBlockSize;
}

std::string Disk::describeMedium() const {
  const Medium *medium = layout.medium;
  if (!medium)
    return "";
  bool isUsual = layout.order.isInterleaved() == medium->order.isInterleaved();
  return medium->name.upper() + (isUsual ? "" : " in block order");
}

void Disk::forEachSector(
    std::size_t firstBlock, std::size_t count,
    llvm::function_ref<void(std::size_t, std::size_t)> visit) const {
  for (std::size_t at = 0; at < count * diskBlockSize;
       at += layout.order.sectorSize)
    visit(at, layout.order.place(firstBlock * diskBlockSize + at));
}

std::string Disk::findFlaw(std::size_t firstBlock, std::size_t count) const {
  if (count != 0 && firstBlock + count > blocks())
    return "ends at block " + std::to_string(firstBlock + count) +
           ", but the image has only " + plural(blocks(), "block") +
           "; it is cut short, or its directory is damaged";
  std::string flaw;
  forEachSector(firstBlock, count, [&](std::size_t at, std::size_t place) {
    std::size_t end = place + layout.order.sectorSize;
    auto describe = [&](llvm::StringRef what) {
      if (flaw.empty())
        flaw = "takes block " +
               std::to_string(firstBlock + at / diskBlockSize) + ", which " +
               what.str();
    };
    if (end > size())
      return describe("lies past the end of the image; it is cut short");
    for (; imageDisk && place < end; place += imageDisk->sectorSize)
      if (!imageDisk->isSound[place / imageDisk->sectorSize])
        describe("ImageDisk could not read from the disk");
  });
  return flaw;
}

Bytes Disk::read(std::size_t firstBlock, std::size_t count) const {
  ByteView image = sectors();
  Bytes data(count * diskBlockSize);
  forEachSector(firstBlock, count, [&](std::size_t at, std::size_t place) {
    if (place < image.size())
      llvm::copy(image.drop_front(place).take_front(layout.order.sectorSize),
                 &data[at]);
  });
  return data;
}

void Disk::write(std::size_t firstBlock, ByteView data) {
  if (!imageDisk && !changed)
    changed = original.vec();
  Bytes &image = imageDisk ? imageDisk->sectors : *changed;
  Bytes padded = data.vec();
  padded.resize(llvm::alignTo(padded.size(), diskBlockSize));
  auto store = [&](std::size_t at, std::size_t place) {
    std::size_t end = place + layout.order.sectorSize;
    image.resize(std::max(image.size(), end));
    std::copy_n(&padded[at], layout.order.sectorSize, &image[place]);
    for (; imageDisk && place < end; place += imageDisk->sectorSize)
      written.insert(place / imageDisk->sectorSize);
  };
  forEachSector(firstBlock, padded.size() / diskBlockSize, store);
}

std::optional<Bytes> Disk::file(Diagnostics &diags) const {
  if (!imageDisk) {
    Bytes all = sectors().vec();
    llvm::append_range(all, footer);
    return all;
  }
  for (std::size_t index : written) {
    if (index < imageDisk->records.size() &&
        imageDisk->records[index].size != 0)
      continue;
    diags.error(inFile(name), "this ImageDisk file lacks sector " +
                                  llvm::Twine(index) +
                                  " of the disk, so nothing can be stored "
                                  "there; copy the files to a new image");
    return std::nullopt;
  }
  return imageDisk->update(original, {written.begin(), written.end()});
}

} // namespace fanfold

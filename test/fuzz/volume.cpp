// Any bytes as the image of a disk: plain, cut short, or as ImageDisk's file. A
// volume that opens is read and changed, and must then open again with the same
// files.

#include "fanfold/Volume/Volume.h"

#include "llvm/ADT/StringExtras.h"

using namespace fanfold;

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  Diagnostics diags;
  ByteView input(data, size);
  std::optional<Disk> disk =
      Disk::open({"disk", llvm::toStringRef(input)}, diags);
  std::optional<FileSystem> system =
      disk ? findFileSystem(*disk) : std::nullopt;
  if (system != FileSystem::Rt11 && system != FileSystem::Xxdp)
    return 0;
  std::unique_ptr<Volume> volume = Volume::open(*disk, *system, 0, diags);
  if (!volume)
    return 0;
  volume->summary();
  for (const VolumeFile &file : volume->files())
    volume->read(file);
  if (!volume->checkExtent())
    return 0;
  Rt11FileName name{{1, 2, 3}};
  volume->remove(name);
  volume->add({.name = name}, input.take_front(1000));
  volume->squeeze();
  if (!volume->finish() || !disk->file(diags))
    return 0;
  std::unique_ptr<Volume> again = Volume::open(*disk, *system, 0, diags);
  if (again && again->files().size() != volume->files().size())
    std::abort();
  return 0;
}

// Tries each file system in each layout. In the wrong layout a floppy disk can
// still show a header or a home block, so the one that makes most sense wins.
#include "FileSystems.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

struct Finding {
  std::optional<FileSystem> system;
  Marks marks = Marks::None;
};

/// Every system writes block 1, so the others go before RT-11, whose directory
/// at block 6 can outlast it.
Finding examineLayout(const Disk &disk) {
  if (Marks marks = xxdp::examine(disk); marks != Marks::None)
    return {xxdp::hasSeveralUsers(disk) ? FileSystem::Dos11 : FileSystem::Xxdp,
            marks};
  if (std::optional<FileSystem> other = findOtherSystem(disk))
    return {other, Marks::Several};
  Marks marks =
      rt11fs::examine(disk, findPartitions(disk, FileSystem::Rt11)[0]);
  return {FileSystem::Rt11, marks};
}

/// Returns false if the image has no volume that can be read, or a damaged one.
bool forEachVolume(const InputFile &file, Diagnostics &diags,
                   llvm::function_ref<void(const Volume &)> visit) {
  std::optional<Disk> disk = Disk::open(file, diags);
  std::optional<FileSystem> system =
      disk ? findFileSystem(*disk) : std::nullopt;
  if (system != FileSystem::Rt11 && system != FileSystem::Xxdp)
    return false;
  return llvm::all_of(findPartitions(*disk, *system), [&](unsigned partition) {
    auto volume = Volume::open(*disk, *system, partition, diags);
    if (volume)
      visit(*volume);
    return volume != nullptr;
  });
}

} // namespace

std::optional<FileSystem> findFileSystem(Disk &disk) {
  Finding best;
  DiskLayout bestLayout = disk.layout;
  for (const DiskLayout &layout : possibleLayouts(disk.size())) {
    disk.layout = layout;
    Finding found = examineLayout(disk);
    // A file of any small size could be a short image, so one mark is too few.
    if (found.marks > best.marks &&
        (!layout.isShort || found.marks > Marks::One)) {
      best = found;
      bestLayout = layout;
    }
  }
  disk.layout = bestLayout;
  return best.system;
}

llvm::StringRef nameOf(FileSystem system) {
  constexpr std::array names{"RT-11",    "XXDP",   "DOS-11",
                             "Files-11", "RSTS/E", "UNIX"};
  return names[static_cast<std::size_t>(system)];
}

std::vector<unsigned> findPartitions(const Disk &disk, FileSystem system) {
  std::vector<unsigned> found;
  if (system == FileSystem::Rt11 && disk.blocks() > partitionBlocks)
    for (unsigned n = 0; n * partitionBlocks < disk.blocks(); ++n)
      if (rt11fs::examine(disk, n) != Marks::None)
        found.push_back(n);
  return found.empty() ? std::vector{0U} : found;
}

std::unique_ptr<Volume> Volume::open(Disk &disk, FileSystem system,
                                     unsigned partition, Diagnostics &diags) {
  return system == FileSystem::Xxdp ? xxdp::open(disk, diags)
                                    : rt11fs::open(disk, partition, diags);
}

std::unique_ptr<Volume> Volume::create(Disk &disk, FileSystem system,
                                       Word segments, Diagnostics &diags) {
  return system == FileSystem::Xxdp ? xxdp::create(disk, diags)
                                    : rt11fs::create(disk, segments, diags);
}

std::string Volume::summary() const {
  std::vector<VolumeFile> all = files();
  std::size_t used = 0;
  for (const VolumeFile &file : all)
    used += file.blocks;
  std::string medium = disk.describeMedium();
  return medium + (medium.empty() ? "" : ", ") + plural(all.size(), "file") +
         " in " + plural(used, "block") + ", " + plural(freeBlocks(), "block") +
         " free";
}

bool Volume::refuse(const llvm::Twine &message) const {
  diags.error(inFile(disk.name), message);
  return false;
}

bool Volume::refuseForRoom(const VolumeFile &file, std::size_t blocks,
                           llvm::StringRef ifScattered) const {
  return refuse("no room for " + file.name.text() + ": it needs " +
                plural(blocks, "block") + ", and the volume has " +
                llvm::Twine(freeBlocks()) + " free" +
                (blocks <= freeBlocks()
                     ? ", but not in a row; " + ifScattered.str()
                     : "; delete files, or use a larger device"));
}

std::optional<std::string> summarizeVolumes(const InputFile &file,
                                            Diagnostics &diags) {
  std::vector<std::string> summaries;
  if (!forEachVolume(file, diags, [&](const Volume &volume) {
        summaries.push_back(volume.summary());
      }))
    return std::nullopt;
  return llvm::join(summaries, "; in a further partition ");
}

bool isEmptyVolume(const InputFile &file) {
  Diagnostics unseen;
  bool isEmpty = true;
  return forEachVolume(file, unseen,
                       [&](const Volume &volume) {
                         isEmpty &= volume.files().empty();
                       }) &&
         isEmpty;
}

} // namespace fanfold

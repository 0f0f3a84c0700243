// A file system on a disk, changed in memory. Each function that returns false
// or nothing has reported why.
#pragma once

#include "fanfold/Volume/Directory.h"
#include "fanfold/Volume/Disk.h"

namespace fanfold {

/// Only the first two can be opened.
enum class FileSystem : std::uint8_t { Rt11, Xxdp, Dos11, Files11, Rsts, Unix };

/// The one whose marks the disk has, even if it is damaged. The disk is given
/// the layout in which they make most sense.
std::optional<FileSystem> findFileSystem(Disk &disk);

/// "RT-11".
llvm::StringRef nameOf(FileSystem system);

/// RT-11 divides a larger disk into partitions of this many blocks.
constexpr std::size_t partitionBlocks = 0200000;

/// The numbers of those that hold a volume, from 0. There is at least one.
std::vector<unsigned> findPartitions(const Disk &disk, FileSystem system);

struct VolumeFile {
  /// XXDP's names have the same form.
  Rt11FileName name{};
  std::size_t blocks = 0;
  std::size_t firstBlock = 0;
  std::string date{}; ///< YYYY-MM-DD, or empty.
  bool isProtected = false;
  /// On XXDP's volumes most files are not, but have a link in each block.
  bool isContiguous = false;
  /// Where the volume keeps its entry.
  std::size_t entry = 0;
};

class Volume {
public:
  /// The disk must outlive the volume, and stay where it is.
  static std::unique_ptr<Volume> open(Disk &disk, FileSystem system,
                                      unsigned partition, Diagnostics &diags);
  /// An empty one, on a blank disk. `segments` is the size of RT-11's
  /// directory.
  static std::unique_ptr<Volume> create(Disk &disk, FileSystem system,
                                        Word segments, Diagnostics &diags);
  virtual ~Volume() = default;

  /// In the order of the directory. They are valid until the next change.
  virtual std::vector<VolumeFile> files() const = 0;
  virtual std::size_t freeBlocks() const = 0;
  /// "RK05, 2 files in 30 blocks, 4732 blocks free".
  std::string summary() const;
  /// That the directory describes no more than the image holds. A volume that
  /// fails this can still be read in part, but must not be changed.
  virtual bool checkExtent() const = 0;

  /// All that a file's blocks hold; no volume keeps a length in bytes.
  virtual std::optional<Bytes> read(const VolumeFile &file) const = 0;
  /// Stores a file that is not yet there, with the name and date given, and
  /// contiguous if it says so.
  virtual bool add(const VolumeFile &file, ByteView data) = 0;
  virtual void remove(const Rt11FileName &file) = 0;
  /// Moves the files together, so that the free blocks are in one row.
  virtual bool squeeze() = 0;

  /// Writes the directory to the disk.
  virtual bool finish() = 0;

protected:
  Volume(Disk &disk, Diagnostics &diags) : disk(disk), diags(diags) {}

  bool refuse(const llvm::Twine &message) const;
  bool refuseForRoom(const VolumeFile &file, std::size_t blocks,
                     llvm::StringRef ifScattered) const;

  Disk &disk;
  Diagnostics &diags;
};

/// The summaries of the volumes of RT-11 or XXDP in an image.
std::optional<std::string> summarizeVolumes(const InputFile &file,
                                            Diagnostics &diags);

/// Whether the image is of a volume that is sound and has no files.
bool isEmptyVolume(const InputFile &file);

} // namespace fanfold

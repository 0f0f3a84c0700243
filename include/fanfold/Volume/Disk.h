// The image of a disk as a row of numbered blocks, whatever file holds its
// sectors, and in whatever order. A file system sees only this.
#pragma once

#include "fanfold/Volume/ImageDisk.h"
#include "fanfold/Volume/Medium.h"

namespace fanfold {

class Disk {
public:
  /// The file must outlive the disk. The layout is the likeliest for its size.
  static std::optional<Disk> open(const InputFile &file, Diagnostics &diags);
  /// A blank one.
  Disk(const Medium &medium, llvm::StringRef name);

  /// In bytes, without what the file has around its sectors.
  std::size_t size() const { return sectors().size(); }
  std::size_t blocks() const;
  /// Whether writing past the last block lengthens the disk.
  bool canGrow() const { return !layout.medium && !imageDisk; }
  /// "RK05", "RX01 in block order", or nothing.
  std::string describeMedium() const;

  /// Why some of these blocks cannot be read, or nothing if all can.
  std::string findFlaw(std::size_t firstBlock, std::size_t count) const;
  /// What the image lacks reads as zeros.
  Bytes read(std::size_t firstBlock, std::size_t count = 1) const;
  /// Pads the last block with zeros, and lengthens the image if it must.
  void write(std::size_t firstBlock, ByteView data);

  /// The file as it is after the writes.
  std::optional<Bytes> file(Diagnostics &diags) const;

  std::string name;
  DiskLayout layout;

private:
  Disk() = default;

  ByteView sectors() const;
  /// Calls `visit` for each sector of the blocks, with its offset in them and
  /// its place in the image.
  void
  forEachSector(std::size_t firstBlock, std::size_t count,
                llvm::function_ref<void(std::size_t, std::size_t)> visit) const;

  /// The file, less any footer.
  ByteView original;
  /// SIMH 4 describes a disk in a block that follows its last.
  ByteView footer;
  /// A copy of `original`, made at the first write.
  std::optional<Bytes> changed;
  std::optional<ImageDisk> imageDisk;
  /// The sectors of `imageDisk` that have been written.
  std::set<std::size_t> written;
};

} // namespace fanfold

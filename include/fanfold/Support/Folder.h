// The host's folder that stands for RT-11's disk. Host implements it over the
// operating system. A name is never a path: it is one that names() gave, or is
// made of letters, digits, $ and one dot.
#pragma once

#include "fanfold/Support/Units.h"

namespace fanfold {

class Folder {
public:
  Folder() = default;
  Folder(const Folder &) = delete;
  Folder &operator=(const Folder &) = delete;
  virtual ~Folder() = default;

  enum class Access : std::uint8_t {
    None, ///< It is no plain file, or it is a link that leads out of the
          ///< folder.
    ReadOnly,
    ReadWrite,
  };

  /// The reason, such as "Permission denied"; nothing for success.
  using Failure = std::optional<std::string>;

  virtual std::vector<std::string> names() = 0;
  virtual Access access(llvm::StringRef name) = 0;

  /// Fails if there are more than `limit` bytes.
  virtual Failure read(llvm::StringRef name, std::size_t limit,
                       Bytes &data) = 0;
  /// Makes or replaces the file, wholly or not at all. One that is read-only
  /// stays so.
  virtual Failure write(llvm::StringRef name, ByteView data) = 0;
  virtual Failure remove(llvm::StringRef name) = 0;
  virtual Failure rename(llvm::StringRef from, llvm::StringRef to) = 0;
  virtual Failure setReadOnly(llvm::StringRef name, bool readOnly) = 0;

  /// Notes that the program has used a file by its name.
  virtual void claim(llvm::StringRef /*name*/) {}
  /// Whether the host's `path` now leads to such a file.
  virtual bool isClaimed(llvm::StringRef /*path*/) const { return false; }
};

} // namespace fanfold

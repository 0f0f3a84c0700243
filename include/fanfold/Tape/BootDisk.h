// RK05 disks that boot straight into a program, or into a menu of programs.
#pragma once

#include "fanfold/Tape/Loadable.h"

namespace fanfold {

/// The menu has the keys 1 to 9 and A to Z. So many programs always fit on the
/// disk.
constexpr std::size_t maxDiskPrograms = 35;

/// The menu is headed by `title` and names each program after its file.
std::optional<Bytes> makeBootDisk(const Image &bootBlock,
                                  llvm::ArrayRef<Loadable> programs,
                                  llvm::StringRef title, unsigned memoryKiB,
                                  Diagnostics &diags);

/// Whether makeBootDisk made the image.
bool isBootDisk(ByteView image);

} // namespace fanfold

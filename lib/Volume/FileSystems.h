// What each file system offers to Volume.cpp.
#pragma once

#include "fanfold/Volume/Volume.h"

namespace fanfold {

/// How much of a file system a disk shows in its present layout.
enum class Marks : std::uint8_t { None, One, Several, Sound };

namespace rt11fs {
Marks examine(const Disk &disk, unsigned partition);
std::unique_ptr<Volume> open(Disk &disk, unsigned partition,
                             Diagnostics &diags);
std::unique_ptr<Volume> create(Disk &disk, Word segments, Diagnostics &diags);
} // namespace rt11fs

namespace xxdp {
Marks examine(const Disk &disk);
/// DOS-11 has the same structure, but a directory for each of its users.
bool hasSeveralUsers(const Disk &disk);
std::unique_ptr<Volume> open(Disk &disk, Diagnostics &diags);
std::unique_ptr<Volume> create(Disk &disk, Diagnostics &diags);
} // namespace xxdp

/// Files-11, RSTS/E or UNIX.
std::optional<FileSystem> findOtherSystem(const Disk &disk);

} // namespace fanfold

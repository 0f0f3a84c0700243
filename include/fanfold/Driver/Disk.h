// The steps that make, change and read the image of a volume. A change is
// written only if all of it succeeds.
#pragma once

#include "fanfold/Driver/Environment.h"
#include "fanfold/Volume/Volume.h"

namespace fanfold {

/// The warning that text is stored with line ends that are not RT-11's.
constexpr llvm::StringLiteral lineEndsWarning = "line-ends";

struct DiskSettings {
  std::string image;
  /// The files to store, or the names to act on, in which * and % are wild.
  std::vector<std::string> operands;
  const Medium *medium = nullptr;
  FileSystem system = FileSystem::Rt11;
  std::optional<Word> segments;
  /// Without it, all partitions are read, and the first is changed.
  std::optional<unsigned> partition;
  /// The name under which the only file is stored.
  std::string name;
  std::string date; ///< YYYY-MM-DD, or empty.
  /// Line ends are converted, and padding is dropped.
  bool text = false;
  /// Gets the files that are read, which otherwise keep their names.
  std::string output;
};

void createDisk(Environment &env, const DiskSettings &settings);
void listDisk(Environment &env, const DiskSettings &settings);
void putOnDisk(Environment &env, const DiskSettings &settings);
void getFromDisk(Environment &env, const DiskSettings &settings);
void deleteFromDisk(Environment &env, const DiskSettings &settings);
void squeezeDisk(Environment &env, const DiskSettings &settings);

} // namespace fanfold

// The real file system as llvm::vfs. It remembers each file that is opened, so
// that no output can replace it, and reads none past maxInputSize.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <mutex>

namespace fanfold {

/// Reads a pipe or device to its end.
llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
readStream(int descriptor, llvm::StringRef name);

class OpenInput final : public llvm::vfs::File {
public:
  static llvm::ErrorOr<std::unique_ptr<OpenInput>>
  open(const llvm::Twine &path);
  ~OpenInput() override { (void)close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> read() const;

  llvm::ErrorOr<llvm::vfs::Status> status() override;
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine & /*name*/, std::int64_t /*size*/,
            bool /*needsNull*/, bool /*isVolatile*/) override {
    return read();
  }
  std::error_code close() override;

  std::string path;
  int descriptor = -1;
  llvm::sys::fs::file_status found;
};

class InputFileSystem final : public llvm::vfs::FileSystem {
public:
  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &folder,
                                          std::error_code &error) override;
  std::error_code getRealPath(const llvm::Twine &path,
                              llvm::SmallVectorImpl<char> &result) override;
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override;
  std::error_code setCurrentWorkingDirectory(const llvm::Twine &path) override;

  /// The name by which each input was first given.
  std::map<llvm::sys::fs::UniqueID, std::string> names;

private:
  /// Modules are assembled on several threads, which open what they include.
  std::mutex namesMutex;
};

} // namespace fanfold

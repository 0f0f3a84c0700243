// Files are opened here, with a limit on their size. The rest is LLVM's.

#include "InputFileSystem.h"

#include "fanfold/Support/Files.h"

#include "llvm/Support/MemoryBuffer.h"

namespace fanfold {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;
using llvm::MemoryBuffer;
using Buffer = llvm::ErrorOr<std::unique_ptr<MemoryBuffer>>;

/// MemoryBuffer would read an endless stream until memory ran out.
Buffer readStream(int descriptor, llvm::StringRef name) {
  std::string data;
  std::vector<char> chunk(std::size_t{1} << 16);
  while (data.size() <= maxInputSize) {
    llvm::Expected<std::size_t> count = fs::readNativeFile(descriptor, chunk);
    if (!count)
      return llvm::errorToErrorCode(count.takeError());
    if (*count == 0)
      return MemoryBuffer::getMemBufferCopy(data, name);
    data.append(chunk.data(), *count);
  }
  return std::make_error_code(std::errc::file_too_large);
}

llvm::ErrorOr<std::unique_ptr<OpenInput>>
OpenInput::open(const llvm::Twine &path) {
  auto file = std::make_unique<OpenInput>();
  file->path = path.str();
  if (std::error_code error = fs::openFileForRead(path, file->descriptor))
    return error;
  if (std::error_code error = fs::status(file->descriptor, file->found))
    return error;
  return file;
}

Buffer OpenInput::read() const {
  if (!fs::is_regular_file(found))
    return readStream(descriptor, path);
  if (found.getSize() > maxInputSize)
    return std::make_error_code(std::errc::file_too_large);
  return MemoryBuffer::getOpenFile(descriptor, path, found.getSize());
}

llvm::ErrorOr<vfs::Status> OpenInput::status() {
  return vfs::Status::copyWithNewName(found, path);
}

std::error_code OpenInput::close() {
  return descriptor < 0 ? std::error_code() : fs::closeFile(descriptor);
}

llvm::ErrorOr<std::unique_ptr<vfs::File>>
InputFileSystem::openFileForRead(const llvm::Twine &path) {
  llvm::ErrorOr<std::unique_ptr<OpenInput>> file = OpenInput::open(path);
  if (!file)
    return file.getError();
  std::lock_guard lock(namesMutex);
  names.emplace((*file)->found.getUniqueID(), (*file)->path);
  return std::move(*file);
}

llvm::ErrorOr<vfs::Status> InputFileSystem::status(const llvm::Twine &path) {
  return vfs::getRealFileSystem()->status(path);
}

vfs::directory_iterator InputFileSystem::dir_begin(const llvm::Twine &folder,
                                                   std::error_code &error) {
  return vfs::getRealFileSystem()->dir_begin(folder, error);
}

std::error_code
InputFileSystem::getRealPath(const llvm::Twine &path,
                             llvm::SmallVectorImpl<char> &result) {
  return vfs::getRealFileSystem()->getRealPath(path, result);
}

llvm::ErrorOr<std::string> InputFileSystem::getCurrentWorkingDirectory() const {
  return vfs::getRealFileSystem()->getCurrentWorkingDirectory();
}

std::error_code
InputFileSystem::setCurrentWorkingDirectory(const llvm::Twine &path) {
  return vfs::getRealFileSystem()->setCurrentWorkingDirectory(path);
}

} // namespace fanfold

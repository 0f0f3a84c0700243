// Reading and writing whole files, wherever they are kept.

#include "fanfold/Support/Files.h"

#include "fanfold/Support/Folder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {

Files::Files(Diagnostics &diags) : diags(diags) {}
Files::~Files() = default;

Files::Buffer Files::load(llvm::StringRef path) {
  return fileSystem().getBufferForFile(path);
}

std::optional<InputFile> Files::read(llvm::StringRef path,
                                     const Location &from) {
  return keep(load(path), path, from);
}

std::optional<InputFile> Files::readIfPresent(llvm::StringRef path) {
  llvm::ErrorOr<llvm::vfs::Status> status = fileSystem().status(path);
  if (!status || !status->isRegularFile())
    return std::nullopt;
  Buffer buffer = fileSystem().getBufferForFile(path);
  return buffer ? keep(std::move(buffer), path, {}) : std::nullopt;
}

std::optional<InputFile> Files::keep(Buffer buffer, llvm::StringRef path,
                                     const Location &from) {
  if (buffer) {
    const llvm::MemoryBuffer &kept = *buffers.emplace_back(std::move(*buffer));
    return InputFile{kept.getBufferIdentifier(), kept.getBuffer()};
  }
  std::string cause = buffer.getError().message();
  if (buffer.getError() == std::errc::file_too_large)
    cause = "it is past the limit of " + std::to_string(maxInputSize >> 20) +
            " MiB for an input";
  if (from.file.empty())
    diags.error(inFile(path), "cannot read: " + cause);
  else
    diags.error(from, "cannot read " + path + ": " + cause);
  return std::nullopt;
}

bool Files::write(llvm::StringRef path, ByteView data, OutputKind kind) {
  return write(
      path, [&](llvm::raw_ostream &out) { out << llvm::toStringRef(data); },
      kind);
}

bool Files::write(llvm::StringRef path,
                  llvm::function_ref<void(llvm::raw_ostream &)> print,
                  OutputKind kind) {
  std::unique_ptr<OutputFile> output = create(path, kind);
  if (!output)
    return false;
  print(output->stream());
  return output->commit();
}

bool Files::writeCopies(llvm::ArrayRef<Copy> copies) {
  unsigned earlierErrors = diags.errorCount();
  for (const auto &[path, data] : copies) {
    std::optional<InputFile> earlier =
        isForced ? std::nullopt : readEarlier(path);
    if (!earlier || earlier->text.empty() || earlier->bytes() == ByteView(data))
      continue;
    diags.error(inFile(path), "this would replace a file that differs; give "
                              "another name with -o, or add --force");
  }
  return diags.errorCount() == earlierErrors &&
         llvm::all_of(copies, [&](const Copy &copy) {
           return write(copy.path, copy.data, OutputKind::Copy);
         });
}

std::unique_ptr<Folder> Files::openFolder(llvm::StringRef path) {
  diags.error(inFile(path), "there are no folders here for a program to use");
  return nullptr;
}

} // namespace fanfold

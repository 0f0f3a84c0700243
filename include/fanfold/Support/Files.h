// The files of one run. Inputs come through llvm::vfs; where outputs go is up
// to a subclass: Host/HostFiles.h for real files, Driver/InMemoryFiles.h for
// none. Each failure is reported before it is returned.
#pragma once

#include "fanfold/Support/Diagnostics.h"
#include "fanfold/Support/Units.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <memory>

namespace llvm {
class MemoryBuffer;
template <class T> class ErrorOr;
namespace vfs {
class FileSystem;
} // namespace vfs
} // namespace llvm

namespace fanfold {

class Folder;

constexpr std::size_t maxInputSize = std::size_t{256} << 20;

/// Valid for as long as the Files that read it.
struct InputFile {
  llvm::StringRef name;
  llvm::StringRef text;

  ByteView bytes() const {
    return {reinterpret_cast<const Byte *>(text.data()), text.size()};
  }
};

/// What an output holds, which decides what earlier file it may replace.
enum class OutputKind : std::uint8_t {
  Report, ///< Text about a program, such as a listing or a map.
  Source,
  Object,
  Library,
  Program, ///< A tape, a boot disk, or any other form of what is linked.
  Volume,  ///< A disk with a file system.
  Copy,    ///< See writeCopies, which has seen to the earlier file.
};

/// An output being written. Without `commit` the earlier file stays.
class OutputFile {
public:
  virtual ~OutputFile() = default;
  virtual llvm::raw_ostream &stream() = 0;
  /// Whether a write has failed, so that a long job can stop early.
  virtual bool failed() const = 0;
  virtual bool commit() = 0;
};

/// A file that is taken out of a volume or a library.
struct Copy {
  std::string path;
  Bytes data;
};

class Files {
public:
  explicit Files(Diagnostics &diags);
  virtual ~Files();

  /// What is read from this counts as an input, as with `read`.
  virtual llvm::vfs::FileSystem &fileSystem() = 0;
  /// The folder of Fanfold's own macros and run-time library.
  virtual std::string runtimeDirectory() const = 0;

  /// A failure is blamed on `from` if that names a file, as for an .INCLUDE.
  std::optional<InputFile> read(llvm::StringRef path,
                                const Location &from = {});
  /// Nothing, and no error, if this is no regular file that can be read.
  std::optional<InputFile> readIfPresent(llvm::StringRef path);
  /// Reads a file that this run means to replace, as a librarian does. No
  /// other run can update it for as long as this object lives.
  virtual std::optional<InputFile> readForUpdate(llvm::StringRef path) {
    return read(path);
  }
  /// The regular file that an output would replace, if there is one. It does
  /// not become an input.
  virtual std::optional<InputFile> readEarlier(llvm::StringRef /*path*/) {
    return std::nullopt;
  }
  /// Keeps outputs away from an input that has not been read yet.
  virtual void protect(llvm::StringRef /*path*/) {}

  /// Null on failure. Read the inputs first, so that they are protected.
  virtual std::unique_ptr<OutputFile> create(llvm::StringRef path,
                                             OutputKind kind) = 0;
  bool write(llvm::StringRef path, ByteView data,
             OutputKind kind = OutputKind::Program);
  bool write(llvm::StringRef path,
             llvm::function_ref<void(llvm::raw_ostream &)> print,
             OutputKind kind = OutputKind::Report);

  /// A file of the same name may be the user's own work, whatever its kind. So
  /// none is written if any would replace one that differs, unless `isForced`.
  bool writeCopies(llvm::ArrayRef<Copy> copies);

  /// A folder for a simulated program to keep its files in. Null on failure.
  virtual std::unique_ptr<Folder> openFolder(llvm::StringRef path);

  /// Set by --force: an output may replace any file but an input of this run.
  bool isForced = false;

protected:
  using Buffer = llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>;

  /// The contents of a file that the user named.
  virtual Buffer load(llvm::StringRef path);
  /// Keeps the buffer, or reports why there is none.
  std::optional<InputFile> keep(Buffer buffer, llvm::StringRef path,
                                const Location &from);

  Diagnostics &diags;

private:
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
};

} // namespace fanfold

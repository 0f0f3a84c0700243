// The real folder behind --dir. A symbolic link in it is followed only if it
// ends at a plain file within the folder.

#include "OutputFiles.h"
#include "fanfold/Host/HostFiles.h"
#include "fanfold/Support/Folder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

namespace fs = llvm::sys::fs;

class HostFolder final : public Folder {
public:
  /// `root` has no links in it, and ends in a slash.
  explicit HostFolder(std::string root) : root(std::move(root)) {}

  std::vector<std::string> names() override {
    std::vector<std::string> found;
    std::error_code error;
    for (fs::directory_iterator entry(root, error, false), end;
         entry != end && !error; entry.increment(error))
      found.push_back(llvm::sys::path::filename(entry->path()).str());
    return found;
  }

  Access access(llvm::StringRef name) override {
    const std::optional<std::string> path = resolve(name);
    if (!path)
      return Access::None;
    return (permissions(*path) & fs::all_write) != 0 && fs::can_write(*path)
               ? Access::ReadWrite
               : Access::ReadOnly;
  }

  Failure read(llvm::StringRef name, std::size_t limit, Bytes &data) override {
    const std::optional<std::string> path = resolve(name);
    if (!path)
      return refused();
    if (std::uint64_t size = 0; !fs::file_size(*path, size) && size > limit)
      return failure(std::make_error_code(std::errc::file_too_large));
    const auto buffer = llvm::MemoryBuffer::getFile(*path, false, false);
    if (buffer)
      data = llvm::arrayRefFromStringRef((*buffer)->getBuffer()).vec();
    return failure(buffer.getError());
  }

  Failure write(llvm::StringRef name, ByteView data) override {
    const std::string path = resolve(name).value_or(root + name.str());
    const fs::perms old = permissions(path);
    const bool isUnlocked = access(name) == Access::ReadOnly &&
                            !fs::setPermissions(path, old | fs::owner_write);
    const auto relock = llvm::make_scope_exit([&] {
      if (isUnlocked)
        (void)fs::setPermissions(path, old);
    });
    DiagnosticList errors;
    Diagnostics diags(errors);
    Destination destination{.path = path};
    if (!fs::status(path, destination.status, false))
      destination.kind = Destination::Kind::Regular;
    if (const auto output = openReplacement(name, destination, diags)) {
      output->stream() << llvm::toStringRef(data);
      output->commit();
    }
    if (errors.all.empty())
      return std::nullopt;
    return llvm::StringRef(errors.all[0].message).split(": ").second.str();
  }

  /// To a program, a link and its target are two files, so a link that would
  /// be left with nothing takes the file over.
  Failure remove(llvm::StringRef name) override {
    const std::string path = root + name.str();
    if (!fs::is_symlink_file(path))
      for (const std::string &other : names())
        if (fs::is_symlink_file(root + other) && resolve(other) == path)
          return failure(fs::rename(path, root + other));
    return failure(fs::remove(path));
  }

  Failure rename(llvm::StringRef from, llvm::StringRef to) override {
    if (fs::equivalent(root + from, root + to) &&
        !fs::is_symlink_file(root + to))
      return failure(fs::remove(root + from));
    return failure(fs::rename(root + from, root + to));
  }

  void claim(llvm::StringRef name) override { claimed.insert(name); }

  bool isClaimed(llvm::StringRef path) const override {
    return llvm::any_of(claimed.keys(), [&](llvm::StringRef name) {
      return fs::equivalent(root + name, path);
    });
  }

  Failure setReadOnly(llvm::StringRef name, bool readOnly) override {
    const std::optional<std::string> path = resolve(name);
    if (!path)
      return refused();
    const fs::perms old = permissions(*path);
    return failure(fs::setPermissions(*path, readOnly ? old & ~fs::all_write
                                                      : old | fs::owner_write));
  }

private:
  static Failure failure(std::error_code error) {
    return error ? Failure(error.message()) : std::nullopt;
  }

  static Failure refused() { return "it is not a plain file in the folder"; }

  static fs::perms permissions(const std::string &path) {
    const llvm::ErrorOr<fs::perms> found = fs::getPermissions(path);
    return found ? *found : fs::no_perms;
  }

  /// Where the plain file of that name is, if it is inside.
  std::optional<std::string> resolve(llvm::StringRef name) const {
    llvm::SmallString<256> path;
    if (fs::real_path(root + name, path) || !path.starts_with(root) ||
        !fs::is_regular_file(path))
      return std::nullopt;
    return path.str().str();
  }

  std::string root;
  llvm::StringSet<> claimed;
};

} // namespace

std::unique_ptr<Folder> HostFiles::openFolder(llvm::StringRef path) {
  llvm::SmallString<256> root;
  std::error_code error = fs::real_path(path, root);
  if (!error)
    fs::directory_iterator(root, error);
  if (error) {
    diags.error(inFile(path), "cannot open this folder: " + error.message());
    return nullptr;
  }
  if (!root.ends_with("/"))
    root += '/';
  return std::make_unique<HostFolder>(root.str().str());
}

} // namespace fanfold

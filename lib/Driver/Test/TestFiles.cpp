#include "TestFiles.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

constexpr std::size_t maxChangedBytes = std::size_t{64} << 20;
constexpr std::size_t maxChangedFiles = 4096;

class ScratchFolder final : public Folder {
public:
  ScratchFolder(std::unique_ptr<Folder> real, TestFiles::Changes &changes)
      : real(std::move(real)), changes(changes) {}

  std::vector<std::string> names() override {
    std::vector<std::string> all = real->names();
    std::erase_if(all, [&](const auto &name) { return find(name); });
    for (const auto &[name, file] : changes)
      if (file.data)
        all.push_back(name);
    return all;
  }

  Access access(llvm::StringRef name) override {
    const TestFiles::Changed *file = find(name);
    if (!file)
      return real->access(name);
    if (!file->data)
      return Access::None;
    return file->isReadOnly ? Access::ReadOnly : Access::ReadWrite;
  }

  Failure read(llvm::StringRef name, std::size_t limit, Bytes &data) override {
    const TestFiles::Changed *file = find(name);
    if (!file)
      return real->read(name, limit, data);
    if (!file->data || file->data->size() > limit)
      return file->data ? "File too large" : "No such file";
    data = *file->data;
    return std::nullopt;
  }

  Failure write(llvm::StringRef name, ByteView data) override {
    return store(name, data, access(name) == Access::ReadOnly);
  }

  Failure remove(llvm::StringRef name) override {
    changes[name.str()] = {};
    return std::nullopt;
  }

  Failure rename(llvm::StringRef from, llvm::StringRef to) override {
    if (Failure failure = copy(from, to, access(from) == Access::ReadOnly))
      return failure;
    return from == to ? std::nullopt : remove(from);
  }

  Failure setReadOnly(llvm::StringRef name, bool readOnly) override {
    return copy(name, name, readOnly);
  }

private:
  const TestFiles::Changed *find(llvm::StringRef name) const {
    auto found = changes.find(name);
    return found == changes.end() ? nullptr : &found->second;
  }

  Failure store(llvm::StringRef name, ByteView data, bool isReadOnly) {
    std::size_t total = data.size();
    for (const auto &[other, file] : changes)
      total += file.data && other != name ? file.data->size() : 0;
    if (total > maxChangedBytes || changes.size() >= maxChangedFiles)
      return "a test can write at most 4096 files, and 64 MiB";
    changes[name.str()] = {data.vec(), isReadOnly};
    return std::nullopt;
  }

  Failure copy(llvm::StringRef from, llvm::StringRef to, bool isReadOnly) {
    Bytes data;
    Failure failure = read(from, maxChangedBytes, data);
    return failure ? failure : store(to, data, isReadOnly);
  }

  std::unique_ptr<Folder> real;
  TestFiles::Changes &changes;
};

} // namespace

std::unique_ptr<Folder> TestFiles::openFolder(llvm::StringRef path) {
  std::unique_ptr<Folder> real = outer.openFolder(path);
  if (!real)
    return nullptr;
  return std::make_unique<ScratchFolder>(std::move(real), changes);
}

} // namespace fanfold

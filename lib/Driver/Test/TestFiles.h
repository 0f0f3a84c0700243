// The files of a program under test, which can read but leaves no trace.
#pragma once

#include "fanfold/Driver/InMemoryFiles.h"
#include "fanfold/Support/Folder.h"

namespace fanfold {

class TestFiles final : public Files {
public:
  TestFiles(Files &outer, llvm::vfs::FileSystem &inputs, Diagnostics &diags)
      : Files(diags), outer(outer),
        scratch(inputs, outer.runtimeDirectory(), diags) {}

  llvm::vfs::FileSystem &fileSystem() override { return scratch.fileSystem(); }
  std::string runtimeDirectory() const override {
    return scratch.runtimeDirectory();
  }
  std::unique_ptr<OutputFile> create(llvm::StringRef path,
                                     OutputKind kind) override {
    return scratch.create(path, kind);
  }
  /// The folder shows the real one's files, with `changes` laid over them.
  std::unique_ptr<Folder> openFolder(llvm::StringRef path) override;

  struct Changed {
    std::optional<Bytes> data; ///< Nothing if the file has been deleted.
    bool isReadOnly = false;
  };
  using Changes = std::map<std::string, Changed, std::less<>>;
  Changes changes;

private:
  Files &outer;
  InMemoryFiles scratch;
};

} // namespace fanfold

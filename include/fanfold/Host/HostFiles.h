// The real files, under the one rule for every tool's outputs that
// docs/building.md gives. "-" is standard input or output.
#pragma once

#include "fanfold/Support/Files.h"

namespace fanfold {

class CommandLine;
struct Destination;

class HostFiles final : public Files {
public:
  explicit HostFiles(Diagnostics &diags);
  ~HostFiles() override;

  llvm::vfs::FileSystem &fileSystem() override;
  /// Found from the running program, so that an installed tree can be moved.
  std::string runtimeDirectory() const override;
  std::optional<InputFile> readForUpdate(llvm::StringRef path) override;
  std::optional<InputFile> readEarlier(llvm::StringRef path) override;
  void protect(llvm::StringRef path) override;
  std::unique_ptr<OutputFile> create(llvm::StringRef path,
                                     OutputKind kind) override;
  std::unique_ptr<Folder> openFolder(llvm::StringRef path) override;

  /// Every file that has been read, in order of name.
  std::vector<std::string> inputNames() const;

private:
  struct State;

  Buffer load(llvm::StringRef path) override;
  Buffer loadLocked(llvm::StringRef path);
  std::optional<std::string> whyNotReplace(const Destination &destination,
                                           OutputKind kind) const;

  std::unique_ptr<State> state;
};

/// Adds --force, for a tool whose outputs can be refused for what they replace.
void addForceOption(
    CommandLine &options, Files &files,
    llvm::StringRef help =
        "replace a disk that has files, or a file of another kind");

} // namespace fanfold

// The editor's buffers, and the files as they look with those laid over them.
#pragma once

#include "Protocol.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <map>

namespace fanfold::lsp {

/// Changes whenever the contents of a file do, and when it comes or goes.
using Stamp = std::pair<llvm::sys::TimePoint<>, std::uint64_t>;
using Stamps = std::map<std::string, Stamp>;

class Documents {
public:
  struct Document {
    std::string uri; ///< As the editor spells it.
    std::string text;
    std::int64_t version = 0;
    std::uint32_t revision = 0; ///< Unlike the version, never used twice.
  };

  explicit Documents(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> saved)
      : saved(std::move(saved)) {}

  void open(llvm::StringRef uri, llvm::StringRef text, std::int64_t version);
  void change(llvm::StringRef uri, const json::Array &changes,
              std::int64_t version);
  /// The file must be open.
  void replace(const Range &range, llvm::StringRef text);
  void close(llvm::StringRef uri);

  const std::map<std::string, Document> &all() const { return documents; }
  /// The text that the editor shows for a file, or would if it opened it.
  std::optional<std::string> shownText(const std::string &path) const;
  std::string uriOf(const std::string &path) const;
  json::Object location(const Range &range) const;

  /// Valid until the next change.
  llvm::vfs::FileSystem &files();
  Stamp stampOf(const std::string &path);
  bool areCurrent(const Stamps &stamps);

private:
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> saved;
  llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> overlay;
  std::map<std::string, Document> documents;
  std::uint32_t revisions = 0;
};

} // namespace fanfold::lsp

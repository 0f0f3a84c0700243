// The Language Server Protocol, over the real assembler and linker. It is
// handed messages and sends others, and so knows nothing of how they travel.
#pragma once

#include "fanfold/Driver/Build.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/Support/JSON.h"

namespace fanfold {

struct LanguageServerHost {
  std::function<void(const llvm::json::Value &)> send;
  /// The saved files. The server lays the editor's buffers over them.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;
  std::string runtimeDirectory;
  /// Gives the settings of each target.
  std::function<std::vector<BuildSettings>(const InputFile &, Diagnostics &)>
      readProjectFile;
};

class LanguageServer {
public:
  explicit LanguageServer(LanguageServerHost host);
  ~LanguageServer();

  void receive(const llvm::json::Value &message);
  /// Answers something that was not JSON.
  void complain(llvm::StringRef problem);

  /// Whether diagnostics are owed. They wait for `publishDiagnostics`, so that
  /// a burst of edits is assembled once.
  bool hasChanges() const;
  void publishDiagnostics();

  bool hasExited() const;
  bool wasShutDown() const;

private:
  class Session;
  std::unique_ptr<Session> session;
};

} // namespace fanfold

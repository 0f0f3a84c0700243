// All that the editor has open, and the projects that those files belong to.
#pragma once

#include "Project.h"

namespace fanfold::lsp {

/// A place in a file, as one unit that reads the file sees it.
struct Cursor {
  const Project &project;
  const Unit &unit;
  std::uint32_t file;
  std::uint32_t line; ///< From 1.
  std::size_t byte;

  llvm::StringRef text() const { return unit.lineText(file, line); }
  /// The end of a word counts as part of it.
  bool isIn(const Unit::Span &span) const {
    return span.file == file && span.line == line && byte >= span.column &&
           byte <= span.column + span.length;
  }
  /// The run of name characters around the cursor, which may be empty.
  Unit::Span word() const;
  /// Whether only labels come before that word, and it is none itself.
  bool isAtOperator() const;
  const Unit::Occurrence *occurrence() const;
  const SourceIndex::Inclusion *inclusion() const;
};

class Workspace {
public:
  explicit Workspace(const LanguageServerHost &host)
      : documents(host.files), host(host) {}

  Documents documents;
  const LanguageServerHost &host;
  std::vector<std::string> roots;
  /// By folder.
  std::map<std::string, Project> projects;

  /// Brings all up to date with the buffers and the saved files. Returns
  /// whether any program was built.
  bool update();
  /// Takes in the folders under the roots, even where no file is open.
  void addAllFolders();
  /// Whether a file is Fanfold's own, or a member of a library.
  bool isReadOnly(const std::string &path);

  std::optional<Cursor> cursorAt(const std::string &path,
                                 Position position) const;

private:
  std::string projectFolderOf(llvm::StringRef path);
  Project &projectAt(const std::string &folder);
  void addFoldersUnder(const std::string &folder, unsigned depth,
                       unsigned &budget);
  bool isRead(llvm::StringRef path) const;
};

} // namespace fanfold::lsp

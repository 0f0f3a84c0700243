// Where .MCALL finds a definition: DEC's library files, source files of
// definitions, and folders of such files.
#pragma once

#include "Source/FileSearch.h"
#include "Source/Scanner.h"

#include "fanfold/Asm/Assembler.h"
#include "fanfold/Object/MacroLibrary.h"

#include <map>

namespace fanfold::assembler {

/// Text that starts with a .MACRO line.
struct MacroSource {
  llvm::StringRef text;
  Place before; ///< The line before that one.
};

class MacroLibraries {
public:
  MacroLibraries(FileSearch &search, SourceSet &sources, Diagnostics &diags)
      : search(search), sources(sources), diags(diags) {}

  void addOptions(const AssemblerOptions &options);
  /// The library will be searched before all earlier ones.
  void add(const std::string &path, const Location &from);

  /// As with DEC's, a request that .ENABL MCL makes finds the system macros.
  /// Only an explicit one reaches -I folders and Fanfold's other macros.
  std::optional<MacroSource> find(const Name &name, bool isExplicit);
  /// The macros of the libraries that have been read, in capitals.
  std::vector<std::string> knownNames() const;

private:
  struct Library {
    std::string path;
    bool isFolder = false;
    std::optional<MacroLibrary> members{};
    /// By name: its index among the members, and its file once it is read.
    llvm::StringMap<std::pair<size_t, std::optional<uint32_t>>> directory{};
  };
  /// The first definition of each name in a file.
  struct Definitions {
    llvm::StringMap<MacroSource> byName;
    llvm::StringMap<MacroSource> bySixCharacters;

    void add(const std::string &name, const MacroSource &source);
    std::optional<MacroSource> find(const Name &name) const;
  };
  /// A folder's files are looked at in order, and only as far as is needed.
  struct FolderSearch {
    size_t filesSeen = 0;
    /// By the first six characters of a name.
    llvm::StringMap<std::vector<std::string>> definingFiles;
  };

  std::optional<MacroSource> findAnywhere(const Name &name, bool isExplicit);
  std::optional<MacroSource> findInLibrary(Library &library, const Name &name);
  std::optional<MacroSource> findInFolder(llvm::StringRef folder,
                                          const Name &name);
  std::optional<MacroSource> findInOwnFile(llvm::StringRef folder,
                                           const Name &name);
  std::optional<MacroSource> findInFile(const std::string &path,
                                        const Name &name);

  void lookAt(llvm::StringRef folder, llvm::StringRef file, FolderSearch &seen);
  std::optional<MacroSource> findSystemMacro(const Name &name);
  const Definitions &definitionsIn(uint32_t file);

  FileSearch &search;
  SourceSet &sources;
  Diagnostics &diags;
  std::deque<Library> libraries; ///< In the order of search.
  llvm::ArrayRef<std::string> includeDirectories;
  std::string runtimeFolder;
  std::map<uint32_t, Definitions> definitions;
  llvm::StringMap<FolderSearch> folders;
  /// What has been found or missed, by whether the request was explicit.
  std::array<llvm::StringMap<std::optional<MacroSource>>, 2> answers;
};

} // namespace fanfold::assembler

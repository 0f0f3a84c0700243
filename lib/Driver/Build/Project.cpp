// Files are taken in the order of their names. Objects are left out, as they
// are most often what an earlier build made of the sources beside them.

#include "fanfold/Driver/Project.h"

#include "fanfold/Asm/Summary.h"
#include "fanfold/Driver/FileKind.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace path = llvm::sys::path;
using llvm::StringRef;

namespace fanfold {
namespace {

bool hasExtension(StringRef name, llvm::ArrayRef<StringRef> extensions) {
  return llvm::is_contained(extensions, path::extension(name).lower());
}

bool hasLibraryExtension(StringRef name) {
  return hasExtension(name, {".a11", ".mlb", ".sml"});
}

/// Editors and archivers leave hidden files with a source's extension.
std::set<std::string> visibleFiles(llvm::vfs::FileSystem &files,
                                   StringRef folder) {
  std::set<std::string> paths;
  std::error_code error;
  for (auto entry = files.dir_begin(folder, error);
       !error && entry != llvm::vfs::directory_iterator();
       entry.increment(error)) {
    StringRef name = path::filename(entry->path());
    if (name.starts_with(".") ||
        (!hasSourceExtension(name) && !hasLibraryExtension(name)))
      continue;
    if (auto status = files.status(entry->path());
        status && status->isRegularFile())
      paths.insert(pathFrom(folder, name));
  }
  return paths;
}

struct Candidate {
  std::string name;
  FileKind kind = FileKind::Unknown;
  SourceSummary summary{};
};

std::vector<Candidate> chooseInputs(llvm::vfs::FileSystem &files,
                                    llvm::ArrayRef<std::string> paths) {
  std::vector<Candidate> candidates;
  llvm::StringSet<> named;
  for (const std::string &name : paths) {
    // One that cannot be read stays, for the build to report.
    auto buffer = files.getBufferForFile(name, -1, false, true);
    StringRef bytes = buffer ? (*buffer)->getBuffer() : "";
    Candidate &file = candidates.emplace_back(Candidate{name});
    if (!hasSourceExtension(name))
      file.kind = identifyFile({name, bytes}).kind;
    if (!isKnownProduct(file.kind))
      file.summary = summarizeSource(bytes);
    named.insert(file.summary.namedFiles.begin(),
                 file.summary.namedFiles.end());
  }
  std::erase_if(candidates, [&](const Candidate &file) {
    if (file.summary.hasEnd || hasLibraryExtension(file.name) ||
        (isKnownProduct(file.kind) && !isLoadable(file.kind)))
      return false;
    return named.contains(path::stem(file.name).upper()) ||
           (!hasSourceExtension(file.name) && !isLoadable(file.kind));
  });
  return candidates;
}

} // namespace

std::string pathFrom(StringRef folder, StringRef name) {
  llvm::SmallString<128> result(path::is_absolute(name) ? "" : folder);
  path::append(result, name);
  path::remove_dots(result);
  return result.empty() ? "." : std::string(result);
}

bool hasSourceExtension(StringRef name) {
  return hasExtension(name, {".mac", ".pal", ".m11", ".s"});
}

bool hasProjectExtension(StringRef name) {
  return hasExtension(name, path::extension(projectFileName));
}

std::vector<std::string> findInputs(llvm::vfs::FileSystem &files,
                                    llvm::ArrayRef<std::string> paths) {
  std::vector<std::string> inputs;
  for (const Candidate &input : chooseInputs(files, paths))
    inputs.push_back(input.name);
  return inputs;
}

std::vector<std::vector<std::string>> findPrograms(llvm::vfs::FileSystem &files,
                                                   StringRef folder) {
  std::set<std::string> visible = visibleFiles(files, folder);
  std::vector<std::vector<std::string>> programs;
  std::vector<std::string> shared;
  std::vector<std::string> libraries;
  for (const Candidate &input :
       chooseInputs(files, std::vector(visible.begin(), visible.end())))
    if (input.summary.hasStart)
      programs.push_back({input.name});
    else
      (hasSourceExtension(input.name) ? shared : libraries)
          .push_back(input.name);
  if (programs.empty() && !shared.empty())
    programs.emplace_back();
  for (std::vector<std::string> &inputs : programs) {
    llvm::append_range(inputs, shared);
    llvm::append_range(inputs, libraries);
  }
  return programs;
}

} // namespace fanfold

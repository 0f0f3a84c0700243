// fanfold new: a copy of the project that is installed in share/fanfold/new.

#include "Commands.h"
#include "fanfold/Driver/Project.h"
#include "fanfold/Host/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace fanfold {
namespace {

constexpr ToolHelp help{
    "fanfold new", "FOLDER",
    "Make a small project with a test, ready to run.\n"
    "The folder is created if need be. No file that is there is replaced.",
    "fanfold new demo && cd demo && fanfold run && fanfold test"};

void copyProject(Tool &tool, const std::string &folder) {
  std::string pattern = pathFrom(tool.files.runtimeDirectory(), "new");
  std::vector<std::pair<std::string, InputFile>> copies;
  std::error_code error;
  for (fs::directory_iterator entry(pattern, error), end;
       !error && entry != end; entry.increment(error))
    if (std::optional<InputFile> file = tool.files.read(entry->path()))
      copies.emplace_back(
          pathFrom(folder, llvm::sys::path::filename(entry->path())), *file);
  if (error)
    return tool.diags.error(inFile(pattern), "cannot read: " + error.message());
  for (const auto &[path, file] : copies)
    if (fs::exists(path) || fs::is_symlink_file(path))
      return tool.diags.error(inFile(path),
                              "this file is there already; name a new folder");
  if (std::error_code failure = fs::create_directories(folder))
    return tool.diags.error(inFile(folder),
                            "cannot make this folder: " + failure.message());
  for (const auto &[path, file] : copies)
    if (!tool.files.write(path, file.bytes(), OutputKind::Source))
      return;
  tool.env.out << "Made a project in " << folder
               << ". In that folder, try fanfold run, fanfold test and fanfold "
                  "build.\n";
}

} // namespace

int newMain(int argc, char **argv) {
  Tool tool(help, argc, argv);
  if (std::optional<int> status = tool.parse())
    return *status;
  if (tool.operands.size() != 1 || tool.operands.front().empty())
    return tool.usageError("name one folder for the project");
  copyProject(tool, tool.operands.front());
  return tool.finish();
}

} // namespace fanfold

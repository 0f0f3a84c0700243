// Each submission is built through a file system that shows it only its own
// files. Every reader of the toolchain goes through that, and a test writes
// nothing, so there is no other way out.

#include "fanfold/Driver/Project.h"
#include "fanfold/Driver/TestClass.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <mutex>

namespace fanfold {
namespace {

namespace vfs = llvm::vfs;

/// These are far beyond any exercise, and a macro without end reaches them in a
/// fraction of a second.
constexpr std::size_t maxSubmissionLines = 1'000'000;
constexpr std::size_t maxSubmissionBytes = std::size_t{32} << 20;

constexpr std::size_t errorsKept = 20;

/// This file system judges a path by where it really leads, with all links
/// followed.
class Sandbox final : public vfs::FileSystem {
public:
  explicit Sandbox(vfs::FileSystem &real) : real(real) {}

  /// Empty if there is no such file.
  std::string resolve(const llvm::Twine &path) const {
    llvm::SmallString<256> result;
    return real.getRealPath(path, result) ? "" : result.str().str();
  }

  /// These three hold resolved paths. All below a tree can be read, but of a
  /// shared folder only the files that are directly in it and are not hidden.
  std::vector<std::string> trees;
  std::set<std::string> shared;
  std::set<std::string> hidden;
  /// The first file that was asked for and lies outside.
  std::string refused;

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    if (std::error_code error = check(path))
      return error;
    return real.status(path);
  }

  /// A pipe or a device could keep the whole class waiting.
  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const llvm::Twine &path) override {
    llvm::ErrorOr<vfs::Status> found = status(path);
    if (!found)
      return found.getError();
    if (!found->isRegularFile())
      return std::make_error_code(std::errc::invalid_argument);
    return real.openFileForRead(path);
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &folder,
                                    std::error_code &error) override {
    error = check(folder);
    return error ? vfs::directory_iterator() : real.dir_begin(folder, error);
  }

  std::error_code getRealPath(const llvm::Twine &path,
                              llvm::SmallVectorImpl<char> &result) override {
    return real.getRealPath(path, result);
  }
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override {
    return real.getCurrentWorkingDirectory();
  }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine &) override {
    return std::make_error_code(std::errc::operation_not_permitted);
  }

private:
  bool allows(const std::string &path) const {
    for (const std::string &tree : trees)
      if (!tree.empty() && (path == tree || path.starts_with(tree + '/')))
        return true;
    const std::string folder = llvm::sys::path::parent_path(path).str();
    return !hidden.contains(path) && !hidden.contains(folder) &&
           (shared.contains(path) || shared.contains(folder));
  }

  std::error_code check(const llvm::Twine &path) {
    const std::string target = resolve(path);
    if (target.empty())
      return std::make_error_code(std::errc::no_such_file_or_directory);
    if (allows(target))
      return {};
    const llvm::ErrorOr<vfs::Status> found = real.status(target);
    const std::scoped_lock lock(mutex);
    if (refused.empty() && found && !found->isDirectory())
      refused = path.str();
    return std::make_error_code(std::errc::permission_denied);
  }

  vfs::FileSystem &real;
  std::mutex mutex; ///< A build assembles its sources in parallel.
};

/// The files and folders that the settings name for a program to read.
std::vector<std::string> pathsToRead(const TestSettings &settings) {
  const BuildSettings &building = settings.building;
  const RunSettings &running = settings.running;
  std::vector<std::string> paths = {running.loader};
  for (const std::vector<std::string> *list :
       {&building.inputs, &building.assembler.includeDirectories,
        &building.assembler.macroLibraries, &building.link.header.xlList,
        &running.readers, &running.teletypeReaders, &running.disks})
    llvm::append_range(paths, *list);
  for (const OverlayFiles &overlay : building.link.overlays)
    llvm::append_range(paths, overlay.paths);
  for (const RomFile &rom : running.roms)
    paths.push_back(rom.path);
  std::erase(paths, "");
  return paths;
}

/// The machine and the limits are the teacher's alone.
void imposeLimits(BuildSettings &building, const BuildSettings &teachers) {
  building.model = teachers.model;
  building.link.options.memoryKiB = teachers.link.options.memoryKiB;
  building.assembler.maxExpandedLines = maxSubmissionLines;
  building.assembler.maxExpandedBytes = maxSubmissionBytes;
  for (BuildSettings &library : building.libraries)
    imposeLimits(library, teachers);
}

} // namespace

std::vector<std::string> findSubmissions(Environment &env,
                                         llvm::StringRef folder) {
  vfs::FileSystem &files = env.files.fileSystem();
  std::set<std::string> entries;
  std::error_code error;
  for (vfs::directory_iterator entry = files.dir_begin(folder, error), end;
       !error && entry != end; entry.increment(error))
    entries.insert(llvm::sys::path::filename(entry->path()).str());
  std::vector<std::string> names;
  for (const std::string &name : entries) {
    if (name.starts_with('.'))
      continue;
    const std::string path = pathFrom(folder, name);
    const llvm::ErrorOr<vfs::Status> status = files.status(path);
    if (hasSourceExtension(name) || !status || status->isDirectory())
      names.push_back(name);
    else
      env.diags.remark(inFile(path), "this is not graded, as it is neither a "
                                     "folder nor a source");
  }
  if (error)
    env.diags.error(inFile(folder), "cannot read: " + error.message());
  else if (names.empty())
    env.diags.error(inFile(folder), "there is no submission in this folder");
  return names;
}

std::vector<Diagnostic> findFaultyTests(llvm::ArrayRef<TestSuite> suites) {
  std::vector<const TestSuite *> built;
  for (const TestSuite &suite : suites)
    if (suite.wasBuilt)
      built.push_back(&suite);
  std::vector<Diagnostic> errors;
  if (built.size() < 2)
    return errors;
  for (std::size_t index = 0; index < built.front()->results.size(); ++index) {
    if (llvm::any_of(built, [&](const TestSuite *suite) {
          return suite->results[index].verdict != Verdict::Error;
        }))
      continue;
    errors.push_back(built.front()->results[index].messages.front());
    errors.back().notes.push_back({{}, "no submission could run this test"});
  }
  return errors;
}

TestSuite Grader::grade(llvm::StringRef name) const {
  Sandbox sandbox(files.fileSystem());
  // The name itself is not resolved, as it may be a link that leads elsewhere.
  sandbox.trees = {pathFrom(sandbox.resolve(classFolder), name),
                   sandbox.resolve(files.runtimeDirectory())};
  for (const std::string &path : pathsToRead(teachers))
    sandbox.shared.insert(sandbox.resolve(path));
  // The inputs that the test file names are most likely the model answer.
  sandbox.hidden = {sandbox.resolve(tests.path), sandbox.resolve(classFolder)};
  for (const TestText &input : tests.inputs)
    sandbox.hidden.insert(sandbox.resolve(
        pathFrom(llvm::sys::path::parent_path(tests.path), input.text)));
  for (const std::string &path : teachers.building.inputs)
    sandbox.trees.push_back(sandbox.resolve(path));

  TestSuite suite;
  TestSettings own;
  if (Complaint complaint =
          readSubmission(sandbox, pathFrom(classFolder, name), own)) {
    suite = unrunnableSuite(tests, {{.message = *complaint}});
  } else {
    TestSettings settings = teachers;
    settings.building = std::move(own.building);
    imposeLimits(settings.building, teachers.building);
    settings.fileSystem = &sandbox;
    suite = runTests(files, tests, std::move(settings), coverage);
  }
  suite.name = name;
  // The reports repeat these for each test, and a source can make any number.
  std::erase_if(suite.messages, [](const Diagnostic &message) {
    return message.severity != Severity::Error;
  });
  suite.messages.resize(std::min(suite.messages.size(), errorsKept));
  if (!sandbox.refused.empty())
    suite.messages.insert(
        suite.messages.begin(),
        {.message = sandbox.refused + " lies outside the submission"});
  return suite;
}

} // namespace fanfold

// Keeps track of a run's inputs, outputs and locks, and refuses an output that
// would lose something.

#include "fanfold/Host/HostFiles.h"

#include "EarlierFile.h"
#include "InputFileSystem.h"
#include "OutputFiles.h"
#include "fanfold/Host/CommandLine.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <set>
#include <sys/file.h>

namespace fanfold {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral lockedMessage =
    "another run is changing this file; wait for it to end, or use a copy";

InputFile viewOf(const llvm::MemoryBuffer &buffer) {
  return {buffer.getBufferIdentifier(), buffer.getBuffer()};
}

/// False only if another run holds the file: not every file system has locks.
bool tryLock(const OpenInput &file, int operation) {
  return flock(file.descriptor, operation) == 0 || errno != EWOULDBLOCK;
}

/// The same for every way to spell a path, whether or not the file exists.
std::pair<fs::UniqueID, std::string> placeOf(llvm::StringRef path) {
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  fs::UniqueID id{};
  if (fs::getUniqueID(folder.empty() ? "." : folder, id))
    return {{0, 0}, path.str()};
  return {id, llvm::sys::path::filename(path).str()};
}

} // namespace

struct HostFiles::State {
  InputFileSystem inputs;
  std::set<std::pair<fs::UniqueID, std::string>> outputs;
  std::map<fs::UniqueID, std::unique_ptr<OpenInput>> locked;
};

HostFiles::HostFiles(Diagnostics &diags)
    : Files(diags), state(std::make_unique<State>()) {}
HostFiles::~HostFiles() = default;

llvm::vfs::FileSystem &HostFiles::fileSystem() { return state->inputs; }

std::string HostFiles::runtimeDirectory() const {
  llvm::SmallString<256> path(fs::getMainExecutable("", nullptr));
  llvm::sys::path::remove_filename(path);
  llvm::sys::path::remove_filename(path);
  llvm::sys::path::append(path, "share", "fanfold");
  return path.str().str();
}

std::vector<std::string> HostFiles::inputNames() const {
  std::set<std::string> names;
  for (const auto &[id, name] : state->inputs.names)
    names.insert(name);
  names.erase("-");
  return {names.begin(), names.end()};
}

Files::Buffer HostFiles::load(llvm::StringRef path) {
  if (path != "-")
    return Files::load(path);
  protect(path);
  return readStream(fs::getStdinHandle(), "<stdin>");
}

void HostFiles::protect(llvm::StringRef path) {
  fs::UniqueID id{};
  if (!fs::getUniqueID(path == "-" ? "/dev/stdin" : path, id))
    state->inputs.names.emplace(id, path);
}

/// An update replaces the file, so the one that was locked may have lost its
/// name meanwhile, and then its successor is tried.
Files::Buffer HostFiles::loadLocked(llvm::StringRef path) {
  while (true) {
    llvm::ErrorOr<std::unique_ptr<OpenInput>> file = OpenInput::open(path);
    if (!file)
      return file.getError();
    Buffer buffer = (*file)->read();
    fs::UniqueID id = (*file)->found.getUniqueID();
    if (!buffer || state->locked.contains(id))
      return buffer;
    // A librarian is done in a moment, and `make -j` may start several.
    bool waits = isLibrary(viewOf(**buffer));
    if (!tryLock(**file, waits ? LOCK_EX : LOCK_EX | LOCK_NB))
      return std::make_error_code(std::errc::operation_would_block);
    if (fs::UniqueID now{}; fs::getUniqueID(path, now) || now != id)
      continue;
    state->locked.emplace(id, std::move(*file));
    return buffer;
  }
}

std::optional<InputFile> HostFiles::readForUpdate(llvm::StringRef path) {
  Buffer buffer = path == "-" ? load(path) : loadLocked(path);
  if (buffer.getError() != std::errc::operation_would_block)
    return keep(std::move(buffer), path, {});
  diags.error(inFile(path), lockedMessage);
  return std::nullopt;
}

std::optional<std::string>
HostFiles::whyNotReplace(const Destination &destination,
                         OutputKind kind) const {
  fs::UniqueID id = destination.status.getUniqueID();
  if (auto input = state->inputs.names.find(id);
      input != state->inputs.names.end())
    return "this output would replace the input " + input->second +
           "; give it another name";
  if (state->locked.contains(id) ||
      destination.kind != Destination::Kind::Regular)
    return std::nullopt;
  llvm::ErrorOr<std::unique_ptr<OpenInput>> file =
      OpenInput::open(destination.path);
  if (!file)
    return std::nullopt;
  if (!tryLock(**file, LOCK_SH | LOCK_NB))
    return lockedMessage.str();
  if (isForced || kind == OutputKind::Copy)
    return std::nullopt;
  Buffer earlier = (*file)->read();
  std::optional<std::string> loss =
      earlier ? findLoss(viewOf(**earlier), kind)
      : kind == OutputKind::Report
          ? std::nullopt // A trace can be past the limit for an input.
          : std::optional<std::string>("a file that is too large to look at");
  if (!loss)
    return std::nullopt;
  return "this output would replace " + *loss + "; give it another name, or " +
         (kind == OutputKind::Program || kind == OutputKind::Volume
              ? "add --force"
              : "delete that file first");
}

/// An input is left to `create`, which has a better reason to refuse it.
std::optional<InputFile> HostFiles::readEarlier(llvm::StringRef path) {
  llvm::ErrorOr<Destination> destination = findDestination(path);
  if (!destination || destination->kind != Destination::Kind::Regular ||
      state->inputs.names.contains(destination->status.getUniqueID()))
    return std::nullopt;
  return keep(llvm::MemoryBuffer::getFile(path), path, {});
}

std::unique_ptr<OutputFile> HostFiles::create(llvm::StringRef path,
                                              OutputKind kind) {
  llvm::ErrorOr<Destination> destination = findDestination(path);
  if (!destination) {
    reportUnwritable(diags, path, destination.getError());
    return nullptr;
  }
  bool isReplaced = destination->kind == Destination::Kind::New ||
                    destination->kind == Destination::Kind::Regular;
  std::optional<std::string> refusal;
  if (isReplaced && !state->outputs.insert(placeOf(destination->path)).second)
    refusal = "two outputs have this name; give one of them another";
  else if (fs::is_regular_file(destination->status))
    refusal = whyNotReplace(*destination, kind);
  if (refusal) {
    diags.error(inFile(path), *refusal);
    return nullptr;
  }
  return isReplaced ? openReplacement(path, *destination, diags)
                    : openInPlace(path, *destination, diags);
}

void addForceOption(CommandLine &options, Files &files, llvm::StringRef help) {
  options.flag("force", files.isForced, help);
}

} // namespace fanfold

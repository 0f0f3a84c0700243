#include "Target.h"

#include "fanfold/Editor/Uri.h"
#include "fanfold/Support/Folder.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace fanfold::dap {
namespace {

/// Far more than any tape takes to load. A boot that goes on longer, or waits
/// for a key, is left for the user to debug.
constexpr std::uint64_t longestBoot = 200'000'000;

class StreamFile : public OutputFile {
public:
  explicit StreamFile(llvm::raw_ostream &out) : out(out) {}
  llvm::raw_ostream &stream() override { return out; }
  bool failed() const override { return false; }
  bool commit() override { return true; }

private:
  llvm::raw_ostream &out;
};

/// The host's files, but for "-", which is the debug console.
class ConsoleFiles : public Files {
public:
  ConsoleFiles(std::unique_ptr<Files> files, Diagnostics &diags,
               llvm::raw_ostream &out)
      : Files(diags), files(std::move(files)), out(out) {}

  llvm::vfs::FileSystem &fileSystem() override { return files->fileSystem(); }
  std::string runtimeDirectory() const override {
    return files->runtimeDirectory();
  }
  std::optional<InputFile> readForUpdate(llvm::StringRef path) override {
    return files->readForUpdate(path);
  }
  std::unique_ptr<Folder> openFolder(llvm::StringRef path) override {
    return files->openFolder(path);
  }
  void protect(llvm::StringRef path) override { files->protect(path); }
  std::unique_ptr<OutputFile> create(llvm::StringRef path,
                                     OutputKind kind) override {
    if (path == "-")
      return std::make_unique<StreamFile>(out);
    return files->create(path, kind);
  }

private:
  std::unique_ptr<Files> files;
  llvm::raw_ostream &out;
};

} // namespace

/// A Teletype prints nothing for the two characters that pad its output.
void EditorConsole::print(char character) {
  if (character == '\0' || character == '\x7F')
    return;
  printed << character;
  if (character >= ' ' || character == '\n')
    isMidLine = character != '\n';
}

void EditorConsole::finishLine() {
  if (isMidLine)
    print('\n');
}

void EditorConsole::type(llvm::StringRef text) {
  wasTypedOn = true;
  char previous = 0;
  for (char key : text) {
    if (key != '\n' || previous != '\r')
      keys.push_back(key == '\n' ? '\r' : key);
    previous = key;
  }
}

void LaunchLog::report(const Diagnostic &diagnostic) {
  printer->report(diagnostic);
  if (diagnostic.severity != Severity::Error || !firstError.empty())
    return;
  llvm::raw_string_ostream out(firstError);
  makeDiagnosticPrinter(out, "fanfold")->report(diagnostic);
  firstError.resize(firstError.find('\n'));
}

Target::Target(const DebugAdapter::Host &host, Conventions conventions)
    : conventions(conventions), host(host),
      files(std::make_unique<ConsoleFiles>(host.openFiles(diags), diags,
                                           reports)),
      env{*files, diags, reports} {}

Target::~Target() = default;

void Target::launch(const LaunchRequest &request) {
  simulation = host.launch(env, request, console);
  if (simulation)
    boot();
  if (!debugger)
    throw DebugError(log.firstError.empty()
                         ? "the program did not start; see the debug console"
                         : log.firstError);
}

void Target::boot() {
  Event event = simulation->advance(longestBoot);
  if (isFinal(event))
    simulation->finish(simulation->explain(event));
  else
    debugger.emplace(simulation->run(), program());
  program().warnOfChangedSources(diags);
}

int Target::finish() {
  constexpr int runFailed = 3;
  Ending ending = debugger->conclude();
  simulation->finish(ending);
  return ending.outcome != Outcome::Success ? runFailed : diags.hasErrors();
}

/// A fault that is then mended must not fail the run, so it is counted apart.
std::string Target::show(std::vector<Diagnostic> report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Diagnostics printer(out, "fanfold");
  printer.options = diags.options;
  for (Diagnostic &diagnostic : report) {
    if (conventions.hasTerminal) {
      diagnostic.at.file = locate(diagnostic.at.file);
      for (Diagnostic::Note &note : diagnostic.notes)
        note.at.file = locate(note.at.file);
    }
    printer.report(diagnostic);
  }
  if (!text.empty())
    console.finishLine();
  messages << text;
  return text;
}

/// A replay would go on with the keys of the first time, and never see these.
void Target::type(llvm::StringRef text) {
  if (debugger->run().isReplaying()) {
    debugger->change([](Processor &) {});
    simulation->run().dropWaitingKeys();
    console.finishLine();
    reports << "The run goes on from here with what you type, in place of what "
               "followed before.\n";
  }
  console.type(text);
}

std::string Target::locate(const std::string &name) {
  const std::vector<std::string> &known = program().lines().files;
  auto found = llvm::find(known, name);
  if (found == known.end() || pathOf(found - known.begin()).empty())
    return name;
  return pathOf(found - known.begin());
}

Object Target::sourceOf(const std::string &path) const {
  return Object{
      {"name", toUtf8(llvm::sys::path::filename(path))},
      {"path", conventions.usesUris ? uriOfPath(path) : toUtf8(path)}};
}

const std::string &Target::pathOf(std::uint32_t file) {
  auto [known, isNew] = paths.try_emplace(file);
  if (!isNew)
    return known->second;
  for (const std::string &place :
       simulation->placesOf(program().lines().files[file])) {
    llvm::SmallString<256> path(place);
    if (files->fileSystem().exists(path) &&
        !files->fileSystem().makeAbsolute(path)) {
      llvm::sys::path::remove_dots(path, true);
      return known->second = path.str();
    }
  }
  return known->second;
}

std::optional<std::uint32_t> Target::findFile(llvm::StringRef path) {
  llvm::vfs::FileSystem &system = files->fileSystem();
  llvm::ErrorOr<llvm::vfs::Status> wanted =
      system.status(conventions.usesUris ? pathOfUri(path) : path.str());
  for (std::uint32_t file = 0; wanted && file < program().lines().files.size();
       ++file)
    if (auto status = system.status(pathOf(file));
        status && status->equivalent(*wanted))
      return file;
  return std::nullopt;
}

void Target::addPosition(Object &object, ProgramAddress place,
                         llvm::StringRef sourceKey) {
  SourceLine source = program().userLine(place);
  if (!source || pathOf(source.file).empty())
    return;
  object[sourceKey] = sourceOf(pathOf(source.file));
  object["line"] = toEditorLine(source.line);
}

void Target::addPosition(Object &object, const Location &at) {
  std::string path = locate(at.file);
  if (at.line == 0 || !llvm::sys::path::is_absolute(path))
    return;
  object["source"] = sourceOf(path);
  object["line"] = toEditorLine(at.line);
}

} // namespace fanfold::dap

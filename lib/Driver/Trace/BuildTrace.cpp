// Every file here comes from the same Build that the command line uses, run
// once for each. That costs milliseconds, and keeps the bytes the same.

#include "fanfold/Driver/BuildTrace.h"

#include "LinkRecorder.h"
#include "fanfold/Debug/Program.h"
#include "fanfold/Driver/Build.h"
#include "fanfold/Driver/Convert.h"
#include "fanfold/Driver/InMemoryFiles.h"
#include "fanfold/Driver/Inputs.h"
#include "fanfold/Rt11/Monitor.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

/// An environment whose outputs stay in memory, and which reports to `diags`.
struct Scratch {
  Scratch(Environment &outer, Diagnostics &diags)
      : files(outer.files.fileSystem(), outer.files.runtimeDirectory(), diags),
        env{files, diags, out} {}

  Bytes take(const std::string &path) {
    return llvm::arrayRefFromStringRef(files.outputs[path]).vec();
  }

  InMemoryFiles files;
  std::string printed;
  llvm::raw_string_ostream out{printed};
  Environment env;
};

class Tracer {
public:
  Tracer(Environment &env, Model model) : env(env), quiet(env, ignored) {
    settings.model = model;
    // Someone is waiting at a keyboard, perhaps halfway through a macro.
    settings.assembler.maxExpandedLines = 500'000;
  }

  void chooseInputs(llvm::ArrayRef<std::string> paths);
  bool openReadyProgram();
  void build();

  BuildTrace trace;

private:
  void write(Environment &where, BuildSettings with, OutputSettings output);
  std::optional<Image> makeImage();
  void addListings();
  void describeTape(const Image &image);
  void completeStatements(const Image &image);

  Environment &env;
  Diagnostics ignored;
  Scratch quiet;
  BuildSettings settings;
  /// The sources that are inputs, as far as they assemble.
  std::vector<BuildTrace::TracedModule> assembled;
};

void Tracer::chooseInputs(llvm::ArrayRef<std::string> paths) {
  AssemblerOptions options = settings.assembler;
  options.listing = true;
  options.model = settings.model;
  std::vector<InputFile> sources;
  for (const std::string &path : paths) {
    std::optional<InputFile> file = env.files.read(path);
    FileKind kind = file ? identifyFile(*file).kind : FileKind::Unknown;
    if (kind == FileKind::MacroLibrary)
      options.macroLibraries.push_back(path);
    else if (file && !isKnownProduct(kind))
      sources.push_back(*file);
  }
  llvm::StringSet<> included;
  for (const InputFile &source : sources) {
    Diagnostics ownErrors;
    Scratch scratch(env, ownErrors);
    AssemblerResult result = assembleSources(scratch.env, source, options);
    for (const std::string &path : result.dependencies)
      if (path != source.name &&
          !llvm::is_contained(options.macroLibraries, path))
        included.insert(llvm::sys::path::remove_leading_dotslash(path));
    if (result.module)
      assembled.push_back({std::move(*result.module), source.name.str(),
                           std::move(result.listing)});
  }
  llvm::copy_if(
      paths, std::back_inserter(settings.inputs),
      [&](const std::string &path) { return !included.contains(path); });
  std::erase_if(assembled,
                [&](const auto &each) { return included.contains(each.file); });
}

/// A tape that stands alone is verified, and mounted as it is even if damaged.
bool Tracer::openReadyProgram() {
  std::optional<InputFile> file;
  if (settings.inputs.size() == 1)
    file = env.files.readIfPresent(settings.inputs.front());
  if (!file || !isLoadable(identifyFile(*file).kind))
    return false;
  LoadSettings load;
  load.model = settings.model;
  trace.program = readBootProgram(env, file->name, load);
  if (!trace.program)
    return true;
  const Loadable &loadable = trace.program->loadable;
  trace.frames = loadable.scan ? file->bytes().vec() : punchLda(loadable.tape);
  trace.scan = scanTape(trace.frames);
  Scratch verifying(env, env.diags);
  inspectFile(verifying.env, *file, {}, /*listsBlocks=*/false);
  trace.summary = verifying.printed;
  return true;
}

void Tracer::write(Environment &where, BuildSettings with,
                   OutputSettings output) {
  if (Complaint complaint = settleLinkSettings(with.link, output)) {
    where.diags.error({}, *complaint);
    return;
  }
  Build build(where, std::move(with));
  if (!build.readInputs())
    return;
  if (Complaint complaint = build.check(&output.format()))
    where.diags.error({}, *complaint);
  else
    build.write(std::move(output));
}

std::optional<Image> Tracer::makeImage() {
  Diagnostics ownErrors;
  Scratch scratch(env, ownErrors);
  Build build(scratch.env, settings);
  return build.readInputs() ? build.makeImage() : std::nullopt;
}

void Tracer::addListings() {
  for (BuildTrace::TracedModule &linked : trace.modules)
    for (BuildTrace::TracedModule &source : assembled)
      if (source.file == linked.file)
        linked.listing = std::move(source.listing);
  if (trace.modules.empty())
    trace.modules = std::move(assembled);
}

void Tracer::describeTape(const Image &image) {
  std::string name =
      llvm::sys::path::stem(settings.inputs.front()).str() + ".ptap";
  InputFile tape{name, llvm::toStringRef(trace.frames)};
  inspectFile(quiet.env, tape, {}, /*listsBlocks=*/false);
  trace.summary = quiet.printed;
  trace.scan = scanTape(trace.frames);
  if (std::optional<Loadable> loadable = readInput(tape, {}, ignored)) {
    loadable->image.sections = image.sections;
    loadable->image.symbols = image.symbols;
    loadable->image.lines = image.lines;
    trace.program = {std::move(*loadable), trace.frames};
  }
}

void Tracer::completeStatements(const Image &image) {
  // Frame 0 is leader, so it can stand for an address that is not loaded.
  std::vector<std::size_t> frameOf(addressSpaceSize);
  for (const ScannedBlock &scanned : trace.scan.blocks)
    for (std::size_t i = 0; i < scanned.block.data.size(); ++i)
      frameOf[static_cast<Word>(scanned.block.address + i)] =
          scanned.firstFrame + blockHeaderSize + i;
  Program program("", image, nullptr);
  for (BuildTrace::Statement &statement : trace.statements) {
    statement.label = program.label(statement.address);
    for (auto [index, byte] : llvm::enumerate(statement.bytes)) {
      if (std::size_t frame =
              frameOf[static_cast<Word>(statement.address + index)]) {
        statement.frames.push_back(frame);
        byte = trace.frames[frame];
      }
    }
  }
}

void Tracer::build() {
  std::unique_ptr<LinkObserver> recorder = createLinkRecorder(trace);
  BuildSettings observed = settings;
  observed.link.options.observer = recorder.get();
  observed.link.map = "map";
  OutputSettings output;
  output.path = "strip";
  output.bootable = true;
  std::optional<Image> image = makeImage();
  if (image && needsMonitor(*image))
    output.monitor = MonitorChoice::Rt11;
  Scratch reporting(env, env.diags);
  write(reporting.env, observed, output);
  trace.frames = reporting.take(output.path);
  trace.map = reporting.files.outputs["map"];
  addListings();

  BuildSettings drawn = settings;
  drawn.link.map = "map.svg";
  output.bootable = false;
  if (!trace.map.empty())
    write(quiet.env, drawn, output);
  trace.lda = quiet.take(output.path);
  trace.mapPicture = quiet.files.outputs["map.svg"];

  if (!image || trace.frames.empty())
    return trace.statements.clear();
  trace.arguments = {"--bootable", "--model", modelName(*settings.model).str()};
  if (output.monitor)
    trace.arguments.emplace_back("--monitor=rt11");
  llvm::append_range(trace.arguments, settings.inputs);
  describeTape(*image);
  completeStatements(*image);
}

} // namespace

BuildTrace traceBuild(Environment &env, llvm::ArrayRef<std::string> paths,
                      Model model) {
  Tracer tracer(env, model);
  tracer.chooseInputs(paths);
  if (!tracer.openReadyProgram())
    tracer.build();
  return std::move(tracer.trace);
}

} // namespace fanfold

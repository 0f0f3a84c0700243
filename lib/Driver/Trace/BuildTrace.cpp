// Watches one run of the same Build that the command line uses, which keeps the
// bytes the same.

#include "fanfold/Driver/BuildTrace.h"

#include "LinkRecorder.h"
#include "fanfold/Debug/Program.h"
#include "fanfold/Driver/Convert.h"
#include "fanfold/Driver/InMemoryFiles.h"
#include "fanfold/Driver/Inputs.h"
#include "fanfold/Rt11/Monitor.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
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
  Tracer(Environment &env, const BuildSettings &settings)
      : env(env), settings(settings), scratch(env, env.diags),
        quiet(env, ignored) {}

  bool openReadyProgram();
  void build();
  void listOptions();

  BuildTrace trace;

private:
  std::optional<Image> makeImage(Build &build);
  void addListings();
  std::string findAssumedStart(const Image &image) const;
  void describeTape(const Image &image);
  void completeStatements(const Image &image);

  Environment &env;
  const BuildSettings &settings;
  Diagnostics ignored;
  Scratch scratch;
  Scratch quiet;
  OutputSettings output;
  std::string assumedStart;
  /// The sources that have assembled.
  std::vector<BuildTrace::TracedModule> assembled;
};

/// A tape that stands alone is verified, and mounted as it is even if damaged.
/// For a blank one, the reader says that it holds no program.
bool Tracer::openReadyProgram() {
  std::optional<InputFile> file;
  if (settings.inputs.size() == 1)
    file = env.files.readIfPresent(settings.inputs.front());
  FileKind kind = file ? identifyFile(*file).kind : FileKind::Unknown;
  trace.isReady = isLoadable(kind) || kind == FileKind::BlankTape;
  if (!trace.isReady)
    return false;
  LoadSettings load;
  load.model = settings.model;
  trace.program = readBootProgram(env, file->name, load);
  if (!trace.program)
    return true;
  const Loadable &loadable = trace.program->loadable;
  trace.frames = loadable.scan ? file->bytes().vec() : punchLda(loadable.tape);
  trace.scan = scanTape(trace.frames);
  inspectFile(scratch.env, *file, {}, /*listsBlocks=*/false);
  trace.summary = scratch.printed;
  return true;
}

std::optional<Image> Tracer::makeImage(Build &build) {
  if (!build.readInputs())
    return std::nullopt;
  if (Complaint complaint = build.check(&output.format())) {
    env.diags.error({}, *complaint);
    return std::nullopt;
  }
  return build.makeImage([&](llvm::ArrayRef<InputFile> sources,
                             AssemblerOptions options) {
    options.listing = true;
    AssemblerResult result = assembleSources(env, sources, std::move(options));
    if (result.module)
      assembled.push_back({*result.module, sources.front().name.str(),
                           std::move(result.listing)});
    return std::move(result.module).value_or(Module());
  });
}

void Tracer::addListings() {
  for (BuildTrace::TracedModule &linked : trace.modules)
    for (BuildTrace::TracedModule &source : assembled)
      if (source.file == linked.file)
        linked.listing = std::move(source.listing);
  if (trace.modules.empty())
    trace.modules = std::move(assembled);
}

/// A program that names no start gets one as under `fanfold run`, but `fanfold
/// build` has to be told it.
std::string Tracer::findAssumedStart(const Image &image) const {
  if (!image.hasStart() || llvm::any_of(trace.modules, [](const auto &traced) {
        return traced.module.end != EndRecord();
      }))
    return "";
  for (const ImageSymbol &symbol : image.symbols)
    if (symbol.global && symbol.isLabel && symbol.value == image.transfer)
      return symbol.name;
  return octal(image.transfer, 1);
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
  observed.link.options.assumesStart = true;
  observed.link.map = "map";
  observed.link.mapPicture = "picture";
  Build build(scratch.env, std::move(observed));
  std::optional<Image> image = makeImage(build);
  trace.map = scratch.files.outputs["map"];
  trace.mapPicture = scratch.files.outputs["picture"];
  addListings();
  if (!image)
    return trace.statements.clear();

  assumedStart = findAssumedStart(*image);
  if (needsMonitor(*image))
    output.monitor = MonitorChoice::Rt11;
  output.path = "tape";
  output.bootable = true;
  output.noSwitchRegister =
      settings.model && !hasFeature(*settings.model, Feature::SwitchRegister);
  writeImage(scratch.env, *image, output.path, output);
  trace.frames = scratch.take(output.path);
  if (trace.frames.empty())
    return trace.statements.clear();
  // Its warnings would be the first tape's over again.
  output.bootable = false;
  writeImage(quiet.env, *image, output.path, output);
  trace.lda = quiet.take(output.path);
  describeTape(*image);
  completeStatements(*image);
}

void Tracer::listOptions() {
  trace.options = {"--bootable"};
  if (settings.model)
    trace.options.insert(trace.options.end(),
                         {"--model", modelName(*settings.model).str()});
  if (std::optional<Dialect> dialect = settings.assembler.dialect)
    trace.options.insert(trace.options.end(),
                         {"--dialect", nameOf(*dialect).str()});
  if (!assumedStart.empty())
    trace.options.insert(trace.options.end(), {"--entry", assumedStart});
  if (output.monitor)
    trace.options.emplace_back("--monitor=rt11");
}

} // namespace

BuildTrace traceBuild(Environment &env, const BuildSettings &settings) {
  Tracer tracer(env, settings);
  if (!tracer.openReadyProgram())
    tracer.build();
  tracer.listOptions();
  return std::move(tracer.trace);
}

} // namespace fanfold

// Makes a project of a program's recovered sources, and proves it by building
// it.
#include "fanfold/Driver/Recover.h"

#include "fanfold/Driver/Build.h"
#include "fanfold/Driver/InMemoryFiles.h"
#include "fanfold/Driver/Project.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace fanfold {
namespace {

Copy textFile(std::string name, llvm::StringRef text) {
  return {std::move(name), llvm::arrayRefFromStringRef(text).vec()};
}

/// The name is one that a project file and a shell take without quotes.
std::string stemFor(llvm::StringRef path) {
  std::string stem = llvm::sys::path::stem(path).take_front(64).lower();
  std::ranges::replace_if(
      stem, [](char c) { return !llvm::isAlnum(c) && c != '-'; }, '_');
  return stem.empty() || stem.front() == '-' ? "program" : stem;
}

/// The first part of a tape has the hints that give no number, or 1.
Hints hintsForPart(const Hints &hints, std::size_t part, std::size_t parts) {
  Hints own;
  for (Hint hint : hints) {
    const bool isNumbered =
        parts > 1 && hint.segment != 0 && hint.segment <= parts;
    if ((isNumbered ? hint.segment : 1) != part)
      continue;
    hint.segment = isNumbered ? rootSegment : hint.segment;
    own.push_back(std::move(hint));
  }
  return own;
}

class ProjectMaker {
public:
  ProjectMaker(Environment &env, const Loadable &program)
      : env(env), program(program), stem(stemFor(program.name)) {}

  void addPart(const Image &image, const Hints &hints, bool prefersAlone);
  std::optional<RecoveredProject> finish();

private:
  std::string addSource(const std::string &suffix, llvm::StringRef text);
  llvm::StringRef extension() const;
  std::string projectText() const;
  std::optional<std::string> build();
  bool check();

  Environment &env;
  const Loadable &program;
  std::string stem;
  RecoveredProject project;
  BuildSettings settings;
  std::optional<Word> base;
};

std::string ProjectMaker::addSource(const std::string &suffix,
                                    llvm::StringRef text) {
  project.sources.push_back(textFile(stem + suffix + ".mac", text));
  return project.sources.back().path;
}

void ProjectMaker::addPart(const Image &image, const Hints &hints,
                           bool prefersAlone) {
  const bool isFirst = project.sources.empty();
  const RecoveredSources sources = recoverSources(
      image, hints, {originOf(program), program.name, prefersAlone || !isFirst},
      project.counts, env.diags);
  if (!isFirst) {
    const auto number = static_cast<unsigned>(settings.parts.size() + 2);
    settings.parts.push_back(
        {addSource("-part" + std::to_string(number), sources.modules.front())});
    return;
  }
  settings.inputs = {addSource("", sources.modules.front())};
  for (SegmentId id = 1; id < sources.modules.size(); ++id)
    settings.link.overlays.push_back(
        {image.segments[id].region,
         {addSource("-" + std::to_string(id), sources.modules[id])}});
  base = sources.base;
  settings.link.options.placement = FixedPlacement{{base}};
  settings.link.noBitmap = sources.hasOwnBitmap;
}

llvm::StringRef ProjectMaker::extension() const {
  if (program.isRt11Image())
    return program.format == LoadableFormat::Rel ? ".rel" : ".sav";
  return program.image.hasOverlays() ? ".prg" : ".lda";
}

std::string ProjectMaker::projectText() const {
  const llvm::StringRef output =
      program.format == LoadableFormat::IntelHex ? ".hex"
      : originOf(program) == ImageOrigin::Dump   ? ".raw"
                                                 : extension();
  std::string text = "# 'fanfold build' makes the same program as the one that "
                     "ff-dis read.\n" +
                     settings.inputs.front() + "\n-o " + stem + "-new" +
                     output.str() + '\n';
  if (base)
    text += "--base " + octal(*base, 1) + '\n';
  if (settings.link.noBitmap)
    text += "--no-bitmap\n";
  for (const auto &[region, paths] : settings.link.overlays)
    text += "--overlay " + std::to_string(region) + '=' + paths.front() + '\n';
  if (!settings.link.overlays.empty())
    text +=
        "# The root has the program's own stubs, so the linker makes none.\n"
        "-Wno-overlay-data\n-Wno-overlay-return\n";
  for (const auto [index, paths] : llvm::enumerate(settings.parts))
    text += "--part " + std::to_string(index + 2) + '=' + paths.front() + '\n';
  if (!settings.appended.empty())
    text += "--append " + settings.appended + '\n';
  return text;
}

/// Returns the file that the project makes, or reports why there is none.
std::optional<std::string> ProjectMaker::build() {
  llvm::vfs::InMemoryFileSystem folder;
  for (const Copy &file : llvm::concat<Copy>(project.sources, project.others))
    folder.addFile(
        file.path, 0,
        llvm::MemoryBuffer::getMemBufferCopy(llvm::toStringRef(file.data)));
  DiagnosticList messages;
  Diagnostics diags(messages);
  diags.options.errorLimit = 0;
  InMemoryFiles files(folder, "", diags);
  Environment inMemory{files, diags, llvm::nulls()};
  OutputSettings output;
  output.path = "again" + extension().str();
  Complaint fault = buildFile(inMemory, settings, output);
  for (const Diagnostic &message : messages.all)
    if (message.severity == Severity::Error && !fault)
      fault = message.message + (message.at.text.empty() ? "" : ", in: ") +
              llvm::StringRef(message.at.text).trim().str();
  if (!fault)
    return files.outputs[output.path];
  env.diags.error(inFile(program.name),
                  "the recovered source does not build: " + *fault);
  return std::nullopt;
}

bool ProjectMaker::check() {
  const std::optional<std::string> file = build();
  if (!file)
    return false;
  Diagnostics ignored;
  InputSettings input;
  if (program.isRt11Image())
    input.kind = FileKind::Sav;
  else if (!program.image.hasOverlays())
    input.kind = FileKind::PaperTape;
  const std::optional<Loadable> again =
      readLoadable({"the rebuilt program", *file}, input, ignored);
  std::string differences;
  llvm::raw_string_ostream out(differences);
  if (again && !printDifferences(program, *again, out))
    return true;
  constexpr std::size_t mostShown = 600;
  env.diags.error(inFile(program.name),
                  "the recovered source does not make the same program");
  if (again)
    env.diags.note({},
                   llvm::StringRef(differences).take_front(mostShown).rtrim());
  return false;
}

std::optional<RecoveredProject> ProjectMaker::finish() {
  ByteView appended = program.afterBlocks;
  // The rest must lie in the same blocks, so it takes any blank ones before it.
  if (!program.rest.empty()) {
    const std::optional<std::string> image = build();
    if (!image)
      return std::nullopt;
    appended = program.file.drop_front(
        std::min(image->size(), program.file.size() - program.rest.size()));
  }
  if (!appended.empty()) {
    settings.appended = stem + ".dat";
    project.others.push_back({settings.appended, appended.vec()});
  }
  if (!check())
    return std::nullopt;
  project.standsAlone = project.sources.size() == 1 && appended.empty() &&
                        !settings.link.noBitmap &&
                        base.value_or(defaultIpla) == defaultIpla;
  project.others.push_back(textFile(projectFileName.str(), projectText()));
  return std::move(project);
}

} // namespace

std::optional<RecoveredProject> recoverProject(Environment &env,
                                               const Loadable &program,
                                               const Hints &hints,
                                               bool prefersAlone) {
  if (!checkRecoverySize(program, env.diags))
    return std::nullopt;
  // Only a REL image is rebuilt with a list of relocations.
  Loadable original = program;
  if (program.format != LoadableFormat::Rel)
    original.image.relocations.reset();
  Hints all = namesIn(program.image);
  llvm::append_range(all, hints);
  const unsigned errors = env.diags.errorCount();
  const std::vector<Image> parts = original.parts();
  ProjectMaker maker(env, original);
  for (const auto [index, part] : llvm::enumerate(parts))
    maker.addPart(part, hintsForPart(all, index + 1, parts.size()),
                  prefersAlone);
  return env.diags.errorCount() == errors ? maker.finish() : std::nullopt;
}

std::string describeCounts(const RecoveryCounts &counts) {
  return plural(counts.instructions, "instruction") + ", " +
         plural(counts.pointers, "pointer") + ", " +
         plural(counts.textBytes, "byte") + " of text and " +
         std::to_string(counts.dataBytes) + " of other data; " +
         plural(counts.doubtfulBytes, "byte") + " in doubt" +
         (counts.doubtfulBytes != 0 ? ", marked with ??" : "");
}

} // namespace fanfold

// From a build's inputs to its modules. Sources are assembled side by side, and
// their messages and listings are then passed on in the order of the inputs.

#include "fanfold/Driver/Build.h"

#include "fanfold/Object/Deck.h"
#include "fanfold/Object/Librarian.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

bool isSource(const InputFile &file) {
  return !isLinkInput(identifyFile(file).kind);
}

/// The sources of one module, and what came of them.
struct Job {
  std::size_t firstFile;
  std::vector<InputFile> sources;
  AssemblerResult result{};
  DiagnosticList messages{};
};

/// Each source is a module, but pdpy11 has no linker and takes all at once.
std::vector<Job> planJobs(llvm::ArrayRef<InputFile> files,
                          const AssemblerOptions &options) {
  std::vector<Job> jobs;
  std::optional<std::size_t> joint;
  for (auto [index, file] : llvm::enumerate(files)) {
    if (!isSource(file))
      continue;
    bool joins = dialectOf(file.name, options.dialect) == Dialect::Pdpy11;
    if (joins && joint) {
      jobs[*joint].sources.push_back(file);
      continue;
    }
    if (joins)
      joint = jobs.size();
    jobs.push_back({index, {file}});
  }
  return jobs;
}

void assembleApart(Environment &env, const AssemblerOptions &options,
                   Job &job) {
  Diagnostics diags(job.messages);
  diags.options = env.diags.options;
  // With one more than the limit, the build's own count says that it is passed.
  if (diags.options.errorLimit != 0)
    ++diags.options.errorLimit;
  Environment apart{env.files, diags, env.out};
  job.result = assembleSources(apart, job.sources, options);
}

void passOn(const DiagnosticList &messages, Diagnostics &diags) {
  for (const Diagnostic &message : messages.all)
    if (message.severity != Severity::Remark || !message.at.file.empty() ||
        !diags.reachedErrorLimit())
      diags.report(message);
}

} // namespace

std::optional<InputFile> Build::fetch(llvm::StringRef path,
                                      ModuleSource modulesFrom) {
  auto recipe = llvm::find_if(settings.libraries, [&](const auto &library) {
    return library.output == path;
  });
  if (recipe == settings.libraries.end())
    return env.files.read(path);
  BuildSettings own = *recipe;
  own.libraries.assign(settings.libraries.begin(), recipe);
  own.listing.clear();
  Build build(env, std::move(own));
  std::optional<Bytes> library = build.readInputs(modulesFrom)
                                     ? build.makeLibrary(modulesFrom)
                                     : std::nullopt;
  if (!library)
    return std::nullopt;
  return InputFile{recipe->output,
                   llvm::toStringRef(madeLibraries.emplace_back(*library))};
}

std::vector<std::optional<Module>>
Build::assembleAll(llvm::ArrayRef<InputFile> files, ModuleSource modulesFrom) {
  settings.assembler.model = settings.link.options.model = settings.model;
  settings.assembler.listing = !settings.listing.empty();
  std::vector<Job> jobs = planJobs(files, settings.assembler);
  std::vector<std::optional<Module>> modules(files.size());
  if (modulesFrom) {
    for (const Job &job : jobs)
      modules[job.firstFile] = modulesFrom(job.sources, settings.assembler);
    return modules;
  }
  // The largest go first, so that no core is left with one of them at the end.
  auto queue = llvm::to_vector(llvm::make_pointer_range(jobs));
  llvm::sort(queue, [](const Job *a, const Job *b) {
    return a->sources.front().text.size() > b->sources.front().text.size();
  });
  env.runTasks(queue.size(), [&](std::size_t index) {
    assembleApart(env, settings.assembler, *queue[index]);
  });
  std::string listings;
  for (Job &job : jobs) {
    passOn(job.messages, env.diags);
    modules[job.firstFile] = std::move(job.result.module);
    if (!listings.empty() && !job.result.listing.empty())
      listings += '\f';
    listings += job.result.listing;
  }
  if (!settings.listing.empty())
    env.files.write(settings.listing,
                    [&](llvm::raw_ostream &out) { out << listings; });
  return modules;
}

std::optional<LinkInputs> Build::assemble(ModuleSource modulesFrom) {
  std::vector<InputFile> files = inputs;
  std::vector<std::size_t> segmentEnds{files.size()};
  for (const OverlayFiles &overlay : settings.link.overlays) {
    for (const std::string &path : overlay.paths)
      if (std::optional<InputFile> file = fetch(path, modulesFrom))
        files.push_back(*file);
    segmentEnds.push_back(files.size());
  }
  std::vector<std::optional<Module>> modules = assembleAll(files, modulesFrom);
  LinkInputs linking;
  auto addSegment = [&](std::size_t segment) {
    for (std::size_t i = segment == 0 ? 0 : segmentEnds[segment - 1];
         i < segmentEnds[segment]; ++i)
      if (modules[i])
        linking.objects.push_back(
            {std::move(*modules[i]), files[i].name.str()});
      else if (!isSource(files[i]))
        readLinkInput(env, files[i], settings.link, linking);
  };
  addSegment(0);
  addOverlayInputs(env, settings.link, linking,
                   [&](std::size_t overlay) { addSegment(overlay + 1); });
  if (env.diags.hasErrors())
    return std::nullopt;
  return linking;
}

std::optional<Bytes> Build::makeLibrary(ModuleSource modulesFrom) {
  Librarian librarian(env.diags);
  std::vector<std::optional<Module>> modules = assembleAll(inputs, modulesFrom);
  if (env.diags.hasErrors())
    return std::nullopt;
  std::deque<Bytes> decks;
  for (auto [file, module] : llvm::zip(inputs, modules)) {
    if (!module) {
      if (!isSource(file))
        librarian.add(file);
      continue;
    }
    appendDeck(decks.emplace_back(), *module);
    std::string name = llvm::sys::path::stem(file.name).str() + ".o11";
    librarian.add({name, llvm::toStringRef(decks.back())});
  }
  std::optional<Bytes> library = librarian.write(ObjectFormat::Deck);
  return env.diags.hasErrors() ? std::nullopt : library;
}

} // namespace fanfold

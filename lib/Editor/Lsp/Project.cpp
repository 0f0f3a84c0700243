// A program goes through the same Build as on the command line, which asks here
// for each module in place of assembling it.

#include "Project.h"

#include "fanfold/Driver/InMemoryFiles.h"
#include "fanfold/Driver/Project.h"

#include "llvm/ADT/SetVector.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

/// Each costs a search for its remedy, and a folder that is not one program has
/// hundreds.
constexpr unsigned maxLinkErrors = 50;

void keepAddresses(Program &program, const Layout &layout) {
  if (layout.firstFree > addressSpaceSize)
    return;
  for (const auto &copy : layout.copyFile) {
    std::vector<Word> &addresses = program.addresses[normalPath(copy->file)];
    addresses.resize(std::max<std::size_t>(copy->slots.size(), 1));
    for (EsdId id = 1; id < copy->slots.size(); ++id)
      if (copy->slots[id].section)
        addresses[id] = copy->addressOf(id);
  }
  for (const auto &global : layout.gest.globals)
    if (global->defined)
      program.globals[global->name] = global->value;
}

} // namespace

bool Program::has(const Unit &unit) const {
  return llvm::any_of(units,
                      [&](const auto &known) { return known.get() == &unit; });
}

std::optional<Word> Program::addressOf(const Unit &unit, EsdId segment,
                                       Word offset) const {
  auto found = addresses.find(unit.path);
  if (found == addresses.end() || segment >= found->second.size())
    return std::nullopt;
  return found->second[segment] + offset;
}

void Project::readSettings() {
  projectFile = pathFrom(folder, projectFileName);
  Stamp stamp = context.documents.stampOf(projectFile);
  if (stamp == std::exchange(projectFileStamp, stamp))
    return;
  programs.clear();
  cache.clear();
  DiagnosticList messages;
  Diagnostics diags(messages);
  InMemoryFiles files(context.documents.files(), host.runtimeDirectory, diags);
  std::optional<InputFile> file = files.readIfPresent(projectFile);
  targets =
      file ? host.readProjectFile(*file, diags) : std::vector<BuildSettings>(1);
  assemblerOptions = targets.front().assembler;
  assemblerOptions.model = targets.front().model;
  context.diagnostics = diags.options;
  projectFileDiagnostics = std::move(messages.all);
}

std::shared_ptr<const Unit> Project::assemble(std::size_t target,
                                              llvm::ArrayRef<InputFile> sources,
                                              const AssemblerOptions &options) {
  if (target == 0)
    assemblerOptions.macroLibraries = options.macroLibraries;
  CachedUnit &cached = cache[{target, normalPath(sources.front().name)}];
  if (!cached.unit || cached.macroLibraries != options.macroLibraries ||
      !context.documents.areCurrent(cached.unit->stamps))
    cached = {options.macroLibraries,
              std::make_shared<Unit>(sources, options, context)};
  return cached.unit;
}

Program Project::build(std::size_t target, std::vector<std::string> inputs) {
  Program program{target, std::move(inputs)};
  for (const std::string &input : program.inputs)
    program.stamps[input] = context.documents.stampOf(input);
  DiagnosticList messages;
  Diagnostics diags(messages);
  diags.options = context.diagnostics;
  if (diags.options.errorLimit == DiagnosticOptions().errorLimit)
    diags.options.errorLimit = maxLinkErrors;
  InMemoryFiles files(context.documents.files(), host.runtimeDirectory, diags);
  Environment env{files, diags, llvm::nulls()};

  BuildSettings building = targets[target];
  building.inputs = program.inputs;
  // A folder can hold routines alone, or a program that is not finished.
  building.link.options.needsStart = building.link.options.keepSymbols = false;
  building.link.map = building.link.mapJson = building.link.copyFile = "";
  building.listing = "";
  Build build(env, building);
  auto moduleOf = [&](llvm::ArrayRef<InputFile> sources,
                      const AssemblerOptions &options) {
    const Unit &unit =
        *program.units.emplace_back(assemble(target, sources, options));
    program.stamps.insert(unit.stamps.begin(), unit.stamps.end());
    return unit.moduleToLink();
  };
  build.readInputs(moduleOf);
  std::optional<LinkInputs> modules = build.assemble(moduleOf);
  // A library leaves globals for its users to define.
  if (building.isLibrary)
    modules.reset();
  if (Complaint complaint = modules ? build.check() : std::nullopt) {
    diags.error(inFile(projectFile), *complaint);
  } else if (modules) {
    Linked linked = build.tryLink(std::move(*modules));
    keepAddresses(program, linked.layout);
    if (!diags.hasErrors() &&
        llvm::none_of(program.units,
                      [](const auto &unit) { return unit->hasErrors; }))
      program.image = std::move(linked.image);
  }
  program.diagnostics = std::move(messages.all);
  return program;
}

bool Project::update() {
  bool hasBuilt = false;
  readSettings();
  std::vector<Program> earlier = std::exchange(programs, {});
  for (std::size_t target = 0; target < targets.size(); ++target)
    for (std::vector<std::string> &inputs :
         targets[target].inputs.empty()
             ? findPrograms(context.documents.files(), folder)
             : std::vector<std::vector<std::string>>{targets[target].inputs}) {
      auto same = llvm::find_if(earlier, [&](const Program &program) {
        return program.target == target && program.inputs == inputs;
      });
      bool isCurrent =
          same != earlier.end() && context.documents.areCurrent(same->stamps);
      hasBuilt |= !isCurrent;
      programs.push_back(isCurrent ? std::move(*same)
                                   : build(target, std::move(inputs)));
    }
  llvm::SetVector<const Unit *> all;
  for (const Program &program : programs)
    for (const auto &unit : program.units)
      all.insert(unit.get());
  units.assign(all.begin(), all.end());
  return hasBuilt;
}

void Project::forgetFailures() {
  std::erase_if(cache,
                [](const auto &entry) { return entry.second.unit->hasErrors; });
  for (Program &program : programs)
    if (!program.image)
      program.inputs.clear();
}

void Project::addLoneSource(const std::string &path) {
  if (auto buffer = context.documents.files().getBufferForFile(path))
    units.push_back(
        assemble(0, InputFile{path, (*buffer)->getBuffer()}, assemblerOptions)
            .get());
}

Unit Project::fetchMacro(StringRef name) const {
  std::string text = "\t.MCALL\t" + name.str() + "\n\t.END\n";
  return {InputFile{pathFrom(folder, "<mcall>"), text}, assemblerOptions,
          context};
}

const Unit *Project::unitReading(StringRef path) const {
  auto found = llvm::find_if(
      units, [&](const Unit *unit) { return unit->path == path; });
  if (found == units.end())
    found = llvm::find_if(units, [&](const Unit *unit) {
      return unit->findFile(path).has_value();
    });
  return found == units.end() ? nullptr : *found;
}

const Program *Project::programOf(const Unit &unit) const {
  auto found = llvm::find_if(
      programs, [&](const Program &program) { return program.has(unit); });
  return found == programs.end() ? nullptr : &*found;
}

std::vector<const Unit *> Project::peersOf(const Unit &unit) const {
  llvm::SetVector<const Unit *> peers;
  peers.insert(&unit);
  for (const Program &program : programs)
    if (program.has(unit))
      for (const auto &peer : program.units)
        peers.insert(peer.get());
  return {peers.begin(), peers.end()};
}

} // namespace fanfold::lsp

// Chooses the dialect's reader, runs it, and gathers what was asked for.

#include "fanfold/Asm/Assembler.h"

#include "Assembly.h"

namespace fanfold {
namespace assembler {
namespace {

/// A branch that is still too short after so many trials is an error.
constexpr unsigned maxTrials = 300;

struct Language {
  std::unique_ptr<Assembly> (*makeAssembly)(const Request &);
  std::vector<DirectiveHelp> (*directiveHelp)();
};

const Language &languageOf(Dialect dialect) {
  static constexpr auto languages = std::to_array<Language>({
      {makeDecAssembly, decDirectiveHelp}, // dec
      {makeDecAssembly, decDirectiveHelp}, // macro11
      {makePdpy11Assembly, pdpy11DirectiveHelp},
      {makeGnuAssembly, gnuDirectiveHelp},
  });
  return languages[static_cast<size_t>(dialect)];
}

std::unique_ptr<Assembly> makeAssembly(const Request &request) {
  return languageOf(request.dialect).makeAssembly(request);
}

/// Assembles in silence, for as long as that changes the plan.
Plan makePlan(llvm::ArrayRef<InputFile> sources, Dialect dialect,
              AssemblerOptions options, llvm::vfs::FileSystem &files) {
  Plan plan{.isPal = isPalSource(sources.back().name)};
  options.listing = options.index = options.debugInfo = false;
  for (unsigned trial = 0;
       (options.longBranches || plan.isPal) && trial < maxTrials; ++trial) {
    Diagnostics unheard;
    unheard.options.errorLimit = 1;
    bool wasAbsolute = plan.isAbsolute;
    std::unique_ptr<Assembly> as =
        makeAssembly({sources, dialect, options, files, unheard, plan});
    as->run();
    if (plan.isAbsolute != wasAbsolute)
      continue;
    if (plan.branches.wanted.empty() || as->report.isAbandoned())
      break;
    for (const auto &[site, form] : plan.branches.wanted)
      plan.branches.forms[site] = form;
  }
  return plan;
}

enum class Verdict : uint8_t { Refused, Tolerated, Taken };

Verdict tryDialect(const Request &request, Dialect dialect) {
  AssemblerOptions options = request.options;
  options.listing = options.index = options.debugInfo = false;
  Diagnostics unheard;
  Plan plan{.isPal = request.plan.isPal, .branches = request.plan.branches};
  std::unique_ptr<Assembly> as = makeAssembly(
      {request.inputs, dialect, options, request.files, unheard, plan});
  as->report.isTrial = true;
  as->run();
  if (unheard.hasErrors() || as->report.isAbandoned())
    return Verdict::Refused;
  return as->report.hasTolerated ? Verdict::Tolerated : Verdict::Taken;
}

/// Adds a note to the first error if another dialect would take the source.
void suggestDialect(const Request &request, Flag flag) {
  // The others take a misspelt name for an external one, which helps nobody.
  if (flag == Flag::Undefined && request.dialect == Dialect::Pdpy11)
    return;
  Verdict best = Verdict::Refused;
  llvm::StringRef chosen;
  for (auto [name, dialect] : dialectNames())
    if (dialect != request.dialect && best != Verdict::Taken)
      if (Verdict verdict = tryDialect(request, dialect); verdict > best)
        std::tie(best, chosen) = std::pair(verdict, name);
  if (best != Verdict::Refused)
    request.diags.note(
        inFile(request.inputs.front().name),
        "this source assembles with --dialect " + chosen +
            (best == Verdict::Tolerated ? ", with warnings" : ""));
}

Module finishModule(Assembly &as) {
  Module &module = as.output.module;
  module.lines.files = as.sources.names();
  for (uint32_t file = 0; as.options.debugInfo && file < as.sources.size();
       ++file) {
    // A file that a compiler names has no text here.
    llvm::StringRef text = as.sources[file].editorText;
    module.lines.hashes.push_back(text.empty() ? 0 : hashSource(text));
  }
  // Where Fanfold is installed must not show in the object.
  for (std::string &file : module.lines.files)
    if (const std::string &folder = as.options.runtimeMacros;
        !folder.empty() && file.starts_with(folder + '/'))
      file.replace(0, folder.size(), "<fanfold>");
  if (as.options.debugInfo)
    as.symbols.addLocals();
  as.finishModule(module);
  return std::move(module);
}

SourceIndex finishIndex(Assembly &as) {
  SourceIndex index = as.index.finish(as.output);
  index.dialect = as.dialect;
  index.hasLongNames = as.reader.enabled.longNames;
  index.hasEnd = as.reader.hasEnded;
  as.finishIndex(index);
  return index;
}

} // namespace
} // namespace assembler

bool isSymbolName(llvm::StringRef name) {
  std::string text = name.str();
  return !name.empty() && name != "." &&
         assembler::Scanner(text.c_str(), assembler::NameSyntax::Long)
                 .name()
                 .spelling == name;
}

AssemblerResult assemble(llvm::ArrayRef<InputFile> sources,
                         const AssemblerOptions &options,
                         llvm::vfs::FileSystem &files, Diagnostics &diags) {
  using namespace assembler;
  assert(!sources.empty());
  Dialect dialect = dialectOf(sources.back().name, options.dialect);
  Plan plan = makePlan(sources, dialect, options, files);
  std::unique_ptr<Assembly> assembly =
      makeAssembly({sources, dialect, options, files, diags, plan});
  Assembly &as = *assembly;
  as.report.onFirstError = [&](Flag flag) { suggestDialect(as, flag); };
  as.run();

  AssemblerResult result;
  result.dependencies = as.search.filesRead();
  if (as.listing.isOn()) {
    as.listing.endLine(as.report.letters());
    result.listing = as.listing.finish(as.names, as.output.sections(),
                                       as.report.errorCount());
  }
  if (options.index)
    result.index = finishIndex(as);
  if (as.report.errorCount() == 0)
    result.module = finishModule(as);
  else if (options.index)
    result.faultyModule = finishModule(as);
  return result;
}

std::vector<DirectiveHelp> directiveHelp(Dialect dialect) {
  return assembler::languageOf(dialect).directiveHelp();
}

} // namespace fanfold

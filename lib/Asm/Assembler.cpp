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
      {makeDecAssembly, decDirectiveHelp}, // pdpy11
      {makeDecAssembly, decDirectiveHelp}, // gnu
  });
  return languages[static_cast<size_t>(dialect)];
}

std::unique_ptr<Assembly> runAssembly(const Request &request) {
  std::unique_ptr<Assembly> as =
      languageOf(request.dialect).makeAssembly(request);
  as->run();
  return as;
}

/// Assembles in silence, for as long as that changes the plan.
Plan makePlan(llvm::ArrayRef<InputFile> sources, Dialect dialect,
              AssemblerOptions options, llvm::vfs::FileSystem &files) {
  Plan plan{.isPal = sources.back().name.ends_with_insensitive(".pal")};
  options.listing = options.index = false;
  for (unsigned trial = 0;
       (options.longBranches || plan.isPal) && trial < maxTrials; ++trial) {
    Diagnostics unheard;
    unheard.options.errorLimit = 1;
    plan.branches.locations.clear();
    bool wasAbsolute = plan.isAbsolute;
    std::unique_ptr<Assembly> as =
        runAssembly({sources, dialect, options, files, unheard, plan});
    if (plan.isAbsolute != wasAbsolute)
      continue;
    if (plan.branches.wanted.empty() || as->report.isAbandoned())
      break;
    for (const auto &[site, form] : plan.branches.wanted)
      plan.branches.forms[site] = form;
  }
  return plan;
}

Module finishModule(Assembly &as) {
  Module &module = as.output.module;
  module.lines.files = as.sources.names();
  // Where Fanfold is installed must not show in the object.
  for (std::string &file : module.lines.files)
    if (const std::string &folder = as.options.runtimeMacros;
        !folder.empty() && file.starts_with(folder + '/'))
      file.replace(0, folder.size(), "<fanfold>");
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
         assembler::Scanner(text.c_str(), true).name().spelling == name;
}

AssemblerResult assemble(llvm::ArrayRef<InputFile> sources,
                         const AssemblerOptions &options,
                         llvm::vfs::FileSystem &files, Diagnostics &diags) {
  using namespace assembler;
  assert(!sources.empty());
  Dialect dialect = dialectOf(sources.back().name, options.dialect);
  Plan plan = makePlan(sources, dialect, options, files);
  std::unique_ptr<Assembly> assembly =
      runAssembly({sources, dialect, options, files, diags, plan});
  Assembly &as = *assembly;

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

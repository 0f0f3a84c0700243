// One pass over GNU as's language, and what the module gets at the end.

#include "Gnu/GnuAssembly.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace gnu {
namespace {

auto directiveFamilies() {
  return std::array{controlDirectives(), dataDirectives(), macroDirectives(),
                    sectionDirectives()};
}

/// GNU as leaves out every name that begins with L. Here a person's LOOP stays,
/// and only those go that GCC numbers, such as L_12 and LC_0.
bool isCompilersLabel(StringRef name) {
  StringRef stem = name.rtrim("0123456789");
  return name.starts_with("L") && stem != name && stem.ends_with("_");
}

} // namespace

GnuAssembly::GnuAssembly(const Request &request) : Assembly(request) {
  for (llvm::ArrayRef<GnuDirective> family : directiveFamilies())
    for (const GnuDirective &directive : family)
      operations[directive.name].directive = &directive;
  enterInstructions();
  output.setTitle({}, llvm::sys::path::stem(inputs.back().name));
  output.module.name = output.title;
}

void GnuAssembly::assemblePass() {
  state = {};
  reader.enabled.longNames = true;
  listing.set(ListOption::ExpansionBinary, true);
  for (auto &operation : operations)
    if (Identifier *macro = operation.second.macro)
      macro->macro = nullptr;
  for (auto &[identifier, variable] : variables)
    variable.current = variable.first;
  startSections();
  for (const auto &[name, value] : options.definitions)
    symbols.assign(Name::exact(name), {value});

  while (!reader.hasEnded && nextLine())
    assembleLine();
  if (report.isAbandoned())
    return;
  finishSections();
  // The ESD is made before the final pass.
  for (const Identifier *identifier : llvm::make_first_range(variables))
    needsSettling |=
        identifier->symbol.isGlobal && !identifier->symbol.isDefined();
  for (const OpenConditional &conditional : state.conditionals)
    report.errorAt(conditional.place, ".if", "this .if has no .endif");
  if (state.isInComment)
    report.warningAt(Warning::IgnoredText, input.line().place,
                     "the source ends inside a comment that /* began");
  reader.hasEnded = true;
}

void GnuAssembly::finishModule(Module &module) {
  for (EsdEntry &entry : module.esd)
    if (entry.type == EsdType::ER)
      entry.value = state.commons.lookup(entry.name);
  // Only .struct enters the absolute section, and its labels are constants.
  EsdId absolute = module.esd.front().id;
  module.esd.front().value = 0;
  std::erase_if(module.lines.entries, [&](const LineEntry &entry) {
    return entry.segment == absolute;
  });
  std::erase_if(module.locals, [](const LocalSymbol &local) {
    return isCompilersLabel(local.name);
  });
  for (LocalSymbol &local : module.locals)
    if (local.segment == absolute)
      local.segment = absoluteId;
}

} // namespace gnu

std::unique_ptr<Assembly> makeGnuAssembly(const Request &request) {
  return std::make_unique<gnu::GnuAssembly>(request);
}

std::vector<DirectiveHelp> gnuDirectiveHelp() {
  std::vector<DirectiveHelp> help;
  for (llvm::ArrayRef<gnu::GnuDirective> family : gnu::directiveFamilies())
    for (const gnu::GnuDirective &directive : family)
      help.push_back({directive.name, directive.operands, directive.purpose});
  return help;
}

} // namespace fanfold::assembler

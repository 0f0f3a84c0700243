// One pass over MACRO-11 source.

#include "Dec/DecAssembly.h"

namespace fanfold::assembler {
namespace {

auto directiveFamilies() {
  return std::array{conditionalDirectives(), controlDirectives(),
                    dataDirectives(),        listingDirectives(),
                    macroDirectives(),       sectionDirectives()};
}

void reportLooseEnds(DecAssembly &as) {
  for (const Conditional &conditional : as.state.conditionals)
    as.report.errorAt(conditional.place, ".IF", "this .IF has no .ENDC");
  if (as.state.end && as.state.end->second != as.output.byteCount())
    as.report.warningAt(Warning::Questionable, as.state.end->first,
                        "code follows this .END, and is assembled too");
  if (!as.reader.hasEnded && as.state.conditionals.empty() &&
      !as.rules.readsPastEnd)
    as.report.warningAt(Warning::MissingEnd, as.input.line().place,
                        "the source has no .END; add '.END START' to give a "
                        "program its start address, or a plain '.END'");
  if (std::optional<uint32_t> unread = as.input.unreadSource())
    as.report.errorAt({*unread, 0}, "",
                      "this file would not be read, because an earlier one has "
                      ".END; assemble each module by itself");
}

} // namespace

DecAssembly::DecAssembly(const Request &request) : Assembly(request) {
  for (llvm::ArrayRef<Directive> family : directiveFamilies())
    for (const Directive &directive : family)
      names.permanent(directive.name).directive = &directive;
  libraries.addOptions(options);
}

void DecAssembly::assemblePass() {
  state = {};
  macros.startPass();
  expressions.radix = 8;
  if (plan.isAbsolute)
    output.enterSection(absoluteSection);
  symbols.assignDefinitions(options, false);
  while (!reader.hasEnded &&
         reader.nextLine(state.isSkipping && !listing.isOn()))
    assembleLine(*this);
  if (report.isAbandoned())
    return;
  emitter.checkSectionSize();
  reportLooseEnds(*this);
  if (isFinalPass && plan.isPal && state.hasAbsoluteOrigin &&
      !state.hasChosenSection)
    plan.isAbsolute = true;
}

std::unique_ptr<Assembly> makeDecAssembly(const Request &request) {
  return std::make_unique<DecAssembly>(request);
}

std::vector<DirectiveHelp> decDirectiveHelp() {
  std::vector<DirectiveHelp> help;
  for (llvm::ArrayRef<Directive> family : directiveFamilies())
    for (const Directive &directive : family)
      help.push_back({directive.name, directive.operands, directive.purpose});
  return help;
}

} // namespace fanfold::assembler

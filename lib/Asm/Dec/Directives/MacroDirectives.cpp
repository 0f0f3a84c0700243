// Directives that define, fetch and leave macros and repeat blocks, and those
// that ask about arguments.

#include "Dec/DecAssembly.h"

namespace fanfold::assembler {
namespace {

void reportOutsideMacro(DecAssembly &as) {
  as.report.error(Flag::OutOfContext, as.reader.operation.spelling,
                  as.reader.operation.spelling +
                      " belongs in a macro or repeat block, and none is open");
  as.reader.skipRestOfLine();
}

/// The rest of the body is skipped rather than dropped, as it holds the .ENDC
/// of each conditional that is open.
void exitMacro(DecAssembly &as) {
  if (!as.input.isExpanding())
    return reportOutsideMacro(as);
  as.reader.expectEnd();
  as.input.stopRepeating();
  while (as.input.hasLinesInRepetition()) {
    // Not yet skipping, so that the line is sure to come from this body.
    as.state.isSkipping = false;
    if (!as.reader.nextLine())
      return;
    as.listing.hideLine();
    as.state.isSkipping = true;
    skipLine(as);
  }
  as.state.isSkipping = false;
  as.reader.skipRestOfLine();
}

/// Reads `SYMBOL,` and assigns it what `measure` then finds.
template <typename Action> void assignMeasure(DecAssembly &as, Action measure) {
  Name name = as.reader.expectName("a symbol to assign to");
  as.scanner.consume(',');
  auto value = static_cast<Word>(measure());
  if (name)
    as.symbols.assign(name, {value});
}

void countArguments(DecAssembly &as) {
  const Frame *expansion = as.input.innermostExpansion();
  if (!expansion)
    return reportOutsideMacro(as);
  assignMeasure(as, [&] { return expansion->argumentCount; });
}

void countCharacters(DecAssembly &as) {
  assignMeasure(as, [&] {
    return as.targetText.countCharacters(as.reader.readArgument());
  });
}

void findAddressingMode(DecAssembly &as) {
  if (!as.input.innermostExpansion() && !as.rules.looseOperands)
    return reportOutsideMacro(as);
  assignMeasure(as, [&] {
    Operand operand;
    as.operands.readGeneral(operand, false);
    if (operand.value.isUndefined() && as.fixups.isOn())
      as.fixups.defer(Fixups::Field::None, operand.value);
    return operand.code.bits();
  });
}

void addLibrary(DecAssembly &as) {
  if (std::optional<std::string> path =
          readFileName(as, {".mlb", ".sml", ".mac"}, true))
    as.libraries.add(*path, as.report.locate({}));
}

void deleteMacros(DecAssembly &as) {
  as.report.needSecondPass();
  as.reader.forEachName([&](const Name &name) {
    as.index.noteMacro(as.names[name], name.spelling, false);
    if (!std::exchange(as.names[name].macro, nullptr))
      as.report.slip(Flag::Undefined, name.spelling,
                     "there is no macro " + name.spelling + " to delete");
  });
}

constexpr auto macroTable = std::to_array<Directive>({
    {".ENDM", "[NAME]", "Ends a macro's definition.", reportOutsideMacro},
    {".ENDR", "", "Ends a repeat block.", reportOutsideMacro},
    {".IRP", "NAME,<ARGUMENT,...>", "Repeats up to .ENDR for each argument.",
     [](DecAssembly &as) { as.macros.repeatForArguments(); }},
    {".IRPC", "NAME,<TEXT>", "Repeats up to .ENDR for each character.",
     [](DecAssembly &as) { as.macros.repeatForCharacters(as.targetText); }},
    {".LIBRARY", "/FILE/", "Adds a macro library for .MCALL to search.",
     addLibrary},
    {".MACRO", "NAME PARAMETER,...", "Defines a macro, up to .ENDM.",
     [](DecAssembly &as) { as.macros.defineMacro(); }},
    {".MCALL", "NAME,...", "Fetches macros from the libraries.",
     [](DecAssembly &as) { as.macros.callFromLibrary(); }},
    {".MDELETE", "NAME,...", "Forgets macros.", deleteMacros},
    {".MEXIT", "", "Leaves the macro or repeat block.", exitMacro},
    {".NARG", "SYMBOL", "Assigns the number of the call's arguments.",
     countArguments},
    {".NCHR", "SYMBOL,<TEXT>", "Assigns the number of characters.",
     countCharacters},
    {".NTYPE", "SYMBOL,OPERAND", "Assigns an operand's mode and register.",
     findAddressingMode},
    {".REPT", "COUNT", "Repeats up to .ENDR.",
     [](DecAssembly &as) { as.macros.repeatCount(); }},
});

} // namespace

llvm::ArrayRef<Directive> macroDirectives() { return macroTable; }

} // namespace fanfold::assembler

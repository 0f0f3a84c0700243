// One line: any labels, then an assignment or an operator with its operands.
// An operator is a macro first, then an instruction or directive. Anything else
// starts a list of words, which is DEC's rule and so turns a misspelt operator
// into data; the messages here try to see through that.

#include "Dec/DecAssembly.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {
namespace {

/// Reports a value that no symbol can hold, and returns what to keep instead.
Value assignable(DecAssembly &as, Value value, StringRef range) {
  value.linkerExcess = 0;
  if (value.isLocated())
    return value;
  if (!value.isUndefined())
    as.report.error(Flag::Addressing, range,
                    "only the linker knows the value of " + range +
                        ", so no symbol can hold it; define its terms in this "
                        "module, or write it out where it is used");
  return {value.offset, Value::Kind::Undefined, value.isRegister};
}

void assembleAssignment(DecAssembly &as) {
  const Name &name = as.reader.operation;
  Scanner &scanner = as.scanner;
  scanner.advance();
  bool isGlobal = scanner.consume('=');
  bool isConstant = scanner.consume(':');
  const char *start = scanner.position();
  Value value = as.expressions.read();
  if (name.key == dotKey)
    return setLocation(as, value, scanner.since(start));
  as.symbols.assign(name, assignable(as, value, scanner.since(start)),
                    isConstant);
  if (isGlobal && !as.symbols.isDefaultRegister(as.names[name]))
    as.names[name].symbol.isGlobal = true;
}

void assembleLocalAssignment(DecAssembly &as, StringRef digits) {
  as.scanner.consume('=');
  const char *start = as.scanner.position();
  Value value = as.expressions.read();
  as.symbols.assignLocal(digits,
                         assignable(as, value, as.scanner.since(start)));
}

/// What to add to a message about an unknown operator, and the fix for it.
struct OperatorHint {
  std::string text{};
  std::string meant{};
  bool isInLibrary = false;
};

OperatorHint operatorHint(DecAssembly &as, const Identifier &unknown) {
  if (as.libraries.find(unknown.name, true))
    return {"; fetch it from its library with .MCALL " +
                unknown.name.spelling.str(),
            "", true};
  if (llvm::is_contained({"RET", "PUSH", "POP"}, unknown.name.spelling))
    return {"; --dialect pdpy11 has this instruction"};
  SpellingSuggester suggester(unknown.name.spelling);
  for (const Identifier *known : as.names.all())
    if (known->directive)
      suggester.consider(known->directive->name);
    else if (known->instruction || known->macro)
      suggester.consider(known->name.spelling);
  if (suggester.best().empty() && unknown.name.spelling.starts_with("."))
    return {"; a library's macro needs .MCALL, and -m to name the library"};
  return {suggester.hint(), suggester.best().str()};
}

void offerFix(DecAssembly &as, StringRef name, const OperatorHint &hint) {
  if (hint.isInLibrary)
    as.report.fixWithDeclaration(".MCALL", name);
  else if (!hint.meant.empty())
    as.report.fix(name, hint.meant, "Change to " + hint.meant);
}

/// Whether the name just read could be the first term of a list of words.
bool continuesAsData(Scanner scanner) {
  if (scanner.consume('-'))
    return scanner.peek() != '(';
  return scanner.atEnd() || StringRef(",+*/&!_").contains(scanner.peek());
}

void diagnoseUnknownOperator(DecAssembly &as, const Identifier &identifier) {
  StringRef name = as.reader.operation.spelling;
  const Symbol &symbol = identifier.symbol;
  bool isUnknown = !symbol.isDefined() && !symbol.isExternal() &&
                   !symbol.isAssigned && !identifier.defaultRegister &&
                   name != "." && as.scanner.atEnd();
  if (!llvm::isASCII(as.scanner.peek()) && name.end() == as.scanner.position())
    return as.reader.reportStrayCharacter(as.reader.restOfLine());
  bool isData = continuesAsData(as.scanner) ||
                (as.rules.toleratesSlips && symbol.isDefined());
  if (isUnknown || !isData) {
    OperatorHint hint =
        as.report.wantsError() ? operatorHint(as, identifier) : OperatorHint();
    if (as.report.error(Flag::Addressing, name,
                        name + " is not an instruction, directive or macro" +
                            hint.text))
      offerFix(as, name, hint);
  } else if (as.scanner.atEnd() && symbol.isExternal() && !symbol.isGlobal &&
             as.report.wantsWarning(Warning::ImplicitWord)) {
    OperatorHint hint = operatorHint(as, identifier);
    as.report.warning(Warning::ImplicitWord, name,
                      name +
                          " is not an instruction, directive or macro, so it "
                          "assembles as .WORD of an external symbol" +
                          hint.text);
    offerFix(as, name, hint);
  }
}

void assembleImplicitWords(DecAssembly &as, const char *start) {
  as.scanner.moveTo(start);
  as.emitter.withLineEntry(false, [&] { assembleWords(as); });
}

/// Under long names, a directive still goes by its first six characters.
const Directive *directiveOf(DecAssembly &as, const Identifier &identifier) {
  const Name &name = identifier.name;
  if (name.isLong && name.spelling.front() == '.')
    return as.names[{name.spelling, name.key}].directive;
  return identifier.directive;
}

void callMacro(DecAssembly &as, const Identifier &identifier) {
  as.listing.showLocation(as.output.location());
  as.macros.call(identifier);
}

void assembleOperation(DecAssembly &as, Identifier &identifier) {
  if (identifier.macro)
    return callMacro(as, identifier);
  identifier.wasOperator = true;
  if (const Instruction *instruction = identifier.instruction) {
    as.emitter.requireEvenLocation();
    as.encoder.encode(*instruction, as.operands.read(*instruction));
    if (!as.scanner.atEnd() && as.rules.looseOperands &&
        instruction->feature == Feature::Cis)
      assembleImplicitWords(as, as.scanner.position());
    return;
  }
  if (identifier.isMissingMacro)
    return as.reader.skipRestOfLine();

  const Directive *directive = directiveOf(as, identifier);
  if (!directive || directive->isExtension) {
    // What it means can depend on a definition further on.
    if (!identifier.symbol.isDefined())
      as.report.needSecondPass();
    if (identifier.symbol.isDefined() || identifier.symbol.isGlobal)
      directive = nullptr;
    else if (as.reader.enabled.automaticMcall &&
             as.macros.fetch(as.reader.operation, false))
      return callMacro(as, identifier);
  }
  if (!directive) {
    diagnoseUnknownOperator(as, identifier);
    assembleImplicitWords(as, as.reader.operation.spelling.begin());
  } else if (directive->kind == Directive::Kind::Data) {
    as.emitter.withLineEntry(false, [&] { directive->assemble(as); });
  } else {
    directive->assemble(as);
  }
}

void assembleStatement(DecAssembly &as) {
  Scanner &scanner = as.scanner;
  while (!scanner.atEnd()) {
    const char *start = scanner.position();
    Name &name = as.reader.operation;
    scanner.readName(name);
    if (!name) {
      StringRef digits = scanner.localSymbol();
      if (!digits.empty() && scanner.consume('='))
        return assembleLocalAssignment(as, digits);
      if (digits.empty() || !scanner.consume(':'))
        return assembleImplicitWords(as, start);
      as.symbols.defineLocalLabel(digits);
    } else if (scanner.consume(':')) {
      as.symbols.defineLabel(as.reader.operation, scanner.consume(':'));
    } else if (scanner.peek() == '=') {
      return assembleAssignment(as);
    } else {
      assembleOperation(as, as.names[name]);
      if (!std::exchange(as.state.hasMoreStatement, false))
        return;
    }
  }
}

} // namespace

void assembleLine(DecAssembly &as) {
  if (as.state.isSkipping)
    return skipLine(as);
  if (as.scanner.atEnd())
    return;
  as.startStatement();
  assembleStatement(as);
  as.reader.expectEnd();
  as.endStatement();
}

} // namespace fanfold::assembler

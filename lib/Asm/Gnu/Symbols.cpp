// Labels and assignments. A symbol that nothing defines is external. The shared
// table has every symbol, but a variable's value is kept here too, because it
// can have 64 bits or stand for an external symbol.

#include "Gnu/GnuAssembly.h"

#include "llvm/ADT/ScopeExit.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler::gnu {
namespace {

/// Equations that use one another twice would take for ever.
constexpr unsigned maxEquationUses = 10000;
constexpr uint64_t maxLabelNumber = UINT32_MAX;

uint64_t keyOf(uint64_t number, bool isDollar) {
  return 2 * std::min(number, maxLabelNumber + 1) + (isDollar ? 1 : 0);
}

bool isSharedNumber(uint64_t number) {
  return number != 0 && number < addressSpaceSize;
}

Term valueOfVariable(GnuAssembly &as, StringRef name, Variable variable) {
  const Term &term = variable.current;
  if (variable.equation.empty() && !term.unknown)
    return {term.number, term.value};
  if (as.nesting >= maxNesting || ++as.equationUses > maxEquationUses) {
    as.report.abandon(
        name, name +
                  " depends on itself, or on more symbols than the limit of " +
                  Twine(maxEquationUses));
    return Term::of(undefinedValue);
  }
  ++as.nesting;
  auto leave = llvm::make_scope_exit([&] { --as.nesting; });
  if (variable.equation.empty()) {
    Term sum = as.valueOf(term.unknown->name.spelling);
    if (auto later = as.variables.find(term.unknown);
        later != as.variables.end() && later->second.first.value.isLocated()) {
      sum.number = later->second.first.number;
      sum.value = later->second.first.value;
    }
    sum.number =
        static_cast<int64_t>(static_cast<uint64_t>(sum.number) + term.number);
    sum.value = as.operators.combine(RldTerm::Op::Add, sum.value,
                                     {static_cast<Word>(term.number)});
    return sum;
  }
  Cursor outer = std::exchange(as.cursor, Cursor(variable.equation.begin()));
  Term result = as.readTerm();
  as.cursor = outer;
  return result;
}

void defineNumberedLabel(GnuAssembly &as, StringRef name) {
  uint64_t number = 0;
  bool isDollar = name.ends_with("$");
  if (name.drop_back(isDollar ? 1 : 0).getAsInteger(10, number) ||
      number > maxLabelNumber) {
    as.report.error(
        Flag::Addressing, name,
        "a label that begins with a digit is a number, such as 1 or 10$");
    return;
  }
  // The shared table gives such labels to the debugger and the editor.
  if (isDollar && isSharedNumber(number))
    as.symbols.defineLocalLabel(name.drop_back());
  std::vector<Symbol> &labels = as.numberedLabels[keyOf(number, isDollar)];
  NumberedCount &seen = as.state.numberedSeen[keyOf(number, isDollar)];
  seen = {seen.defined + 1, as.names.blocksStarted()};
  labels.resize(std::max(labels.size(), seen.defined));
  as.symbols.placeLabel(labels[seen.defined - 1], name);
}

} // namespace

Term GnuAssembly::valueOf(StringRef name) {
  if (name == ".")
    return Term::of(output.here());
  Name exact = Name::exact(name);
  const Identifier &identifier = symbols.entry(exact, Use::Read);
  bool isForward = !symbols.isCurrent(identifier.symbol);
  Term term;
  if (auto found = variables.find(&identifier); found != variables.end()) {
    term = valueOfVariable(*this, name, found->second);
  } else if (identifier.symbol.isDefined()) {
    term = Term::of(identifier.symbol.value);
  } else {
    term = Term::of(symbols.valueOf(exact, Use::Read));
    term.unknown = &identifier;
  }
  term.isForward |= isForward;
  return term;
}

/// 1$ means the last such label if no ordinary label has come since, and else
/// the next one, however far on that is.
Term GnuAssembly::valueOfNumbered(StringRef spelling, uint64_t number) {
  bool isDollar = spelling.ends_with("$");
  if (isDollar && isSharedNumber(number))
    symbols.findLocal(spelling.drop_back());
  uint64_t key = keyOf(number, isDollar);
  NumberedCount seen = state.numberedSeen.lookup(key);
  bool isAhead = isDollar
                     ? seen.defined == 0 || seen.block != names.blocksStarted()
                     : spelling.ends_with("f");
  size_t wanted = seen.defined + (isAhead ? 1 : 0);
  auto labels = numberedLabels.find(key);
  Term term = Term::of(undefinedValue);
  if (labels != numberedLabels.end() && wanted != 0 &&
      wanted <= labels->second.size())
    term = Term::of(labels->second[wanted - 1].value);
  else if (isDollar)
    report.error(Flag::Undefined, spelling,
                 "no label " + spelling +
                     " comes after this line, or before it since the last "
                     "ordinary label");
  else
    report.error(Flag::Undefined, spelling,
                 "no label " + Twine(number) + " comes " +
                     (isAhead ? "after" : "before") + " this line");
  term.isForward = isAhead;
  return term;
}

void GnuAssembly::defineLabel(StringRef name) {
  if (isDigit(name.front()))
    return defineNumberedLabel(*this, name);
  // A name that begins with L does not end the scope of labels such as 1$.
  reader.enabled.localBlock = name.front() == 'L';
  symbols.defineLabel(Name::exact(name), false);
}

void GnuAssembly::assign(StringRef name, bool isEquation) {
  const char *start = cursor.position();
  Term term = readTerm();
  StringRef text = cursor.since(start);
  if (name == ".")
    return emitter.withLineEntry(false, [&] { setLocation(term, 0, text); });
  if (term.value.kind == Value::Kind::Complex) {
    if (!isEquation)
      report.error(Flag::Addressing, text,
                   "only the linker knows the value of " + text +
                       ", so no symbol can hold it; write it out where it is "
                       "used, or name it with .eqv");
    term = Term::of(undefinedValue);
  }
  Name exact = Name::exact(name);
  const Identifier &identifier = names[exact];
  // The final pass will know the value here, but too late for an earlier use.
  needsSettling |= term.value.isUndefined() && identifier.symbol.isReferenced;
  bool isFirst = !symbols.isCurrent(identifier.symbol);
  symbols.assign(exact, term.value.isLocated() ? term.value : undefinedValue);
  if (identifier.symbol.isLabel)
    return;
  Variable &variable = variables[&identifier];
  variable.current = term;
  if (isFirst)
    variable.first = term;
  if (!isEquation)
    variable.equation = {};
  else if (variable.equation.empty() || variable.equation.drop_back() != text)
    variable.equation = names.save((text + "\n").str());
}

bool GnuAssembly::isDefined(StringRef name) {
  return symbols.isCurrent(
             symbols.entry(Name::exact(name), Use::Read).symbol) ||
         state.commons.contains(name);
}

} // namespace fanfold::assembler::gnu

// Conditional assembly. While code is skipped, only the directives marked
// Conditional are obeyed, and a nested .IF is counted but not evaluated.

#include "Dec/DecAssembly.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

using Condition = Assertion::Condition;

bool isDefinedYet(DecAssembly &as, const Symbol &symbol) {
  if (!symbol.isDefined())
    as.fixups.assumeUndefined(symbol);
  return symbol.isDefined();
}

bool readIsDefined(DecAssembly &as) {
  if (StringRef digits = as.scanner.localSymbol(); !digits.empty()) {
    const Symbol *symbol = as.symbols.findLocal(digits);
    return symbol && isDefinedYet(as, *symbol);
  }
  bool isBracketed = as.rules.looseOperands && as.scanner.consume('<');
  Name name = as.reader.expectName("a symbol");
  if (isBracketed && !as.scanner.consume('>'))
    as.reader.expected("'>'");
  if (!name)
    return false;
  const Identifier &identifier = as.symbols.entry(name, Use::Read);
  return as.symbols.isDefaultRegister(identifier) ||
         (as.rules.permanentNamesAreSymbols && identifier.instruction) ||
         isDefinedYet(as, identifier.symbol);
}

/// Symbols joined by & and !, each of which is tested by itself.
bool testDefinitions(DecAssembly &as, bool wanted) {
  bool result = readIsDefined(as) == wanted;
  for (;;) {
    if (as.scanner.consume('&'))
      result &= readIsDefined(as) == wanted;
    else if (as.scanner.consume('!'))
      result |= readIsDefined(as) == wanted;
    else
      return result;
  }
}

bool readIsBlank(DecAssembly &as) {
  return as.reader.readArgument().ltrim(" \t").empty();
}

bool readAreIdentical(DecAssembly &as) {
  StringRef first = as.reader.readArgument();
  if (!as.scanner.consume(',') && as.scanner.atEnd())
    as.reader.expected("a second argument (<> for an empty one)");
  StringRef second = as.reader.readArgument();
  return as.reader.enabled.matchCase ? first == second
                                     : first.equals_insensitive(second);
}

bool test(DecAssembly &as, const Name &name) {
  if (std::optional<Condition> condition = numericCondition(name))
    return holds(*condition, as.expressions.readAbsolute());
  switch (keywordKey(name.key)) {
  case nameKey("DF"):
    return testDefinitions(as, true);
  case nameKey("NDF"):
    return testDefinitions(as, false);
  case nameKey("B"):
    return readIsBlank(as);
  case nameKey("NB"):
    return !readIsBlank(as);
  case nameKey("IDN"):
    return readAreIdentical(as);
  case nameKey("DIF"):
    return !readAreIdentical(as);
  case nameKey("P1"):
  case nameKey("P2"):
    as.report.needSecondPass();
    return as.isFinalPass == (name.key == nameKey("P2"));
  default:
    as.report.slip(Flag::Addressing, name.spelling,
                   "expected a condition: EQ, NE, GT, GE, LT, LE, DF, NDF, B, "
                   "NB, IDN, DIF, P1 or P2");
    as.reader.skipRestOfLine();
    return false;
  }
}

bool readCondition(DecAssembly &as) {
  Name name = as.scanner.name();
  as.scanner.consume(',');
  return test(as, name);
}

/// The old forms, such as .IFEQ, have the condition in their name.
bool readJoinedCondition(DecAssembly &as) {
  const char *condition =
      as.reader.operation.spelling.begin() + StringRef(".IF").size();
  std::string name =
      StringRef(condition, as.reader.operation.spelling.end() - condition)
          .take_front(3)
          .upper();
  return test(as, {as.reader.operation.spelling, nameKey(name)});
}

template <bool (*Read)(DecAssembly &)> void openConditional(DecAssembly &as) {
  bool isLive = !as.state.isSkipping;
  bool isMet = isLive && Read(as);
  if (!isLive)
    as.reader.skipRestOfLine();
  as.listing.classify(ListOption::Conditionals);
  as.state.conditionals.push_back({as.input.blamedPlace(), isLive, isMet});
  as.state.isSkipping = !isMet;
}

const Conditional *enclosingConditional(DecAssembly &as) {
  as.listing.classify(ListOption::Conditionals);
  if (as.state.conditionals.empty()) {
    as.report.error(Flag::OutOfContext, as.reader.operation.spelling,
                    as.reader.operation.spelling + " has no .IF before it");
    return nullptr;
  }
  if (!as.state.conditionals.back().isLive)
    as.reader.skipRestOfLine();
  return &as.state.conditionals.back();
}

template <bool WhenMet, bool WhenNotMet> void subconditional(DecAssembly &as) {
  if (const Conditional *conditional = enclosingConditional(as))
    as.state.isSkipping =
        !conditional->isLive || !(conditional->isMet ? WhenMet : WhenNotMet);
}

void closeConditional(DecAssembly &as) {
  if (const Conditional *conditional = enclosingConditional(as)) {
    as.state.isSkipping = !conditional->isLive;
    as.state.conditionals.pop_back();
  }
}

void immediateConditional(DecAssembly &as) {
  as.state.hasMoreStatement = readCondition(as);
  as.scanner.consume(',');
  as.index.noteCondition(as.scanner.position());
  if (!as.state.hasMoreStatement) {
    as.listing.classify(ListOption::Conditionals);
    as.reader.skipRestOfLine();
  } else if (as.listing.isOn()) {
    as.listing.markCondition(
        as.scanner.since(as.reader.operation.spelling.begin()));
  }
}

constexpr auto always = Directive::Kind::Conditional;
constexpr auto oldForm = openConditional<readJoinedCondition>;
constexpr auto conditionalTable = std::to_array<Directive>({
    {".ENDC", "", "Ends a conditional block.", closeConditional, always},
    {".IF", "CONDITION,ARGUMENT",
     "Assembles up to .ENDC if the condition holds.",
     openConditional<readCondition>, always},
    {".IFF", "", "Assembles what follows if the block's condition failed.",
     subconditional<false, true>, always},
    {".IFT", "", "Assembles what follows if the block's condition held.",
     subconditional<true, false>, always},
    {".IFTF", "", "Assembles what follows in either case.",
     subconditional<true, true>, always},
    {".IIF", "CONDITION,ARGUMENT,STATEMENT",
     "Assembles one statement if the condition holds.", immediateConditional},
    {".IFDF", "SYMBOL", "PAL-11's .IF DF.", oldForm, always},
    {".IFEQ", "VALUE", "PAL-11's .IF EQ.", oldForm, always},
    {".IFG", "VALUE", "PAL-11's .IF G.", oldForm, always},
    {".IFGE", "VALUE", "PAL-11's .IF GE.", oldForm, always},
    {".IFGT", "VALUE", "PAL-11's .IF GT.", oldForm, always},
    {".IFL", "VALUE", "PAL-11's .IF L.", oldForm, always},
    {".IFLE", "VALUE", "PAL-11's .IF LE.", oldForm, always},
    {".IFLT", "VALUE", "PAL-11's .IF LT.", oldForm, always},
    {".IFNDF", "SYMBOL", "PAL-11's .IF NDF.", oldForm, always},
    {".IFNE", "VALUE", "PAL-11's .IF NE.", oldForm, always},
    {".IFNZ", "VALUE", "PAL-11's .IF NZ.", oldForm, always},
    {".IFZ", "VALUE", "PAL-11's .IF Z.", oldForm, always},
});

} // namespace

llvm::ArrayRef<Directive> conditionalDirectives() { return conditionalTable; }

std::optional<Condition> numericCondition(const Name &name) {
  switch (name.key) {
  case nameKey("EQ"):
  case nameKey("Z"):
    return Condition::EQ;
  case nameKey("NE"):
  case nameKey("NZ"):
    return Condition::NE;
  case nameKey("GT"):
  case nameKey("G"):
    return Condition::GT;
  case nameKey("LT"):
  case nameKey("L"):
    return Condition::LT;
  case nameKey("GE"):
    return Condition::GE;
  case nameKey("LE"):
    return Condition::LE;
  default:
    return std::nullopt;
  }
}

void skipLine(DecAssembly &as) {
  as.listing.classify(ListOption::Conditionals);
  Name name = as.scanner.operatorName();
  const Directive *directive =
      name && name.spelling.front() == '.'
          ? as.names[{name.spelling, name.key}].directive
          : nullptr;
  as.index.noteUnassembledLine(as.reader.nameSyntax());
  if (!directive || directive->kind != Directive::Kind::Conditional)
    return;
  as.reader.operation = name;
  directive->assemble(as);
  as.reader.expectEnd();
}

} // namespace fanfold::assembler

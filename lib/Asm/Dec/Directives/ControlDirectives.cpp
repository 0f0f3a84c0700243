// Directives that steer the assembly or describe the module.

#include "Dec/DecAssembly.h"

#include "Limits.h"

#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {
namespace {

struct Function {
  std::string_view name;
  bool Functions::*member = nullptr;
};

constexpr auto functions = std::to_array<Function>({
    {"ABS"},
    {"AMA", &Functions::absoluteAddressing},
    {"CDR", &Functions::cardColumns},
    {"CRF"},
    {"DBG"},
    {"FPT", &Functions::truncateFloats},
    {"GBL", &Functions::defaultGlobals},
    {"LC", &Functions::lowerCase},
    {"LCM", &Functions::matchCase},
    {"LONGNAMES", &Functions::longNames},
    {"LSB", &Functions::localBlock},
    {"MCL", &Functions::automaticMcall},
    {"PNC"},
    {"REG", &Functions::registers},
});

void setPunching(DecAssembly &as, bool on) {
  if (!on)
    as.report.needSecondPass();
  as.output.setPunching(on);
}

template <bool On> void setFunctions(DecAssembly &as) {
  as.reader.forEachName([&](const Name &name) {
    const Function *function = as.reader.findKeyword(
        llvm::ArrayRef(functions), name, "a function of .ENABL and .DSABL");
    if (!function ||
        (as.rules.ignoresRareFunctions &&
         llvm::is_contained({"CDR", "PNC", "REG"}, function->name)))
      return;
    bool wasOn = function->member &&
                 std::exchange(as.reader.enabled.*function->member, On);
    if (On && !wasOn && function->name == "LONGNAMES")
      as.symbols.assignDefinitions(as.options, true);
    if (On && function->name == "ABS")
      enterSection(as, absoluteSection);
    else if (On && function->name == "LSB")
      as.names.startLocalBlock();
    else if (function->name == "PNC")
      setPunching(as, On);
    else if (function->name == "CRF")
      as.listing.setCrossReferencing(On);
  });
}

/// The operand is always read in decimal.
void setRadix(DecAssembly &as) {
  const char *start = as.scanner.position();
  unsigned previous = std::exchange(as.expressions.radix, 10);
  Word radix = as.scanner.atEnd() ? 8 : as.expressions.readAbsolute();
  as.listing.showValue({radix});
  bool isAllowed = llvm::is_contained({2, 8, 10, 16}, radix);
  as.expressions.radix = isAllowed ? radix : previous;
  if (!isAllowed)
    as.report.error(Flag::Addressing, as.scanner.since(start),
                    "the radix is " + Twine(radix) +
                        ", but must be 2, 8, 10 or 16");
}

template <bool IsWeak> void declareGlobals(DecAssembly &as) {
  as.reader.forEachName(
      [&](const Name &name) { as.symbols.declareGlobal(name, IsWeak); });
}

void setTitle(DecAssembly &as) {
  constexpr size_t headingLength = 31;
  StringRef text = as.scanner.restOfLine().rtrim();
  StringRef name =
      text.take_while([&](char c) { return as.scanner.isNameCharacter(c); });
  if (name.empty())
    return as.reader.expected("the name of the module");
  if (!as.reader.enabled.longNames)
    name = name.take_front(significantLength);
  as.output.setTitle(name, text.take_front(headingLength));
  as.reader.skipRestOfLine();
}

void setIdent(DecAssembly &as) {
  std::vector<Word> codes = readRadix50Codes(as);
  codes.resize(significantLength);
  as.output.setIdent(unpackRadix50Name(packRadix50Codes(codes),
                                       packRadix50Codes({&codes[3], 3})));
}

void endSource(DecAssembly &as) {
  if (as.input.expansionDepth() != 0 && !as.rules.readsPastEnd) {
    as.report.error(Flag::OutOfContext, as.reader.operation.spelling,
                    ".END cannot come from a macro or repeat block; write it "
                    "in the source itself, or leave the block with .MEXIT");
    return as.reader.skipRestOfLine();
  }
  const char *start = as.scanner.position();
  Value address = as.scanner.atEnd() ? Value{1} : as.expressions.read();
  as.listing.showValue(address);
  as.reader.hasEnded = !as.rules.readsPastEnd;
  if (!as.state.end)
    as.state.end = {as.input.blamedPlace(), as.output.byteCount()};
  StringRef range = as.scanner.since(start);
  if (address.isLocated())
    as.output.module.end = {as.output.idOf(address), address.offset};
  else
    as.report.misspelling(Flag::Addressing, range,
                          "the start address must be in this module, and " +
                              range + " is not",
                          as.symbols.suggest(range));
}

void include(DecAssembly &as) {
  std::optional<std::string> path = readFileName(as, {".mac"});
  as.reader.expectEnd();
  if (path)
    as.include(*path);
}

/// A comment that runs from one character to the next like it, on any line.
void remark(DecAssembly &as) {
  char delimiter = as.scanner.peek();
  if (delimiter == '\n')
    return as.reader.expected("a character to start and end the remark");
  Place start = as.input.blamedPlace();
  StringRef text = as.scanner.restOfLine().drop_front();
  while (!text.contains(delimiter)) {
    if (!as.reader.nextLine()) {
      as.report.errorAt(start, ".REM",
                        "no second '" + Twine(delimiter) +
                            "' ends this remark");
      as.reader.hasEnded = true;
      return;
    }
    text = as.input.line().text;
  }
  as.scanner.moveTo(text.begin() + text.find(delimiter) + 1);
}

/// The text of a comment, which is the message of .ERROR, .PRINT and .ASSERT.
StringRef commentOf(const DecAssembly &as) {
  return as.scanner.peek() == ';' ? as.scanner.restOfLine().ltrim(';').trim()
                                  : "";
}

std::string readMessage(DecAssembly &as) {
  as.listing.showLocation(as.output.location());
  std::string value;
  if (!as.scanner.atEnd()) {
    Value operand = as.expressions.read();
    as.listing.showValue(operand);
    value = " (" + octal(operand.offset) + ")";
  }
  StringRef comment = commentOf(as);
  return (comment.empty() ? as.reader.operation.spelling : comment).str() +
         value;
}

void raiseError(DecAssembly &as) {
  as.report.error(Flag::Phase, as.reader.operation.spelling, readMessage(as));
}

void print(DecAssembly &as) {
  if (as.scanner.peek() == '#') {
    as.report.error(Flag::Addressing, as.reader.here(),
                    ".PRINT is a directive until a macro of that name is "
                    "fetched; write .MCALL .PRINT first");
    return as.reader.skipRestOfLine();
  }
  if (!as.scanner.atEnd() && as.rules.toleratesSlips) {
    // macro11 reads nothing here, so any text will do.
    as.report.remark(as.reader.operation.spelling, as.reader.restOfLine());
    return as.reader.skipRestOfLine();
  }
  std::string message = readMessage(as);
  as.listing.forceLine();
  as.report.remark(as.reader.operation.spelling, message);
}

/// A name is a condition only if it could not start an expression there.
Assertion::Condition readAssertedCondition(DecAssembly &as) {
  Scanner ahead = as.scanner;
  Name name = ahead.name();
  std::optional<Assertion::Condition> condition = numericCondition(name);
  bool isSymbol = condition && as.names[name].symbol.isDefined() &&
                  StringRef("+-*/&!").contains(ahead.peek());
  if (!condition || isSymbol || ahead.atEnd())
    return Assertion::Condition::NE;
  ahead.consume(',');
  as.scanner = ahead;
  return *condition;
}

/// .ASSERT [CONDITION,] EXPRESSION [,/MESSAGE/]
void assertCondition(DecAssembly &as) {
  const char *start = as.scanner.position();
  Assertion::Condition condition = readAssertedCondition(as);
  Value value = as.expressions.read();
  StringRef range = as.scanner.since(start);
  StringRef message = as.scanner.consume(',')
                          ? as.reader.readDelimited().value_or("")
                          : commentOf(as);
  if (message.empty())
    message = range;
  as.listing.showValue(value);
  if (value.isUndefined())
    return;

  if (!value.isAbsolute())
    as.emitter.assertion(condition, value, message);
  else if (!holds(condition, value.offset))
    as.report.error(Flag::Phase, range,
                    "assertion failed: " + message + " (the value is " +
                        octal(value.offset) + ")");
}

constexpr auto controlTable = std::to_array<Directive>({
    {".ASSERT", "[CONDITION,]VALUE[,/TEXT/]",
     "An error unless the condition holds.", assertCondition,
     Directive::Kind::Plain, true},
    {".DSABL", "FUNCTION,...", "Turns off functions such as GBL, LC and LSB.",
     setFunctions<false>},
    {".ENABL", "FUNCTION,...", "Turns on functions such as AMA, LSB and MCL.",
     setFunctions<true>},
    {".END", "[START]", "Ends the module, and can name the start address.",
     endSource},
    {".ERROR", "[VALUE] ;TEXT", "Reports an error.", raiseError},
    {".GLOBL", "SYMBOL,...", "Shares symbols with other modules.",
     declareGlobals<false>},
    {".IDENT", "/VERSION/", "Gives the module a version.", setIdent},
    {".INCLUDE", "/FILE/", "Assembles another file here.", include},
    {".PRINT", "[VALUE] ;TEXT", "Shows a message while assembling.", print},
    {".RADIX", "[BASE]", "Makes numbers binary, octal, decimal or hexadecimal.",
     setRadix},
    {".REM", "%TEXT%", "A comment of any number of lines.", remark},
    {".TITLE", "NAME", "Names the module.", setTitle},
    {".WEAK", "SYMBOL,...", "Shares symbols that need not be defined.",
     declareGlobals<true>},
});

} // namespace

llvm::ArrayRef<Directive> controlDirectives() { return controlTable; }

std::optional<std::string> readFileName(DecAssembly &as,
                                        llvm::ArrayRef<StringRef> extensions,
                                        bool allowFolder) {
  const char *start = as.scanner.position();
  // A letter can delimit a name, but then it ends the word too.
  StringRef word = as.reader.restOfLine().take_until(
      [](char c) { return isBlank(c) || c == ';'; });
  bool isBare =
      !word.empty() && as.scanner.isNameCharacter(word.front()) &&
      (word.front() != word.split(',').first.back() || as.rules.looseOperands);
  if (isBare && !as.rules.looseOperands) {
    if (as.report.syntaxError(word, "the name of a file needs delimiters; "
                                    "write \"" +
                                        word + "\""))
      as.report.fix(word, "\"" + word + "\"", "Put the name in quotes");
    as.reader.skipRestOfLine();
    return std::nullopt;
  }
  bool isArgument = as.rules.looseOperands &&
                    (isBare || word.starts_with("<") || word.starts_with("^"));
  StringRef spec = isArgument ? as.reader.readArgument()
                              : as.reader.readDelimited().value_or("");
  return as.findFile(spec, as.scanner.since(start), extensions, allowFolder);
}

} // namespace fanfold::assembler

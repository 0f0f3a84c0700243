// Defining and using symbols. Values survive from the first pass into the
// second, which is how a forward reference gets one. A label that then lands
// elsewhere is a phase error; one that the first pass saw in two places is
// multiply defined.

#include "Expr/Symbols.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

StringRef withDollar(StringRef digits) {
  return {digits.data(), digits.size() + 1};
}

/// An instruction's name stands for its code, unless it is a symbol or a macro
/// too: in a macro MUL, the MUL of JSR PC,MUL is another module's subroutine.
bool meansOpcode(const Identifier &identifier) {
  const Symbol &symbol = identifier.symbol;
  return identifier.instruction && !identifier.macro && !symbol.isExternal() &&
         !symbol.isAssigned;
}

} // namespace

/// Warns when only the six-character rule makes two spellings the same symbol.
void Symbols::checkSpelling(Identifier &identifier, StringRef spelling) {
  if (identifier.spelling.empty()) {
    identifier.spelling = spelling.size() > identifier.name.spelling.size()
                              ? names.save(spelling.upper())
                              : identifier.name.spelling;
    identifier.symbol.place = input.blamedPlace();
    return;
  }
  if (spelling.equals_insensitive(identifier.spelling))
    return;
  report.needSecondPass();
  if (!isFinalPass || !reportedSpellings.insert(spelling.upper()).second)
    return;
  if (report.warning(Warning::TruncatedName, spelling,
                     spelling + " and " + identifier.spelling +
                         " are one symbol, " + identifier.name.spelling +
                         ", because only six characters count; rename one, "
                         "or use --long-names"))
    report.note(identifier.symbol.place, identifier.name.spelling,
                "the symbol is also here");
}

void Symbols::reportUndefined(const Identifier &identifier, StringRef name) {
  if (*name.end() == '_' || !llvm::isASCII(*name.end()))
    return reader.expected("an operator");
  if (identifier.symbol.isAssigned) {
    if (report.error(Flag::Undefined, name,
                     name + " has no value yet, because its assignment "
                            "needs a symbol that has none; define that "
                            "symbol earlier"))
      report.note(identifier.symbol.place, name, name + " is assigned here");
    return;
  }
  SpellingSuggester spelling = suggest(identifier.name.spelling);
  if (report.misspelling(
          Flag::Undefined, name,
          name + " is not defined" +
              (spelling.best().empty()
                   ? "; define it, or name it in .GLOBL if another module does"
                   : ""),
          spelling))
    report.fixWithDeclaration(".GLOBL", name);
}

void Symbols::markReferenced(Symbol &symbol) const {
  symbol.isReferenced = true;
  if (reader.enabled.defaultGlobals && !symbol.isAssigned)
    symbol.isDefaultGlobal = true;
}

Value Symbols::undefinedSymbolValue(Identifier &identifier, StringRef name) {
  Symbol &symbol = identifier.symbol;
  if (identifier.instruction)
    report.needSecondPass();
  if (meansOpcode(identifier))
    return {identifier.instruction->value};
  markReferenced(symbol);
  if (!isFinalPass)
    return fixups.isOn() ? fixups.refer(symbol, &identifier) : symbol.value;
  if (symbol.isExternal())
    return {0, Value::Kind::External, false, declareExternal(identifier)};
  reportUndefined(identifier, name);
  return symbol.value;
}

Value Symbols::definedValue(const Symbol &symbol, StringRef name) {
  if (symbol.isMultiplyDefined &&
      report.error(Flag::DoublyDefined, name,
                   name + " has more than one definition"))
    report.note(symbol.place, name, "one is here");
  return symbol.value;
}

void Symbols::reportRedefinition(const Symbol &symbol, StringRef name) {
  if (report.error(
          Flag::Multiple, name,
          name + " is defined twice, with different values; a " +
              (symbol.isConstant ? "symbol assigned with =:" : "label") +
              " can have only one"))
    report.note(symbol.place, name.take_front(significantLength),
                "the other definition is here");
}

void Symbols::reportPhaseError(const Symbol &symbol, StringRef name) {
  // Any earlier error can have moved it, and one move displaces all the rest.
  if (report.errorCount() != 0)
    return report.flag(Flag::Phase);
  if (report.error(Flag::Phase, name,
                   name + " was at " + octal(symbol.value.offset) +
                       " in the first pass, but is at " +
                       octal(output.location()) + " in the second"))
    report.advise(name, phaseAdvice);
}

void Symbols::placeLabel(Symbol &symbol, StringRef name) {
  Value here = output.here();
  listing.showLocation(output.location());
  // A repeated first pass moves the labels of the one before it.
  bool isStale = !isFinalPass && symbol.isLabel && !isCurrent(symbol);
  noteDefinition(symbol, here);
  if (!symbol.isDefined() || isStale) {
    symbol.value = here;
    symbol.isLabel = true;
    symbol.place = input.blamedPlace();
  } else if (symbol.isLabel && symbol.value.isSameAs(here)) {
    if (symbol.isMultiplyDefined)
      report.flag(Flag::Multiple);
  } else if (!isFinalPass) {
    report.needSecondPass();
    symbol.isMultiplyDefined = true;
  } else if (symbol.isMultiplyDefined || !symbol.isLabel) {
    reportRedefinition(symbol, name);
  } else {
    reportPhaseError(symbol, name);
  }
}

void Symbols::reportRegisterName(StringRef name) {
  report.error(Flag::Register, name,
               name + " names a register; to use the name for something "
                      "else, write .DSABL REG first");
}

/// The ESD is made after the first pass, so by the second it is too late.
void Symbols::checkNotImported(const Identifier &identifier, StringRef name) {
  if (identifier.externalId != absoluteId)
    report.error(Flag::Addressing, name,
                 name + " is global, so it needs its value in the first "
                        "pass; define what it depends on earlier");
}

/// The SD that a symbol lies in, even an absolute one; none for a constant.
EsdId Symbols::segmentOf(const Symbol &symbol) const {
  return symbol.isLabel ? output.sections()[symbol.value.base].id
                        : output.idOf(symbol.value);
}

/// Like DEC's assembler, this gives a global the value that it has at the end
/// of the first pass.
void Symbols::startFinalPass() {
  isFinalPass = true;
  for (Identifier *identifier : names.all()) {
    const Symbol &symbol = identifier->symbol;
    if (symbol.isExternal())
      declareExternal(*identifier);
    else if (symbol.isGlobal)
      output.module.esd.push_back(
          {.type = EsdType::LD,
           .name = identifier->name.spelling.str(),
           .id = segmentOf(symbol),
           .value = symbol.value.offset,
           .weak = symbol.isWeak,
           .source = {symbol.place.file, symbol.place.line}});
  }
}

void Symbols::addLocals() {
  output.module.locals.reserve(names.all().size());
  for (const Identifier *identifier : names.all())
    if (const Symbol &symbol = identifier->symbol;
        symbol.isDefined() && !symbol.isGlobal && !symbol.isLocal &&
        !symbol.value.isRegister)
      output.module.locals.push_back({identifier->name.spelling.str(),
                                      segmentOf(symbol), symbol.value.offset});
}

SpellingSuggester Symbols::suggest(StringRef misspelt) const {
  if (misspelt.empty() || !report.wantsError())
    return SpellingSuggester(misspelt);
  std::string name = names.hasExactNames() ? misspelt.str() : misspelt.upper();
  if (!reader.enabled.longNames && isSymbolName(name))
    name.resize(std::min(name.size(), significantLength));
  SpellingSuggester suggester(name);
  for (const Identifier *known : names.all())
    if (known->symbol.isDefined() || known->symbol.isGlobal)
      suggester.consider(known->name.spelling);
  return suggester;
}

void Symbols::declareGlobal(const Name &name, bool isWeak) {
  Identifier &identifier = entry(name, Use::Read);
  if (name.key == dotKey || isDefaultRegister(identifier)) {
    report.error(Flag::Addressing, name.spelling,
                 name.spelling + " is not a symbol that can be global");
    return;
  }
  identifier.symbol.isGlobal = true;
  identifier.symbol.isWeak |= isWeak;
}

void Symbols::mention(const Name &name) {
  Identifier &identifier = names[name];
  if (name.key != dotKey && !isDefaultRegister(identifier) &&
      !identifier.symbol.isDefined())
    markReferenced(identifier.symbol);
}

Identifier &Symbols::entry(const Name &name, Use use) {
  Identifier &identifier = names[name];
  if (name.spelling.size() > significantLength ||
      name.spelling.size() != identifier.spelling.size())
    checkSpelling(identifier, name.spelling);
  if (!isDefaultRegister(identifier))
    noteUse(identifier, name.spelling, use);
  return identifier;
}

Value Symbols::valueOf(const Name &name, Use use) {
  if (name.key == dotKey)
    return output.here();
  Identifier &identifier = entry(name, use);
  if (isDefaultRegister(identifier))
    return {*identifier.defaultRegister, Value::Kind::Absolute, true};
  if (identifier.symbol.isDefined())
    return definedValue(identifier.symbol, name.spelling);
  return undefinedSymbolValue(identifier, name.spelling);
}

EsdId Symbols::declareExternal(Identifier &identifier) {
  if (identifier.externalId == absoluteId)
    identifier.externalId =
        output.addExternal(identifier.name.spelling, identifier.symbol.isWeak,
                           identifier.symbol.place);
  return identifier.externalId;
}

Symbol *Symbols::findLocal(StringRef digits, Use use) {
  uint32_t number = 0;
  for (char digit : digits)
    number = std::min(number * 10 + (digit - '0'), addressSpaceSize);
  if ((number != 0 || reader.rules.freeLocalSymbols) &&
      number < addressSpaceSize) {
    Symbol &symbol = names.local(static_cast<Word>(number));
    index.noteLocal(symbol, static_cast<Word>(number), withDollar(digits),
                    use == Use::Defined);
    return &symbol;
  }
  report.error(Flag::Truncation, withDollar(digits),
               "local symbols run from 1$ to 65535$");
  return nullptr;
}

Value Symbols::localValueOf(StringRef digits) {
  StringRef name = withDollar(digits);
  Symbol *symbol = findLocal(digits);
  if (symbol && symbol->isDefined())
    return definedValue(*symbol, name);
  if (symbol && fixups.isOn())
    return fixups.refer(*symbol, nullptr);
  report.error(Flag::Undefined, name,
               name + " is not defined in this block of local symbols; an "
                      "ordinary label or a change of section ends the block, "
                      "unless .ENABL LSB holds it open");
  return undefinedValue;
}

void Symbols::defineLabel(const Name &name, bool isGlobal) {
  if (!reader.enabled.localBlock)
    names.startLocalBlock();
  if (name.key == dotKey) {
    report.error(Flag::Addressing, name.spelling,
                 "the location counter cannot be a label");
    return;
  }
  Identifier &identifier = entry(name, Use::Defined);
  if (isDefaultRegister(identifier))
    return reportRegisterName(name.spelling);
  checkNotImported(identifier, name.spelling);
  identifier.symbol.isGlobal |= isGlobal;
  defineLabel(identifier, name.spelling);
}

void Symbols::defineLabel(Identifier &identifier, StringRef spelling) {
  placeLabel(identifier.symbol, spelling);
  if (!output.keepsLines())
    return;
  if (identifier.symbol.isLocal)
    recordLocalLabel(identifier.name.spelling.str());
  else if (isFinalPass)
    output.labels.push_back(
        {identifier.name.spelling, output.location(),
         static_cast<uint32_t>(output.module.lines.entries.size())});
}

void Symbols::recordLocalLabel(std::string name) {
  output.module.lines.labels.push_back({std::move(name), names.blocksStarted(),
                                        output.section().id,
                                        output.location()});
}

void Symbols::defineLocalLabel(StringRef digits) {
  Symbol *symbol = findLocal(digits, Use::Defined);
  if (!symbol)
    return;
  placeLabel(*symbol, withDollar(digits));
  while (digits.size() > 1 && digits.front() == '0')
    digits = digits.drop_front();
  if (output.keepsLines())
    recordLocalLabel(withDollar(digits).str());
}

void Symbols::assignLocal(StringRef digits, const Value &value) {
  listing.showValue(value);
  if (!reader.rules.freeLocalSymbols)
    report.syntaxError(withDollar(digits),
                       "a local symbol can only be a label; to assign a "
                       "value, choose a name that starts with a letter");
  Symbol *symbol = findLocal(digits, Use::Defined);
  if (symbol && symbol->isLabel)
    reportRedefinition(*symbol, withDollar(digits));
  else if (symbol)
    *symbol = {
        .value = value, .place = input.blamedPlace(), .isAssigned = true};
}

/// A symbol that has no place was assigned by -D. A line such as N=N+1 builds
/// on that value, but any other throws it away.
void Symbols::checkOverride(const Symbol &symbol, StringRef name,
                            const Value &value) {
  const Line &line = input.line();
  if (!symbol.value.isSameAs(value) &&
      !line.text.substr(name.end() - line.text.begin())
           .split(';')
           .first.contains_insensitive(name))
    report.warning(Warning::ReplacedDefinition, name,
                   "this replaces the value that -D gives " + name +
                       "; to make it a default, write .IIF NDF," + name +
                       " before it");
}

void Symbols::assign(const Name &name, const Value &value, bool isConstant) {
  Identifier &identifier = entry(name, Use::Defined);
  if (isDefaultRegister(identifier)) {
    listing.showValue(value);
    // PAL-11 sources define the registers themselves.
    if (value.isRegister && value.offset == identifier.defaultRegister)
      return;
    if (!reader.rules.permanentNamesAreSymbols)
      return reportRegisterName(name.spelling);
    identifier.defaultRegister.reset();
    hasRedefinedRegister = true;
    report.needSecondPass();
  }
  checkNotImported(identifier, name.spelling);
  assign(identifier, name.spelling, value, isConstant);
}

void Symbols::assign(Identifier &identifier, StringRef spelling,
                     const Value &value, bool isConstant) {
  Symbol &symbol = identifier.symbol;
  listing.showValue(value);
  if (symbol.isAssigned && symbol.place.line == 0 &&
      input.line().contains(spelling))
    checkOverride(symbol, spelling, value);
  // In a second pass, the earlier assignment would meet a fixed symbol.
  if (isConstant && symbol.isAssigned)
    report.needSecondPass();
  bool isStale = !isFinalPass && symbol.isConstant && !isCurrent(symbol);
  noteDefinition(symbol, value);
  if (symbol.isFixed() && symbol.isDefined() && !isStale) {
    if (symbol.value.isSameAs(value) || value.isUndefined())
      return;
    symbol.isMultiplyDefined = true;
    return reportRedefinition(symbol, spelling);
  }
  symbol.value = value;
  if (!symbol.isAssigned || isConstant)
    symbol.place = input.blamedPlace();
  symbol.isAssigned = true;
  symbol.isDefaultGlobal = false;
  symbol.isConstant |= isConstant;
}

void Symbols::assignDefinitions(const AssemblerOptions &options,
                                bool onlyLong) {
  for (const auto &[spelling, value] : options.definitions) {
    Name name = Scanner(spelling.c_str(), reader.nameSyntax()).name();
    bool needsLongNames = name.isLong || name.spelling.contains('_');
    if (name.spelling == spelling && (needsLongNames || !onlyLong))
      assign(name, {value});
  }
}

} // namespace fanfold::assembler

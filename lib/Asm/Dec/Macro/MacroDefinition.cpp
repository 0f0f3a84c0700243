// Defining macros and repeat blocks. A body is read from wherever the lines
// come from, up to the .ENDM or .ENDR that balances its start; DEC lets either
// of the two end any body. A repeat block is a macro without a name, called at
// once.

#include "Dec/Macro/MacroProcessor.h"

#include "Limits.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {

void MacroProcessor::checkEndLine(const Name &operation, const Macro &macro) {
  if (macro.name.empty() || scanner.atEnd())
    return reader.expectEnd();
  Name name = scanner.name();
  // A library's macro goes by the name that was asked for, which can be longer.
  if (name.key == nameKey(macro.name))
    index.noteMacro(names[name], name.spelling, false);
  else if (name)
    report.slip(Flag::Addressing, name.spelling,
                "this " + operation.spelling + " ends macro " + macro.name +
                    ", not " + name.spelling +
                    "; look for a missing .ENDM or .ENDR above");
  reader.expectEnd();
}

void MacroProcessor::storeLine(Macro &macro) {
  macro.appendDecLine(input.line(), reader.nameSyntax());
  index.noteUnassembledLine(reader.nameSyntax(), &macro);
}

/// Returns false if the text ends first.
bool MacroProcessor::readBody(Macro &macro) {
  Place start = input.blamedPlace();
  reader.expectEnd();
  for (int depth = 1;;) {
    if (!macro.name.empty() && !input.isInLibrary())
      listing.classify(ListOption::MacroDefinitions);
    if (depth == 0)
      return true;
    if (!reader.nextLine())
      break;
    Name operation = scanner.operatorName();
    depth += nestingChange(operation);
    if (depth == 0)
      checkEndLine(operation, macro);
    else
      storeLine(macro);
  }
  if (!report.isAbandoned())
    report.errorAt(start, "",
                   macro.name.empty()
                       ? Twine("this repeat block has no .ENDR")
                       : "macro " + macro.name + " has no .ENDM");
  reader.hasEnded |= !input.isInLibrary();
  return false;
}

void MacroProcessor::readParameters(Macro &macro) {
  for (scanner.consume(','); !scanner.atEnd(); scanner.consume(',')) {
    bool generatesLabel = scanner.consume('?');
    Name name = reader.expectName("the name of a parameter");
    if (!name)
      return;
    if (macro.findParameter(name))
      report.slip(Flag::Addressing, name.spelling,
                  "there is already a parameter " + names[name].name.spelling +
                      "; rename one");
    if (macro.parameters.size() == maxParameters)
      return report.abandon(name.spelling, "a macro can have at most " +
                                               Twine(maxParameters) +
                                               " parameters");
    macro.parameters.push_back({names[name].name, generatesLabel, {}});
    if (scanner.consume('='))
      macro.parameters.back().defaultValue = reader.readArgument();
  }
}

/// Reads the parameters and the body, with the cursor after the macro's name.
void MacroProcessor::define(Identifier &identifier, const Name &written) {
  index.noteMacro(identifier, written.spelling, true);
  // A second pass starts with the last definition, and fetches nothing again.
  if (identifier.wasOperator || identifier.isFetched)
    report.needSecondPass();
  auto macro = std::make_shared<Macro>();
  macro->name = identifier.name.spelling;
  listing.noteMacro(macro->name, Use::Defined);
  readParameters(*macro);
  if (readBody(*macro))
    identifier.macro = std::move(macro);
}

void MacroProcessor::defineMacro() {
  if (Name name = reader.expectName("the name of the macro"))
    return define(names[name], name);
  Macro unnamed;
  readBody(unnamed);
}

std::shared_ptr<Macro> MacroProcessor::emptyBlock() {
  for (const std::shared_ptr<Macro> &block : blocks)
    if (block.use_count() == 1) {
      block->clear();
      return block;
    }
  return blocks.emplace_back(std::make_shared<Macro>());
}

/// `arguments` has one argument for each repetition, or none.
void MacroProcessor::repeat(const Name &parameter, uint32_t count) {
  std::shared_ptr<Macro> block = emptyBlock();
  if (parameter)
    block->parameters.push_back({names[parameter].name, false, {}});
  // Reading the body can overwrite the line that starts it.
  Line caller = input.line();
  size_t column = reader.operation.spelling.begin() - caller.text.begin();
  caller.text = caller.text.copy(argumentText);
  StringRef opener =
      caller.text.substr(column, reader.operation.spelling.size());
  if (readBody(*block) && count != 0)
    startExpansion({caller, opener, std::move(block), arguments, count, count});
}

void MacroProcessor::repeatCount() {
  Word count = expressions.readAbsolute();
  listing.showValue({count});
  argumentText.Reset();
  arguments.clear();
  repeat({}, static_cast<int16_t>(count) < 0 ? 0 : count);
}

/// Reads the operands of .IRP or .IRPC. The list comes back as a line of its
/// own, which outlasts the reading of the body.
std::pair<Name, StringRef> MacroProcessor::readRepeatOperands() {
  argumentText.Reset();
  arguments.clear();
  bool isBracketed = scanner.consume('<');
  scanner.consume('?');
  Name parameter = reader.expectName("the name of a parameter");
  if (isBracketed && !scanner.consume('>'))
    reader.expected("'>'");
  if (!scanner.consume(',') && scanner.atEnd())
    reader.expected("',' and what to repeat for");
  StringRef list = reader.readArgument();
  char *copy = argumentText.Allocate<char>(list.size() + 1);
  *std::ranges::copy(list, copy).out = '\n';
  return {parameter, StringRef(copy, list.size())};
}

void MacroProcessor::repeatForArguments() {
  auto [parameter, list] = readRepeatOperands();
  Scanner statement = scanner;
  scanner.moveTo(list.begin());
  for (bool more = !list.empty(); more && arguments.size() <= input.lineLimit();
       more = (scanner.consume(',') && !reader.rules.dropsLastEmptyArgument) ||
              !scanner.atEnd())
    arguments.push_back(readArgumentOrValue());
  scanner = statement;
  repeat(parameter, static_cast<uint32_t>(arguments.size()));
}

void MacroProcessor::repeatForCharacters(const TargetText &targetText) {
  auto [parameter, list] = readRepeatOperands();
  while (!list.empty() && arguments.size() <= input.lineLimit())
    arguments.push_back(targetText.takeCharacter(list));
  repeat(parameter, static_cast<uint32_t>(arguments.size()));
}

bool MacroProcessor::fetch(const Name &name, bool isExplicit) {
  std::optional<MacroSource> source = libraries.find(name, isExplicit);
  if (!source)
    return false;
  Identifier &identifier = names[name];
  Scanner statement = scanner;
  input.pushLibrary(source->text, source->before, name.spelling);
  if (reader.nextLine()) {
    scanner.operatorName();
    define(identifier, scanner.name());
  }
  input.popFile();
  identifier.isFetched = true;
  scanner = statement;
  return identifier.macro != nullptr;
}

void MacroProcessor::callFromLibrary() {
  reader.forEachName([&](const Name &name) {
    Identifier &identifier = names[name];
    index.noteMacro(identifier, name.spelling, false);
    if (identifier.macro || fetch(name, true))
      return;
    // Both passes leave its calls out, so that no other error follows.
    identifier.isMissingMacro = true;
    missing.push_back(&identifier);
    SpellingSuggester spelling(identifier.name.spelling);
    if (report.wantsError())
      for (const std::string &known : libraries.knownNames())
        spelling.consider(known);
    if (report.misspelling(Flag::Undefined, name.spelling,
                           "no macro library has " + name.spelling, spelling))
      report.advise(
          name.spelling,
          "name its library, such as SYSMAC.SML, with -m or .LIBRARY");
  });
}

} // namespace fanfold::assembler

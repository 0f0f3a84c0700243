// The arguments of a call, and how they are matched with the parameters. An
// argument that is left out takes its default or a generated label; one that is
// written as <> or NAME= is empty.

#include "Dec/Macro/MacroProcessor.h"

#include "Limits.h"
#include "fanfold/Support/Octal.h"

#include <charconv>

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {
namespace {

/// An argument that was left out has no text at all, not even empty text.
bool isGiven(StringRef argument) { return argument.data() != nullptr; }

/// Reads `NAME=` if NAME is a parameter, and returns which.
std::optional<uint32_t> readKeyword(Scanner &scanner, const Macro &macro) {
  Scanner ahead = scanner;
  Name name = ahead.name();
  if (!name || !ahead.consume('='))
    return std::nullopt;
  std::optional<uint32_t> parameter = macro.findParameter(name);
  if (parameter)
    scanner = ahead;
  return parameter;
}

} // namespace

StringRef MacroProcessor::digitsOf(uint32_t value, unsigned radix,
                                   StringRef suffix) {
  std::array<char, 32> buffer;
  char *end = std::to_chars(buffer.begin(), buffer.end(), value, radix).ptr;
  std::transform(buffer.begin(), end, buffer.begin(), toUpper);
  end = std::ranges::copy(suffix, end).out;
  return StringRef(buffer.data(), end - buffer.data()).copy(argumentText);
}

/// Returns the number of positional arguments.
uint32_t MacroProcessor::readArguments(const Macro &macro) {
  uint32_t count = 0;
  for (bool more = !scanner.atEnd(); more;
       more = scanner.consume(',') || !scanner.atEnd()) {
    if (std::optional<uint32_t> keyword = readKeyword(scanner, macro)) {
      arguments[*keyword] = reader.readArgument();
      // A last comma adds an empty argument only if a positional one came.
      if (Scanner ahead = scanner;
          count == 0 && ahead.consume(',') && ahead.atEnd())
        scanner = ahead;
      continue;
    }
    if (count == macro.parameters.size()) {
      report.slip(Flag::Questionable, reader.here(),
                  "macro " + macro.name + " takes at most " +
                      plural(count, "argument") +
                      "; put < and > around one that holds a comma or a "
                      "blank");
      reader.skipRestOfLine();
      return count + 1;
    }
    if (!scanner.atEnd() && scanner.peek() != ',')
      arguments[count] = readArgumentOrValue();
    ++count;
  }
  return count;
}

StringRef MacroProcessor::generateLabel() {
  uint32_t first = reader.rules.firstGeneratedLabel;
  uint32_t number = generatedLabels++ % (addressSpaceSize - first);
  return digitsOf(first + number, 10, "$");
}

void MacroProcessor::supplyMissingArguments(const Macro &macro) {
  for (auto [argument, parameter] : llvm::zip(arguments, macro.parameters)) {
    if (isGiven(argument))
      continue;
    if (parameter.defaultValue)
      argument = *parameter.defaultValue;
    else if (parameter.generatesLabel)
      argument = generateLabel();
  }
}

StringRef MacroProcessor::readArgumentOrValue() {
  if (!scanner.consume('\\'))
    return reader.readArgument();
  return digitsOf(expressions.readAbsolute(), expressions.radix, "");
}

void MacroProcessor::startPass() {
  generatedLabels = 0;
  for (Identifier *identifier : std::exchange(missing, {}))
    identifier->isMissingMacro = false;
}

void MacroProcessor::call(const Identifier &identifier) {
  const Macro &macro = *identifier.macro;

  listing.classify(ListOption::MacroCalls);
  listing.noteMacro(macro.name, Use::Read);
  index.noteMacro(identifier, reader.operation.spelling, false);
  argumentText.Reset();
  arguments.assign(macro.parameters.size(), {});
  uint32_t count = readArguments(macro);
  supplyMissingArguments(macro);
  startExpansion({input.line(), reader.operation.spelling, identifier.macro,
                  arguments, count});
}

void MacroProcessor::startExpansion(const Call &call) {
  if (input.expansionDepth() == maxNesting)
    report.abandon(reader.operation.spelling,
                   "macros and repeat blocks nest deeper than the limit of " +
                       Twine(maxNesting) +
                       "; a recursion needs a condition to end it");
  else
    input.pushExpansion(call);
}

} // namespace fanfold::assembler

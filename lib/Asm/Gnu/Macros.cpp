// Macros and repeat blocks. A body names a parameter as \NAME; \() parts that
// from the text after it, and \@ counts the calls of macros. A macro's first
// argument is that count.

#include "Gnu/GnuAssembly.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler::gnu {
namespace {

struct GnuMacro : Macro {
  std::vector<bool> isRequired;
  bool takesRest = false; ///< The last parameter is :vararg.
  /// The parameters after this many are labels that LOCAL has named.
  size_t declared = 0;

  std::optional<uint32_t> find(StringRef wanted) const {
    for (uint32_t index = 0; index < parameters.size(); ++index)
      if (parameters[index].name.spelling == wanted)
        return index;
    return std::nullopt;
  }
};

constexpr uint32_t countParameter = 0;

void addParameter(GnuAssembly &as, GnuMacro &macro, StringRef name) {
  if (macro.find(name))
    as.report.error(Flag::Addressing, {},
                    "the macro has two parameters named " + name);
  else if (macro.parameters.size() > maxParameters)
    as.report.abandon({}, "the macro has more parameters than the limit of " +
                              Twine(maxParameters));
  if (as.report.isAbandoned())
    return;
  macro.parameters.push_back({Name::exact(as.names.save(name)), false, {}});
  macro.isRequired.push_back(false);
}

/// Stores a line of a body, with a slot for each mention of a parameter.
void storeLine(GnuAssembly &as, GnuMacro &macro, StringRef rest) {
  std::string text;
  llvm::SmallVector<std::pair<size_t, uint32_t>> slots;
  size_t afterBrackets = rest.size() - (rest.rfind(')') + 1);
  while (!rest.empty() && !macro.parameters.empty()) {
    bool isMarked = rest.front() == '\\' || rest.front() == '&';
    StringRef word =
        rest.drop_front(isMarked ? 1 : 0).take_while(continuesName);
    size_t size = std::max<size_t>(word.size() + (isMarked ? 1 : 0), 1);
    std::optional<uint32_t> parameter;
    if (isMarked || as.state.hasAlternateMacros)
      parameter = macro.find(word);
    if (rest.starts_with("\\@")) {
      size = 2;
      if (macro.name.empty())
        text += std::to_string(as.state.macroCalls);
      else
        slots.emplace_back(text.size(), countParameter);
    } else if (rest.starts_with("\\(") && rest.size() > afterBrackets) {
      size = rest.find(')') + 1;
      text += rest.slice(2, size - 1);
    } else if (parameter) {
      slots.emplace_back(text.size(), *parameter);
      size +=
          rest.front() != '\\' && rest.substr(size).starts_with("&") ? 1 : 0;
    } else {
      text += rest.take_front(size);
    }
    rest = rest.drop_front(size);
  }
  text += rest;
  text += '\n';
  llvm::SmallVector<Macro::Mention> mentions;
  for (auto [offset, parameter] : slots)
    mentions.push_back({StringRef(text).substr(offset, 0), parameter});
  macro.appendLine({StringRef(text).drop_back(), as.input.line().place},
                   mentions);
}

/// Reads a statement's labels, and returns the word that follows them.
StringRef readOperationName(Cursor &cursor) {
  while (true) {
    Cursor start = cursor;
    while (continuesName(cursor.peek()) ||
           StringRef("\\@()").contains(cursor.peek()))
      cursor.advance();
    if (!cursor.consume(':'))
      return (cursor = start).word();
  }
}

/// 1 for a directive that opens a body of this kind, -1 for one that closes it.
int nestingChangeOf(StringRef name, bool isMacro) {
  if (!name.starts_with("."))
    return 0;
  std::string lower = name.lower();
  if (lower == (isMacro ? ".endm" : ".endr"))
    return -1;
  return isMacro ? lower == ".macro"
                 : llvm::is_contained(
                       {".rept", ".rep", ".irp", ".irep", ".irpc", ".irepc"},
                       lower);
}

/// Reads up to the .endm or .endr, and leaves the cursor after it. Returns
/// false, after an error, if there is none.
bool readBody(GnuAssembly &as, GnuMacro &macro) {
  bool isMacro = !macro.name.empty();
  Place opening = as.input.line().place;
  std::string opener = as.reader.operation.spelling.str();
  Cursor &cursor = as.cursor;
  if (!cursor.atEnd())
    as.expected("the end of the statement");
  const char *start = cursor.position();
  for (int depth = 1;;) {
    if (!as.nextStatement()) {
      StringRef line(start, (as.state.isInComment ? cursor.position()
                                                  : cursor.restOfLine().end()) -
                                start);
      if (start != cursor.position())
        storeLine(as, macro, line);
      if (!as.nextLine())
        break;
      as.index.noteUnassembledLine(NameSyntax::Long, &macro);
      start = as.input.line().text.begin();
      if (StringRef(start, cursor.position() - start).contains("*/"))
        start = cursor.position();
    }
    StringRef name = readOperationName(cursor);
    depth += nestingChangeOf(name, isMacro);
    if (depth == 0) {
      if (StringRef before(start, name.begin() - start); !before.trim().empty())
        storeLine(as, macro, before);
      return true;
    }
    if (isMacro && depth == 1 && as.state.hasAlternateMacros &&
        name.equals_insensitive("local")) {
      for (StringRef label; !(label = cursor.word()).empty();
           cursor.consume(','))
        addParameter(as, macro, label);
      start = cursor.position();
    }
    cursor.skipStatement();
  }
  as.report.errorAt(opening, opener,
                    "this " + opener + " has no " +
                        (isMacro ? ".endm" : ".endr"));
  return false;
}

/// The value of %EXPRESSION, under .altmacro.
std::string takeEvaluated(GnuAssembly &as, StringRef &text) {
  std::string expression = (text.drop_front() + "\n").str();
  Cursor outer = std::exchange(as.cursor, Cursor(expression.data()));
  int64_t value = as.readKnownConstant();
  text = text.drop_front(
      1 + (std::exchange(as.cursor, outer).position() - expression.data()));
  return std::to_string(value);
}

/// Takes an argument, and what parts it from the next, off a squeezed text.
std::string takeArgument(GnuAssembly &as, StringRef &text) {
  std::string argument;
  size_t size = 0;
  if (text.starts_with("\"")) {
    for (size = 1; size < text.size() && text[size] != '"'; ++size)
      size += text[size] == '\\' ? 1 : 0;
    argument = as.state.hasAlternateMacros ? text.take_front(size + 1)
                                           : text.slice(1, size);
    ++size;
  } else if (as.state.hasAlternateMacros && text.starts_with("%")) {
    argument = takeEvaluated(as, text);
  } else if (as.state.hasAlternateMacros && text.starts_with("<")) {
    size = std::min(text.find('>'), text.size()) + 1;
    argument = text.slice(1, size - 1);
  } else {
    bool isQuoted = false;
    for (int depth = 0; size < text.size(); ++size) {
      char c = text[size];
      if (!isQuoted && (c == ',' || (c == ' ' && depth <= 0)))
        break;
      isQuoted ^= c == '"';
      depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    }
    argument = text.take_front(size);
  }
  text = text.substr(size).ltrim(' ');
  text.consume_front(",");
  return argument;
}

void readParameters(GnuAssembly &as, GnuMacro &macro) {
  addParameter(as, macro, "@");
  as.cursor.consume(',');
  std::string squeezed = as.cursor.squeezeStatement();
  for (StringRef text = squeezed; !text.empty() && !as.report.isAbandoned();) {
    StringRef name = text.take_while(continuesName);
    if (name.empty() || macro.takesRest) {
      as.report.error(Flag::Addressing, {},
                      macro.takesRest
                          ? "a :vararg parameter must be the last"
                          : "expected the name of a parameter, but found " +
                                text.take_front(40));
      break;
    }
    addParameter(as, macro, name);
    text = text.drop_front(name.size());
    macro.isRequired.back() = text.consume_front(":req");
    macro.takesRest = text.consume_front(":vararg");
    if (text.consume_front("="))
      macro.parameters.back().defaultValue = takeArgument(as, text);
    else if (!text.consume_front(","))
      text.consume_front(" ");
  }
  macro.declared = macro.parameters.size();
}

void defineMacro(GnuAssembly &as, int /*variant*/) {
  StringRef name = as.expectName();
  Identifier &identifier =
      as.names[Name::exact(name.empty() ? "?" : name.lower())];
  Operation &operation = as.operations[identifier.name.spelling];
  operation.macro = &identifier;
  if (identifier.macro)
    as.report.error(Flag::Multiple, name,
                    "the macro " + name +
                        " is defined already; remove it first with .purgem");
  else if (operation.directive)
    as.report.warning(Warning::IgnoredDirective, name,
                      name + " is a directive, so this macro is never called");
  as.index.noteMacro(identifier, name, true);
  as.listing.noteMacro(identifier.name.spelling, Use::Defined);
  auto macro = std::make_shared<GnuMacro>();
  macro->name = identifier.name.spelling;
  readParameters(as, *macro);
  if (readBody(as, *macro))
    identifier.macro = std::move(macro);
}

void purgeMacro(GnuAssembly &as, int /*variant*/) {
  do {
    const Operation *operation = as.findOperation(as.expectName());
    if (operation && operation->macro)
      operation->macro->macro = nullptr;
  } while (as.cursor.consume(','));
}

void expand(GnuAssembly &as, Call call, llvm::ArrayRef<std::string> arguments) {
  std::vector<StringRef> texts(arguments.begin(), arguments.end());
  call.arguments = texts;
  as.deferRestOfLine();
  if (as.input.expansionDepth() >= maxNesting)
    as.report.abandon(
        call.opener, "macros and repeat blocks nest deeper than the limit of " +
                         Twine(maxNesting) +
                         "; a recursion needs a condition to end it");
  else
    as.input.pushExpansion(call);
}

enum Repetition : uint8_t { ByCount, ByArgument, ByCharacter };

void repeat(GnuAssembly &as, int kind) {
  // Reading the body can overwrite the current line.
  Line opening = as.input.line();
  std::string text = (opening.text + "\n").str();
  StringRef name = as.reader.operation.spelling;
  StringRef opener =
      StringRef(text).substr(name.begin() - opening.text.begin(), name.size());
  opening.text = StringRef(text).drop_back();

  auto body = std::make_shared<GnuMacro>();
  std::vector<std::string> arguments;
  int64_t count = 0;
  if (kind == ByCount) {
    count = as.readKnownConstant();
    if (count < 0)
      as.report.error(Flag::Addressing, name, "the count is negative");
  } else {
    addParameter(as, *body, as.expectName());
    as.cursor.consume(',');
    std::string squeezed = as.cursor.squeezeStatement();
    for (StringRef rest = squeezed; !rest.empty();)
      if (std::string argument = takeArgument(as, rest); kind == ByArgument)
        arguments.push_back(argument);
      else
        for (char c : argument)
          arguments.emplace_back(1, c);
    arguments.resize(std::max<size_t>(arguments.size(), 1));
    count = static_cast<int64_t>(arguments.size());
  }
  if (readBody(as, *body) && count > 0)
    expand(as,
           {opening,
            opener,
            body,
            {},
            0,
            static_cast<uint32_t>(std::min<int64_t>(count, UINT32_MAX))},
           arguments);
}

void strayEnd(GnuAssembly &as, int /*variant*/) {
  StringRef name = as.reader.operation.spelling;
  as.report.warning(Warning::IgnoredDirective, name,
                    name + " has nothing to end");
}

/// Leaves the innermost macro or repeat block, and the conditionals in it. The
/// rest of a line that was put off is no such block; it has no opener.
void exitMacro(GnuAssembly &as, int variant) {
  size_t depth = as.input.depth();
  while (depth != 0 && (!as.input.frame(depth - 1).isExpansion() ||
                        as.input.frame(depth - 1).opener.empty()))
    --depth;
  if (depth == 0)
    return strayEnd(as, variant);
  if (depth == as.input.depth())
    as.input.stopRepeating();
  as.state.exitDepth = depth;
  std::erase_if(as.state.conditionals, [&](const OpenConditional &open) {
    return open.depth >= depth;
  });
  as.cursor = {};
}

void alternateMacros(GnuAssembly &as, int isOn) {
  as.state.hasAlternateMacros = isOn != 0;
}

/// Puts the call's arguments in the order of the macro's parameters.
void readArguments(GnuAssembly &as, const GnuMacro &macro,
                   std::vector<std::string> &arguments) {
  std::string squeezed = as.cursor.squeezeStatement();
  size_t next = countParameter + 1;
  for (StringRef text = squeezed; !text.empty();) {
    StringRef keyword = text.take_while(continuesName);
    StringRef after = text.drop_front(keyword.size());
    bool isNamed =
        !keyword.empty() && after.starts_with("=") && !after.starts_with("==");
    size_t index =
        isNamed ? macro.find(keyword).value_or(macro.declared) : next++;
    if (index >= macro.declared) {
      as.report.error(
          Flag::Addressing, as.reader.operation.spelling,
          "the macro " + macro.name +
              (isNamed ? " has no parameter " + keyword
                       : " takes only " +
                             Twine(plural(macro.declared - 1, "argument"))));
      return;
    }
    if (isNamed)
      text = after.drop_front();
    arguments[index] = macro.takesRest && index + 1 == macro.declared
                           ? std::exchange(text, {}).str()
                           : takeArgument(as, text);
  }
}

// clang-format off
constexpr auto macroTable = std::to_array<GnuDirective>({
    {".macro", defineMacro, 0, {}, "name [parameter[:req|:vararg][=default]], ...", "Defines a macro, up to .endm."},
    {".endm", strayEnd, 0, {}, "", "Ends a macro's definition."},
    {".exitm", exitMacro, 0, {}, "", "Leaves a macro or a repeat block early."},
    {".mexit", exitMacro, 0, {}, "", "Leaves a macro or a repeat block early."},
    {".purgem", purgeMacro, 0, {}, "name", "Removes a macro."},
    {".altmacro", alternateMacros, 1, {}, "", "Allows LOCAL, %value, <text>, and parameters without a backslash."},
    {".noaltmacro", alternateMacros, 0, {}, "", "Undoes .altmacro."},
    {".rept", repeat, ByCount, {}, "count", "Repeats the lines up to .endr."},
    {".rep", repeat, ByCount, {}, "count", "Repeats the lines up to .endr."},
    {".irp", repeat, ByArgument, {}, "name, argument, ...", "Repeats the lines up to .endr for each argument."},
    {".irep", repeat, ByArgument, {}, "name, argument, ...", "Repeats the lines up to .endr for each argument."},
    {".irpc", repeat, ByCharacter, {}, "name, text", "Repeats the lines up to .endr for each character."},
    {".irepc", repeat, ByCharacter, {}, "name, text", "Repeats the lines up to .endr for each character."},
    {".endr", strayEnd, 0, {}, "", "Ends a repeat block."},
});
// clang-format on

} // namespace

llvm::ArrayRef<GnuDirective> macroDirectives() { return macroTable; }

void GnuAssembly::callMacro(const Identifier &identifier) {
  const auto &macro = static_cast<const GnuMacro &>(*identifier.macro);
  StringRef name = reader.operation.spelling;
  listing.showLocation(output.location());
  listing.noteMacro(macro.name, Use::Read);
  index.noteMacro(identifier, name, false);
  std::vector<std::string> arguments(macro.parameters.size());
  arguments[countParameter] = std::to_string(state.macroCalls++);
  readArguments(*this, macro, arguments);
  for (auto [number, argument] : llvm::enumerate(arguments)) {
    const Parameter &parameter = macro.parameters[number];
    if (number >= macro.declared)
      argument = "LL_" + std::to_string(++state.generatedLabels);
    else if (argument.empty())
      argument = parameter.defaultValue.value_or("");
    if (argument.empty() && macro.isRequired[number])
      report.error(Flag::Addressing, name,
                   "the macro " + name + " needs an argument for " +
                       parameter.name.spelling);
  }
  expand(*this, {input.line(), name, identifier.macro}, arguments);
}

void GnuAssembly::deferRestOfLine() {
  if (!cursor.atEnd())
    expected("the end of the statement");
  const Line &line = input.line();
  if (cursor.peek() == ';' || cursor.atOpenComment()) {
    auto rest = std::make_shared<Macro>();
    rest->appendLine({cursor.restOfLine(), line.place}, {});
    input.pushExpansion({line, line.text.take_front(0), rest});
  }
  cursor = {};
}

} // namespace fanfold::assembler::gnu

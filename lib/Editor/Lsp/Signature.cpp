// The parameters of the macro whose call is being typed, and which of them the
// cursor is at.

#include "Features.h"

#include "fanfold/Editor/Framing.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

/// A comma or blanks part arguments, except inside <...>. The last may be
/// empty, as it is still to be typed. There are none once a comment has begun.
std::vector<std::string> splitArguments(StringRef text) {
  std::vector<std::string> arguments(1);
  unsigned depth = 0;
  bool followsBlank = false;
  for (char c : text.ltrim()) {
    if (depth == 0 && c == ';')
      return {};
    if (depth == 0 && llvm::isSpace(c)) {
      followsBlank = !arguments.back().empty();
      continue;
    }
    bool isComma = depth == 0 && c == ',';
    if (std::exchange(followsBlank, false) || isComma)
      arguments.emplace_back();
    depth += c == '<' ? 1 : c == '>' && depth != 0 ? -1 : 0;
    if (!isComma)
      arguments.back() += c;
  }
  return arguments;
}

/// What follows the macro's name in its .MACRO line.
std::optional<std::string> parametersOf(const Unit &unit, StringRef word) {
  StringRef counted =
      unit.index.hasLongNames ? word : word.take_front(significantLength);
  for (auto [index, name] : llvm::enumerate(unit.index.names)) {
    if (name.kind != Unit::Name::Kind::Macro ||
        !counted.equals_insensitive(name.name))
      continue;
    for (const Unit::Span &place : unit.definitionsOf(index)) {
      Unit::Span line = unit.statementSpan(place.file, place.line);
      StringRef text =
          unit.lineText(line.file, line.line).substr(line.column, line.length);
      return splitOperator(splitOperator(text).second)
          .second.ltrim(", \t")
          .str();
    }
  }
  return std::nullopt;
}

std::size_t activeParameter(llvm::ArrayRef<std::string> parameters,
                            llvm::ArrayRef<std::string> arguments) {
  auto keywordOf = [&](StringRef argument) {
    return llvm::find_if(parameters, [&](StringRef parameter) {
      return argument.contains('=') &&
             parameter.ltrim('?').split('=').first.equals_insensitive(
                 argument.split('=').first);
    });
  };
  if (const auto *named = keywordOf(arguments.back());
      named != parameters.end())
    return named - parameters.begin();
  return llvm::count_if(arguments.drop_back(), [&](StringRef argument) {
    return keywordOf(argument) == parameters.end();
  });
}

} // namespace

json::Value signatureHelp(const Cursor &cursor) {
  auto [word, typed] = splitOperator(cursor.text().take_front(cursor.byte));
  std::vector<std::string> arguments = splitArguments(typed);
  if (typed.empty() || arguments.empty() || !isSymbolName(word))
    return nullptr;
  std::optional<std::string> text = parametersOf(cursor.unit, word);
  if (!text && !findInstruction(word))
    text = parametersOf(cursor.project.fetchMacro(word), word);
  if (!text || text->empty())
    return nullptr;
  std::vector<std::string> parameters = splitArguments(toUtf8(*text));
  std::string label = word.str();
  json::Array spans;
  for (const std::string &parameter : parameters) {
    label += spans.empty() ? " " : ", ";
    std::uint32_t begin = utf16Length(label);
    label += parameter;
    spans.push_back(json::Object{{"label", {begin, utf16Length(label)}}});
  }
  return json::Object{
      {"signatures", json::Array{json::Object{
                         {"label", label}, {"parameters", std::move(spans)}}}},
      {"activeSignature", 0},
      {"activeParameter", activeParameter(parameters, arguments)}};
}

} // namespace fanfold::lsp

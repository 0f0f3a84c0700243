// A unit is assembled as by ff-as, but with lower limits on expansion: a
// recursion that is still being typed must not hold the editor up.

#include "Unit.h"

#include "fanfold/Driver/Assemble.h"
#include "fanfold/Driver/InMemoryFiles.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

constexpr std::size_t maxExpandedLines = 500'000;
constexpr std::size_t maxExpandedBytes = std::size_t{32} << 20;

} // namespace

std::string normalPath(StringRef path) {
  llvm::SmallString<128> result(path);
  llvm::sys::path::remove_dots(result, true);
  return std::string(result);
}

std::pair<StringRef, StringRef> splitOperator(StringRef statement) {
  while (true) {
    statement = statement.ltrim();
    StringRef word = statement.take_while(isNameCharacter);
    StringRef rest = statement.drop_front(word.size());
    if (word.empty() || !rest.ltrim().starts_with(":"))
      return {word, rest};
    statement = rest.ltrim().ltrim(':');
  }
}

Unit::Unit(llvm::ArrayRef<InputFile> sources, AssemblerOptions options,
           const Context &context)
    : path(normalPath(sources.front().name)), model(options.model),
      documents(context.documents) {
  options.index = true;
  options.maxExpandedLines = maxExpandedLines;
  options.maxExpandedBytes = maxExpandedBytes;
  DiagnosticList messages;
  Diagnostics diags(messages);
  diags.options = context.diagnostics;
  InMemoryFiles files(context.documents.files(), context.runtimeDirectory,
                      diags);
  Environment env{files, diags, llvm::nulls()};
  std::vector<InputFile> named = sources.vec();
  named.front().name = path;
  AssemblerResult result = assembleSources(env, named, options);

  diagnostics = std::move(messages.all);
  hasErrors = !result.module;
  module = std::move(hasErrors ? result.faultyModule : result.module)
               .value_or(Module());
  index = std::move(result.index);
  if (index.files.empty())
    index.files.push_back({path, ""});
  for (SourceIndex::File &file : index.files) {
    llvm::SmallString<128> name(file.name);
    (void)files.fileSystem().makeAbsolute(name);
    file.name = normalPath(name);
  }
  for (const InputFile &source : named)
    result.dependencies.push_back(source.name.str());
  for (const std::string &file : result.dependencies)
    stamps[file] = context.documents.stampOf(file);
}

Module Unit::moduleToLink() const {
  if (!hasErrors)
    return module;
  Module outline;
  outline.name = module.name;
  outline.esd = module.esd;
  outline.lines.files = module.lines.files;
  return outline;
}

std::optional<std::uint32_t> Unit::findFile(StringRef file) const {
  auto found = std::ranges::find(index.files, file, &SourceIndex::File::name);
  if (found == index.files.end())
    return std::nullopt;
  return found - index.files.begin();
}

const std::vector<std::uint32_t> &Unit::lineStarts(std::uint32_t file) const {
  auto [entry, isNew] = lineTables.try_emplace(file);
  const std::string &text = index.files[file].text;
  for (std::size_t at = 0; isNew && at < text.size();
       at = text.find('\n', at) + 1)
    entry->second.push_back(static_cast<std::uint32_t>(at));
  return entry->second;
}

StringRef Unit::lineText(std::uint32_t file, std::uint32_t line) const {
  if (line == 0 || line > lineCount(file))
    return "";
  return StringRef(index.files[file].text)
      .substr(lineStarts(file)[line - 1])
      .split('\n')
      .first;
}

const PositionMap &Unit::positionMap(std::uint32_t file) const {
  auto found = positionMaps.find(file);
  if (found != positionMaps.end())
    return found->second;
  const auto &[name, text] = index.files[file];
  return positionMaps
      .try_emplace(file, text, documents.shownText(name).value_or(text))
      .first->second;
}

Range Unit::rangeOf(const Span &span) const {
  std::uint32_t line = std::max(span.line, 1U);
  StringRef text = lineText(span.file, line);
  std::size_t start = line <= lineCount(span.file)
                          ? lineStarts(span.file)[line - 1]
                          : index.files[span.file].text.size();
  std::size_t column = std::min<std::size_t>(span.column, text.size());
  StringRef covered = text.substr(column, span.length);
  const PositionMap &map = positionMap(span.file);
  Position begin = map.positionOf(start + column);
  // The character after the last may lie beyond something that was dropped.
  Position last = map.positionOf(start + column +
                                 std::max<std::size_t>(covered.size(), 1) - 1);
  std::uint32_t end = begin.character + utf16Length(covered);
  if (!covered.empty() && last.line == begin.line)
    end = std::max(end, last.character + 1);
  return {pathOf(span), begin.line, begin.character, end};
}

Unit::Span Unit::spanAt(std::uint32_t file, Position position) const {
  auto offset =
      static_cast<std::uint32_t>(positionMap(file).offsetOf(position));
  const std::vector<std::uint32_t> &starts = lineStarts(file);
  if (offset >= index.files[file].text.size())
    return {file, lineCount(file) + 1, 0, 0};
  auto next = std::ranges::upper_bound(starts, offset);
  return {file, static_cast<std::uint32_t>(next - starts.begin()),
          offset - next[-1], 0};
}

Unit::Span Unit::statementSpan(std::uint32_t file, std::uint32_t line) const {
  StringRef text = lineText(file, line);
  StringRef statement = text.split(';').first.trim();
  return {file, line,
          static_cast<std::uint32_t>(statement.begin() - text.begin()),
          static_cast<std::uint32_t>(statement.size())};
}

llvm::ArrayRef<Unit::Occurrence>
Unit::occurrencesIn(std::uint32_t file, std::uint32_t firstLine,
                    std::uint32_t lastLine) const {
  auto place = [](const Occurrence &at) {
    return std::pair(at.span.file, at.span.line);
  };
  llvm::ArrayRef all(index.occurrences);
  const auto *first =
      std::ranges::lower_bound(all, std::pair(file, firstLine), {}, place);
  return {first, std::ranges::upper_bound(
                     first, all.end(), std::pair(file, lastLine), {}, place)};
}

std::vector<Unit::Span> Unit::definitionsOf(std::uint32_t name) const {
  std::vector<Span> spans;
  for (const Occurrence &occurrence : index.occurrences)
    if (occurrence.name == name && occurrence.isDefinition)
      spans.push_back(occurrence.span);
  if (const Span &origin = index.names[name].origin;
      spans.empty() && origin.line != 0)
    spans.push_back(statementSpan(origin.file, origin.line));
  return spans;
}

} // namespace fanfold::lsp

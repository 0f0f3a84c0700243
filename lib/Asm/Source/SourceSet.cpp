// The reader in Support gives an editor's lines. To MACRO-11 a form feed ends a
// line too, except that inside a comment it means nothing here.

#include "Source/SourceSet.h"

#include "fanfold/Support/SourceText.h"

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

constexpr char rubout = 0177;

std::string breakAtFormFeeds(StringRef text) {
  std::string result;
  for (size_t at; (at = text.find('\f')) != StringRef::npos;) {
    result += text.take_front(at);
    bool inComment =
        StringRef(result).substr(result.rfind('\n') + 1).contains(';');
    size_t end = inComment ? text.find('\n', at) : at + 1;
    result += inComment ? text.slice(at, end) : "\n\f";
    text = text.drop_front(end);
  }
  return result += text;
}

} // namespace

uint32_t SourceSet::add(std::string name, StringRef bytes) {
  SourceFile &file = files.emplace_back(SourceFile{std::move(name), {}});
  file.text = file.editorText = readSourceText(bytes, file.storage[0]);
  if (isPalSource(file.name) && file.text.contains(rubout)) {
    file.storage[0] = file.text.str();
    std::erase(file.storage[0], rubout);
    file.text = file.editorText = file.storage[0];
  }
  if (file.text.contains('\f'))
    file.text = file.storage[1] = breakAtFormFeeds(file.text);
  return static_cast<uint32_t>(files.size() - 1);
}

std::vector<std::string> SourceSet::names() const {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const SourceFile &file : files)
    names.push_back(file.name);
  return names;
}

StringRef SourceSet::lineAt(Place place) {
  SourceFile &file = files[place.file];
  StringRef text = file.editorText;
  if (file.lineStarts.empty())
    for (size_t at = 0; at < text.size(); at = text.find('\n', at) + 1)
      file.lineStarts.push_back(static_cast<uint32_t>(at));
  if (place.line == 0 || place.line > file.lineStarts.size())
    return {"\n", 0};
  return text.substr(file.lineStarts[place.line - 1]).split('\n').first;
}

uint32_t SourceSet::columnAfterFormFeed(const Line &line) {
  return static_cast<uint32_t>(
      lineAt(line.place).find_insensitive('\f' + line.text.str()) + 1);
}

} // namespace fanfold::assembler

#include "fanfold/Editor/Uri.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace fanfold {
namespace {

std::string percentEncoded(StringRef text, StringRef kept) {
  std::string result;
  for (char c : text)
    if (llvm::isAlnum(c) || kept.contains(c))
      result += c;
    else
      result += '%' + llvm::toHex(StringRef(&c, 1));
  return result;
}

std::string percentDecoded(StringRef text) {
  std::string result;
  for (; !text.empty(); text = text.drop_front()) {
    std::uint8_t byte = text.front();
    if (byte == '%' && text.size() > 2 &&
        llvm::tryGetHexFromNibbles(text[1], text[2], byte))
      text = text.drop_front(2);
    result += static_cast<char>(byte);
  }
  return result;
}

} // namespace

std::string pathOfUri(StringRef uri) {
  if (!uri.consume_front("file:"))
    return "/<unsaved " + percentEncoded(uri, "-") + ">/untitled.mac";
  if (uri.consume_front("//"))
    uri = uri.substr(uri.find('/'));
  llvm::SmallString<128> path(percentDecoded(uri));
  if (!path.starts_with("/"))
    path.insert(path.begin(), '/');
  llvm::sys::path::remove_dots(path, true);
  return std::string(path);
}

std::string uriOfPath(StringRef path) {
  return "file://" + percentEncoded(path, "/-._~");
}

} // namespace fanfold

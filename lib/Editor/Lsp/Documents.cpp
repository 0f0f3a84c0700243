// A buffer's revision serves as its time of modification, so one test tells
// whether a buffer or a saved file has changed.

#include "Documents.h"

#include "PositionMap.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

/// The protocol ends a line at LF, CRLF or CR.
std::size_t offsetOf(StringRef text, Position position) {
  StringRef rest = text;
  for (std::uint32_t line = 0; line < position.line && !rest.empty(); ++line) {
    rest = rest.substr(rest.find_first_of("\r\n"));
    rest = rest.substr(rest.starts_with("\r\n") ? 2 : 1);
  }
  return text.size() - rest.size() +
         byteOfColumn(rest.substr(0, rest.find_first_of("\r\n")),
                      position.character);
}

void splice(std::string &text, Position start, Position end,
            StringRef inserted) {
  std::size_t first = offsetOf(text, start);
  text.replace(first, std::max(offsetOf(text, end), first) - first, inserted);
}

void applyChange(std::string &text, const json::Object &change) {
  std::optional<StringRef> inserted = change.getString("text");
  const json::Object *range = change.getObject("range");
  if (inserted && !range)
    text = *inserted;
  if (!inserted || !range)
    return;
  std::optional<Position> start = readPosition(range->getObject("start"));
  std::optional<Position> end = readPosition(range->getObject("end"));
  if (start && end)
    splice(text, *start, *end, *inserted);
}

} // namespace

void Documents::open(StringRef uri, StringRef text, std::int64_t version) {
  overlay = nullptr;
  documents[pathOfUri(uri)] = {uri.str(), text.str(), version, ++revisions};
}

void Documents::change(StringRef uri, const json::Array &changes,
                       std::int64_t version) {
  auto found = documents.find(pathOfUri(uri));
  if (found == documents.end())
    return;
  overlay = nullptr;
  for (const json::Value &change : changes)
    if (const json::Object *object = change.getAsObject())
      applyChange(found->second.text, *object);
  found->second.version = version;
  found->second.revision = ++revisions;
}

void Documents::replace(const Range &range, StringRef text) {
  overlay = nullptr;
  Document &document = documents.at(range.path);
  splice(document.text, {range.line, range.begin}, {range.line, range.end},
         text);
  document.revision = ++revisions;
}

std::optional<std::string> Documents::shownText(const std::string &path) const {
  if (auto found = documents.find(path); found != documents.end())
    return found->second.text;
  auto buffer = saved->getBufferForFile(path);
  return buffer ? std::optional(decodeAsEditor((*buffer)->getBuffer()))
                : std::nullopt;
}

void Documents::close(StringRef uri) {
  overlay = nullptr;
  documents.erase(pathOfUri(uri));
}

std::string Documents::uriOf(const std::string &path) const {
  auto found = documents.find(path);
  return found == documents.end() ? uriOfPath(path) : found->second.uri;
}

json::Object Documents::location(const Range &range) const {
  return json::Object{{"uri", uriOf(range.path)}, {"range", range.toJson()}};
}

llvm::vfs::FileSystem &Documents::files() {
  if (overlay)
    return *overlay;
  auto buffers = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const auto &[path, document] : documents)
    buffers->addFile(path, document.revision,
                     llvm::MemoryBuffer::getMemBuffer(document.text, path));
  overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(saved);
  overlay->pushOverlay(buffers);
  return *overlay;
}

Stamp Documents::stampOf(const std::string &path) {
  llvm::ErrorOr<llvm::vfs::Status> status = files().status(path);
  return status ? Stamp(status->getLastModificationTime(), status->getSize())
                : Stamp();
}

bool Documents::areCurrent(const Stamps &stamps) {
  return llvm::all_of(stamps, [&](const auto &entry) {
    return stampOf(entry.first) == entry.second;
  });
}

} // namespace fanfold::lsp

// A folder's text has bare line feeds, and RT-11's has CR LF. A program reads
// the second form, and only what it changes goes back into the first.

#include "fanfold/Rt11/FolderDisk.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

/// Bell, backspace, tab, LF, VT, form feed, CR, Ctrl-Z and escape occur in
/// text.
bool isTextByte(Byte byte) {
  return byte >= ' '
             ? byte != 0177
             : (byte >= '\a' && byte <= '\r') || byte == 032 || byte == 033;
}

} // namespace

/// A file of whole blocks that has a CR may be just as RT-11 left it.
Bytes withRt11LineEnds(Bytes host) {
  if (!llvm::all_of(host, isTextByte) ||
      (host.size() % diskBlockSize == 0 && llvm::is_contained(host, '\r')))
    return host;
  Bytes text;
  text.reserve(host.size() + host.size() / 16);
  for (const Byte byte : host) {
    if (byte == '\n' && (text.empty() || text.back() != '\r'))
      text.push_back('\r');
    text.push_back(byte);
  }
  // Programs that read lines lose a last one that has no end.
  if (text.size() != host.size() && text.back() != '\n' && text.back() != '\f')
    text.insert(text.end(), {'\r', '\n'});
  return text;
}

Bytes withChanges(const FileContents &before, ByteView after) {
  const Bytes &stored = *before.stored;
  const Bytes &seen = *before.blocks;
  if (before.stored == before.blocks)
    return after.vec();
  Bytes result;
  result.reserve(after.size());
  std::size_t at = 0;
  for (std::size_t index = 0; index < stored.size() && at < seen.size(); ++at) {
    const bool wasAdded = seen[at] != stored[index];
    index += wasAdded ? 0 : 1;
    if (!wasAdded || after[at] != seen[at])
      result.push_back(after[at]);
  }
  // The rest is padding, which counts only as far as the program has used it.
  std::size_t end = after.size();
  while (end > at && end <= seen.size() && after[end - 1] == seen[end - 1])
    --end;
  llvm::append_range(result, after.slice(at, end - at));

  // A zero byte keeps a file from being taken for text. Text that has become
  // shorter must therefore lose its zeros, and a file that has come to look
  // like text needs one.
  const bool isText = !std::equal(stored.begin(), stored.end(), seen.begin());
  const auto last = llvm::find_if(llvm::reverse(result), std::identity());
  if (isText && last != result.rend() && *last == '\n' &&
      static_cast<std::size_t>(last - result.rbegin()) < diskBlockSize)
    result.erase(last.base(), result.end());
  else if (withRt11LineEnds(stored) == stored &&
           withRt11LineEnds(result) != result && !isText)
    return after.vec();
  return result;
}

} // namespace fanfold

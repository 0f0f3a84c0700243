// The command that searches memory for words, bytes or text.

#include "Commands/DebugSession.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

constexpr unsigned matchesShown = 100;

/// Splits at the commas that are not in quotes.
std::vector<llvm::StringRef> splitItems(llvm::StringRef text) {
  std::vector<llvm::StringRef> items;
  for (text = text.trim(); !text.empty();) {
    std::size_t skip = text.starts_with("'") ? 2 : 0;
    if (text.starts_with("\""))
      skip = text.find('"', 1);
    if (skip == llvm::StringRef::npos)
      throw DebugError("expected a closing double quote");
    llvm::StringRef item = text.take_front(text.find(',', skip));
    items.push_back(item.trim());
    text = text.substr(item.size() + 1).trim();
  }
  return items;
}

struct Pattern {
  Bytes bytes;
  bool isWords = true; ///< Such a pattern is sought at even addresses only.
};

Pattern parsePattern(const DebugSession &session,
                     llvm::ArrayRef<llvm::StringRef> values, bool isByte) {
  Pattern pattern{{}, !isByte};
  for (llvm::StringRef value : values) {
    if (value.starts_with("\"") && value.ends_with("\"")) {
      llvm::append_range(pattern.bytes, value.drop_front().drop_back());
      pattern.isWords = false;
      continue;
    }
    const Word word = session.evaluate(value);
    pattern.bytes.push_back(static_cast<Byte>(word));
    if (!isByte)
      pattern.bytes.push_back(static_cast<Byte>(word >> 8));
  }
  if (pattern.bytes.empty())
    throw DebugError("the text to find is empty");
  return pattern;
}

bool isAt(const Processor &processor, std::uint32_t address, ByteView bytes) {
  return llvm::all_of(bytes, [&](Byte byte) {
    const std::optional<Word> word = processor.peek(address);
    return word && static_cast<Byte>(*word >> (address++ % 2 * 8)) == byte;
  });
}

} // namespace

void findInMemoryCommand(DebugSession &session, llvm::StringRef text) {
  const bool isByte = text.consume_front_insensitive("/b");
  std::vector<llvm::StringRef> items = splitItems(text);
  if (items.empty() || items.size() == 2)
    throw DebugError("expected 'find FROM, TO, VALUE' or 'find VALUE'");
  std::uint32_t from = 0;
  std::uint32_t end = ioPage;
  if (items.size() > 1) {
    from = residentAddress(session.program, parseAddress(session, items[0]));
    end = std::min<std::uint32_t>(parseEnd(session, from, items[1]),
                                  addressSpaceSize);
    items.erase(items.begin(), items.begin() + 2);
  }
  const Pattern pattern = parsePattern(session, items, isByte);
  unsigned count = 0;
  for (std::uint32_t at = from; at + pattern.bytes.size() <= end; ++at)
    if ((at % 2 == 0 || !pattern.isWords) &&
        isAt(session.processor, at, pattern.bytes) && ++count <= matchesShown)
      session.out << session.program.describe(at) << '\n';
  if (count == 0)
    session.out << "Not found.\n";
  else
    session.out << "Found at " << plural(count, "place")
                << (count > matchesShown ? ", of which these are the first.\n"
                                         : ".\n");
}

} // namespace fanfold

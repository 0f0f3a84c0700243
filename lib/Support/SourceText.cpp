// Three steps, each of which leaves alone a file that does not need it: decode
// the characters, mend the ends of lines, and replace no-break spaces.

#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"

#include <bit>
#include <functional>

using llvm::StringRef;

namespace fanfold {
namespace {

constexpr char controlZ = 032;
constexpr char rubout = 0177;
constexpr char latin1NoBreakSpace = '\240';
/// The punctuation that seldom does anything but open a string.
constexpr std::string_view delimiters = "/\"'<|\\!%&*~?`";

bool isAscii(StringRef text) {
  // Eight bytes at a time, as every source comes this way.
  std::uint64_t bits = 0;
  std::size_t at = 0;
  for (std::size_t size = text.size(); at + sizeof bits <= size;
       at += sizeof bits)
    bits |= llvm::support::endian::read64le(text.data() + at);
  for (unsigned char byte : text.substr(at).bytes())
    bits |= byte;
  return (bits & 0x8080808080808080) == 0;
}

/// Whether the text is ASCII with no control character but tab and line feed,
/// as most sources are. The compiler makes vector code of the inner loop.
bool isOrdinary(StringRef text) {
  constexpr std::size_t blockSize = 256;
  auto isOdd = [](signed char c) -> std::uint8_t {
    return static_cast<int>(c < ' ') & static_cast<int>(c != '\t') &
           static_cast<int>(c != '\n');
  };
  for (; text.size() >= blockSize; text = text.drop_front(blockSize)) {
    std::uint8_t found = 0;
    for (std::size_t at = 0; at < blockSize; ++at)
      found |= isOdd(static_cast<signed char>(text.data()[at]));
    if (found != 0)
      return false;
  }
  return llvm::none_of(text, isOdd);
}

/// Whether the eighth bit is even, odd or mark parity. A few frames may have
/// been misread, but not those that end lines.
bool hasParity(StringRef bytes) {
  auto isEven = [](unsigned char byte) { return std::popcount(byte) % 2 == 0; };
  std::size_t punched = bytes.size() - bytes.count('\0');
  auto holds = [&](auto rule, StringRef lineEnds) {
    std::size_t count = llvm::count_if(bytes.bytes(), [&](unsigned char byte) {
      return byte != 0 && rule(byte);
    });
    return count > punched * 19 / 20 &&
           bytes.find_first_of(lineEnds) != StringRef::npos;
  };
  return findNonUtf8(bytes) &&
         (holds(isEven, "\215\n") || holds(std::not_fn(isEven), "\r\212") ||
          (!bytes.contains('\n') &&
           holds([](unsigned char byte) { return byte >= 0200; }, "\215\212")));
}

/// The characters on a paper tape: the eighth hole is parity, and a rubout is
/// a mistake punched over (or the time a Teletype needs for a tab).
std::string readTape(StringRef frames) {
  std::string text;
  for (char frame : frames)
    if (char c = static_cast<char>(frame & 0177); c != 0 && c != rubout)
      text += c;
  return text;
}

StringRef decode(StringRef bytes, bool isPlain, std::string &storage) {
  llvm::ArrayRef<char> raw(bytes.data(), bytes.size());
  if (llvm::hasUTF16ByteOrderMark(raw) &&
      llvm::convertUTF16ToUTF8String(raw, storage))
    return storage;
  bytes.consume_front("\xEF\xBB\xBF");
  if (!bytes.starts_with(StringRef("\0", 1)) && (isPlain || !hasParity(bytes)))
    return bytes;
  storage = readTape(bytes);
  return storage;
}

bool hasControls(StringRef text) {
  // A search for one character is far faster than one for any of several.
  return text.contains('\r') || text.contains('\0') || text.contains(controlZ);
}

/// A carriage return means nothing inside a comment.
void appendLine(std::string &text, StringRef line) {
  bool inComment = false;
  for (char c : line) {
    inComment |= c == ';';
    if (c != 0)
      text += c == '\r' && !inComment ? '\n' : c;
  }
}

std::string mendLines(StringRef bytes) {
  std::string text;
  text.reserve(bytes.size() + 1);
  bytes = bytes.rtrim(StringRef("\0\003\032", 3));
  char newline = bytes.contains('\n') ? '\n' : '\r';
  while (!bytes.empty() && bytes.front() != controlZ) {
    auto [line, rest] = bytes.split(newline);
    line = line.trim(StringRef("\r\0", 2));
    if (hasControls(line))
      appendLine(text, line.rtrim(controlZ));
    else
      text += line;
    text += '\n';
    bytes = rest;
  }
  return text;
}

/// Whether one stands outside the line's comment and what looks like a string.
bool hasBareNoBreakSpace(StringRef line) {
  while (!line.empty() && line.front() != ';') {
    Character next = firstCharacter(line);
    if (next.isNoBreakSpace())
      return true;
    char c = line.front();
    line = line.drop_front(next.spelling.size());
    if (StringRef(delimiters).contains(c))
      if (std::size_t end = line.find(c == '<' ? '>' : c);
          end != StringRef::npos)
        line = line.drop_front(end + 1);
  }
  return false;
}

/// A web page puts them wherever the author typed a space, in strings too. But
/// where strings and comments alone have them they are meant, and stay.
bool isPasted(StringRef text) {
  // In most eight-bit sets, the byte that Latin-1 uses is something else.
  if (findNonUtf8(text) && llvm::any_of(text, [](char c) {
        return !llvm::isASCII(c) && c != latin1NoBreakSpace;
      }))
    return false;
  return llvm::any_of(llvm::split(text, '\n'), [](StringRef line) {
    return !isAscii(line) && hasBareNoBreakSpace(line);
  });
}

std::string withPlainSpaces(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    Character next = firstCharacter(text);
    plain += next.isNoBreakSpace() ? " " : next.spelling;
    text = text.drop_front(next.spelling.size());
  }
  return plain;
}

} // namespace

StringRef readSourceText(StringRef bytes, std::string &storage) {
  if (bytes.ends_with("\n") && isOrdinary(bytes))
    return bytes;
  bool isPlain = isAscii(bytes);
  StringRef text = decode(bytes, isPlain, storage);
  if (!text.ends_with("\n") || hasControls(text))
    text = storage = mendLines(text);
  if (!isPlain && isPasted(text))
    text = storage = withPlainSpaces(text);
  return text;
}

std::optional<std::size_t> findNonUtf8(StringRef text) {
  const llvm::UTF8 *next = text.bytes_begin();
  if (llvm::isLegalUTF8String(&next, text.bytes_end()))
    return std::nullopt;
  return next - text.bytes_begin();
}

} // namespace fanfold

// A segment is a header of five words, entries of seven words and any extra
// bytes, and a status word that marks its end.
#include "fanfold/Volume/Directory.h"

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"
#include "fanfold/Volume/Medium.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <bitset>

namespace fanfold {
namespace {

constexpr std::size_t segmentSize = blocksPerSegment * diskBlockSize;
constexpr std::size_t headerSize = 10;
constexpr std::size_t entrySize = 14;
/// RT-11 keeps room in a segment for its end and for a file being made.
constexpr std::size_t spareEntries = 2;
constexpr std::size_t maxBlocks = 0177777;
constexpr int firstYear = 1972;
constexpr int lastYear = 2099;

struct Header {
  Word segments, next, highestInUse, extraBytes, firstBlock;
};

Header readHeader(ByteReader &in) {
  return {in.word(), in.word(), in.word(), in.word(), in.word()};
}

std::size_t entriesPerSegment(std::size_t extraBytes) {
  std::size_t slots = (segmentSize - headerSize) / (entrySize + extraBytes);
  return slots - std::min(slots, spareEntries);
}

using Flaw = std::optional<std::string>;

Flaw checkFirstHeader(const Header &header) {
  if (header.segments == 0 || header.segments > maxDirectorySegments)
    return "it counts " + plural(header.segments, "segment") +
           ", but a directory has 1 to 31";
  if (header.extraBytes % 2 != 0 || entriesPerSegment(header.extraBytes) == 0)
    return "its entries cannot have " + plural(header.extraBytes, "extra byte");
  if (header.firstBlock < directoryBlock + header.segments * blocksPerSegment)
    return "its files begin at block " + std::to_string(header.firstBlock) +
           ", before the directory ends";
  return std::nullopt;
}

/// Reads up to the end of the segment, moving `block` past each area.
Flaw readEntries(ByteReader &in, std::size_t segment, Directory &directory,
                 std::size_t &block) {
  using enum DirectoryEntry::Status;
  for (unsigned number = 1;; ++number) {
    Word status = in.word();
    if ((status & EndOfSegment) != 0)
      return std::nullopt;
    DirectoryEntry entry{
        status,    {{in.word(), in.word(), in.word()}},  in.word(), in.word(),
        in.word(), in.bytes(directory.extraBytes).vec(), block,     segment};
    if (in.failed())
      return "no entry marks its end";
    std::string which = "entry " + std::to_string(number);
    if ((status & (Tentative | Empty | Permanent)) == 0)
      return which + " has the status " + octal(status) +
             ", which is neither a file nor an empty area";
    block += entry.blocks;
    if (block > maxBlocks + 1)
      return which + " reaches block " + std::to_string(block - 1) +
             ", past the end of any volume";
    directory.entries.push_back(std::move(entry));
  }
}

} // namespace

std::optional<Rt11FileName> Rt11FileName::parse(llvm::StringRef text) {
  auto [name, type] = text.split('.');
  auto isLegal = [](char c) { return llvm::isAlnum(c) || c == '$'; };
  if (name.empty() || !llvm::all_of(name, isLegal) ||
      !llvm::all_of(type, isLegal))
    return std::nullopt;
  std::optional<std::array<Word, 2>> first = packRadix50Name(name);
  std::optional<Word> last = packRadix50(type);
  if (!first || !last)
    return std::nullopt;
  return Rt11FileName{{(*first)[0], (*first)[1], *last}};
}

std::string Rt11FileName::text() const {
  std::string type = unpackRadix50Name(words[2], 0);
  return unpackRadix50Name(words[0], words[1]) + (type.empty() ? "" : ".") +
         type;
}

std::optional<std::chrono::year_month_day> parseDate(llvm::StringRef text) {
  std::int16_t year = 0;
  Byte month = 0;
  Byte day = 0;
  if (text.consumeInteger(10, year) || !text.consume_front("-") ||
      text.consumeInteger(10, month) || !text.consume_front("-") ||
      text.getAsInteger(10, day))
    return std::nullopt;
  std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  return date.ok() ? std::optional(date) : std::nullopt;
}

/// From the top: two bits that count 32 years, the month, the day and the year.
std::optional<Word> parseRt11Date(llvm::StringRef text) {
  std::optional<std::chrono::year_month_day> date = parseDate(text);
  int year = date ? static_cast<int>(date->year()) : 0;
  if (year < firstYear || year > lastYear)
    return std::nullopt;
  unsigned age = year - firstYear;
  return age / 32 << 14 | static_cast<unsigned>(date->month()) << 10 |
         static_cast<unsigned>(date->day()) << 5 | age % 32;
}

std::string describeRt11Date(Word date) {
  int month = date >> 10 & 017;
  int day = date >> 5 & 037;
  if (month == 0 || month > 12 || day == 0)
    return "";
  return llvm::formatv("{0}-{1,0+2}-{2,0+2}",
                       firstYear + (date >> 14) * 32 + (date & 037), month,
                       day);
}

bool Directory::hasHeader(ByteView blocks) {
  ByteReader in(blocks);
  Header header = readHeader(in);
  return !checkFirstHeader(header) &&
         header.firstBlock ==
             directoryBlock + header.segments * blocksPerSegment;
}

std::optional<Directory> Directory::read(ByteView blocks, const Location &at,
                                         Diagnostics &diags) {
  std::size_t number = 1;
  auto refuse = [&](const llvm::Twine &flaw) {
    diags.error(
        at, "directory segment " + llvm::Twine(number) + " (block " +
                llvm::Twine(directoryBlock + (number - 1) * blocksPerSegment) +
                ") is damaged: " + flaw);
    return std::nullopt;
  };
  ByteReader first(blocks);
  Header header = readHeader(first);
  if (Flaw flaw = checkFirstHeader(header))
    return refuse(*flaw);
  Directory directory{header.segments, header.extraBytes};
  std::size_t block = header.firstBlock;
  for (std::bitset<maxDirectorySegments + 1> seen; number != 0;
       number = header.next) {
    seen.set(number);
    ByteReader whole(blocks);
    whole.skip((number - 1) * segmentSize);
    ByteReader in(whole.bytes(segmentSize));
    header = readHeader(in);
    if (in.failed())
      return refuse("the image ends before it does");
    if (header.firstBlock != block)
      return refuse(
          "its files begin at block " + llvm::Twine(header.firstBlock) +
          ", but those of the segment before it end at " + llvm::Twine(block));
    if (header.next > directory.segments)
      return refuse("it leads on to segment " + llvm::Twine(header.next) +
                    ", but the directory has " +
                    plural(directory.segments, "segment"));
    if (seen.test(header.next))
      return refuse("it leads back to segment " + llvm::Twine(header.next));
    if (Flaw flaw = readEntries(in, number, directory, block))
      return refuse(*flaw);
  }
  if (directory.entries.empty())
    directory.entries.push_back({.firstBlock = block});
  return directory;
}

std::size_t Directory::capacity() const {
  return segments * entriesPerSegment(extraBytes);
}

Bytes Directory::write() const {
  std::size_t perSegment = entriesPerSegment(extraBytes);
  std::size_t used = llvm::divideCeil(entries.size(), perSegment);
  Bytes blocks;
  ByteWriter out(blocks);
  for (std::size_t number = 1; number <= used; ++number) {
    auto part = llvm::ArrayRef(entries)
                    .drop_front((number - 1) * perSegment)
                    .take_front(perSegment);
    out.word(segments);
    out.word(number < used ? number + 1 : 0);
    out.word(used);
    out.word(extraBytes);
    out.word(part.front().firstBlock);
    for (const DirectoryEntry &entry : part) {
      for (Word word :
           {entry.status, entry.name.words[0], entry.name.words[1],
            entry.name.words[2], entry.blocks, entry.channel, entry.date})
        out.word(word);
      out.bytes(entry.extra);
      blocks.resize(blocks.size() + extraBytes - entry.extra.size());
    }
    out.word(DirectoryEntry::EndOfSegment);
    blocks.resize(number * segmentSize);
  }
  return blocks;
}

} // namespace fanfold

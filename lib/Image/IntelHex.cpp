// A record is a colon, then in hexadecimal: length, address (high byte first),
// type, data and a checksum that brings their sum to zero.
#include "fanfold/Image/RomFiles.h"
#include "fanfold/Support/FormattedBinary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

using llvm::StringRef;

constexpr std::size_t bytesPerRecord = 16;
/// The length, address, type and checksum.
constexpr std::size_t recordOverhead = 5;

enum HexRecordType : Byte {
  dataRecord,
  endRecord,
  segmentRecord,
  segmentStartRecord,
  linearRecord,
  linearStartRecord,
};

void writeHexRecord(Word address, Byte type, ByteView data,
                    llvm::raw_ostream &out) {
  Bytes record = {static_cast<Byte>(data.size()),
                  static_cast<Byte>(address >> 8), static_cast<Byte>(address),
                  type};
  llvm::append_range(record, data);
  record.push_back(checksumOf(record));
  out << ':' << llvm::toHex(record) << '\n';
}

/// Editors add a byte order mark, punches blank tape, and CP/M Ctrl-Z.
StringRef withoutPadding(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  return text.trim({" \t\r\f\x1A\0", 6});
}

std::uint64_t highByteFirst(ByteView bytes) {
  std::uint64_t value = 0;
  for (Byte byte : bytes.take_front(4))
    value = value << 8 | byte;
  return value;
}

class HexReader {
public:
  explicit HexReader(Word base) : base(base) {}

  /// Returns what is wrong with the line, or nothing.
  std::string readLine(StringRef line);

  Image image;
  bool hasEnded = false;

private:
  std::string readRecord(Byte type, Word address, ByteView data);
  std::string checkFits(std::uint64_t end) const;

  Word base;
  /// What the latest extended address record adds to the others.
  std::uint64_t offset = 0;
};

std::string HexReader::readLine(StringRef line) {
  if (hasEnded)
    return line.starts_with(":")
               ? "this record follows the end record; cut the file in two"
               : "";
  std::string decoded;
  if (!line.consume_front(":") || line.size() % 2 != 0 ||
      line.size() < 2 * recordOverhead || !llvm::tryGetFromHex(line, decoded))
    return "expected a colon and pairs of hexadecimal digits";
  ByteView record = llvm::arrayRefFromStringRef(decoded);
  ByteView data = record.drop_front(4).drop_back();
  if (record[0] != data.size())
    return "the record counts " + plural(record[0], "byte") + ", but has " +
           std::to_string(data.size());
  if (Byte expected = checksumOf(record.drop_back()); expected != record.back())
    return "bad checksum: expected " + llvm::toHex(expected) + ", actual " +
           llvm::toHex(record.back());
  return readRecord(record[3], highByteFirst(record.slice(1, 2)), data);
}

std::string HexReader::checkFits(std::uint64_t end) const {
  if (end <= addressSpaceSize)
    return "";
  return "the record reaches 0x" + llvm::utohexstr(end - 1) +
         (base != 0 ? " with the base of " + octal(base) + " added" : "") +
         ", past the PDP-11's last address, 0xFFFF";
}

std::string HexReader::readRecord(Byte type, Word address, ByteView data) {
  std::uint64_t value = highByteFirst(data);
  switch (type) {
  case dataRecord: {
    std::uint64_t first = base + offset + address;
    if (!data.empty())
      image.ranges.push_back({static_cast<Word>(first), data.vec()});
    return checkFits(first + data.size());
  }
  case endRecord:
    hasEnded = true;
    if (address == 0)
      return "";
    value = address;
    break;
  case segmentRecord:
  case linearRecord:
    offset = value << (type == segmentRecord ? 4 : 16);
    return "";
  case segmentStartRecord:
    value = (value >> 16 << 4) + (value & 0xFFFF);
    break;
  case linearStartRecord:
    break;
  default:
    return "Intel HEX has no record of type " + llvm::toHex(type);
  }
  image.transfer = base + value;
  return checkFits(base + value + 1);
}

} // namespace

void writeIntelHex(llvm::ArrayRef<ByteRange> ranges, llvm::raw_ostream &out) {
  for (const ByteRange &range : ranges)
    for (std::size_t i = 0; i < range.bytes.size(); i += bytesPerRecord)
      writeHexRecord(
          range.address + i, dataRecord,
          ByteView(range.bytes).drop_front(i).take_front(bytesPerRecord), out);
  writeHexRecord(0, endRecord, {}, out);
}

bool isIntelHex(StringRef text) {
  StringRef line = withoutPadding(text).ltrim().take_until(llvm::isSpace);
  return line.consume_front(":") && line.size() >= 2 * recordOverhead &&
         llvm::all_of(line, llvm::isHexDigit);
}

std::optional<Image> readIntelHex(const InputFile &file, Word base,
                                  Diagnostics &diags) {
  HexReader reader(base);
  Location at = inFile(file.name);
  for (StringRef line : llvm::split(file.text, file.text.detectEOL().back())) {
    ++at.line;
    if (line = withoutPadding(line); line.empty())
      continue;
    if (std::string flaw = reader.readLine(line); !flaw.empty()) {
      diags.error(at, flaw);
      return std::nullopt;
    }
  }
  if (!reader.hasEnded) {
    diags.error(at, "the file is truncated: it has no end record");
    return std::nullopt;
  }
  reader.image.ranges = reader.image.mergedRanges();
  return std::move(reader.image);
}

} // namespace fanfold

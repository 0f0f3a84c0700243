#include "fanfold/Support/Records.h"

#include "fanfold/Support/FormattedBinary.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

/// No text file starts with it, in ASCII or in UTF-8.
constexpr Byte leadByte = 0211;
constexpr std::size_t typeSize = 3;

} // namespace

bool FileFormat::matches(ByteView data) const {
  return !data.empty() && data[0] == leadByte &&
         llvm::toStringRef(data.drop_front()).starts_with(magic);
}

void FileFormat::writeHeader(Bytes &out) const {
  ByteWriter writer(out);
  writer.byte(leadByte);
  writer.bytes(llvm::arrayRefFromStringRef(magic));
  writer.byte(version);
}

void appendRecord(Bytes &out, llvm::StringRef type,
                  llvm::function_ref<void(ByteWriter &)> writePayload) {
  std::size_t start = out.size();
  ByteWriter writer(out);
  writer.bytes(llvm::arrayRefFromStringRef(type));
  writePayload(writer);
  Bytes length;
  ByteWriter(length).number(out.size() - start - typeSize);
  out.insert(out.begin() + start + typeSize, length.begin(), length.end());
  writer.byte(checksumOf(ByteView(out).drop_front(start)));
}

bool RecordReader::readHeader(const FileFormat &format) {
  beginRecord();
  if (!format.matches(in.bytes(1 + format.magic.size())))
    return error("expected the header of a Fanfold " + format.noun);
  version = in.byte();
  if (!endRecord())
    return false;
  if (version != 0 && version <= format.version)
    return true;
  return error("the " + format.noun + " is in version " + llvm::Twine(version) +
               " of its format, but this Fanfold reads up to version " +
               llvm::Twine(unsigned{format.version}) +
               "; build it again, or use the Fanfold that wrote it");
}

std::optional<Record> RecordReader::next() {
  beginRecord();
  llvm::StringRef type = llvm::toStringRef(in.bytes(typeSize));
  ByteView payload = in.bytes(in.number());
  in.byte();
  if (!endCheckedRecord())
    return std::nullopt;
  return Record{type, ByteReader(payload)};
}

bool RecordReader::finish(const Record &record) {
  if (record.fields.failed() || !record.fields.atEnd())
    return error("the fields of the " + record.type +
                 " record are malformed; the file is damaged");
  return true;
}

bool RecordReader::unknownType(const Record &record) {
  std::string type = record.type.str();
  std::ranges::replace_if(type, [](char c) { return !llvm::isPrint(c); }, '?');
  return error("a record of type " + type +
               " does not belong here; the file is damaged");
}

void RecordReader::beginRecord() {
  position = {position.record + 1, in.offset()};
}

bool RecordReader::endCheckedRecord() {
  if (in.failed() || checksums == Checksums::Ignored)
    return endRecord();
  ByteView record = file.bytes().take_front(in.offset()).slice(position.byte);
  return checksumOf(record) == 0 || badChecksum(record);
}

bool RecordReader::badChecksum(ByteView record) {
  Byte expected = checksumOf(record.drop_back());
  return error("bad checksum " + octal(record.back(), 3) + ", expected " +
               octal(expected, 3) + "; make the file again" +
               (checksums == Checksums::Waivable
                    ? ", or take it as it is with --ignore-checksums"
                    : ""));
}

bool RecordReader::endRecord() {
  if (!in.failed())
    return true;
  return error(llvm::Twine("the file ends ") +
               (position.byte >= file.text.size() ? "before" : "inside") +
               " this record; it is cut short or damaged");
}

void RecordReader::skipNuls() {
  while (!in.atEnd() && file.text[in.offset()] == '\0')
    in.skip(1);
}

bool RecordReader::error(const llvm::Twine &message) {
  diags.error(inFile(file.name), "record " + llvm::Twine(position.record) +
                                     " at byte " + llvm::Twine(position.byte) +
                                     ": " + message);
  return false;
}

} // namespace fanfold

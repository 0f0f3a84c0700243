// Files made of records, and messages that say which record is at fault.
//
// Fanfold's own binary files share one framing: byte 211, six letters and a
// version byte; then records, each a three-letter type, a length, the payload
// and a checksum byte that makes the record's sum zero.
#pragma once

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Files.h"

namespace fanfold {

struct FileFormat {
  llvm::StringLiteral magic; ///< Six letters.
  Byte version; ///< The one that is written. All from 1 up to it are read.
  llvm::StringLiteral noun; ///< For messages: "deck".

  /// Whether `data` starts as this format does, in any version.
  bool matches(ByteView data) const;
  std::size_t headerSize() const { return magic.size() + 2; }
  void writeHeader(Bytes &out) const;
};

void appendRecord(Bytes &out, llvm::StringRef type,
                  llvm::function_ref<void(ByteWriter &)> writePayload);

enum class Checksums : std::uint8_t {
  Required, ///< A bad one is an error.
  Waivable, ///< The same, and the message names --ignore-checksums.
  Ignored,
};

struct Record {
  llvm::StringRef type;
  ByteReader fields;
};

/// Each function that returns false or nothing has reported why.
class RecordReader {
public:
  RecordReader(const InputFile &file, Diagnostics &diags,
               Checksums checksums = Checksums::Required)
      : in(file.bytes()), file(file), diags(diags), checksums(checksums) {}

  bool readHeader(const FileFormat &format);
  std::optional<Record> next();
  /// Checks that the record's fields were read to their end and no further.
  bool finish(const Record &record);
  bool unknownType(const Record &record);

  /// For other framings: counts a record that starts at the next byte.
  void beginRecord();
  /// Ends a record whose last byte is its checksum.
  bool endCheckedRecord();
  /// Ends a record that has no checksum.
  bool endRecord();
  /// Passes over blank tape or the padding of a disk block.
  void skipNuls();

  struct Position {
    unsigned record = 0; ///< From 1.
    std::size_t byte = 0;
  };
  /// Reports "FILE: error: record N at byte M: MESSAGE" and returns false.
  bool error(const llvm::Twine &message);

  ByteReader in;
  /// The version in the header that was read last.
  unsigned version = 0;
  /// The record that `error` blames.
  Position position;

private:
  [[gnu::cold]] bool badChecksum(ByteView record);

  InputFile file;
  Diagnostics &diags;
  Checksums checksums;
};

} // namespace fanfold

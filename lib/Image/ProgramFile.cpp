// A TXT record for each range in load order; ROM, and a SEG
// record for each further segment with its TXT records; then FIL, SEC, SYM, LIN
// and END. docs/formats.md gives the fields.
#include "fanfold/Image/ProgramFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

enum SectionFlag : Byte { ReadOnly = 1, Data = 2, Absolute = 4, System = 010 };
enum SymbolFlag : Byte { Global = 1, Label = 2 };

void writeSection(ByteWriter &out, const ImageSection &section) {
  out.string(section.name);
  out.word(section.address);
  out.number(section.size);
  out.byte(section.readOnly * ReadOnly | section.data * Data |
           section.absolute * Absolute | section.isSystem * System);
}

ImageSection readSection(ByteReader &in) {
  ImageSection section{in.string().str(), in.word(), in.number()};
  Byte flags = in.byte();
  section.readOnly = flags & ReadOnly;
  section.data = flags & Data;
  section.absolute = flags & Absolute;
  section.isSystem = flags & System;
  if (section.size > addressSpaceSize - section.address)
    in.fail();
  return section;
}

void writeSymbol(ByteWriter &out, const ImageSymbol &symbol) {
  out.string(symbol.name);
  out.word(symbol.value);
  out.string(symbol.module);
  out.byte(symbol.global * Global | symbol.isLabel * Label);
}

ImageSymbol readSymbol(ByteReader &in) {
  ImageSymbol symbol{in.string().str(), in.word(), in.string().str()};
  Byte flags = in.byte();
  symbol.global = flags & Global;
  symbol.isLabel = flags & Label;
  return symbol;
}

void writeRanges(Bytes &file, llvm::ArrayRef<ByteRange> ranges) {
  for (const ByteRange &range : ranges)
    appendRecord(file, "TXT", [&](ByteWriter &out) {
      out.word(range.address);
      out.bytes(range.bytes);
    });
}

void writeExtent(ByteWriter &out, AddressRange extent) {
  out.word(extent.address);
  out.number(extent.size);
}

AddressRange readExtent(ByteReader &in) {
  AddressRange extent{in.word(), in.number()};
  if (extent.size > addressSpaceSize - extent.address)
    in.fail();
  return extent;
}

void writeSegments(Bytes &file, const Image &image) {
  if (image.rom)
    appendRecord(file, "ROM",
                 [&](ByteWriter &out) { writeExtent(out, *image.rom); });
  for (const Segment &segment : llvm::drop_begin(image.segments)) {
    appendRecord(file, "SEG", [&](ByteWriter &out) {
      out.byte(static_cast<Byte>(segment.storage));
      writeExtent(out, segment.extent);
      out.number(segment.storedAt);
      out.number(segment.region);
    });
    writeRanges(file, segment.ranges);
  }
}

/// Overlays must lie as in a SAV image, and cannot be mixed with a ROM.
void readSegment(ByteReader &in, Image &image) {
  Segment segment{static_cast<Segment::Storage>(in.byte()), readExtent(in),
                  in.number(), in.number()};
  const Segment &last = image.segments.back();
  std::uint64_t nextBlock =
      last.storedAt + llvm::divideCeil(last.isOverlay()
                                           ? last.extent.size
                                           : segment.extent.address,
                                       diskBlockSize);
  bool isSound =
      image.rom
          ? segment.storage == Segment::Storage::Rom &&
                image.rom->contains(segment.storedAt)
          : segment.isOverlay() && segment.storedAt == nextBlock &&
                segment.storedAt != 0 && segment.storedAt <= UINT16_MAX &&
                segment.extent.size >= 2 && segment.extent.address % 2 == 0;
  if (!isSound)
    in.fail();
  image.segments.push_back(segment);
}

/// The text of an overlay follows its SEG record.
void readText(ByteReader &in, Image &image) {
  ByteRange range{in.word(), in.rest().vec()};
  Segment &segment = image.segments.back();
  AddressRange room =
      segment.isOverlay() ? segment.extent : AddressRange{0, addressSpaceSize};
  if (range.address < room.address || range.end() > room.end())
    in.fail();
  (segment.isOverlay() ? segment.ranges : image.ranges)
      .push_back(std::move(range));
}

/// Returns whether the record's type is known.
bool readFields(Record &record, unsigned version, Image &image) {
  bool hasSegments = version >= 2;
  ByteReader &in = record.fields;
  auto checked = [&](SegmentId segment) {
    if (segment >= image.segments.size())
      in.fail();
    return segment;
  };
  auto withSegment = [&](auto item) {
    item.segment = hasSegments ? checked(in.number()) : rootSegment;
    return item;
  };
  if (record.type == "TXT") {
    readText(in, image);
  } else if (record.type == "ROM" && hasSegments && !image.hasOverlays()) {
    image.rom = readExtent(in);
  } else if (record.type == "SEG" && hasSegments) {
    readSegment(in, image);
  } else if (record.type == "FIL" && version >= 3) {
    image.fill = in.word();
  } else if (record.type == "SEC") {
    while (!in.atEnd())
      image.sections.push_back(withSegment(readSection(in)));
  } else if (record.type == "SYM") {
    while (!in.atEnd())
      image.symbols.push_back(withSegment(readSymbol(in)));
  } else if (record.type == "LIN") {
    image.lines = readLineTable(in, version >= 3 ? 2 : 1);
    for (const LineEntry &entry : image.lines.entries)
      checked(entry.segment);
    for (const LocalLabel &label : image.lines.labels)
      checked(label.segment);
  } else if (record.type == "END") {
    image.transfer = in.word();
    if (!in.atEnd())
      image.stack = in.word();
  } else {
    return false;
  }
  return true;
}

} // namespace

bool isProgramFile(ByteView data) { return programFormat.matches(data); }

bool needsBinding(ByteView data) {
  return isProgramFile(data) && llvm::toStringRef(data)
                                    .substr(programFormat.headerSize())
                                    .starts_with(auxiliaryRecord);
}

Bytes writeProgramFile(const Image &image) {
  Bytes file;
  programFormat.writeHeader(file);
  writeRanges(file, image.ranges);
  writeSegments(file, image);
  if (image.fill != 0)
    appendRecord(file, "FIL", [&](ByteWriter &out) { out.word(image.fill); });
  auto writeList = [&](llvm::StringRef type, const auto &items, auto write) {
    appendRecord(file, type, [&](ByteWriter &out) {
      for (const auto &item : items) {
        write(out, item);
        out.number(item.segment);
      }
    });
  };
  writeList("SEC", image.sections, writeSection);
  writeList("SYM", image.symbols, writeSymbol);
  appendRecord(file, "LIN",
               [&](ByteWriter &out) { writeLineTable(out, image.lines); });
  appendRecord(file, "END", [&](ByteWriter &out) {
    out.word(image.transfer);
    if (image.stack)
      out.word(*image.stack);
  });
  return file;
}

std::optional<Image> readProgramFile(const InputFile &file,
                                     Diagnostics &diags) {
  if (needsBinding(file.bytes())) {
    diags.error(inFile(file.name), "this program has yet to be bound and "
                                   "placed; make its tape with ff-load");
    return std::nullopt;
  }
  RecordReader reader(file, diags);
  if (!reader.readHeader(programFormat))
    return std::nullopt;
  Image image;
  while (std::optional<Record> record = reader.next()) {
    if (readFields(*record, reader.version, image)
            ? !reader.finish(*record)
            : !reader.unknownType(*record))
      break;
    if (record->type == "END")
      return image;
  }
  return std::nullopt;
}

} // namespace fanfold

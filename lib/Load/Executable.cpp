// A program file is its image, if it has one, then an AUX record; a library has
// a header of its own. Both go on with a MOD record and that many decks.
// Imports and exports are not stored apart: the decks' ESDs already say what
// they are.
#include "fanfold/Load/Executable.h"

#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Object/Deck.h"

#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

constexpr FileFormat libraryFormat{"FFXLIB", 1, "executable library"};

enum HeaderFlag : Byte { Io = 1, Privileged = 2, EntryIsChosen = 4 };

void writeHeader(ByteWriter &out, const AuxiliaryHeader &header) {
  out.byte(header.io * Io | header.privileged * Privileged |
           header.entryIsChosen * EntryIsChosen);
  out.word(header.maxStack);
  out.word(header.maxHeap);
  out.string(header.entry);
  out.string(header.unsat);
  for (const std::string &library : header.xlList)
    out.string(library);
}

AuxiliaryHeader readHeader(ByteReader &in) {
  AuxiliaryHeader header;
  Byte flags = in.byte();
  header.io = flags & Io;
  header.privileged = flags & Privileged;
  header.entryIsChosen = flags & EntryIsChosen;
  header.maxStack = in.word();
  header.maxHeap = in.word();
  header.entry = in.string();
  header.unsat = in.string();
  while (!in.atEnd())
    header.xlList.emplace_back(in.string());
  return header;
}

std::optional<Executable> readModules(RecordReader &reader,
                                      Executable executable) {
  std::optional<Record> record = reader.next();
  if (!record || (record->type != "MOD" && !reader.unknownType(*record)))
    return std::nullopt;
  std::uint32_t count = record->fields.number();
  if (!reader.finish(*record))
    return std::nullopt;
  while (executable.modules.size() < count) {
    std::optional<Module> module = readDeck(reader);
    if (!module)
      return std::nullopt;
    executable.modules.push_back(std::move(*module));
  }
  reader.skipNuls();
  if (!reader.in.atEnd()) {
    reader.beginRecord();
    reader.error("the file goes on after its last module; it is damaged, or "
                 "two files were joined");
    return std::nullopt;
  }
  return executable;
}

/// Passes over the image. Nothing if the file is damaged, which is reported, or
/// if it ends with the image.
std::optional<Record> findHeader(RecordReader &reader) {
  if (!reader.readHeader(programFormat))
    return std::nullopt;
  while (std::optional<Record> record = reader.next()) {
    if (record->type == auxiliaryRecord)
      return record;
    if (record->type == "END" && reader.in.atEnd())
      break;
  }
  return std::nullopt;
}

} // namespace

std::string AuxiliaryHeader::capabilities() const {
  if (privileged)
    return io ? "io, privileged" : "privileged";
  return io ? "io" : "none";
}

bool isExecutableLibrary(ByteView data) { return libraryFormat.matches(data); }

bool hasModules(const InputFile &file) {
  Diagnostics ignored(llvm::nulls());
  RecordReader reader(file, ignored);
  return needsBinding(file.bytes()) ||
         (isProgramFile(file.bytes()) && findHeader(reader));
}

Bytes writeExecutable(const Executable &executable, const Image *image) {
  Bytes file;
  if (image)
    file = writeProgramFile(*image);
  else
    (executable.header ? programFormat : libraryFormat).writeHeader(file);
  if (executable.header)
    appendRecord(file, auxiliaryRecord, [&](ByteWriter &out) {
      writeHeader(out, *executable.header);
    });
  appendRecord(file, "MOD",
               [&](ByteWriter &out) { out.number(executable.modules.size()); });
  for (const Module &module : executable.modules)
    appendDeck(file, module);
  return file;
}

std::optional<Executable> readProgram(const InputFile &file,
                                      Diagnostics &diags) {
  if (!isProgramFile(file.bytes())) {
    diags.error(inFile(file.name),
                isExecutableLibrary(file.bytes())
                    ? "this is an executable library, not a program; name it "
                      "with --xl"
                    : "this is not a program file; make one with ff-link "
                      "--format=program");
    return std::nullopt;
  }
  RecordReader reader(file, diags);
  unsigned errors = diags.errorCount();
  std::optional<Record> record = findHeader(reader);
  if (!record) {
    if (diags.errorCount() == errors)
      diags.error(inFile(file.name),
                  "this program is already bound and holds no modules; run it "
                  "as it is, or load the file that ff-link wrote");
    return std::nullopt;
  }
  AuxiliaryHeader header = readHeader(record->fields);
  if (!reader.finish(*record))
    return std::nullopt;
  return readModules(reader, {file.name.str(), std::move(header), {}});
}

std::optional<Executable> readExecutableLibrary(const InputFile &file,
                                                Diagnostics &diags) {
  if (!isExecutableLibrary(file.bytes())) {
    diags.error(
        inFile(file.name),
        llvm::Twine(isProgramFile(file.bytes()) ? "this is a program file, not"
                                                : "this is not") +
            " an executable library; make one with ff-link --format=xl");
    return std::nullopt;
  }
  RecordReader reader(file, diags);
  if (!reader.readHeader(libraryFormat))
    return std::nullopt;
  return readModules(reader, {file.name.str(), std::nullopt, {}});
}

} // namespace fanfold

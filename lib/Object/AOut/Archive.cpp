// Each member of an archive follows a header that gives its name and
// size. The index that ranlib adds has several layouts and may be stale or
// absent, so the members' own symbol tables are read in its place.
#include "AOut/Archive.h"

#include "Dec/DecLibrary.h"
#include "fanfold/Object/AOut.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace fanfold::aout {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral archiveMagic = "!<arch>\n";
constexpr llvm::StringLiteral thinMagic = "!<thin>\n";
constexpr llvm::StringLiteral headerEnd = "`\n";
constexpr std::size_t headerSize = 60;
constexpr std::size_t nameSize = 16;
constexpr std::size_t sizeField = 48;
constexpr std::size_t sizeDigits = 10;

/// UNIX's archives up to the Seventh Edition begin with a word, and have binary
/// headers that end with the member's size.
struct OldFormat {
  Word magic;
  std::size_t nameSize;
  std::size_t headerSize;
  bool hasLongSize; ///< The size has two words, the high one first.
};
constexpr std::array oldFormats{OldFormat{0177555, 8, 16, false},
                                OldFormat{0177545, 14, 26, true}};

struct MemberHeader {
  StringRef name;
  std::size_t size;
  std::size_t contentsSize = 0;
};

std::optional<MemberHeader> readTextHeader(StringRef rest) {
  MemberHeader header{rest.take_front(nameSize).rtrim(' '), headerSize};
  if (rest.size() < headerSize ||
      !rest.take_front(headerSize).ends_with(headerEnd) ||
      rest.substr(sizeField, sizeDigits)
          .trim()
          .getAsInteger(10, header.contentsSize) ||
      header.contentsSize > rest.size() - headerSize)
    return std::nullopt;
  return header;
}

std::optional<MemberHeader> readOldHeader(StringRef rest,
                                          const OldFormat &format) {
  ByteView bytes = llvm::arrayRefFromStringRef(rest);
  std::size_t high =
      format.hasLongSize ? wordAt(bytes, format.headerSize - 4) : 0;
  MemberHeader header{rest.take_front(format.nameSize).split('\0').first,
                      format.headerSize,
                      high << 16 | wordAt(bytes, format.headerSize - 2)};
  if (header.size + header.contentsSize > rest.size())
    return std::nullopt;
  return header;
}

/// One word is too little to go by, so a name must follow it.
const OldFormat *findOldFormat(ByteView data) {
  for (const OldFormat &format : oldFormats) {
    if (wordAt(data, 0) != format.magic ||
        data.size() < sizeof(Word) + format.headerSize)
      continue;
    StringRef name = llvm::toStringRef(data)
                         .substr(sizeof(Word), format.nameSize)
                         .split('\0')
                         .first;
    if (!name.empty() && llvm::all_of(name, llvm::isPrint))
      return &format;
  }
  return nullptr;
}

/// A long name stands in a table of names, or with BSD's ar ahead of the
/// member's contents.
StringRef resolveName(StringRef field, StringRef longNames,
                      StringRef &contents) {
  std::size_t number = 0;
  if (field.starts_with("#1/") && !field.substr(3).getAsInteger(10, number)) {
    StringRef name = contents.take_front(number);
    contents = contents.substr(number);
    return name.rtrim('\0');
  }
  if ((field.starts_with("/") || field.starts_with(" ")) &&
      !field.substr(1).getAsInteger(10, number))
    field = longNames.substr(number).split('\n').first;
  return field.rtrim('/');
}

bool listGlobals(const InputFile &file, LibraryMember &member,
                 Diagnostics &diags) {
  if (!hasHeader(member.bytes)) {
    std::optional<ObjectFile> object = readObject(file, diags);
    if (object)
      member.describe(object->modules.front());
    return object.has_value();
  }
  // A search takes few members, so their text is left unread.
  std::optional<File> parts = parse(file, diags);
  if (!parts)
    return false;
  for (const Symbol &symbol : parts->symbols)
    if (symbol.external && symbol.space != Space::Other &&
        (symbol.space != Space::Undefined || symbol.value != 0))
      (symbol.space == Space::Undefined ? member.commons : member.globals)
          .emplace_back(symbol.name);
  return true;
}

} // namespace

bool isArchive(ByteView data) {
  StringRef text = llvm::toStringRef(data);
  return text.starts_with(archiveMagic) || text.starts_with(thinMagic) ||
         findOldFormat(data);
}

std::optional<std::vector<LibraryMember>> readArchive(const InputFile &file,
                                                      Diagnostics &diags) {
  auto refuse = [&](const llvm::Twine &message) {
    diags.error(inFile(file.name), message);
    return std::nullopt;
  };
  if (file.text.starts_with(thinMagic))
    return refuse("a thin archive holds only the names of its members; make "
                  "it again without ar's option T");
  const OldFormat *old = findOldFormat(file.bytes());
  std::vector<LibraryMember> members;
  StringRef longNames;
  StringRef stranger;
  for (std::size_t at = old ? sizeof(Word) : archiveMagic.size();
       at < file.text.size();) {
    StringRef rest = file.text.substr(at);
    std::optional<MemberHeader> header =
        old ? readOldHeader(rest, *old) : readTextHeader(rest);
    if (!header) {
      dec::reportDamagedLibrary(
          file, at, "a member's header does not fit what follows it", diags);
      return std::nullopt;
    }
    StringRef contents = rest.substr(header->size, header->contentsSize);
    at += header->size + contents.size() + contents.size() % 2;
    if (header->name == "//" || header->name == "ARFILENAMES/") {
      longNames = contents;
      continue;
    }
    StringRef name = resolveName(header->name, longNames, contents);
    if (name.empty() || name == "/SYM64" || name.starts_with("__.SYMDEF"))
      continue;
    LibraryMember member{llvm::sys::path::stem(name).str(),
                         name.str(),
                         {},
                         llvm::arrayRefFromStringRef(contents)};
    if (identifyObject(member.bytes).value_or(ObjectFormat::Yaml) ==
        ObjectFormat::Yaml) {
      stranger = name;
      continue;
    }
    std::string label = (file.name + "(" + name + ")").str();
    if (!listGlobals({label, contents}, member, diags))
      return std::nullopt;
    members.push_back(std::move(member));
  }
  if (members.empty() && !stranger.empty())
    return refuse("neither " + stranger +
                  " nor any other member of this archive is a PDP-11 object; "
                  "was it built for another processor?");
  listCommons(members);
  return members;
}

} // namespace fanfold::aout

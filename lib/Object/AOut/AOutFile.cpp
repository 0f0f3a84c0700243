// An a.out file is a header of eight words, the text, the data, perhaps one
// relocation word for each of their words, the symbols, and the symbols' names.
// Early UNIX has no table of names: eight characters stand in each symbol.
#include "fanfold/Object/AOut.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace fanfold::aout {
namespace {

constexpr std::size_t symbolSize = 8;
constexpr std::size_t inlineNameSize = 8;
constexpr std::size_t inlineSymbolSize = 12;
constexpr Byte externalFlag = 040;
constexpr Byte fileNameType = 037;

struct Header {
  Word magic, textSize, dataSize, bssSize, symbolsSize, entry, unused,
      relocationStripped;
};

Header readHeader(ByteReader &in) {
  return {in.word(), in.word(), in.word(), in.word(),
          in.word(), in.word(), in.word(), in.word()};
}

llvm::StringRef upToNul(ByteView bytes) {
  return llvm::toStringRef(bytes).split('\0').first;
}

/// A debugger's entries reuse the types of symbols, but have a colon in their
/// names.
Symbol readSymbol(llvm::StringRef name, ByteReader &in) {
  Byte type = in.byte();
  in.byte(); // The overlay number of 2.11BSD.
  Symbol symbol{name, Space::Other, (type & externalFlag) != 0, in.word(),
                type};
  type &= ~externalFlag;
  if (type < static_cast<Byte>(Space::Other) && !name.contains(':'))
    symbol.space = static_cast<Space>(type);
  return symbol;
}

/// A symbol whose name is cut off gets none, as its address can still serve.
bool readSymbols(ByteView table, ByteView names, File &file) {
  std::vector<Symbol> &symbols = file.symbols;
  bool areInline = file.isEarlyUnix = names.empty() &&
                                      table.size() % inlineSymbolSize == 0 &&
                                      !table.empty() && table[0] != 0;
  if (!areInline && table.size() % symbolSize != 0)
    return false;
  for (ByteReader in(table); !in.atEnd();) {
    if (areInline) {
      llvm::StringRef name = upToNul(in.bytes(inlineNameSize));
      symbols.push_back(readSymbol(name, in));
      continue;
    }
    Word line = in.word();
    Word place = in.word();
    ByteView name =
        names.drop_front(std::min<std::size_t>(place, names.size()));
    bool hasName = place != 0 && llvm::is_contained(name, 0);
    symbols.push_back(readSymbol(hasName ? upToNul(name) : "", in));
    symbols.back().line = line;
  }
  return true;
}

} // namespace

const Symbol *File::find(llvm::StringRef name) const {
  auto found = llvm::find_if(symbols, [&](const Symbol &symbol) {
    return symbol.external && symbol.space != Space::Undefined &&
           symbol.space != Space::Other && symbol.name == name;
  });
  return found == symbols.end() ? nullptr : &*found;
}

bool File::isLinked() const {
  if (magic != Magic::Impure || entry != 0)
    return true;
  if (!relocations.empty())
    return false;
  if (symbols.empty())
    return !text.empty();
  // UNIX's assembler always wrote the relocation words. Both linkers name the
  // objects that they read, and can put the text elsewhere than at 0.
  auto showsLinker = [&](const Symbol &symbol) {
    return symbol.namesFile() || symbol.type == fileNameType ||
           (symbol.space == Space::Text && symbol.value > text.size());
  };
  return (isEarlyUnix && !(text.empty() && data.empty())) ||
         llvm::any_of(symbols, showsLinker) ||
         (find("__etext") && find("__end"));
}

StabFiles::StabFiles(llvm::StringRef holder)
    : holderFolder(llvm::sys::path::parent_path(holder)) {}

std::optional<std::string> StabFiles::pathOf(Stab type, llvm::StringRef name) {
  if ((type != Stab::Source && type != Stab::Included) || name.empty())
    return std::nullopt;
  if (name.ends_with("/")) {
    compilerFolder = name;
    return std::nullopt;
  }
  llvm::SmallString<128> path;
  for (llvm::StringRef piece :
       {llvm::StringRef(holderFolder), llvm::StringRef(compilerFolder), name}) {
    if (piece.starts_with("/"))
      path.clear();
    llvm::sys::path::append(path, piece);
  }
  llvm::sys::path::remove_dots(path);
  return path.str().str();
}

bool hasHeader(ByteView bytes) {
  ByteReader in(bytes);
  Header header = readHeader(in);
  return !in.failed() && header.magic >= static_cast<Word>(Magic::Impure) &&
         header.magic <= static_cast<Word>(Magic::Separate) &&
         header.unused == 0 && header.relocationStripped <= 1;
}

std::optional<File> parse(const InputFile &file, Diagnostics &diags) {
  auto refuse = [&](const llvm::Twine &message) {
    diags.error(inFile(file.name), message);
    return std::nullopt;
  };
  if (!hasHeader(file.bytes()))
    return refuse("this file does not begin with the header of an a.out");
  ByteReader in(file.bytes());
  Header header = readHeader(in);
  std::size_t size = header.textSize + header.dataSize;
  std::size_t relocationSize = header.relocationStripped != 0 ? 0 : size;
  std::size_t rest = in.remaining();
  for (auto [what, promised] : {std::pair{"text and data", size},
                                {"relocation", relocationSize},
                                {"symbols", header.symbolsSize}}) {
    if (promised > rest)
      return refuse("truncated a.out: the header promises " +
                    plural(promised, "byte") + " of " + what + ", but only " +
                    llvm::Twine(rest) + " are there");
    rest -= promised;
  }
  File parts{static_cast<Magic>(header.magic),
             in.bytes(header.textSize),
             in.bytes(header.dataSize),
             header.bssSize,
             header.entry,
             in.bytes(relocationSize)};
  ByteView table = in.bytes(header.symbolsSize);
  if (!readSymbols(table, in.rest(), parts))
    return refuse(
        "the symbol table ends inside an entry; the a.out is damaged");
  return parts;
}

} // namespace fanfold::aout

// The a.out files of GNU's pdp11-aout tools, taken apart. An object becomes a
// Module; a linked program becomes an Image (see Image/AOut.h).
#pragma once

#include "fanfold/Object/Module.h"
#include "fanfold/Support/Files.h"

namespace fanfold::aout {

enum class Magic : Word {
  Impure = 0407,   ///< The data follows the text.
  Pure = 0410,     ///< The data starts on a new page.
  Separate = 0411, ///< Both start at 0, in I and D space.
};

/// What an address is relative to, numbered as in the symbol table.
enum class Space : Byte { Undefined, Absolute, Text, Data, Bss, Other };

constexpr llvm::StringLiteral textSection = ".text";
constexpr llvm::StringLiteral dataSection = ".data";
constexpr llvm::StringLiteral bssSection = ".bss";

/// The stabs, or entries for a debugger, that say which line made which code.
enum class Stab : Byte { Line = 0104, Source = 0144, Included = 0204 };

/// Follows the stabs that name source files.
class StabFiles {
public:
  /// A name that is not absolute is taken from the folder of `holder`, the file
  /// that has the stabs.
  explicit StabFiles(llvm::StringRef holder);

  /// Returns the path of the file whose lines follow, if the stab names one.
  std::optional<std::string> pathOf(Stab type, llvm::StringRef name);

private:
  std::string holderFolder;
  std::string compilerFolder;
};

struct Symbol {
  llvm::StringRef name;
  Space space = Space::Other;
  bool external = false;
  /// An address in the file's own layout. If undefined, the size of a common.
  Word value = 0;
  Byte type = 0; ///< As in the file, which tells the kinds of stab apart.
  Word line = 0; ///< Of a stab.

  /// GNU ld heads each object's symbols with the name of its file.
  bool namesFile() const {
    return space == Space::Text && !external && name.ends_with(".o");
  }
};

/// Points into the file's bytes.
struct File {
  Magic magic = Magic::Impure;
  ByteView text{};
  ByteView data{};
  Word bssSize = 0;
  Word entry = 0;
  /// A word for each word of the text and the data, or nothing.
  ByteView relocations{};
  std::vector<Symbol> symbols{};
  /// Early UNIX's tools wrote it, and its names stand in the symbols.
  bool isEarlyUnix = false;

  /// The external symbol of that name, if it is defined.
  const Symbol *find(llvm::StringRef name) const;
  /// GNU as marks an object that needs no relocation as if it were linked, so
  /// this goes by what only a linker leaves behind.
  bool isLinked() const;
};

/// Whether the file begins with an a.out header, even if the rest is missing.
bool hasHeader(ByteView bytes);

std::optional<File> parse(const InputFile &file, Diagnostics &diags);

/// An a.out does not hold a name for its module.
std::optional<Module> readModule(const InputFile &file, llvm::StringRef name,
                                 Diagnostics &diags);

} // namespace fanfold::aout

// pdpy11's names. Each file, and each inclusion of one, has its own, and sees
// those of other files only if they are exported. A name that starts with a
// digit is a local label, whose scope ends at the next ordinary label.
#pragma once

#include "Assembly.h"

namespace fanfold::assembler::pdpy11 {

/// The value of an expression. pdpy11's integers have no bound; these have 64
/// bits.
struct Number {
  int64_t value = 0;
  bool isKnown = true;
  /// It depends on a symbol that this pass has not yet defined.
  bool isEarly = false;
  bool isAddress = false;
};

constexpr Number unknownNumber{.isKnown = false, .isEarly = true};

class Scopes {
  struct Entry {
    Identifier *identifier;
    const Identifier *shared; ///< The entry of its name in the symbol table.
    uint32_t scope;
    int64_t value = 0;
  };

public:
  /// What a file keeps while it is being read.
  struct FileScope {
    uint32_t id = 0;
    uint32_t block = 0; ///< The scope of its local labels.
    bool exportsAll = false;
    std::vector<Entry *> defined{};
  };

  /// Whether a label has been defined or the dot has been read.
  bool hasAddresses = false;

  explicit Scopes(Assembly &as) : as(as) {}

  /// Enters the symbols of -D, which every file sees.
  void startPass();
  /// Makes the exported names the module's globals.
  void endPass();
  /// Returns the scope to give to `leaveFile`.
  FileScope enterFile();
  void leaveFile(FileScope outer);

  Identifier &sharedEntry(llvm::StringRef name) const;
  Number valueOf(llvm::StringRef name, Use use);
  /// The value, without an error if there is none.
  std::optional<int64_t> find(llvm::StringRef name);
  /// Whether this pass has assigned to the name.
  bool isVariable(llvm::StringRef name);

  void defineLabel(llvm::StringRef name, bool isExported);
  void assign(llvm::StringRef name, const Number &number, bool isExported);
  void exportName(llvm::StringRef name);
  void exportAll();

private:
  uint32_t scopeOf(llvm::StringRef name) const {
    return isDigit(name.front()) ? file.block : file.id;
  }
  Entry *findIn(uint32_t scope, const Identifier &shared);
  const Entry *lookup(llvm::StringRef name);
  Entry &ownEntry(llvm::StringRef name);
  Entry *define(llvm::StringRef name, bool isExported);
  void exportEntry(Entry &entry, llvm::StringRef range);
  void reportUndefined(llvm::StringRef name, const Entry *entry);

  Assembly &as;
  FileScope file;
  uint32_t scopeCount = 0;
  std::deque<Entry> entries;
  /// Most names have one entry, which is found without this.
  llvm::DenseMap<std::pair<const Identifier *, uint32_t>, Entry *> byScope;
  llvm::DenseMap<const Identifier *, Entry *> exported;
};

} // namespace fanfold::assembler::pdpy11

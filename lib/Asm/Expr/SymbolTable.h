// Every name in the source, with all that it can mean. Symbols, macros and
// operators are separate name spaces but share one entry, so a statement costs
// one lookup for each name in it, keyed by an integer.
#pragma once

#include "Expr/Value.h"
#include "Source/Macro.h"

#include "fanfold/ISA/Instruction.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

#include <memory>

namespace fanfold::assembler {

struct Directive;

struct Symbol {
  Value value = undefinedValue;
  Place place{};    ///< Of its definition, or else of its first use.
  uint8_t pass = 0; ///< The last pass that defined it, from 1.
  bool isLabel : 1 = false;
  bool isConstant : 1 = false; ///< Assigned with =: and so fixed like a label.
  bool isAssigned : 1 = false;
  bool isGlobal : 1 = false;
  bool isWeak : 1 = false;
  bool isDefaultGlobal : 1 = false; ///< Used, and not defined, under GBL.
  bool isMultiplyDefined : 1 = false;
  bool isReferenced : 1 = false;
  bool isLocal : 1 = false; ///< It is known only up to the next label.

  bool isDefined() const { return !value.isUndefined(); }
  bool isFixed() const { return isLabel || isConstant; }
  bool isExternal() const {
    return !isDefined() && (isGlobal || isDefaultGlobal);
  }
};

struct Identifier {
  Name name; ///< In upper case, with only the characters that count.
  Symbol symbol{};
  /// How the symbol was first written, once it has been.
  llvm::StringRef spelling{};
  uint32_t externalId = 0;
  /// A dialect with scopes keeps the index of its first entry here, from 1.
  uint32_t firstEntry = 0;
  std::optional<uint8_t> defaultRegister{};
  bool isMissingMacro = false; ///< An .MCALL of it has failed.
  bool isFetched = false;      ///< Its macro has come from a library.
  bool wasOperator = false; ///< It has been an operator without being a macro.
  const Instruction *instruction = nullptr;
  const Directive *directive = nullptr;
  std::shared_ptr<const Macro> macro{};
};

class SymbolTable {
public:
  /// Starts with the instructions and registers.
  SymbolTable();

  [[gnu::always_inline]] Identifier &operator[](const Name &name) {
    Identifier *known = name.isLong ? nullptr : shortNames.lookup(name.key);
    return known ? *known : findOrCreate(name);
  }
  /// For a name of the language itself, which is in upper case.
  Identifier &permanent(std::string_view name) {
    return (*this)[{name, nameKey(name)}];
  }

  /// Makes another entry with the same name, which no lookup finds. A dialect
  /// keeps these for names that have a scope.
  Identifier &makeNamesake(const Identifier &identifier) {
    return *identifiers.emplace_back(new (storage.Allocate())
                                         Identifier{identifier.name});
  }

  /// A local symbol of the current block.
  Symbol &local(Word number);
  /// Blocks are numbered only as they are used, so that a label which just one
  /// pass sees does not put all later blocks out of step.
  void startLocalBlock() {
    blockIsUsed = false;
    ++blockStarts;
  }
  /// Tells the current block from every other, used or not.
  uint32_t blocksStarted() const { return blockStarts; }
  void startPass() {
    block = blockStarts = 0;
    nextLocal = 0;
    blockIsUsed = false;
  }

  llvm::StringRef save(llvm::StringRef text) { return text.copy(allocator); }
  bool hasExactNames() const { return !exactNames.empty(); }
  size_t size() const { return identifiers.size() + locals.size(); }

  void forEachSymbol(llvm::function_ref<void(const Symbol &)> visit) const {
    for (const Identifier *identifier : identifiers)
      visit(identifier->symbol);
    for (const Local &local : locals)
      visit(local.symbol);
  }
  /// In order of first appearance.
  llvm::ArrayRef<Identifier *> all() const { return identifiers; }

private:
  /// LLVM's hash of an integer leaves names that differ at the end in clusters.
  struct KeyHash : llvm::DenseMapInfo<uint64_t> {
    static unsigned getHashValue(uint64_t key) {
      return static_cast<unsigned>((key ^ key >> 24) * 0x9E3779B97F4A7C15 >>
                                   32);
    }
  };
  struct Local {
    uint32_t block;
    Word number;
    Symbol symbol{};
  };

  void enterBlock();
  Identifier &findOrCreate(const Name &name);

  llvm::SpecificBumpPtrAllocator<Identifier> storage;
  std::vector<Identifier *> identifiers;
  llvm::DenseMap<uint64_t, Identifier *, KeyHash> shortNames;
  llvm::StringMap<Identifier *> longNames;
  llvm::StringMap<Identifier *> exactNames;
  std::deque<Local> locals; ///< Those of one block follow one another.
  size_t nextLocal = 0;     ///< The first that this pass has not come to.
  std::vector<Local *> localsByNumber; ///< Stale unless in this block.
  uint32_t block = 0;
  uint32_t blockStarts = 0;
  bool blockIsUsed = false;
  llvm::BumpPtrAllocator allocator;
};

} // namespace fanfold::assembler

// The rules for defining and using symbols, over the table of names.
#pragma once

#include "Emit/Fixups.h"
#include "Listing/Indexer.h"
#include "Source/StatementReader.h"

#include "llvm/ADT/StringSet.h"

namespace fanfold::assembler {

class Symbols {
public:
  Symbols(SymbolTable &names, StatementReader &reader, const Input &input,
          Reporter &report, Output &output, Fixups &fixups, Listing &listing,
          Indexer &index)
      : names(names), reader(reader), input(input), report(report),
        output(output), fixups(fixups), listing(listing), index(index) {}

  void startPass() {
    names.startPass();
    ++pass;
    definitions = 0;
  }
  /// Two passes that define the same values have the same digest.
  uint64_t digest() const { return definitions; }
  /// Whether this pass has defined the symbol yet.
  bool isCurrent(const Symbol &symbol) const { return symbol.pass == pass; }

  /// Enters the globals in the ESD. From here on a symbol that has no value is
  /// external or an error, and a label must stay where it is.
  void startFinalPass();

  /// Enters the symbols that are not global in the module.
  void addLocals();

  /// The entry of a name that is being used as a symbol.
  Identifier &entry(const Name &name, Use use);
  Value valueOf(const Name &name, Use use);
  /// Null, after an error, if the number is out of range.
  Symbol *findLocal(llvm::StringRef digits, Use use = Use::Read);
  Value localValueOf(llvm::StringRef digits);
  bool isDefaultRegister(const Identifier &identifier) const {
    return identifier.defaultRegister && reader.enabled.registers;
  }
  /// Whether R0 to R5, SP and PC are sure to mean the registers.
  bool hasDefaultRegisters() const {
    return reader.enabled.registers && !hasRedefinedRegister;
  }
  /// Whether the source has given the name this value.
  bool isAt(const Name &name, const Value &value) {
    const Symbol &symbol = names[name].symbol;
    return symbol.place.line != 0 && symbol.value.isSameAs(value);
  }
  Place placeOf(const Name &name) { return names[name].symbol.place; }
  /// Holds a symbol that is spelt nearly so, if an error would be shown.
  SpellingSuggester suggest(llvm::StringRef misspelt) const;

  /// Counts as a use, so that under GBL a name never defined is imported.
  void mention(const Name &name);
  void declareGlobal(const Name &name, bool isWeak);
  void defineLabel(const Name &name, bool isGlobal);
  void defineLocalLabel(llvm::StringRef digits);
  void assignLocal(llvm::StringRef digits, const Value &value);
  /// These two define an entry that a dialect has looked up itself.
  void defineLabel(Identifier &identifier, llvm::StringRef spelling);
  void assign(Identifier &identifier, llvm::StringRef spelling,
              const Value &value, bool isConstant);
  /// Tells the listing and the index.
  void noteUse(const Identifier &identifier, llvm::StringRef spelling,
               Use use) {
    listing.noteSymbol(identifier.name.spelling, use);
    index.noteSymbol(identifier, spelling, use == Use::Defined);
  }
  /// Gives any symbol the value of the dot, even one that is in no table.
  void placeLabel(Symbol &symbol, llvm::StringRef name);
  void assign(const Name &name, const Value &value, bool isConstant = false);
  /// Assigns the symbols of -D, or only those that long names make new.
  void assignDefinitions(const AssemblerOptions &options, bool onlyLong);

private:
  EsdId segmentOf(const Symbol &symbol) const;
  /// Enters an undefined global in the ESD, unless it is there.
  EsdId declareExternal(Identifier &identifier);
  void checkSpelling(Identifier &identifier, llvm::StringRef spelling);
  void reportUndefined(const Identifier &identifier, llvm::StringRef name);
  void markReferenced(Symbol &symbol) const;
  Value undefinedSymbolValue(Identifier &identifier, llvm::StringRef name);
  Value definedValue(const Symbol &symbol, llvm::StringRef name);
  void reportRedefinition(const Symbol &symbol, llvm::StringRef name);
  void reportPhaseError(const Symbol &symbol, llvm::StringRef name);
  void noteDefinition(Symbol &symbol, const Value &value) {
    symbol.pass = pass;
    definitions = (definitions ^ static_cast<uint32_t>(value.wide()) ^
                   uint64_t{value.base} << 32 ^
                   uint64_t{static_cast<uint8_t>(value.kind)} << 61) *
                  0x9E3779B97F4A7C15;
    definitions ^= definitions >> 32;
    ++definitions;
  }
  void checkOverride(const Symbol &symbol, llvm::StringRef name,
                     const Value &value);
  void recordLocalLabel(std::string name);
  void reportRegisterName(llvm::StringRef name);
  void checkNotImported(const Identifier &identifier, llvm::StringRef name);

  SymbolTable &names;
  StatementReader &reader;
  const Input &input;
  Reporter &report;
  Output &output;
  Fixups &fixups;
  Listing &listing;
  Indexer &index;
  uint8_t pass = 0;
  uint64_t definitions = 0;
  bool isFinalPass = false;
  bool hasRedefinedRegister = false;
  llvm::StringSet<> reportedSpellings;
};

} // namespace fanfold::assembler

// Entries are made on first sight and never move, so others keep pointers.

#include "Expr/SymbolTable.h"

#include "fanfold/ISA/Disassembler.h"

#include "llvm/ADT/SmallString.h"

namespace fanfold::assembler {

namespace {

/// Macros number their labels from 30000 up. Those alternate with the others,
/// so that the table of local symbols stays small.
size_t indexOfLocal(Word number) {
  constexpr Word firstGenerated = 30000;
  return number < firstGenerated ? 2 * number
                                 : 2 * (number - firstGenerated) + 1;
}

} // namespace

SymbolTable::SymbolTable() : shortNames(512) {
  for (const Instruction &instruction : instructions)
    permanent(instruction.mnemonic).instruction = &instruction;
  for (const Instruction &alias : instructionAliases)
    permanent(alias.mnemonic).instruction = &alias;
  for (uint8_t number = 0; number <= programCounter; ++number)
    permanent(registerName(number)).defaultRegister = number;
}

Identifier &SymbolTable::findOrCreate(const Name &name) {
  llvm::SmallString<32> upper;
  if (name.isLong && !name.isExact)
    std::ranges::transform(name.spelling, std::back_inserter(upper), toUpper);
  Identifier *&entry = name.isExact  ? exactNames[name.spelling]
                       : name.isLong ? longNames[upper]
                                     : shortNames[name.key];
  if (entry)
    return *entry;
  size_t size = name.isLong ? name.spelling.size()
                            : std::min(name.spelling.size(), significantLength);
  char *text = allocator.Allocate<char>(size);
  std::ranges::transform(name.spelling.take_front(size), text,
                         [&](char c) { return name.isExact ? c : toUpper(c); });
  entry = new (storage.Allocate())
      Identifier{{{text, size}, name.key, name.isLong, name.isExact}};
  identifiers.push_back(entry);
  return *entry;
}

/// Brings in the symbols that the first pass found in the next block.
void SymbolTable::enterBlock() {
  ++block;
  blockIsUsed = true;
  while (nextLocal < locals.size() && locals[nextLocal].block < block)
    ++nextLocal;
  for (; nextLocal < locals.size() && locals[nextLocal].block == block;
       ++nextLocal)
    localsByNumber[indexOfLocal(locals[nextLocal].number)] = &locals[nextLocal];
}

Symbol &SymbolTable::local(Word number) {
  if (!blockIsUsed)
    enterBlock();
  const size_t index = indexOfLocal(number);
  if (index >= localsByNumber.size())
    localsByNumber.resize(index + 1);
  Local *&entry = localsByNumber[index];
  if (!entry || entry->block != block)
    entry = &locals.emplace_back(Local{block, number});
  return entry->symbol;
}

} // namespace fanfold::assembler

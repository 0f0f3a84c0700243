// An analysed program as a list of statements, and the text of each.
#pragma once

#include "../Program.h"

#include "fanfold/ISA/Disassembler.h"

namespace fanfold::recover {

struct Statement {
  enum class Kind : std::uint8_t {
    Instruction,
    Words,
    Bytes,
    Text,
    Radix50,
    Zeros,    ///< A long run of words that are loaded with zero.
    Reserved, ///< Nothing needs to be loaded here.
  };

  Kind kind = Kind::Words;
  Position at = 0;
  std::uint32_t size = 0;

  Position end() const { return at + size; }
};

/// Cuts a span into statements. `mustBegin` says where one has to begin, as for
/// a label; it is asked only about data and reserved space.
std::vector<Statement>
cutIntoStatements(const Program &program, Span span,
                  llvm::function_ref<bool(Position)> mustBegin);

/// Returns the text for the value of the word at `at`, or nothing to leave it
/// in octal. For a branch or a relative operand, the value is the address
/// meant.
using ValueNamer =
    llvm::function_ref<std::string(Position at, const OperandValue &value)>;

/// The operation and operands of any statement but Zeros, which is a .BLKW
/// here.
Disassembly formatStatement(const Program &program, const Statement &statement,
                            ValueNamer namer);

} // namespace fanfold::recover

// What the code does with a value, which shows whether it is an address.
#pragma once

#include "../Program.h"

#include "llvm/ADT/DenseMap.h"

namespace fanfold::recover {

enum class Use : std::uint8_t {
  Unknown,
  Address, ///< Memory is read, written or executed there.
  Count,   ///< It is counted down, shifted, multiplied or tested bit by bit.
};

class Uses {
public:
  explicit Uses(Program &program);

  /// What becomes of a register's value after the instruction at `at`.
  Use ofRegister(Position at, unsigned reg) const;
  /// What is done with the contents of a variable, or of a table's entries.
  Use ofVariable(Position variable) const;
  /// What RT-11 does with the value, if this is `MOV #value,N(R0)` in a
  /// request.
  Use ofRequestArgument(Position at) const;
  /// Whether the instructions just before `at` use the register as an address.
  bool wasAddress(Position at, unsigned reg) const;

private:
  void noteVariables(Position at);

  const Program &program;
  /// This is positive for a variable that is mostly used as an address.
  llvm::DenseMap<Position, int> balance;
};

} // namespace fanfold::recover

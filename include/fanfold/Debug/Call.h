// A call of one of the program's routines that the debugger or a test makes.
#pragma once

#include "fanfold/Debug/Expression.h"
#include "fanfold/ISA/Instruction.h"

#include <array>

namespace fanfold {

struct Call {
  ProgramAddress routine{};
  /// The register of the JSR. With the PC the arguments are on the stack, the
  /// first on top, as C has them; with any other they follow the JSR.
  unsigned link = programCounter;
  std::vector<Word> arguments{};
};

/// The parts of "[REGISTER,]ROUTINE[(ARGUMENT, ...)]".
struct CallText {
  /// Throws if `text` does not have that form.
  explicit CallText(llvm::StringRef text);

  unsigned link = programCounter;
  llvm::StringRef routine;
  std::vector<llvm::StringRef> arguments;
};

/// R0 to R7, and the PSW.
using Registers = std::array<Word, pswRegister + 1>;

Registers readRegisters(const Processor &processor);
void writeRegisters(Processor &processor, const Registers &values);

struct CallReturn {
  ProgramAddress routine;
  Registers before{};     ///< As they were when the call was asked for.
  std::uint64_t time = 0; ///< Just after the routine's last instruction.
};

} // namespace fanfold

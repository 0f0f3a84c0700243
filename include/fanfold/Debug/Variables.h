// A program's variables: its labelled data, which a debugger shows by name.
#pragma once

#include "fanfold/Debug/Program.h"

namespace fanfold {

/// How a .BYTE, an .ASCII or any other statement lays data out.
enum class DataLayout : std::uint8_t { Words, Bytes, Text };

struct Variable {
  /// A name that several modules use has the module's after it.
  std::string name;
  const ImageSymbol *symbol = nullptr;
  ProgramAddress place;
  /// The data goes on to the next label, instruction or end of a section.
  Word bytes = 0;
  DataLayout layout = DataLayout::Words;
};

/// Gives the user's own variables, in order of their names.
std::vector<Variable> findVariables(const Program &program);

} // namespace fanfold

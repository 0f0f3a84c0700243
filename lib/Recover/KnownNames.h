// The names that DEC's manuals give to fixed addresses and to RT-11's requests.
#pragma once

#include "Program.h"

namespace fanfold::recover {

struct KnownAddress {
  Word address;
  llvm::StringLiteral name;
  llvm::StringLiteral meaning;
};

/// Returns a vector, a device's register, or a word of RT-11's low memory.
const KnownAddress *findKnownAddress(const Program &program, Word address);

/// Whether the instruction word is an EMT that RT-11 would serve.
bool isRequest(const Program &program, Word word);

/// Returns the byte that holds the code of the EMT 374 or 375 at `emt`.
std::optional<Position> findRequestCode(const Program &program, Position emt);

/// Returns the name of the request that the instruction makes, or nothing.
llvm::StringRef nameOfRequest(const Program &program, Position at);

} // namespace fanfold::recover

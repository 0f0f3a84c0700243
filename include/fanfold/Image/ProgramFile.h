// The program file (.prg): an Image with nothing left out, so that the
// simulator and debugger have its sections, symbols and lines. The linker
// adds what the loader needs (see Load/Executable.h), and leaves the image out
// of a program that only the loader can complete.
#pragma once

#include "fanfold/Image/Image.h"
#include "fanfold/Support/Records.h"

namespace fanfold {

constexpr FileFormat programFormat{"FFPROG", 3, "program file"};
/// Begins the loader's part.
constexpr llvm::StringLiteral auxiliaryRecord = "AUX";

bool isProgramFile(ByteView data);
/// Whether it is a program file without an image.
bool needsBinding(ByteView data);
Bytes writeProgramFile(const Image &image);
std::optional<Image> readProgramFile(const InputFile &file, Diagnostics &diags);

} // namespace fanfold

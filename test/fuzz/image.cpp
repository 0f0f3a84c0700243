// Any bytes as a program file and as a SAV image. What is read must survive
// being written as a program file and read again.

#include "../Inputs/MendChecksums.h"
#include "fanfold/Image/MemoryFiles.h"
#include "fanfold/Image/ProgramFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace fanfold;

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  Diagnostics diags(llvm::nulls());
  Bytes mended = mendChecksums({data, size});
  InputFile file{"input", llvm::toStringRef(mended)};
  std::optional<Image> image = isProgramFile(file.bytes())
                                   ? readProgramFile(file, diags)
                                   : readSav(file, diags);
  if (!image)
    return 0;
  writeSav(*image);
  writeRaw(*image);
  // A program file holds the program where it was linked, and cannot move it.
  image->relocations.reset();
  Bytes again = writeProgramFile(*image);
  if (readProgramFile({"again", llvm::toStringRef(again)}, diags) != image)
    std::abort();
  return 0;
}

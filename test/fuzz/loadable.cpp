// Any bytes as an input of "ff-tape list": recognition, then every report.

#include "fanfold/Driver/Inputs.h"
#include "fanfold/Tape/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace fanfold;

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  Diagnostics diags(llvm::nulls());
  std::optional<Loadable> loadable = readLoadable(
      {"input", llvm::toStringRef(ByteView(data, size))}, {}, diags);
  if (!loadable)
    return 0;
  printSummary(*loadable, llvm::nulls());
  printBlocks(*loadable, llvm::nulls());
  checkLoaderSurvives(*loadable, defaultMemoryKiB, diags);
  reportWrongCheckWord(*loadable, diags);
  noteOddities(*loadable, diags);
  return 0;
}

// Any bytes as Intel HEX, and as the cells of an M9312's PROM. Whatever is read
// must survive being written and read again.

#include "fanfold/Image/M9312.h"
#include "fanfold/Image/RomFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace fanfold;

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  Diagnostics diags;
  ByteView input(data, size);
  if (auto image = readIntelHex({"hex", llvm::toStringRef(input)}, 0, diags)) {
    std::string text;
    llvm::raw_string_ostream out(text);
    writeIntelHex(image->ranges, out);
    if (readIntelHex({"hex", text}, 0, diags).value().ranges != image->ranges)
      std::abort();
  }
  if (auto image = readM9312Dump(input, std::nullopt, {}, diags))
    if (readM9312Dump(encodeM9312Prom(image->ranges.front().bytes),
                      std::nullopt, {}, diags) != image)
      std::abort();
  return 0;
}

// A chip's contents are picked out of the image first, so that each file format
// serves the whole ROM, either byte of it, or a PROM of nibbles alike.
#include "fanfold/Image/RomFiles.h"

#include "fanfold/Support/ByteStream.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

llvm::FormattedNumber nextCell(ByteReader &in, unsigned width) {
  return llvm::format_hex_no_prefix(width == 1 ? in.byte() : in.word(),
                                    2 * width, /*Upper=*/true);
}

} // namespace

std::vector<ByteRange> chipRanges(llvm::ArrayRef<ByteRange> ranges, Word origin,
                                  RomBytes which) {
  std::vector<ByteRange> chip;
  for (const ByteRange &range : ranges) {
    Word address = range.address - origin;
    if (which == RomBytes::Both) {
      chip.push_back({address, range.bytes});
      continue;
    }
    std::size_t first = (address % 2 == 1) != (which == RomBytes::High);
    chip.push_back({static_cast<Word>((address + first) / 2), {}});
    for (std::size_t i = first; i < range.bytes.size(); i += 2)
      chip.back().bytes.push_back(range.bytes[i]);
  }
  return chip;
}

void writeMem(ByteView chip, unsigned width, llvm::raw_ostream &out) {
  out << "@0000\n";
  for (ByteReader in(chip); !in.atEnd();)
    out << nextCell(in, width) << '\n';
}

void writeMif(ByteView chip, unsigned width, llvm::raw_ostream &out) {
  out << "WIDTH=" << 8 * width << ";\nDEPTH=" << chip.size() / width
      << ";\nADDRESS_RADIX=HEX;\nDATA_RADIX=HEX;\nCONTENT BEGIN\n";
  for (ByteReader in(chip); !in.atEnd();) {
    out << "  " << llvm::format_hex_no_prefix(in.offset() / width, 4, true);
    out << " : " << nextCell(in, width) << ";\n";
  }
  out << "END;\n";
}

} // namespace fanfold

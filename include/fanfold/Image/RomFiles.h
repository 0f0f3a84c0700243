// The contents of ROM chips, and the files that carry them to a PROM programmer
// or into an FPGA.
#pragma once

#include "fanfold/Image/Image.h"
#include "fanfold/Support/Files.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace fanfold {

/// A 16-bit ROM is a pair of 8-bit chips, each holding one byte of every word.
enum class RomBytes { Both, Low, High };

/// What one chip holds, at its own addresses. Those count from `origin`: in
/// bytes for both, and in words, from an even origin, for one of a pair. No
/// range lies below the origin.
std::vector<ByteRange> chipRanges(llvm::ArrayRef<ByteRange> ranges, Word origin,
                                  RomBytes which);

void writeIntelHex(llvm::ArrayRef<ByteRange> ranges, llvm::raw_ostream &out);
/// Whether the first line that is not blank has the form of a record.
bool isIntelHex(llvm::StringRef text);
/// `base` is added to the file's addresses.
std::optional<Image> readIntelHex(const InputFile &file, Word base,
                                  Diagnostics &diags);

/// For Verilog's $readmemh and AMD's tools. `width` is 1 or 2 bytes.
void writeMem(ByteView chip, unsigned width, llvm::raw_ostream &out);
/// The memory initialization file of Intel's Quartus.
void writeMif(ByteView chip, unsigned width, llvm::raw_ostream &out);

} // namespace fanfold

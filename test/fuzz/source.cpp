// Any text as source in the dialects dec, macro11 and pdpy11. It can include
// itself as SELF.MAC. A module that comes of it must be one that the deck's
// reader takes back, and one pass must give the same module as two.

#include "fanfold/Asm/Assembler.h"
#include "fanfold/Object/ObjectFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace fanfold;

namespace {

void check(llvm::StringRef text, Dialect dialect) {
  std::size_t size = text.size();
  llvm::vfs::InMemoryFileSystem files;
  files.addFile("self.mac", 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  AssemblerOptions options;
  options.dialect = dialect;
  options.listing = true;
  options.crossReference = options.index = size % 2 == 0;
  options.longNames = size % 3 == 0;
  options.longBranches = size % 5 == 0;
  options.charset = size % 7 == 0 ? &charsets().front() : nullptr;
  options.times = size % 4 == 0;
  // A runaway expansion would otherwise take seconds to be refused.
  options.maxExpandedLines = 5000;
  options.maxExpandedBytes = 1 << 20;

  Diagnostics diags;
  AssemblerResult result =
      assemble(InputFile{"main.mac", text}, options, files, diags);
  options.listing = options.crossReference = options.times = false;
  options.index = false;
  Diagnostics others;
  if (assemble(InputFile{"main.mac", text}, options, files, others).module !=
      result.module)
    std::abort();
  if (!result.module)
    return;
  writeObject(*result.module, ObjectFormat::RT11, diags);
  Bytes deck = *writeObject(*result.module, ObjectFormat::Deck, diags);
  if (!readObject({"main.o11", llvm::toStringRef(deck)}, diags))
    std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  for (Dialect dialect : {Dialect::Dec, Dialect::Macro11, Dialect::Pdpy11})
    check(llvm::toStringRef(ByteView(data, size)), dialect);
  return 0;
}

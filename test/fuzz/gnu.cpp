// Any text as GNU as's language, which can also include itself as self.s. A
// module that comes of it must be one that the deck's reader takes back.

#include "fanfold/Asm/Assembler.h"
#include "fanfold/Object/ObjectFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace fanfold;

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  llvm::StringRef text = llvm::toStringRef(ByteView(data, size));
  llvm::vfs::InMemoryFileSystem files;
  files.addFile("self.s", 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  AssemblerOptions options;
  options.listing = options.crossReference = size % 2 == 0;
  options.longBranches = size % 5 == 0;
  options.charset = size % 7 == 0 ? &charsets().front() : nullptr;
  options.index = size % 3 == 0;
  // A runaway expansion would otherwise take seconds to be refused.
  options.maxExpandedLines = 5000;
  options.maxExpandedBytes = 1 << 20;

  Diagnostics diags;
  AssemblerResult result =
      assemble(InputFile{"main.s", text}, options, files, diags);
  if (!result.module)
    return 0;
  Bytes deck = *writeObject(*result.module, ObjectFormat::Deck, diags);
  std::optional<ObjectFile> again =
      readObject({"main.o11", llvm::toStringRef(deck)}, diags);
  if (!again)
    std::abort();
  return 0;
}

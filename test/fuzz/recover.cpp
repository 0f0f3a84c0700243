// Any bytes as the input of ff-dis: as a program, as raw memory, as a hints
// file and as a load map. The source of any memory must rebuild to the same
// bytes.

#include "fanfold/Driver/Recover.h"
#include "fanfold/Driver/InMemoryFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace fanfold;

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  const InputFile file{"input", llvm::toStringRef(ByteView(data, size))};
  Diagnostics diags;
  llvm::vfs::InMemoryFileSystem nothing;
  InMemoryFiles files(nothing, "", diags);
  Environment env{files, diags, llvm::nulls()};
  Hints hints = readMapNames(file);
  llvm::append_range(hints, readHints(file, diags));

  InputSettings asMemory;
  asMemory.kind = FileKind::Raw;
  asMemory.base = size % 2 == 0 ? 01000 : 0;
  const std::optional<Loadable> memory = readLoadable(file, asMemory, diags);
  if (!memory)
    return 0;
  if (!recoverProject(env, *memory))
    __builtin_trap();
  if (!hints.empty())
    recoverProject(env, *memory, hints);
  if (const std::optional<Loadable> program = readLoadable(file, {}, diags)) {
    recoverProject(env, *program);
    if (checkRecoverySize(*program, diags))
      printDifferences(*program, *memory, llvm::nulls());
  }
  return 0;
}

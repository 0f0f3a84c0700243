// Any text as a file of tests, run against a program that uses every device.

#include "../Inputs/BusyMachine.h"
#include "fanfold/Driver/InMemoryFiles.h"
#include "fanfold/Driver/TestClass.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace fanfold;

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  constexpr std::size_t maxTests = 4;
  constexpr std::uint64_t maxInstructions = 2'000;
  Diagnostics diags(llvm::nulls());
  std::optional<TestFile> file = readTestFile(
      {"fuzz.yaml", llvm::toStringRef(ByteView(data, size))}, diags);
  if (!file)
    return 0;
  file->tests.resize(std::min(file->tests.size(), maxTests));
  for (TestCase &test : file->tests)
    test.maxInstructions = std::min(
        test.maxInstructions.value_or(maxInstructions), maxInstructions);

  llvm::vfs::InMemoryFileSystem sources;
  sources.addFile("busy.mac", 0, llvm::MemoryBuffer::getMemBuffer(busySource));
  InMemoryFiles files(sources, "", diags);
  TestSettings settings;
  settings.building.inputs = {"busy.mac"};
  const TestSuite suite = runTests(files, *file, settings);
  writeJUnit(suite, llvm::nulls());
  writeGrades(*file, suite, llvm::nulls());
  return 0;
}

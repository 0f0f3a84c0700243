#include "fanfold/Driver/Recover.h"
#include "fanfold/Driver/InMemoryFiles.h"

#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <gtest/gtest.h>
#include <random>

namespace fanfold {
namespace {

Loadable tapeOf(std::vector<ByteRange> ranges, Word transfer) {
  Loadable program;
  program.name = "test";
  program.image.ranges = std::move(ranges);
  program.image.transfer = transfer;
  program.tape = toTape(program.image);
  return program;
}

/// Returns the first message of a failed recovery, or nothing.
std::string faultOf(const Loadable &program, const Hints &hints) {
  DiagnosticList messages;
  Diagnostics diags(messages);
  llvm::vfs::InMemoryFileSystem nothing;
  InMemoryFiles files(nothing, "", diags);
  Environment env{files, diags, llvm::nulls()};
  return recoverProject(env, program, hints) ? "" : messages.all.at(0).message;
}

TEST(Recover, AnyWordsRebuildEvenIfTheyAreCalledCode) {
  std::mt19937 random(1);
  for (unsigned trial = 0; trial < 24; ++trial) {
    std::vector<ByteRange> ranges;
    Hints hints;
    Word address = trial % 4 == 0 ? 0177000 : random() % 02000;
    for (unsigned piece = 0; piece < 3; ++piece) {
      ByteRange &range =
          ranges.emplace_back(address, Bytes(1 + random() % 120));
      // Small bytes make addresses that lie inside the program.
      for (Byte &byte : range.bytes)
        byte = random() % (random() % 3 == 0 ? 4 : 256);
      hints.push_back({trial % 3 == 0 ? Hint::Kind::Pointer : Hint::Kind::Code,
                       rootSegment,
                       {static_cast<Word>((address + 1) & ~1), 100}});
      address = range.end() + random() % 40;
    }
    const Loadable program = tapeOf(ranges, ranges.front().address);
    EXPECT_EQ(faultOf(program, {}), "") << "trial " << trial;
    EXPECT_EQ(faultOf(program, hints), "") << "trial " << trial;
  }
}

TEST(Compare, AnyChangedByteIsReported) {
  std::mt19937 random(2);
  ByteRange range{01000, Bytes(200)};
  for (Byte &byte : range.bytes)
    byte = random() % (random() % 3 == 0 ? 4 : 256);
  const Loadable original = tapeOf({range}, 01000);
  for (std::size_t at = 0; at < range.bytes.size(); at += 9) {
    ByteRange changed = range;
    changed.bytes[at] ^= 2;
    std::string text;
    llvm::raw_string_ostream out(text);
    EXPECT_TRUE(printDifferences(original, tapeOf({changed}, 01000), out));
    EXPECT_TRUE(llvm::StringRef(text).contains("\n+ 001")) << at << text;
  }
}

} // namespace
} // namespace fanfold

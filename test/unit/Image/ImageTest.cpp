// What each format of an image writes, its reader gives back.

#include "fanfold/Image/BkFile.h"
#include "fanfold/Image/M9312.h"
#include "fanfold/Image/MemoryFiles.h"
#include "fanfold/Image/RomFiles.h"
#include "fanfold/Image/SavEvidence.h"
#include "fanfold/Support/ByteStream.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <gtest/gtest.h>
#include <random>

namespace fanfold {
namespace {

InputFile fileOf(ByteView bytes) { return {"file", llvm::toStringRef(bytes)}; }

TEST(Ranges, LaterBytesWinAndNeighboursJoin) {
  std::vector<ByteRange> merged =
      mergeRanges({{4, {1, 2}}, {5, {3}}, {6, {4}}, {0177777, {5}}});
  EXPECT_EQ(merged, (std::vector<ByteRange>{{4, {1, 3, 4}}, {0177777, {5}}}));
}

class ImageProperty : public testing::TestWithParam<unsigned> {
protected:
  unsigned below(unsigned limit) { return random() % limit; }

  /// None is zero, so that none can be taken for a gap.
  Bytes someBytes(std::size_t count) {
    Bytes bytes(count);
    for (Byte &byte : bytes)
      byte = 1 + below(255);
    return bytes;
  }

  Image someProgram() {
    Image image;
    image.ranges = {{01000, someBytes(std::size_t{2} * (1 + below(2000)))}};
    image.transfer = 01000;
    return image;
  }

  std::mt19937 random{GetParam()};
  Diagnostics diags;
};

INSTANTIATE_TEST_SUITE_P(Seeds, ImageProperty, testing::Range(0U, 20U));

TEST_P(ImageProperty, SavImageIsRecognisedAndReadBack) {
  Image image = someProgram();
  Bytes file = writeSav(image);
  EXPECT_EQ(examineSav(file).strength, Evidence::Firm);
  SavFile read = readSavFile(fileOf(file), diags).value();
  EXPECT_EQ(ByteView(writeRaw(read.image)).drop_front(01000).vec(),
            image.ranges[0].bytes);
  EXPECT_EQ(read.image.transfer, image.transfer);
  EXPECT_TRUE(read.rest.empty());
}

TEST_P(ImageProperty, RelImageKeepsItsRelocationsAndItsRest) {
  Image image = someProgram();
  image.relocations.emplace();
  for (unsigned n = below(300); n != 0; --n)
    image.relocations->push_back(
        {rootSegment, static_cast<Word>(01000 + 2 * below(2000)),
         static_cast<Word>(below(0200000)), below(2) == 0});
  Bytes file = writeRel(image);
  EXPECT_EQ(relAsSav(file), writeSav(image));
  Bytes rest = someBytes(below(700));
  llvm::append_range(file, rest);
  SavFile read = readSavFile(fileOf(file), diags).value();
  EXPECT_EQ(read.image.relocations, image.relocations);
  EXPECT_EQ(read.rest.vec(), rest);
}

TEST_P(ImageProperty, BkFileIsReadBack) {
  Image image = someProgram();
  Bytes file = writeBkFile(image);
  EXPECT_EQ(examineBkFile(file), Evidence::Firm);
  EXPECT_EQ(readBkFile(fileOf(file), diags), image);
}

TEST_P(ImageProperty, IntelHexIsReadBack) {
  std::vector<ByteRange> ranges;
  for (unsigned n = 1 + below(5); n != 0; --n)
    ranges.push_back(
        {static_cast<Word>(below(0177000)), someBytes(below(100))});
  std::string text;
  llvm::raw_string_ostream out(text);
  writeIntelHex(ranges, out);
  EXPECT_TRUE(isIntelHex(text));
  EXPECT_EQ(readIntelHex({"hex", text}, 0, diags).value().ranges,
            mergeRanges(ranges));
}

TEST_P(ImageProperty, M9312DumpIsReadBack) {
  Bytes words = someBytes(0200);
  Bytes cells = encodeM9312Prom(words);
  EXPECT_TRUE(isM9312Dump(cells));
  EXPECT_EQ(readM9312Dump(cells, 0173200, {}, diags).value().ranges,
            (std::vector<ByteRange>{{0173200, words}}));
}

TEST_P(ImageProperty, CheckWordCoversAllButTheWordOfTheSwitches) {
  Bytes words = someBytes(0200);
  Word check = m9312CheckWord(words);
  for (unsigned at = 0; at < 0176; ++at) {
    Bytes changed = words;
    changed[at] ^= 1 << below(8);
    EXPECT_EQ(m9312CheckWord(changed) == check, at / 2 * 2 == powerUpVector);
  }
}

} // namespace
} // namespace fanfold

// Volumes of each system on each medium, against a plain map of their files.

#include "fanfold/Volume/Volume.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <gtest/gtest.h>
#include <map>
#include <random>

namespace fanfold {
namespace {

TEST(BlockOrder, GivesEachSectorAPlaceOfItsOwn) {
  for (const Medium &medium : media()) {
    std::vector<bool> isTaken(medium.imageSize / medium.order.sectorSize);
    for (std::size_t at = 0; at < medium.blocks * diskBlockSize;
         at += medium.order.sectorSize) {
      std::size_t sector = medium.order.place(at) / medium.order.sectorSize;
      ASSERT_FALSE(isTaken.at(sector)) << medium.name.str();
      isTaken[sector] = true;
    }
  }
}

TEST(Dates, OnlyRealOnesInRt11sYearsArePacked) {
  for (const char *date : {"1972-01-01", "2004-02-29", "2099-12-31"})
    EXPECT_EQ(describeRt11Date(parseRt11Date(date).value()), date);
  for (const char *date : {"1971-12-31", "2003-02-29", "2100-01-01", "1990"})
    EXPECT_FALSE(parseRt11Date(date)) << date;
}

class VolumeProperty
    : public testing::TestWithParam<std::tuple<FileSystem, std::size_t>> {
protected:
  void changeAtRandom(Volume &volume) {
    VolumeFile file{*Rt11FileName::parse("F" + std::to_string(random() % 20))};
    file.date = "1984-12-31";
    volume.remove(file.name);
    expected.erase(file.name.text());
    if (random() % 3 == 0)
      return;
    Bytes data(1 + random() % 4000);
    std::ranges::generate(data, std::ref(random));
    ASSERT_TRUE(volume.add(file, data));
    data.resize(llvm::alignTo(data.size(), isXxdp ? 510 : 512));
    expected[file.name.text()] = data;
  }

  const FileSystem system = std::get<0>(GetParam());
  const bool isXxdp = system == FileSystem::Xxdp;
  const Medium &medium = media()[std::get<1>(GetParam())];
  std::mt19937 random{std::get<1>(GetParam())};
  std::map<std::string, Bytes> expected;
  Diagnostics diags;
};

INSTANTIATE_TEST_SUITE_P(
    All, VolumeProperty,
    testing::Combine(testing::Values(FileSystem::Rt11, FileSystem::Xxdp),
                     testing::Range<std::size_t>(0, media().size())));

TEST_P(VolumeProperty, KeepsItsFilesAndLosesNoBlock) {
  Disk blank(medium, "disk");
  std::unique_ptr<Volume> volume = Volume::create(blank, system, 1, diags);
  std::size_t blocks = volume->freeBlocks();
  for (unsigned n = 0; n < 60; ++n)
    changeAtRandom(*volume);
  ASSERT_TRUE((isXxdp || volume->squeeze()) && volume->finish());
  Bytes image = blank.file(diags).value();
  ASSERT_EQ(image.size(), medium.imageSize);

  Disk disk = Disk::open({"disk", llvm::toStringRef(image)}, diags).value();
  ASSERT_EQ(findFileSystem(disk), system);
  volume = Volume::open(disk, system, 0, diags);
  ASSERT_TRUE(volume && volume->checkExtent());
  std::map<std::string, Bytes> found;
  for (const VolumeFile &file : volume->files()) {
    found[file.name.text()] = volume->read(file).value();
    blocks -= file.blocks;
    EXPECT_EQ(file.date, "1984-12-31");
  }
  EXPECT_EQ(found, expected);
  EXPECT_EQ(volume->freeBlocks(), blocks);
}

} // namespace
} // namespace fanfold

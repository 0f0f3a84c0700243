// Seeded properties of linking, and of the files that its images are kept in.

#include "../RandomModule.h"

#include "fanfold/Image/MemoryFiles.h"
#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Image/SavEvidence.h"
#include "fanfold/Link/Link.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

namespace fanfold {
namespace {

class LinkProperty : public SeededModules {
protected:
  LinkProperty() {
    for (unsigned count = 1 + below(6), n = 0; n < count; ++n)
      modules.push_back(someModule(n, count));
  }

  Image linkAt(Word base) {
    LinkOptions options;
    options.placement = FixedPlacement{{base}};
    return linkWith(options);
  }

  Image linkWith(const LinkOptions &options) {
    LinkInputs inputs;
    for (const Module &module : modules)
      inputs.objects.push_back({module, "input"});
    Linked linked = link(std::move(inputs), options, diags);
    EXPECT_FALSE(diags.hasErrors()) << messages;
    layout = std::move(linked.layout);
    return linked.image.value();
  }

  std::vector<Module> modules;
  Layout layout;
};

/// By how many times the distance a simple relocation moves with the program.
int movesWithProgram(const RldEntry &entry) {
  return int{entry.id != absoluteId} - int{entry.pcRelative};
}

TEST_P(LinkProperty, AnotherBaseChangesOnlyRelocatedWords) {
  Word distance = 2 + 2 * below(040000);
  Image high = linkAt(defaultIpla + distance);
  Image low = linkAt(defaultIpla);
  EXPECT_EQ(high.transfer, low.transfer + distance);
  Bytes actual = writeRaw(high);
  Bytes expected = writeRaw(low);
  ASSERT_EQ(actual.size(), expected.size());
  for (const auto &copy : layout.copyFile)
    for (const TxtRecord &txt : copy->module.txt)
      for (const RldEntry &entry : txt.rld) {
        std::size_t at = copy->addressOf(txt.segment) + entry.at - defaultIpla;
        if (entry.kind != RldEntry::Kind::Simple) {
          std::copy_n(&actual[at], entry.width(), &expected[at]);
          continue;
        }
        Word moved = (expected[at] | expected[at + 1] << 8) +
                     movesWithProgram(entry) * distance;
        expected[at] = moved;
        if (!entry.isByte)
          expected[at + 1] = moved >> 8;
      }
  EXPECT_EQ(actual, expected);
}

TEST_P(LinkProperty, DecFormatsLinkToTheSameProgram) {
  Image direct = linkAt(defaultIpla);
  for (Module &module : modules)
    module = rewritten(module,
                       below(2) == 0 ? ObjectFormat::RT11 : ObjectFormat::RSX);
  EXPECT_EQ(writeSav(linkAt(defaultIpla)), writeSav(direct));
}

TEST_P(LinkProperty, ImagesReadBack) {
  Word base = defaultIpla + 2 * below(040000);
  Image image = linkAt(base);
  EXPECT_EQ(readProgramFile(fileOf(writeProgramFile(image)), diags), image);
  EXPECT_EQ(readRaw(fileOf(writeRaw(image)), base, diags)->ranges,
            image.mergedRanges());

  Bytes sav = writeSav(image);
  EXPECT_EQ(examineSav(sav).strength, Evidence::Firm);
  Image read = *readSav(fileOf(sav), diags);
  EXPECT_EQ(read.transfer, image.transfer);
  EXPECT_EQ(read.stack, base);
  EXPECT_EQ(ByteView(writeRaw(read)).drop_front(base).vec(), writeRaw(image));
}

TEST_P(LinkProperty, ListedWordsAreThoseThatMoveWithTheBase) {
  for (Module &module : modules)
    for (TxtRecord &txt : module.txt)
      std::erase_if(txt.rld, [](const RldEntry &entry) {
        return entry.isByte || entry.kind == RldEntry::Kind::Complex;
      });
  LinkOptions options;
  options.placement = ForegroundPlacement{};
  Image listed = linkWith(options);
  Word distance = 2 + 2 * below(040000);
  Bytes moved = writeRaw(listed);
  for (const Relocation &word : listed.relocations.value())
    llvm::support::endian::write16le(
        &moved[word.address - defaultIpla],
        word.value + (word.negative ? -distance : distance));
  EXPECT_EQ(moved, writeRaw(linkAt(defaultIpla + distance)));
}

TEST_P(LinkProperty, OverlaysReadBack) {
  Module handler;
  handler.esd = {{EsdType::SD, "$OHAND", 1, 4, {.global = true}},
                 {EsdType::LD, "$OVRH", 1}};
  LinkInputs inputs;
  inputs.objects.push_back({handler, "handler"});
  unsigned region = 1;
  for (Module &module : modules) {
    module.end = {};
    inputs.overlayRegions.push_back(region);
    region += below(2);
    inputs.objects.push_back(
        {module, "input", static_cast<SegmentId>(inputs.objects.size())});
  }
  Image image = link(std::move(inputs), {}, diags).image.value();
  EXPECT_EQ(readProgramFile(fileOf(writeProgramFile(image)), diags), image);

  Bytes sav = writeSav(image);
  Image read = readSav(fileOf(sav), diags).value();
  ASSERT_EQ(read.segments.size(), image.segments.size());
  for (auto [ours, theirs] : llvm::zip(read.segments, image.segments)) {
    EXPECT_EQ(ours.extent, theirs.extent);
    EXPECT_EQ(ours.region, theirs.region);
  }
  EXPECT_EQ(writeSav(read), sav);
}

INSTANTIATE_TEST_SUITE_P(Seeds, LinkProperty, testing::Range(0U, 30U));

} // namespace
} // namespace fanfold

// The parts of the file service that need no machine.

#include "fanfold/Rt11/CommandString.h"
#include "fanfold/Rt11/FolderDisk.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

namespace fanfold {
namespace {

std::string converted(llvm::StringRef text) {
  return llvm::toStringRef(
             withRt11LineEnds(llvm::arrayRefFromStringRef(text).vec()))
      .str();
}

TEST(LineEnds, BareLineFeedsInTextGetReturns) {
  EXPECT_EQ(converted("a\n\nb\r\n\tc"), "a\r\n\r\nb\r\n\tc\r\n");
  EXPECT_EQ(converted("\xD0\x9C\n\f"), "\xD0\x9C\r\n\f");
}

TEST(LineEnds, AnythingElseIsLeftAlone) {
  const std::string blocks = std::string(509, 'x') + "\r\n\n";
  for (const std::string &data :
       {std::string("a\r\nb"), std::string("a\n\0", 3), std::string("\1\n"),
        std::string(), blocks})
    EXPECT_EQ(converted(data), data);
}

/// Gives what is stored once a program has put `text` at `offset` of `stored`.
std::string changed(llvm::StringRef stored, std::size_t offset,
                    llvm::StringRef text) {
  const Bytes bytes = llvm::arrayRefFromStringRef(stored).vec();
  Bytes seen = withRt11LineEnds(bytes);
  seen.resize(diskBlockSize);
  Bytes after = seen;
  llvm::copy(text, &after[offset]);
  const FileContents before{std::make_shared<const Bytes>(bytes),
                            std::make_shared<const Bytes>(seen)};
  return llvm::toStringRef(withChanges(before, after)).str();
}

TEST(LineEnds, OnlyWhatAProgramChangesIsStored) {
  EXPECT_EQ(changed("ab\ncd", 0, "X"), "Xb\ncd");
  EXPECT_EQ(changed("ab\ncd\n", 5, "X"), "ab\ncX\n");
  EXPECT_EQ(changed("ab\n", 4, "new\r\n"), "ab\nnew\r\n");
  EXPECT_EQ(changed("ab\n", 2, "X"), "abX\n");
  EXPECT_EQ(changed("a\nb\n", 3, std::string(3, 0)), "a\n");
  EXPECT_EQ(changed("\1\2\3", 1, "\4"), "\1\4\3");
  EXPECT_EQ(changed("\1\n", 0, "a").size(), diskBlockSize);
}

std::optional<CommandString> parse(llvm::StringRef text) {
  return parseCommandString(text, {1, 2, 3, 4});
}

TEST(CommandString, ADeviceHoldsToTheEndOfItsSide) {
  const CommandString command = parse("sy:a,b=c").value_or(CommandString{});
  EXPECT_EQ(command.files[1].device, packRadix50("SY"));
  EXPECT_EQ(command.files[1].name.words[2], 3);
  EXPECT_EQ(command.files[2].device, 0);
  EXPECT_EQ(command.files[3].device, packRadix50("DK"));
}

TEST(CommandString, ValuesAreOctalDecimalOrRadix50) {
  const CommandString command =
      parse("/X:10:10.:-1:AB").value_or(CommandString{});
  std::vector<std::optional<Word>> values;
  values.reserve(command.options.size());
  for (const CommandString::Option &option : command.options)
    values.push_back(option.value);
  EXPECT_EQ(values, (std::vector<std::optional<Word>>{8, 10, 0177777,
                                                      packRadix50("AB")}));
}

TEST(CommandString, RefusesWhatRt11Refuses) {
  for (const char *text : {"A =B", "SEVENCH", "A.FOUR", "A=B=C", "A[5]", "A/",
                           "A/XY", "A/X:8", ".X", "A:B:C", "1,2,3,4,5,6,7"})
    EXPECT_FALSE(parse(text)) << text;
}

/// Has one file, and counts what is done to it.
struct CountingFolder : Folder {
  std::vector<std::string> names() override { return {"a.dat"}; }
  Access access(llvm::StringRef /*name*/) override { return Access::ReadWrite; }
  Failure read(llvm::StringRef /*name*/, std::size_t /*limit*/,
               Bytes &data) override {
    data = contents;
    return {};
  }
  Failure write(llvm::StringRef /*name*/, ByteView data) override {
    contents = data.vec();
    ++writes;
    return {};
  }
  Failure remove(llvm::StringRef /*name*/) override { return refusal; }
  Failure rename(llvm::StringRef /*from*/, llvm::StringRef /*to*/) override {
    return refusal;
  }
  Failure setReadOnly(llvm::StringRef /*name*/, bool /*readOnly*/) override {
    return refusal;
  }

  Bytes contents{1};
  unsigned writes = 0;
  Failure refusal = "no reason";
};

constexpr Rt11FileName name{{003100, 0, 014474}}; // A.DAT

TEST(FolderDisk, AReplayIsAnsweredFromTheLog) {
  CountingFolder folder;
  FolderDisk::State state;
  FolderDisk disk(&folder, state);
  for (int pass = 0; pass < 2; ++pass) {
    state = {};
    EXPECT_EQ(disk.read(name).contents.blocks->front(), 1);
    disk.create(name, Bytes{2});
    EXPECT_EQ(disk.read(name).contents.blocks->front(), 2);
  }
  EXPECT_EQ(folder.writes, 1U);

  state = {.questions = 1};
  disk.forgetFuture();
  disk.create(name, Bytes{3});
  EXPECT_EQ(folder.contents, Bytes{3});
}

TEST(FolderDisk, TheLogDoesNotKeepWhatTheProgramWrote) {
  CountingFolder folder;
  FolderDisk::State state;
  FolderDisk disk(&folder, state);
  disk.update(name, FileContents::verbatim({2}));
  const std::weak_ptr<const Bytes> older = disk.read(name).contents.blocks;
  EXPECT_FALSE(older.expired());
  disk.update(name, FileContents::verbatim({3}));
  EXPECT_EQ(disk.read(name).contents.blocks->front(), 3);
  EXPECT_TRUE(older.expired());
}

TEST(FolderDisk, ANameThatCouldBeAPathIsNeverWritten) {
  CountingFolder folder;
  FolderDisk::State state;
  FolderDisk disk(&folder, state);
  const Rt11FileName dots{{packRadix50("..").value_or(0), 0, 0}};
  EXPECT_EQ(disk.create(dots, {}).status, FolderDisk::Answer::Missing);
  EXPECT_EQ(folder.writes, 0U);
}

TEST(FolderDisk, TheHostsErrorIsAFailure) {
  CountingFolder folder;
  FolderDisk::State state;
  const FolderDisk::Answer answer = FolderDisk(&folder, state).remove(name);
  EXPECT_EQ(answer.status, FolderDisk::Answer::Failed);
  EXPECT_EQ(answer.remark, "cannot delete 'a.dat': no reason");
}

} // namespace
} // namespace fanfold

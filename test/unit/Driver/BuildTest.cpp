#include "fanfold/Driver/Build.h"
#include "fanfold/Driver/InMemoryFiles.h"
#include "fanfold/Driver/Project.h"

#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <gtest/gtest.h>

namespace fanfold {
namespace {

using Names = std::vector<std::string>;

class BuildTest : public testing::Test {
protected:
  void add(llvm::StringRef name, llvm::StringRef text) {
    disk.addFile(name, 0, llvm::MemoryBuffer::getMemBufferCopy(text, name));
  }

  static BuildSettings of(Names inputs) {
    BuildSettings settings;
    settings.inputs = std::move(inputs);
    return settings;
  }

  Complaint build(const BuildSettings &settings, llvm::StringRef name) {
    OutputSettings output;
    output.path = name;
    return buildFile(env, settings, output);
  }

  llvm::vfs::InMemoryFileSystem disk;
  DiagnosticList messages;
  Diagnostics diags{messages};
  InMemoryFiles files{disk, "/none", diags};
  Environment env{files, diags, llvm::nulls()};
};

TEST_F(BuildTest, EachStartBeginsAProgramThatTheOtherModulesJoin) {
  add("/p/b.mac", "B: HALT\n .END B\n");
  add("/p/a.mac", " .INCLUDE /DEFS/\nA: HALT\n .END A\n");
  add("/p/defs.mac", "N = 1\n");
  add("/p/common.mac", "C:: RETURN\n");
  add("/p/.backup.mac", "X: HALT\n .END X\n");
  EXPECT_EQ(findPrograms(disk, "/p"),
            (std::vector<Names>{{"/p/a.mac", "/p/common.mac"},
                                {"/p/b.mac", "/p/common.mac"}}));
}

TEST_F(BuildTest, TextOfAnotherNameIsAModuleOnlyWithAnEnd) {
  add("/hello.txt", "A: HALT\n .END A\n");
  add("/notes.txt", "Read me.\n");
  EXPECT_EQ(findInputs(disk, {"/notes.txt", "/hello.txt"}),
            Names{"/hello.txt"});
}

TEST_F(BuildTest, ALibraryOfTheProjectGivesTheSameProgramAsItsModule) {
  add("/main.mac", "A: JMP B\n .END A\n");
  add("/used.mac", "B:: HALT\n .END\n");
  add("/unused.mac", "C:: NOP\n .END\n");
  BuildSettings program = of({"/main.mac", "/own.a11"});
  program.libraries.push_back(of({"/unused.mac", "/used.mac"}));
  program.libraries.back().output = "/own.a11";
  EXPECT_FALSE(build(program, "with.lda"));
  EXPECT_FALSE(build(of({"/main.mac", "/used.mac"}), "without.lda"));
  ASSERT_EQ(files.outputs.size(), 2U);
  EXPECT_EQ(files.outputs["with.lda"], files.outputs["without.lda"]);
}

TEST_F(BuildTest, MessagesKeepTheOrderOfTheInputsWhateverThatOfTheTasks) {
  add("/a.mac", " MOV R1\n .END\n");
  add("/b.mac", " NOP\n NOP\n MOV R1\n .END\n");
  add("/c.mac", " NOP\n MOV R1\n .END\n");
  env.runTasks = [](std::size_t count, Environment::Task task) {
    while (count != 0)
      task(--count);
  };
  EXPECT_FALSE(build(of({"/a.mac", "/b.mac", "/c.mac"}), "out.lda"));
  Names places;
  for (const Diagnostic &message : messages.all)
    places.push_back(message.at.file);
  EXPECT_EQ(places, (Names{"/a.mac", "/b.mac", "/c.mac"}));
  EXPECT_TRUE(files.outputs.empty());
}

} // namespace
} // namespace fanfold

// Properties of the assembler, on seeded random input, and its line table.

#include "fanfold/Asm/Assembler.h"
#include "fanfold/ISA/Disassembler.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Support/Octal.h"

#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

using namespace fanfold;

namespace {

Module assembleText(const std::string &text) {
  std::string messages;
  llvm::raw_string_ostream out(messages);
  Diagnostics diags(out);
  llvm::vfs::InMemoryFileSystem files;
  files.addFile("part.mac", 0, llvm::MemoryBuffer::getMemBuffer("\tNOP\n"));
  AssemblerResult result =
      assemble(InputFile{"main.mac", text}, {}, files, diags);
  EXPECT_TRUE(result.module) << messages;
  return result.module.value_or(Module());
}

std::vector<Word> wordsOf(const TxtRecord &text) {
  std::vector<Word> words;
  for (std::size_t at = 0; at + 1 < text.bytes.size(); at += 2)
    words.push_back(
        static_cast<Word>(text.bytes[at] | text.bytes[at + 1] << 8));
  return words;
}

TEST(Assembler, AssemblesWhatWasDisassembled) {
  std::mt19937 random(1);
  std::string source = "\t.ASECT\n";
  std::vector<std::pair<std::string, std::vector<Word>>> expected;
  auto add = [&](Word first) {
    auto address = static_cast<Word>(random() % 077770 & ~1U);
    std::vector<Word> words{first, static_cast<Word>(random()),
                            static_cast<Word>(random())};
    Disassembly disassembly = disassemble(words, address);
    words.resize(disassembly.length);
    source += ".=" + octal(address) + "\n\t" + disassembly.text() + "\n";
    expected.emplace_back(disassembly.text(), words);
  };
  for (const Instruction &instruction : instructions)
    for (int count = 0; count < 40; ++count)
      add(instruction.value ^ (random() & operandMask(instruction.operands)));
  for (int count = 0; count < 4000; ++count)
    add(static_cast<Word>(random()));

  Module module = assembleText(source + "\t.END\n");
  ASSERT_EQ(module.txt.size(), expected.size());
  for (std::size_t index = 0; index < expected.size(); ++index)
    ASSERT_EQ(wordsOf(module.txt[index]), expected[index].second)
        << expected[index].first;
}

TEST(Assembler, FloatsAreWithinOneLastPlaceOfTheTrueValue) {
  std::mt19937 random(2);
  for (int count = 0; count < 300; ++count) {
    std::string literal = std::to_string(random() % 9 + 1) + "." +
                          std::to_string(random()) + "E" +
                          std::to_string(static_cast<int>(random() % 75) - 38);
    std::vector<Word> words =
        wordsOf(assembleText(".FLT2 " + literal + "\n.END\n").txt.at(0));
    int exponent = (words[0] >> 7) - 128 - 24;
    double fraction = (0200 | (words[0] & 0177)) << 16 | words[1];
    EXPECT_NEAR(std::ldexp(fraction, exponent), std::stod(literal),
                std::ldexp(0.501, exponent))
        << literal;
  }
}

TEST(Assembler, LineTableFollowsCallsAndTellsCodeFromData) {
  Module module = assembleText(".MACRO INNER\n"    // 1
                               "CLR @#100\n"       // 2
                               ".ENDM\n"           // 3
                               ".MACRO OUTER\n"    // 4
                               ".REPT 2\n"         // 5
                               "INNER\n"           // 6
                               ".ENDR\n"           // 7
                               ".ENDM\n"           // 8
                               "OUTER\n"           // 9
                               ".BLKW 3\n"         // 10
                               ".INCLUDE /PART/\n" // 11
                               "LAST:: .END\n");   // 12
  const LineTable &table = module.lines;
  constexpr EsdId blank = 2;
  const LineEntry *second = table.find(6, blank);
  ASSERT_NE(second, nullptr);
  EXPECT_EQ(second->address, 4);
  EXPECT_TRUE(second->isCode);
  EXPECT_EQ(second->source.line, 2U);
  std::vector<const MacroExpansion *> chain = table.macroChain(second->source);
  ASSERT_EQ(chain.size(), 2U);
  EXPECT_EQ(chain[0]->macro, "INNER");
  EXPECT_EQ(chain[0]->call.line, 6U);
  EXPECT_EQ(chain[1]->macro, "OUTER");
  EXPECT_EQ(chain[1]->call.line, 9U);

  EXPECT_EQ(*table.find(010, blank),
            (LineEntry{blank, 010, 6, {0, 10}, false, true}));
  EXPECT_EQ(table.location(table.find(016, blank)->source).file, "part.mac");
  EXPECT_EQ(module.esd.back().source.line, 12U);
}

TEST(Assembler, ReadsSourceAsPeopleHaveIt) {
  using namespace std::string_literals;
  auto textOf = [](const std::string &source) {
    return assembleText(source).txt;
  };
  std::string clean = "A:\tMOV\t#A,R0\t; go\n\t.ASCII\t/x y/\n\t.END\n";
  std::string anyBytes;
  for (int byte = 0; byte < 0400; ++byte)
    anyBytes += byte == '\n' ? ' ' : static_cast<char>(byte);
  std::string tape(20, '\0');
  std::string utf16 = "\xFF\xFE";
  for (char c : clean) {
    tape += {static_cast<char>(c | 0200), '\0', '\377'};
    utf16 += {c, '\0'};
  }
  for (const std::string &variant :
       {"a: mov #a,r0\r\n .ascii /x y/\r\n .end\r\n"s,
        "A: MOV #A,R0 ; go\r.ASCII /x y/\r.END\r"s, "\xEF\xBB\xBF" + clean,
        "\fA: MOV #A,R0\f.ASCII /x y/\n\f\n.END"s,
        "A: MOV #A,R0\n.ASCII /x y/\n\032\032"s,
        "A: MOV #A,R0\n.ASCII /x y/\0\0\0"s, ";" + anyBytes + "\n" + clean,
        std::string(100'000, ' ') + clean, tape, utf16})
    EXPECT_EQ(textOf(variant), textOf(clean)) << variant.substr(0, 80);
}

} // namespace

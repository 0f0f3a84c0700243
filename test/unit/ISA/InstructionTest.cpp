#include "fanfold/ISA/Instruction.h"
#include "fanfold/ISA/Disassembler.h"
#include "fanfold/ISA/Flow.h"
#include "fanfold/Support/Octal.h"

#include <gtest/gtest.h>

namespace fanfold {
namespace {

std::string textOf(const std::vector<Word> &words) {
  return disassemble(words, 01000).text();
}

TEST(Instruction, EachWordDecodesToTheOneEntryThatMatches) {
  std::vector<std::optional<Opcode>> owner(addressSpaceSize);
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    unsigned mask = operandMask(instructions[i].operands);
    for (unsigned bits = 0; bits <= mask; ++bits) {
      unsigned word = (instructions[i].value & ~mask) | bits;
      ASSERT_FALSE(owner[word]) << instructions[i].mnemonic << " overlaps";
      owner[word] = static_cast<Opcode>(i);
    }
  }
  for (unsigned word = 0; word < addressSpaceSize; ++word)
    ASSERT_EQ(decodeOpcode(word), owner[word]) << octal(word);
}

TEST(Instruction, AnAliasSpellsAnInstructionOfTheSameModels) {
  for (const Instruction &alias : instructionAliases) {
    std::optional<Opcode> opcode = decodeOpcode(alias.value);
    ASSERT_TRUE(opcode) << alias.mnemonic;
    EXPECT_EQ(instructionFor(*opcode).feature, alias.feature);
  }
}

TEST(Instruction, KnowsItsRegistersAndConditionCodes) {
  auto both = [](ReadsAndWrites sets) {
    return octal(sets.read, 1) + " " + octal(sets.written, 1);
  };
  EXPECT_EQ(both(registersOf(012102)), "2 6");       // MOV (R1)+,R2
  EXPECT_EQ(both(registersOf(071204)), "34 14");     // DIV R4,R2
  EXPECT_EQ(both(registersOf(004567)), "140 140");   // JSR R5,X
  EXPECT_EQ(both(registersOf(0172401)), "0 0");      // LDF %1,%0
  EXPECT_EQ(both(conditionCodesOf(005200)), "0 16"); // INC R0
  EXPECT_EQ(both(conditionCodesOf(0101000)), "5 0"); // BHI
  EXPECT_EQ(both(conditionCodesOf(000261)), "0 1");  // SEC
}

TEST(Flow, AnyWriteToThePcIsATransfer) {
  EXPECT_EQ(flowOf(010007), FlowKind::Jump);    // MOV R0,PC
  EXPECT_EQ(flowOf(060007), FlowKind::Jump);    // ADD R0,PC
  EXPECT_EQ(flowOf(020007), FlowKind::Next);    // CMP R0,PC
  EXPECT_EQ(flowOf(012607), FlowKind::Return);  // MOV (SP)+,PC
  EXPECT_EQ(flowOf(006402), FlowKind::Return);  // MARK 2
  EXPECT_EQ(flowOf(000101), FlowKind::Illegal); // JMP R1
}

TEST(Flow, TheWalkerEntersSubroutinesFirstAndPassesOverData) {
  const std::vector<Word> words = {
      004767, 6,   // 0:  JSR PC,12
      012707, 016, // 4:  MOV #16,PC
      000010,      // 10: data
      001377,      // 12: BNE 12
      000207,      // 14: RTS PC
      000137, 0100 // 16: JMP @#100
  };
  std::string path;
  walkFlow(
      {0},
      [&](Word at) -> std::optional<Word> {
        return at / 2U < words.size() ? std::optional(words[at / 2])
                                      : std::nullopt;
      },
      [&](const FetchedInstruction &instruction, Successors &) {
        path += octal(instruction.address, 1) +
                (instruction.flow == FlowKind::Illegal ? "?" : " ");
        return true;
      });
  EXPECT_EQ(path, "0 12 14 4 16 100?");
}

TEST(Disassembler, PrintsEachAddressingMode) {
  EXPECT_EQ(textOf({010112}), "MOV     R1,(R2)");
  EXPECT_EQ(textOf({012334}), "MOV     (R3)+,@(R4)+");
  EXPECT_EQ(textOf({014655}), "MOV     -(SP),@-(R5)");
  EXPECT_EQ(textOf({016071, 2, 4}), "MOV     2(R0),@4(R1)");
  EXPECT_EQ(textOf({012737, 7, 0177566}), "MOV     #7,@#177566");
  EXPECT_EQ(textOf({016777, 010, 010}), "MOV     001014,@001016");
}

TEST(Disassembler, PrintsBranchesCodesAndData) {
  EXPECT_EQ(textOf({000777}), "BR      001000");
  EXPECT_EQ(textOf({077102}), "SOB     R1,000776");
  EXPECT_EQ(textOf({000240}), "NOP");
  EXPECT_EQ(textOf({000243}), ".WORD   CLC!CLV");
  EXPECT_EQ(textOf({000010}), ".WORD   000010");
  EXPECT_EQ(textOf({012700}), ".WORD   012700");
}

TEST(Model, NamesTheModelsWithAFeature) {
  EXPECT_EQ(modelsWith(Feature::Eis),
            "the 11/03, 11/23, 11/34, 11/40, 11/45, 11/70, 11/73 and 1801vm2");
  EXPECT_EQ(modelsWith(Feature::Fis), "the 11/03, 11/40 and 1801vm2");
  EXPECT_EQ(modelsWith(Feature::Cis), "later models");
}

} // namespace
} // namespace fanfold

// Times by the handbooks, and the models' options.

#include "fanfold/ISA/Timing.h"
#include "fanfold/ISA/Instruction.h"

#include <gtest/gtest.h>

namespace fanfold {
namespace {

std::string timeOf(Model model, Word word) {
  const std::optional<InstructionTime> time = instructionTime(model, word);
  return time ? formatMicroseconds(*time) : "none";
}

TEST(Timing, AddsTheModesToTheInstruction) {
  EXPECT_EQ(timeOf(Model::Pdp1120, 010100), "2.3");      // MOV R1,R0
  EXPECT_EQ(timeOf(Model::Pdp1120, 011100), "3.8");      // MOV (R1),R0
  EXPECT_EQ(timeOf(Model::Pdp1120, 020110), "3.3");      // CMP R1,(R0)
  EXPECT_EQ(timeOf(Model::Pdp1120, 0111110), "5.2-6.4"); // MOVB (R1),(R0)
  EXPECT_EQ(timeOf(Model::Pdp1120, 0112700), "3.8");     // MOVB #n,R0
  EXPECT_EQ(timeOf(Model::Pdp1103, 005010), "6.3");      // CLR (R0)
  EXPECT_EQ(timeOf(Model::Pdp1134, 062110), "4.98");     // ADD (R1)+,(R0)
  EXPECT_EQ(timeOf(Model::Pdp1170, 066160), "2.4");      // ADD n(R1),n(R0)
  EXPECT_EQ(timeOf(Model::Pdp1170, 010007), "0.6");      // MOV R0,PC
}

TEST(Timing, HasTheFiguresOfThe1105And1140) {
  EXPECT_EQ(timeOf(Model::Pdp1105, 010001), "3.1");        // MOV R0,R1
  EXPECT_EQ(timeOf(Model::Pdp1105, 013737), "9.5");        // MOV @#a,@#b
  EXPECT_EQ(timeOf(Model::Pdp1105, 022737), "6.8");        // CMP #n,@#a
  EXPECT_EQ(timeOf(Model::Pdp1105, 0112122), "7-10.7");    // MOVB (R1)+,(R2)+
  EXPECT_EQ(timeOf(Model::Pdp1140, 010001), "0.9");        // MOV R0,R1
  EXPECT_EQ(timeOf(Model::Pdp1140, 011061), "3.96");       // MOV (R0),n(R1)
  EXPECT_EQ(timeOf(Model::Pdp1140, 060011), "2.66");       // ADD R0,(R1)
  EXPECT_EQ(timeOf(Model::Pdp1140, 061011), "3.32");       // ADD (R0),(R1)
  EXPECT_EQ(timeOf(Model::Pdp1140, 0105210), "2.55-3.37"); // INCB (R0)
  const ShiftTime shift = instructionTime(Model::Pdp1140, 073001)->shift;
  EXPECT_EQ(shift.of(0), 0U);
  EXPECT_EQ(shift.of(2), 1080U);
  EXPECT_EQ(shift.of(077), 780U);
}

TEST(Timing, KnowsWhichBranchesAreCertain) {
  EXPECT_EQ(timeOf(Model::Pdp1120, 000401), "2.6");
  EXPECT_EQ(timeOf(Model::Pdp1120, 0103401), "1.5-2.6");
  EXPECT_EQ(timeOf(Model::Pdp1170, 077001), "0.6-0.75");
}

TEST(Timing, HasNothingWhereThereIsNoFigure) {
  EXPECT_EQ(timeOf(Model::Pdp1120, 077001), "none");
  EXPECT_EQ(timeOf(Model::Pdp1173, 010100), "none");
}

TEST(Timing, CoversTheBasicInstructionsOfEveryTable) {
  for (const Model model : allModels)
    for (const Instruction &instruction : instructions)
      if (hasTiming(model) && instruction.feature == Feature::Base &&
          instruction.mnemonic != "HALT" && instruction.mnemonic != "RESET") {
        EXPECT_TRUE(instructionTime(model, instruction.value))
            << instruction.mnemonic << " on " << modelName(model).str();
      }
}

TEST(Options, TheMemoryManagementOfThe1140BringsItsInstructions) {
  Model model = Model::Pdp1140;
  ASSERT_EQ(setOption(model, "MMU", false), std::nullopt);
  EXPECT_FALSE(hasFeature(model, Feature::PreviousSpace));
  EXPECT_EQ(adviceFor(model, Feature::PreviousSpace),
            "leave out --without mmu");
  model.type = Model::Pdp1145;
  EXPECT_TRUE(hasFeature(model, Feature::PreviousSpace));
}

TEST(Options, AdviceLeadsToTheFeature) {
  EXPECT_EQ(adviceFor(Model::Pdp1170, Feature::Fis), "use --model 11/40");
  EXPECT_EQ(adviceFor(Model::Pdp1103, Feature::Clock), "use --with clock");
  EXPECT_EQ(adviceFor(Model::Pdp1170, Feature::Cis), "");
}

} // namespace
} // namespace fanfold

// Every way of executing must do what the interpreter does. Each test also
// checks that the way under test did most of the work.

#include "ExecutionFixture.h"

namespace fanfold {
namespace {

class Executing : public ExecutionFixture {
protected:
  /// Runs a program from 1000 to its HALT, both ways, mapped and not.
  void compare(const std::vector<Word> &program) {
    for (const unsigned seed : {0, 1})
      compare(program, seed);
  }
  void compare(const std::vector<Word> &program, unsigned seed) {
    RandomMachine fast(Model::Pdp1170, seed, GetParam());
    RandomMachine exact(Model::Pdp1170, seed, Execution::Interpret);
    for (RandomMachine *each : {&fast, &exact}) {
      each->deposit(01000, program);
      each->cpu.setPsw(0340);
      each->cpu.setReg(1, 40'000);
      each->cpu.setReg(7, 01000);
      ASSERT_EQ(each->cpu.run(2'000'000), Stop::Halt);
    }
    EXPECT_EQ(fast.state(), exact.state());
    EXPECT_EQ(fast.memory(), exact.memory());
    add(fast.cpu);
  }
};

class ExecutingAtOnce : public Executing {};

TEST_P(ExecutingAtOnce, AgreesOnNoiseHoweverARunIsSliced) {
  for (unsigned seed = 0; seed < 4 * allModels.size(); ++seed) {
    RandomMachine fast(modelFor(seed), seed, GetParam());
    RandomMachine exact(modelFor(seed), seed, Execution::Interpret);
    fast.fillWithNoise();
    exact.fillWithNoise();
    for (unsigned round = 0; round < 300; ++round) {
      fast.restart();
      exact.restart();
      const std::uint64_t end = fast.cpu.bus().now() + 24;
      fast.runUntil(end, round % 2 ? 24 : 1 + round % 23);
      exact.runUntil(end, 5);
      ASSERT_EQ(fast.state(), exact.state())
          << "seed " << seed << ", round " << round;
    }
    ASSERT_EQ(fast.memory(), exact.memory()) << "seed " << seed;
    add(fast.cpu);
  }
  EXPECT_GT(share(), 0.1);
}

TEST_P(Executing, AgreesOnSoundLoops) {
  const unsigned first = firstSeed();
  const bool waitsUntilHot = GetParam() == Execution::TranslateHot;
  const unsigned seeds = (waitsUntilHot ? 1 : 4) * allModels.size();
  for (unsigned seed = first; seed < first + seeds; ++seed) {
    RandomMachine fast(modelFor(seed), seed, GetParam());
    RandomMachine exact(modelFor(seed), seed, Execution::Interpret);
    fast.fillWithLoop();
    exact.fillWithLoop();
    for (unsigned round = 0; round < (waitsUntilHot ? 1500 : 100); ++round) {
      const std::uint64_t end = fast.cpu.bus().now() + 40 + round % 61;
      fast.runUntil(end, 200);
      exact.runUntil(end, 200);
      ASSERT_EQ(fast.state(), exact.state())
          << "seed " << seed << ", round " << round;
    }
    ASSERT_EQ(fast.memory(), exact.memory()) << "seed " << seed;
    add(fast.cpu);
  }
  EXPECT_GT(share(), 0.3);
}

TEST_P(Executing, FollowsAVariableInAnImmediateOperand) {
  // 1$: ADD #0,R0; INC 1$+2; SOB R1,1$; HALT
  compare({0062700, 0, 0005237, 01002, 0077105, 0});
  EXPECT_GT(share(), 0.5);
}

TEST_P(Executing, StoresIntoItsOwnOperand) {
  // 1$: INC #0; ADD 1$+2,R0; SOB R1,1$; HALT
  compare({0005227, 0, 0063700, 01002, 0077105, 0});
  EXPECT_GT(share(), 0.5);
}

TEST_P(Executing, TellsItsOwnOperandFromDataAtThatAddress) {
  // MOV #77406,@#KDPDR0; MOV #40,@#KDPAR0; MOV #4,@#MMR3
  // 1$: INC #0; ADD 1$+2,R0; SOB R1,1$; HALT
  compare({0012737, 077406, 0172320, 0012737, 040, 0172360, 0012737, 4, 0172516,
           0005227, 0, 0063700, 01024, 0077105, 0},
          1);
}

TEST_P(Executing, NotesAWriteAfterAPageIsLoadedUnchanged) {
  // 1$: MOV #77406,@#KIPDR0; ADD @#KIPDR0,R0; INC @#4000; ADD @#KIPDR0,R0
  // MOV #20,R2; 2$: SOB R2,2$; SOB R1,1$; HALT
  compare({0012737, 077406, 0172300, 0063700, 0172300, 0005237, 04000, 0063700,
           0172300, 0012702, 020, 0077201, 0077115, 0},
          1);
  EXPECT_GT(share(), 0.4);
}

TEST_P(Executing, StoresBelowTheStackLimitButTrapsAPushThere) {
  // MOV #2$,@#4; MOV #340,@#6; MOV #300,R2
  // 1$: ADD R1,(R2); INCB @#303; SOB R1,1$; MOV #304,SP; CLR -(SP); HALT
  // 2$: MOV #2000,SP; HALT
  compare({0012737, 01040, 4, 0012737, 0340, 6, 0012702, 0300, 0060112, 0105237,
           0303, 0077104, 0012706, 0304, 0005046, 0, 0012706, 02000, 0});
  EXPECT_GT(share(), 0.5);
}

TEST_P(Executing, GuardsACriticalSection) {
  // MOV #2000,SP; MOV #2$,@#100; MOV #340,@#102; CLR @#PS
  // 1$: MOV @#PS,-(SP); BISB #340,@#PS; INC R0; MOV (SP)+,@#PS; SOB R1,1$; HALT
  // 2$: ADD (SP),R2; ADD R0,R2; RTI
  compare({0012706, 02000, 0012737, 01050,   0100,    0012737,
           0340,    0102,  0005037, 0177776, 0013746, 0177776,
           0152737, 0340,  0177776, 0005200, 0012637, 0177776,
           0077111, 0,     0061602, 0060002, 0000002});
  EXPECT_GT(share(), 0.5);
}

TEST_P(Executing, FollowsAnInstructionThatKeepsChanging) {
  // MOV #1000,R1; 1$: MOV #200,R2; 2$: ADD R2,R0; SOB R2,2$
  // 3$: INC R0; XOR R3,3$; SOB R1,1$; HALT; with R3 turning INC into DEC
  compare({0012703, 0100, 0012701, 01000, 0012702, 0200, 0060200, 0077202,
           0005200, 0074337, 01020, 0077110, 0});
  EXPECT_GT(share(), 0.3);
}

TEST_P(Executing, FollowsAnInstructionWhoseLengthKeepsChanging) {
  // 1$: XOR R3,2$; 2$: ADD R1,R0, or ADD #5202,R0; INC R2; SOB R1,1$; HALT
  compare({0012703, 0060100 ^ 0062700, 0074337, 01010, 0060100, 0005202,
           0077105, 0});
  EXPECT_LT(interpretedShare(), 0.01);
}

TEST_P(Executing, FollowsAddressesThatKeepChanging) {
  // MOV #2000,SP; MOV #4,R3
  // 1$: MOV R1,R2; BIC #^C76,R2; MOV R2,3$+2; MOV R2,3$+4; XOR R3,4$+2
  // 3$: ADD X(SP),Y; 4$: JSR PC,5$; SOB R1,1$; HALT
  // 5$: INC R0; RTS PC; SWAB R0; RTS PC
  compare({0012706, 02000,   0012703, 4,       0010102, 0042702, 0177701,
           0062702, 03000,   0010237, 01040,   0010237, 01042,   0074337,
           01046,   0066667, 0,       0,       0004767, 010,     0077121,
           0,       0,       0,       0005200, 0000207, 0000300, 0000207});
  EXPECT_LT(interpretedShare(), 0.01);
}

TEST_P(Executing, GoesBackToAnInstructionThatHasStoppedChanging) {
  // MOV #100,R3; MOV #5,R4; 1$: XOR R3,2$; MOV #1,R1; CMP R4,#1; BNE 2$
  // MOV #177777,R1; 2$: INC R0; SOB R1,2$; SOB R4,1$; HALT
  compare({0012703, 0100, 0012704, 5, 0074337, 01032, 0012701, 1, 0020427, 1,
           0001002, 0012701, 0177777, 0005200, 0077102, 0077414, 0});
  EXPECT_GT(share(), 0.3);
}

TEST_P(Executing, TakesTheInterruptsThatItsOwnStoresRequest) {
  // MOV #2000,SP; MOV #2$,@#240; MOV #340,@#242; MOV #PIRQ,R2
  // 1$: SPL 5; MOV R0,@#177570; BISB #100,1(R2); SPL 7; MOV #40000,(R2); SPL 5
  // INC R0; SOB R1,1$; HALT; 2$: ADD (SP),R0; ADD (R2),R0; CLR (R2); RTI
  compare({0012706, 02000,   0012737, 01056,   0240,    0012737, 0340,
           0242,    0012702, 0177772, 0000235, 0010037, 0177570, 0152762,
           0100,    1,       0000237, 0012712, 040000,  0000235, 0005200,
           0077114, 0,       0061600, 0061200, 0005012, 0000002},
          1);
  EXPECT_LT(interpretedShare(), 0.2);
}

TEST_P(Executing, ChangesModeAndReachesThePreviousSpace) {
  // MOV #77406,@#UIPDR0; MOV #77406,@#UIPDR1; MOV #30,@#UIPAR1
  // MOV #2000,SP; MOV #2$,@#30; MOV #4340,@#32; MOV #170340,@#PS; MOV #2400,SP
  // 1$: ADD R1,@#20000; EMT 0; SOB R1,1$; MOV #3$,@#30; EMT 0
  // 2$: MOV #20000,R2; MFPI (R2)+; MFPI SP; ADD (SP)+,(SP); MTPI -(R2); RTI
  // 3$: HALT
  compare({0012737, 077406,  0177600, 0012737, 077406,  0177602, 0012737,
           030,     0177642, 0012706, 02000,   0012737, 01074,   030,
           0012737, 04340,   032,     0012737, 0170340, 0177776, 0012706,
           02400,   0060137, 020000,  0104000, 0077104, 0012737, 01112,
           030,     0104000, 0012702, 020000,  0006522, 0006506, 0062616,
           0006642, 0000002, 0},
          1);
  EXPECT_LT(interpretedShare(), 0.05);
}

TEST_P(Executing, FollowsAPageThatMoves) {
  RandomMachine machine(Model::Pdp1170, 1, GetParam());
  Processor &cpu = machine.cpu;
  cpu.setPsw(0340);
  // 1$: INC R0, or DEC R0; SOB R1,1$; HALT
  machine.deposit(02000, {0005200, 0077102, 0});
  machine.deposit(03000, {0005300, 0077102, 0});
  cpu.setReg(0, 0);
  for (const auto &[frame, count] : {std::pair(020, 50'000), {030, 30'000}}) {
    cpu.poke(0172344, frame);
    cpu.setReg(1, count);
    cpu.setReg(7, 040000);
    ASSERT_EQ(cpu.run(1'000'000), Stop::Halt);
  }
  EXPECT_EQ(cpu.reg(0), 20'000);
  add(cpu);
  EXPECT_GT(share(), 0.5);
}

TEST_P(Executing, FollowsAnInstructionAcrossAPageThatMoves) {
  RandomMachine machine(Model::Pdp1170, 1, GetParam());
  Processor &cpu = machine.cpu;
  cpu.setPsw(0340);
  // 1$: ADD #1,R0, or ADD #2,R0; SOB R1,1$; HALT
  machine.deposit(017776, {0062700});
  cpu.poke(0172302, 077406);
  machine.deposit(02000, {1, 0077103, 0});
  machine.deposit(03000, {2, 0077103, 0});
  cpu.setReg(0, 0);
  for (const Word frame : {020, 030}) {
    cpu.poke(0172342, frame);
    cpu.setReg(1, 60'000);
    cpu.setReg(7, 017776);
    ASSERT_EQ(cpu.run(1'000'000), Stop::Halt);
  }
  EXPECT_EQ(cpu.reg(0), 180'000 % 0200000);
  add(cpu);
  EXPECT_GT(share(), 0.2);
}

TEST_P(Executing, RunsTheSameAfterGoingBack) {
  RandomMachine machine(Model::Pdp1170, 3, GetParam());
  machine.fillWithLoop();
  machine.runUntil(100'000, 5000);
  const Processor::Snapshot snapshot = machine.cpu.save();
  machine.runUntil(200'000, 5000);
  const auto first = std::pair(machine.state(), machine.memory());
  machine.cpu.restore(snapshot);
  machine.runUntil(200'000, 777);
  EXPECT_EQ(std::pair(machine.state(), machine.memory()), first);
  add(machine.cpu);
  EXPECT_GT(share(), 0.2);
}

INSTANTIATE_TEST_SUITE_P(, Executing,
                         testing::Values(Execution::Decode,
                                         Execution::TranslateHot,
                                         Execution::TranslateAll));
INSTANTIATE_TEST_SUITE_P(, ExecutingAtOnce,
                         testing::Values(Execution::Decode,
                                         Execution::TranslateAll));

} // namespace
} // namespace fanfold

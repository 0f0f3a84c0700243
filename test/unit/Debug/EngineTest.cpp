// The engine's typed interface, as the debug adapter and the web page use it.

#include "fanfold/Debug/Engine.h"
#include "../../Inputs/BusyMachine.h"

#include <gtest/gtest.h>

namespace fanfold {
namespace {

class EngineTest : public testing::Test {
protected:
  EngineTest() {
    program.runOn(run.processor());
    run.advance();
    engine.emplace(run, program);
  }

  DebugEvent finishMotion() {
    while (true)
      if (std::optional<DebugEvent> event = engine->proceed())
        return *event;
  }

  DebugEvent move(Motion motion, Direction direction = Direction::Forward) {
    engine->start(motion, direction);
    return finishMotion();
  }

  StopPoint breakpointAt(llvm::StringRef place) {
    return {StopPoint::Code{{engine->evaluate(place)}}};
  }

  const Image image = busyImage();
  const fanfold::Setup setup = busySetup(image);
  Console console;
  fanfold::Run run{setup, console};
  Program program{"busy", image, [](llvm::StringRef) { return busySource; }};
  std::optional<DebugEngine> engine;
};

TEST_F(EngineTest, OperatorsBindAsInC) {
  EXPECT_EQ(engine->evaluate("2 + 3 * 4"), 14);
  EXPECT_EQ(engine->evaluate("1 << 3 == 10"), 1);
  EXPECT_EQ(engine->evaluate("-1 > 0x7fff"), 1);
  EXPECT_EQ(engine->evaluate("0 && *1"), 0);
  EXPECT_THROW(engine->evaluate("1 && *1"), DebugError);
}

TEST_F(EngineTest, SyntaxIsCheckedWithoutSymbols) {
  EXPECT_NO_THROW(Expression::checkSyntax("*NOWHERE / ELSE == 1$"));
  EXPECT_THROW(Expression::checkSyntax("NOWHERE +"), DebugError);
  EXPECT_THROW(engine->compile("NOWHERE"), DebugError);
}

TEST_F(EngineTest, AFailureNamesOnlyTheComparisonThatFails) {
  engine->setRegister(0, 1);
  engine->setRegister(1, 2);
  EXPECT_EQ(
      engine->compile("R0 == 1 && R1 == 3").explainFailure(engine->processor()),
      "expected R0 == 1 && R1 == 3, but R1 is 000002 (2.)");
}

TEST_F(EngineTest, AFlagIsSetAlone) {
  engine->setRegister(pswRegister, 0341);
  engine->assign("$Z", 1, engine->pc());
  engine->assign("c", 0, engine->pc());
  EXPECT_EQ(engine->processor().psw(), 0344);
  EXPECT_THROW(engine->assign("$V", 2, engine->pc()), DebugError);
}

TEST_F(EngineTest, AHitIsCountedOnceHoweverTheRunIsSliced) {
  const unsigned number = engine->add(breakpointAt("DISK")).number;
  engine->setIgnoreCount(number, 1);
  engine->start(Motion::Continue);
  while (!engine->proceed(run.now() + 1)) {
  }
  EXPECT_EQ(engine->findStopPoint(number)->hitCount, 2U);
  EXPECT_EQ(engine->evaluate("R1"), 5);
}

TEST_F(EngineTest, AFilterChoosesAmongHits) {
  std::vector<Word> seen;
  StopPoint point = breakpointAt("DISK");
  point.filter = [&](std::uint64_t count) {
    seen.push_back(engine->evaluate("R1"));
    return count == 3;
  };
  engine->add(point);
  EXPECT_EQ(move(Motion::Continue).kind, DebugEvent::Kind::Hit);
  EXPECT_EQ(seen, (std::vector<Word>{3, 5, 3}));
}

TEST_F(EngineTest, ACallComesBackAndCanBeUndone) {
  move(Motion::StepInstruction);
  const Registers before = readRegisters(engine->processor());
  engine->call({engine->evaluate("WORK"), programCounter, {1, 2}});
  EXPECT_EQ(engine->evaluate("PC == WORK && *(SP + 2) == 1"), 1);
  EXPECT_EQ(engine->backtrace().frames.size(), 1U);
  ASSERT_TRUE(move(Motion::Continue).returned);
  EXPECT_EQ(engine->pc(), before[programCounter]);
  EXPECT_EQ(engine->evaluate("SP"), before[stackPointer]);

  // A change inside the finished call opens it again.
  engine->add(breakpointAt("DISK"));
  EXPECT_EQ(move(Motion::Continue, Direction::Backward).kind,
            DebugEvent::Kind::Hit);
  engine->setRegister(4, 0123);
  EXPECT_TRUE(move(Motion::Continue).returned);
  EXPECT_EQ(engine->evaluate("R4"), 0123);
}

TEST_F(EngineTest, ACallWithoutAStackChangesNothing) {
  engine->setRegister(stackPointer, 2);
  const Registers before = readRegisters(engine->processor());
  EXPECT_THROW(engine->call({engine->evaluate("WORK")}), DebugError);
  EXPECT_EQ(readRegisters(engine->processor()), before);
}

TEST(ProgramTest, NamesAreFoundAsTheirAssemblerKeptThem) {
  Image image;
  image.symbols = {{"count", 1, "gnu"},
                   {"Count", 2, "gnu"},
                   {"buffer", 3, "gnu"},
                   {"_main", 4, "c"},
                   {"SORTED", 5, "DEC"}};
  const Program program("names", image, nullptr);
  auto valueOf = [&](llvm::StringRef name) {
    const ImageSymbol *symbol = program.findSymbol(name, 0);
    return symbol ? symbol->value : 0;
  };
  EXPECT_EQ(valueOf("count"), 1);
  EXPECT_EQ(valueOf("Count"), 2);
  EXPECT_EQ(valueOf("COUNT"), 0);
  EXPECT_EQ(valueOf("buffer2"), 0);
  EXPECT_EQ(valueOf("main"), 4);
  EXPECT_EQ(valueOf("sortedlist"), 5);
}

} // namespace
} // namespace fanfold

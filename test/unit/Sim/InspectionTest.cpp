// Observers and stop points must see the same in every way of executing, and
// must leave most of the work to that way.

#include "ExecutionFixture.h"

#include "fanfold/ISA/Instruction.h"

namespace fanfold {
namespace {

using Events = std::vector<std::vector<std::uint64_t>>;
using Kind = Formula::Kind;
using Operator = Formula::Operator;

class RandomConditions {
public:
  explicit RandomConditions(unsigned seed) : random(seed) {}

  /// It holds about once in seven times, and depends on every bit of a value.
  Formula next() {
    formula = {};
    addValue(2);
    add(Kind::Push);
    add(Kind::Register, random() % 4);
    add(Kind::Combine, 0, Operator::Add);
    add(Kind::CombineConstant, 7, Operator::Remainder);
    add(Kind::CombineConstant, 5, Operator::Equal);
    return formula;
  }

private:
  void add(Kind kind, std::uint32_t operand = 0, Operator op = {}) {
    formula.operations.push_back({kind, operand, op});
  }
  Operator anyOperator() { return static_cast<Operator>(random() % 16); }

  void addValue(unsigned depth) {
    if (depth == 0)
      return addLeaf();
    addValue(depth - 1);
    const std::size_t skip = formula.operations.size();
    switch (random() % 4) {
    case 0:
      return add(Kind::CombineConstant, 1 + random() % 20, anyOperator());
    case 1:
      add(random() % 2 ? Kind::SkipIfZero : Kind::SkipIfNotZero);
      addValue(depth - 1);
      formula.operations[skip].operand = formula.operations.size();
      return;
    default:
      add(Kind::Push);
      addValue(depth - 1);
      add(Kind::Combine, 0, anyOperator());
    }
  }

  void addLeaf() {
    if (random() % 2)
      return add(Kind::Register, random() % (pswRegister + 1));
    if (random() % 2)
      add(Kind::Register, 4);
    else
      add(Kind::Constant, RandomMachine::dataStart + 0200 + random() % 0400);
    add(random() % 2 ? Kind::WordAt : Kind::ByteAt);
  }

  std::mt19937 random;
  Formula formula;
};

class Recorder : public Observer {
public:
  explicit Recorder(Detail detail) : Observer(detail) {}

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override {
    for (const Step &step : steps) {
      events.push_back({time++, step.pc, step.opcode, step.nextPc,
                        step.spBefore, step.spAfter, step.modeBefore,
                        step.modeAfter, step.nanoseconds});
      const bool movesToSp = (step.opcode & 0170077) == 010006;
      EXPECT_TRUE(!movesToSp || &step == &steps.back());
    }
  }
  void onTrap(const Trap &trap, Word returnAddress) override {
    events.push_back({trap.vector, trap.pc, returnAddress});
  }
  void onAccess(const MemoryAccess &access) override {
    if (access.kind != MemoryAccess::Kind::Fetch && isSelected(access.physical))
      events.push_back({access.address, access.value});
  }
  Selection select(Word /*address*/, PhysicalAddress physical) const override {
    return {isSelected(physical), isSelected(physical)};
  }

  Events events;

private:
  static bool isSelected(PhysicalAddress address) {
    return address >= RandomMachine::dataStart && address % 16 < 2;
  }
};

class Inspecting : public ExecutionFixture {
protected:
  /// Compares what `run` gives for some random programs.
  void
  compare(llvm::function_ref<Events(RandomMachine &, unsigned, std::uint64_t)>
              run) {
    const bool waitsUntilHot = GetParam() == Execution::TranslateHot;
    const std::uint64_t length = waitsUntilHot ? 80'000 : 4000;
    const unsigned seeds = waitsUntilHot ? 2 : 2 * allModels.size();
    std::size_t events = 0;
    for (unsigned seed = firstSeed(); seed < firstSeed() + seeds; ++seed) {
      RandomMachine fast(modelFor(seed), seed, GetParam());
      RandomMachine exact(modelFor(seed), seed, Execution::Interpret);
      fast.fillWithLoop();
      exact.fillWithLoop();
      const Events found = run(fast, seed, length);
      const Events expected = run(exact, seed, length);
      for (std::size_t at = 0; at < std::min(found.size(), expected.size());
           ++at)
        ASSERT_EQ(found[at], expected[at]) << "seed " << seed << ", at " << at;
      ASSERT_EQ(found.size(), expected.size()) << "seed " << seed;
      ASSERT_EQ(fast.memory(), exact.memory()) << "seed " << seed;
      events += found.size();
      add(fast.cpu);
    }
    EXPECT_GT(events, 100U);
    EXPECT_GT(share(), 0.05);
  }

  /// Every other stop is refused, and the run must go on as if it were none.
  static Events stopsOf(RandomMachine &machine, StopPoints points,
                        std::uint64_t end) {
    Processor &cpu = machine.cpu;
    Events events;
    points.confirm = [&](Stop stop) {
      std::vector<std::uint64_t> &seen = events.emplace_back(machine.state());
      seen.push_back(static_cast<unsigned>(stop));
      if (stop == Stop::Watchpoint)
        for (const MemoryAccess &hit : cpu.watchHits())
          seen.insert(seen.end(), {hit.address, hit.oldValue, hit.value,
                                   hit.isByte, static_cast<Byte>(hit.kind)});
      if (stop == Stop::Register)
        for (const RegisterWatch &watch : points.registers)
          seen.push_back(cpu.valueBeforeHit(watch.number));
      return events.size() % 2 == 0;
    };
    cpu.setStopPoints(points);
    while (cpu.bus().now() < end &&
           cpu.run(end - cpu.bus().now()) != Stop::Fault) {
    }
    events.push_back(machine.state());
    return events;
  }
};

TEST_P(Inspecting, StopsAtTheSameBreakpoints) {
  compare([](RandomMachine &machine, unsigned seed, std::uint64_t end) {
    RandomConditions conditions(seed);
    StopPoints points;
    for (Word offset = 0; offset < 0400; offset += 6)
      points.breakpoints.push_back(
          {static_cast<Word>(RandomMachine::loopStart + offset),
           conditions.next()});
    return stopsOf(machine, points, end);
  });
}

TEST_P(Inspecting, StopsAtTheSameAccesses) {
  compare([](RandomMachine &machine, unsigned seed, std::uint64_t end) {
    RandomConditions conditions(seed);
    constexpr Word data = RandomMachine::dataStart;
    return stopsOf(machine,
                   {.watchpoints = {{data - 0200, data + 0377, false, true,
                                     false, conditions.next()},
                                    {data + 0300, data + 01277, true,
                                     seed % 2 == 0, false, conditions.next()}}},
                   end);
  });
}

TEST_P(Inspecting, StopsAtTheSameChangesOfRegisters) {
  compare([](RandomMachine &machine, unsigned seed, std::uint64_t end) {
    RandomConditions conditions(seed);
    return stopsOf(machine,
                   {.registers = {{seed % 4, conditions.next()},
                                  {seed % 4, conditions.next()},
                                  {seed % 2 ? pswRegister : stackPointer,
                                   conditions.next()}}},
                   end);
  });
}

TEST_P(Inspecting, ShowsAnObserverEveryStepAndItsOwnWords) {
  compare([](RandomMachine &machine, unsigned, std::uint64_t end) {
    Recorder recorder(Observer::Detail::Selected);
    machine.runUntil(1000, 1000);
    machine.cpu.setObservers({&recorder});
    machine.runUntil(end, 1000);
    return recorder.events;
  });
}

TEST_P(Inspecting, ShowsEveryPushBelowTheStackFloor) {
  constexpr Word floor = RandomMachine::dataStart - 0102;
  struct PushRecorder : Observer {
    explicit PushRecorder(const Processor &cpu)
        : Observer(Detail::Selected), cpu(cpu) {}
    Word stackFloor() const override { return floor; }
    void beforeInstruction(Word /*pc*/) override { sp = cpu.reg(stackPointer); }
    void onAccess(const MemoryAccess &access) override {
      if (access.kind == MemoryAccess::Kind::Write && access.address < floor &&
          access.address == cpu.reg(stackPointer) && access.address < sp)
        events.push_back({cpu.bus().now(), access.address});
    }
    void afterInstruction(Word /*pc*/, Word /*opcode*/) override { sp = 0; }

    const Processor &cpu;
    Word sp = 0;
    Events events;
  };
  compare([](RandomMachine &machine, unsigned, std::uint64_t end) {
    PushRecorder recorder(machine.cpu);
    machine.cpu.setObservers({&recorder});
    machine.runUntil(end, 1000);
    return recorder.events;
  });
}

INSTANTIATE_TEST_SUITE_P(, Inspecting,
                         testing::Values(Execution::Decode,
                                         Execution::TranslateHot,
                                         Execution::TranslateAll));

} // namespace
} // namespace fanfold

// For tests that compare a way of executing with the interpreter.
#pragma once

#include "RandomMachine.h"

#include <gtest/gtest.h>

namespace fanfold {

class ExecutionFixture : public testing::TestWithParam<Execution> {
protected:
  void SetUp() override {
    if (GetParam() != Execution::Decode && !hasTranslator())
      GTEST_SKIP() << "this build has no translator";
  }
  void add(const Processor &cpu) {
    const ExecutionCounts counts = cpu.executionCounts();
    own += GetParam() == Execution::Decode ? counts.decoded : counts.translated;
    all += counts.interpreted + counts.decoded + counts.translated;
    interpreted += counts.interpreted;
  }
  /// How much of the work of the processors added was done in the way tested.
  double share() const { return static_cast<double>(own) / all; }
  double interpretedShare() const {
    return static_cast<double>(interpreted) / all;
  }

  /// `--gtest_shuffle --gtest_repeat=N` tries other programs.
  static unsigned firstSeed() {
    return GTEST_FLAG_GET(shuffle)
               ? 1000 * testing::UnitTest::GetInstance()->random_seed()
               : 0;
  }
  static Model modelFor(unsigned seed) {
    return allModels[seed % allModels.size()];
  }

private:
  std::uint64_t own = 0;
  std::uint64_t interpreted = 0;
  std::uint64_t all = 0;
};

} // namespace fanfold

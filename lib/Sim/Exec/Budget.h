// How many more instructions the fast path may run, and the simulated time that
// it has used. They share one number, with the count above the time, so that an
// instruction pays for both in one subtraction and the sign says when to stop.
#pragma once

#include <cstdint>

namespace fanfold {

/// This is not a class, because g++ makes no tail call that returns a class
/// through an inlined function, and without tail calls the fast path has a
/// third of its speed.
enum class Budget : std::int64_t {};

/// A cost is that of some instructions, or is a bare number of nanoseconds.
using Cost = std::int64_t;

constexpr int budgetTimeBits = 40;
constexpr Cost instructionCost = Cost{1} << budgetTimeBits;

constexpr Cost costOf(std::uint32_t nanoseconds) {
  return instructionCost + nanoseconds;
}

/// The count must be from 1 to a million.
constexpr Budget budgetFor(std::uint64_t count) {
  return Budget{static_cast<Cost>(count) * instructionCost - 1};
}

constexpr void pay(Budget &budget, Cost cost) {
  budget = Budget{static_cast<Cost>(budget) - cost};
}

constexpr bool isSpent(Budget budget) { return static_cast<Cost>(budget) < 0; }

constexpr unsigned instructionsLeft(Budget budget) {
  return (static_cast<Cost>(budget) >> budgetTimeBits) + 1;
}

constexpr std::uint64_t nanosecondsUsed(Budget budget) {
  return ~static_cast<Cost>(budget) & (instructionCost - 1);
}

} // namespace fanfold

// How long an instruction takes, by the tables of DEC's handbooks.
// docs/machines.md names each table and says what it assumes of memory.
#pragma once

#include "fanfold/ISA/Model.h"
#include "fanfold/Support/Units.h"

namespace fanfold {

using Nanoseconds = std::uint64_t;

/// The nanoseconds that ASH or ASHC adds for its shift.
struct ShiftTime {
  // These are added for each place.
  std::uint16_t perLeft = 0;
  std::uint16_t perRight = 0;
  // These are added once, unless the count is zero.
  std::uint16_t ifLeft = 0;
  std::uint16_t ifRight = 0;

  /// `count` is the instruction's operand.
  constexpr std::uint32_t of(Word count) const {
    if (count & 040)
      return (0100 - (count & 077)) * perRight + ifRight;
    return count & 037 ? (count & 037) * perLeft + ifLeft : 0;
  }
};

/// All in nanoseconds. The instruction's word settles `base`; the others are
/// added to it for what is known only when it runs.
struct InstructionTime {
  std::uint32_t base = 0;
  /// A branch or SOB that is taken. Some models take an SOB faster than not.
  std::int16_t ifTaken = 0;
  /// For a byte at an odd address in memory.
  std::uint16_t ifOddSource = 0;
  std::uint16_t ifOddDestination = 0;
  /// An FP11 instruction in double precision.
  std::uint16_t ifDouble = 0;
  ShiftTime shift{};

  constexpr Nanoseconds shortest() const {
    return base + std::min<int>(ifTaken, 0);
  }
  constexpr Nanoseconds longest() const {
    return base + std::max<int>(ifTaken, 0) + ifOddSource + ifOddDestination +
           ifDouble + std::max(shift.of(037), shift.of(040));
  }
};

/// Whether there is a table for the model at all.
bool hasTiming(Model model);

/// Nothing if the model lacks the instruction, or its table has no figure.
/// It works the time out afresh, so a caller in a hurry keeps the answer.
std::optional<InstructionTime> instructionTime(Model model, Word word);

/// Taking an interrupt, or a trap that is not an instruction's whole purpose.
Nanoseconds trapTime(Model model);

/// "2.3", "0.15" or "1500": exact, with no needless zeros.
std::string formatMicroseconds(Nanoseconds time);
/// "2.3", or "1.5-2.6" from the shortest to the longest.
std::string formatMicroseconds(const InstructionTime &time);

} // namespace fanfold

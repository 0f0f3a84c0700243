// The form that every handbook's timing tables are put into. An instruction
// takes its row's time, plus that of its source mode and its destination mode.
// All figures are in nanoseconds.
#pragma once

#include "fanfold/ISA/Instruction.h"
#include "fanfold/ISA/Timing.h"

#include <span>

namespace fanfold {

/// By addressing mode.
using ModeTimes = std::array<std::uint32_t, 8>;

constexpr ModeTimes byPlace(std::uint32_t reg, std::uint32_t memory) {
  return {reg, memory, memory, memory, memory, memory, memory, memory};
}

constexpr ModeTimes operator+(ModeTimes sum, const ModeTimes &more) {
  for (std::size_t mode = 0; mode < sum.size(); ++mode)
    sum[mode] += more[mode];
  return sum;
}

class OpcodeSet {
public:
  constexpr OpcodeSet(std::initializer_list<Opcode> opcodes) {
    for (Opcode opcode : opcodes)
      bits[static_cast<unsigned>(opcode) / 64] |= bitOf(opcode);
  }
  constexpr bool has(Opcode opcode) const {
    return bits[static_cast<unsigned>(opcode) / 64] & bitOf(opcode);
  }

private:
  static constexpr std::uint64_t bitOf(Opcode opcode) {
    return std::uint64_t{1} << static_cast<unsigned>(opcode) % 64;
  }
  std::array<std::uint64_t, 4> bits{};
};

/// An instruction that has no row takes that of its word form; a conditional
/// branch, that of BNE.
struct TimingRow {
  OpcodeSet opcodes;
  std::uint32_t time = 0;
  ModeTimes source{};      ///< By the mode in bits 11-9.
  ModeTimes destination{}; ///< By the mode in bits 5-3.
  /// One of these two is added, by the destination's mode.
  ModeTimes ifSourceInRegister{};
  ModeTimes ifSourceInMemory{};
  /// Added when the destination is the PC itself.
  std::uint32_t ifPc = 0;
  std::uint32_t ifLinkIsNotPc = 0; ///< For JSR.
  // The rest are as in InstructionTime.
  std::int16_t ifTaken = 0;
  std::uint16_t ifOddSource = 0;
  std::uint16_t ifOddDestination = 0;
  std::uint16_t ifDouble = 0;
  ShiftTime shift{};
};

struct TimingTable {
  std::span<const TimingRow> rows;
  /// With no figure of its own, an interrupt takes as long as an IOT.
  std::uint32_t interrupt = 0;
};

namespace timing {
extern const TimingTable pdp1103;
extern const TimingTable pdp1105;
extern const TimingTable pdp1120;
extern const TimingTable pdp1123;
extern const TimingTable pdp1134;
extern const TimingTable pdp1140;
extern const TimingTable pdp1170;
} // namespace timing

} // namespace fanfold

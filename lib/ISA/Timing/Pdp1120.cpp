// The 11/20, from chapter 4 of the PDP-11 Handbook. docs/machines.md says which
// figures have been checked against a copy.

#include "Table.h"

namespace fanfold::timing {
namespace {

using enum Opcode;

constexpr ModeTimes source = {0, 1500, 1500, 2700, 1500, 2700, 2700, 3900};
constexpr ModeTimes written = {0, 1400, 1400, 2600, 1400, 2600, 2600, 3800};
constexpr ModeTimes tested = {0, 1000, 1000, 2200, 1000, 2200, 2200, 3400};
constexpr std::uint16_t odd = 600;

constexpr TimingRow operate(OpcodeSet opcodes, std::uint32_t time,
                            ModeTimes destination) {
  return {.opcodes = opcodes,
          .time = time,
          .source = source,
          .destination = destination,
          .ifOddSource = odd,
          .ifOddDestination = odd};
}

constexpr std::array rows = std::to_array<TimingRow>({
    operate({Mov, Add, Sub, Clr, Com, Inc, Dec, Neg, Adc, Sbc, Swab}, 2300,
            written),
    operate({Cmp, Tst}, 2300, tested),
    operate({Bic, Bis}, 2900, written),
    operate({Bit}, 2900, tested),
    operate({Ror, Rol, Asr, Asl}, 2300, written),
    {.opcodes = {Bne}, .time = 1500, .ifTaken = 1100},
    {.opcodes = {Jmp}, .time = 1200, .destination = written},
    {.opcodes = {Jsr}, .time = 4400, .destination = written},
    {{Rts}, 3500},
    {{Rti}, 4800},
    {{Emt, Trap, Bpt, Iot}, 9300},
    {{Ccc, Scc}, 1500},
    {{Halt, Wait}, 1800},
    {{Reset}, 20'000'000},
});

} // namespace

constexpr TimingTable pdp1120 = {rows, 7200};

} // namespace fanfold::timing

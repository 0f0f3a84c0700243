// The 11/05, from tables 2-2 to 2-7 of its Computer Manual, with MM11-K or
// MM11-L core memory.

#include "Table.h"

namespace fanfold::timing {
namespace {

using enum Opcode;

constexpr ModeTimes source = {0, 900, 900, 2400, 900, 2400, 2400, 3400};
constexpr ModeTimes written = {0, 2400, 2400, 3400, 2400, 3400, 3400, 4700};
constexpr ModeTimes tested = {0, 1200, 1200, 2200, 1200, 2200, 2200, 3500};

constexpr TimingRow write(OpcodeSet opcodes, ModeTimes basic) {
  return {.opcodes = opcodes,
          .source = source,
          .destination = basic + written,
          .ifOddSource = 1300,
          .ifOddDestination = 2400};
}

constexpr TimingRow test(OpcodeSet opcodes, std::uint32_t time) {
  return {.opcodes = opcodes,
          .time = time,
          .source = source,
          .destination = tested,
          .ifOddSource = 1300,
          .ifOddDestination = 1300};
}

constexpr std::array rows = std::to_array<TimingRow>({
    write({Mov}, byPlace(3100, 3700)),
    write({Add, Sub, Bic, Bis}, byPlace(3700, 3700)),
    write({Clr, Com, Inc, Dec, Neg, Adc, Sbc, Ror, Rol, Asr, Asl},
          byPlace(3400, 3400)),
    write({Swab}, byPlace(4300, 4300)),
    test({Cmp, Bit}, 3700),
    test({Tst}, 3400),
    test({Jmp}, 1000),
    test({Jsr}, 3800),
    {.opcodes = {Bne}, .time = 1900, .ifTaken = 600},
    {{Rts}, 3800},
    {{Rti}, 4400},
    {{Emt, Trap, Bpt, Iot}, 8200},
    {{Ccc, Scc}, 2500},
    {{Halt, Wait}, 1800},
    {{Reset}, 20'000'000},
});

} // namespace

constexpr TimingTable pdp1105 = {rows};

} // namespace fanfold::timing

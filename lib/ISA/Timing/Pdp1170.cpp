// The 11/70, from appendix C of its Processor Handbook, with every read found
// in the cache. Floating point is the FP11-C's, at its best and with no
// overlap.

#include "Table.h"

namespace fanfold::timing {
namespace {

using enum Opcode;

constexpr ModeTimes address = {0, 300, 300, 750, 450, 900, 600, 1050};

constexpr TimingRow operate(OpcodeSet opcodes, std::uint32_t reg,
                            std::uint32_t memory) {
  return {.opcodes = opcodes,
          .source = address,
          .destination = byPlace(reg, memory) + address,
          .ifSourceInMemory = byPlace(150, 0),
          .ifPc = 300};
}

/// The processor hands each instruction to the FP11 in 450 ns.
constexpr TimingRow floating(OpcodeSet opcodes, std::uint32_t single,
                             std::uint32_t twice) {
  return {.opcodes = opcodes,
          .time = 450 + single,
          .destination = address,
          .ifDouble = static_cast<std::uint16_t>(twice - single)};
}

constexpr std::array rows = std::to_array<TimingRow>({
    {.opcodes = {Mov},
     .source = address,
     .destination = {300, 1200, 1200, 1650, 1350, 1800, 1500, 1950},
     .ifSourceInMemory = {150, 0, 0, 0, 0, 0, 150, 150},
     .ifPc = 300},
    operate({Movb, Add, Sub, Bic, Bis, Xor, Clr, Com, Inc, Dec, Adc, Sbc, Ror,
             Rol, Asr, Asl, Swab, Sxt},
            300, 1200),
    operate({Cmp, Bit, Tst}, 300, 450),
    {{Neg}, 0, {}, byPlace(750, 1500) + address},
    {{Mfpi, Mfpd}, 1500, {}, address},
    {{Mtpi, Mtpd}, 0, {}, {900, 1650, 1650, 2100, 1800, 2250, 2100, 2550}},
    {{Mul}, 3300, {}, address},
    {{Div}, 7050, {}, address},
    {.opcodes = {Ash},
     .time = 750,
     .destination = address,
     .shift = {150, 150}},
    {.opcodes = {Ashc},
     .time = 900,
     .destination = address,
     .shift = {150, 150}},
    {.opcodes = {Bne}, .time = 300, .ifTaken = 300},
    {.opcodes = {Sob}, .time = 750, .ifTaken = -150},
    {{Jmp}, 0, {}, {0, 900, 900, 1200, 900, 1350, 1050, 1500}},
    {{Jsr}, 0, {}, {0, 1950, 1950, 2250, 1950, 2400, 2100, 2550}},
    {{Rts, Halt}, 1050},
    {{Mark}, 900},
    {{Rti, Rtt}, 1500},
    {{Ccc, Scc, Spl}, 600},
    {{Wait}, 450},
    {{Reset}, 10'000'000},
    {{Emt, Trap, Bpt, Iot}, 3300},
    {{Cfcc, Setf, Setd, Seti, Setl}, 450},
    floating({Stfps, Stst}, 0, 0),
    floating({Ldfps, Clrf, Tstf, Absf, Negf}, 180, 180),
    floating({Ldf, Stf}, 360, 360),
    floating({Cmpf}, 540, 540),
    floating({Addf, Subf}, 900, 900),
    floating({Mulf}, 1800, 3060),
    floating({Divf}, 1920, 3120),
    floating({Modf}, 2880, 5990),
});

} // namespace

constexpr TimingTable pdp1170 = {rows};

} // namespace fanfold::timing

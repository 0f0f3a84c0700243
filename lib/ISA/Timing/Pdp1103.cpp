// The LSI-11, from appendix B of the LSI-11 PDP-11/03 Processor Handbook.

#include "Table.h"

namespace fanfold::timing {
namespace {

using enum Opcode;

constexpr ModeTimes wordSource = {0, 1400, 1400, 3500, 2100, 4200, 4200, 6300};
constexpr ModeTimes byteSource = {0, 1050, 1050, 3150, 1750, 3850, 3850, 5950};
constexpr ModeTimes wordTarget = {0, 2100, 2100, 4200, 2800, 4900, 4900, 6650};
constexpr ModeTimes byteTarget = {0, 1750, 1750, 4200, 2450, 4900, 4550, 7000};
constexpr ModeTimes jump = {0, 700, 1400, 2100, 1400, 2800, 2800, 4900};

// The basic time is one for a destination in a register, and another in memory.

constexpr TimingRow word(OpcodeSet opcodes, std::uint32_t reg,
                         std::uint32_t memory) {
  return {opcodes, 0, wordSource, byPlace(reg, memory) + wordTarget};
}
constexpr TimingRow byte(OpcodeSet opcodes, std::uint32_t reg,
                         std::uint32_t memory) {
  return {opcodes, 0, byteSource, byPlace(reg, memory) + byteTarget};
}

constexpr std::array rows = std::to_array<TimingRow>({
    word({Mov}, 3500, 2450),
    word({Add, Sub, Bic, Bis, Xor}, 3500, 4200),
    word({Cmp, Bit}, 3500, 3150),
    word({Clr}, 3850, 4200),
    word({Com, Neg}, 4200, 4550),
    word({Inc, Dec, Adc, Sbc}, 4200, 4900),
    word({Tst, Swab}, 4200, 3850),
    word({Asl, Rol}, 3850, 4550),
    word({Asr}, 5600, 6300),
    word({Ror}, 5250, 5950),
    word({Sxt}, 5950, 6650),
    byte({Movb, Bicb, Bisb}, 3850, 3850),
    byte({Cmpb, Bitb}, 3150, 2800),
    byte({Clrb, Comb, Negb, Aslb, Rolb}, 3850, 4200),
    byte({Incb, Decb, Adcb, Sbcb}, 3850, 4550),
    byte({Tstb}, 3850, 3500),
    byte({Asrb}, 4550, 5950),
    byte({Rorb}, 4200, 4900),
    byte({Mfps}, 4900, 6650),
    byte({Mtps}, 7000, 7000),
    {.opcodes = {Jmp}, .time = 3500, .destination = jump},
    {.opcodes = {Jsr},
     .time = 5250,
     .destination = jump,
     .ifLinkIsNotPc = 1150},
    {{Bne, Ccc, Scc}, 3500},
    {.opcodes = {Sob}, .time = 4200, .ifTaken = 700},
    {{Rts}, 5250},
    {{Mark}, 11'550},
    {{Rti, Rtt}, 8750},
    {{Emt, Trap}, 16'800},
    {{Bpt, Iot}, 18'550},
    {{Halt}, 5600},
    {{Wait}, 6300},
    {{Reset}, 105'950},
    // The KEV11. MUL and DIV are at their worst, and FDIV is typical.
    {.opcodes = {Mul}, .time = 64'000, .destination = wordSource},
    {.opcodes = {Div}, .time = 78'000, .destination = wordSource},
    {.opcodes = {Ash},
     .time = 10'100,
     .destination = wordSource,
     .shift = {2450, 1750}},
    {.opcodes = {Ashc},
     .time = 10'100,
     .destination = wordSource,
     .shift = {3150, 2800}},
    {{Fdiv}, 151'000},
});

} // namespace

constexpr TimingTable pdp1103 = {rows};

} // namespace fanfold::timing

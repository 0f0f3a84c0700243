// The 11/40, from appendix C of its Processor Handbook, with core memory in the
// processor's own box, and without the time that memory management adds.

#include "Table.h"

namespace fanfold::timing {
namespace {

using enum Opcode;

constexpr ModeTimes address = {0, 780, 840, 1740, 840, 1740, 1460, 2360};
/// A destination takes longer after a source that is a register.
constexpr ModeTimes afterRegister = {0, 900, 900, 1800, 900, 1800, 1740, 2640};
constexpr ModeTimes eisSource = {280, 780, 980, 1740, 980, 1740, 1740, 2640};
constexpr std::uint16_t oddAddress = 340;
constexpr std::uint16_t oddExecution = 480;

constexpr TimingRow move(Opcode opcode, ModeTimes fromRegister,
                         ModeTimes fromMemory) {
  return {.opcodes = {opcode},
          .source = address,
          .ifSourceInRegister = fromRegister,
          .ifSourceInMemory = fromMemory,
          .ifOddSource = oddAddress};
}

constexpr TimingRow twoOperands(OpcodeSet opcodes, std::uint32_t toMemory) {
  return {.opcodes = opcodes,
          .source = address,
          .ifSourceInRegister = byPlace(990, toMemory) + afterRegister,
          .ifSourceInMemory = byPlace(1600, toMemory) + address,
          .ifOddSource = oddAddress,
          .ifOddDestination = oddAddress + oddExecution};
}

constexpr TimingRow oneOperand(OpcodeSet opcodes, std::uint32_t reg,
                               std::uint32_t memory) {
  return {.opcodes = opcodes,
          .destination = byPlace(reg, memory) + address,
          .ifOddDestination = oddAddress + oddExecution};
}

constexpr std::array rows = std::to_array<TimingRow>({
    move(Mov, {900, 2420, 2420, 3180, 2420, 3180, 2840, 3680},
         {1460, 2420, 2420, 3180, 2420, 3180, 3180, 4020}),
    move(Movb, {1800, 2560, 2560, 3320, 2560, 3320, 2980, 3820},
         {1800, 2560, 2560, 3320, 2560, 3320, 3320, 4160}),
    twoOperands({Add, Cmp, Bit, Bic, Bis}, 1760),
    twoOperands({Sub}, 1900),
    oneOperand({Xor}, 990, 1760),
    oneOperand({Clr, Com, Neg, Inc, Dec, Adc, Sbc, Tst, Rol, Asl, Swab}, 990,
               1770),
    oneOperand({Ror, Asr}, 1250, 2060),
    oneOperand({Rorb, Asrb}, 1390, 2060),
    oneOperand({Sxt}, 900, 1770),
    {{Mfpi}, 3740},
    {{Mtpi}, 3680},
    {.opcodes = {Bne}, .time = 1400, .ifTaken = 360},
    {.opcodes = {Sob}, .time = 2040, .ifTaken = 320},
    {{Jmp}, 0, {}, {0, 1800, 2100, 2300, 1900, 2300, 2360, 2920}},
    {{Jsr}, 0, {}, {0, 2940, 3240, 3440, 3040, 3440, 3500, 4060}},
    {{Rts, Halt}, 2420},
    {{Mark}, 2560},
    {{Rti, Rtt}, 2920},
    {{Scc}, 1720},
    {{Ccc}, 2020},
    {{Wait}, 2240},
    {{Reset}, 80'000'000},
    {{Emt, Trap, Bpt, Iot}, 5800},
    {{Mul}, 8880, {}, eisSource},
    {{Div}, 11'300, {}, eisSource},
    {.opcodes = {Ash},
     .time = 2580,
     .destination = eisSource,
     .shift = {.perLeft = 300, .perRight = 300, .ifLeft = 200}},
    {.opcodes = {Ashc},
     .time = 2780,
     .destination = eisSource,
     .shift = {.perLeft = 300, .perRight = 300, .ifLeft = 480, .ifRight = 480}},
    // These leave out the shifts that align and normalise.
    {{Fadd}, 18'780},
    {{Fsub}, 19'080},
    {{Fmul}, 29'000},
    {{Fdiv}, 46'720},
});

} // namespace

constexpr TimingTable pdp1140 = {rows, 5420};

} // namespace fanfold::timing

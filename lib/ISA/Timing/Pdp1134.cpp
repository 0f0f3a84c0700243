// The 11/34, from table 2-7 of the KD11-E's maintenance manual, with MM11-DP
// core memory and memory management off.

#include "Table.h"

namespace fanfold::timing {
namespace {

using enum Opcode;

constexpr ModeTimes source = {0, 1130, 1330, 2370, 1280, 2570, 2570, 3800};
constexpr ModeTimes written = {0, 930, 930, 2170, 1130, 2220, 2370, 3500};
constexpr ModeTimes tested = {0, 1130, 1280, 2420, 1330, 2520, 2620, 3800};
constexpr ModeTimes modified = {0, 1620, 1770, 2900, 1770, 3000, 3100, 4290};
constexpr ModeTimes shifted = {0, 1420, 1570, 2700, 1620, 2800, 2900, 4090};
constexpr ModeTimes previous = {0, 980, 1320, 2200, 1180, 2200, 2400, 3590};

constexpr std::array rows = std::to_array<TimingRow>({
    {{Mov}, 1830, source, written},
    {{Add, Sub, Bic, Bis, Xor, Neg}, 2030, source, modified},
    {{Cmp, Bit}, 2030, source, tested},
    {{Clr, Com, Inc, Dec, Adc, Sbc}, 1830, {}, modified},
    {{Tst}, 1830, {}, tested},
    {{Swab}, 2030, {}, shifted},
    {{Ror, Rol, Asr, Asl}, 2180, {}, shifted},
    {{Mtps}, 2990, {}, {0, 950, 1130, 2260, 1130, 2260, 2440, 3570}},
    {{Mfps}, 1990, {}, {0, 640, 640, 1950, 820, 1950, 2130, 3260}},
    {{Mfpi, Mfpd}, 3070, {}, previous},
    {{Mtpi, Mtpd}, 3370, {}, previous},
    // MUL at its best, and a DIV that does not overflow.
    {{Mul}, 8820, {}, tested},
    {{Div}, 12'480, {}, tested},
    {.opcodes = {Ash, Ashc},
     .time = 4180,
     .destination = tested,
     .shift = {200, 200}},
    {.opcodes = {Bne}, .time = 1630, .ifTaken = 550},
    {.opcodes = {Sob}, .time = 1980, .ifTaken = 400},
    {{Jmp}, 0, {}, {0, 1830, 2180, 3120, 2030, 3070, 3070, 4250}},
    {{Jsr}, 0, {}, {0, 3320, 3470, 4400, 3320, 4400, 4600, 5690}},
    {{Rts}, 3320},
    {{Mark}, 4270},
    {{Rti, Rtt}, 4600},
    {{Ccc, Scc}, 2030},
    {{Halt, Wait}, 1680},
    {{Reset}, 100'000'000},
    {{Emt, Trap, Bpt, Iot}, 7320},
});

} // namespace

constexpr TimingTable pdp1134 = {rows, 7320};

} // namespace fanfold::timing

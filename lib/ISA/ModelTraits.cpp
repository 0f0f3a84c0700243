// The table of models. The figures are those of DEC's processor handbooks and
// their table of family differences, checked against DEC's diagnostics.

#include "fanfold/ISA/ModelTraits.h"

#include "Timing/Table.h"

namespace fanfold {
namespace {

using enum Feature;

// Bytes of memory below the I/O page, by the width of an address.
constexpr std::uint32_t memory16 = 0160000;
constexpr std::uint32_t memory18 = 0760000;

constexpr ModelTraits pdp1103 = {
    .model = Model::Pdp1103,
    .name = "11/03",
    .features = {Base, Extended, Mark, Eis, Fis, StatusByte},
    .options = {Clock},
    .timing = &timing::pdp1103,
    .consoleBaud = 9600,
    .maxMemory = memory16,
    .pswMask = 0377,
    .hasPswAddress = false,
    .trapsOddAddress = false,
    .stepsPcBeforeFetch = {.missingMemory = true},
    .hasOneInterruptLevel = true,
    .waitsThoughTraced = true,
};

constexpr ModelTraits pdp1105 = {
    .model = Model::Pdp1105,
    .name = "11/05",
    .features = {Base, Clock, ClockRegister, SwitchRegister},
    .timing = &timing::pdp1105,
    .maxMemory = memory16,
    .pswMask = 0377,
    .hasRegisterAddresses = true,
    .jumpsAfterIncrement = true,
    .stepsPcBeforeFetch = {.missingMemory = true},
    .incrementsAfterRead = {.oddAddress = true},
    .incrementsAfterWrite = {.oddAddress = true},
    .stackCheckedModes = 0b0011'0000,
    .stackCheckedOnRead = true,
    .pswWriteSetsT = true,
    .tracesFromFetch = true,
};

constexpr ModelTraits pdp1120 = {
    .model = Model::Pdp1120,
    .name = "11/20",
    .features = {Base, Clock, ClockRegister, SwitchRegister},
    .timing = &timing::pdp1120,
    .maxMemory = memory16,
    .pswMask = 0377,
    .answersPswHighByte = false,
    .readsSourceRegisterLate = true,
    .jumpsAfterIncrement = true,
    .stackCheckedModes = 0b0011'0000,
    .stackCheckedOnRead = true,
    .pswWriteSetsT = true,
    .tracesFromFetch = true,
    .entersHandlerFirst = true,
};

constexpr ModelTraits pdp1123 = {
    .model = Model::Pdp1123,
    .name = "11/23",
    .features = {Base, Extended, Mark, Eis, Fp11, PreviousSpace,
                 PreviousDataSpace, StatusByte, Mfpt, Mmu, Clock,
                 ClockRegister},
    .floatUnit = FloatUnit::Kef11,
    .timing = &timing::pdp1123,
    .consoleBaud = 9600,
    .maxMemory = 017760000,
    .pswMask = 0170377,
    .mmu = {.present = true,
            .takesModeTwoForKernel = true,
            .addressFieldMask = 0177777,
            .descriptorMask = 077416,
            .mmr0Mask = 0160001,
            .mmr3Mask = 060},
    .readsSourceRegisterLate = true,
    .trapsOddAddress = false,
    .stepsPcBeforeFetch = {.missingMemory = true},
    .processorType = 3,
    .userHaltVector = 010,
    .hasEmergencyStack = true,
    .stackCheckedModes = 0b0011'0000,
    .stackCheckedOnRead = true,
    .failedPushKeepsStatus = true,
};

constexpr ModelTraits pdp1134 = {
    .model = Model::Pdp1134,
    .name = "11/34",
    .features = {Base, Extended, Mark, Eis, Fp11, PreviousSpace,
                 PreviousDataSpace, StatusByte, Mmu, Clock, ClockRegister,
                 SwitchRegister},
    .timing = &timing::pdp1134,
    .consoleBaud = 300,
    .maxMemory = memory18,
    .pswMask = 0170377,
    .mmu = {.present = true,
            .addressFieldMask = 07777,
            .descriptorMask = 077416,
            .mmr0Mask = 0160401},
    .incrementsAfterRead = {true, true},
    .addressesStatusByte = true,
    .userHaltVector = 010,
    .stackCheckedModes = 0b0011'0000,
    .stackCheckedOnRead = true,
    .failedPushKeepsStatus = true,
};

constexpr ModelTraits pdp1140 = {
    .model = Model::Pdp1140,
    .name = "11/40",
    .features = {Base, Extended, Mark, Eis, Fis, PreviousSpace, Mmu, Clock,
                 ClockRegister, SwitchRegister},
    .mmuBringsInstructions = true,
    .timing = &timing::pdp1140,
    .maxMemory = memory18,
    .pswMask = 0170377,
    .mmu = {.present = true,
            .addressFieldMask = 07777,
            .descriptorMask = 077416,
            .mmr0Mask = 0160401},
    .hasStackLimit = true,
    .readsSourceRegisterLate = true,
    .userHaltVector = 010,
    .hasEmergencyStack = true,
    .stackCheckedModes = 0b0101'0110,
    .guardedRegisters = {0177776, 0177774, switchRegister},
    .seesRequestsLate = true,
};

constexpr ModelTraits pdp1145 = {
    .model = Model::Pdp1145,
    .name = "11/45",
    .features = {Base, Extended, Mark, Eis, Fp11, PreviousSpace,
                 PreviousDataSpace, Spl, Mmu, Clock, ClockRegister,
                 SwitchRegister},
    .floatUnit = FloatUnit::Fp11B,
    .maxMemory = memory18,
    .pswMask = 0174377,
    .mmu = {.present = true,
            .isFull = true,
            .reportsAccesses = true,
            .addressFieldMask = 07777,
            .descriptorMask = 077417,
            .mmr0Mask = 0175401,
            .mmr3Mask = 07},
    .hasStackLimit = true,
    .hasPirq = true,
    .microbreakMask = 0377,
    .stepsPcBeforeFetch = {true, true},
    .jumpToRegisterVector = 010,
    .hasEmergencyStack = true,
    .waitsThoughTraced = true,
    .stackCheckedModes = 0b0101'0110,
    .guardedRegisters = {0177776},
    .interruptsBeforeTrace = true,
    .decrementsSpFirst = true,
    .failedPushKeepsHandler = true,
};

// The 11/70 is an 11/45 with a cache and 22-bit addresses.
constexpr ModelTraits pdp1170 = [] {
  ModelTraits traits = pdp1145;
  traits.model = Model::Pdp1170;
  traits.maxMemory = 017000000;
  traits.mmu.addressFieldMask = 0177777;
  traits.name = "11/70";
  traits.floatUnit = FloatUnit::Fp11C;
  traits.timing = &timing::pdp1170;
  traits.consoleBaud = 300;
  traits.stepsPcBeforeFetch = {};
  traits.failedPushKeepsHandler = false;
  traits.mmu.mmr0Mask = 0171401;
  traits.mmu.mmr3Mask = 067;
  traits.dividesInPlace = true;
  traits.pushesBeforeCodes = true;
  traits.cacheControlMask = 077;
  traits.hasSystemRegisters = true;
  return traits;
}();

constexpr ModelTraits pdp1173 = {
    .model = Model::Pdp1173,
    .name = "11/73",
    .features = {Base, Extended, Mark, Eis, Fp11, PreviousSpace,
                 PreviousDataSpace, Spl, StatusByte, Mfpt, J11, Mmu, Clock,
                 ClockRegister},
    .floatUnit = FloatUnit::J11,
    .consoleBaud = 9600,
    .maxMemory = 017760000,
    .pswMask = 0174377,
    .mmu = {.present = true,
            .isFull = true,
            .addressFieldMask = 0177777,
            .descriptorMask = 0177416,
            .mmr0Mask = 0160001,
            .mmr3Mask = 077},
    .hasPirq = true,
    .cacheControlMask = 03377,
    // A KDJ11-A with its power good, that powers up into its bootstrap.
    .maintenanceRegister = 025,
    .readsSourceRegisterLate = true,
    .stepsPcBeforeFetch = {.missingMemory = true},
    .processorType = 5,
    .jumpToRegisterVector = 010,
    .hasEmergencyStack = true,
    .stackCheckedModes = 0b0011'0000,
    .stackCheckedOnRead = true,
};

// The three single chips follow gate-level models of them; docs/machines.md
// says how far.
constexpr ModelTraits t11 = {
    .model = Model::T11,
    .name = "t11",
    .features = {Base, Extended, StatusByte, Mfpt},
    .options = {Clock},
    .consoleBaud = 9600,
    .maxMemory = memory16,
    .pswMask = 0377,
    .hasPswAddress = false,
    .readsSourceRegisterLate = true,
    .trapsOddAddress = false,
    .processorType = 4,
};

constexpr ModelTraits k1801vm1 = {
    .model = Model::K1801Vm1,
    .name = "1801vm1",
    .features = {Base, Extended, Mark, StatusByte},
    .options = {Clock},
    .consoleBaud = 9600,
    .maxMemory = memory16,
    .pswMask = 0377,
    .hasPswAddress = false,
    .trapsOddAddress = false,
    .hidesCarryAfterByteMove = true,
    .hasOneInterruptLevel = true,
};

constexpr ModelTraits k1801vm2 = [] {
  ModelTraits traits = k1801vm1;
  traits.model = Model::K1801Vm2;
  traits.name = "1801vm2";
  traits.hidesCarryAfterByteMove = false;
  traits.features.set(Eis, true);
  // The chip passes these to a ROM, which the UKNC and the DVK have.
  traits.features.set(Fis, true);
  return traits;
}();

/// By Model::Type.
constexpr std::array table = {&pdp1103, &pdp1105, &pdp1120,  &pdp1123,
                              &pdp1134, &pdp1140, &pdp1145,  &pdp1170,
                              &pdp1173, &t11,     &k1801vm1, &k1801vm2};
static_assert(std::ranges::equal(table, allModels, {}, &ModelTraits::model));

FloatTraits traitsOf(FloatUnit unit) {
  switch (unit) {
  case FloatUnit::Fp11B:
    return {.present = true,
            .acceptsLdub = true,
            .keepsOverflow = true,
            .testsUndefinedFirst = true,
            .loadsTestUndefined = true,
            .addressesIllegalOpcodes = true};
  case FloatUnit::Kef11:
    return {.present = true, .loadsTestUndefined = true};
  case FloatUnit::Fp11C:
    return {.present = true, .acceptsLdub = true};
  default:
    return {.present = true};
  }
}

} // namespace

ModelTraits traitsOf(Model model) {
  ModelTraits traits = *table[model.type];
  traits.model = model;
  for (Feature option : {Eis, Fis, Fp11, Mmu, Clock})
    if (model.added.has(option) || model.removed.has(option))
      traits.features.set(option, model.added.has(option));
  traits.floatUnit = model.floatUnit.value_or(traits.floatUnit);
  if (traits.features.has(Fp11))
    traits.fp11 = traitsOf(traits.floatUnit);
  if (!traits.features.has(Mmu)) {
    traits.mmu = {};
    traits.maxMemory = memory16;
    if (traits.mmuBringsInstructions) {
      traits.features.set(PreviousSpace, false);
      traits.pswMask = 0377;
    }
  }
  return traits;
}

} // namespace fanfold

// Which words a model executes.
#pragma once

#include "fanfold/ISA/Instruction.h"
#include "fanfold/ISA/ModelTraits.h"

#include <bitset>

namespace fanfold {

/// The instructions of one model. Each word is looked up only once.
class InstructionSet {
public:
  explicit InstructionSet(const ModelTraits &traits) : traits(traits) {}

  std::optional<Opcode> identify(Word word) {
    std::optional<Opcode> &opcode = known[word];
    if (!opcode && !isReserved[word]) {
      opcode = lookUp(word);
      isReserved[word] = !opcode;
    }
    return opcode;
  }

  const ModelTraits &traits;

private:
  std::optional<Opcode> lookUp(Word word) const {
    const std::optional<Opcode> opcode = decodeOpcode(word);
    if (!opcode)
      return std::nullopt;
    // With no D space to tell them apart, MFPD and MTPD act as MFPI and MTPI.
    Feature feature = instructionFor(*opcode).feature;
    if (feature == Feature::PreviousDataSpace)
      feature = Feature::PreviousSpace;
    return traits.features.has(feature) ? opcode : std::nullopt;
  }

  std::array<std::optional<Opcode>, addressSpaceSize> known{};
  std::bitset<addressSpaceSize> isReserved;
};

} // namespace fanfold

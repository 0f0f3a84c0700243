// The machines that Fanfold knows, and the options that each can be fitted
// with. What tells them apart is in ModelTraits.h.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fanfold {

/// Groups of instructions, and then hardware, that not every machine has.
enum class Feature : std::uint8_t {
  Base,
  Extended, ///< SXT, XOR, SOB and RTT.
  Mark,
  Eis,               ///< MUL, DIV, ASH and ASHC.
  PreviousSpace,     ///< MFPI and MTPI.
  PreviousDataSpace, ///< MFPD and MTPD.
  Spl,
  StatusByte, ///< MFPS and MTPS.
  Mfpt,
  J11, ///< CSM, TSTSET and WRTLCK.
  Fis,
  Fp11,
  Cis,
  Med, ///< The maintenance instructions of the 11/60 and 11/74.
  Mmu,
  Clock,
  ClockRegister,
  SwitchRegister,
};

class FeatureSet {
public:
  constexpr FeatureSet(std::initializer_list<Feature> features = {}) {
    for (Feature feature : features)
      set(feature, true);
  }
  constexpr bool has(Feature feature) const { return bits & bitOf(feature); }
  constexpr void set(Feature feature, bool present) {
    bits = present ? bits | bitOf(feature) : bits & ~bitOf(feature);
  }
  bool operator==(const FeatureSet &) const = default;

private:
  static constexpr std::uint32_t bitOf(Feature feature) {
    return 1U << static_cast<unsigned>(feature);
  }
  std::uint32_t bits = 0;
};

/// The units that execute the FP11's instructions.
enum class FloatUnit : std::uint8_t { Fp11A, Fp11B, Fp11C, Kef11, J11 };

/// A type of processor, and how it departs from that type's usual options.
struct Model {
  enum Type : std::uint8_t {
    Pdp1103,
    Pdp1105,
    Pdp1120,
    Pdp1123,
    Pdp1134,
    Pdp1140,
    Pdp1145,
    Pdp1170,
    Pdp1173,
    T11,
    K1801Vm1,
    K1801Vm2,
  };
  static constexpr Type lastType = K1801Vm2;

  constexpr Model(Type type = Pdp1170) : type(type) {} // NOLINT(*-explicit-*)
  bool operator==(const Model &) const = default;

  Type type;
  FeatureSet added;
  FeatureSet removed;
  std::optional<FloatUnit> floatUnit;
};

inline constexpr auto allModels = [] {
  std::array<Model, Model::lastType + 1> models;
  for (std::size_t type = 0; type < models.size(); ++type)
    models[type] = static_cast<Model::Type>(type);
  return models;
}();

bool hasFeature(Model model, Feature feature);

/// "11/20".
llvm::StringRef modelName(Model model);

/// "the 11/45 and 11/70", or "later models" when none of ours has the feature.
std::string modelsWith(Feature feature);

/// What gives a feature that `model` lacks: "use --with eis", "leave out
/// --without eis" or "use --model 11/73". Empty if no model here has it.
std::string adviceFor(Model model, Feature feature);

/// Fits or removes an option, named as after --with and --without. Returns what
/// is wrong if there is no such option.
std::optional<std::string> setOption(Model &model, llvm::StringRef name,
                                     bool isFitted);
/// What is wrong if an option was fitted that the type never took.
std::optional<std::string> checkOptions(Model model);

} // namespace fanfold

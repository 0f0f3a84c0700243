// Names of models and options, and advice on choosing them.

#include "fanfold/ISA/Model.h"

#include "fanfold/ISA/ModelTraits.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {

namespace {

struct Option {
  llvm::StringRef name;
  Feature feature;
  std::optional<FloatUnit> unit{};
};

/// Messages use the first name of each feature.
constexpr std::array options = std::to_array<Option>({
    {"eis", Feature::Eis},
    {"fis", Feature::Fis},
    {"fp11", Feature::Fp11},
    {"fp11-a", Feature::Fp11, FloatUnit::Fp11A},
    {"fp11-b", Feature::Fp11, FloatUnit::Fp11B},
    {"fp11-c", Feature::Fp11, FloatUnit::Fp11C},
    {"mmu", Feature::Mmu},
    {"clock", Feature::Clock},
    {"kef11", Feature::Fp11, FloatUnit::Kef11},
    {"fpp", Feature::Fp11},
    {"fpu", Feature::Fp11},
    {"fp", Feature::Fp11},
    {"float", Feature::Fp11},
    {"floating-point", Feature::Fp11},
    {"ltc", Feature::Clock},
});

llvm::StringRef optionName(Feature feature) {
  const auto *option = std::ranges::find(options, feature, &Option::feature);
  return option == options.end() ? llvm::StringRef() : option->name;
}

/// So that FP11C names the fp11-c too.
std::string plainSpelling(llvm::StringRef name) {
  std::string plain = name.lower();
  std::erase(plain, '-');
  return plain;
}

bool canHave(Model::Type type, Feature feature) {
  return hasFeature(type, feature) || traitsOf(type).options.has(feature);
}

/// Empty if there is none.
std::string listModels(llvm::function_ref<bool(Model::Type)> isWanted) {
  std::vector<llvm::StringRef> names;
  for (Model model : allModels)
    if (isWanted(model.type))
      names.push_back(modelName(model));
  if (names.empty())
    return "";
  std::string last = names.back().str();
  names.pop_back();
  return "the " + llvm::join(names, ", ") + (names.empty() ? "" : " and ") +
         last;
}

} // namespace

bool hasFeature(Model model, Feature feature) {
  return traitsOf(model).features.has(feature);
}

llvm::StringRef modelName(Model model) { return traitsOf(model).name; }

std::string modelsWith(Feature feature) {
  std::string list =
      listModels([&](Model::Type type) { return hasFeature(type, feature); });
  return list.empty() ? "later models" : list;
}

std::string adviceFor(Model model, Feature feature) {
  if (hasFeature(model.type, feature)) {
    // An instruction that has no option of its own goes with the MMU.
    const Feature option = model.removed.has(feature) ? feature : Feature::Mmu;
    return "leave out --without " + optionName(option).str();
  }
  if (canHave(model.type, feature))
    return "use --with " + optionName(feature).str();
  // The model with the most memory lacks the fewest other features.
  std::optional<ModelTraits> best;
  for (Model other : allModels) {
    const ModelTraits traits = traitsOf(other);
    if (traits.features.has(feature) &&
        (!best || traits.maxMemory >= best->maxMemory))
      best = traits;
  }
  return best ? "use --model " + best->name.str() : "";
}

std::optional<std::string> setOption(Model &model, llvm::StringRef name,
                                     bool isFitted) {
  const auto *option = llvm::find_if(options, [&](const Option &known) {
    return plainSpelling(known.name) == plainSpelling(name);
  });
  if (option == options.end())
    return "expected eis, fis, fp11, fp11-a, fp11-b, fp11-c, mmu or clock";
  model.added.set(option->feature, isFitted);
  model.removed.set(option->feature, !isFitted);
  if (option->unit && isFitted)
    model.floatUnit = option->unit;
  return std::nullopt;
}

std::optional<std::string> checkOptions(Model model) {
  for (const Option &option : options) {
    const auto takesIt = [&](Model::Type type) {
      return canHave(type, option.feature);
    };
    if (model.added.has(option.feature) && !takesIt(model.type))
      return "--with " + option.name.str() + ": the " + modelName(model).str() +
             " never had that option; it is for " + listModels(takesIt);
  }
  return std::nullopt;
}

} // namespace fanfold

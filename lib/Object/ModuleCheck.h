// The promises that Module.h makes to the passes, checked a piece at a time so
// that a reader can say where in its file the fault lies.
#pragma once

#include "fanfold/Object/Module.h"

namespace fanfold {

/// A flaw is the message for what is wrong, and empty if nothing is.
using Flaw = std::optional<std::string>;

/// The module's ESD and line table must be complete, and stay where they are.
class ModuleCheck {
public:
  explicit ModuleCheck(const Module &module) : module(module), index(module) {}

  Flaw esdAndLines() const;
  Flaw text(const TxtRecord &txt) const;
  Flaw relocation(const RldEntry &entry, const TxtRecord &txt) const;
  Flaw assertion(const Assertion &assertion) const;
  /// That `id` is an SD or absoluteId.
  Flaw place(EsdId id) const;

private:
  Flaw segment(EsdId id) const;
  Flaw reference(EsdId id) const;
  Flaw expression(const RldExpression &terms) const;

  const Module &module;
  EsdIndex index;
};

inline bool liesWithin(const RldEntry &entry, const TxtRecord &txt) {
  return entry.at + entry.width() <= txt.bytes.size();
}
std::string describeStrayField(const RldEntry &entry, const TxtRecord &txt);
/// That each operator has its operands, and one value is left.
Flaw checkPostfix(const RldExpression &terms);

} // namespace fanfold

#include "ModuleCheck.h"

#include "fanfold/Support/Octal.h"

namespace fanfold {

Flaw ModuleCheck::esdAndLines() const {
  for (const EsdEntry &entry : module.esd) {
    std::string what =
        (nameOf(entry.type) + " " + displayName(entry.name)).str();
    if (entry.type == EsdType::LD) {
      if (Flaw flaw = place(entry.id))
        return what + ": " + *flaw;
    } else if (index.find(entry.id) != &entry) {
      return what + " has ID " + std::to_string(entry.id) +
             ", but SD and ER entries are numbered in order from 1";
    }
    if (entry.type != EsdType::SD && entry.name.empty())
      return "an " + nameOf(entry.type).str() + " entry has no name";
    if (entry.value > addressSpaceSize - (entry.type == EsdType::SD ? 0 : 1))
      return what + " has the value " + octal(entry.value) +
             ", which passes 64 KiB";
    if (!module.lines.contains(entry.source))
      return what + " names a line that is not in the line table";
  }
  for (const LineEntry &entry : module.lines.entries)
    if (Flaw flaw = segment(entry.segment))
      return "the line table: " + *flaw;
  for (const LocalLabel &label : module.lines.labels)
    if (Flaw flaw = segment(label.segment))
      return "local label " + label.name + ": " + *flaw;
  return std::nullopt;
}

Flaw ModuleCheck::text(const TxtRecord &txt) const {
  if (txt.bytes.size() > addressSpaceSize)
    return "a TXT record holds more than 64 KiB";
  return segment(txt.segment);
}

Flaw ModuleCheck::relocation(const RldEntry &entry,
                             const TxtRecord &txt) const {
  if (!liesWithin(entry, txt))
    return describeStrayField(entry, txt);
  return entry.kind == RldEntry::Kind::Complex ? expression(entry.expression)
                                               : reference(entry.id);
}

Flaw ModuleCheck::assertion(const Assertion &assertion) const {
  if (!module.lines.contains(assertion.source))
    return "an assertion names a line that is not in the line table";
  return expression(assertion.expression);
}

Flaw ModuleCheck::place(EsdId id) const {
  return id == absoluteId ? std::nullopt : segment(id);
}

Flaw ModuleCheck::segment(EsdId id) const {
  const EsdEntry *entry = index.find(id);
  if (entry && entry->type == EsdType::SD)
    return std::nullopt;
  return "ID " + std::to_string(id) + " is not an SD entry of the ESD";
}

Flaw ModuleCheck::reference(EsdId id) const {
  if (id < index.size())
    return std::nullopt;
  return "ID " + std::to_string(id) + " is not in the ESD, whose last is " +
         std::to_string(index.size() - 1);
}

Flaw ModuleCheck::expression(const RldExpression &terms) const {
  for (const RldTerm &term : terms)
    if (Flaw flaw = reference(term.id))
      return flaw;
  return checkPostfix(terms);
}

std::string describeStrayField(const RldEntry &entry, const TxtRecord &txt) {
  return "an RLD entry for " + plural(entry.width(), "byte") + " at " +
         octal(entry.at, 1) + " lies outside its TXT record of " +
         plural(txt.bytes.size(), "byte");
}

Flaw checkPostfix(const RldExpression &terms) {
  std::size_t depth = 0;
  for (const RldTerm &term : terms) {
    std::size_t operands = 2;
    if (term.op == RldTerm::Op::Push)
      operands = 0;
    else if (term.op >= RldTerm::Op::Negate)
      operands = 1;
    if (depth < operands)
      return "an operator of a postfix expression lacks an operand";
    depth = depth - operands + 1;
  }
  if (depth != 1)
    return "a postfix expression leaves " + plural(depth, "value") +
           " instead of one";
  return std::nullopt;
}

} // namespace fanfold

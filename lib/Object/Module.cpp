#include "fanfold/Object/Module.h"

#include "fanfold/Object/AOut.h"
#include "fanfold/Support/Octal.h"

#include <array>

namespace fanfold {
namespace {

enum SegmentFlag : Byte {
  Saved = 01,
  Overlaid = 04,
  ReadOnly = 020,
  Relocatable = 040,
  Global = 0100,
  Data = 0200,
};

} // namespace

Byte SegmentAttributes::flags() const {
  return saved * Saved | overlaid * Overlaid | readOnly * ReadOnly |
         relocatable * Relocatable | global * Global | data * Data;
}

SegmentAttributes SegmentAttributes::fromFlags(Byte flags) {
  return {.relocatable = (flags & Relocatable) != 0,
          .overlaid = (flags & Overlaid) != 0,
          .readOnly = (flags & ReadOnly) != 0,
          .data = (flags & Data) != 0,
          .global = (flags & Global) != 0,
          .saved = (flags & Saved) != 0};
}

std::string SegmentAttributes::text() const {
  return (llvm::Twine(readOnly ? "RO" : "RW") + (data ? ",D" : ",I") +
          (global ? ",GBL" : ",LCL") + (relocatable ? ",REL" : ",ABS") +
          (overlaid ? ",OVR" : ",CON") + (saved ? ",SAV" : ""))
      .str();
}

bool Module::hasCNames() const {
  std::size_t first = !esd.empty() && esd.front().name == absoluteSegmentName;
  return first < esd.size() && esd[first].type == EsdType::SD &&
         esd[first].name == aout::textSection;
}

EsdIndex::EsdIndex(const Module &module) {
  entries.reserve(module.esd.size() + 1);
  entries.push_back(nullptr);
  for (const EsdEntry &entry : module.esd)
    if (entry.type != EsdType::LD)
      entries.push_back(&entry);
}

std::string EsdIndex::describe(EsdId id, Word addend) const {
  if (id == absoluteId)
    return octal(addend);
  std::string name = displayName(entries[id]->name).str();
  if (addend == 0)
    return name;
  constexpr Word smallNegative = 0177000;
  return addend >= smallNegative
             ? name + "-" + octal(addressSpaceSize - addend, 1)
             : name + "+" + octal(addend, 1);
}

std::string EsdIndex::describe(const RldExpression &expression) const {
  constexpr std::array signs{"", "+", "-", "*", "/", "&", "!", "^X", "-", "^C"};
  // Bracketing copies the text so far, so a huge expression is cut short.
  constexpr std::size_t maxTerms = 256;
  if (expression.size() > maxTerms)
    return "<an expression of " + plural(expression.size(), "term") + ">";
  struct Operand {
    std::string text;
    bool compound;
  };
  std::vector<Operand> stack;
  auto pop = [&] {
    Operand top = std::move(stack.back());
    stack.pop_back();
    return top.compound ? "<" + top.text + ">" : top.text;
  };
  for (const RldTerm &term : expression) {
    if (term.op == RldTerm::Op::Push) {
      stack.push_back({describe(term.id, term.addend),
                       term.id != absoluteId && term.addend != 0});
      continue;
    }
    std::string text = signs[static_cast<std::size_t>(term.op)] + pop();
    stack.push_back(
        {term.op < RldTerm::Op::Negate ? pop() + text : text, true});
  }
  return stack.back().text;
}

std::string EsdIndex::describe(const RldEntry &entry) const {
  if (entry.kind == RldEntry::Kind::Limit)
    return ".LIMIT";
  std::string text = entry.kind == RldEntry::Kind::Simple
                         ? describe(entry.id, entry.addend)
                         : describe(entry.expression);
  return entry.pcRelative ? text + "-<.+2>" : text;
}

bool holds(Assertion::Condition condition, Word word) {
  auto value = static_cast<std::int16_t>(word);
  const std::array outcomes{value == 0, value != 0, value > 0,
                            value <= 0, value < 0,  value >= 0};
  return outcomes[static_cast<std::size_t>(condition)];
}

llvm::StringRef nameOf(EsdType type) {
  return std::array{"SD", "LD", "ER"}[static_cast<std::size_t>(type)];
}

llvm::StringRef nameOf(Assertion::Condition condition) {
  constexpr std::array names{"EQ", "NE", "GT", "LE", "LT", "GE"};
  return names[static_cast<std::size_t>(condition)];
}

llvm::StringRef nameOf(RldTerm::Op op) {
  constexpr std::array names{"push",   "add",       "subtract", "multiply",
                             "divide", "and",       "or",       "xor",
                             "negate", "complement"};
  return names[static_cast<std::size_t>(op)];
}

llvm::StringRef displayName(llvm::StringRef segment) {
  return segment.empty() ? ". BLK." : segment;
}

} // namespace fanfold

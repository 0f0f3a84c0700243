// A value moves by a whole multiple of the distance that the program does: 1
// for an address in it, 0 for a constant or the difference of two addresses,
// and -1 for a fixed address that is reached relative to the PC. What is not
// such a multiple cannot be relocated.
#include "Relocate/RelocationList.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

bool moves(const CopiedModule &copy, EsdId id) {
  const CopiedModule::Slot &slot = copy.slots[id];
  const Section *section = slot.global ? slot.global->section() : slot.section;
  return section && section->attributes.relocatable;
}

std::optional<int> multipleOf(const CopiedModule &copy,
                              const RldExpression &terms) {
  using enum RldTerm::Op;
  llvm::SmallVector<int> stack;
  for (const RldTerm &term : terms) {
    if (term.op == Push) {
      stack.push_back(moves(copy, term.id));
    } else if (term.op == Negate || term.op == Complement) {
      stack.back() = -stack.back();
    } else {
      int right = stack.pop_back_val();
      if (term.op == Add || term.op == Subtract)
        stack.back() += term.op == Add ? right : -right;
      else if (right != 0 || stack.back() != 0)
        return std::nullopt;
    }
  }
  return stack.back();
}

std::optional<int> multipleOf(const CopiedModule &copy, const TxtRecord &txt,
                              const RldEntry &entry) {
  std::optional<int> multiple = 1;
  if (entry.kind == RldEntry::Kind::Simple)
    multiple = moves(copy, entry.id);
  else if (entry.kind == RldEntry::Kind::Complex)
    multiple = multipleOf(copy, entry.expression);
  if (multiple && entry.pcRelative && moves(copy, txt.segment))
    --*multiple;
  return multiple;
}

} // namespace

void RelocationList::textLoaded(Word address, std::size_t size) {
  std::fill(loadedAt.begin() + address / 2,
            loadedAt.begin() + (address + size + 1) / 2, list.size());
}

void RelocationList::valueStored(const CopiedModule &copy, const TxtRecord &txt,
                                 const RldEntry &entry, Word address,
                                 Word value) {
  std::optional<int> multiple = multipleOf(copy, txt, entry);
  if (multiple == 0)
    return;
  llvm::StringRef why;
  if (!multiple)
    why = "it multiplies, divides or masks an address; work it out when the "
          "program runs";
  else if (entry.isByte)
    why = "it is a byte; keep the address in a word";
  else if (address % 2 != 0)
    why = "it lies at an odd address; put .EVEN before it";
  else if (isForeground &&
           llvm::any_of(entry.expression, [&](const RldTerm &term) {
             return moves(copy, term.id);
           }))
    why = "a foreground image takes only one address plus a constant; work it "
          "out when the program runs";
  if (!why.empty()) {
    Place place = placeOfEntry(copy, txt, entry);
    diags.error(place.location,
                "the value " + EsdIndex(copy.module).describe(entry) + " " +
                    place.words + " cannot be relocated, as " + why);
    return;
  }
  if (isForeground && !suitsMonitor(copy, txt, entry, address))
    return;
  // As in LINK, the segment is the module's, even for a section in the root.
  list.insert(list.end(), std::abs(*multiple),
              {copy.segment, address, value, *multiple < 0});
}

/// LINK silently leaves two kinds of word out of a foreground image's list.
bool RelocationList::suitsMonitor(const CopiedModule &copy,
                                  const TxtRecord &txt, const RldEntry &entry,
                                  Word address) {
  // The BPT, IOT and TRAP vectors, and the addresses in the header.
  constexpr std::array<Word, 7> relocatedByMonitor{014, 020, 034, 040,
                                                   042, 046, 050};
  bool isAbsolute = !moves(copy, txt.segment);
  if (!isAbsolute && entry.kind != RldEntry::Kind::Complex)
    return true;
  if (isAbsolute && llvm::is_contained(relocatedByMonitor, address))
    return false;
  Place place = placeOfEntry(copy, txt, entry);
  diags.warning(warning::notRelocated, place.location,
                "RT-11 will not relocate the word at " + octal(address) + " " +
                    place.words +
                    (isAbsolute ? ", as it is absolute text; store it when the "
                                  "program runs"
                                : ", as it is an expression of several "
                                  "globals; write the operand with @#"));
  return false;
}

/// LINK keeps the entries of words that later text has replaced.
std::vector<Relocation> RelocationList::take() {
  if (isForeground)
    return std::move(list);
  std::vector<Relocation> current;
  for (auto [index, relocation] : llvm::enumerate(list))
    if (index >= loadedAt[relocation.address / 2])
      current.push_back(relocation);
  return current;
}

} // namespace fanfold

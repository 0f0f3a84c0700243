// Programs patch their own instructions, some on every turn of a loop. A store
// into a word that is marked as code costs a trip to the interpreter and the
// translation around it. So a word that has been patched a few times is left
// unmarked, and its instruction becomes a *site*.
//
// A site looks at its words each time that it runs. It finds the *form* that
// was decoded for its present opcode, copies that into its slot, and fills in
// the operands' words. Once the words have stayed the same for long enough, it
// becomes an ordinary instruction again.

#include "FastDecoder.h"

#include <algorithm>
#include <utility>

namespace fanfold {
namespace {

using Form = AddressSpace::Form;
using Site = AddressSpace::Site;

constexpr unsigned formBits = 10;

std::uint64_t keyOf(const Site &site) {
  return site.number << 16 | static_cast<Word>(*site.opcode);
}

Form &formFor(AddressSpace &space, std::uint64_t key) {
  const std::uint32_t hash = static_cast<std::uint32_t>(key) * 2'654'435'761U;
  return space.forms[hash >> (32 - formBits)];
}

/// A site that has had to come back waits longer each time.
void beginReview(AddressSpace &space, unsigned index) {
  const unsigned patches = *std::max_element(
      &space.patches[index],
      space.patches.data() + std::min(index + AddressSpace::longestInstruction,
                                      addressSpaceSize / 2));
  space.sites[index].changes = 0;
  space.sites[index].runsUntilReview = 1024U << std::min(patches, 14U);
}

[[gnu::noinline, gnu::cold]] Budget review(Cpu &cpu, AddressSpace &space,
                                           const Slot *slot, Budget budget,
                                           const Slot *previous) {
  const unsigned index = space.addressOf(slot) / 2;
  if (space.sites[index].changes != 0) {
    beginReview(space, index);
  } else {
    for (unsigned word = 0; word < AddressSpace::longestInstruction; ++word)
      space.keepsChanging[(index + word) % space.keepsChanging.size()] = false;
    space.forgetSlot(index, false);
  }
  return slot->handler(cpu, space, slot, budget, previous);
}

/// An operand with no word of its own gets a constant in the same way.
AddressSpace::OperandWord orConstant(AddressSpace::OperandWord word,
                                     const Slot::Operand &field) {
  static constexpr Memory::Cell zero = 0;
  return word.cell ? word : AddressSpace::OperandWord{&zero, field.word};
}

} // namespace

void makeSite(AddressSpace &space, const Decoded &instruction, bool isNew) {
  const unsigned index = instruction.pc / 2;
  Site &site = space.sites[index];
  if (isNew) {
    site = {instruction.opcodeCell, ++space.sitesMade, 0, 0, 0};
    beginReview(space, index);
  }
  // Another form may be longer, and translated code would not look for it.
  AddressSpace::Details &details = space.details[index];
  details.words = AddressSpace::longestInstruction;
  details.isLeftOut = true;

  Slot &slot = space.slots[index];
  const Handler handler = std::exchange(slot.handler, runRewritten);
  space.forms.resize(1U << formBits);
  formFor(space, keyOf(site)) = {
      keyOf(site),
      handler,
      slot,
      details,
      orConstant(instruction.sourceWord, slot.source),
      orConstant(instruction.destinationWord, slot.destination)};
}

Budget runRewritten(Cpu &cpu, AddressSpace &space, const Slot *slot,
                    Budget budget, const Slot *previous) {
  const std::size_t index = slot - space.slots.data();
  Site &site = space.sites[index];
  const std::uint64_t key = keyOf(site);
  const Form &form = formFor(space, key);
  if (form.key != key) [[unlikely]]
    return decodeAndRun(cpu, space, slot, budget, previous);
  if (--site.runsUntilReview == 0) [[unlikely]]
    return review(cpu, space, slot, budget, previous);

  const Word source = *form.source.cell + form.source.offset;
  const Word destination = *form.destination.cell + form.destination.offset;
  const std::uint32_t words = key + (std::uint32_t{source} << 16) + destination;
  site.changes |= words ^ std::exchange(site.lastWords, words);

  Slot &own = space.slots[index] = form.slot;
  own.source.word = source;
  own.destination.word = destination;
  space.details[index] = form.details;
  return form.handler(cpu, space, slot, budget, previous);
}

} // namespace fanfold

// The parts of a concatenated data section are packed by the byte, so a part
// that follows one of odd size starts at an odd address. That is harmless for
// bytes. Three things show that it holds a word: its line table, a word that is
// relocated, and a word instruction that names one of its labels.
#include "ModuleText.h"
#include "Steps.h"
#include "fanfold/Link/Messages.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

bool startsOdd(const CopiedModule &copy, EsdId id) {
  return copy.holdsText(id) && copy.addressOf(id) % 2 != 0;
}

/// Whether the instruction takes a word from the address that its word at
/// `field` names. Nothing if that word is no such operand of it.
std::optional<bool> takesWord(const FetchedInstruction &fetched, Word field) {
  for (const GeneralOperand &operand : fetched.operands())
    if (operand.wordIndex != 0 &&
        fetched.address + 2 * operand.wordIndex == field &&
        fetched.namedAddress(operand))
      return operand.code.bits() == (relativeOperand | 010) ||
             !instructionFor(*fetched.opcode).isByte();
  return std::nullopt;
}

class AlignmentCheck {
public:
  explicit AlignmentCheck(Diagnostics &diags) : diags(diags) {}

  void checkText(const CopiedModule &copy);
  void checkUses(const CopiedModule &copy);

private:
  bool isWordOperand(const CopiedModule &copy,
                     const CopiedModule::Reference &use, ModuleText &text);
  void check(ModuleAddress word, llvm::StringRef what);

  Diagnostics &diags;
  TextPlaces places;
  llvm::DenseSet<std::pair<const CopiedModule *, EsdId>> reported;
};

void AlignmentCheck::checkText(const CopiedModule &copy) {
  for (const LineEntry &line : copy.module.lines.entries)
    if (line.isCode || line.isWords)
      check({&copy, line.segment, line.address},
            line.isCode ? "code" : "a word");
  for (const TxtRecord &txt : copy.module.txt)
    for (const RldEntry &entry : txt.rld)
      if (!entry.isByte)
        check({&copy, txt.segment, static_cast<Word>(txt.offset + entry.at)},
              "a word");
}

void AlignmentCheck::checkUses(const CopiedModule &copy) {
  ModuleText text(copy.module);
  copy.forEachReference([&](const CopiedModule::Reference &use) {
    ModuleAddress target{&copy, use.id, use.rld.addend};
    if (const Global *global = copy.slots[use.id].global;
        global && global->owner)
      target = {global->owner, global->entry->id,
                static_cast<Word>(global->entry->value + use.rld.addend)};
    if (use.rld.kind == RldEntry::Kind::Simple &&
        isWordOperand(copy, use, text))
      check(target, "a word");
  });
}

/// Without a line table, only a field that is relative to the PC is surely an
/// operand, and its instruction begins one word or two before it.
bool AlignmentCheck::isWordOperand(const CopiedModule &copy,
                                   const CopiedModule::Reference &use,
                                   ModuleText &text) {
  auto takesWordFrom = [&](Word start) {
    return takesWord(text.fetch(use.txt.segment, start), use.offset());
  };
  if (const LineEntry *line =
          places.lineAt(copy, use.txt.segment, use.offset()))
    return line->isCode && takesWordFrom(line->address).value_or(false);
  std::optional<bool> near = takesWordFrom(use.offset() - 2);
  std::optional<bool> far = takesWordFrom(use.offset() - 4);
  return use.rld.pcRelative && (near || far) && near.value_or(true) &&
         far.value_or(true);
}

void AlignmentCheck::check(ModuleAddress word, llvm::StringRef what) {
  const CopiedModule &copy = *word.owner;
  if (!startsOdd(copy, word.id) || word.value() % 2 == 0 ||
      !reported.insert({&copy, word.id}).second)
    return;
  const CopiedModule::Slot &slot = copy.slots[word.id];
  const Section::Part *culprit = nullptr;
  for (const Section::Part &part : slot.section->parts)
    if (part.offset < slot.offset && part.size % 2 != 0)
      culprit = &part;
  Place place = places.find(copy, word.id, word.offset);
  Place before =
      places.find(*culprit->owner, culprit->entry->id, culprit->size - 1);
  diags.error(place.location,
              what + " " + place.words + " lies at the odd address " +
                  octal(word.value()) + ", as module " +
                  culprit->owner->module.name + " of " + culprit->owner->file +
                  " gives an odd number of bytes to section " +
                  displayName(slot.section->name) +
                  "; end that part with .EVEN");
  diags.note(before.location, "it ends " + before.words);
}

} // namespace

void checkAlignment(const Layout &layout, Diagnostics &diags) {
  auto hasOddPart = [](const auto &section) {
    return llvm::any_of(section->parts, [](const Section::Part &part) {
      return part.offset % 2 != 0 && part.size != 0;
    });
  };
  if (llvm::none_of(layout.gest.sections, hasOddPart))
    return;
  AlignmentCheck check(diags);
  for (const auto &copy : layout.copyFile)
    check.checkText(*copy);
  for (const auto &copy : layout.copyFile)
    check.checkUses(*copy);
}

} // namespace fanfold

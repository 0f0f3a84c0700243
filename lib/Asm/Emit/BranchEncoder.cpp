// A long form changes no condition code, as the branch would not have:
//
//   BR X         JMP X
//   BEQ X        BNE .+6 / JMP X
//   SOB R,X      BR .+4 / BR X / SOB R,.-2     or     BR .+6 / JMP X / SOB
//   R,.-4

#include "Emit/BranchEncoder.h"

#include "fanfold/Support/Octal.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {
namespace {

constexpr Word alwaysBranch = instructionFor(Opcode::Br).value;
constexpr Word senseBit = 0400;

/// The nearest that the instruction comes to a distance in words.
int clampToReach(bool isSob, int words) {
  return isSob ? std::clamp(words, -63, 0) : std::clamp(words, -128, 127);
}

bool reaches(bool isSob, std::optional<int> words) {
  return words && *words == clampToReach(isSob, *words);
}

Value withOffset(Word opcode, bool isSob, int words) {
  return {static_cast<Word>(opcode | (isSob ? -words : words & 0377))};
}

/// Whether a target is written as the dot plus or minus something.
bool isCounted(StringRef target) {
  return target.consume_front(".") && !target.ltrim().empty() &&
         StringRef("+-").contains(target.ltrim().front());
}

} // namespace

void BranchEncoder::startPass() {
  visits.clear();
  if (plan)
    plan->wanted.clear();
}

void BranchEncoder::encode(const Branch &branch) {
  if (branch.target.isUndefined() &&
      emitter.deferBranch(branch.isSob() ? Fixups::Field::Sob
                                         : Fixups::Field::Branch,
                          branch.opcode, branch.target))
    return;
  Form form = plan ? planForm(branch) : Form::Plain;
  if (form == Form::Plain)
    generatePlain(branch);
  else
    generateLong(branch, form);
}

/// In words, from the place that many words on. Nothing if no offset says it.
std::optional<int> BranchEncoder::distanceTo(const Value &target,
                                             int wordsFromHere) const {
  Value here = emitter.here();
  auto bytes =
      static_cast<int16_t>(target.offset - here.offset - 2 * wordsFromHere);
  if (!target.sharesBase(here) || bytes % 2 != 0)
    return std::nullopt;
  return bytes / 2;
}

BranchEncoder::Form BranchEncoder::planForm(const Branch &branch) {
  Place outer = input.blamedPlace();
  Place inner = input.line().place;
  BranchPlan::Site site{outer.file, outer.line, inner.file, inner.line, 0};
  site.back() = visits[site]++;
  auto planned = plan->forms.find(site);
  Form form = planned == plan->forms.end() ? Form::Plain : planned->second;

  const Value &target = branch.target;
  bool isFaulty = target.isUndefined() || target.isRegister ||
                  (target.sharesBase(emitter.here()) && target.offset % 2 != 0);
  if (isFaulty || form == Form::ViaJump)
    return form;
  if (form == Form::Plain && !reaches(branch.isSob(), distanceTo(target, 1)))
    plan->wanted[site] = branch.isSob() ? Form::ViaBranch : Form::ViaJump;
  if (form == Form::ViaBranch && !reaches(false, distanceTo(target, 2)))
    plan->wanted[site] = Form::ViaJump;
  return form;
}

void BranchEncoder::generatePlain(const Branch &branch) {
  std::optional<int> words = distanceTo(branch.target, 1);
  if (!reaches(branch.isSob(), words)) {
    reportMiss(branch);
    words = -1;
  }
  emitter.word(withOffset(branch.opcode, branch.isSob(), *words));
}

void BranchEncoder::generateLong(const Branch &branch, Form form) {
  listing.markLongBranch();
  int size = form == Form::ViaBranch ? 1 : 2;
  if (branch.opcode != alwaysBranch)
    emitter.word(withOffset(
        branch.isSob() ? alwaysBranch : branch.opcode ^ senseBit, false, size));
  if (form == Form::ViaBranch)
    generatePlain({instructionFor(Opcode::Br), alwaysBranch, branch.target,
                   branch.range});
  else
    generateJump(branch.target);
  if (branch.isSob())
    emitter.word(withOffset(branch.opcode, true, -size - 1));
}

/// Relative even under .ENABL AMA, since a branch is position-independent.
void BranchEncoder::generateJump(const Value &target) {
  constexpr Word relativeJump = instructionFor(Opcode::Jmp).value | 067;
  emitter.word({relativeJump});
  emitter.displacement(target);
}

void BranchEncoder::reportMiss(const Branch &branch) {
  const auto &[instruction, opcode, target, range] = branch;
  if (target.isUndefined())
    return;
  if (!report.wantsError()) {
    report.error(Flag::Addressing, range, "");
    return;
  }
  if (std::optional<int> words = distanceTo(target, 1))
    return reportReach(branch, *words);
  if (target.sharesBase(emitter.here())) {
    report.error(Flag::Addressing, range,
                 range + " is the odd address " + octal(target.offset) +
                     "; put .EVEN before its label");
    return;
  }
  bool isExternal = target.kind == Value::Kind::External;
  SpellingSuggester spelling = symbols.suggest(isExternal ? range : "");
  if (report.misspelling(Flag::Addressing, range,
                         "a branch cannot leave its section, and " + range +
                             (isExternal ? " is not defined in this module"
                                         : " is not in this one"),
                         spelling) &&
      spelling.best().empty())
    adviseLonger(branch);
}

void BranchEncoder::reportReach(const Branch &branch, int words) {
  StringRef range = branch.range;
  int limit = clampToReach(branch.isSob(), words);
  std::string problem = "SOB can only go back";
  if (limit != 0)
    problem = (Twine(branch.instruction.mnemonic) + " reaches at most " +
               Twine(std::abs(limit)) + ", so it is " +
               plural(std::abs(words - limit), "word") + " too far")
                  .str();
  if (!report.error(Flag::Addressing, range,
                    range + " is " + plural(std::abs(words), "word") +
                        (words < 0 ? " back" : " ahead") + ", but " + problem))
    return;
  if (Name name = Scanner(range.begin(), reader.nameSyntax()).name();
      name.spelling == range && symbols.isAt(name, branch.target))
    report.note(symbols.placeOf(name), range,
                range + " is defined here, at " + octal(branch.target.offset) +
                    "; the branch is at " + octal(emitter.here().offset));
  adviseLonger(branch);
}

void BranchEncoder::adviseLonger(const Branch &branch) {
  StringRef mnemonic = reader.operation.spelling;
  std::string target = branch.range.str();
  std::string advice = "write DEC and BNE " + target + " instead";
  if (branch.opcode == alwaysBranch) {
    advice = "to go further, write JMP " + target;
    report.fix(mnemonic, "JMP", "Change to JMP");
  } else if (!branch.isSob()) {
    std::string opposite(
        instructionFor(*decodeOpcode(branch.opcode ^ senseBit)).mnemonic);
    advice = "to go further, use " + opposite + " to skip over a JMP " + target;
    if (!isCounted(target))
      report.fix(mnemonic, opposite + "\t.+6\n\tJMP",
                 "Skip over a JMP with " + opposite);
  }
  report.advise(mnemonic,
                advice + (plan ? "" : ", or assemble with --long-branches"));
}

} // namespace fanfold::assembler

// None of this is proof, as code cannot always be told from data. It need not
// be: a monitor that a program never calls leaves it alone.

#include "Survey.h"

#include "fanfold/ISA/Flow.h"
#include "fanfold/Rt11/Monitor.h"

bool fanfold::isRt11Request(Word instruction) {
  constexpr Word emt = instructionFor(Opcode::Emt).value;
  return (instruction >= (emt | 0340) && instruction <= (emt | 0357)) ||
         instruction == (emt | 0374) || instruction == (emt | 0375);
}

namespace fanfold::rt11 {
namespace {

constexpr Word moveImmediateToR0 = 012700;
constexpr Word branchBackIfCarry = 0103776;

bool isStoreTo(const FetchedInstruction &instruction, Word target) {
  return instruction.opcode == Opcode::Mov &&
         instruction.destination() == target;
}

} // namespace

Survey::Survey(const Image &image)
    : memory(flatten(image.ranges)), loaded(addressSpaceSize) {
  for (const ByteRange &range : image.ranges) {
    loaded.set(range.address, range.end());
    ranges.push_back({range.address, range.end() - range.address});
  }
}

Word Survey::word(Word address) const {
  return memory[address & ~1] | memory[address | 1] << 8;
}

bool Survey::anyWord(llvm::function_ref<bool(Word address)> test) const {
  for (const AddressRange &range : ranges)
    for (std::uint32_t at = range.address & ~1; at < range.end(); at += 2)
      if (test(at))
        return true;
  return false;
}

bool Survey::loadsVector(Word vector) const {
  const Word handler = word(vector);
  return handler != 0 && handler % 2 == 0 && isLoaded(handler);
}

std::optional<Word> Survey::operator()(Word address) const {
  return isLoaded(address) ? std::optional(word(address)) : std::nullopt;
}

bool Survey::storesTo(Word target) const {
  return anyWord([&](Word at) {
    return instructionFor(Opcode::Mov).matches(word(at)) &&
           isStoreTo(fetchInstruction(*this, at), target);
  });
}

bool Survey::mentions(Word target) const {
  return anyWord([&](Word at) {
    return word(at) == target || static_cast<Word>(word(at) + at + 2) == target;
  });
}

bool Survey::hasRequestIdiom() const {
  return anyWord([&](Word at) {
    return isRt11Request(word(at)) && (word(at - 4) == moveImmediateToR0 ||
                                       word(at + 2) == branchBackIfCarry);
  });
}

Survey::EmtUse Survey::firstEmtUse(llvm::ArrayRef<Word> roots) const {
  EmtUse use = EmtUse::None;
  walkFlow(roots, *this, [&](const FetchedInstruction &found, Successors &) {
    if (isRt11Request(found.words[0]))
      use = EmtUse::Request;
    else if (isStoreTo(found, emtVector))
      use = EmtUse::SetsVector;
    return use == EmtUse::None;
  });
  return use;
}

} // namespace fanfold::rt11

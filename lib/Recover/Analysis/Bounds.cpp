// Which addresses move with the program. The vectors and RT-11's header stay
// where they are, and a tape does not say how much space follows its last byte.
#include "Analysis.h"

#include "fanfold/Image/SavLayout.h"

#include "llvm/ADT/BitVector.h"

namespace fanfold::recover {
namespace {

/// How far from the loaded bytes a variable is still taken for the program's.
constexpr std::uint32_t variableReach = 020000;

bool isFiller(const Program &program, Position at) {
  return program[at].value == 0 || isTrapCatcher(program, at & ~3U);
}

/// LINK starts the stack at the base, unless the program says otherwise.
std::uint32_t baseOfRt11Image(const Program &program) {
  const Word stack = program[sav::stackWord].value;
  const Word start = program.image.transfer;
  if (program.image.relocations)
    return usualBase;
  if (start >= vectorsEnd && start < usualBase)
    return std::min(start, std::max(stack, vectorsEnd)) & ~1U;
  Position first = usualBase;
  while (first < program.spans.front().end && program[first].value == 0)
    first += 2;
  return stack > usualBase && stack <= first && stack <= start ? stack & ~1U
                                                               : usualBase;
}

std::uint32_t baseOfTape(const Program &program) {
  const auto [begin, end] = program.spans.front();
  if (begin >= vectorsEnd || end <= vectorsEnd)
    return begin;
  Position first = vectorsEnd;
  while (first < end && (program[first].isEmpty() ||
                         (first < usualBase && isFiller(program, first))))
    first += 2;
  return first;
}

/// Returns the addresses at which the root cannot be cut in two, as an
/// instruction, a branch or the flow passes over them.
llvm::BitVector findUncuttable(const Program &program) {
  llvm::BitVector isCrossed(addressSpaceSize + 8);
  const auto [begin, end] = program.spans.front();
  for (Position at = begin; at < end; at += 2) {
    if (program[at].content != Content::Instruction)
      continue;
    const FetchedInstruction &instruction = program[at].instruction;
    isCrossed.set(at + 1,
                  at + 2 * instruction.length + fallsThrough(instruction.flow));
    if (const auto target = branchTarget(instruction.words[0], addressOf(at));
        target && program.word(*target))
      isCrossed.set(std::min<Position>(at, *target) + 1,
                    std::max<Position>(at, *target) + 1);
  }
  return isCrossed;
}

/// Code may begin among the vectors and run on from there.
void lowerBaseOverCode(Program &program) {
  if (program.origin != ImageOrigin::Rt11)
    for (Position at = program.base - 2;
         !program[at].isEmpty() && !program[at].isVector &&
         !(isFiller(program, at) && isFiller(program, at - 2));
         at -= 2)
      if (program[at].content == Content::Instruction)
        program.base = at;
  const llvm::BitVector isCrossed = findUncuttable(program);
  while (isCrossed[program.base])
    program.base -= 2;
}

/// Takes in the variables that operands name in space that is only reserved.
void includeVariables(Program &program) {
  constexpr Word loaderPageOffset = 017400;
  const auto isVariable = [&](Position at) {
    return program[at].mentions.accesses != 0 && at % 020000 < loaderPageOffset;
  };
  for (Position at = program.end & ~1U;
       at < std::min<Position>(program.end + variableReach, ioPage); at += 2)
    if (isVariable(at))
      program.end = at + 2;
  if (program.origin == ImageOrigin::Tape && !program.isBaseGiven)
    for (Position at = program.base;
         at >= usualBase && at + variableReach / 4 > program.base; at -= 2)
      if (isVariable(at))
        program.base = at;
}

} // namespace

void guessBounds(Program &program) {
  const Image &image = program.image;
  const bool isRt11 = program.origin == ImageOrigin::Rt11;
  program.base = isRt11 ? baseOfRt11Image(program) : baseOfTape(program);
  program.end = std::max(program.base, image.firstFreeAddress());
  for (const Segment &segment : image.segments)
    if (segment.isOverlay())
      program.end = std::max(program.end, segment.extent.end());
  if (const Word limit = program[sav::highLimitWord].value;
      isRt11 && !image.hasOverlays() && limit % 2 == 0)
    program.end = std::max(program.end, limit + 2U);
}

void settleBounds(Program &program) {
  if (!program.isBaseGiven && !program.image.relocations)
    lowerBaseOverCode(program);
  // Code in the upper half of memory may be a ROM, whose variables stay put.
  if (!program.image.hasOverlays() &&
      (program.origin == ImageOrigin::Tape ||
       (program.origin == ImageOrigin::Dump && program.base < 0100000)))
    includeVariables(program);
  program.end = std::max(program.end, program.base);
  // The linker starts the stack at the usual base by itself.
  if (Cell &stack = program.edit(sav::stackWord);
      program.origin == ImageOrigin::Rt11 && stack.value == usualBase &&
      program.base == usualBase) {
    stack.isOmitted = true;
    stack.givenAsAddress = false;
  }
}

} // namespace fanfold::recover

#include "Clues.h"

#include "Analysis.h"
#include "Costs.h"
#include "fanfold/Image/SavLayout.h"

#include <bit>

namespace fanfold::recover {
namespace {

constexpr Word swapAddressWord = 046;

bool isWithin(Word a, Word b, Word distance) {
  return static_cast<Word>(a - b + distance) <= 2 * distance;
}

} // namespace

Clues::Clues(Program &program, const Uses &uses)
    : program(program), uses(uses) {
  program.forEachCell([&](Position at, const Cell &cell) {
    if (cell.content == Content::Words)
      ++valueCounts[cell.value];
    if (const std::optional<Role> role = roleOf(at); role && cell.value > 1)
      peers[*role].push_back(at);
  });
}

/// An immediate operand's role is to go to one variable, or to one routine by
/// one way. An argument's is its place after a call, and that of other data is
/// to follow one value, as the operand of threaded code does.
std::optional<Clues::Role> Clues::roleOf(Position at) const {
  constexpr unsigned reach = 3;
  const Cell &cell = program[at];
  if (cell.content == Content::Words && !cell.isArgument)
    return program[at - 2].content == Content::Words &&
                   program[at - 2].value >= vectorsEnd
               ? std::optional(Role{program[at - 2].value, 0, 0})
               : std::nullopt;
  if (cell.isArgument) {
    Position first = at;
    while (program[first - 2].isArgument)
      first -= 2;
    const Position call = program.instructionBefore(first).value_or(0);
    return Role{program[call].value, at - first + 1,
                program.targetOf(call).value_or(0)};
  }
  const Cell &owner = program[at - 2];
  if (cell.content != Content::Operand ||
      owner.content != Content::Instruction ||
      owner.instruction.operands().front().code.bits() != immediateOperand)
    return std::nullopt;
  if (const std::optional<Word> variable = owner.instruction.destination())
    return Role{1, 1, *variable};
  Position next = at - 2;
  for (unsigned distance = 1; distance <= reach; ++distance) {
    next += 2 * program[next].instruction.length;
    const FlowKind flow = program[next].instruction.flow;
    if (flow != FlowKind::Next && flow != FlowKind::Branch)
      return Role{owner.value,
                  OperandCode::fromBits(owner.value).mode == 0 ? 1 : distance,
                  program.targetOf(next).value_or(program[next].value)};
  }
  return std::nullopt;
}

void Clues::findInPeers(Position at) {
  constexpr std::size_t enough = 32;
  const std::optional<Role> role = roleOf(at);
  const auto all = role && !isFirstPass ? peers.find(*role) : peers.end();
  if (all == peers.end())
    return;
  unsigned addresses = 0;
  unsigned numbers = 0;
  for (const Position peer : llvm::ArrayRef(all->second).take_front(enough))
    if (program[peer].value != program[at].value)
      ++(likely.contains(peer) ? addresses : numbers);
  found[HasAddressPeer] = addresses > numbers;
  found[HasAddressPeers] = addresses >= 3 && addresses >= 3 * numbers;
  found[HasNumberPeers] = numbers != 0 && numbers >= 3 * addresses;
}

void Clues::note(Use use, Clue ifAddress, Clue ifCount) {
  found[ifAddress] = use == Use::Address;
  found[ifCount] = use == Use::Count;
}

void Clues::findInInstruction(const Candidate &candidate, Position at) {
  const FetchedInstruction &instruction = program[at].instruction;
  const OperandCode code = candidate.operand.code;
  if (code.bits() != immediateOperand) {
    found.set(code.reg == stackPointer ? IsStackIndex : IsIndex);
    found[IndexesCode] = candidate.operand.access == OperandAccess::Address;
    return;
  }
  const auto operands = instruction.operands();
  const GeneralOperand &other =
      operands.front().wordIndex == candidate.operand.wordIndex
          ? operands.back()
          : operands.front();
  found.set(instruction.opcode == Opcode::Mov   ? IsMoved
            : instruction.opcode == Opcode::Cmp ? IsCompared
            : instruction.opcode == Opcode::Add ? IsAdded
                                                : IsSubtracted);
  Use use = uses.ofVariable(candidate.at);
  if (other.code.bits() == stackPointer) {
    found[GoesToStackPointer] = found[IsMoved] || found[IsCompared];
    found[IsStackIndex] = !found[GoesToStackPointer];
  } else if (other.code.mode == 0) {
    // A constant that is added to an address is no address itself.
    const bool wasAddress = uses.wasAddress(at, other.code.reg);
    if (wasAddress && found[IsSubtracted])
      found.set(IsTakenFromAddress);
    else if (wasAddress && !found[IsMoved])
      use = found[IsCompared] ? Use::Address : Use::Count;
    else
      use = uses.ofRegister(at, other.code.reg);
    const Word scaling = instructionFor(Opcode::Asl).value | other.code.reg;
    found[IsAddedToIndex] = found[IsAdded] && program[at - 2].value == scaling;
    // The difference of two addresses is a count.
    if (found[IsSubtracted])
      use = use == Use::Address ? Use::Count : Use::Unknown;
  } else if (const std::optional<Word> named = instruction.namedAddress(other);
             named && other.code.mode != 7) {
    found[GoesToDevice] = *named >= ioPage;
    found[GoesToVector] =
        *named < vectorsEnd && *named % 4 == 0 && found[IsMoved] &&
        program[candidate.target].content == Content::Instruction;
    found[GoesToStackPointer] =
        program.origin == ImageOrigin::Rt11 && found[IsMoved] &&
        (*named == sav::stackWord || *named == swapAddressWord);
    use = uses.ofVariable(program.resolve(at, *named));
    // What is stored over an instruction is another instruction.
    if ((use == Use::Address && !found[IsMoved] && !found[IsCompared]) ||
        program[program.resolve(at, *named)].content == Content::Instruction)
      use = Use::Count;
  } else {
    found.set(other.code.reg == stackPointer ? IsPushed : GoesToRecord);
    found[StoresCodeAddress] =
        found[IsMoved] &&
        program[candidate.target].content == Content::Instruction;
    note(uses.ofRequestArgument(at), IsRequestAddress, IsRequestNumber);
  }
  note(use, IsUsedAsAddress, IsUsedAsCount);
}

void Clues::findInData(const Candidate &candidate) {
  constexpr unsigned longestTable = 256;
  const Position at = candidate.at;
  const Cell &cell = program[at];
  found[IsArgument] = cell.isArgument;
  found[IsInText] = cell.content == Content::Text;
  found[IsInRadix50] = cell.content == Content::Radix50;
  found[IsBesideText] = !found[IsInText] && isPrintable(cell.value & 0377) &&
                        (program[at - 2].content == Content::Text ||
                         program[at + 2].content == Content::Text);
  found[IsVariable] = cell.mentions.accesses != 0;
  found[IsBetweenNoise] =
      llvm::all_of(std::array{at - 2, at + 2}, [&](Position other) {
        return program[other].content != Content::Text &&
               !isCode(program[other].content) &&
               !isWithin(program[other].value, 0, vectorsEnd) &&
               !program.isInside(program[other].value);
      });
  found[IsLoneWord] =
      isCode(program[at - 2].content) && isCode(program[at + 2].content);
  found[IsPointedTo] = cell.mentions.isPointedTo;
  found[IsCommonValue] = valueCounts.lookup(cell.value) >= 4;
  found[RepeatsNeighbour] = program[at - 2].value == cell.value ||
                            program[at + 2].value == cell.value;
  note(uses.ofVariable(at), IsUsedAsAddress, IsUsedAsCount);
  for (Position head = at; head + 2 * longestTable > at && !found[IsVariable] &&
                           program[head].content == Content::Words &&
                           program[head].mentions.accesses == 0;
       head -= 2)
    if (const Use use = uses.ofVariable(head); use != Use::Unknown) {
      note(use, TableHasAddresses, TableHasCounts);
      break;
    }
  findInNeighbours(at);
  findInSurroundings(at);
}

bool Clues::isLikely(Position at) const {
  const Cell &cell = program[at];
  if (cell.content != Content::Words)
    return false;
  if (!isFirstPass)
    return likely.contains(at);
  const Position target = program.resolve(at, cell.value);
  return program.isInside(cell.value) &&
         (beginsItem(program, target) || isCodeField(target));
}

/// In a Forth, the word that a thread names points to code that many such words
/// share, or to its own code just after it.
bool Clues::isCodeField(Position at) const {
  const Word value = program.word(at).value_or(1);
  return value == addressOf(at + 2) ||
         (program.isInside(value) && value % 2 == 0 &&
          valueCounts.lookup(value) >= 4 &&
          program[value].content == Content::Instruction);
}

/// Addresses come in tables, at a fixed stride.
void Clues::findInNeighbours(Position at) {
  constexpr unsigned longestStride = 6;
  const auto isAddress = [&](Position other) {
    return program[other].value != program[at].value && isLikely(other);
  };
  found[IsBetweenAddresses] = isLikely(at - 2) && isLikely(at + 2);
  found[AdjoinsAddress] = isAddress(at - 2) || isAddress(at + 2);
  for (unsigned stride = 2; stride <= 2 * longestStride; stride += 2) {
    found[HasOneNeighbour] = found[HasOneNeighbour] || isAddress(at - stride) ||
                             isAddress(at + stride);
    if (isAddress(at - stride) && isAddress(at + stride))
      found.set(HasTwoNeighbours);
    for (const Position other : {at - stride, at + stride})
      if (isAddress(other) &&
          isWithin(program[other].value, program[at].value, 0400))
        found.set(HasNearNeighbour);
  }
}

/// Pictures and floating numbers have many values that are neither small nor
/// addresses, which count as noise. Of any numbers, half are odd.
void Clues::findInSurroundings(Position at) {
  constexpr int window = 12;
  unsigned addresses = 0;
  unsigned odd = 0;
  unsigned smallBytes = 0;
  unsigned possible = 0;
  unsigned noise = 0;
  for (int offset = -window; offset <= window; ++offset) {
    const Cell &cell = program[at + 2 * offset];
    if (offset == 0 || cell.content != Content::Words ||
        isWithin(cell.value, 0, 0400))
      continue;
    addresses += isLikely(at + 2 * offset);
    odd += cell.value % 2 != 0 && program[cell.value].content != Content::Text;
    smallBytes += (cell.value & 0160340) == 0;
    ++(program.isInside(cell.value) ? possible : noise);
  }
  found[IsAmongAddresses] = addresses >= 3 && 4 * addresses >= 3 * possible;
  found[IsAmongFewAddresses] = possible >= 3 && 3 * addresses <= possible;
  found[IsAmongOddValues] = odd >= 2 && 4 * odd >= possible + noise;
  found[IsAmongManyOddValues] = odd >= 5 && odd > addresses;
  found[IsAmongEvenValues] = odd == 0 && possible >= 4;
  found[IsAmongSmallBytes] =
      smallBytes >= 4 && 4 * smallBytes >= 3 * (possible + noise);
  found[IsAmongSomeNoise] = noise >= 2 && noise > addresses;
  found[IsAmongMuchNoise] = noise >= 6 && noise > 2 * addresses;
}

void Clues::findInTarget(const Candidate &candidate) {
  const Position target = candidate.target;
  const Cell &cell = program[target];
  const Word address = addressOf(target);
  const bool isBeginning = beginsItem(program, target);
  const bool isJumpedTo = cell.mentions.calls + cell.mentions.jumps != 0;
  // The base is a round number, so what lies there says little.
  if (address == program.base) {
    found.set(ToBase);
    found[IsLimit] = program[candidate.at + 2].value == program.end;
    return;
  }
  found[ToEnd] = address == program.end || address + 2U == program.end;
  found[ToBeyondEnd] = address > program.end;
  found[ToNextWord] = target == candidate.at + 2 || target == candidate.at + 4;
  found[ToNearby] = isWithin(address, addressOf(candidate.at), 0400);
  found[ToSureTarget] =
      sureTargets.lookup(target) > (candidate.odds >= sureOdds ? 1U : 0U);
  found[ToReturnPoint] =
      cell.content == Content::Instruction &&
      program[program.instructionBefore(target).value_or(target)]
              .instruction.flow == FlowKind::Call;
  found[IsInTableOfCode] =
      !candidate.instruction && cell.content == Content::Instruction &&
      target % 2 == 0 &&
      llvm::any_of(
          std::array{candidate.at - 2, candidate.at + 2}, [&](Position other) {
            return isLikely(other) &&
                   program[program.resolve(other, program[other].value)]
                           .content == Content::Instruction;
          });
  found[ToVariable] =
      target % 2 == 0 && (cell.mentions.accesses != 0 || cell.wasAccessed);
  if (isCode(cell.content))
    found.set(target % 2 != 0                    ? ToOddCode
              : cell.content == Content::Operand ? ToOperand
              : isBeginning && !isJumpedTo       ? ToUnnamedRoutine
              : isBeginning                      ? ToRoutine
              : isJumpedTo                       ? ToJumpTarget
                                                 : ToOtherInstruction);
  else if (cell.content == Content::Text)
    found.set(isBeginning ? ToString : ToInsideString);
  else if (target % 2 != 0)
    found.set(ToOddData);
  else if (isBeginning)
    found.set(ToBlock);
  else if (isCodeField(target))
    found.set(ToCodeField);
  else if (likely.contains(target))
    found.set(ToPointer);
  else if (cell.value == 0 && program[target + 2].value == 0)
    found.set(ToZeros);
}

void Clues::findInValue(Word value) {
  const unsigned low = value & 0377;
  const unsigned high = value >> 8;
  found[IsTiny] = value < vectorsEnd;
  found[IsPowerOfTwo] = std::has_single_bit(value);
  found[IsMask] = std::has_single_bit((value | (value - 1U)) + 1) &&
                  std::popcount(value) >= 7;
  found[HasLowByteZero] = low == 0;
  found[IsRoundInOctal] = value % 0100 == 0;
  found[IsRoundInDecimal] = value % 100 == 0;
  found[IsTwoSmallBytes] = low < 020 && high < 020 && low != 0;
  found[IsTwoEqualBytes] = low == high;
  found[IsTwoCharacters] =
      (isPrintable(low) && isPrintable(high)) || value == ('\n' << 8 | '\r');
  found[IsFileNamePart] = isFileNamePart(value);
}

double Clues::sum(const Candidate &candidate) const {
  constexpr std::array<std::pair<double, double>, clueCount> weights = {{
#define CLUE(name, inCode, inData) {inCode, inData},
#include "Clues.def"
  }};
  double odds = 0;
  for (std::size_t clue = 0; clue < weights.size(); ++clue)
    if (found[clue])
      odds +=
          candidate.instruction ? weights[clue].first : weights[clue].second;
  return odds;
}

void Clues::weigh(llvm::MutableArrayRef<Candidate> candidates) {
  // A word's odds depend on those of its neighbours, so they settle in passes.
  constexpr unsigned passes = 3;
  for (unsigned pass = 0; pass < passes; ++pass) {
    isFirstPass = pass == 0;
    for (Candidate &candidate : candidates) {
      found.reset().set(IsInside);
      if (candidate.instruction)
        findInInstruction(candidate, *candidate.instruction);
      else
        findInData(candidate);
      findInPeers(candidate.at);
      findInTarget(candidate);
      if (!found[IsIndex])
        findInValue(program[candidate.at].value);
      candidate.odds = sum(candidate);
    }
    likely.clear();
    sureTargets.clear();
    for (const Candidate &candidate : candidates) {
      if (candidate.odds > 0)
        likely.insert(candidate.at);
      if (candidate.odds >= sureOdds)
        ++sureTargets[candidate.target];
    }
  }
}

} // namespace fanfold::recover

// A routine is read to see how far it moves its return address. Where that says
// little, as for a trap, the words after all of its calls decide together.
#include "Conventions.h"

#include "../KnownNames.h"

namespace fanfold::recover {
namespace {

/// Follows the return address through a routine. It is in the link register, or
/// on the stack if that is the PC.
class ReturnTracker {
public:
  ReturnTracker(const Program &program, Position entry, unsigned link)
      : link(link) {
    constexpr std::size_t limit = 300;
    states[addressOf(entry)] = {};
    program.walk(entry, [&](Position, const FetchedInstruction &instruction,
                            Successors &successors) {
      visit(instruction, successors);
      return states.size() < limit;
    });
  }

  /// The fewest and the most bytes by which a return has moved the address.
  std::optional<int> leastAdvance;
  int mostAdvance = 0;
  bool readsArguments = false;
  /// Whether it does something with the address that was not followed.
  bool isIrregular = false;

private:
  struct State {
    int advance = 0;
    int pushed = 0; ///< Bytes on the stack above the return address.
  };

  void visit(const FetchedInstruction &instruction, Successors &successors);
  void followRegister(const FetchedInstruction &instruction, State &state);
  void followStack(const FetchedInstruction &instruction, State &state);
  void noteReturn(const State &state) {
    mostAdvance = std::max(mostAdvance, state.advance);
    leastAdvance =
        std::min(leastAdvance.value_or(state.advance), state.advance);
  }

  unsigned link;
  std::map<Word, State> states;
};

/// Returns what an ADD or SUB of a constant adds.
std::optional<int> constantAdded(const FetchedInstruction &instruction) {
  if ((instruction.opcode != Opcode::Add &&
       instruction.opcode != Opcode::Sub) ||
      instruction.operands().front().code.bits() != immediateOperand)
    return std::nullopt;
  const int value = static_cast<std::int16_t>(instruction.words[1]);
  return instruction.opcode == Opcode::Add ? value : -value;
}

void ReturnTracker::followRegister(const FetchedInstruction &instruction,
                                   State &state) {
  for (const auto &[code, access, wordIndex] : instruction.operands()) {
    if (code.reg != link)
      continue;
    const bool isTransfer = instruction.flow != FlowKind::Next;
    if (isTransfer && code.mode <= 1 && instruction.opcode != Opcode::Sob &&
        (instruction.opcode != Opcode::Jsr || code.mode == 1)) {
      noteReturn(state);
    } else if (code.mode == 2 || code.mode == 3) {
      state.advance += 2;
      readsArguments = true;
      isIrregular |=
          isTransfer || (code.mode == 2 && instruction.opcode &&
                         instructionFor(*instruction.opcode).isByte());
    } else if (code.mode == 0 && isWritten(access) && !isTransfer) {
      const std::optional<int> added = constantAdded(instruction);
      state.advance += added.value_or(0);
      readsArguments = true;
      isIrregular |= !added && instruction.words[0] >> 6 != 0126;
    }
  }
}

void ReturnTracker::followStack(const FetchedInstruction &instruction,
                                State &state) {
  if (instruction.flow == FlowKind::Return)
    return state.pushed == 0 ? noteReturn(state) : void();
  const std::optional<int> added = constantAdded(instruction);
  for (const auto &[code, access, wordIndex] : instruction.operands()) {
    if (code.reg != stackPointer)
      continue;
    const int offset = code.mode >= 6 ? instruction.words[wordIndex] : 0;
    if (code.mode == 0) {
      state.pushed -= isWritten(access) ? added.value_or(-01000) : 0;
    } else if (code.mode == 4 || code.mode == 5) {
      state.pushed += 2;
    } else if (offset == state.pushed) {
      if (added)
        mostAdvance = std::max(mostAdvance, state.advance += *added);
      else if (code.mode == 7)
        readsArguments = true;
      else
        isIrregular |= instruction.opcode == Opcode::Mov;
    }
    if (code.mode == 2 || code.mode == 3)
      state.pushed -= 2;
  }
}

void ReturnTracker::visit(const FetchedInstruction &instruction,
                          Successors &successors) {
  State state = states[instruction.address];
  if (link == programCounter)
    followStack(instruction, state);
  else
    followRegister(instruction, state);
  if (instruction.flow == FlowKind::Call) {
    successors.target.reset();
    // A routine that saves registers leaves the stack at an unknown depth.
    if ((instruction.words[0] >> 6 & 7) != programCounter)
      state.pushed += 01000;
  }
  for (const std::optional<Word> &next : {successors.target, successors.next})
    if (next)
      if (const auto [other, isNew] = states.try_emplace(*next, state); !isNew)
        isIrregular |= *next <= instruction.address &&
                       other->second.advance < state.advance;
}

/// The costs if one sequel is expected, and any other costs `otherwise`.
SequelCosts expecting(unsigned sequel, Bits otherwise) {
  SequelCosts costs;
  costs.fill(otherwise);
  costs[noReturnSequel] = std::min<Bits>(otherwise, 7);
  costs[sequel] = 0;
  return costs;
}

constexpr SequelCosts anySequel = {0.5, 3,   4.5, 6.5, 7.5, 8.5,
                                   9,   9.5, 10,  3.5, 4};

SequelCosts expectedOfRoutine(const ReturnTracker &tracker, unsigned link) {
  const int words = tracker.leastAdvance.value_or(0) / 2;
  if (tracker.isIrregular || words < 0 ||
      words > static_cast<int>(maxArgumentWords) ||
      (!tracker.leastAdvance &&
       (link != programCounter || tracker.readsArguments)))
    return anySequel;
  if (tracker.readsArguments)
    return words == 0 ? anySequel : expecting(words, 14);
  return expecting(0, link == programCounter ? 12 : 6);
}

Word vectorOf(Word word) {
  return flowOf(word) == FlowKind::Trap
             ? instructionFor(decodeOpcode(word).value_or(Opcode::Halt)).vector
             : 0;
}

/// Other systems use the EMTs of RT-11's first version, below 340, as they
/// like.
bool isLaterRequest(const Program &program, Word trap) {
  return isRequest(program, trap) && (trap & 0377) >= 0340;
}

SequelCosts expectedOfTrap(const Program &program, Word trap) {
  constexpr Word exitRequest = 0104350;
  constexpr Word errorRequest = 0104376;
  if (!isLaterRequest(program, trap)) {
    // Most handlers pass control on through a table, and so show nothing.
    const ReturnTracker handler(program, program[vectorOf(trap)].value,
                                programCounter);
    return handler.readsArguments && handler.leastAdvance > 0
               ? expectedOfRoutine(handler, programCounter)
               : anySequel;
  }
  return expecting(trap == exitRequest    ? noReturnSequel
                   : trap == errorRequest ? 1
                                          : 0,
                   14);
}

} // namespace

Conventions::Callee &Conventions::calleeOf(Position call) {
  const Word word = program[call].value;
  const std::optional<Position> target = program.targetOf(call);
  const unsigned link = word >> 6 & 7;
  const auto [entry, isNew] = callees.try_emplace(
      target ? std::pair<Word, Position>(word & ~077, *target)
             : std::pair<Word, Position>(word, 0));
  Callee &callee = entry->second;
  if (!isNew)
    return callee;
  const bool isTrap = program[call].instruction.flow == FlowKind::Trap;
  // A hint at one trap stands for all that have the same code.
  if (const auto given =
          llvm::find_if(program.givenArguments,
                        [&](const auto &hint) {
                          return isTrap ? program[hint.first].value == word
                                        : hint.first == target;
                        });
      given != program.givenArguments.end()) {
    callee.expected.fill(forbidden / 2);
    callee.expected[given->second.value_or(stringSequel)] = 0;
    callee.isGiven = true;
  } else if (isTrap) {
    callee.expected = expectedOfTrap(program, word);
    callee.isGiven =
        isLaterRequest(program, word) && program.origin == ImageOrigin::Rt11;
  } else if (target) {
    const ReturnTracker tracker(program, *target, link);
    callee.expected = expectedOfRoutine(tracker, link);
    callee.skip =
        tracker.mostAdvance -
        (tracker.readsArguments ? tracker.leastAdvance.value_or(0) : 0);
  } else {
    callee.expected = link == programCounter ? expecting(0, 12) : anySequel;
  }
  return callee;
}

SequelCosts Conventions::costsOf(const Callee &callee) {
  // However many calls agree, the next may differ.
  constexpr Bits exception = 10;
  SequelCosts costs = callee.expected;
  if (callee.isGiven)
    return costs;
  for (unsigned sequel = 0; sequel < costs.size(); ++sequel)
    costs[sequel] += callee.observed[sequel];
  const Bits least = *std::ranges::min_element(costs);
  for (unsigned sequel = 0; sequel < costs.size(); ++sequel)
    costs[sequel] = std::min(costs[sequel] - least,
                             callee.expected[sequel] / 2 + exception);
  return costs;
}

SequelCosts Conventions::costsAfter(Position call) {
  constexpr Bits unlikeTheRest = 10;
  const Callee &callee = calleeOf(call);
  SequelCosts costs = costsOf(callee);
  // If most traps through a vector take no arguments, a rare one is unlikely
  // to.
  if (const Word vector = vectorOf(program[call].value);
      vector != 0 && !callee.isGiven && plainLead[vector] > 4)
    for (unsigned sequel = 1; sequel < noReturnSequel; ++sequel)
      costs[sequel] += std::max(unlikeTheRest - callee.observed[0] / 2, 0.0);
  return costs;
}

void Conventions::observe(Position call, const SequelCosts &outcome) {
  constexpr Bits mostForOneCall = 8;
  const Bits least = *std::ranges::min_element(outcome);
  SequelCosts &sums = calleeOf(call).observing;
  for (unsigned sequel = 0; sequel < sums.size(); ++sequel)
    sums[sequel] += std::min(outcome[sequel] - least, mostForOneCall);
}

void Conventions::finishRound() {
  plainLead.clear();
  for (auto &[key, callee] : callees) {
    callee.observed = std::exchange(callee.observing, {});
    const SequelCosts costs = costsOf(callee);
    plainLead[vectorOf(key.first)] += costs[0] == 0                ? 1
                                      : costs[noReturnSequel] == 0 ? 0
                                                                   : -3;
  }
}

} // namespace fanfold::recover

// A reading of memory is a sequence of instructions and words of data. Each has
// its cost, and so has each change from one kind to another. Dynamic
// programming (the Viterbi algorithm), from the last word to the first, finds
// the cheapest.
#include "Segmenter.h"

namespace fanfold::recover {
namespace {

/// What came just before a word.
enum State : std::uint8_t {
  AfterNumber,
  AfterAddress,
  AfterText,
  AfterRadix50,
  InFlow,    ///< An instruction that goes on to this word.
  AfterJump, ///< An instruction that does not.
};
constexpr unsigned dataStates = 4;
constexpr unsigned states = 6;

constexpr std::array<Content, dataStates> contentOf = {
    Content::Words, Content::Words, Content::Text, Content::Radix50};
/// What it costs to begin a run of each kind of data.
constexpr std::array<Bits, dataStates> entryCost = {3, 5, 6, 16};
/// The flow seldom runs into data.
constexpr Bits brokenFlow = 22;
/// Code that is cheaper than data by less than this is marked as doubtful.
constexpr Bits safeMargin = 10;

/// The cheapest readings of all memory from one word on.
struct Step {
  std::array<Bits, states> cost{};
  /// The state that the word's best reading leads to; InFlow for an
  /// instruction.
  std::array<State, states> choice{};
  std::array<Bits, dataStates> asData{};
  // If the word begins an instruction, these say what is best after that.
  Bits ownCost = 0;
  unsigned argumentWords = 0;
  bool isString = false;
  State afterwards = InFlow;
};

class Segmenter {
public:
  Segmenter(Program &program, const Costs &costs, Conventions &conventions,
            Span span)
      : program(program), costs(costs), conventions(conventions), span(span),
        steps((span.end - span.begin) / 2 + 1) {
    steps.back().cost[InFlow] = brokenFlow;
    for (Position at = span.end; at != span.begin;)
      solve(at -= 2);
  }

  void apply();

private:
  Step &step(Position at) { return steps[(at - span.begin) / 2]; }
  void solve(Position at);
  void priceData(Position at);
  Bits priceInstruction(Position at);
  Bits evidenceForCode(Position at) const;
  SequelCosts outcomes(Position next);
  unsigned stringWords(Position at) const;
  Position applyInstruction(Position at);
  void markDoubt(Span run);

  Program &program;
  const Costs &costs;
  Conventions &conventions;
  Span span;
  std::vector<Step> steps;
};

void Segmenter::priceData(Position at) {
  const Cell &cell = program[at];
  std::array<Bits, dataStates> &asData = step(at).asData;
  if (cell.isWhole())
    asData = {costs.number(at), costs.address(at), costs.text(at),
              costs.radix50(at)};
  else if (!cell.isEmpty())
    asData = {8, 8, isPrintable(cell.value) ? 4.0 : 7.0, forbidden};
  for (unsigned kind = 0; kind < dataStates; ++kind) {
    const bool isWords = contentOf[kind] == Content::Words;
    if (cell.given != Content::Unknown && cell.given != contentOf[kind])
      asData[kind] += forbidden;
    else if (cell.isFixedRelative || (cell.givenAsAddress == true && !isWords))
      asData[kind] += forbidden / 2;
  }
}

/// Returns how many words a string takes with its final NUL, or 0 if none ends.
unsigned Segmenter::stringWords(Position at) const {
  constexpr unsigned longest = 200;
  for (unsigned length = 0; length < longest; ++length)
    if (const std::optional<Byte> byte = program.byte(at + length);
        byte.value_or(0) == 0)
      return byte && length != 0 ? length / 2 + 1 : 0;
  return 0;
}

/// The cost of all that follows a call, under each sequel.
SequelCosts Segmenter::outcomes(Position next) {
  SequelCosts outcome;
  outcome.fill(step(next).cost[InFlow] + forbidden);
  outcome[noReturnSequel] = step(next).cost[AfterJump];
  Bits arguments = 0;
  for (unsigned words = 0;
       words <= maxArgumentWords && next + 2 * words <= span.end; ++words) {
    const Step &after = step(next + 2 * words);
    outcome[words] = arguments + after.cost[InFlow];
    arguments +=
        std::min(after.asData[AfterNumber], after.asData[AfterAddress]);
  }
  if (const unsigned words = stringWords(next)) {
    outcome[stringSequel] = step(next + 2 * words).cost[InFlow];
    for (unsigned i = 0; i < words; ++i)
      outcome[stringSequel] += step(next + 2 * i).asData[AfterText];
  }
  return outcome;
}

Bits Segmenter::evidenceForCode(Position at) const {
  const Cell &cell = program[at];
  Bits evidence = cell.isReached ? 10 : 0;
  if (cell.mentions.calls != 0 || cell.mentions.jumps != 0)
    evidence += cell.mentions.calls != 0 ? 6 : 3;
  if (cell.mentions.accesses != 0 || cell.wasAccessed)
    evidence -= 5;
  if (cell.isVector)
    evidence -= 20;
  if (cell.givenAsAddress == true || cell.isFixedRelative ||
      (cell.given != Content::Unknown && cell.given != Content::Instruction))
    evidence -= forbidden;
  for (unsigned i = 1; i < cell.instruction.length; ++i)
    if (program[at + 2 * i].given != Content::Unknown)
      evidence -= forbidden;
  return evidence;
}

/// Returns the cost of all from here on, if an instruction begins here.
Bits Segmenter::priceInstruction(Position at) {
  const FetchedInstruction &instruction = program[at].instruction;
  if (instruction.flow == FlowKind::Illegal)
    return std::numeric_limits<Bits>::infinity();
  Step &own = step(at);
  own.ownCost = costs.instruction(at) - evidenceForCode(at);
  const Position next = at + 2 * instruction.length;
  if (instruction.flow == FlowKind::Call ||
      instruction.flow == FlowKind::Trap) {
    SequelCosts total = outcomes(next);
    const SequelCosts expected = conventions.costsAfter(at);
    for (unsigned sequel = 0; sequel < total.size(); ++sequel)
      total[sequel] += expected[sequel];
    const unsigned best = std::ranges::min_element(total) - total.begin();
    own.isString = best == stringSequel;
    own.afterwards = best == noReturnSequel ? AfterJump : InFlow;
    own.argumentWords = own.isString             ? stringWords(next)
                        : best == noReturnSequel ? 0
                                                 : best;
    return own.ownCost + total[best];
  }
  // A branch is always taken if it follows its opposite, or sets its own flag.
  const Cell &before = program[at - 2];
  const bool mayBeTaken = before.instruction.flow == FlowKind::Branch ||
                          before.instruction.opcode == Opcode::Scc;
  const Bits toStop = instruction.flow == FlowKind::Next     ? brokenFlow
                      : instruction.flow != FlowKind::Branch ? 0
                      : mayBeTaken                           ? 5
                                                             : 11;
  const Bits stopping = toStop + step(next).cost[AfterJump];
  const bool canGoOn =
      fallsThrough(instruction.flow) || instruction.flow == FlowKind::Halt;
  own.afterwards =
      canGoOn && step(next).cost[InFlow] < stopping ? InFlow : AfterJump;
  return own.ownCost +
         (own.afterwards == InFlow ? step(next).cost[InFlow] : stopping);
}

void Segmenter::solve(Position at) {
  priceData(at);
  const Cell &cell = program[at];
  const Bits asCode = priceInstruction(at);
  const bool isJumpedTo = cell.mentions.calls + cell.mentions.jumps != 0;
  const Bits toEnter = isJumpedTo || cell.isReached ? 0
                       : cell.mentions.isPointedTo  ? 1.5
                                                    : 3.5;
  std::array<Bits, dataStates> toBegin = entryCost;
  // A string seldom begins just after two characters that are not its own.
  if (const Word before = program[at - 2].value;
      isPrintable(before & 0377) && isPrintable(before >> 8))
    toBegin[AfterText] += 7;
  Step &own = step(at);
  for (unsigned state = 0; state < states; ++state) {
    own.choice[state] = InFlow;
    own.cost[state] = asCode + (state == InFlow      ? 0
                                : state == AfterJump ? toEnter
                                                     : 4 + 2 * toEnter);
    for (unsigned kind = 0; kind < dataStates; ++kind) {
      const Bits cost = own.asData[kind] + step(at + 2).cost[kind] +
                        (state == kind ? 0 : toBegin[kind]) +
                        (state == InFlow ? brokenFlow : 0);
      if (cost < own.cost[state]) {
        own.cost[state] = cost;
        own.choice[state] = static_cast<State>(kind);
      }
    }
  }
}

/// Returns the position after the instruction and its arguments.
Position Segmenter::applyInstruction(Position at) {
  const Step &own = step(at);
  const FetchedInstruction &instruction = program[at].instruction;
  const Position next = at + 2 * instruction.length;
  if (instruction.flow == FlowKind::Call || instruction.flow == FlowKind::Trap)
    conventions.observe(at, outcomes(next));
  program.edit(at).content = Content::Instruction;
  program.edit(at).endsFlow = own.afterwards != InFlow;
  for (at += 2; at < next; at += 2)
    program.edit(at).content = Content::Operand;
  for (; at < next + 2 * own.argumentWords; at += 2) {
    program.edit(at).content = own.isString ? Content::Text : Content::Words;
    program.edit(at).isArgument = true;
  }
  return at;
}

/// Takes a run of instructions that ends in a jump or a return.
void Segmenter::markDoubt(Span run) {
  Bits margin = program[run.begin].mentions.isPointedTo ? safeMargin : 0;
  for (Position at = run.begin; at < run.end; at += 2) {
    const Cell &cell = program[at];
    if (cell.isReached || cell.mentions.calls + cell.mentions.jumps != 0)
      return;
    if (cell.content == Content::Instruction)
      margin -= step(at).ownCost;
    if (!cell.isArgument)
      margin += *std::ranges::min_element(step(at).asData);
  }
  for (Position at = run.begin; at < run.end; at += 2)
    program.edit(at).hasDoubtfulContent =
        margin < safeMargin && !program[at].isArgument;
}

void Segmenter::apply() {
  for (Position at = span.begin; at < span.end; at += 2)
    program.edit(at).isArgument = program.edit(at).hasDoubtfulContent = false;
  State state = AfterJump;
  Position runBegin = span.begin;
  for (Position at = span.begin; at < span.end;) {
    if (state != InFlow)
      runBegin = at;
    const Step &own = step(at);
    if (own.choice[state] == InFlow) {
      at = applyInstruction(at);
      state = own.afterwards;
      if (state != InFlow)
        markDoubt({runBegin, at});
      continue;
    }
    Cell &cell = program.edit(at);
    // Data is in doubt if the flow seems to lead into it.
    cell.hasDoubtfulContent =
        cell.given == Content::Unknown && cell.value != 0 &&
        (state == InFlow || cell.mentions.calls + cell.mentions.jumps != 0);
    state = own.choice[state];
    cell.content = cell.isEmpty() ? Content::Unknown : contentOf[state];
    // A word of zeros may begin with the NUL that ends a string.
    if (const Cell &before = program[at - 2];
        cell.value == 0 && cell.isLoaded[0] && cell.given == Content::Unknown &&
        before.content == Content::Text && before.value >> 8 != 0 &&
        cell.mentions.accesses == 0 && !cell.mentions.isPointedTo)
      cell.content = Content::Text;
    at += 2;
  }
}

} // namespace

void divideIntoCodeAndData(Program &program, Conventions &conventions) {
  const Costs costs(program);
  for (const Span &span : program.spans)
    Segmenter(program, costs, conventions, span).apply();
  conventions.finishRound();
}

} // namespace fanfold::recover

// A branch, a relative operand or a vector is an address for certain. Any other
// word whose value lies inside the program is a candidate, and Clues weighs it.
#include "../KnownNames.h"
#include "Analysis.h"
#include "Clues.h"

namespace fanfold::recover {
namespace {

/// A buffer may lie this far past the program's end.
constexpr std::uint32_t bufferReach = 04000;
/// Odds closer to even than this are marked as doubtful.
constexpr double doubtfulOdds = 1;

class PointerFinder {
public:
  explicit PointerFinder(Program &program) : program(program), uses(program) {}

  void run();

private:
  void examineInstruction(Position at);
  void examineDistance(Position at);
  void examineOffsetTable(Position at);
  void examineNegation(Position at);
  void examineOverlayHandler();
  void examineTrapHandler(const Instruction &trap);
  void consider(Position at, std::optional<Position> instruction,
                GeneralOperand operand);
  void point(Position at, Word address);
  void adjustIndex(const Candidate &candidate);

  Program &program;
  const Uses uses;
  std::vector<Candidate> candidates;
};

void PointerFinder::point(Position at, Word address) {
  Cell &cell = program.edit(at);
  cell.target = cell.target.value_or(program.resolve(at, address));
}

void PointerFinder::consider(Position at, std::optional<Position> instruction,
                             GeneralOperand operand) {
  const Cell &cell = program[at];
  if (cell.origin || cell.isNegated)
    point(at, cell.pointee());
  else if (cell.givenAsAddress.value_or(cell.isVector && at % 4 == 0))
    point(at, cell.value);
  else if (!cell.givenAsAddress && cell.value != 0 &&
           cell.value >= program.base &&
           cell.value < std::min<std::uint32_t>(
                            program.end + bufferReach,
                            std::max<std::uint32_t>(program.end + 1, ioPage)))
    candidates.push_back(
        {at, program.resolve(at, cell.value), instruction, operand});
}

/// Position-independent code adds the PC to a distance, in either order.
void PointerFinder::examineDistance(Position at) {
  constexpr Word operandBits = 077;
  constexpr Word movePc = 010700;
  constexpr Word addPc = 060700;
  constexpr Word moveImmediate = 012700;
  constexpr Word addImmediate = 062700;
  const Word word = program[at].value;
  // After a push, the same operand is named as (SP).
  const auto isSameOperand = [](Word first, Word second) {
    first &= operandBits;
    return (second & operandBits) == (first == 046 ? 016 : first);
  };
  std::optional<Position> distance;
  if ((word & ~operandBits) == movePc) {
    const Position next = at + 2 * program[at].instruction.length;
    if ((program[next].value & ~operandBits) == addImmediate &&
        isSameOperand(word, program[next].value))
      distance = next;
  } else if ((word & ~operandBits) == addPc) {
    if (const std::optional<Position> before = program.instructionBefore(at);
        before && (program[*before].value & ~operandBits) == moveImmediate &&
        isSameOperand(program[*before].value, word))
      distance = before;
  }
  if (!distance || program[*distance].content != Content::Instruction)
    return;
  Cell &cell = program.edit(*distance + 2);
  if (!cell.origin && cell.givenAsAddress != true &&
      (!cell.givenAsAddress || program.image.relocations) &&
      program.isInside(static_cast<Word>(cell.value + addressOf(at + 2))))
    cell.origin = at + 2;
}

/// `ADD #-TABLE,R` turns the address of a table's entry into its offset.
void PointerFinder::examineNegation(Position at) {
  constexpr Word addToRegister = 062700;
  constexpr Position reach = 4;
  if ((program[at].value & ~7) != addToRegister)
    return;
  Cell &cell = program.edit(at + 2);
  const auto address = static_cast<Word>(-cell.value);
  if (cell.givenAsAddress || cell.origin || address < usualBase ||
      address % 0100 == 0 || !program.isInside(address) ||
      program.isInside(cell.value) ||
      !uses.wasAddress(at, program[at].value & 7))
    return;
  for (Position table = program.resolve(at, address) & ~1U,
                last = table - reach;
       table >= last; table -= 2)
    if (program[table].mentions.isPointedTo &&
        !isCode(program[table].content)) {
      cell.isNegated = true;
      cell.target = table;
    }
}

/// In `ADD TABLE(R),PC`, the entries are distances from the next instruction.
void PointerFinder::examineOffsetTable(Position at) {
  const FetchedInstruction &jump = program[at].instruction;
  if (jump.opcode != Opcode::Add || jump.flow != FlowKind::Jump ||
      jump.operands().front().code.mode != 6)
    return;
  const Position origin = at + 2 * jump.length;
  for (Position entry = program.resolve(at, jump.words[1]);
       program.word(entry) && program[entry].content == Content::Words &&
       !program[entry].givenAsAddress && !program[entry].origin &&
       program[program.resolve(at, addressOf(origin) + program[entry].value)]
               .content == Content::Instruction;
       entry += 2)
    program.edit(entry).origin = origin;
}

/// A handler may index its table with the whole trap instruction, or with twice
/// that, and so names an address far from the table.
void PointerFinder::examineTrapHandler(const Instruction &trap) {
  constexpr unsigned longestDispatch = 100;
  const auto isEntry = [&](Position at) {
    return program.word(at) && program[at].content == Content::Words &&
           program[at].value >= program.base &&
           program[program[at].value].content == Content::Instruction;
  };
  const Word handler = program[trap.vector].value;
  unsigned budget = longestDispatch;
  program.walk(handler, [&](Position at, const FetchedInstruction &instruction,
                            Successors &successors) {
    if (instruction.flow == FlowKind::Call)
      successors.target.reset();
    for (const GeneralOperand &operand : instruction.operands()) {
      const Word value = instruction.words[operand.wordIndex];
      Cell &cell = program.edit(at + 2 * operand.wordIndex);
      for (const Word table : {static_cast<Word>(value + trap.value),
                               static_cast<Word>(value + 2 * trap.value)})
        if (cell.content == Content::Operand && !cell.givenAsAddress &&
            !instruction.namedAddress(operand) && value >= vectorsEnd &&
            !isEntry(value) && isEntry(table) && isEntry(table + 2) &&
            !isEntry(table - 2)) {
          cell.givenAsAddress = true;
          cell.target = table;
        }
    }
    return handler != 0 && --budget != 0;
  });
}

/// The handler indexes its table with a segment's ID, and the IDs begin at 6.
void PointerFinder::examineOverlayHandler() {
  const Position table = program.overlayTable.begin;
  for (Position at = program.base; at < table; at += 2)
    if (Cell &cell = program.edit(at);
        cell.content == Content::Operand && cell.givenAsAddress != false &&
        cell.value + overlayIdWord(1) == static_cast<Word>(table) &&
        at + 0400 > table) {
      cell.givenAsAddress = true;
      cell.target = table;
    }
}

void PointerFinder::examineInstruction(Position at) {
  using enum Opcode;
  const FetchedInstruction &instruction = program[at].instruction;
  const std::optional<Word> target = instruction.target();
  if (target && instruction.length == 1)
    point(at, *target);
  if (target && instruction.opcode == Add)
    program.edit(at + 2).origin = at + 4;
  for (const GeneralOperand &operand : instruction.operands()) {
    if (operand.wordIndex == 0)
      continue;
    const Position place = at + 2 * operand.wordIndex;
    const std::optional<Word> named = instruction.namedAddress(operand);
    if (named && operand.code.mode >= 6) {
      if (!program[place].isFixedRelative &&
          (program.isInside(*named) || program.image.relocations || target ||
           program[place].givenAsAddress == true))
        point(place, *named);
    } else if ((target || (named && program.isInside(*named))) &&
               !program[place].givenAsAddress && !program[place].origin) {
      point(place, target.value_or(program[place].value));
    } else if (operand.code.mode >= 6 ||
               program[place].givenAsAddress == true ||
               llvm::is_contained({Mov, Cmp, Add, Sub}, instruction.opcode)) {
      consider(place, at, operand);
    }
  }
}

/// An index that starts from 1 or more names a place before its table.
void PointerFinder::adjustIndex(const Candidate &candidate) {
  constexpr Position reach = 010;
  const Position target = candidate.target;
  if (!candidate.instruction || candidate.operand.code.mode < 6 ||
      candidate.operand.access == OperandAccess::Address ||
      !isCode(program[target].content))
    return;
  for (Position at = (target & ~1U) + 2; at <= target + reach; at += 2)
    if (!isCode(program[at].content)) {
      program.edit(candidate.at).target = at;
      return;
    }
}

void PointerFinder::run() {
  examineOverlayHandler();
  for (const Opcode trap : {Opcode::Emt, Opcode::Trap})
    examineTrapHandler(instructionFor(trap));
  program.forEachCell([&](Position at, const Cell &cell) {
    if (cell.content != Content::Instruction)
      return;
    examineDistance(at);
    examineOffsetTable(at);
    examineNegation(at);
    if (isRequest(program, cell.value))
      if (const std::optional<Position> code = findRequestCode(program, at))
        if (Cell *holder = program.find(*code))
          holder->givenAsAddress = holder->givenAsAddress.value_or(false);
  });
  program.forEachCell([&](Position at, const Cell &cell) {
    if (cell.content == Content::Instruction)
      examineInstruction(at);
    else if (cell.content != Content::Operand && cell.isWhole() &&
             (cell.given == Content::Unknown || cell.given == Content::Words ||
              cell.givenAsAddress == true))
      consider(at, std::nullopt, {});
  });
  Clues(program, uses).weigh(candidates);
  for (const Candidate &candidate : candidates) {
    Cell &cell = program.edit(candidate.at);
    cell.hasDoubtfulValue = std::abs(candidate.odds) < doubtfulOdds;
    if (candidate.odds > 0) {
      cell.target = candidate.target;
      adjustIndex(candidate);
    }
    // Code that a sure pointer names is no longer in doubt.
    for (Position at = candidate.target;
         candidate.odds >= sureOdds &&
         (program[at].isArgument ||
          (isCode(program[at].content) && program[at].hasDoubtfulContent));
         at += 2)
      program.edit(at).hasDoubtfulContent = false;
  }
}

} // namespace

void findPointers(Program &program) { PointerFinder(program).run(); }

} // namespace fanfold::recover

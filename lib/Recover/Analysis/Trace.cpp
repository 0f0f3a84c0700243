// Follows the flow from where code is known to begin, and counts references.
#include "Analysis.h"

#include "Conventions.h"
#include "fanfold/Image/SavLayout.h"

namespace fanfold::recover {
namespace {

/// Whether the run of instructions from `at` comes to a proper end, rather than
/// to a string or a word that is no instruction.
bool runsToAnEnd(const Program &program, Position at) {
  constexpr unsigned enough = 12;
  for (unsigned count = 0; count < enough; ++count) {
    const Cell &cell = program[at];
    if (cell.content == Content::Instruction && count != 0)
      return true;
    if (cell.content == Content::Text || cell.value == 0 ||
        cell.instruction.flow == FlowKind::Illegal)
      return false;
    if (!fallsThrough(cell.instruction.flow))
      return true;
    at += 2 * cell.instruction.length;
  }
  return false;
}

/// Where a table of branches would begin, if this is a computed jump.
std::optional<Position> branchTableOf(const Program &program, Position at) {
  const FetchedInstruction &jump = program[at].instruction;
  if (jump.flow != FlowKind::Jump && jump.flow != FlowKind::Call)
    return std::nullopt;
  if (jump.opcode == Opcode::Add && !jump.target())
    return at + 2 * jump.length;
  const auto operands = jump.operands();
  if (operands.empty() || operands.back().code.mode != 6 || jump.target())
    return std::nullopt;
  return program.resolve(at, jump.words[operands.back().wordIndex]);
}

/// A bare program often ends in a call and a HALT, and a lone zero looks like
/// data. A variable there would follow a JSR PC that never returns, which is
/// rare.
bool haltsAfterCall(const Program &program, Position at) {
  constexpr Word jsrPc = 004700;
  const FetchedInstruction &call = program[at].instruction;
  const Cell &next = program[at + 2 * call.length];
  return program.origin != ImageOrigin::Rt11 &&
         (call.words[0] & ~077) == jsrPc && next.isWhole() && next.value == 0 &&
         next.mentions.accesses == 0 && !next.mentions.isPointedTo;
}

class Tracer {
public:
  Tracer(Program &program, Conventions &conventions)
      : program(program), conventions(conventions) {}

  void trace(Position root) {
    for (pending = {root}; !pending.empty();)
      program.walk(
          pending.pop_back_val(),
          [&](Position at, const FetchedInstruction &, Successors &successors) {
            visit(at, successors);
            return true;
          });
  }

private:
  void visit(Position at, Successors &successors);
  std::optional<Word> continuation(Position at) const;
  void addBranchTable(Position entry);

  Program &program;
  Conventions &conventions;
  llvm::SmallVector<Position> pending;
};

/// A call may have arguments or never return, and a branch may always be taken,
/// so the flow goes on only where the last division into code and data agrees.
std::optional<Word> Tracer::continuation(Position at) const {
  const FetchedInstruction &instruction = program[at].instruction;
  Position next = at + 2 * instruction.length;
  if (instruction.flow == FlowKind::Next || haltsAfterCall(program, at) ||
      (instruction.flow == FlowKind::Branch && runsToAnEnd(program, next)))
    return addressOf(next);
  if (program[at].endsFlow)
    return std::nullopt;
  while (program[next].isArgument)
    next += 2;
  if (program[next].content == Content::Instruction)
    return addressOf(next);
  return std::nullopt;
}

void Tracer::visit(Position at, Successors &successors) {
  const Cell &cell = program[at];
  if (at % 2 != 0 || cell.isReached ||
      cell.instruction.flow == FlowKind::Illegal ||
      (cell.given != Content::Unknown && cell.given != Content::Instruction)) {
    successors = {};
    return;
  }
  program.edit(at).isReached = true;
  if (successors.next || cell.instruction.flow == FlowKind::Halt)
    successors.next = continuation(at);
  if (const std::optional<Position> target = program.targetOf(at);
      target && segmentOf(*target) != segmentOf(at)) {
    pending.push_back(*target);
    successors.target.reset();
  }
  if (cell.instruction.flow == FlowKind::Call && successors.next)
    if (const Position skipTo = positionOf(segmentOf(at), *successors.next) +
                                conventions.skipAfter(at);
        program[skipTo].content == Content::Instruction)
      successors.others.push_back(addressOf(skipTo));
  if (const std::optional<Position> table = branchTableOf(program, at))
    addBranchTable(*table);
}

void Tracer::addBranchTable(Position entry) {
  constexpr Position longestTable = 01000;
  for (const Position end = entry + longestTable;
       entry < end && program[entry].instruction.flow == FlowKind::Jump;
       entry += 2 * program[entry].instruction.length) {
    const std::optional<Position> target = program.targetOf(entry);
    if (!target || program[*target].content == Content::Operand ||
        !runsToAnEnd(program, *target))
      return;
    pending.push_back(entry);
  }
}

/// A vector is a handler's address and then a status word.
bool looksLikeVector(const Program &program, Position at) {
  constexpr Word unusedStatusBits = 03400;
  const Cell &cell = program[at];
  const Word status = program[at + 2].value;
  const auto isRoutine = [&](Word address) {
    return address % 2 == 0 && program[address].content == Content::Instruction;
  };
  const bool isHeader =
      program.origin == ImageOrigin::Rt11 &&
      ((at >= sav::transferWord && at < 060) || at >= sav::bitmapStart);
  return cell.isWhole() && !cell.isReached && !cell.isOmitted && !isHeader &&
         cell.value > at + 2 && !program[at + 2].isReached &&
         !program[at - 2].isReached && (status & unusedStatusBits) == 0 &&
         (status < vectorsEnd || !isRoutine(status)) && isRoutine(cell.value);
}

void mentionOperands(Program &program, Position at) {
  const FetchedInstruction &instruction = program[at].instruction;
  if (const std::optional<Position> target = program.targetOf(at)) {
    if (Cell *cell = program.find(*target); cell && *target % 2 == 0)
      ++(instruction.flow == FlowKind::Call ? cell->mentions.calls
                                            : cell->mentions.jumps);
    return;
  }
  for (const GeneralOperand &operand : instruction.operands()) {
    if (operand.wordIndex == 0)
      continue;
    const std::optional<Word> named = instruction.namedAddress(operand);
    Cell *cell = program.find(program.resolve(
        at, named.value_or(instruction.words[operand.wordIndex])));
    if (!cell || (!named && instruction.words[operand.wordIndex] < vectorsEnd))
      continue;
    if (named)
      ++cell->mentions.accesses;
    else
      cell->mentions.isPointedTo = true;
    cell->mentions.hasByteAccess |=
        operand.code.mode % 2 == (operand.code.bits() == absoluteOperand) &&
        operand.code.bits() != immediateOperand && instruction.opcode &&
        instructionFor(*instruction.opcode).isByte();
  }
}

} // namespace

bool isTrapCatcher(const Program &program, Position at) {
  constexpr Word iot = instructionFor(Opcode::Iot).value;
  return at % 4 == 0 && program.word(at) == at + 2 &&
         (program.word(at + 2) == 0 || program.word(at + 2) == iot);
}

void traceFlow(Program &program, Conventions &conventions) {
  program.forEachCell(
      [](Position, Cell &cell) { cell.isReached = cell.isVector = false; });
  Tracer tracer(program, conventions);
  if (program.origin != ImageOrigin::Dump ||
      program[program.image.transfer].content == Content::Instruction)
    tracer.trace(program.image.transfer);
  for (const Position entry : program.entries)
    tracer.trace(entry);
  for (Position at = 0; at < vectorsEnd; at += 4)
    if (looksLikeVector(program, at)) {
      program.edit(at).isVector = program.edit(at + 2).isVector = true;
      tracer.trace(program[at].value);
    }
}

void countMentions(Program &program) {
  for (Position at = 0; at < addressSpaceSize; at += 2)
    program.edit(at).mentions = {};
  program.forEachCell([](Position, Cell &cell) { cell.mentions = {}; });
  program.forEachCell([&](Position at, const Cell &cell) {
    if (cell.content == Content::Instruction)
      mentionOperands(program, at);
    else if (cell.content == Content::Words && cell.value % 2 == 0)
      if (Cell *target = program.find(program.resolve(at, cell.value)))
        target->mentions.isPointedTo = true;
  });
}

bool beginsItem(const Program &program, Position at) {
  const Cell &cell = program[at];
  if (cell.content == Content::Text) {
    const Byte before = program.byte(at - 1).value_or(0);
    return program.byte(at).value_or(0) != 0 &&
           (before == 0 || before == 0200 ||
            program[at - 1].content != Content::Text);
  }
  if (at % 2 != 0 || cell.content == Content::Operand)
    return false;
  if (cell.content == Content::Unknown)
    return !cell.isEmpty() &&
           (!fallsThrough(program[at - 2].instruction.flow) ||
            (program[at - 4].instruction.flow == FlowKind::Jump &&
             program[at - 4].instruction.length == 2));
  const std::optional<Position> before = program.instructionBefore(at);
  if (before)
    return program[*before].endsFlow ||
           (cell.content != Content::Instruction && !cell.isArgument);
  return program[at - 2].content != cell.content && !program[at - 2].isArgument;
}

} // namespace fanfold::recover

// Statements are first matched by their shape, with every address left out.
// That shows where each place has gone, and so which addresses still mean the
// same.
#include "Correspondence.h"

#include "../Analysis/Analysis.h"

#include "llvm/Support/xxhash.h"

namespace fanfold::recover {
namespace {

/// Returns the address that a word of a statement names, if it is taken as one.
/// Only in a branch is the first word of an instruction such a word.
std::optional<Word> addressIn(const Program &program, Position statement,
                              unsigned wordIndex) {
  const Cell &cell = program[statement + 2 * wordIndex];
  const FetchedInstruction &instruction = program[statement].instruction;
  if (cell.content == Content::Instruction)
    return branchTarget(cell.value, instruction.address);
  if (cell.origin || cell.isNegated)
    return cell.pointee();
  if (cell.content == Content::Operand)
    for (const GeneralOperand &operand : instruction.operands())
      if (operand.wordIndex == wordIndex && instruction.namedAddress(operand))
        return instruction.namedAddress(operand);
  if (cell.target || cell.hasDoubtfulValue)
    return cell.value;
  return std::nullopt;
}

/// The bits of a branch that are not its distance.
Word withoutDistance(Word branch) {
  return branch & (instructionFor(Opcode::Sob).matches(branch) ? ~077 : ~0377);
}

bool hasWords(const Statement &statement) {
  return statement.kind == Statement::Kind::Instruction ||
         statement.kind == Statement::Kind::Words;
}

std::vector<std::uint64_t> shapesOf(const Side &side) {
  const Program &program = side.program;
  std::vector<std::uint64_t> shapes;
  for (const Statement &statement : side.statements) {
    Bytes shape;
    ByteWriter out(shape);
    out.word(segmentOf(statement.at));
    out.word(static_cast<Word>(statement.kind));
    for (Position at = statement.at;
         at < statement.end() && statement.kind != Statement::Kind::Reserved;
         at += hasWords(statement) ? 2 : 1) {
      const Cell &cell = program[at];
      if (!hasWords(statement))
        shape.push_back(program.byte(at).value_or(0));
      else if (!addressIn(program, statement.at, (at - statement.at) / 2))
        out.word(cell.value);
      else if (cell.content == Content::Instruction)
        out.word(withoutDistance(cell.value));
    }
    shapes.push_back(llvm::xxh3_64bits(shape));
  }
  return shapes;
}

} // namespace

Side::Side(const Image &image, ImageOrigin origin) : program(image, origin) {
  Diagnostics unused;
  analyse(program, namesIn(image), unused);
  // Each word of data is a statement, so that one change shows as one line.
  const auto mustBegin = [&](Position at) {
    const Cell &cell = program[at];
    return at % 2 == 0 && cell.value != 0 && cell.content != Content::Text &&
           !cell.isOmitted;
  };
  for (Span span : program.spans) {
    if (span.begin == program.spans.front().begin &&
        origin == ImageOrigin::Rt11 && !image.hasOverlays())
      span.end = std::max(span.end, program.end);
    llvm::append_range(statements, cutIntoStatements(program, span, mustBegin));
  }
}

Correspondence::Correspondence(const Side &first, const Side &second)
    : first(first), second(second),
      matched(align(shapesOf(first), shapesOf(second))) {
  Matches confirmed;
  for (const Match &match : matched)
    if (isEquivalent(match.first, match.second))
      confirmed.push_back(match);
  matched = fillGaps(
      confirmed, {first.statements.size(), second.statements.size()},
      [&](std::size_t a, std::size_t b) { return isEquivalent(a, b); });
}

Matches::const_iterator Correspondence::firstMatchAfter(Position before) const {
  return llvm::partition_point(matched, [&](const Match &match) {
    return first.statements[match.first].end() <= before;
  });
}

std::optional<Position> Correspondence::follow(Position before) const {
  const auto match = firstMatchAfter(before);
  if (match == matched.end() || first.statements[match->first].at > before)
    return std::nullopt;
  return before - first.statements[match->first].at +
         second.statements[match->second].at;
}

/// A place at an edit may have gone with what precedes it or with what follows.
bool Correspondence::isSamePlace(Position before, Position after) const {
  const auto next = firstMatchAfter(before);
  const auto hasGoneWith = [&](Position from, Position to) {
    return addressOf(before - from) == addressOf(after - to);
  };
  if (next != matched.end()) {
    const Statement &from = first.statements[next->first];
    const Statement &to = second.statements[next->second];
    if (hasGoneWith(from.at, to.at) || hasGoneWith(from.end(), to.end()))
      return true;
    if (from.at < before)
      return false;
  }
  if (before >= first.program.end && segmentOf(before) == rootSegment &&
      hasGoneWith(first.program.end, second.program.end))
    return true;
  return next != matched.begin() &&
         hasGoneWith(first.statements[next[-1].first].end(),
                     second.statements[next[-1].second].end());
}

bool Correspondence::hasOnlyMoved(Position before, Position after,
                                  unsigned wordIndex) const {
  const Cell &old = first.program[before + 2 * wordIndex];
  const Cell &now = second.program[after + 2 * wordIndex];
  const std::optional<Word> from = addressIn(first.program, before, wordIndex);
  const std::optional<Word> to = addressIn(second.program, after, wordIndex);
  if ((!from && !to) ||
      (old.content == Content::Instruction &&
       withoutDistance(old.value) != withoutDistance(now.value)))
    return false;
  const Word oldAddress = from.value_or(old.value);
  const Word newAddress = to.value_or(now.value);
  if (!old.target && !now.target && !first.program.isInside(oldAddress))
    return oldAddress == newAddress;
  return isSamePlace(positionOf(segmentOf(old.target.value_or(
                                    first.program.resolve(before, oldAddress))),
                                oldAddress),
                     newAddress);
}

bool Correspondence::isEquivalent(std::size_t inFirst,
                                  std::size_t inSecond) const {
  const Statement &a = first.statements[inFirst];
  const Statement &b = second.statements[inSecond];
  if (a.kind != b.kind || a.size != b.size ||
      segmentOf(a.at) != segmentOf(b.at))
    return false;
  if (a.kind == Statement::Kind::Reserved || a.kind == Statement::Kind::Zeros)
    return true;
  for (std::uint32_t i = 0; i < a.size; ++i)
    if (first.program.byte(a.at + i) != second.program.byte(b.at + i) &&
        !(hasWords(a) && hasOnlyMoved(a.at, b.at, i / 2)))
      return false;
  return true;
}

} // namespace fanfold::recover

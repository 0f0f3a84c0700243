// The verdict comes from the bytes alone. The analysis only explains it.
#include "fanfold/Recover/Compare.h"

#include "Correspondence.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <set>

namespace fanfold::recover {
namespace {

using RelocatedWords = std::set<std::tuple<Position, bool, Word>>;

RelocatedWords relocatedWords(const Image &image) {
  RelocatedWords words;
  if (image.relocations)
    for (const Relocation &word : *image.relocations)
      words.insert(
          {positionOf(word.segment, word.address), word.negative, word.value});
  return words;
}

/// An overlay is stored whole, so a gap in it is the same as zeros.
std::vector<ByteRange> overlaysOf(const Image &image) {
  std::vector<ByteRange> overlays;
  for (const Segment &segment : image.segments)
    if (segment.isOverlay())
      overlays.push_back(
          {segment.extent.address,
           ByteView(flatten(segment.ranges))
               .slice(segment.extent.address, segment.extent.size)
               .vec()});
  return overlays;
}

/// Every odd transfer address means the same: do not start.
bool haveSameStart(const Image &a, const Image &b) {
  return a.transfer == b.transfer || (!a.hasStart() && !b.hasStart());
}

std::string describePosition(Position at) {
  return (segmentOf(at) ? std::to_string(segmentOf(at)) + ":" : "") +
         octal(addressOf(at));
}

class Explainer {
public:
  Explainer(const ComparedImage &first, const ComparedImage &second,
            ImageOrigin origin, llvm::raw_ostream &out)
      : names{first.name, second.name},
        sides{Side(first.image, origin), Side(second.image, origin)},
        pairs(sides[0], sides[1]), out(out) {
    shareNames();
  }

  void printEdits();
  void printRelocations();
  void printStart();
  void printMoves();

private:
  using Statements = llvm::ArrayRef<Statement>;

  void shareNames();
  std::string nameOf(unsigned side, Position at) const;
  bool holdSameBytes(Statements removed, Statements inserted) const;
  void printEdit(Statements removed, Statements inserted);
  void printStatement(unsigned side, Statement statement);
  void printRawDifferences();
  void countMoves(Position before, Position after, std::uint32_t size);

  std::array<std::string, 2> names;
  std::array<Side, 2> sides;
  const Correspondence pairs;
  llvm::raw_ostream &out;
  unsigned edits = 0;
  unsigned movedBytes = 0;
  unsigned changedWords = 0;
};

/// A program that has no names takes those of the other.
void Explainer::shareNames() {
  auto &before = sides[0].program.names;
  auto &after = sides[1].program.names;
  if (!before.empty() && !after.empty())
    return;
  for (const auto &[a, b] : pairs.matches()) {
    const Position from = sides[0].statements[a].at;
    const Position to = sides[1].statements[b].at;
    if (before.contains(from))
      after[to] = before[from];
    else if (after.contains(to))
      before[from] = after[to];
  }
}

/// Returns a name with an offset, or nothing if no name is near.
std::string Explainer::nameOf(unsigned side, Position at) const {
  constexpr Position reach = 01000;
  const auto &all = sides[side].program.names;
  const auto after = all.upper_bound(at);
  if (after == all.begin() || at - std::prev(after)->first > reach)
    return "";
  const auto &[start, name] = *std::prev(after);
  return at == start ? name : name + "+" + octal(at - start, 1);
}

void Explainer::printStatement(unsigned side, Statement statement) {
  constexpr unsigned wordsWidth = 22;
  constexpr unsigned textWidth = 32;
  const Program &program = sides[side].program;
  // An instruction that was put before an entry point is reached by nothing.
  if (const Cell &cell = program[statement.at];
      statement.kind == Statement::Kind::Words && statement.size == 2 &&
      !cell.target && !cell.isArgument &&
      cell.instruction.flow == FlowKind::Next && cell.instruction.length == 1 &&
      cell.value >= 0100 &&
      program[statement.end()].content == Content::Instruction)
    statement.kind = Statement::Kind::Instruction;
  const bool isInWords = statement.kind == Statement::Kind::Instruction ||
                         statement.kind == Statement::Kind::Radix50;
  std::string words;
  for (Position at = statement.at; isInWords && at < statement.end(); at += 2)
    words += octal(program[at].value) + ' ';
  const std::string text =
      formatStatement(program, statement,
                      [&](Position at, const OperandValue &value) {
                        const Cell &cell = program[at];
                        return cell.target && !cell.origin && !cell.isNegated
                                   ? nameOf(side,
                                            positionOf(segmentOf(*cell.target),
                                                       value.value))
                                   : "";
                      })
          .text() +
      (statement.kind == Statement::Kind::Zeros ? " of zeros" : "");
  out << "-+"[side] << ' ' << describePosition(statement.at) << "  "
      << llvm::left_justify(words, wordsWidth);
  const LineTable &lines = program.image.lines;
  if (const LineEntry *line =
          lines.find(addressOf(statement.at), segmentOf(statement.at));
      line && line->source) {
    const Location at = lines.location(lines.outermost(line->source));
    out << llvm::left_justify(text, textWidth) << " ; " << at.file << ':'
        << at.line << '\n';
  } else {
    out << text << '\n';
  }
}

/// The analysis may cut the same words differently in the two programs, as code
/// in one and data in the other. Any of those words may then be an address.
bool Explainer::holdSameBytes(Statements removed, Statements inserted) const {
  if (removed.empty() || inserted.empty())
    return removed.empty() && inserted.empty();
  const Position before = removed.front().at;
  const Position after = inserted.front().at;
  const Position size = removed.back().end() - before;
  if (size != inserted.back().end() - after || size > addressSpaceSize)
    return false;
  const bool isCutAlike = std::ranges::equal(
      removed, inserted, {}, &Statement::kind, &Statement::kind);
  const auto hasMoved = [&](Position offset) {
    const std::optional<Word> a = sides[0].program.word(before + offset);
    const std::optional<Word> b = sides[1].program.word(after + offset);
    const auto isSame = [&](Word from, Word to) {
      return sides[0].program.isInside(from)
                 ? pairs.isSamePlace(sides[0].program.resolve(before, from), to)
                 : from == to;
    };
    return !isCutAlike && a && b &&
           (isSame(*a, *b) ||
            isSame(*a + before + offset + 2, *b + after + offset + 2));
  };
  for (Position i = 0; i < size; ++i)
    if (sides[0].program.byte(before + i) != sides[1].program.byte(after + i) &&
        !hasMoved(i - (before + i) % 2))
      return false;
  return true;
}

void Explainer::printEdit(Statements removed, Statements inserted) {
  constexpr std::size_t longestShown = 64;
  if (holdSameBytes(removed, inserted)) {
    if (!removed.empty())
      countMoves(removed.front().at, inserted.front().at,
                 removed.back().end() - removed.front().at);
    return;
  }
  if (edits++ == 0)
    out << "--- " << names[0] << "\n+++ " << names[1] << '\n';
  const unsigned side = inserted.empty() ? 0 : 1;
  const Position at = (inserted.empty() ? removed : inserted).front().at;
  const std::string name = nameOf(side, at);
  out << (removed.empty()    ? "inserted"
          : inserted.empty() ? "removed"
                             : "changed")
      << " at " << describePosition(at)
      << (name.empty() ? "" : " (" + name + ")")
      << (segmentOf(at) ? ", in overlay " + std::to_string(segmentOf(at)) : "")
      << ":\n";
  for (const unsigned each : {0, 1}) {
    const Statements all = each == 0 ? removed : inserted;
    for (const Statement &statement : all.take_front(longestShown))
      printStatement(each, statement);
    if (all.size() > longestShown)
      out << "-+"[each] << " and " << all.size() - longestShown
          << " more statements, up to "
          << describePosition(all.back().end() - 1) << '\n';
  }
}

void Explainer::countMoves(Position before, Position after,
                           std::uint32_t size) {
  for (std::uint32_t i = 0; i < std::min(size, addressSpaceSize); ++i) {
    const Cell &old = sides[0].program[before + i];
    const Cell &now = sides[1].program[after + i];
    movedBytes += before != after && old.isLoaded[(before + i) % 2];
    changedWords += (before + i) % 2 == 0 && (after + i) % 2 == 0 &&
                    i + 1 < size && old.value != now.value;
  }
}

void Explainer::printEdits() {
  const Statements first = sides[0].statements;
  const Statements second = sides[1].statements;
  Match next{0, 0};
  for (const auto &[a, b] : pairs.matches()) {
    printEdit(first.slice(next.first, a - next.first),
              second.slice(next.second, b - next.second));
    countMoves(first[a].at, second[b].at, first[a].size);
    next = {a + 1, b + 1};
  }
  printEdit(first.drop_front(next.first), second.drop_front(next.second));
}

/// Shows the words that both programs have, and only one relocates.
void Explainer::printRelocations() {
  const std::array<const Image *, 2> images = {&sides[0].program.image,
                                               &sides[1].program.image};
  if (!images[0]->relocations || !images[1]->relocations) {
    if (images[0]->relocations || images[1]->relocations)
      out << "only " << names[images[0]->relocations ? 0 : 1]
          << " has a list of words to relocate\n";
    return;
  }
  std::array<std::map<Position, bool>, 2> listed;
  for (const unsigned side : {0, 1})
    for (const auto &[at, isNegative, value] : relocatedWords(*images[side]))
      listed[side][at] = isNegative;
  const auto describe = [&](unsigned side, Position at) {
    const auto found = listed[side].find(at);
    return std::string(found == listed[side].end() ? "not relocated"
                       : found->second             ? "relocated downwards"
                                                   : "relocated") +
           " in " + names[side];
  };
  sides[0].program.forEachCell([&](Position before, const Cell &) {
    const std::optional<Position> after = pairs.follow(before);
    if (after && (listed[0].contains(before) != listed[1].contains(*after) ||
                  (listed[0].contains(before) &&
                   listed[0][before] != listed[1][*after]))) {
      out << describePosition(before) << ": " << describe(0, before) << ", "
          << describe(1, *after) << '\n';
      ++edits;
    }
  });
}

void Explainer::printStart() {
  const Image &a = sides[0].program.image;
  const Image &b = sides[1].program.image;
  if (haveSameStart(a, b))
    return;
  if (a.hasStart() && b.hasStart() && movedBytes != 0 &&
      pairs.isSamePlace(a.transfer, b.transfer))
    return;
  out << "transfer: " << octal(a.transfer) << " in " << names[0] << ", "
      << octal(b.transfer) << " in " << names[1] << '\n';
  ++edits;
}

/// This is for what is in no statement: the linker's header, tables and lists.
void Explainer::printRawDifferences() {
  for (const unsigned side : {0, 1}) {
    const Program &other = sides[1 - side].program;
    sides[side].program.forEachCell([&](Position at, const Cell &cell) {
      if (side == 0 && !other[at].isEmpty() && other[at].value != cell.value)
        out << describePosition(at) << ": " << octal(cell.value) << " in "
            << names[0] << ", " << octal(other[at].value) << " in " << names[1]
            << '\n';
      else if (cell.isLoaded > other[at].isLoaded &&
               other[at - 2].isLoaded == sides[side].program[at - 2].isLoaded)
        out << describePosition(at) << " and on: loaded only in " << names[side]
            << '\n';
    });
    const RelocatedWords others = relocatedWords(other.image);
    for (const auto &word : relocatedWords(sides[side].program.image))
      if (other.image.relocations && !others.contains(word))
        out << describePosition(std::get<0>(word)) << ": relocated from "
            << octal(std::get<2>(word)) << " only in " << names[side] << '\n';
  }
}

void Explainer::printMoves() {
  if (movedBytes != 0)
    out << plural(movedBytes, "byte") << " moved, and "
        << plural(changedWords, "word")
        << (changedWords == 1 ? " differs" : " differ")
        << " only because things moved\n";
  else if (edits == 0)
    printRawDifferences();
  else if (changedWords != 0 && sides[0].program.end != sides[1].program.end)
    out << plural(changedWords, "word")
        << (changedWords == 1 ? " differs" : " differ")
        << " only because the end moved\n";
}

} // namespace
} // namespace fanfold::recover

bool fanfold::printDifferences(const ComparedImage &first,
                               const ComparedImage &second,
                               llvm::raw_ostream &out) {
  using namespace recover;
  const Image &a = first.image;
  const Image &b = second.image;
  // An RT-11 image has zeros in its gaps, and its bitmap says what is loaded.
  const bool areRt11 =
      first.origin == ImageOrigin::Rt11 && second.origin == ImageOrigin::Rt11;
  if ((areRt11 ? flatten(a.ranges) == flatten(b.ranges)
               : a.mergedRanges() == b.mergedRanges()) &&
      overlaysOf(a) == overlaysOf(b) && haveSameStart(a, b) &&
      a.relocations.has_value() == b.relocations.has_value() &&
      relocatedWords(a) == relocatedWords(b))
    return false;
  Explainer explainer(
      first, second,
      first.origin == second.origin ? first.origin : ImageOrigin::Tape, out);
  explainer.printEdits();
  explainer.printRelocations();
  explainer.printStart();
  explainer.printMoves();
  return true;
}

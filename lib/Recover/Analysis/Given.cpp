// What is certain before any analysis: the file's own tables, and the hints.
#include "Analysis.h"

#include "fanfold/Image/SavLayout.h"

namespace fanfold::recover {
namespace {

constexpr Word overlayTablePointer = 064;

void giveNumber(Cell &cell) {
  cell.given = Content::Words;
  cell.givenAsAddress = false;
}

/// Whether the linker would write this very bitmap for the loaded blocks.
bool hasPlainBitmap(const Program &program) {
  Bytes bitmap(sav::bitmapEnd - sav::bitmapStart);
  for (Position at = 0; at < addressSpaceSize; at += diskBlockSize)
    if (at == 0 || program.byte(at))
      bitmap[at / diskBlockSize / 8] |= sav::bitOfBlock(at / diskBlockSize);
  for (Position at = sav::bitmapStart; at < sav::bitmapEnd; ++at)
    if (program.byte(at).value_or(0) != bitmap[at - sav::bitmapStart])
      return false;
  return true;
}

void applyHeader(Program &program) {
  constexpr Word relStackSizeWord = 054;
  constexpr std::array<Word, 4> relWords = {052, 056, 060, 062};
  for (Position at = sav::transferWord; at <= sav::highLimitWord; at += 2)
    program.edit(at).given = Content::Words;
  program.edit(sav::jobStatusWord).givenAsAddress = false;
  // A call of a global that the link did not find goes to 0.
  if (program[0].value == 0)
    program.edit(0).given = Content::Words;
  program.edit(sav::transferWord).isOmitted = true;
  Cell &limit = program.edit(sav::highLimitWord);
  limit.isOmitted = limit.value + 2U == program.end;
  for (Cell *cell : {&limit, &program.edit(sav::stackWord)})
    cell->givenAsAddress = program.isInside(cell->value);
  limit.isKept = program.edit(sav::stackWord).isKept = true;
  program.edit(overlayTablePointer).isKept = program.image.hasOverlays();
  if (program.image.relocations) {
    program.edit(relStackSizeWord).isKept = true;
    for (const Word at : relWords)
      program.edit(at).isOmitted = true;
  }
  program.hasOwnBitmap = !hasPlainBitmap(program);
  for (Position at = sav::bitmapStart; at < sav::bitmapEnd; at += 2)
    (program.hasOwnBitmap ? program.edit(at).isKept
                          : program.edit(at).isOmitted) = true;
}

/// The table has three words for each overlay: address, block and size.
Span findOverlayTable(const Program &program) {
  const llvm::ArrayRef<Segment> overlays =
      llvm::ArrayRef(program.image.segments).drop_front();
  for (Position begin = 0; begin < program.spans.front().end; begin += 2) {
    Position at = begin;
    if (llvm::all_of(overlays, [&](const Segment &segment) {
          at += 6;
          return program.word(at - 6) == segment.extent.address &&
                 program.word(at - 4) == segment.storedAt &&
                 program.word(at - 2) == segment.extent.size / 2;
        }))
      return {begin, at};
  }
  return {};
}

/// A stub is `JSR R5,handler`, a segment's ID word, and a routine's address.
void applyStubs(Program &program) {
  for (Position at = program.overlayTable.end;; at += 8) {
    const FetchedInstruction &call = program[at].instruction;
    const SegmentId segment = program[at + 4].value / overlayIdWord(1);
    const Position routine = positionOf(segment, program[at + 6].value);
    if (call.opcode != Opcode::Jsr || !call.target() || segment == 0 ||
        segment >= program.spans.size() ||
        !program.spans[segment].contains(routine) || !program.word(at + 6))
      return;
    program.overlayHandler = program.overlayHandler.value_or(*call.target());
    program.edit(at).given = Content::Instruction;
    giveNumber(program.edit(at + 4));
    Cell &pointer = program.edit(at + 6);
    pointer.given = Content::Words;
    pointer.givenAsAddress = true;
    pointer.target = routine;
    program.entries.push_back(at);
    program.entries.push_back(routine);
  }
}

void applyOverlays(Program &program) {
  program.overlayTable = findOverlayTable(program);
  const auto [table, tableEnd] = program.overlayTable;
  for (Position at = table; at < tableEnd; at += 2)
    program.edit(at).isOmitted = true;
  if (program.origin == ImageOrigin::Rt11)
    program.edit(overlayTablePointer).isOmitted =
        program[overlayTablePointer].value == table;
  for (SegmentId id = 1; id < program.spans.size(); ++id)
    if (Cell *first = program.find(program.spans[id].begin)) {
      giveNumber(*first);
      first->isOmitted = first->value == overlayIdWord(id);
    }
  applyStubs(program);
}

void applyRelocations(Program &program) {
  program.forEachCell(
      [](Position, Cell &cell) { cell.givenAsAddress = false; });
  const Position table = program.overlayTable.begin;
  for (const Relocation &word : *program.image.relocations) {
    const Position at = positionOf(word.segment, word.address);
    // The linker itself lists the two words before the table of overlays.
    if (Cell *cell = program.find(at);
        cell && at + 2 != table && at + 4 != table) {
      cell->givenAsAddress = !word.negative;
      cell->isFixedRelative = word.negative;
    }
  }
}

void applyLines(Program &program) {
  for (const LineEntry &line : program.image.lines.entries) {
    const Position at = positionOf(line.segment, line.address);
    if (line.isCode && program.word(at)) {
      program.edit(at).given = Content::Instruction;
      program.entries.push_back(at);
    }
  }
}

void giveCode(Program &program, Span span) {
  program.entries.push_back(span.begin);
  for (Position at = span.begin; at < span.end && program.word(at);) {
    Cell &first = program.edit(at);
    first.given = Content::Instruction;
    for (unsigned i = 1; i < first.instruction.length; ++i)
      program.edit(at + 2 * i).given = Content::Unknown;
    at += 2 * first.instruction.length;
  }
}

void applyToCell(const Program &program, const Hint &hint, Position at,
                 Cell &cell) {
  using enum Hint::Kind;
  if (hint.kind == Accessed)
    cell.wasAccessed = true;
  else if (hint.kind == Data)
    cell.given = Content::Words;
  else if (hint.kind == Text)
    cell.given = Content::Text;
  else if (hint.kind == Radix50)
    cell.given = Content::Radix50;
  if (hint.kind != Pointer && hint.kind != Number)
    return;
  cell.givenAsAddress = hint.kind == Pointer;
  cell.target = cell.origin = std::nullopt;
  cell.isNegated = hint.isNegated;
  if (hint.value)
    cell.target = program.resolve(at, *hint.value);
  if (hint.origin)
    cell.origin = program.resolve(at, *hint.origin);
}

/// Returns what is wrong with a hint, or nothing.
std::string checkHint(const Program &program, const Hint &hint, Span span) {
  using enum Hint::Kind;
  const std::string address = octal(hint.range.address);
  if (hint.segment >= program.spans.size())
    return "the program has no overlay or part " + std::to_string(hint.segment);
  if (hint.kind == Symbol && !program.isInside(hint.range.address))
    return "it names a constant";
  if (span.begin % 2 != 0 &&
      llvm::is_contained({Code, Radix50, Pointer, Number, Arguments, Base},
                         hint.kind))
    return address + " is odd, and this hint is for a word";
  if (hint.kind == Base &&
      (program.image.hasOverlays() || program.image.relocations))
    return "the linker settles the base of a REL image or an overlaid program";
  if ((hint.kind == Pointer || hint.kind == Number) &&
      program.image.relocations && !hint.origin && !hint.value)
    return "a REL image has its own list of the words that are pointers";
  if (!llvm::is_contained({Name, Symbol, Base, Accessed}, hint.kind) &&
      !program.byte(span.begin))
    return "nothing is loaded at " + address +
           (program.spans.size() > 1 && hint.segment == rootSegment
                ? " in the root; for an overlay, write SEGMENT:" + address
                : "");
  if (hint.kind == Code &&
      program[span.begin].instruction.flow == FlowKind::Illegal)
    return "the word at " + address + ", " + octal(program[span.begin].value) +
           ", begins no instruction";
  return "";
}

} // namespace

void applyFormat(Program &program) {
  if (program.origin == ImageOrigin::Rt11)
    applyHeader(program);
  if (program.image.hasOverlays())
    applyOverlays(program);
  if (program.image.relocations)
    applyRelocations(program);
  applyLines(program);
  program.forEachCell([&](Position at, Cell &cell) {
    if (cell.isOmitted)
      giveNumber(cell);
    if (at < usualBase && isTrapCatcher(program, at))
      cell.given = program.edit(at + 2).given = Content::Words;
  });
}

void applyHints(Program &program, const Hints &hints, Diagnostics &diags) {
  using enum Hint::Kind;
  std::map<std::string, Position> usersNames;
  for (const Hint &hint : hints) {
    const Position begin = hint.segment == rootSegment
                               ? program.resolve(0, hint.range.address)
                               : positionOf(hint.segment, hint.range.address);
    const Span span{begin, begin + hint.range.size};
    if (const std::string fault = checkHint(program, hint, span);
        !fault.empty()) {
      if (hint.at.line != 0)
        diags.error(hint.at, fault);
    } else if (hint.kind == Code) {
      giveCode(program, span);
    } else if (hint.kind == Name) {
      if (hint.at.line != 0 &&
          usersNames.try_emplace(hint.text, begin).first->second != begin)
        diags.error(hint.at, "an earlier hint gives the name " + hint.text +
                                 " to another address");
      std::erase_if(program.names, [&](const auto &named) {
        return hint.at.line != 0 && named.second == hint.text;
      });
      program.names[begin] = hint.text;
    } else if (hint.kind == Symbol) {
      program.names.try_emplace(begin, hint.text);
    } else if (hint.kind == Comment) {
      program.comments.emplace(begin, hint.text);
    } else if (hint.kind == Arguments) {
      program.givenArguments[begin] = hint.value;
    } else if (hint.kind == Base) {
      program.base = begin;
      program.isBaseGiven = true;
    } else {
      for (Position at = begin & ~1U; at < span.end; at += 2)
        if (Cell *cell = program.find(at))
          applyToCell(program, hint, at, *cell);
    }
  }
}

} // namespace fanfold::recover

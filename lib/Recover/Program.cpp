#include "Program.h"

#include "llvm/Support/MathExtras.h"

namespace fanfold::recover {

Program::Program(const Image &image, ImageOrigin origin)
    : image(image), origin(origin) {
  cells.emplace_back(addressSpaceSize / 2);
  load(rootSegment, image.mergedRanges());
  for (SegmentId id = 1; image.hasOverlays() && id < image.segments.size();
       ++id) {
    const Segment &segment = image.segments[id];
    cells.emplace_back(llvm::divideCeil(segment.extent.size, 2));
    load(id, segment.ranges);
    spans.back() = {positionOf(id, segment.extent.address),
                    positionOf(id, segment.extent.address) +
                        2 * static_cast<Position>(cells.back().size())};
  }
  owners.resize(addressSpaceSize / 2);
  for (const Span &span : llvm::drop_begin(spans))
    for (Position at = span.begin; at < span.end; at += 2) {
      SegmentId &owner = owners[addressOf(at) / 2];
      owner = owner == rootSegment ? segmentOf(at) : shared;
    }
  forEachCell([&](Position at, Cell &cell) {
    cell.instruction = fetchInstruction(
        [&](Word address) {
          return address < addressOf(at)
                     ? std::nullopt
                     : word(positionOf(segmentOf(at), address));
        },
        addressOf(at));
  });
}

void Program::load(SegmentId segment, llvm::ArrayRef<ByteRange> ranges) {
  Span &span = spans.emplace_back();
  if (!ranges.empty())
    span = {ranges.front().address & ~1U, (ranges.back().end() + 1) & ~1U};
  for (const ByteRange &range : ranges)
    for (std::uint32_t address = range.address; address < range.end();
         ++address)
      if (Cell *cell = find(positionOf(segment, address))) {
        const unsigned shift = address % 2 * 8;
        cell->value &= ~(0377 << shift);
        cell->value |= range.bytes[address - range.address] << shift;
        cell->isLoaded[address % 2] = true;
      }
}

Cell *Program::find(Position at) {
  const SegmentId segment = segmentOf(at);
  if (segment >= cells.size())
    return nullptr;
  const Word first = segment ? image.segments[segment].extent.address : 0;
  const Position index = (at - positionOf(segment, first)) / 2;
  return index < cells[segment].size() ? &cells[segment][index] : nullptr;
}

const Cell &Program::operator[](Position at) const {
  static constexpr Cell empty;
  const Cell *cell = const_cast<Program *>(this)->find(at);
  return cell ? *cell : empty;
}

std::optional<Word> Program::word(Position at) const {
  const Cell &cell = (*this)[at];
  return at % 2 == 0 && cell.isWhole() ? std::optional(cell.value)
                                       : std::nullopt;
}

std::optional<Byte> Program::byte(Position at) const {
  const Cell &cell = (*this)[at];
  if (!cell.isLoaded[at % 2])
    return std::nullopt;
  return static_cast<Byte>(cell.value >> at % 2 * 8);
}

Position Program::resolve(Position from, Word address) const {
  if (spans.size() == 1 || address < image.segments[1].extent.address)
    return address;
  if (const Position own = positionOf(segmentOf(from), address);
      own != address && own >= spans[segmentOf(from)].begin &&
      own <= spans[segmentOf(from)].end)
    return own;
  const SegmentId owner = owners[address / 2];
  return owner == shared ? address : positionOf(owner, address);
}

std::optional<Position> Program::targetOf(Position instruction) const {
  const std::optional<Word> target = (*this)[instruction].instruction.target();
  return target ? std::optional(resolve(instruction, *target)) : std::nullopt;
}

std::optional<Position> Program::instructionBefore(Position at) const {
  do
    at -= 2;
  while ((*this)[at].content == Content::Operand);
  return (*this)[at].content == Content::Instruction ? std::optional(at)
                                                     : std::nullopt;
}

void Program::walk(
    Position from,
    llvm::function_ref<bool(Position, const FetchedInstruction &, Successors &)>
        visit) const {
  const SegmentId segment = segmentOf(from);
  walkFlow(
      addressOf(from),
      [&](Word address) { return word(positionOf(segment, address)); },
      [&](const FetchedInstruction &instruction, Successors &successors) {
        return visit(positionOf(segment, instruction.address), instruction,
                     successors);
      });
}

} // namespace fanfold::recover

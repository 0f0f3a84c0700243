// A routine is followed from its entry, instruction by instruction, through
// branches and jumps with fixed targets. Calls through a register or a table
// are not seen.
#include "Overlays/CallGraph.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

namespace fanfold {
namespace {

bool stopsProgram(const FetchedInstruction &instruction) {
  constexpr Word exitRequest = 0104350;
  return instruction.flow == FlowKind::Halt ||
         instruction.words[0] == exitRequest;
}

using Predecessors = llvm::DenseMap<Point, llvm::SmallVector<Point, 1>>;

llvm::DenseSet<Point> allThatLeadTo(std::vector<Point> work,
                                    const Predecessors &predecessors) {
  llvm::DenseSet<Point> found;
  while (!work.empty()) {
    Point at = work.back();
    work.pop_back();
    if (found.insert(at).second)
      llvm::append_range(work, predecessors.lookup(at));
  }
  return found;
}

} // namespace

CallGraph::CallGraph(const Layout &layout, const Image &image)
    : layout(layout) {
  memory.push_back(image.mergedRanges());
  for (const Segment &segment : llvm::drop_begin(image.segments))
    memory.push_back(mergeRanges(segment.ranges));
  for (const auto &section : layout.gest.sections)
    for (const Section::Part &part : section->parts)
      if (part.size != 0 && section->holdsText())
        parts.try_emplace({section->segment, section->address + part.offset},
                          part);
  for (const Global *global : layout.stubs)
    stubs[*global->stub] = global;
}

std::optional<CallGraph::Text> CallGraph::findText(Point point) const {
  auto after = parts.upper_bound(point);
  if (after == parts.begin() || std::prev(after)->first.first != point.first)
    return std::nullopt;
  const auto &[start, part] = *std::prev(after);
  return Text{part.owner, part.entry->id,
              static_cast<Word>(point.second - start.second)};
}

Place CallGraph::locate(Point point) {
  std::optional<Text> text = findText(point);
  return text ? places.find(*text->owner, text->id, text->offset)
              : Place{{}, "at " + octal(point.second)};
}

bool CallGraph::isData(Point point) {
  std::optional<Text> text = findText(point);
  const LineEntry *line =
      text ? places.lineAt(*text->owner, text->id, text->offset) : nullptr;
  return line && !line->isCode;
}

std::optional<Word> CallGraph::wordAt(Point point) const {
  auto [segment, address] = point;
  const std::vector<ByteRange> &ranges = memory[segment];
  auto after =
      std::ranges::upper_bound(ranges, address, {}, &ByteRange::address);
  if (address % 2 != 0 || after == ranges.begin() ||
      address + 2U > after[-1].end())
    return std::nullopt;
  return llvm::support::endian::read16le(
      &after[-1].bytes[address - after[-1].address]);
}

/// Nothing unless the instruction itself gives its target.
std::optional<Transfer>
CallGraph::decodeTransfer(Point at,
                          const FetchedInstruction &instruction) const {
  SegmentId segment = at.first;
  std::optional<Word> target = instruction.target();
  if (!target)
    return std::nullopt;
  bool isCall = instruction.flow == FlowKind::Call;
  if (const Global *global = stubs.lookup(*target))
    return Transfer{at, {global->segment(), global->value}, isCall, global};
  if (!layout.segments[segment].extent.contains(*target))
    segment = rootSegment;
  return Transfer{at, {segment, *target}, isCall, nullptr};
}

/// A path that cannot be followed is taken to return.
Routine CallGraph::trace(Point entry) {
  Routine routine;
  llvm::DenseSet<Point> seen;
  Predecessors predecessors;
  std::vector<Point> returns;
  // Data after a call or a trap is taken as its arguments, and passed over.
  std::vector<std::pair<Point, bool>> work{{entry, false}};
  while (!work.empty()) {
    Point at = work.back().first;
    bool isArgument = work.back().second && isData(at);
    work.pop_back();
    FetchedInstruction instruction = fetchInstruction(
        [&](Word address) { return wordAt({at.first, address}); }, at.second);
    if (!seen.insert(at).second || (!isArgument && stopsProgram(instruction)))
      continue;
    std::size_t pending = work.size();
    auto follow = [&](Word address, bool mayBeArgument) {
      work.emplace_back(Point{at.first, address}, mayBeArgument);
      predecessors[work.back().first].push_back(at);
    };
    if (isArgument)
      follow(at.second + 2, true);
    else
      step(at, instruction, routine, follow);
    if (work.size() == pending)
      returns.push_back(at);
  }
  llvm::DenseSet<Point> returning =
      allThatLeadTo(std::move(returns), predecessors);
  routine.canReturn = returning.contains(entry);
  for (Transfer &transfer : routine.transfers)
    transfer.precedesReturn = returning.contains(transfer.from);
  std::ranges::sort(routine.transfers, {}, &Transfer::from);
  return routine;
}

/// Notes the instruction if it is a transfer, and follows where it leads.
void CallGraph::step(Point at, const FetchedInstruction &instruction,
                     Routine &routine,
                     llvm::function_ref<void(Word, bool)> follow) const {
  if (std::optional<Transfer> transfer = decodeTransfer(at, instruction)) {
    if (transfer->isCall || transfer->stub || transfer->to.first != at.first)
      routine.transfers.push_back(*transfer);
    else
      follow(transfer->to.second, false);
  }
  if (fallsThrough(instruction.flow))
    follow(instruction.next(), instruction.flow == FlowKind::Call ||
                                   instruction.flow == FlowKind::Trap);
}

const Routine &CallGraph::routineAt(Point entry) {
  auto [routine, isNew] = routines.try_emplace(entry);
  if (isNew)
    routine->second = trace(entry);
  return routine->second;
}

} // namespace fanfold

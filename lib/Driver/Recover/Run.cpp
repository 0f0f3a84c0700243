#include "fanfold/Driver/RecoverRun.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"

namespace fanfold {
namespace {

class Witness final : public Observer {
public:
  Witness() : Observer(Detail::Selected) {}

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t /*time*/) override {
    for (const Step &step : steps)
      if (std::exchange(lastAt[step.pc], step.opcode) != step.opcode)
        executed.insert(std::uint64_t{step.pc} << 16 | step.opcode);
  }
  Selection select(Word address, PhysicalAddress /*physical*/) const override {
    return {!accessed[address / 2], !accessed[address / 2]};
  }
  void onAccess(const MemoryAccess &access) override {
    if (access.kind != MemoryAccess::Kind::Fetch)
      accessed.set(access.address / 2);
  }

  /// Each key is an address and the instruction word that ran there.
  llvm::DenseSet<std::uint64_t> executed;
  llvm::BitVector accessed = llvm::BitVector(addressSpaceSize / 2);

private:
  std::vector<int> lastAt = std::vector<int>(addressSpaceSize, -1);
};

/// The text of an overlay, of a part of a tape, or of a whole program.
struct Piece {
  SegmentId number;
  std::vector<ByteRange> ranges;

  bool holds(Word address, Word word) const {
    const auto after =
        std::ranges::upper_bound(ranges, address, {}, &ByteRange::address);
    if (after == ranges.begin() || address + 2U > after[-1].end())
      return false;
    const Byte *bytes = &after[-1].bytes[address - after[-1].address];
    return (bytes[0] | bytes[1] << 8) == word;
  }
};

std::vector<Piece> piecesOf(const Loadable &program) {
  std::vector<Piece> pieces;
  for (const Image &part : program.parts())
    pieces.push_back(
        {static_cast<SegmentId>(pieces.empty() ? 0 : pieces.size() + 1),
         part.mergedRanges()});
  for (const auto [id, segment] : llvm::enumerate(program.image.segments))
    if (segment.isOverlay())
      pieces.push_back(
          {static_cast<SegmentId>(id), mergeRanges(segment.ranges)});
  return pieces;
}

/// An instruction counts only if just one piece has that very word there, which
/// leaves out the monitor and code that the program has moved or changed.
Hints hintsFrom(const Witness &witness, llvm::ArrayRef<Piece> pieces) {
  Hints hints;
  std::size_t alsoAccessed = 0;
  for (const std::uint64_t key : witness.executed) {
    const auto address = static_cast<Word>(key >> 16);
    const auto holds = [&](const Piece &piece) {
      return piece.holds(address, static_cast<Word>(key));
    };
    if (llvm::count_if(pieces, holds) != 1)
      continue;
    hints.push_back(
        {Hint::Kind::Code, llvm::find_if(pieces, holds)->number, {address, 1}});
    alsoAccessed += witness.accessed[address / 2];
  }
  std::ranges::sort(hints, {}, [](const Hint &hint) {
    return std::pair(hint.segment, hint.range.address);
  });
  // A program that sums or copies itself reads its code as well as its data.
  if (4 * alsoAccessed <= hints.size())
    for (const unsigned word : witness.accessed.set_bits())
      hints.push_back({Hint::Kind::Accessed,
                       rootSegment,
                       {static_cast<Word>(2 * word), 1}});
  return hints;
}

} // namespace

std::optional<Hints> observeRun(Environment &env, RunSettings settings,
                                BootProgram program, Console &console) {
  settings.maxInstructions =
      settings.maxInstructions.value_or(usualEvidenceLimit);
  const std::string name = program.loadable.name;
  const std::vector<Piece> pieces = piecesOf(program.loadable);
  Witness witness;
  const std::unique_ptr<Simulation> simulation =
      Simulation::create(env, settings, std::move(program), console);
  if (!simulation)
    return std::nullopt;
  Run &run = simulation->run();
  Event event = Event::Idle;
  while (!isFinal(event)) {
    event = simulation->advance();
    if (event == Event::Started)
      run.record(witness);
    else if (event == Event::Idle)
      console.wait(run.idleWait());
  }
  console.finishLine();
  if (!run.startTime() ||
      (event != Event::Matched && !run.awaitedText().empty())) {
    simulation->finish(simulation->explain(event));
    if (!env.diags.hasErrors())
      env.diags.error(
          inFile(name),
          run.startTime()
              ? "the run ended before the text that was awaited"
              : "the program did not start; give --start ADDRESS, or "
                "leave out --run");
    return std::nullopt;
  }
  simulation->finish({event, Outcome::Success});
  Hints hints = hintsFrom(witness, pieces);
  const auto count = llvm::count_if(
      hints, [](const Hint &hint) { return hint.kind == Hint::Kind::Code; });
  env.diags.remark(inFile(name),
                   "the run executed " +
                       plural(count, "different instruction") +
                       (event == Event::Fault   ? " before a fault"
                        : event == Event::Limit ? " before --max-instructions"
                                                : ""));
  return hints;
}

} // namespace fanfold

#include "Engine/History.h"

#include "fanfold/Debug/Describe.h"
#include "fanfold/ISA/Instruction.h"

namespace fanfold {
namespace {

/// Instructions that are replayed under observation, which is slow.
constexpr std::uint64_t recallSpan = 2'000'000;
constexpr std::size_t jumpsKept = 6;

/// Whether an operand of `opcode` may step register `number`.
bool maySetByStepping(Word opcode, unsigned number) {
  auto steps = [&](OperandCode operand) {
    return operand.reg == number && operand.mode >= 2 && operand.mode <= 5;
  };
  OperandCode destination = OperandCode::fromBits(opcode);
  return destination.bits() != number &&
         (steps(destination) || steps(OperandCode::fromBits(opcode >> 6)) ||
          number == stackPointer);
}

class Historian : public CallStack {
public:
  Historian(const Processor &processor, const Program &program)
      : CallStack(processor, program, Detail::All) {}

  void beforeInstruction(Word pc) override {
    current = {processor.bus().now(), program.resolve(pc)};
    next = pc;
    isInInstruction = true;
    priority = priorityOf(processor.psw());
    for (auto [number, value] : llvm::enumerate(registers))
      value = processor.reg(number);
  }

  void onAccess(const MemoryAccess &access) override {
    if (access.kind == MemoryAccess::Kind::Read && isInInstruction)
      past.reads.push_back(access);
    if (access.kind != MemoryAccess::Kind::Fetch)
      return;
    if (access.address == current.pc.address)
      past.reads.clear();
    past.last = current;
    next = access.address + 2;
    if (program.loadedWord(access.address).value_or(access.value) !=
        access.value)
      past.alteredCode = {current.time, access.address};
  }

  void afterInstruction(Word pc, Word opcode) override {
    isInInstruction = false;
    if (next == pc)
      return;
    noteSetters(opcode);
    // An immediate operand is not always fetched, so its length is checked too.
    Word to = processor.reg(programCounter);
    if (to != next &&
        to != static_cast<Word>(pc + 2 * instructionLength(opcode)))
      noteJump(current.pc, program.resolve(to));
  }

  void onTrap(const Trap &trap, Word returnAddress) override {
    CallStack::onTrap(trap, returnAddress);
    const Frame &frame = frames.back();
    past.trap = {trap, past.last.value_or(current), frame.target, frame.time};
    noteJump(frame.site, frame.target);
  }

  Past past;

private:
  void noteSetters(Word opcode) {
    for (auto [number, old] : llvm::enumerate(registers))
      if (processor.reg(number) != old && !maySetByStepping(opcode, number))
        past.setters[number] = current;
    if (unsigned now = priorityOf(processor.psw());
        now != priority && !isRti(opcode))
      past.prioritySetters[now] = current;
    if (opcode == instructionFor(Opcode::Reset).value)
      past.reset = current;
  }

  void noteJump(ProgramAddress from, ProgramAddress to) {
    // One message printed would push all of the user's own jumps out.
    if (program.isSupplied(from) && program.isSupplied(to))
      return;
    std::deque<Jump> &jumps = past.jumps;
    if (!jumps.empty() && jumps.back().from == from && jumps.back().to == to) {
      ++jumps.back().count;
      return;
    }
    jumps.push_back({from, to});
    if (jumps.size() > jumpsKept)
      jumps.pop_front();
  }

  Moment current;
  bool isInInstruction = false;
  Word next = 0; ///< Past the last word fetched.
  std::array<Word, programCounter> registers{};
  unsigned priority = 0;
};

void replayRecent(Run &run, CallStack &calls, std::uint64_t origin) {
  std::uint64_t now = run.now();
  run.seek(timeBefore(now, recallSpan, origin));
  if (run.now() != origin)
    calls.guessFrames();
  run.seek(now, &calls);
  calls.dropAbandoned();
}

/// The last instruction after which `stops` would have stopped the run.
std::optional<Moment> findLastStop(Run &run, const Program &program,
                                   StopPoints stops, std::uint64_t origin,
                                   llvm::function_ref<void()> onStop) {
  Flashback flashback(run, run.now());
  std::optional<std::uint64_t> time;
  stops.confirm = [&](Stop) {
    time = run.now() - 1;
    onStop();
    return false;
  };
  for (std::uint64_t end = run.now(); end > origin && !time;) {
    std::uint64_t begin = std::max(origin, run.snapshotBefore(end));
    run.seek(begin);
    replay(run, std::exchange(end, begin), stops);
  }
  if (!time)
    return std::nullopt;
  run.seek(*time);
  return Moment{*time, program.resolve(run.processor().reg(programCounter))};
}

} // namespace

Past recall(Run &run, const Program &program, std::uint64_t origin) {
  Historian historian(run.processor(), program);
  replayRecent(run, historian, origin);
  historian.past.frames = std::move(historian.frames);
  historian.past.badReturn = historian.badReturn;
  return std::move(historian.past);
}

std::vector<Frame> callsUnderWay(Run &run, const Program &program,
                                 std::uint64_t origin) {
  CallStack calls(run.processor(), program);
  replayRecent(run, calls, origin);
  return std::move(calls.frames);
}

void replay(Run &run, std::uint64_t end, const StopPoints &stops) {
  // A halt or fault on the way is one that a change has mended.
  for (std::uint64_t last = Bus::never; run.now() < end;)
    if (isFinal(run.advance(end, stops)) &&
        std::exchange(last, run.now()) == run.now())
      break;
}

std::optional<Store> findLastStore(Run &run, const Program &program,
                                   Word address, std::uint64_t origin) {
  MemoryAccess access;
  std::optional<Moment> by = findLastStop(
      run, program, {.watchpoints = {{.first = address, .onDma = true}}},
      origin, [&] { access = run.processor().watchHits().back(); });
  return by ? std::optional(Store{*by, access}) : std::nullopt;
}

std::optional<Moment> findLastChange(Run &run, const Program &program,
                                     unsigned number, std::uint64_t origin) {
  return findLastStop(run, program, {.registers = {{number}}}, origin, [] {});
}

} // namespace fanfold

// A routine is whatever a JSR or a trap enters, or a jump to a label that is
// global or is called elsewhere. An instruction is charged to the routine
// entered last, so code that several routines share is split between them.
//
// This runs for every instruction, so what it last looked up for an address is
// kept in a table by that address.

#include "fanfold/Debug/Profile.h"

#include "Engine/CallStack.h"
#include "KeyWait.h"
#include "fanfold/ISA/Flow.h"
#include "fanfold/ISA/Timing.h"

#include "llvm/ADT/DenseMap.h"

namespace fanfold {
namespace {

using Cost = Profile::Cost;

/// Where the call at `site` goes, if the instruction alone says so.
std::optional<Word> fixedCallee(const Program &program, ProgramAddress site) {
  const FetchedInstruction instruction = fetchInstruction(
      [&](Word at) { return program.loadedWord({at, site.segment}); },
      site.address);
  return instruction.flow == FlowKind::Call ? instruction.target()
                                            : std::nullopt;
}

/// MOV (SP)+,PC counts, as the call stack does not take it for a return.
bool isJump(const Step &step) {
  const FlowKind flow = flowOf(step.opcode);
  return flow == FlowKind::Jump || flow == FlowKind::Return ||
         (flow == FlowKind::Branch &&
          step.nextPc != static_cast<Word>(step.pc + 2));
}

class Counter : public CallStack {
public:
  Counter(const Processor &processor, const Program &program);

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override;
  const Profile &finish();

  KeyWait keyWait;

private:
  struct Routine {
    ProgramAddress entry;
    Profile::Routine &counts;
    unsigned activations = 0;
    llvm::DenseMap<unsigned, Cost *> costs{};
  };
  struct Activation {
    Routine *routine = nullptr;
    Profile::Calls *calls = nullptr;
    Cost enteredAt{};
    bool isByJump = false;
  };
  /// The routine that last ran an address, and its counts for it.
  struct Slot {
    const Routine *routine = nullptr;
    Cost *cost = nullptr;
  };
  /// The call that was last made from an address, and its counts.
  struct CallSlot {
    const Routine *caller = nullptr;
    Routine *callee = nullptr;
    Profile::Calls *calls = nullptr;
  };

  void findEntries();
  void count(llvm::ArrayRef<Step> steps, std::uint64_t time);
  Routine &routineAt(ProgramAddress entry);
  Slot lookUp(Word pc);
  void changeRoutine(const Step &step, std::uint64_t time);
  void jump(ProgramAddress site, ProgramAddress target);
  void activate(ProgramAddress site, ProgramAddress target, bool isByJump);
  void deactivate();
  void onEnter() override {
    activate(frames.back().site, frames.back().target, false);
  }
  void onLeave() override;

  static constexpr std::size_t words = addressSpaceSize / 2;

  Profile profile;
  bool isWaiting = false; ///< The last step was part of a wait for a key.
  std::map<ProgramAddress, Routine> routines;
  std::vector<Activation> activations;
  std::set<ProgramAddress> entries;
  std::vector<std::uint8_t> mayBeEntry = std::vector<std::uint8_t>(words);
  std::vector<Slot> slots = std::vector<Slot>(words);
  std::vector<CallSlot> callSlots = std::vector<CallSlot>(words);
};

Counter::Counter(const Processor &processor, const Program &program)
    : CallStack(processor, program) {
  profile.hasTime = hasTiming(processor.model());
  Routine &root = routineAt(program.resolve(processor.reg(programCounter)));
  root.activations = 1;
  activations.push_back({&root});
  findEntries();
}

void Counter::findEntries() {
  auto add = [&](ProgramAddress place) {
    entries.insert(place);
    mayBeEntry[place.address / 2] = true;
  };
  for (const ImageSymbol &symbol : program.image().symbols)
    if (symbol.global && symbol.isLabel)
      add({symbol.value, program.overlayOrRoot(symbol.segment)});
  for (const LineEntry &entry : program.lines().entries) {
    ProgramAddress site = program.placeOf(entry);
    if (std::optional<Word> callee =
            entry.isCode ? fixedCallee(program, site) : std::nullopt) {
      add({*callee, site.segment});
      add({*callee, rootSegment});
    }
  }
}

Counter::Routine &Counter::routineAt(ProgramAddress entry) {
  return routines.try_emplace(entry, Routine{entry, profile.routines[entry]})
      .first->second;
}

Counter::Slot Counter::lookUp(Word pc) {
  Routine &routine = *activations.back().routine;
  Cost *&cost = routine.costs[pc];
  if (!cost)
    cost = &routine.counts.costs[program.resolve(pc)];
  return {&routine, cost};
}

void Counter::onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) {
  for (; !steps.empty() && keyWait.wantsSteps();
       steps = steps.drop_front(), ++time) {
    const Step &step = steps.front();
    isWaiting = keyWait.takes(step.pc);
    if (!isWaiting) {
      count(step, time);
      continue;
    }
    profile.waiting += {1, step.nanoseconds};
    if (callsOrReturns(step.opcode) || mayBeEntry[step.nextPc / 2])
      changeRoutine(step, time);
  }
  count(steps, time);
}

void Counter::count(llvm::ArrayRef<Step> steps, std::uint64_t time) {
  const Routine *routine = activations.back().routine;
  Cost total = profile.total;
  for (const Step &step : steps) {
    Slot &slot = slots[step.pc / 2];
    if (slot.routine != routine) [[unlikely]]
      slot = lookUp(step.pc);
    *slot.cost += {1, step.nanoseconds};
    total += {1, step.nanoseconds};
    if (callsOrReturns(step.opcode) ||
        (mayBeEntry[step.nextPc / 2] &&
         step.nextPc != routine->entry.address)) {
      profile.total = total;
      changeRoutine(step, time + (&step - steps.data()));
      routine = activations.back().routine;
    }
  }
  profile.total = total;
}

void Counter::changeRoutine(const Step &step, std::uint64_t time) {
  if (!callsOrReturns(step.opcode)) {
    if (isJump(step))
      jump(program.resolve(step.pc), program.resolve(step.nextPc));
    return;
  }
  // An overlay handler is called from the root, and returns into the overlay.
  bool mayEnterOverlay = program.image().hasOverlays() && !frames.empty() &&
                         isRts(step.opcode) &&
                         frames.back().site.segment == rootSegment;
  ProgramAddress stub = mayEnterOverlay ? frames.back().site : ProgramAddress();
  follow(step, time);
  if (mayEnterOverlay && program.resolve(step.nextPc).segment != rootSegment)
    jump(stub, program.resolve(step.nextPc));
}

/// Routines that jump to each other in a ring must not nest ever deeper, so a
/// jump to one that has been jumped from is taken for a return to it.
void Counter::jump(ProgramAddress site, ProgramAddress target) {
  if (!entries.contains(target))
    return;
  for (std::size_t index = activations.size() - 1;; --index) {
    if (activations[index].routine->entry == target) {
      while (activations.size() > index + 1)
        deactivate();
      return;
    }
    if (!activations[index].isByJump)
      break;
  }
  activate(site, target, true);
}

void Counter::activate(ProgramAddress site, ProgramAddress target,
                       bool isByJump) {
  Routine &caller = *activations.back().routine;
  CallSlot &slot = callSlots[site.address / 2];
  if (slot.caller != &caller || slot.callee->entry != target)
    slot = {&caller, &routineAt(target), &caller.counts.calls[{site, target}]};
  const bool isCounted =
      !isWaiting || (!isByJump && frames.back().isInterrupt());
  slot.calls->count += isCounted;
  slot.callee->counts.entries += isCounted;
  ++slot.callee->activations;
  activations.push_back({slot.callee, slot.calls, profile.total, isByJump});
}

void Counter::deactivate() {
  const Activation &ended = activations.back();
  Cost cost{profile.total.instructions - ended.enteredAt.instructions,
            profile.total.nanoseconds - ended.enteredAt.nanoseconds};
  if (ended.calls)
    ended.calls->cost += cost;
  if (--ended.routine->activations == 0)
    ended.routine->counts.inclusive += cost;
  activations.pop_back();
}

void Counter::onLeave() {
  while (activations.back().isByJump)
    deactivate();
  deactivate();
}

const Profile &Counter::finish() {
  while (!activations.empty())
    deactivate();
  return profile;
}

class CountingProfiler : public Profiler {
public:
  CountingProfiler(const Processor &processor, const Program &program)
      : processor(processor), counter(processor, program) {}

  Selection selectRegister(Word address) const override {
    return {.reads = address == KeyWait::keyboardStatus};
  }
  void onAccess(const MemoryAccess &access) override {
    constexpr Word done = 0200;
    if (access.address == KeyWait::keyboardStatus &&
        access.kind == MemoryAccess::Kind::Read && !(access.value & done))
      counter.keyWait.noteVainLook(processor);
  }

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override {
    counter.onSteps(steps, time);
  }
  void onTrap(const Trap &trap, Word returnAddress) override {
    counter.onTrap(trap, returnAddress);
  }
  const Profile &finish() override { return counter.finish(); }

private:
  const Processor &processor;
  Counter counter;
};

} // namespace

std::unique_ptr<Profiler> makeProfiler(const Processor &processor,
                                       const Program &program) {
  return std::make_unique<CountingProfiler>(processor, program);
}

} // namespace fanfold

#include "Translator.h"

#include "FastHandlers.h"

#include <utility>

namespace fanfold {
namespace {

constexpr unsigned chunkBytes = AddressSpace::chunkBytes;

/// Going into host code and out again costs as much as a few handlers, so it is
/// not done just before an instruction that has no translation.
bool isWorthEntering(const AddressSpace &space, llvm::ArrayRef<Decoded> code,
                     Word pc) {
  constexpr unsigned fewest = 5;
  for (unsigned count = 0; count < fewest; ++count) {
    const Decoded *here = llvm::partition_point(
        code, [pc](const Decoded &each) { return each.pc < pc; });
    if (here == code.end() || here->pc != pc)
      return !space.isDecoded(pc) || !space.details[pc / 2].isLeftOut;
    const std::optional<Word> target = branchTarget(here->opcode, pc);
    if (!target && !here->fallsThrough())
      break;
    pc = target && (*target <= pc || !here->fallsThrough()) ? *target
                                                            : here->nextPc;
  }
  return true;
}

} // namespace

bool hasTranslator() {
#ifdef FANFOLD_TRANSLATES_TO_X86
  return true;
#else
  return false;
#endif
}

bool Translator::isCandidate(const AddressSpace &space, Word pc) const {
  const AddressSpace::Details &details = space.details[pc / 2];
  return space.isDecoded(pc) && !details.isTranslated && !details.isLeftOut &&
         !isOff && !stops.isInside;
}

void Translator::sample(AddressSpace &space) {
  // Both intervals are primes, so that samples do not keep step with a loop.
  constexpr unsigned longestInterval = 16'381;
  if (!isCandidate(space, cpu.pc())) {
    untilSample = interval = std::min(2 * interval + 1, longestInterval);
    return;
  }
  addHeat(space, cpu.pc(), interval);
  untilSample = interval = shortestInterval;
}

void Translator::addHeat(AddressSpace &space, Word pc, unsigned instructions) {
  // A translation takes about as long as this many handlers. Code that is often
  // rewritten or unmapped has to run for longer each time.
  constexpr unsigned hot = 20'000;
  constexpr unsigned mostDoublings = 8;
  AddressSpace::Chunk &chunk = space.chunks[pc / chunkBytes];
  chunk.heat += instructions;
  if (chunk.heat >= hot << std::min(chunk.losses, mostDoublings) && start())
    translateChunk(space, pc / chunkBytes);
}

bool Translator::start() {
#ifdef FANFOLD_TRANSLATES_TO_X86
  if (!generator && !isOff)
    generator = makeX86Generator(cpu, stops);
#endif
  isOff |= !generator;
  return !isOff;
}

bool Translator::accepts(const AddressSpace &space,
                         const Decoded &instruction) const {
  const auto needsConfirming = [&](const Breakpoint &point) {
    return point.address / 2 == instruction.pc / 2 && !point.onlyIf;
  };
  return !instruction.isDeclined && !instruction.isRewritten &&
         !(space.fastPath.isObserved && instruction.endsBatch()) &&
         !space.details[instruction.pc / 2].isLeftOut &&
         llvm::none_of(stops.points().breakpoints, needsConfirming) &&
         generator->accepts(instruction);
}

void Translator::translateChunk(AddressSpace &space, unsigned chunk) {
  space.chunks[chunk].heat = 0;
  std::vector<Decoded> code;
  for (unsigned pc = chunk * chunkBytes; pc / chunkBytes == chunk; pc += 2) {
    if (!space.isDecoded(pc))
      continue;
    const std::optional<Decoded> instruction = decode(cpu, space, pc);
    if (instruction && accepts(space, *instruction))
      code.push_back(*instruction);
    else
      space.details[pc / 2].isLeftOut = true;
  }
  if (!translate(space, code))
    return;
  for (const Decoded &each : code)
    space.slots[each.pc / 2].handler =
        isWorthEntering(space, code, each.pc)
            ? enter
            : space.fastPath.untranslatedHandler(space, each.pc);
}

void Translator::translateAtOnce(AddressSpace &space, Word pc) {
  // A program that does nothing but move or rewrite its code must still end.
  constexpr unsigned mostLosses = 1000;
  constexpr unsigned longestRun = 24;
  const unsigned chunk = pc / chunkBytes;
  if (space.chunks[chunk].losses > mostLosses || !start())
    return;
  std::vector<Decoded> code;
  for (std::optional<Decoded> next = decode(cpu, space, pc);
       next && accepts(space, *next);) {
    code.push_back(*next);
    pc = next->nextPc;
    if (!next->fallsThrough() || code.size() == longestRun ||
        pc / chunkBytes != chunk || space.isDecoded(pc))
      break;
    next = space.fastPath.decodeSlot(space, pc);
  }
  if (!translate(space, code))
    return;
  for (const Decoded &each : code)
    space.slots[each.pc / 2].handler = enter;
}

bool Translator::translate(AddressSpace &space, llvm::ArrayRef<Decoded> code) {
  if (code.empty())
    return false;
  const std::vector<CodeGenerator::Entry> entries =
      generator->generate(space, code, space.fastPath.isObserved);
  if (entries.empty()) {
    // Code memory is full, so all of it is dropped and hot code comes back.
    cache.forgetEverything();
    generator.reset();
    return false;
  }
  if (space.exitCode != generator->exitCode)
    space.hostCode.fill(space.exitCode = generator->exitCode);
  space.chunks[code.front().pc / chunkBytes].isTranslated = true;
  for (const auto &[each, entry] : llvm::zip(code, entries)) {
    space.hostCode[each.pc / 2] = entry.code;
    space.details[each.pc / 2].isTranslated = true;
    space.details[each.pc / 2].blockLength = entry.blockLength;
  }
  return true;
}

// UBSan would look for a function's type in the bytes before the generated
// code.
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
Budget Translator::enter(Cpu &cpu, AddressSpace &space, const Slot *slot,
                         Budget budget, const Slot *previous) {
  std::size_t index = slot - space.slots.data();
  if (instructionsLeft(budget) > space.details[index].blockLength) {
    Translator &self = space.fastPath.translator;
    const CodeGenerator::Exit exit =
        self.generator->run(budget, space, space.hostCode[index],
                            previous ? space.addressOf(previous) : -1);
    self.executed += instructionsLeft(budget) - instructionsLeft(exit.budget);
    if (space.watchedAccessBits != 0) [[unlikely]] {
      if (exit.lastPc >= 0)
        return self.stopForWatchedAccesses(space, exit);
      // The instruction was given up, and will make them again.
      space.watchedAccessBits = 0;
    }
    // Coming out and going back in costs as much as this many handlers.
    constexpr unsigned exitHeat = 16;
    if (self.isCandidate(space, cpu.pc()))
      self.addHeat(space, cpu.pc(), exitHeat);
    budget = exit.budget;
    index = cpu.pc() / 2;
    slot = &space.slots[index];
    previous = exit.lastPc < 0 ? nullptr : space.slotAt(exit.lastPc);
  }
  const Handler handler =
      slot->handler == enter
          ? space.fastPath.untranslatedHandler(space, 2 * index)
          : slot->handler;
  return handler(cpu, space, slot, budget, previous);
}

void Translator::reportAccess(const AddressSpace::WatchedAccess &access) {
  const auto address = static_cast<Word>(access.address);
  const auto old = static_cast<Word>(access.oldCell);
  const PhysicalAddress physical = cpu.physicalOf({address, cpu.mode()});
  const MemoryAccess read = {.isByte = access.isByte,
                             .address = address,
                             .physical = physical,
                             .value = old};
  if (access.use != Use::Write)
    stops.noteWordAccess(read);
  if (access.use == Use::Read)
    return;
  MemoryAccess write = read;
  write.kind = MemoryAccess::Kind::Write;
  write.value = cpu.bus.memory().read(physical);
  write.oldValue = old;
  stops.noteWordAccess(write);
}

Budget Translator::stopForWatchedAccesses(AddressSpace &space,
                                          CodeGenerator::Exit exit) {
  for (const auto &[index, access] : llvm::enumerate(space.watchedAccesses))
    if (space.watchedAccessBits >> index & 1)
      reportAccess(access);
  space.watchedAccessBits = 0;
  space.fastPath.mustEnd = true;
  return fast::leave(cpu, space, space.slotAt(cpu.pc()), exit.budget,
                     space.slotAt(exit.lastPc));
}

} // namespace fanfold

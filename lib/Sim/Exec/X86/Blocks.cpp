// Cuts the instructions into blocks, finds which condition codes are ever read,
// and joins the blocks. Within a translation a branch is a host branch. Any
// other goes through the space's table of host code, so that forgetting a
// translation changes only that table.

#include "Emitter.h"

namespace fanfold::x86 {
namespace {

using enum Opcode;

/// A side exit shows the codes to whatever comes next.
Codes liveBefore(const Decoded &instruction, Codes after) {
  if (instruction.isTransfer() || instruction.name == Div ||
      isInMemory(instruction.slot.source) ||
      isInMemory(instruction.slot.destination))
    return {};
  constexpr unsigned nzv = 016;
  constexpr unsigned c = 01;
  const auto [read, written] = conditionCodesOf(instruction.opcode);
  return {(read & nzv) != 0 || (written & nzv) != nzv,
          (read & c) != 0 || (after.c && (written & c) == 0)};
}

} // namespace

Emitter::Instruction *Emitter::find(Word pc) {
  const auto found = llvm::partition_point(
      instructions, [pc](const Instruction &each) { return each.pc < pc; });
  return found != instructions.end() && found->pc == pc ? &*found : nullptr;
}

void Emitter::findBlocks() {
  for (const Instruction &each : instructions)
    if (Instruction *target = each.target ? find(*each.target) : nullptr)
      target->isTarget = true;
  const Instruction *before = nullptr;
  for (Instruction &each : instructions) {
    each.beginsBlock = each.isTarget || !before || before->isTransfer() ||
                       before->nextPc != each.pc;
    each.entry = as.newLabel();
    each.body = as.newLabel();
    each.sideExit = as.newLabel();
    each.earlyExit = stops.mayStopAt(each.pc) ? as.newLabel() : each.sideExit;
    before = &each;
  }
}

void Emitter::planBackwards() {
  const Instruction *after = nullptr;
  for (Instruction &each : llvm::reverse(instructions)) {
    each.restCost = each.slot.cost + takenTime(each);
    each.restLength = 1;
    if (after && !after->beginsBlock) {
      each.restCost += after->restCost;
      each.restLength += after->restLength;
      if (!stops.mayStopAt(after->pc) && !hasConditionalWatchpoints())
        each.live = liveBefore(*after, after->live);
    }
    after = &each;
  }
}

llvm::ArrayRef<Emitter::Instruction>
Emitter::emit(llvm::ArrayRef<Decoded> code) {
  for (const Decoded &each : code)
    instructions.push_back({each});
  findBlocks();
  planBackwards();
  Cost overpaid = 0;
  for (Instruction &each : instructions) {
    now = &each;
    if (each.beginsBlock)
      payForBlock(std::exchange(overpaid, 0));
    as.bind(each.body);
    bytes = 2;
    inspect();
    if (!transfer())
      operation();
    checkWatchedAccesses();
    if (!each.fallsThrough())
      continue;
    const bool isNextHere =
        &each != &instructions.back() && (&each + 1)->pc == each.nextPc;
    overpaid = takenTime(each);
    if (overpaid != 0 && (!isNextHere || (&each + 1)->isTarget))
      as.add(budgetLeft, std::exchange(overpaid, 0));
    isNextHere ? noteLastPcFor(each.nextPc) : goTo(each.nextPc);
  }
  emitStubs();
  return instructions;
}

void Emitter::payForBlock(Cost alreadyPaid) {
  if (alreadyPaid == 0)
    as.bind(now->entry);
  as.mov(host::rax, now->restCost - alreadyPaid);
  as.sub(budgetLeft, host::rax);
  as.js(now->earlyExit);
}

/// Any instruction can be entered, as the one after an interpreted one must be.
void Emitter::emitStubs() {
  for (const std::function<void()> &code : deferred)
    code();
  const Label payBack = as.newLabel();
  as.bind(payBack);
  as.mov(lastPc, -1);
  const Label payBackEarly = as.newLabel();
  as.bind(payBackEarly);
  as.add(budgetLeft, host::rax);
  as.jmp(inSpace(&space.exitCode, 8));
  for (Instruction &each : instructions) {
    if (!as.code()->isLabelBound(each.entry)) {
      as.bind(each.entry);
      as.mov(host::rax, each.restCost);
      as.sub(budgetLeft, host::rax);
      as.jns(each.body);
    }
    const auto exit = [&](const Label &from, const Label &to) {
      as.bind(from);
      as.mov(host::rax, each.restCost);
      as.mov(nextPc, each.pc);
      as.jmp(to);
    };
    if (stops.mayStopAt(each.pc))
      exit(each.earlyExit, payBackEarly);
    exit(each.sideExit, payBack);
  }
}

Label Emitter::outOfLine(std::function<void()> code) {
  const Label label = as.newLabel();
  deferred.emplace_back([this, label, owner = now, code = std::move(code)] {
    as.bind(label);
    now = owner;
    code();
  });
  return label;
}

/// A run that stops shows which instruction came before.
void Emitter::noteLastPcFor(Word pc) {
  if (stops.mayStopAt(pc))
    as.mov(lastPc, now->pc);
}

void Emitter::goTo(Word pc) {
  if (const Instruction *target = find(pc)) {
    noteLastPcFor(pc);
    as.jmp(target->entry);
    return;
  }
  as.mov(nextPc, pc);
  as.mov(lastPc, now->pc);
  as.jmp(inSpace(&space.hostCode[pc / 2], 8));
}

void Emitter::goToNextPc() {
  host::Mem entry = inSpace(space.hostCode.data(), 8);
  entry.setIndex(nextPc.r64(), 2);
  as.mov(lastPc, now->pc);
  as.jmp(entry);
}

void Emitter::branchTo(host::CondCode condition, Word pc) {
  const Instruction *target = find(pc);
  noteLastPcFor(pc);
  as.j(condition, target ? target->entry : outOfLine([this, pc] { goTo(pc); }));
}

} // namespace fanfold::x86

// The earlier mistakes that a fault may come from. Each is a question put to
// the run's past: who wrote this code, this vector, this pointer?

#include "Report/Reporter.h"
#include "fanfold/Support/Octal.h"

namespace fanfold {
namespace {

/// The general operands of an instruction, in the order that they are used.
llvm::SmallVector<OperandCode, 2> operandCodes(Word word) {
  std::optional<Opcode> opcode = decodeOpcode(word);
  Operands form = opcode ? instructionFor(*opcode).operands : Operands::None;
  if (form == Operands::SourceDestination)
    return {OperandCode::fromBits(word >> 6), OperandCode::fromBits(word)};
  if (operandMask(form) < 077 ||
      llvm::is_contained({Operands::Branch, Operands::RegisterBackward,
                          Operands::Count, Operands::TrapCode},
                         form))
    return {};
  return {OperandCode::fromBits(word)};
}

} // namespace

/// `fault` is the trap that `culprit` caused, if it did.
void Reporter::noteCauses(const Past &past, ProgramAddress culprit,
                          const Trap *fault) {
  noteUserCall(past.frames, culprit, program, diags);
  bool isInData = program.entryAt(culprit) && !program.isCode(culprit);
  if (isInData)
    diags.note({}, "that line is data, run as if it were an instruction");
  // Old programs keep variables in their instructions, but have no line table.
  if (past.alteredCode && (isRecent(past.alteredCode->time) ||
                           program.entryAt(past.alteredCode->pc)))
    noteAlteredCode(past.alteredCode->pc.address);
  if (past.trap && hasLedAstray(*past.trap))
    noteVector(*past.trap);
  // An RTS from a handler leaves a word behind, which may do harm much later.
  const std::optional<BadReturn> &bad = past.badReturn;
  if (bad && (isRecent(bad->time) || (bad->frame.trap && bad->isRts))) {
    noteBadReturn(*bad);
    return;
  }
  if (fault && !isInData && concernsAddress(fault->cause) &&
      !notePointer(past, fault->address))
    noteRegister(past, culprit.address, fault->address);
}

/// "CLR (R0)+ at 001004 <START+4>", as that instruction was then.
std::string Reporter::storer(const Store &store) {
  Flashback flashback(run, store.by.time);
  std::string instruction = instructionAt(store.by.pc.address);
  return store.access.isDma ? "DMA, during " + instruction : instruction;
}

void Reporter::noteAlteredCode(Word address) {
  std::optional<Store> store = findLastStore(run, program, address, origin);
  if (!store)
    return;
  std::string text = "the code at " + program.describeWithLine(address) +
                     " was overwritten by " + storer(*store);
  Flashback flashback(run, store->by.time);
  Word depth = processor.reg(stackPointer) - address;
  if (depth == 2 || depth == 4)
    text += ": the stack has grown into the program";
  noteAt(store->by.pc, text);
}

void Reporter::noteBadReturn(const BadReturn &bad) {
  std::string routine = program.nameOf(bad.frame.target);
  if (bad.sp == bad.frame.sp && bad.isRts) {
    Flashback flashback(run, bad.time);
    noteAt(bad.pc, "the handler " + routine + ", for the " +
                       describeTrap(*bad.frame.trap, run) +
                       ", left by RTS, at priority " +
                       std::to_string(priorityOf(processor.psw())) +
                       "; only RTI takes the old PSW off the stack and "
                       "restores the priority");
    return;
  }
  int excess = static_cast<std::int16_t>(bad.frame.sp - bad.sp) / 2;
  if (excess == 0)
    noteAt(bad.pc, routine + " was called by JSR but returns by RTI, which "
                             "takes a word too many; use RTS");
  else
    noteAt(
        bad.pc,
        "unbalanced stack: " + routine + " returns with " +
            plural(std::abs(excess), "word") +
            (excess > 0 ? " pushed and not popped" : " popped and not pushed") +
            " (SP is " + octal(bad.sp) + ", not " + octal(bad.frame.sp) + ")");
  if (excess > 0) {
    Flashback flashback(run, bad.time);
    if (std::optional<Store> push =
            findLastStore(run, program, bad.sp, bad.frame.time))
      noteAt(push->by.pc,
             "the word that it took for its return was stored here");
  }
  noteAt(bad.frame.site, bad.frame.isInterrupt() ? "it had interrupted here"
                                                 : "it was called from here");
}

/// Whether a trap has just gone where no handler seems to begin.
bool Reporter::hasLedAstray(const TakenTrap &taken) const {
  if (!isRecent(taken.time) || program.isSystem(taken.handler))
    return false;
  Word handler = taken.handler.address;
  if (program.lines().entries.empty())
    return program.loadedWord(taken.trap.vector).value_or(handler) != handler;
  const ImageSymbol *label = program.labelBefore(taken.handler);
  return !program.isCode(taken.handler) || !label || label->value != handler;
}

void Reporter::noteVector(const TakenTrap &taken) {
  std::string text = "the " + describeTrap(taken.trap, run) +
                     " went through vector " + octal(taken.trap.vector, 1) +
                     " to " + program.describe(taken.handler);
  Flashback flashback(run, taken.time);
  if (std::optional<Store> store =
          findLastStore(run, program, taken.trap.vector, origin))
    noteAt(store->by.pc, text + ", which was put there by " + storer(*store));
  else
    noteAt(taken.trap.vector, text);
}

/// If the last instruction read a bad address from memory, says who put it
/// there. Returns whether it did read it so.
bool Reporter::notePointer(const Past &past, Word address) {
  auto read = std::ranges::find(past.reads, address, &MemoryAccess::value);
  if (read == past.reads.end() || read->isByte)
    return false;
  Flashback flashback(run, past.last->time);
  Word opcode = processor.peek(pc(), Processor::Space::Instruction).value_or(0);
  std::string holder = program.describe(read->address);
  std::optional<Store> store =
      findLastStore(run, program, read->address, origin);
  if (!store) {
    if (program.entryAt(read->address) && !program.isCode(read->address))
      noteAt(read->address, "that address comes from " + holder);
    return true;
  }
  std::vector<Frame> frames = callsUnderWay(run, program, origin);
  if (!isRts(opcode) && !isRti(opcode))
    noteAt(store->by.pc,
           "that address was stored in " + holder + " by " + storer(*store));
  else if (frames.empty() || store->by.time > frames.back().time)
    noteAt(store->by.pc, "the return address at " + holder +
                             " was overwritten by " + storer(*store));
  return true;
}

/// Says where the register that gave a bad address got its value.
void Reporter::noteRegister(const Past &past, Word culprit, Word address) {
  constexpr int longestStep = 8;
  Word word =
      processor.peek(culprit, Processor::Space::Instruction).value_or(0);
  llvm::SmallVector<OperandCode, 2> operands = operandCodes(word);
  if (isRts(word))
    operands.push_back({1, word & 7U});
  Word next = culprit + 2;
  for (OperandCode operand : operands) {
    Word index = 0;
    if (operand.hasExtraWord())
      index = processor
                  .peek(std::exchange(next, next + 2),
                        Processor::Space::Instruction)
                  .value_or(0);
    if (operand.mode == 0 || operand.reg == programCounter)
      continue;
    auto distance =
        static_cast<std::int16_t>(processor.reg(operand.reg) + index - address);
    const std::optional<Moment> &setter = past.setters[operand.reg];
    if (std::abs(distance) <= longestStep && setter) {
      noteAt(setter->pc, registerName(operand.reg) + " was last set here");
      return;
    }
  }
}

} // namespace fanfold

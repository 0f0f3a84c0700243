// Runs that end at an instruction: in a trap that nothing handles, or in memory
// that holds no code. The instruction to blame is the last one that could be
// fetched.

#include "Report/Reporter.h"
#include "fanfold/Image/Violation.h"
#include "fanfold/Support/Octal.h"

namespace fanfold {

bool concernsAddress(TrapCause cause) {
  using enum TrapCause;
  return llvm::is_contained({OddAddress, MissingMemory, PageNotResident,
                             PageLength, PageReadOnly, UnwrittenCode, RomStore},
                            cause);
}

std::string Reporter::explainReserved(Word culprit) const {
  Word word =
      processor.peek(culprit, Processor::Space::Instruction).value_or(0);
  std::optional<Opcode> opcode = decodeOpcode(word);
  if (!opcode)
    return "reserved instruction: the word " + octal(word) + " at " +
           program.describe(culprit) + " is no instruction of any PDP-11";
  Feature feature = instructionFor(*opcode).feature;
  if (hasFeature(processor.model(), feature))
    return "reserved instruction: " + instructionAt(culprit) +
           " is not allowed in this mode";
  std::string advice = adviceFor(processor.model(), feature);
  return "the " + modelName(processor.model()).str() + " lacks " +
         program.disassemble(processor, culprit).mnemonic + ", used at " +
         program.describe(culprit) + "; it is on " + modelsWith(feature) +
         (advice.empty() ? "" : ", so " + advice);
}

/// The address of a trap that concernsAddress, and what is wrong with it.
std::string Reporter::explainAddress(const Trap &trap) const {
  using enum TrapCause;
  std::string address = program.describe(trap.address);
  switch (trap.cause) {
  case OddAddress:
    return address + ", but a word's address must be even";
  case MissingMemory:
    return address + ", where " +
           (trap.address >= ioPage
                ? "no device answers"
                : "a machine of " + std::to_string(run.setup().memoryKiB) +
                      " KiB has none");
  case PageNotResident:
    return address + ", in a page that is not mapped";
  case PageLength:
    return address + ", past the end of its page";
  case PageReadOnly:
    return address + ", in a read-only page";
  case RomStore:
    return address + ", which is read-only";
  case PageAccessed:
    return address + ", in a page that is watched";
  default:
    return address + ", which was never loaded or written";
  }
}

std::string Reporter::explain(const Trap &trap, Word culprit) const {
  using enum TrapCause;
  std::string kind = describeTrap(trap, run);
  std::string what = instructionAt(culprit);
  if (trap.cause == UnwrittenCode) {
    Word next = culprit + 2 * program.disassemble(processor, culprit).length;
    return what + (next == pc() ? " runs on to " : " leads to ") +
           explainAddress(trap);
  }
  if (concernsAddress(trap.cause) || trap.cause == PageAccessed) {
    bool isFetch = trap.pc != culprit && trap.address == trap.pc;
    return kind + ": " + what + (isFetch ? " leads to " : " uses ") +
           explainAddress(trap);
  }
  switch (trap.cause) {
  case StackOverflow:
    return kind + ": " + what + " takes the stack to " + octal(trap.address) +
           ", below its limit";
  case IllegalInstruction:
    return kind + ": " + what +
           (processor.peek(culprit) == 0 ? " is allowed only in kernel mode"
                                         : " cannot jump to a register");
  case ReservedInstruction:
    return explainReserved(culprit);
  case FloatingPoint:
    return kind + " in " + what;
  case Trace:
  case Interrupt:
    return kind + " after " + what;
  case DoubleError:
    return "a trap after " + what + " could not be taken, for an error at " +
           program.describe(trap.address) + "; is the stack pointer set?";
  default:
    return what + " has no handler";
  }
}

void Reporter::fault() {
  Trap trap = processor.fault();
  Past past = recall(run, program, origin);
  if (past.trap && (!past.last || past.trap->time > past.last->time) &&
      concernsAddress(trap.cause) &&
      trap.address == past.trap->handler.address) {
    wildVector(trap, past);
    return;
  }
  if (!past.last) {
    diags.error(inFile(program.name()),
                "the program starts at " +
                    program.describe(trap.pc == pc() ? pc() : trap.address) +
                    ", where there is no instruction; check its start address");
    return;
  }
  ProgramAddress culprit = past.last->pc;
  // A fault in a monitor comes of what the program asked it to do.
  errorAt(program.isSystem(culprit) ? userSite(past.frames, culprit, program)
                                    : culprit,
          explain(trap, culprit.address));
  if (trap.vector != 0)
    diags.note({}, "this traps through vector " + octal(trap.vector, 1) +
                       ", which the program has not set");
  noteMissingMonitor(processor.peek(culprit.address).value_or(0));
  noteCauses(past, culprit, &trap);
  noteState(past, culprit);
}

/// Not even the handler's first instruction could be run. What ran before the
/// trap is not to blame, but whatever set the vector.
void Reporter::wildVector(const Trap &fault, const Past &past) {
  const TakenTrap &taken = *past.trap;
  Word vector = taken.trap.vector;
  std::string text =
      "vector " + octal(vector, 1) + " leads to " + explainAddress(fault);
  if (std::optional<Store> store =
          findLastStore(run, program, vector, origin)) {
    text += "; it was set by " + storer(*store);
    if (store->access.wasWritten)
      text += ", in place of " + program.describe(store->access.oldValue);
    errorAt(store->by.pc, text);
  } else {
    errorAt(vector, text + "; it was loaded so");
  }
  noteAt(taken.after.pc, "the vector was used for the " +
                             describeTrap(taken.trap, run) + " after " +
                             instructionAt(taken.after.pc.address));
  noteState(past, taken.handler);
}

/// Goes back to the instruction whose trap brought the supervisor in.
void Reporter::violation(const Violation &violation) {
  std::string text = "protection violation: " + violation.description().str();
  Past past = recall(run, program, origin);
  if (!past.trap) {
    errorAt(violation.pc, text + " at " + program.describe(violation.pc));
    return;
  }
  Trap trap = past.trap->trap;
  Moment moment = past.trap->after;
  Flashback flashback(run, moment.time);
  text += ", by " + instructionAt(moment.pc.address);
  if (concernsAddress(trap.cause) || trap.cause == TrapCause::StackOverflow)
    text += ", at address " + program.describe(trap.address);
  errorAt(moment.pc, text);
  past = recall(run, program, origin);
  past.last = moment;
  past.reads.clear();
  noteCauses(past, moment.pc, &trap);
  noteState(past, moment.pc);
}

} // namespace fanfold

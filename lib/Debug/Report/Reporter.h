// A report opens with the instruction to blame. Then come the earlier mistakes
// that are likely to have led there, and the machine's state.
#pragma once

#include "Engine/History.h"
#include "fanfold/Debug/Describe.h"
#include "fanfold/Debug/Report.h"
#include "fanfold/ISA/Instruction.h"

namespace fanfold {

struct Halt;
struct Violation;

/// Whether Trap::address is one that could not be used.
bool concernsAddress(TrapCause cause);

/// Says why any of an RT-11 program's files could not be had.
void remarkOnFiles(const Run &run, Diagnostics &diags);
/// Reports each way in which an RT-11 program has failed that the end of its
/// run does not show, and returns whether there was any.
bool reportFailedJob(const Run &run, Event ending, Diagnostics &diags);

class Reporter {
public:
  Reporter(Run &run, const Program &program, Diagnostics &diags);

  /// Takes a halt, a fault, a stall or the limit.
  Outcome report(Event ending);
  void interrupted();

private:
  /// A mistake is taken for the cause of a fault this many instructions later.
  static constexpr std::uint64_t blameSpan = 1000;

  // Report.cpp
  Word pc() const { return processor.reg(programCounter); }
  bool isRecent(std::uint64_t time) const {
    return run.now() - time <= blameSpan;
  }
  std::string instructionAt(Word address) const;
  void errorAt(ProgramAddress place, const llvm::Twine &message);
  void noteAt(ProgramAddress place, const llvm::Twine &message);
  void noteState(const Past &past, ProgramAddress culprit);

  // Faults.cpp
  void fault();
  std::string explain(const Trap &trap, Word culprit) const;
  std::string explainAddress(const Trap &trap) const;
  std::string explainReserved(Word culprit) const;
  void wildVector(const Trap &fault, const Past &past);
  void violation(const Violation &violation);

  // Halts.cpp
  Outcome halt();
  std::string explainStrayHalt(Word at);
  Outcome failAtHalt(const Halt &halt, const llvm::Twine &message);
  bool reportMistakenHalt();
  Outcome exited(const Halt &halt);

  // Causes.cpp
  void noteCauses(const Past &past, ProgramAddress culprit,
                  const Trap *fault = nullptr);
  std::string storer(const Store &store);
  void noteAlteredCode(Word address);
  void noteBadReturn(const BadReturn &bad);
  bool hasLedAstray(const TakenTrap &taken) const;
  void noteVector(const TakenTrap &taken);
  bool notePointer(const Past &past, Word address);
  void noteRegister(const Past &past, Word culprit, Word address);

  // Requests.cpp
  /// Gives nothing unless the RT-11 file service has failed.
  std::optional<Outcome> failedService();
  void failedRequest(const Rt11Result::Failure &failure);
  void noteMissingMonitor(Word instruction);

  // Hangs.cpp
  Outcome stuck();
  void limit();
  Location locateWait(ProgramAddress place);
  void notePriority(const Past &past);
  void noteDisabledInterrupts(const Past &past);

  Run &run;
  const Processor &processor;
  const Program &program;
  Diagnostics &diags;
  std::uint64_t origin;
};

} // namespace fanfold

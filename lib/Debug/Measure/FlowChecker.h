// The part of --check that needs only the steps of a run. It follows the calls,
// and finds a return into an overlay that has gone. It also follows *doubts*:
// a register is in doubt if it was never set, or if an interrupt handler has
// changed it. A doubt goes onto the stack and back with its register, and draws
// a warning when the value is used.
#pragma once

#include "Findings.h"
#include "RegisterEffects.h"
#include "fanfold/ISA/Instruction.h"

namespace fanfold {

class FlowChecker : public CallStack {
public:
  FlowChecker(const Processor &processor, const Program &program,
              Findings &findings, unsigned setRegisters);

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override;
  void onTrap(const Trap &trap, Word returnAddress) override;

  /// The monitor is reading something into an overlay region.
  void noteLoad(unsigned region);

private:
  static constexpr unsigned registerCount = stackPointer;

  struct Doubt {
    enum class Kind : std::uint8_t { None, Unset, Clobbered };
    Kind kind = Kind::None;
    /// The handler worked from the old value, as it would on a shared count.
    bool wasUpdated = false;
    Culprit writer{};
  };
  using Doubts = std::array<Doubt, registerCount>;

  struct SavedDoubt {
    Word address = 0;
    Doubt doubt;
  };

  /// An interrupt, or a request to a monitor, that has yet to return.
  struct Handler {
    bool isInterrupt = false;
    Word returnAddress = 0;
    Word sp = 0;
    Word psw = 0;
    std::array<Word, registerCount> values{};
    Doubts before{};
    Doubts changes{}; ///< What each register's doubt is, if it is not restored.
  };

  void examine(const Step &step, std::uint64_t time);
  void followRegisters(const Step &step, const RegisterEffects &effects);
  void checkUse(const Step &step, const RegisterEffects &effects, unsigned reg);
  void noteWrite(const Step &step, const RegisterEffects &effects,
                 unsigned reg);
  void followStack(const Step &step, const RegisterEffects &effects);
  Doubt doubtAfter(const Handler &handler, unsigned reg) const;
  void returnFromHandler(const Step &step);
  void dropHandlersBelow(Word sp, unsigned mode);
  void checkOverlay(const Step &step);
  bool isInInterrupt() const {
    return !handlers.empty() && handlers.back().isInterrupt;
  }
  void findWatched();

  Findings &findings;
  /// The registers that are unset when the user's first instruction comes.
  std::optional<unsigned> unsetAtStart;
  Doubts doubts{};
  std::vector<SavedDoubt> saved; ///< The top of the stack comes last.
  std::vector<Handler> handlers;
  /// The user's call that last had something read into each overlay region.
  std::map<unsigned, ProgramAddress> loaders;

  /// A step is examined only if its opcode's entry here shares a bit with
  /// `watched`. The bits stand for the registers that it touches.
  std::vector<std::uint8_t> touchedBy;
  std::vector<RegisterEffects> effectsOf;
  unsigned watched = 0;
};

} // namespace fanfold

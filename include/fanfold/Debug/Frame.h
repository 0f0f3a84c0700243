// A call, trap or interrupt that has yet to return.
#pragma once

#include "fanfold/Debug/Program.h"
#include "fanfold/Sim/Trap.h"

namespace fanfold {

struct Frame {
  /// The JSR, or the instruction that a trap came after.
  ProgramAddress site{};
  ProgramAddress target{}; ///< The routine that was entered.
  Word sp = 0;             ///< The SP just after the linkage was pushed.
  Word mode = 0;           ///< The processor mode whose stack that is.
  std::optional<Trap> trap{};
  /// The frame was read off the stack, where data can look like a return
  /// address.
  bool isGuess = false;
  std::uint64_t time = 0;

  bool isInterrupt() const {
    return trap && trap->cause == TrapCause::Interrupt;
  }
};

/// `pc`, or if that is not in the user's own code, the call that led there.
ProgramAddress userSite(llvm::ArrayRef<Frame> frames, ProgramAddress pc,
                        const Program &program);

/// The lines of a backtrace from `pc` outwards, with recursion folded. `frames`
/// has the outermost first.
std::vector<std::string> describeCalls(llvm::ArrayRef<Frame> frames,
                                       ProgramAddress pc,
                                       const Program &program);

} // namespace fanfold

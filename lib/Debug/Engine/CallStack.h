// Follows calls, traps and returns. MACRO-11 has no frame layout to walk, so a
// frame is remembered with the place of its linkage on the stack, and ends when
// a return or a new call finds the stack pointer above that place.
#pragma once

#include "fanfold/Debug/Frame.h"
#include "fanfold/Sim/Processor.h"

namespace fanfold {

/// A return that did not match its call: it found the stack otherwise than the
/// call had left it, or it was an RTS from a trap or an RTI from a JSR.
struct BadReturn {
  Frame frame;
  ProgramAddress pc;
  Word sp = 0; ///< Before the return.
  bool isRts = true;
  std::uint64_t time = 0;
};

constexpr bool isJsr(Word opcode) { return (opcode & 0177000) == 0004000; }
constexpr bool isRts(Word opcode) { return (opcode & 0177770) == 0000200; }
/// RTI or RTT.
constexpr bool isRti(Word opcode) { return (opcode & 0177773) == 0000002; }
constexpr bool isMark(Word opcode) { return (opcode & 0177700) == 0006400; }

class CallStack : public Observer {
public:
  CallStack(const Processor &processor, const Program &program,
            Detail detail = Detail::Selected)
      : Observer(detail), processor(processor), program(program) {}

  /// Starts from the calls that the words now on the stack suggest.
  void guessFrames();

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override;
  void onTrap(const Trap &trap, Word returnAddress) override;

  /// Drops the frames that were abandoned by resetting the stack pointer.
  void dropAbandoned();

  std::vector<Frame> frames; ///< Outermost first.
  std::optional<BadReturn> badReturn;

protected:
  static constexpr bool callsOrReturns(Word opcode) {
    return opcode < 010000 &&
           (isJsr(opcode) || isRts(opcode) || isRti(opcode) || isMark(opcode));
  }
  /// Takes in a step that callsOrReturns.
  void follow(const Step &step, std::uint64_t time);
  /// These two are called while the frame is the last of `frames`.
  virtual void onEnter() {}
  virtual void onLeave() {}
  void leave();

  const Processor &processor;
  const Program &program;

private:
  Word mode() const { return processor.psw() >> 14; }
  void enter(const Frame &frame);
  void unwindTo(std::uint32_t sp, Word mode);
  void checkReturn(const Step &step, std::uint64_t time);
};

/// Adds a note at the userSite, unless that is `pc` itself.
void noteUserCall(llvm::ArrayRef<Frame> frames, ProgramAddress pc,
                  const Program &program, Diagnostics &diags);

} // namespace fanfold

// Tells when a program is only waiting for a key, which would swamp a profile.
// A *turn* is the run of instructions between two looks at the keyboard that
// find no key. A short turn that brings the program back to where it was is a
// wait, and so is whatever follows the same path from the next such look.
#pragma once

#include "fanfold/ISA/Instruction.h"
#include "fanfold/Sim/Processor.h"

namespace fanfold {

class KeyWait {
public:
  static constexpr Word keyboardStatus = 0177560;

  /// The instruction that is running has found no key.
  void noteVainLook(const Processor &processor) {
    Registers now;
    for (unsigned reg = 0; reg < now.size(); ++reg)
      now[reg] = processor.reg(reg);
    // A very short loop may count as it waits, to seed random numbers.
    const bool isBack =
        now == atLook || (turn.size() <= shortTurn &&
                          now[programCounter] == atLook[programCounter]);
    // A turn that comes twice running has had no interrupt in it.
    if (isRecording && isBack && turn == lastTurn)
      path = turn;
    along = isBack ? 0 : path.size();
    atLook = now;
    std::swap(turn, lastTurn);
    turn.clear();
    isRecording = true;
  }

  /// Unless this is true, no step is part of a wait and none need be offered.
  bool wantsSteps() const { return isRecording; }

  /// Returns whether the next instruction of the run is part of a wait.
  bool takes(Word pc) {
    turn.push_back(pc);
    isRecording = turn.size() <= longestTurn;
    const bool isOnPath = along < path.size() && path[along] == pc;
    along += isOnPath;
    return isOnPath;
  }

private:
  using Registers = std::array<Word, programCounter + 1>;
  static constexpr std::size_t shortTurn = 8;
  static constexpr std::size_t longestTurn = 200;

  Registers atLook{};
  std::vector<Word> turn; ///< The addresses run since the last look.
  std::vector<Word> lastTurn;
  std::vector<Word> path; ///< The last turn that was a wait.
  std::size_t along = 0;  ///< How much of `path` this turn has followed.
  bool isRecording = false;
};

} // namespace fanfold

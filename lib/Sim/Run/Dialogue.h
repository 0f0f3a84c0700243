// Types set texts in answer to set prompts, and watches for the text that ends
// the run. It is part of the machine, with a timer, so a replay needs no log.
#pragma once

#include "Devices/Keyboard.h"
#include "fanfold/Sim/Setup.h"

namespace fanfold {

class Dialogue {
public:
  Dialogue(Bus &bus, Keyboard &keyboard, const Setup &setup);

  /// Answers any empty prompts that come first.
  void begin() { takeMatches(); }
  void hear(char printed);

  bool isTyping() const { return state.typed < state.keys.size(); }
  /// Whether every answer has been typed.
  bool isOver() const {
    return state.answered == setup.dialogue.size() && !isTyping();
  }
  llvm::StringRef awaitedText() const;
  llvm::StringRef untypedText() const;

  struct State {
    std::size_t answered = 0;
    std::string heard; ///< The end of what was printed since the last match.
    std::string keys;
    std::size_t typed = 0;
    bool hasHeardUntil = false;
  } state;

private:
  void takeMatches();
  void type();

  Bus &bus;
  Keyboard &keyboard;
  const Setup &setup;
  Bus::Timer timer;
};

} // namespace fanfold

#include "Dialogue.h"

#include "Observation.h"

namespace fanfold {

Dialogue::Dialogue(Bus &bus, Keyboard &keyboard, const Setup &setup)
    : bus(bus), keyboard(keyboard), setup(setup),
      timer(bus.addTimer([this] { type(); })) {}

llvm::StringRef Dialogue::awaitedText() const {
  if (state.answered < setup.dialogue.size())
    return setup.dialogue[state.answered].expect;
  return state.hasHeardUntil ? llvm::StringRef() : setup.until;
}

llvm::StringRef Dialogue::untypedText() const {
  std::size_t keysBefore = 0;
  for (const Exchange &exchange : setup.dialogue) {
    if (keysBefore >= state.typed && !exchange.send.empty())
      return exchange.send;
    keysBefore += exchange.send.size();
  }
  return {};
}

void Dialogue::hear(char printed) {
  state.heard += printed;
  if (state.heard.size() > awaitedText().size())
    state.heard.erase(0, 1);
  takeMatches();
  // The last answer's own echo does not count, unless it ends the text.
  if (isOver() && !setup.until.empty() && state.heard == setup.until) {
    state.hasHeardUntil = true;
    bus.requestStop();
  }
}

void Dialogue::takeMatches() {
  while (state.answered < setup.dialogue.size() &&
         state.heard == awaitedText()) {
    state.keys += setup.dialogue[state.answered++].send;
    state.heard.clear();
  }
  if (isTyping() && !bus.isScheduled(timer))
    bus.schedule(timer, keyTime);
}

void Dialogue::type() {
  keyboard.receive(static_cast<Byte>(state.keys[state.typed++]));
  if (isTyping())
    bus.schedule(timer, keyTime);
}

} // namespace fanfold

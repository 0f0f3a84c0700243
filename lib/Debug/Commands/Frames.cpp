// The commands that show the calls under way, and select one of them.

#include "Commands/DebugSession.h"
#include "fanfold/Support/Octal.h"

namespace fanfold {
namespace {

void showLinkage(DebugSession &session, const Frame &frame) {
  if (frame.isGuess) {
    session.out << "Its return address seems to be at " << octal(frame.sp)
                << ", going by the stack.\n";
    return;
  }
  session.out << (frame.trap ? "It trapped to " : "It called ")
              << session.program.nameOf(frame.target) << " with";
  const Registers values = session.engine.registersAt(frame.time);
  for (unsigned number = 0; number < stackPointer; ++number)
    session.out << ' ' << registerName(number) << '=' << octal(values[number]);
  session.out << "; the linkage is at " << octal(frame.sp) << ".\n";
}

void selectFrame(DebugSession &session, std::int64_t depth) {
  const auto [pc, frames] = session.engine.backtrace();
  if (depth < 0 || depth > std::ssize(frames))
    throw DebugError("there is no such frame; the outermost is #" +
                     llvm::Twine(frames.size()) + ", and the innermost #0");
  const Frame *frame = depth == 0 ? nullptr : &frames[frames.size() - depth];
  session.frameDepth = depth;
  session.frameSite = frame ? frame->site : pc;
  session.nextListed = {};
  const Program &program = session.program;
  session.out << '#' << depth << "  "
              << program.describeWithLine(session.frameSite) << '\n';
  if (SourceLine source = program.userLine(session.frameSite);
      source && !program.hasChanged(source.file))
    printSourceLine(session, source);
  if (frame)
    showLinkage(session, *frame);
}

std::int64_t parseLevels(llvm::StringRef text) {
  return text.empty() ? 1 : parseCount(text, 1);
}

} // namespace

void backtraceCommand(DebugSession &session, llvm::StringRef /*text*/) {
  auto [pc, frames] = session.engine.backtrace();
  for (const std::string &line : describeCalls(frames, pc, session.program))
    session.out << line << '\n';
}

void frameCommand(DebugSession &session, llvm::StringRef text) {
  selectFrame(session, text.empty() ? session.frameDepth : parseCount(text, 0));
}

void upCommand(DebugSession &session, llvm::StringRef text) {
  selectFrame(session, session.frameDepth + parseLevels(text));
}

void downCommand(DebugSession &session, llvm::StringRef text) {
  selectFrame(session, session.frameDepth - parseLevels(text));
}

} // namespace fanfold

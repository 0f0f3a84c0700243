// The commands that move through time, and what they say when they stop.

#include "Commands/DebugSession.h"

namespace fanfold {
namespace {

using Kind = DebugEvent::Kind;

void announceReturn(DebugSession &session, const CallReturn &call) {
  const Registers after = readRegisters(session.processor);
  session.out << session.program.nameOf(call.routine) << " has returned.\n";
  for (unsigned number = 0; number < programCounter; ++number)
    if (after[number] != call.before[number])
      session.out << registerName(number) << " = "
                  << describeValue(session.program, after[number]) << '\n';
  session.out << "PSW = " << describePsw(after[pswRegister]) << '\n';
}

void announceHit(DebugSession &session, const DebugEvent &event) {
  const StopPoint &point = *event.point;
  session.out << nameOf(point);
  if (std::holds_alternative<StopPoint::Code>(point.target)) {
    session.out << ", ";
    return;
  }
  session.out << ": "
              << describeHit(point, event.hit, session.program,
                             session.engine.run());
  bool isBackward = session.movement.direction == Direction::Backward;
  if (std::holds_alternative<StopPoint::Handler>(point.target))
    session.out << ", after "
                << session.program.describeWithLine(event.hit.trap.pc);
  else if (event.hit.isDma)
    session.out << (isBackward ? ", by DMA that is about to happen:"
                               : ", by DMA");
  else if (isBackward)
    session.out << ", by the instruction about to run:";
  else
    session.out << ", by " << session.program.describeWithLine(event.cause);
  session.out << '\n';
}

void announceEnding(DebugSession &session) {
  Event event = session.engine.ending()->event;
  if (event == Event::Halted && session.program.isSystem(session.pc() - 2))
    session.out << "The program has ended.\n";
  else if (event == Event::Halted)
    session.out << "The program halted at "
                << session.program.describeWithLine(session.pc() - 2) << '\n';
  else if (event == Event::Matched)
    session.out << "The --until text has been printed.\n";
  session.hasQuit = event == Event::OutputClosed;
}

void announce(DebugSession &session, const DebugEvent &event) {
  session.console.finishLine();
  session.out.flush();
  for (const Diagnostic &diagnostic : event.report)
    session.diags.report(diagnostic);
  switch (event.kind) {
  case Kind::Arrived:
    if (event.returned)
      return announceReturn(session, *event.returned);
    break;
  case Kind::Hit:
    announceHit(session, event);
    break;
  case Kind::Interrupted:
    session.out << "Interrupted at ";
    break;
  case Kind::Started:
    session.out << "The program starts at ";
    break;
  case Kind::AtOrigin:
    session.out << "No earlier history: this is the start.\n";
    break;
  case Kind::Ended:
    announceEnding(session);
    return;
  case Kind::StillEnded:
    session.out << "The program can go no further; go back with reverse-step "
                   "or reverse-continue, or change it with set.\n";
    return;
  }
  Motion motion = session.movement.motion;
  showPosition(session,
               event.kind != Kind::Hit && (motion == Motion::StepInstruction ||
                                           motion == Motion::NextInstruction));
}

} // namespace

void startMotion(DebugSession &session, llvm::StringRef text, Motion motion,
                 Direction direction) {
  unsigned count = text.empty() ? 1 : parseCount(text, 1);
  if (motion == Motion::Finish)
    count = session.frameDepth + 1;
  bool isCountOfStops = motion == Motion::Continue;
  session.engine.start(motion, direction, isCountOfStops ? 1 : count);
  session.movement = {motion, direction, isCountOfStops ? count : 1};
}

void runCommand(DebugSession &session, llvm::StringRef /*text*/) {
  session.engine.rewind();
  session.engine.startFromHere();
  session.movement = {};
}

void callCommand(DebugSession &session, llvm::StringRef text) {
  const CallText parts(text);
  Call call{parseAddress(session, parts.routine), parts.link};
  for (llvm::StringRef argument : parts.arguments)
    call.arguments.push_back(session.evaluate(argument));
  session.engine.call(call);
  session.engine.startFromHere();
  session.movement = {};
}

void advanceCommand(DebugSession &session, llvm::StringRef text) {
  if (text.empty())
    throw DebugError("expected the place to run to");
  temporaryBreakCommand(session, text);
  session.engine.start(Motion::Continue);
  session.movement = {.breakpoint = session.engine.stopPoints().back().number};
}

void endMotion(DebugSession &session, const DebugEvent &event) {
  DebugSession::Movement &movement = session.movement;
  session.frameDepth = 0;
  std::deque<DebugSession::Line> &pending = session.pending;
  pending.clear();
  if (event.kind == Kind::Hit && movement.stopsLeft == 1)
    pending = session.attached[event.hit.number];
  if (!pending.empty() && pending.front().text == "silent")
    pending.pop_front();
  else
    announce(session, event);
  session.engine.remove(movement.breakpoint);
  bool canGoOn = event.kind == Kind::Hit || event.kind == Kind::Started;
  if (canGoOn && --movement.stopsLeft != 0)
    session.engine.start(movement.motion, movement.direction);
}

} // namespace fanfold

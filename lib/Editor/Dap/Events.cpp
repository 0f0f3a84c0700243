// The engine's events, and whatever has been printed, become the protocol's.

#include "Server.h"

#include "fanfold/Debug/Describe.h"

namespace fanfold {

using namespace dap;

void DebugAdapter::Server::send(llvm::StringRef type, Object message) {
  message["type"] = type;
  message["seq"] = ++sequence;
  host.send(std::move(message));
}

void DebugAdapter::Server::emitOutput(llvm::StringRef category, Output &output,
                                      Object place) {
  std::string text = output.take();
  if (text.empty())
    return;
  place["category"] = category;
  place["output"] = toUtf8(text);
  events.push_back(Object{{"event", "output"}, {"body", std::move(place)}});
}

/// Whatever has been printed comes before it.
void DebugAdapter::Server::emit(llvm::StringRef event, Object body) {
  if (target) {
    if (std::string text =
            conventions.hasTerminal ? target->console.printed.take() : "";
        !text.empty())
      events.push_back(
          Object{{"event", "print"}, {"body", Object{{"text", toUtf8(text)}}}});
    emitOutput("stdout", target->console.printed);
    emitOutput("stderr", target->messages);
    emitOutput("console", target->reports);
  }
  if (!event.empty())
    events.push_back(Object{{"event", event}, {"body", std::move(body)}});
}

void DebugAdapter::Server::flush() {
  emit("");
  for (Object &event : std::exchange(events, {}))
    send("event", std::move(event));
}

void DebugAdapter::Server::stop(llvm::StringRef reason, Object details) {
  details["reason"] = reason;
  details["threadId"] = threadId;
  details["allThreadsStopped"] = true;
  emit("stopped", std::move(details));
}

/// The output leads to the first place in the report.
std::string
DebugAdapter::Server::showReport(const std::vector<Diagnostic> &report) {
  if (report.empty())
    return "";
  target->console.finishLine();
  emit("");
  std::string text = target->show(report);
  Object place;
  target->addPosition(place, report.front().at);
  emitOutput("stderr", target->messages, std::move(place));
  return text;
}

void DebugAdapter::Server::announce(const DebugEvent &event) {
  using enum DebugEvent::Kind;
  std::string report = showReport(event.report);
  switch (event.kind) {
  case Arrived:
    stop("step");
    break;
  case Hit:
    announceHit(event);
    break;
  case Interrupted:
    stop("pause");
    break;
  case Started:
    target->engine().startFromHere();
    break;
  case AtOrigin:
    stop("entry", Object{{"description", "No earlier history"}});
    break;
  case Ended:
    announceEnding(event, report);
    break;
  case StillEnded:
    finish();
    break;
  }
}

void DebugAdapter::Server::announceHit(const DebugEvent &event) {
  constexpr std::array reasons{"breakpoint", "function breakpoint",
                               "data breakpoint", "instruction breakpoint",
                               "exception"};
  auto [id, kind] = breakpoints.identify(event.hit.number);
  const Program &program = target->program();
  std::string text =
      describeHit(*event.point, event.hit, program, target->engine().run());
  if (kind == Breakpoints::Kind::Data)
    text += ", by " +
            (event.hit.isDma ? "DMA" : program.describeWithLine(event.cause));
  if (kind == Breakpoints::Kind::Exception)
    exception = Object{
        {"exceptionId", describeTrap(event.hit.trap, target->engine().run())},
        {"description", text},
        {"breakMode", "always"}};
  Object details{{"hitBreakpointIds", {id}}};
  if (!text.empty()) {
    details["text"] = toUtf8(text);
    target->console.finishLine();
    target->reports << text << '\n';
  }
  stop(reasons[static_cast<std::size_t>(kind)], std::move(details));
}

/// After a fault the session goes on, so that one can look, and step back.
void DebugAdapter::Server::announceEnding(const DebugEvent &event,
                                          const std::string &report) {
  if (!isDebugging || event.report.empty() ||
      target->engine().ending()->outcome == Outcome::Success) {
    finish();
    return;
  }
  std::string message = toUtf8(event.report.front().message);
  exception = Object{{"exceptionId", "fault"},
                     {"description", message},
                     {"breakMode", "unhandled"},
                     {"details", Object{{"message", message},
                                        {"stackTrace", toUtf8(report)}}}};
  stop("exception", Object{{"description", "Fault"}, {"text", message}});
}

void DebugAdapter::Server::finish() {
  if (!target || std::exchange(hasFinished, true))
    return;
  int status = target->finish();
  emit("exited", Object{{"exitCode", status}});
  emit("terminated");
}

} // namespace fanfold

// The life of a debug session: requests are looked up in one table. The program
// runs once it has been launched and the editor has sent its breakpoints, in
// whichever order.

#include "fanfold/Editor/DebugAdapter.h"

#include "Server.h"
#include "Views.h"
#include "fanfold/Debug/Commands.h"

namespace fanfold {

using namespace dap;
using namespace std::chrono_literals;

const std::map<llvm::StringRef, DebugAdapter::Server::Handler> &
DebugAdapter::Server::handlers() {
  using enum Breakpoints::Kind;
  using enum Direction;
  auto setting = [](Breakpoints::Kind kind) {
    return [=](Server &s, Arguments a) { return s.setBreakpoints(kind, a); };
  };
  auto moving = [](Motion motion, Direction direction) {
    return [=](Server &s, Arguments a) { return s.move(motion, direction, a); };
  };
  auto viewing = [](Object (*view)(Target &, Arguments)) {
    return [=](Server &s, Arguments a) { return view(s.launched(), a); };
  };
  auto ofVariables = [](auto method) {
    return [=](Server &s, Arguments a) { return (s.variables().*method)(a); };
  };
  auto changing = [](Handler change) {
    return [change = std::move(change)](Server &s, Arguments a) {
      Object answer = change(s, a);
      if (s.wantsInvalidated)
        s.emit("invalidated", Object{{"areas", {"stacks", "variables"}}});
      return answer;
    };
  };
  static const std::map<llvm::StringRef, Handler> table{
      {"initialize", &Server::initialize},
      {"launch", &Server::launch},
      {"restart", &Server::restart},
      {"configurationDone", &Server::configurationDone},
      {"terminate", &Server::terminate},
      {"disconnect",
       [](Server &s, Arguments) {
         s.finish();
         s.hasDisconnected = true;
         return Object();
       }},
      {"setBreakpoints", setting(Line)},
      {"setFunctionBreakpoints", setting(Function)},
      {"setDataBreakpoints", setting(Data)},
      {"setInstructionBreakpoints", setting(Instruction)},
      {"setExceptionBreakpoints", setting(Exception)},
      {"continue", moving(Motion::Continue, Forward)},
      {"next", moving(Motion::Next, Forward)},
      {"stepIn", moving(Motion::Step, Forward)},
      {"stepOut", moving(Motion::Finish, Forward)},
      {"stepBack", moving(Motion::Next, Backward)},
      {"reverseContinue", moving(Motion::Continue, Backward)},
      {"pause", &Server::pause},
      {"threads",
       [](Server &, Arguments) {
         return Object{
             {"threads", Array{Object{{"id", threadId}, {"name", "PDP-11"}}}}};
       }},
      {"stackTrace", viewing(stackTrace)},
      {"readMemory", viewing(readMemory)},
      {"writeMemory", changing(viewing(writeMemory))},
      {"disassemble", viewing(dap::disassemble)},
      {"scopes", [](Server &s, Arguments) { return s.variables().scopes(); }},
      {"variables", ofVariables(&Variables::variables)},
      {"setVariable", changing(ofVariables(&Variables::setVariable))},
      {"setExpression", changing(ofVariables(&Variables::setExpression))},
      {"dataBreakpointInfo", ofVariables(&Variables::dataBreakpointInfo)},
      {"evaluate", &Server::evaluate},
      {"exceptionInfo", &Server::exceptionInfo},
      {"input", [](Server &s, Arguments a) {
         s.launched().type(requiredText(a, "text"));
         return Object();
       }}};
  return table;
}

void DebugAdapter::Server::receive(const Object &request) {
  llvm::StringRef command = optionalText(request, "command");
  Object response{{"request_seq", request.getInteger("seq").value_or(0)},
                  {"command", command.str()},
                  {"success", true}};
  try {
    auto handler = handlers().find(command);
    if (handler == handlers().end())
      throw DebugError("Fanfold has no request '" + command + "'");
    const Object *arguments = request.getObject("arguments");
    response["body"] =
        handler->second(*this, arguments ? *arguments : Object());
  } catch (const DebugError &error) {
    response["success"] = false;
    response["message"] = toUtf8(error.what());
    response["body"] = Object();
  }
  // An editor that hears of a failed launch listens no more.
  if (!target)
    flush();
  send("response", std::move(response));
  flush();
}

Target &DebugAdapter::Server::launched() {
  if (!target || hasFinished)
    throw DebugError(target ? "the program has ended"
                            : "no program has been launched");
  return *target;
}

Variables &DebugAdapter::Server::variables() {
  Target &running = launched();
  return tree ? *tree : tree.emplace(running);
}

Object DebugAdapter::Server::initialize(Arguments arguments) {
  conventions = {arguments.getBoolean("linesStartAt1").value_or(true),
                 arguments.getBoolean("columnsStartAt1").value_or(true),
                 optionalText(arguments, "pathFormat") == "uri"};
  wantsInvalidated =
      arguments.getBoolean("supportsInvalidatedEvent").value_or(false);
  if (configuration == Configuration::Unasked)
    configuration = Configuration::ToBeAsked;
  Object capabilities{
      {"exceptionBreakpointFilters", Breakpoints::exceptionFilters()}};
  for (llvm::StringRef feature : {"ConfigurationDoneRequest",
                                  "FunctionBreakpoints",
                                  "ConditionalBreakpoints",
                                  "DataBreakpoints",
                                  "DataBreakpointBytes",
                                  "InstructionBreakpoints",
                                  "StepBack",
                                  "SteppingGranularity",
                                  "SetVariable",
                                  "SetExpression",
                                  "EvaluateForHovers",
                                  "ValueFormattingOptions",
                                  "ReadMemoryRequest",
                                  "WriteMemoryRequest",
                                  "DisassembleRequest",
                                  "ExceptionInfoRequest",
                                  "ExceptionFilterOptions",
                                  "DelayedStackTraceLoading",
                                  "TerminateRequest",
                                  "RestartRequest",
                                  "LogPoints",
                                  "HitConditionalBreakpoints"})
    capabilities["supports" + feature.str()] = true;
  return capabilities;
}

/// Breakpoints can be checked only once there is a program, so it is better to
/// ask for them after the launch. But some editors launch only when asked.
void DebugAdapter::Server::askForConfiguration() {
  if (configuration != Configuration::ToBeAsked)
    return;
  configuration = Configuration::Asked;
  emit("initialized");
}

Object DebugAdapter::Server::launch(Arguments arguments) {
  if (target)
    throw DebugError("a program has been launched already");
  LaunchRequest request{textList(arguments, "inputs"),
                        textList(arguments, "args"),
                        optionalText(arguments, "cwd").str(),
                        textList(arguments, "defaultProgram")};
  if (request.defaultProgram.empty())
    request.defaultProgram = {"."};
  isDebugging = !arguments.getBoolean("noDebug").value_or(false);
  stopsOnEntry =
      isDebugging && arguments.getBoolean("stopOnEntry").value_or(false);
  conventions.hasTerminal = arguments.getBoolean("terminal").value_or(false);
  target = std::make_unique<Target>(host, conventions);
  launchArguments = arguments;
  try {
    target->launch(request);
  } catch (const DebugError &) {
    emit("");
    target.reset();
    throw;
  }
  if (isDebugging)
    for (llvm::json::Value &breakpoint : breakpoints.setAll(*target))
      emit("breakpoint", Object{{"reason", "changed"},
                                {"breakpoint", std::move(breakpoint)}});
  askForConfiguration();
  startIfReady();
  return {};
}

/// Builds again, as the sources may have been changed.
Object DebugAdapter::Server::restart(Arguments arguments) {
  const Object *latest = arguments.getObject("arguments");
  if (!latest && !target && launchArguments.empty())
    throw DebugError("no program has been launched");
  if (target && !hasFinished)
    target->finish();
  emit("");
  tree.reset();
  target.reset();
  exception.reset();
  hasFinished = false;
  launch(Object(latest ? *latest : launchArguments));
  if (!stopsOnEntry)
    emit("continued",
         Object{{"threadId", threadId}, {"allThreadsContinued", true}});
  return {};
}

Object DebugAdapter::Server::configurationDone(Arguments /*arguments*/) {
  if (std::exchange(configuration, Configuration::Done) != Configuration::Done)
    startIfReady();
  return {};
}

void DebugAdapter::Server::startIfReady() {
  if (!target || hasFinished || configuration != Configuration::Done)
    return;
  if (stopsOnEntry)
    stop("entry");
  else
    target->engine().startFromHere();
}

Object DebugAdapter::Server::setBreakpoints(Breakpoints::Kind kind,
                                            Arguments arguments) {
  bool isFilters = kind == Breakpoints::Kind::Exception;
  std::vector<Object> requests;
  for (const std::string &filter : textList(arguments, "filters"))
    requests.push_back(Object{{"filterId", filter}});
  llvm::append_range(
      requests,
      objectList(arguments, isFilters ? "filterOptions" : "breakpoints"));
  const Object *source = arguments.getObject("source");
  Target *live = isDebugging && !hasFinished ? target.get() : nullptr;
  return Object{{"breakpoints",
                 breakpoints.replace(
                     live, kind, source ? optionalText(*source, "path") : "",
                     std::move(requests))}};
}

Object DebugAdapter::Server::move(Motion motion, Direction direction,
                                  Arguments arguments) {
  if (optionalText(arguments, "granularity") == "instruction") {
    if (motion == Motion::Step || direction == Direction::Backward)
      motion = motion == Motion::Continue ? motion : Motion::StepInstruction;
    else if (motion == Motion::Next)
      motion = Motion::NextInstruction;
  }
  launched();
  if (isDebugging)
    breakpoints.prepareFor(direction, *target);
  if (direction == Direction::Backward &&
      std::exchange(target->console.wasTypedOn, false))
    target->reports << "Going forward will replay what you typed. To answer "
                       "otherwise, type first.\n";
  target->engine().start(motion, direction);
  exception.reset();
  return Object{{"allThreadsContinued", true}};
}

Object DebugAdapter::Server::pause(Arguments /*arguments*/) {
  if (launched().engine().isMoving())
    announce(target->engine().interrupt());
  return {};
}

Object DebugAdapter::Server::terminate(Arguments /*arguments*/) {
  if (!target)
    emit("terminated");
  finish();
  return {};
}

/// In the debug console, a line is for the program while that runs, or if it
/// starts with '>'. Otherwise it is an expression, or else a command.
Object DebugAdapter::Server::evaluate(Arguments arguments) {
  llvm::StringRef text = requiredText(arguments, "expression");
  bool isTyped = optionalText(arguments, "context") == "repl";
  if (isTyped && (launched().engine().isMoving() || text.consume_front(">"))) {
    target->type(text.str() + (text.ends_with("\n") ? "" : "\n"));
    return Object{{"result", ""}, {"variablesReference", 0}};
  }
  try {
    return variables().evaluate(text.trim(), arguments);
  } catch (const DebugError &) {
    if (!isTyped || !DebugCommands::isQuery(text))
      throw;
  }
  return query(text);
}

Object DebugAdapter::Server::query(llvm::StringRef command) {
  std::string answer;
  llvm::raw_string_ostream out(answer);
  DiagnosticList errors;
  Diagnostics diags(errors);
  if (!DebugCommands(launched().engine(), target->console, out, diags)
           .execute(command))
    throw DebugError(errors.all.front().message);
  return Object{{"result", toUtf8(llvm::StringRef(answer).rtrim())},
                {"variablesReference", 0}};
}

Object DebugAdapter::Server::exceptionInfo(Arguments /*arguments*/) {
  if (!exception)
    throw DebugError("the program has not stopped at a fault or a trap");
  return *exception;
}

std::optional<std::chrono::microseconds>
DebugAdapter::Server::patience() const {
  if (configuration == Configuration::ToBeAsked)
    return 100ms;
  if (!target || hasFinished || !target->engine().isMoving())
    return std::nullopt;
  if (target->console.hasKeys())
    return 0ms;
  return target->engine().idleWait().value_or(IdleWait()).duration;
}

void DebugAdapter::Server::proceed() {
  askForConfiguration();
  if (target && !hasFinished && target->engine().isMoving())
    if (std::optional<DebugEvent> event = target->engine().proceed())
      announce(*event);
  flush();
}

DebugAdapter::DebugAdapter(Host host)
    : server(std::make_unique<Server>(std::move(host))) {}

DebugAdapter::~DebugAdapter() { server->finish(); }

void DebugAdapter::receive(const llvm::json::Value &message) {
  const Object *request = message.getAsObject();
  if (request && optionalText(*request, "type") == "request")
    server->receive(*request);
  else
    complain("expected a request");
}

void DebugAdapter::complain(const llvm::Twine &problem) {
  server->emit(
      "output",
      Object{
          {"category", "stderr"},
          {"output",
           toUtf8("fanfold: error: a message from the editor is malformed: " +
                  problem.str() + "\n")}});
  server->flush();
}

std::optional<std::chrono::microseconds> DebugAdapter::patience() const {
  return server->patience();
}

void DebugAdapter::proceed() { server->proceed(); }

bool DebugAdapter::hasDisconnected() const { return server->hasDisconnected; }

} // namespace fanfold

// One debug session. DebugAdapter.cpp answers its requests, and Events.cpp
// tells the editor what the program has done.
#pragma once

#include "Breakpoints.h"
#include "Variables.h"

namespace fanfold {

class DebugAdapter::Server {
public:
  using Object = dap::Object;

  explicit Server(Host host) : host(std::move(host)) {}

  void receive(const Object &request);
  void send(llvm::StringRef type, Object message);
  void emit(llvm::StringRef event, Object body = {});
  void flush();
  std::optional<std::chrono::microseconds> patience() const;
  void proceed();
  void finish();

  bool hasDisconnected = false;

private:
  using Arguments = const Object &;
  using Handler = std::function<Object(Server &, Arguments)>;
  static const std::map<llvm::StringRef, Handler> &handlers();

  dap::Target &launched();
  dap::Variables &variables();
  Object initialize(Arguments arguments);
  Object launch(Arguments arguments);
  Object restart(Arguments arguments);
  Object configurationDone(Arguments arguments);
  Object setBreakpoints(dap::Breakpoints::Kind kind, Arguments arguments);
  Object move(Motion motion, Direction direction, Arguments arguments);
  Object pause(Arguments arguments);
  Object terminate(Arguments arguments);
  Object evaluate(Arguments arguments);
  Object query(llvm::StringRef command);
  Object exceptionInfo(Arguments arguments);

  void emitOutput(llvm::StringRef category, dap::Output &output,
                  Object place = {});
  std::string showReport(const std::vector<Diagnostic> &report);
  void askForConfiguration();
  void startIfReady();
  void announce(const DebugEvent &event);
  void announceHit(const DebugEvent &event);
  void announceEnding(const DebugEvent &event, const std::string &report);
  void stop(llvm::StringRef reason, Object details = {});

  Host host;
  std::int64_t sequence = 0;
  /// Events wait here, so that they follow the response that caused them.
  std::vector<Object> events;
  dap::Conventions conventions;
  bool wantsInvalidated = false;
  Object launchArguments;
  std::unique_ptr<dap::Target> target;
  std::optional<dap::Variables> tree;
  dap::Breakpoints breakpoints;
  enum class Configuration : std::uint8_t { Unasked, ToBeAsked, Asked, Done };
  Configuration configuration = Configuration::Unasked;
  bool stopsOnEntry = false;
  bool isDebugging = true;
  bool hasFinished = false;
  std::optional<Object> exception; ///< What exceptionInfo would answer.
};

} // namespace fanfold

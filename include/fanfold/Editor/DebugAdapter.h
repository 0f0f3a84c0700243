// The Debug Adapter Protocol, as a client of the debugger engine. It never
// blocks: its host feeds it messages, and calls proceed() in between.
#pragma once

#include "fanfold/Driver/Simulation.h"

#include "llvm/Support/JSON.h"

namespace fanfold {

/// The arguments of a launch request.
struct LaunchRequest {
  std::vector<std::string> inputs;
  std::vector<std::string> args; ///< Options of `fanfold run`.
  std::string cwd;
  /// The inputs and options to take if neither of the lists names an input.
  std::vector<std::string> defaultProgram;
};

class DebugAdapter {
public:
  struct Host {
    std::function<void(const llvm::json::Value &message)> send;
    /// The files of a launch, which report to `diags`.
    std::function<std::unique_ptr<Files>(Diagnostics &diags)> openFiles;
    /// Builds the program and mounts it. Null after an error.
    std::function<std::unique_ptr<Simulation>(
        Environment &env, const LaunchRequest &request, Console &console)>
        launch;
  };

  explicit DebugAdapter(Host host);
  /// Writes what the run leaves, if it is still under way.
  ~DebugAdapter();

  void receive(const llvm::json::Value &message);
  /// Tells the user of a message that could not be read.
  void complain(const llvm::Twine &problem);

  /// How long the host may wait for a message before it calls proceed();
  /// nothing for as long as it takes.
  std::optional<std::chrono::microseconds> patience() const;
  void proceed();
  bool hasDisconnected() const;

private:
  class Server;
  std::unique_ptr<Server> server;
};

} // namespace fanfold

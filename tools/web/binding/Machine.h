// A simulation of a project as it was built, under the debugger's engine. A
// request that cannot be met throws DebugError.
#pragma once

#include "Inspector.h"
#include "Project.h"
#include "fanfold/Driver/Simulation.h"

namespace fanfold::web {

class Machine final : private Console {
public:
  Machine(std::shared_ptr<Project> built, bool realtime);

  /// Runs for a moment, or while loading until `frames` more have been read.
  void proceed(std::size_t frames);
  void move(Motion motion, Direction direction);
  void stop();
  void type(llvm::StringRef typed) { llvm::append_range(keys, typed); }
  void setRealtime(bool isOn);
  /// Takes the request "stopPoints" of src/protocol.ts.
  void setStopPoints(llvm::json::Object request);
  /// Also hands over what has been printed.
  llvm::json::Object takeState();

  llvm::json::Object inspect() const;
  Word evaluate(llvm::StringRef expression) const;
  void store(const llvm::json::Object &storage, llvm::StringRef expression);

private:
  enum class Loading : std::uint8_t { UnderWay, Paused, Over };

  void print(char character) override { output += character; }
  Input read() override { return {std::exchange(keys, {})}; }
  bool isInteractive() const override { return true; }

  void load(std::size_t frames);
  void addBreakpoint(llvm::StringRef file, std::uint32_t line);
  void accept(const DebugEvent &event);
  void end(Ending ending);
  void requireProgram() const;
  llvm::StringRef phase() const;
  std::size_t frame() const;
  llvm::json::Object describeProcessor() const;

  std::shared_ptr<Project> project;
  std::unique_ptr<Simulation> simulation;
  Loading loading = Loading::UnderWay;
  /// These two take over once the program has been loaded.
  std::optional<DebugEngine> engine;
  std::optional<Inspector> inspector;
  /// Set while the engine is at rest.
  std::optional<Backtrace> calls;
  llvm::json::Object stopPoints;
  std::string status = "Loading";
  std::string output;
  Bytes keys;
};

} // namespace fanfold::web

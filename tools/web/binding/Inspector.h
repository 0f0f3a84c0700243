// What the page shows of a loaded program's memory, and the places in it that
// the page can name.
#pragma once

#include "fanfold/Debug/Engine.h"
#include "fanfold/Debug/Variables.h"

#include "llvm/Support/JSON.h"

namespace fanfold::web {

class Inspector {
public:
  explicit Inspector(DebugEngine &engine)
      : engine(engine), variables(findVariables(engine.program())) {
    remember();
  }

  /// Changes are marked against the memory as it is now.
  void remember() { before = snapshot().bytes; }
  /// The Inspection of src/protocol.ts. `calls` is null during a motion.
  llvm::json::Object inspect(const Backtrace *calls) const;

  // These take the Storage of src/protocol.ts.

  void store(const llvm::json::Object &storage, llvm::StringRef expression);
  /// Does nothing for a variable that the program no longer has.
  void watch(const llvm::json::Object &storage);

private:
  struct Snapshot {
    Bytes bytes;
    Bytes isPresent; ///< For each word.
  };

  Snapshot snapshot() const;
  std::optional<StopPoint::Data> find(const llvm::json::Object &storage) const;
  llvm::json::Array describeStack(llvm::ArrayRef<Frame> frames) const;

  DebugEngine &engine;
  std::vector<Variable> variables;
  Bytes before;
};

} // namespace fanfold::web

// Calls the program's routines on a client's behalf. Each call is a real JSR,
// written on the stack and executed there, so that backtraces, fault reports
// and replays see it as they see any other.
#pragma once

#include "fanfold/Debug/Call.h"
#include "fanfold/Sim/Run.h"

namespace fanfold {

class Caller {
public:
  Caller(Run &run, const Program &program) : run(run), program(program) {}

  void loadOverlay(SegmentId segment);
  void enter(const Call &call);

  /// The addresses to which the calls that are under way may return.
  std::vector<Word> landings() const;
  /// When the next call ends that has already ended once, or Bus::never.
  std::uint64_t nextReplayedReturn() const;
  /// If a routine has just returned, this completes its call.
  std::optional<CallReturn> takeReturn();
  /// A change in the past undoes the calls and returns that came after it.
  void forgetFuture();

private:
  struct Record {
    CallReturn call;
    AddressRange landing;
    Word bytesPushed = 0;
    std::uint64_t begin = 0;
    std::optional<std::uint64_t> end{};
  };

  Registers savedRegisters() const;
  void jumpTo(llvm::ArrayRef<Word> words, Word address, Word sp);
  bool runWhile(llvm::function_ref<bool()> isUnfinished, std::uint64_t step);
  void letPrinterFinish();

  Run &run;
  const Program &program;
  std::vector<Record> records;
};

} // namespace fanfold

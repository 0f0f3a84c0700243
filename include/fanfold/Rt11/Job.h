// What an RT-11 program is given when it is run, and what it leaves behind.
#pragma once

#include "fanfold/Support/Folder.h"

namespace fanfold {

/// RT-11 takes no longer command than this.
constexpr std::size_t rt11LineLength = 80;

struct Rt11Job {
  /// DK: and SY:, which must outlive the run. Null for none.
  Folder *folder = nullptr;
  /// Each answers one request for a command, before the console is asked.
  std::vector<std::string> commandLines{};
  /// This follows the program's name in the RUN command that starts it.
  std::string arguments{};
  /// The program's SAV file, from which channel 17 reads its overlays.
  Bytes programFile{};
  /// The name of that file, by which another program can chain back to it.
  std::string programName{};
};

struct Rt11Result {
  /// A request that could not be served, which stopped the machine.
  struct Failure {
    std::string message;
    Word address = 0; ///< Of its EMT.
  };
  std::optional<Failure> failure{};
  /// Byte 53, once the program has exited.
  std::optional<Byte> exitStatus{};
  std::size_t commandLinesRead = 0;
  /// The message about the first command line that was refused.
  std::optional<std::string> refusedCommand{};
  bool hasChained = false;
  /// The program has written to these new files, and has not closed them.
  std::vector<std::string> unclosedFiles{};
  /// These say why requests gave the program an error that the user can mend.
  std::vector<std::string> notes{};
};

/// "error", "severe error" or "fatal error"; empty for success and warnings.
llvm::StringRef rt11ErrorLevel(Byte status);

} // namespace fanfold

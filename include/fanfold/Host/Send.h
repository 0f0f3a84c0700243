// Loading a real machine through its console port.
#pragma once

#include "fanfold/Driver/Convert.h"
#include "fanfold/Tape/Deposit.h"

namespace fanfold {

constexpr llvm::StringLiteral answerWarning = "loader-answered";

struct SendSettings {
  std::string port;
  unsigned baud = 9600;
  unsigned timeoutSeconds = 3;
  /// Without a console, the tape is fed to a loader.
  std::optional<ConsoleKind> console = ConsoleKind::Odt;
  std::optional<Word> entry;
  InputSettings input;
  OutputSettings punch;
};

/// Shows its progress on standard error.
void sendFile(Environment &env, llvm::StringRef path, SendSettings settings);

} // namespace fanfold

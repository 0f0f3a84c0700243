// RT-11's command string, OUT1,OUT2,OUT3=IN1,...,IN6, where each is
// DEV:NAME.TYP[SIZE]/OPTION:VALUE and any part may be left out.
#pragma once

#include "fanfold/Volume/Directory.h"

namespace fanfold {

struct CommandString {
  static constexpr unsigned outputs = 3;
  static constexpr unsigned inputs = 6;

  /// The names are in Radix-50. A file that was left out is all zeros.
  struct File {
    Word device = 0;
    Rt11FileName name{};
    Word blocks = 0;
  };
  struct Option {
    char letter = 0;
    unsigned file = 0; ///< The index of the file that it follows.
    std::optional<Word> value{};
  };

  /// The outputs, then the inputs; the index is also the channel.
  std::array<File, outputs + inputs> files{};
  /// These are in the order typed. An option is here once for each of its
  /// values.
  std::vector<Option> options{};
};

/// The default file types are the inputs', then each output's. Nothing if the
/// text is not a command string.
std::optional<CommandString>
parseCommandString(llvm::StringRef text, std::array<Word, 4> defaultTypes);

} // namespace fanfold

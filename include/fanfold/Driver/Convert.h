// The steps that take programs already linked: converting and checking
// them, and making the two loaders that come before any other.
#pragma once

#include "fanfold/Driver/Formats.h"

namespace fanfold {

/// Reads a file of any loadable kind. A tape's damage is left to the caller.
std::optional<Loadable> readInput(const InputFile &file,
                                  const InputSettings &settings,
                                  Diagnostics &diags);
std::optional<Loadable> readInput(Environment &env, llvm::StringRef path,
                                  const InputSettings &settings);

/// Reports a tape's damage, and returns false then.
bool checkIsSound(const Loadable &program, Diagnostics &diags);

/// As readInput, but damage is an error, and gives nothing.
std::optional<Loadable> readSoundInput(Environment &env, llvm::StringRef path,
                                       const InputSettings &settings);

/// Makes `address` the program's last transfer address.
void setTransfer(Loadable &program, Word address);

constexpr llvm::StringLiteral damageWarning = "damaged";

struct ConvertSettings {
  std::vector<std::string> inputs;
  InputSettings input;
  std::optional<Word> entry;
  bool salvage = false;
  /// Those parts of a tape, from 1, are loaded one over the other.
  std::vector<std::size_t> parts;
  OutputSettings output;
};

Complaint checkConvertSettings(const ConvertSettings &settings);
void convertFiles(Environment &env, ConvertSettings settings);

/// Shows what a file loads, and reports its damage.
void inspectFile(Environment &env, const InputFile &file,
                 const InputSettings &settings, bool listsBlocks);

/// Shows the words to toggle in, and the operator's steps.
void printBootstrap(Environment &env, unsigned memoryKiB, bool teletype);
/// Punches a source file as text, with even parity.
void writeSourceTape(Environment &env, llvm::StringRef source,
                     const OutputSettings &settings);
/// Punches the absolute loader alone, in bootstrap format.
void writeLoaderTape(Environment &env, const OutputSettings &settings);

} // namespace fanfold

// The loader: binds a program to its executable libraries, lays them out in
// pages, relocates each with the linker's passes, and adds the supervisor.
#pragma once

#include "fanfold/ISA/Model.h"
#include "fanfold/Load/Executable.h"
#include "fanfold/Object/ObjectLibrary.h"

namespace fanfold {

enum class LoadMode : std::uint8_t {
  Native,     ///< Protected by memory management.
  Compatible, ///< For any PDP-11.
};

struct LoadOptions {
  LoadMode mode = LoadMode::Native;
  std::string entry; ///< In place of the header's.
  /// Where memory ends, and where in it the absolute loader begins.
  std::uint32_t memoryEnd = 0;
  std::uint32_t tapeLoader = 0;
  /// Searched for what would otherwise abort the load.
  const ObjectLibrary *runtime = nullptr;
  /// Gets the map of a load that succeeds.
  llvm::raw_ostream *map = nullptr;
  /// Instructions that this model lacks are refused.
  std::optional<Model> model{};
};

/// The warning that the UNSAT procedure is missing, though nothing needs it.
constexpr llvm::StringLiteral missingUnsatWarning = "missing-unsat";
/// The warning that an import, though in an I section, labels no instruction.
constexpr llvm::StringLiteral importedDataWarning = "imported-data";

/// `supervisor` is the image of lib/Firmware/supervisor.mac, with its symbols.
std::optional<Image> load(Executable program, std::vector<Executable> libraries,
                          const Image &supervisor, const LoadOptions &options,
                          Diagnostics &diags);

} // namespace fanfold

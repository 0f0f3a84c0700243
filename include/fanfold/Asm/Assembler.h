// MACRO-11 text to an object module and a listing.
#pragma once

#include "fanfold/Asm/Charset.h"
#include "fanfold/Asm/Dialect.h"
#include "fanfold/Asm/Index.h"
#include "fanfold/ISA/Model.h"
#include "fanfold/Object/Module.h"
#include "fanfold/Support/Files.h"

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace fanfold {

struct AssemblerOptions {
  /// Without one, the extension of the source decides; see `dialectOf`.
  std::optional<Dialect> dialect;
  /// Where .INCLUDE, .INCBIN, .LIBRARY and .MCALL look for a file.
  std::vector<std::string> includeDirectories;
  /// Library files, files of definitions or folders; the last is tried first.
  std::vector<std::string> macroLibraries;
  /// A folder that is tried after all others, and only by .MCALL.
  std::string runtimeMacros;
  /// Symbols that are assigned before the first line.
  std::vector<std::pair<std::string, Word>> definitions;
  bool longNames = false;
  /// Lengthens a branch that does not reach, in place of an error.
  bool longBranches = false;
  /// What the strings of a UTF-8 source become. Without one, bytes pass.
  const Charset *charset = nullptr;
  /// Refuses the instructions that this machine lacks.
  std::optional<Model> model;
  /// What macros, repeat blocks and included files may give, in one pass.
  std::size_t maxExpandedLines = 10'000'000;
  std::size_t maxExpandedBytes = std::size_t{256} << 20;
  /// Gives the module its line table and local symbols. DEC's formats have no
  /// place for them.
  bool debugInfo = true;
  bool listing = false;
  bool crossReference = false; ///< At the end of the listing.
  bool times =
      false; ///< Beside each instruction, on `model` or the default one.
  bool index = false;
};

struct AssemblerResult {
  std::optional<Module> module; ///< Nothing after an error.
  std::string listing;          ///< If asked for, even after an error.
  /// What was read besides the sources, in order of first use.
  std::vector<std::string> dependencies;
  /// If asked for, even after an error.
  SourceIndex index;
  /// With the index, after an error: what there is of the module. Its ESD is
  /// sound, but its text need not fit it.
  std::optional<Module> faultyModule;
};

/// The names that -Wno- takes.
llvm::ArrayRef<llvm::StringRef> assemblerWarnings();

/// Whether a symbol can be called this, if long names are on.
bool isSymbolName(llvm::StringRef name);

/// Assembles the sources, in order, as one module.
AssemblerResult assemble(llvm::ArrayRef<InputFile> sources,
                         const AssemblerOptions &options,
                         llvm::vfs::FileSystem &files, Diagnostics &diags);

} // namespace fanfold

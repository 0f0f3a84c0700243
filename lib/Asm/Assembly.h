// What every dialect shares in one assembly. A dialect derives from Assembly,
// reads the text in its own way, and tells these parts what it found. Each part
// is built on those before it, and is given only the others that it may touch.
//
//   Source/    files and expansions to lines; the cursor; messages
//   Expr/      symbols, and arithmetic on values
//   Emit/      values and instructions to the module
//   Listing/   what is told of the final pass: the listing and the index
//   Dec/       reads MACRO-11, in the dialects dec and macro11
//   Pdpy11/    reads pdpy11's language
//   Gnu/       reads GNU as's language
#pragma once

#include "Emit/InstructionEncoder.h"
#include "Limits.h"
#include "Source/FileSearch.h"
#include "Source/TargetText.h"

namespace fanfold::assembler {

/// What can be learnt only by assembling, and changes how the source assembles.
struct Plan {
  bool isPal = false;      ///< The name of the source says that it is PAL-11.
  bool isAbsolute = false; ///< The source starts in the absolute section.
  BranchPlan branches{};
};

struct Request {
  llvm::ArrayRef<InputFile> inputs;
  Dialect dialect;
  const AssemblerOptions &options;
  llvm::vfs::FileSystem &files;
  Diagnostics &diags;
  Plan &plan;
};

struct Assembly : Request {
  explicit Assembly(const Request &request);
  virtual ~Assembly() = default;

  /// Reads all lines, by `reader.nextLine()`. Every pass runs the same code;
  /// only the final one keeps bytes and reports errors.
  virtual void assemblePass() = 0;
  /// Whether the dialect tells `fixups` and `report` all that they need to do
  /// without a second pass.
  virtual bool canUseFixups() const { return false; }
  /// These let a dialect add to what the shared parts have made.
  virtual void finishModule(Module & /*module*/) {}
  virtual void finishIndex(SourceIndex & /*index*/) {}

  /// These go around each statement.
  void startStatement() { operators.startStatement(); }
  void endStatement() {
    emitter.endStatement();
    fixups.endStatement();
    if (output.byteCount() > maxGeneratedBytes ||
        output.relocationCount() > maxRelocations || names.size() > maxNames)
      reportModuleLimit();
  }

  /// Finds a file that the current line names by `spec`, trying each extension
  /// if it has none. It reports a file that is missing.
  std::optional<std::string>
  findFile(llvm::StringRef spec, llvm::StringRef range,
           llvm::ArrayRef<llvm::StringRef> extensions,
           bool allowFolder = false);
  /// Has the next lines come from this file, and returns its index in
  /// `sources`.
  std::optional<uint32_t> include(const std::string &path);

  /// Runs the passes.
  void run();

  bool isFinalPass = false;
  /// A dialect sets this when a size or a symbol's value has depended on a
  /// symbol that is defined further on. The first pass is then repeated until
  /// no symbol changes.
  bool needsSettling = false;

  const Rules rules = rulesOf(dialect);
  SourceSet sources{};
  SymbolTable names{};
  Output output{};
  Listing listing{};
  FileSearch search{files, options.includeDirectories, sources, diags};
  Input input{sources, options.maxExpandedLines, options.maxExpandedBytes};
  Indexer index{sources, input, names};
  Reporter report{diags, rules, sources, input};
  StatementReader reader{options, rules, input, report, listing};
  Fixups fixups{output, report};
  TargetText targetText{options.charset, report};
  Symbols symbols{names, reader, input, report, output, fixups, listing, index};
  PositionChecker positions{output, input, report};
  Operators operators{output, report, fixups, positions, rules.wideArithmetic};
  Emitter emitter{output, fixups, operators, names,
                  input,  report, listing,   index};
  BranchEncoder branches{options.longBranches ? &plan.branches : nullptr,
                         reader,
                         input,
                         report,
                         symbols,
                         emitter,
                         listing};
  InstructionEncoder encoder{options.model, reader,   report,
                             emitter,       branches, positions};

private:
  void runPass();
  bool settle();
  void startRecording();
  void startFinalPass();
  void reportModuleLimit();
};

// Each dialect has these two functions, and a row in the table of
// Assembler.cpp.

std::unique_ptr<Assembly> makeDecAssembly(const Request &request);
std::vector<DirectiveHelp> decDirectiveHelp();
std::unique_ptr<Assembly> makePdpy11Assembly(const Request &request);
std::vector<DirectiveHelp> pdpy11DirectiveHelp();
std::unique_ptr<Assembly> makeGnuAssembly(const Request &request);
std::vector<DirectiveHelp> gnuDirectiveHelp();

} // namespace fanfold::assembler

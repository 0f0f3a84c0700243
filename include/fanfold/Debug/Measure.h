// Observers that measure a run: see Run::record. Each starts with the processor
// as it is when the observer is made.
#pragma once

#include "fanfold/Debug/Profile.h"
#include "fanfold/Sim/Processor.h"

namespace fanfold {

/// Writes a line for each instruction and trap, as they happen.
std::unique_ptr<Observer> makeTracer(const Processor &processor,
                                     const Program &program,
                                     llvm::raw_ostream &out);

constexpr llvm::StringLiteral unwrittenReadWarning = "unwritten-read";
constexpr llvm::StringLiteral stackIntoProgramWarning = "stack-into-program";
constexpr llvm::StringLiteral storeOverCodeWarning = "store-over-code";
constexpr llvm::StringLiteral readOnlyStoreWarning = "store-into-read-only";
constexpr llvm::StringLiteral transferOverCodeWarning = "transfer-over-code";
constexpr llvm::StringLiteral oddAccessWarning = "odd-access";
constexpr llvm::StringLiteral unsetRegisterWarning = "unset-register";
constexpr llvm::StringLiteral clobberedRegisterWarning = "clobbered-register";
constexpr llvm::StringLiteral replacedOverlayWarning = "replaced-overlay";

/// Gives those warnings, once for each line, or on a bare tape each address.
/// Bit N of `setRegisters` says that the caller has given RN a value.
std::unique_ptr<Observer> makeChecker(const Processor &processor,
                                      const Program &program,
                                      Diagnostics &diags,
                                      unsigned setRegisters = 0);

class Coverage : public Observer {
public:
  Coverage(const Processor &processor, const Program &program);

  void onSteps(llvm::ArrayRef<Step> steps, std::uint64_t time) override;

  /// `described` is the program, or what disassembleAsSource has made of it.
  void writeLcov(const Program &described, llvm::raw_ostream &out) const;
  /// For a program with no lines: prints its disassembly, and returns the same
  /// program with that text, saved as `path`, for its source.
  Image disassembleAsSource(llvm::StringRef path, llvm::raw_ostream &out) const;

  struct Counts {
    std::uint64_t executed = 0;
    std::uint64_t jumped = 0; ///< Did not go on to the next word.
  };
  Counts countsAt(ProgramAddress place) const;

private:
  const Processor &processor;
  const Program &program;
  /// By word of the address space, for the root and for each overlay that ran.
  std::vector<std::vector<Counts>> counts;
};

/// Coverage by source line, added up over programs that may share sources.
class CoverageSum {
public:
  /// `described` is as for Coverage::writeLcov. Neither need outlive the call.
  void add(const Coverage &coverage, const Program &described);
  void writeLcov(llvm::raw_ostream &out) const;

  struct Line {
    std::uint64_t count = 0;
    std::vector<Coverage::Counts> branches;
  };
  struct Function {
    std::uint32_t line = 0;
    std::uint64_t count = 0;
  };
  struct File {
    std::map<std::uint32_t, Line> lines;
    std::map<std::string, Function> functions;
  };

private:
  std::map<std::string, File> files;
};

} // namespace fanfold

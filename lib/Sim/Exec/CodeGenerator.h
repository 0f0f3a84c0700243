// What the translator needs of a host: code for some instructions, and a way in
// and out of it. X86/ has the only one so far.
#pragma once

#include "FastDecoder.h"
#include "StopChecker.h"

namespace fanfold {

class CodeGenerator {
public:
  virtual ~CodeGenerator() = default;

  /// Where to begin at one instruction.
  struct Entry {
    const void *code = nullptr;
    /// It runs only if the budget holds more instructions than this.
    unsigned blockLength = 0;
  };
  /// The code has put the registers back in the Cpu, the PC among them.
  struct Exit {
    Budget budget;
    /// The address of the last instruction, or -1 if the next one has a
    /// translation that could not be run.
    std::int32_t lastPc;
  };

  virtual bool accepts(const Decoded &instruction) const = 0;
  /// `code` is in order of address. Returns an entry for each instruction, or
  /// none if there is no room.
  virtual std::vector<Entry> generate(const AddressSpace &space,
                                      llvm::ArrayRef<Decoded> code,
                                      bool isObserved) = 0;

  Exit (*run)(Budget budget, AddressSpace &space, const void *code,
              std::int32_t lastPc) = nullptr;
  /// What AddressSpace::hostCode holds for an address with no translation.
  const void *exitCode = nullptr;
};

/// Returns null if the host refuses executable memory.
std::unique_ptr<CodeGenerator> makeX86Generator(Cpu &cpu,
                                                const StopChecker &stops);

} // namespace fanfold

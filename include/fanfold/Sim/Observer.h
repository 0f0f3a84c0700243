// Following a run. An observer sees an instruction in one of two ways. *In
// detail* is a call before it, one for each access and one after it; only the
// interpreter can do that, at a fortieth of full speed or less. *As a step* is
// a small record, handed over later in a batch, which the fast path and
// translated code can write.
#pragma once

#include "fanfold/Sim/Memory.h"
#include "fanfold/Sim/Trap.h"

#include "llvm/ADT/ArrayRef.h"

namespace fanfold {

struct MemoryAccess {
  enum class Kind : std::uint8_t { Fetch, Read, Write };
  Kind kind = Kind::Read; ///< Fetch: opcodes, index words and immediates.
  bool isByte = false;
  bool wasWritten = true; ///< Before this access; true in the I/O page.
  Word address = 0;       ///< Virtual.
  PhysicalAddress physical = 0;
  Word value = 0;
  Word oldValue = 0;  ///< What a write replaced.
  bool isDma = false; ///< By a device. Only a watchpoint reports these.
};

/// An instruction that has run, or was aborted, before any trap is taken.
struct Step {
  Word pc = 0;
  Word opcode = 0;
  Word nextPc = 0;
  Word spBefore = 0;
  Word spAfter = 0;
  std::uint8_t modeBefore = 0; ///< As the PSW numbers them.
  std::uint8_t modeAfter = 0;
  std::uint32_t nanoseconds = 0;
};

class Observer {
public:
  enum class Detail : std::uint8_t {
    All,
    /// It sees in detail the instructions that it asks for below, and any
    /// others that happen to go through the interpreter.
    Selected,
  };

  explicit Observer(Detail detail = Detail::All) : detail(detail) {}
  Observer(const Observer &) = delete;
  Observer &operator=(const Observer &) = delete;
  virtual ~Observer() = default;

  /// Every instruction, in order, whatever the detail. `time` is Bus::now()
  /// before the first, and each takes one more. All earlier steps have been
  /// handed over before any call below, and before Processor::run returns.
  virtual void onSteps(llvm::ArrayRef<Step> /*steps*/, std::uint64_t /*time*/) {
  }
  /// Any trap or interrupt has been taken: the PC is its handler's.
  virtual void onTrap(const Trap & /*trap*/, Word /*returnAddress*/) {}
  /// A device is about to store a word in memory.
  virtual void onDmaWrite(PhysicalAddress /*physical*/, Word /*value*/) {}

  // An instruction in detail. Its step comes after these.

  virtual void beforeInstruction(Word /*pc*/) {}
  /// Also for the accesses of a trap, ahead of onTrap.
  virtual void onAccess(const MemoryAccess & /*access*/) {}
  /// Called for an aborted instruction too, and before any trap is taken.
  virtual void afterInstruction(Word /*pc*/, Word /*opcode*/) {}

  // What to see in detail, with Detail::Selected.

  struct Selection {
    bool reads = false;
    bool writes = false;
  };
  /// Selects the instructions that touch a word of RAM. The answer is kept
  /// until the end of the next instruction seen in detail that touches it. A
  /// word's first write is always seen in detail.
  virtual Selection select(Word /*address*/,
                           PhysicalAddress /*physical*/) const {
    return {};
  }
  /// Selects the instructions that use a device's register.
  virtual Selection selectRegister(Word /*address*/) const { return {}; }
  /// Selects the instructions that may push below this address. It is asked
  /// again after each call of onSteps. Every MOV to the SP ends a batch, and so
  /// does every trap and every return from one.
  virtual Word stackFloor() const { return 0; }

  const Detail detail;
};

} // namespace fanfold

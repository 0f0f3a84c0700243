// Writes the x86-64 code for some instructions of one chunk. It keeps to the
// fast handlers' rules, and uses their data: the block maps, the marks in
// memory, the budget, and the condition codes in the form of Alu.h.
//
// A block is a run of instructions that ends at a branch or before a branch's
// target. It pays the budget for all of them at its head. An instruction makes
// every check before it changes anything; if one fails, its *side exit* pays
// back the rest of the block and leaves the instruction to its handler.
#pragma once

#include "Exec/CodeGenerator.h"

#include <asmjit/x86.h>

namespace fanfold::x86 {

namespace host = asmjit::x86;
using asmjit::Imm;
using asmjit::Label;
using host::Gp;

// The host's registers. R0 to R6 are in r8d to r14d, with zeros above the word.
inline Gp guest(unsigned reg) { return host::gpd(8 + reg); }
constexpr host::Gpq spaceBase = host::rbx;
constexpr host::Gpq budgetLeft = host::r15;
constexpr host::Gpd exact = host::ebp;
constexpr host::Gpd carry = host::esi;
// Within an instruction, rax leads to a cell and rdi to a byte in it.
constexpr host::Gpd sourceValue = host::ecx;
constexpr host::Gpd destinationValue = host::edx;
// On the way out of an instruction.
constexpr host::Gpd nextPc = host::ecx;
constexpr host::Gpd lastPc = host::edx;

constexpr int cellBytes = sizeof(Memory::Cell);

/// A register's low byte or word, or a constant.
struct Value {
  Value() = default;
  Value(const Gp &reg) : reg(reg) {}
  Value(std::int32_t constant) : constant(constant), isConstant(true) {}

  asmjit::Operand operand() const {
    return isConstant ? asmjit::Operand(Imm(constant)) : asmjit::Operand(reg);
  }

  Gp reg;
  std::int32_t constant = 0;
  bool isConstant = false;
  bool isSignExtended = false; ///< Over the whole register.
};

/// Which condition codes are set, or may still be read.
struct Codes {
  bool nzv = true;
  bool c = true;
};

inline bool isInMemory(const Slot::Operand &field) {
  return field.mode != fast::Mode::Register &&
         field.mode != fast::Mode::Immediate;
}

/// A block pays as if its branch were taken.
inline Cost takenTime(const Decoded &instruction) {
  return branchTarget(instruction.opcode, 0) ? instruction.slot.transfer.ifTaken
                                             : 0;
}

class Emitter {
public:
  Emitter(asmjit::CodeHolder &holder, Cpu &cpu, const StopChecker &stops,
          const AddressSpace &space, bool isObserved)
      : as(&holder), cpu(cpu), stops(stops), space(space),
        isObserved(isObserved) {}

  struct Instruction : Decoded {
    bool isTarget = false; ///< Of a branch or jump that is translated with it.
    bool beginsBlock = false;
    Codes live = {}; ///< After it.
    // From it to the end of its block.
    Cost restCost = 0;
    unsigned restLength = 0;

    Label entry = {}; ///< Where the budget is paid.
    Label body = {};
    Label sideExit = {};
    /// Before it has begun. Where the run may stop, this one keeps lastPc.
    Label earlyExit = {};
  };

  static bool accepts(const Decoded &instruction);
  llvm::ArrayRef<Instruction> emit(llvm::ArrayRef<Decoded> code);

private:
  using Mode = fast::Mode;

  // Blocks.cpp: the plan, the budget, and the ways between blocks.
  void findBlocks();
  void planBackwards();
  Instruction *find(Word pc);
  void payForBlock(Cost alreadyPaid);
  void emitStubs();
  void noteLastPcFor(Word pc);
  void goTo(Word pc);
  void goToNextPc();
  void branchTo(host::CondCode condition, Word pc);
  void leaveIf(host::CondCode condition) { as.j(condition, now->sideExit); }
  /// Writes `code` after the blocks, out of their way.
  Label outOfLine(std::function<void()> code);

  // Operands.cpp: addressing modes, and memory.
  template <typename T>
  host::Mem inSpace(const T *member, unsigned size) const {
    return host::ptr(spaceBase,
                     reinterpret_cast<const char *>(member) -
                         reinterpret_cast<const char *>(&space),
                     size);
  }
  Gp sized(const Gp &reg) const {
    return bytes == 1 ? Gp(reg.r8()) : Gp(reg.r16());
  }
  Value offsetFrom(unsigned reg, int offset, const Gp &into);
  Value findAddress(const Slot::Operand &field, const Gp &into);
  host::Mem findCell(const AddressSpace::BlockMap &map, const Value &address);
  void readWord(const Value &address, const Gp &into);
  host::Mem findWritableWord(const Value &address, Use use = Use::Write,
                             unsigned reg = stackPointer);
  host::Mem findByte(const Value &address, Use use, unsigned reg);
  Value load(const Slot::Operand &field, const Gp &into);
  void commitSteps();
  Value loadDestination(Use use);
  void storeDestination(const Value &value);
  void payIfOdd(const asmjit::Operand &isOdd, std::uint32_t time);
  void payIfSourceIsOdd();

  // Operations.cpp: what instructions compute.
  void operation();
  void doubleOperand(Value source);
  void move(const Value &source);
  void singleOperand(const Gp &value);
  void extendSign();
  void shift(const Gp &value);
  void extended();
  void multiply(unsigned reg, const Value &source);
  void divide(unsigned reg, const Value &source);
  void shiftArithmetic(unsigned reg, const Value &count);
  void shiftBy(const Value &places, bool isLeft, unsigned bits);
  Value signExtended(const Value &value, const Gp &into);
  void apply(asmjit::InstId id, const Gp &to, const Value &value);
  void test(const Value &value);
  void testLong();
  void scaleExact();
  void keepCarry();
  void setCarry(bool value);

  // Status.cpp: the PSW as a whole.
  void packCodes(const Gp &into);
  void unpackCodes(const Gp &from);
  void readStatus(const Gp &into);
  void changeCodes();
  void changeStatus(const Gp &psw, bool isPrivileged);
  bool addressesStatus() const;
  void moveFromStatus();
  void moveToStatus();

  // Transfers.cpp: branches, jumps, calls and traps.
  bool transfer();
  host::CondCode testCondition(unsigned condition);
  void jump();
  void returnFromSubroutine();
  void moveToPc();
  void trapInstruction();
  void returnFromTrap();
  void checkEven(const Value &address);

  // Inspection.cpp: observers and stop points.
  void inspect();
  void beginStep();
  void checkRegisters();
  bool hasConditionalWatchpoints() const;
  bool notesAccesses() const;
  void leaveOrNoteIf(host::CondCode isNotPlain, const host::Mem &mark,
                     const Value &address, unsigned size, Use use);
  void noteAccess(unsigned index, const host::Mem &mark, const Value &address,
                  unsigned size, Use use);
  void checkWatchedAccesses();

  // Formulas.cpp: the conditions of stop points.
  void jumpIfHolds(const Condition &condition, Word pc, const Label &target);
  void evaluate(const Formula::Operation &operation, Word pc, int &depth,
                const Label &failed);
  void readRegister(unsigned number, Word pc);
  void peek(bool isByte, const Label &failed);
  void combine(Formula::Operator op, const Label &failed);

  host::Assembler as;
  Cpu &cpu;
  const StopChecker &stops;
  const AddressSpace &space;
  const bool isObserved;
  std::vector<Instruction> instructions;
  std::vector<std::function<void()>> deferred;

  // Of the instruction being written.
  Instruction *now = nullptr;
  unsigned bytes = 2;
  /// Registers that its addressing modes step, once every check has passed.
  llvm::SmallVector<std::pair<unsigned, int>, 3> steps;
  std::optional<host::Mem> destination; ///< If it is in memory.
  unsigned accessesNoted = 0;
};

} // namespace fanfold::x86

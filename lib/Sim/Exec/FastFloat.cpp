// The fast path's handlers for the FP11. The commonest instructions have
// handlers of their own, in which the compiler knows their row of Fp11::table.

#include "Cpu/Fp11Operations.h"
#include "FastCopies.h"
#include "FastHandlers.h"

namespace fanfold::fast {
namespace {

/// Stands for the operation in a handler that looks it up as it runs.
constexpr Opcode anyOpcode = Opcode::Halt;

template <Opcode opcode> struct Known {
  static constexpr Fp11::Instruction entry =
      fp11::makeTable()[static_cast<std::size_t>(opcode)];
  static constexpr Fp11::Format format = entry.format;
  static constexpr Use use = entry.use;
  static constexpr auto apply = entry.apply;
  static constexpr bool copiesCodes = entry.copiesCodes;
  static bool isFloat() { return entry.isFloat(); }
};

template <Opcode opcode> decltype(auto) instructionOf(const Slot *slot) {
  if constexpr (opcode == anyOpcode)
    return Fp11::table[slot->floating.row];
  else
    return Known<opcode>();
}

/// An error is known only once the instruction is done, so it ends the run.
[[gnu::noinline, gnu::cold]] Budget trap(Cpu &cpu, AddressSpace &space,
                                         const Slot *slot, Budget budget,
                                         const Slot *next) {
  cpu.instructionPc = space.addressOf(slot);
  cpu.requestFloatTrap();
  space.fastPath.mustEnd = true;
  return finish(cpu, space, slot, next, budget);
}

Budget proceedOrTrap(Cpu &cpu, AddressSpace &space, const Slot *slot,
                     Budget budget, const Slot *next) {
  if (cpu.fp11.raised != Fp11::Error::None) [[unlikely]]
    return trap(cpu, space, slot, budget, next);
  return proceed(cpu, space, slot, next, budget);
}

template <Opcode opcode>
[[gnu::flatten]] Budget internal(Cpu &cpu, AddressSpace &space,
                                 const Slot *slot, Budget budget,
                                 const Slot * /*previous*/) {
  const auto execute = [&] {
    fp11::executeInternal(cpu.fp11, instructionOf<opcode>(slot),
                          slot->floating.opcode, cpu.codes);
  };
  // Each of the two calls is compiled for its own precision.
  if (cpu.fp11.isDouble()) {
    execute();
    pay(budget, slot->floating.ifDouble);
  } else {
    execute();
  }
  return proceedOrTrap(cpu, space, slot, budget, slot + 1);
}

/// Returns false, with nothing changed, unless every word is in plain RAM.
template <Opcode opcode, Mode mode>
bool executeInMemory(Cpu &cpu, const AddressSpace &space, const Slot *slot) {
  const auto &instruction = instructionOf<opcode>(slot);
  const bool isRead = instruction.use == Use::Read;
  const unsigned words = cpu.fp11.wordsIn(instruction.format);
  unsigned address = 0;
  if (!findAddress<mode>(cpu, space, slot->destination, 2 * words, address))
    return false;
  std::array<Cell *, 4> cells{};
  fp::Packed operand = 0;
#pragma GCC unroll 4
  for (unsigned word = 0; word < words; ++word) {
    const auto at = static_cast<Word>(address + 2 * word);
    if (!(isRead ? findCell<Word, Use::Read>(space, at, cells[word])
                 : findCell<Word, Use::Write>(space, at, cells[word],
                                              slot->destination.reg)))
      return false;
    operand |= fp::Packed{*cells[word]} << (48 - 16 * word);
  }
  stepRegister<mode>(cpu, slot->destination, 2 * words);
  const fp::Packed result =
      fp11::execute(cpu.fp11, instruction, slot->floating.opcode,
                    instruction.use == Use::Write ? 0 : operand, cpu.codes);
  if (isRead)
    return true;
#pragma GCC unroll 4
  for (unsigned word = 0; word < words; ++word)
    *cells[word] = static_cast<Word>(result >> (48 - 16 * word));
  return true;
}

template <Opcode opcode, Mode mode>
bool executeOn(Cpu &cpu, const AddressSpace &space, const Slot *slot) {
  if constexpr (mode != Mode::Register && mode != Mode::Immediate)
    return executeInMemory<opcode, mode>(cpu, space, slot);
  const auto &instruction = instructionOf<opcode>(slot);
  const Slot::Operand &field = slot->destination;
  const Word word = mode == Mode::Register ? cpu.r[field.reg] : field.word;
  const fp::Packed result = fp11::execute(
      cpu.fp11, instruction, slot->floating.opcode,
      instruction.use == Use::Write ? 0 : fp::Packed{word} << 48, cpu.codes);
  if (instruction.use != Use::Read)
    cpu.r[field.reg] = static_cast<Word>(result >> 48);
  return true;
}

template <Opcode opcode, Mode mode>
[[gnu::flatten]] Budget withOperand(Cpu &cpu, AddressSpace &space,
                                    const Slot *slot, Budget budget,
                                    const Slot * /*previous*/) {
  if (cpu.fp11.isDouble()) {
    if (!executeOn<opcode, mode>(cpu, space, slot))
      return decline(cpu, space, slot, budget);
    pay(budget, slot->floating.ifDouble);
  } else if (!executeOn<opcode, mode>(cpu, space, slot)) {
    return decline(cpu, space, slot, budget);
  }
  return proceedOrTrap(cpu, space, slot, budget, slot + 1 + extraWords(mode));
}

template <Opcode opcode> Handler handlerFor(std::optional<Mode> mode) {
  if (!mode)
    return internal<opcode>;
  return specialise<modeCount>(
      static_cast<unsigned>(*mode), [](auto number) -> Handler {
        constexpr auto each = Mode(+number);
        constexpr bool isRare =
            !isCommon(each) || each == Mode::Register || opcode == Opcode::Cfcc;
        return withOperand < isRare ? anyOpcode : opcode, each > ;
      });
}

template <Opcode... common>
Handler choose(std::optional<Opcode> opcode, std::optional<Mode> mode) {
  Handler handler = handlerFor<anyOpcode>(mode);
  ((handler = opcode == common ? handlerFor<common>(mode) : handler), ...);
  return handler;
}

} // namespace

Handler floatHandler(std::optional<Opcode> opcode, std::optional<Mode> mode) {
  using enum Opcode;
  return choose<Ldf, Stf, Addf, Subf, Mulf, Divf, Cmpf, Cfcc>(opcode, mode);
}

} // namespace fanfold::fast

// One instruction, from its fetch to its trace trap.

#include "Interpreter.h"

namespace fanfold::interpreter {

Interpreted Interpreter::step() {
  const Word pc = r[programCounter];
  const Word statusAtFetch = cpu.status;
  cpu.instructionPc = pc;
  cpu.holdsOff = false;
  // The 11/40's unit records an instruction only once it has been fetched.
  if (cpu.traits.mmu.isFull)
    cpu.mmu.beginInstruction(pc);
  ir = cpu.fetch();
  const bool isFetched = !cpu.abort;
  if (isFetched) {
    cpu.mmu.beginInstruction(pc);
    time = &cpu.instructionTimes.of(ir);
    spent = time->base;
    dispatch(ir, cpu.instructionSet, *this);
  }
  if (cpu.abort) {
    const bool stepsPc =
        !isFetched && isAbortAmong(cpu.traits.stepsPcBeforeFetch);
    cpu.takeAbort();
    r[programCounter] += stepsPc ? 2 : 0;
  }
  cpu.isCarryHidden = cpu.hidesCarryAfter(ir) && cpu.codes.c;
  const Word traced = cpu.traits.tracesFromFetch ? statusAtFetch : cpu.status;
  cpu.traceIsDue = traced & psw::trace && !defersTrace;
  return {ir, halted, static_cast<std::uint32_t>(spent)};
}

} // namespace fanfold::interpreter

fanfold::Interpreted fanfold::interpret(Cpu &cpu) {
  return interpreter::Interpreter(cpu).step();
}

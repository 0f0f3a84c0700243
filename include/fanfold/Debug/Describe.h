// The machine's state in words, as reports, traces and every client of the
// debugger show it.
#pragma once

#include "fanfold/Debug/StopPoint.h"
#include "fanfold/Sim/Run.h"

namespace fanfold {

constexpr unsigned priorityOf(Word psw) { return psw >> 5 & 7; }

/// "R0=000001 ... PC=001000 PSW=000004 (-Z--)".
std::string describeRegisters(const Processor &processor);
/// "N--C".
std::string describeCodes(Word psw);
/// "000004 (-Z--, priority 0)".
std::string describePsw(Word psw);
/// "000012 (10.)", with the label if the value is near one's address.
std::string describeValue(const Program &program, Word value);

constexpr unsigned floatAccumulators = 6;
/// An FP11 number in decimal, its first word being in the highest bits.
std::string describeFloat(std::uint64_t bits);
/// The FP11's form of a number, or nothing if it is out of the FP11's range.
std::optional<std::uint64_t> floatBits(double value);
/// The text in double quotes, with C's escapes.
std::string quoted(llvm::StringRef text);

/// It asks the device itself, so the memory management makes no difference.
Word readDeviceRegister(const Processor &processor, Word address);
/// "vector 100, priority 6, pending"; empty if the device never interrupts.
std::string describeInterrupt(const DeviceInfo &device,
                              const Processor &processor);
/// "line clock (held off by priority 7)", "none" and so on.
std::string describePendingInterrupts(const Run &run);
/// "interrupt from the line clock", "EMT", "odd address" and so on.
std::string describeTrap(const Trap &trap, const Run &run);

/// "Watchpoint 2".
std::string nameOf(const StopPoint &point);
/// "reads of 001100 <FIRST>".
std::string describeTarget(const StopPoint &point, const Program &program);
/// "R3 changes from 000001 to 000002"; empty for a breakpoint.
std::string describeHit(const StopPoint &point, const Hit &hit,
                        const Program &program, const Run &run);

} // namespace fanfold

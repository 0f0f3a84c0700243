#include "Engine/Caller.h"

#include "fanfold/Debug/Describe.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

constexpr Word branchToSelf = 0777;
constexpr std::size_t maxArguments = 64;
/// A routine may report its result by skipping a word or two as it returns.
constexpr std::size_t landingWords = 3;
/// The instructions that an overlay's read, or the printer, may take.
constexpr std::uint64_t housekeepingLimit = 1'000'000;

/// JSR LINK,@#, which the routine's address follows.
constexpr Word absoluteJsr(unsigned link) { return 04037 | link << 6; }

} // namespace

CallText::CallText(llvm::StringRef text) {
  auto [head, list] = text.trim().split('(');
  routine = head.trim();
  if (auto [first, rest] = routine.split(','); !rest.empty()) {
    link = parseRegister(first.trim()).value_or(stackPointer);
    routine = rest.trim();
  }
  if (routine.empty() || link == stackPointer || link == pswRegister ||
      (text.contains('(') && !list.consume_back(")")))
    throw DebugError("expected ROUTINE, ROUTINE(ARGUMENT, ...) or, for a JSR "
                     "R5, R5,ROUTINE");
  if (!list.trim().empty())
    llvm::append_range(arguments, llvm::split(list, ','));
  if (arguments.size() > maxArguments)
    throw DebugError("a call can have at most " +
                     plural(maxArguments, "argument"));
  Expression::checkSyntax(routine);
  llvm::for_each(arguments, Expression::checkSyntax);
}

Registers readRegisters(const Processor &processor) {
  Registers values{};
  for (auto [number, value] : llvm::enumerate(values))
    value = readRegister(processor, number);
  return values;
}

/// The PSW comes first, as it chooses the register set and the stack pointer.
void writeRegisters(Processor &processor, const Registers &values) {
  processor.setPsw(values[pswRegister]);
  for (unsigned number = 0; number < pswRegister; ++number)
    processor.setReg(number, values[number]);
}

/// A WAIT that the call breaks into is executed again afterwards.
Registers Caller::savedRegisters() const {
  Registers values = readRegisters(run.processor());
  if (run.processor().isWaiting())
    values[programCounter] -= 2;
  return values;
}

/// Writes `words` from `address` on, and points the PC at them.
void Caller::jumpTo(llvm::ArrayRef<Word> words, Word address, Word sp) {
  const Word top = run.processor().reg(stackPointer);
  if (top % 2 != 0 || address > top || top > ioPage ||
      !run.processor().peek(address) || !run.processor().peek(top - 2))
    throw DebugError("a call needs a stack, and the SP is " + octal(top) +
                     "; set it first");
  forgetFuture();
  run.change([words = words.vec(), address, sp](Processor &processor) {
    for (auto [index, word] : llvm::enumerate(words))
      processor.poke(address + 2 * index, word);
    processor.setReg(stackPointer, sp);
    processor.setReg(programCounter, address);
  });
}

/// Returns false if the run ends first, or takes too long.
bool Caller::runWhile(llvm::function_ref<bool()> isUnfinished,
                      std::uint64_t step) {
  const std::uint64_t end = run.now() + housekeepingLimit;
  while (isUnfinished())
    if (run.now() >= end || isFinal(run.advance(run.now() + step)))
      return false;
  return true;
}

/// This does what the linker's stub of a routine does, but for an entry point
/// that only waits.
void Caller::loadOverlay(SegmentId segment) {
  constexpr unsigned handlerLink = 5;
  const ImageSymbol *handler = program.findSymbol("$OVRH", 0);
  if (!handler)
    throw DebugError("the program has no overlay handler $OVRH");
  const Registers saved = savedRegisters();
  const Word idle = saved[stackPointer] - 2;
  const std::array<Word, 5> stub = {absoluteJsr(handlerLink), handler->value,
                                    overlayIdWord(segment), idle, branchToSelf};
  const Word address = saved[stackPointer] - 2 * stub.size();
  jumpTo(stub, address, address);
  bool hasRead =
      runWhile([&] { return run.processor().reg(programCounter) != idle; }, 16);
  run.change(
      [saved](Processor &processor) { writeRegisters(processor, saved); });
  if (!hasRead)
    throw DebugError("the overlay handler could not read segment " +
                     llvm::Twine(segment));
}

/// For a JSR PC, the code lies below the SP, where the routine may overwrite
/// it, so that nothing comes between the return address and the caller's stack.
/// The landing is never executed.
void Caller::enter(const Call &call) {
  const Registers saved = savedRegisters();
  const bool isInline = call.link != programCounter;
  std::vector<Word> words = {absoluteJsr(call.link), call.routine.address};
  const std::size_t jsrBytes = 2 * words.size();
  words.insert(words.end(), landingWords, branchToSelf);
  words.insert(isInline ? words.end() - landingWords : words.end(),
               call.arguments.begin(), call.arguments.end());
  const Word address = saved[stackPointer] - 2 * words.size();
  const Word pushed = 2 * (isInline ? words.size() : call.arguments.size());
  const std::size_t landingSize =
      2 * (landingWords + (isInline ? call.arguments.size() : 0));

  jumpTo(words, address, saved[stackPointer] - pushed);
  const std::uint64_t begin = run.now();
  records.push_back({{program.resolve(call.routine), saved},
                     {static_cast<Word>(address + jsrBytes),
                      static_cast<std::uint32_t>(landingSize)},
                     pushed,
                     begin});
  runWhile([&] { return run.now() == begin; }, 1);
}

std::vector<Word> Caller::landings() const {
  std::vector<Word> addresses;
  for (const Record &record : records)
    for (std::uint32_t at = record.landing.address;
         !record.end && at < record.landing.end(); at += 2)
      addresses.push_back(at);
  return addresses;
}

std::uint64_t Caller::nextReplayedReturn() const {
  std::uint64_t next = Bus::never;
  for (const Record &record : records)
    if (record.end && *record.end > run.now())
      next = std::min(next, *record.end);
  return next;
}

/// A routine may return while its last character is on its way, or while an
/// interrupt handler has more to print.
void Caller::letPrinterFinish() {
  constexpr Word printerStatus = 0177564;
  constexpr Word readyBit = 0200;
  constexpr std::uint64_t step = 64;
  const Processor &processor = run.processor();
  auto isPrinting = [&] {
    return (readDeviceRegister(processor, printerStatus) & readyBit) == 0;
  };
  const Word idle = processor.reg(programCounter);
  if (!isPrinting())
    return;
  run.change([idle](Processor &changed) {
    changed.poke(idle, branchToSelf);
    changed.setReg(stackPointer, std::min(idle, changed.reg(stackPointer)));
  });
  runWhile(
      [&] { return isPrinting() || processor.reg(programCounter) != idle; },
      step);
}

std::optional<CallReturn> Caller::takeReturn() {
  for (Record &record : llvm::reverse(records)) {
    if (record.end == run.now())
      return record.call;
    if (record.end ||
        !record.landing.contains(run.processor().reg(programCounter)))
      continue;
    record.call.time = run.now();
    Registers after = readRegisters(run.processor());
    after[stackPointer] += record.bytesPushed;
    after[programCounter] = record.call.before[programCounter];
    letPrinterFinish();
    run.change(
        [after](Processor &processor) { writeRegisters(processor, after); });
    record.end = run.now();
    return record.call;
  }
  return std::nullopt;
}

void Caller::forgetFuture() {
  std::erase_if(records,
                [&](const Record &record) { return record.begin > run.now(); });
  for (Record &record : records)
    if (record.end > run.now())
      record.end.reset();
}

} // namespace fanfold

// The topics of `info`.

#include "Commands/DebugSession.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <bitset>

namespace fanfold {
namespace {

void showRegisters(DebugSession &session, llvm::StringRef only) {
  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(only, names, " \t,");
  std::bitset<pswRegister + 1> wanted(names.empty() ? ~0U : 0);
  for (llvm::StringRef name : names) {
    std::optional<unsigned> number = parseRegister(name);
    if (!number)
      throw DebugError("no register " + name);
    wanted.set(*number);
  }
  for (unsigned number = 0; number < pswRegister; ++number)
    if (wanted[number])
      session.out << registerName(number) << "   "
                  << describeValue(session.program,
                                   session.processor.reg(number))
                  << '\n';
  if (wanted[pswRegister])
    session.out << "PSW  " << describePsw(session.processor.psw()) << '\n';
}

void showFloatRegisters(DebugSession &session) {
  const Processor &processor = session.processor;
  if (!hasFeature(processor.model(), Feature::Fp11))
    throw DebugError("floating-point registers are on " +
                     modelsWith(Feature::Fp11));
  for (unsigned number = 0; number < floatAccumulators; ++number)
    session.out << "AC" << number << "  "
                << describeFloat(processor.floatAccumulator(number)) << '\n';
  session.out << "FPS  " << octal(processor.floatStatus()) << '\n';
}

void showTime(DebugSession &session) {
  const Run &run = session.engine.run();
  session.out << plural(run.now(), "instruction") << " since power-up\n";
  if (std::optional<Nanoseconds> time = run.elapsed())
    session.out << formatMicroseconds(*time)
                << " microseconds since the program started\n";
}

void showDevices(DebugSession &session) {
  constexpr unsigned nameWidth = 16;
  const Processor &processor = session.processor;
  for (const DeviceInfo &device : session.engine.run().devices()) {
    std::string interrupt = describeInterrupt(device, processor);
    session.out << llvm::left_justify(device.name,
                                      interrupt.empty() ? 0 : nameWidth)
                << interrupt << '\n';
    for (auto [name, address] : device.registers)
      session.out << "  " << llvm::left_justify(name, 6) << octal(address)
                  << "  " << octal(readDeviceRegister(processor, address))
                  << '\n';
  }
  session.out << "Pending interrupts: "
              << describePendingInterrupts(session.engine.run()) << '\n';
}

void showOverlays(DebugSession &session) {
  const Image &image = session.program.image();
  if (!image.hasOverlays())
    session.out << "The program has no overlays.\n";
  for (auto [id, segment] : llvm::enumerate(image.segments))
    if (segment.isOverlay())
      session.out << "segment " << id << ", region " << segment.region << ", "
                  << octal(segment.extent.address) << '-'
                  << octal(segment.extent.end() - 1)
                  << (session.program.isResident(id) ? ", resident\n" : "\n");
}

/// The library's and the monitor's names are shown only if a text asks for
/// them.
void showSymbols(DebugSession &session, llvm::StringRef part) {
  const Program &program = session.program;
  std::vector<const ImageSymbol *> symbols;
  for (const ImageSymbol &symbol : program.image().symbols)
    if (part.empty()
            ? !symbol.isLabel || !program.isSupplied(program.placeOf(symbol))
            : llvm::StringRef(symbol.name).contains_insensitive(part))
      symbols.push_back(&symbol);
  std::ranges::sort(symbols, {}, [](const ImageSymbol *symbol) {
    return std::tuple(!symbol->isLabel, symbol->segment, symbol->value, symbol);
  });
  if (symbols.empty())
    session.out << "No symbols.\n";
  for (const ImageSymbol *symbol : symbols) {
    const ProgramAddress place = program.placeOf(*symbol);
    const char *kind = !symbol->isLabel         ? "constant"
                       : program.isCode(place)  ? "code"
                       : program.entryAt(place) ? "data"
                                                : "label";
    session.out << octal(symbol->value) << "  "
                << llvm::left_justify(symbol->name, 12) << ' '
                << (symbol->global ? "global " : "") << kind;
    if (!symbol->module.empty())
      session.out << " in " << symbol->module;
    if (place.segment != ProgramAddress::resident)
      session.out << ", segment " << place.segment;
    session.out << '\n';
  }
}

} // namespace

void infoCommand(DebugSession &session, llvm::StringRef text) {
  auto [topic, rest] = llvm::getToken(text);
  auto is = [topic = topic](llvm::StringRef name) {
    return !topic.empty() && name.starts_with(topic);
  };
  if (is("registers"))
    showRegisters(session, rest.trim());
  else if (is("breakpoints") || is("watchpoints"))
    listStopPoints(session);
  else if (is("float"))
    showFloatRegisters(session);
  else if (is("line"))
    session.out << session.program.describeWithLine(
                       parsePlace(session, rest.trim()).front())
                << '\n';
  else if (is("time"))
    showTime(session);
  else if (is("devices"))
    showDevices(session);
  else if (is("overlays"))
    showOverlays(session);
  else if (is("symbols"))
    showSymbols(session, rest.trim());
  else
    throw DebugError("expected registers, breakpoints, float, line, time, "
                     "devices, overlays or symbols after 'info'");
}

} // namespace fanfold

// The options of a run, and their help.

#include "fanfold/Driver/Simulate.h"
#include "fanfold/Host/Options.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

/// Takes up to `most` digits off `text` as one byte.
std::optional<char> takeNumber(llvm::StringRef &text, unsigned radix,
                               std::size_t most) {
  llvm::StringRef digits = text.take_front(most).take_while(
      [&](char c) { return llvm::hexDigitValue(c) < radix; });
  Byte value = 0;
  if (digits.getAsInteger(radix, value))
    return std::nullopt;
  text = text.drop_front(digits.size());
  return static_cast<char>(value);
}

/// Reads C's escapes, and \e.
Complaint unescape(llvm::StringRef text, std::string &result) {
  constexpr llvm::StringLiteral letters = "abefnrtv\\'\"?";
  constexpr llvm::StringLiteral meanings = "\a\b\033\f\n\r\t\v\\'\"?";
  result.clear();
  while (!text.empty()) {
    std::optional<char> next = text.front();
    text = text.drop_front();
    std::size_t letter = letters.find_first_of(text.take_front());
    if (next == '\\' && letter < meanings.size()) {
      next = meanings[letter];
      text = text.drop_front();
    } else if (next == '\\') {
      next = text.consume_front("x") ? takeNumber(text, 16, 2)
                                     : takeNumber(text, 8, 3);
    }
    if (!next)
      return "expected a C escape such as \\r or \\015 after the backslash; "
             "write \\\\ for a backslash itself";
    result += *next;
  }
  return std::nullopt;
}

Complaint checkStart(llvm::StringRef text) {
  if (!text.empty() && !llvm::isDigit(text.front()))
    return std::nullopt;
  Word address = 0;
  if (Complaint complaint = CommandLine::parseWord(text, address))
    return complaint;
  return address % 2 != 0 ? Complaint("the address must be even")
                          : std::nullopt;
}

void addMachineOptions(CommandLine &options, RunSettings &settings) {
  options.group("Machine");
  options.word("switches", "WORD", settings.switches,
               "set the switch register (default 0)");
  options.word("switches-after-load", "WORD", settings.switchesAfterLoad,
               "change it once the tape's loader has finished");
  options.flag("no-switch-register", settings.noSwitchRegister,
               "a machine without one, and a loader to suit");
  options.text("loader", pathValue("TAPE"), settings.loader,
               "boot this absolute loader, not the built-in one");
  options.option("start", "PLACE", "start at this address or label",
                 [&settings](llvm::StringRef text) {
                   settings.start = text;
                   return checkStart(text);
                 });
  options.choice<BootDevice>("boot", "DEVICE", settings.boot,
                             {{"pr", BootDevice::Reader},
                              {"tt", BootDevice::Teletype},
                              {"rk", BootDevice::Disk}},
                             "boot pr (reader), tt (Teletype) or rk (disk)");
  options.texts("reader", pathValue(), settings.readers,
                "a tape for the fast reader, after those before it");
  options.texts("tty-reader", pathValue(), settings.teletypeReaders,
                "a tape for the Teletype; booted if it is alone");
  options.text("punch", outputValue(), settings.punch, "keep what is punched");
  options.texts("disk", {"FILE", OptionValue::Kind::Path, "write-disk"},
                settings.disks, "an RK05 image, for drives 0 and up");
  options.flag("write-disk", settings.writeDisk,
               "save changed disks to their files when the run ends");
}

void addConsoleOptions(CommandLine &options, RunSettings &settings) {
  options.group("Console and ending (TEXT takes C escapes; Return is \\r)");
  options.option("expect", textValue, "wait until TEXT is printed, then...",
                 [&settings](llvm::StringRef text) {
                   settings.lacksSend = true;
                   return unescape(text,
                                   settings.dialogue.emplace_back().expect);
                 });
  options.option("send", textValue, "...type TEXT; pairs act in order",
                 [&settings](llvm::StringRef text) {
                   if (!std::exchange(settings.lacksSend, false))
                     settings.dialogue.emplace_back();
                   return unescape(text, settings.dialogue.back().send);
                 });
  options.option("until", textValue,
                 "stop when TEXT is printed after the last pair",
                 [&settings](llvm::StringRef text) {
                   return text.empty() ? Complaint("the value is empty")
                                       : unescape(text, settings.until);
                 });
  options.flag("raw-input", settings.rawInput,
               "no escape key, and no Return for a newline");
  options.flag("realtime", settings.realtime,
               "run the processor and devices at their real speeds");
  options.count("baud", "N", settings.baud, 50, 115'200,
                "the console's speed under --realtime");
  options.choice<Execution>("execution", "WAY", settings.execution,
                            {{"interpret", Execution::Interpret},
                             {"decode", Execution::Decode},
                             {"translate", Execution::TranslateHot},
                             {"translate-all", Execution::TranslateAll}},
                            "");
  options.count("max-instructions", "N", settings.maxInstructions, 0,
                std::numeric_limits<std::int64_t>::max(),
                "stop after N instructions, the boot's included");
  options.text("report", outputValue(), settings.report,
               "write why it stopped, and the registers, as JSON");
}

Complaint checkCommand(llvm::StringRef text) {
  if (text.size() > rt11LineLength ||
      !llvm::all_of(text, [](char c) { return llvm::isPrint(c) || c == '\t'; }))
    return "expected a line of at most 80 ASCII characters";
  return std::nullopt;
}

void addRt11Options(CommandLine &options, RunSettings &settings) {
  options.group("RT-11 programs");
  addMonitorOption(options, settings.monitor,
                   "load the monitor or not (default: if it is called)");
  options.text("dir", outputValue("FOLDER"), settings.folder,
               "the files of DK: and SY:");
  options.option("command-line", textValue,
                 "answer the next .GTLIN or .CSI request",
                 [&settings](llvm::StringRef text) {
                   settings.commandLines.emplace_back(text);
                   return checkCommand(text);
                 });
  options.option("arguments", textValue,
                 "pass TEXT to the program, as RT-11's RUN does",
                 [&settings](llvm::StringRef text) {
                   settings.arguments = text;
                   return checkCommand(text);
                 });
}

} // namespace

void addRunOptions(CommandLine &options, RunSettings &settings) {
  addMachineOptions(options, settings);
  addConsoleOptions(options, settings);
  addRt11Options(options, settings);
  addDebugOptions(options, settings);
  options.warnings({printerOverrunWarning, punchDiscardedWarning,
                    writesDiscardedWarning, monitorWarning});
}

} // namespace fanfold

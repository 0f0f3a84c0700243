// ff-sim: reads a program, and boots it on a simulated PDP-11.

#include "fanfold/Host/Options.h"
#include "fanfold/Host/Session.h"
#include "fanfold/Host/Tool.h"

using namespace fanfold;

namespace {

constexpr ToolHelp help = {"ff-sim", "[OPTIONS] [TAPE|PROGRAM]",
                           R"(Boot a paper tape on a simulated PDP-11.
The bootstrap reads the absolute loader, which reads the tape. A bootable strip,
card deck, SAV image or program file runs too; with none, the boot ROM prompts.
The console is standard input and output. On a terminal, Ctrl-E ends the run, or
breaks into the debugger. The exit status is 3 if the tape does not load, the
program fails, faults or hangs, the limit is reached or an awaited text never
comes.)",
                           R"(ff-sim hello.lda
ff-sim --model 11/20 --expect 'READY' --send 'RUN\r' --until 'STOP' basic.ptap
ff-sim --disk system.rk05 --boot rk)"};

} // namespace

int main(int argc, char **argv) {
  Tool tool(help, argc, argv);
  RunSettings settings;
  LoadSettings load;
  InputSettings input;
  addForceOption(tool.options, tool.files);
  tool.options.group("Machine");
  addModelOption(tool.options, settings.model,
                 "11/03, 11/05, 11/20, 11/23, 11/34, 11/40, 11/45, 11/70 (the "
                 "default), 11/73, t11, 1801vm1 or 1801vm2");
  tool.options.count("memory", "KIB", settings.memoryKiB, minMemoryKiB,
                     maxMemoryKiB, "the size of memory (default 56)");
  tool.options.option(
      "rom", {"ADDR=FILE", OptionValue::Kind::PathsAfterEquals},
      "FILE's bytes as ROM, started if there is no tape",
      [&](llvm::StringRef text) { return addRomFile(text, settings); });
  addRunOptions(tool.options, settings);
  tool.options.abridge("ff-tape list",
                       [&] { addInputFormatOptions(tool.options, input); });
  tool.options.abridge("ff-load", [&] {
    addLibraryOption(tool.options, load);
    addModeOption(tool.options, load);
  });
  if (std::optional<int> status = tool.parse())
    return *status;
  if (tool.operands.size() > 1)
    return tool.usageError("only one tape can be booted; mount others with "
                           "--reader");
  if (Complaint complaint = checkRunSettings(settings))
    return tool.usageError(*complaint);

  load.model = settings.model;
  load.memoryKiB = settings.memoryKiB;
  protectRunInputs(tool.env, settings);
  std::optional<BootProgram> program;
  if (!tool.operands.empty()) {
    program = readBootProgram(tool.env, tool.operands.front(), load, input);
    if (!program) {
      reportRefusedRun(tool.env, settings);
      return tool.finish(exitBadInput);
    }
  }
  return tool.finish(runOnTerminal(tool.env, settings, std::move(program)));
}

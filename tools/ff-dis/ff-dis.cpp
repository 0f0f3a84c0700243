// The command line of ff-dis.

#include "fanfold/Driver/Project.h"
#include "fanfold/Driver/Recover.h"
#include "fanfold/Driver/RecoverRun.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Host/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace fanfold;

namespace {

constexpr ToolHelp help{
    "ff-dis", "[OPTIONS] PROGRAM",
    R"(Turn a tape, an RT-11 image or a ROM back into MACRO-11 source.
The source is built and compared with the program before it is written. Its
addresses are labels, so it can be edited, or moved with fanfold build --base.
A hints file has lines such as 'code 1234', 'data 2000-2077', 'text 3000-3017',
'pointer 2004', 'number 2006', 'name 1234 GETCH' and 'comment 1234 Reads a key'.)",
    R"(ff-dis -o basic basic.ptap && fanfold build basic
ff-dis -o game --hints game.hints --run --send 'Y\r' GAME.SAV
ff-dis --base 173000 boot.rom > boot.mac)"};

struct Settings {
  std::string folder;
  InputSettings input;
  RecoverSettings recovery;
  bool runs = false;
  RunSettings run;
};

/// Standard output may have the source, so the program prints on standard
/// error.
class EchoingConsole final : public Console {
public:
  void print(char character) override {
    if (!llvm::isPrint(character) && character != '\n' && character != '\t')
      return;
    llvm::errs() << character;
    isInLine = character != '\n';
  }
  void finishLine() override {
    if (isInLine)
      print('\n');
  }

private:
  bool isInLine = false;
};

void addOptions(Tool &tool, Settings &settings) {
  CommandLine &options = tool.options;
  options.text("output,o", outputValue("FOLDER"), settings.folder,
               "write sources and a fanfold.project there (default: the source "
               "goes to standard output)");
  addForceOption(options, tool.files,
                 "replace sources in FOLDER even if they differ");
  options.text("hints", pathValue(), settings.recovery.hints,
               "what you know to be code, data or pointers, and your names");
  options.texts(
      "names", pathValue(), settings.recovery.names,
      "take names from a load map, an STB or a program file (default: "
      "one of the same name beside PROGRAM)");
  options.flag("run", settings.runs,
               "run the program first, and take what it executes and reads as "
               "evidence");
  addInputOptions(options, settings.input);
  options.abridge("ff-sim, for --run", [&] {
    addModelOption(options, settings.run.model, "the machine");
    addRunOptions(options, settings.run);
  });
}

Complaint checkSettings(const Settings &settings) {
  const RunSettings &run = settings.run;
  if (run.isDebugging())
    return "ff-dis has no debugger; use ff-sim";
  if (!settings.runs &&
      (!run.dialogue.empty() || !run.until.empty() || run.maxInstructions ||
       run.model || run.asksForMonitor() || run.start || run.switches ||
       run.check || !run.disks.empty() || !run.readers.empty() ||
       !(run.report + run.trace + run.profile + run.coverage + run.punch)
            .empty()))
    return "the simulator's options need --run";
  return checkRunSettings(run);
}

void writeFolder(Tool &tool, const std::string &folder,
                 RecoveredProject project) {
  if (const std::error_code error = llvm::sys::fs::create_directories(folder))
    return tool.diags.error(inFile(folder),
                            "cannot make this folder: " + error.message());
  std::vector<Copy> files = std::move(project.sources);
  llvm::append_range(files, project.others);
  for (Copy &file : files)
    file.path = pathFrom(folder, file.path);
  tool.files.writeCopies(files);
}

void printSources(Tool &tool, const Loadable &program,
                  const RecoveredProject &project) {
  for (const Copy &source : project.sources)
    tool.env.out << llvm::toStringRef(source.data);
  tool.env.out.flush();
  if (!project.standsAlone)
    tool.diags.remark(inFile(program.name),
                      "this source needs a project file to make the same "
                      "program; -o FOLDER writes one");
}

} // namespace

int main(int argc, char **argv) {
  Tool tool(help, argc, argv);
  Settings settings;
  addOptions(tool, settings);
  if (const std::optional<int> status = tool.parse())
    return *status;
  if (tool.operands.size() != 1)
    return tool.usageError("expected one program");
  settings.run.memoryKiB = settings.input.memoryKiB;
  if (const Complaint complaint = checkSettings(settings))
    return tool.usageError(*complaint);

  const std::optional<Loadable> program =
      readSoundInput(tool.env, tool.operands.front(), settings.input);
  if (!program)
    return tool.finish();
  Hints hints = readHintsFor(tool.env, *program, settings.recovery);
  if (tool.diags.hasErrors())
    return tool.finish();
  if (settings.runs) {
    EchoingConsole console;
    const std::optional<Hints> seen =
        observeRun(tool.env, settings.run, {*program, program->file}, console);
    if (!seen)
      return tool.finish(exitRunFailed);
    hints.insert(hints.begin(), seen->begin(), seen->end());
  }
  const bool isPrinted = settings.folder.empty() || settings.folder == "-";
  const std::optional<RecoveredProject> project =
      recoverProject(tool.env, *program, hints, isPrinted);
  if (project && isPrinted)
    printSources(tool, *program, *project);
  else if (project)
    writeFolder(tool, settings.folder, *project);
  if (project && !tool.diags.hasErrors())
    tool.diags.remark(inFile(program->name), describeCounts(project->counts));
  return tool.finish();
}

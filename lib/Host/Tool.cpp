// What every program does before and after its one job.

#include "fanfold/Host/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace fanfold {
namespace {

void printHeading(const ToolHelp &help) {
  llvm::outs() << "Usage: " << help.name << ' ' << help.usage << "\n\n"
               << help.description.rtrim() << '\n';
}

void printExample(const ToolHelp &help) {
  llvm::outs() << "\nExample:\n";
  for (llvm::StringRef line : llvm::split(help.example.rtrim(), '\n'))
    llvm::outs() << "  " << line << '\n';
}

void printCommands(const ToolHelp &help, llvm::ArrayRef<Subcommand> commands) {
  printHeading(help);
  llvm::outs() << "\nCommands:\n";
  for (const Subcommand &command : commands)
    llvm::outs() << "  " << llvm::left_justify(command.name, 12)
                 << command.summary << '\n';
  llvm::outs() << "\n'" << help.name
               << " COMMAND --help' lists a command's options.\n";
  printExample(help);
}

/// The next file to be opened would take the number of a closed stream, and get
/// its text. What is opened in its place fails just as the closed one did.
void reserveStandardStreams() {
  for (int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(descriptor, F_GETFD) < 0)
      open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/// The threads have ended on return, so none can take a signal that a simulated
/// run is waiting for.
void runOnAllCores(std::size_t count, Environment::Task task) {
  std::atomic<std::size_t> next = 0;
  auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++)
      task(index);
  };
  if (count < 2)
    return work();
  llvm::DefaultThreadPool pool;
  for (std::size_t i = 1;
       i < std::min<std::size_t>(count, pool.getMaxConcurrency()); ++i)
    pool.async(work);
  work();
}

llvm::StringRef programName(const ToolHelp &help) {
  return help.name.split(' ').first;
}

} // namespace

Tool::Tool(const ToolHelp &help, int argc, char **argv)
    : diags(llvm::errs(), programName(help)),
      env{files, diags, llvm::outs(), runOnAllCores}, help(help),
      arguments(argv + std::min(argc, 1), argv + argc) {
  reserveStandardStreams();
  // A closed pipe or a file size limit then fails the write, which is reported
  // like any other, instead of killing the run.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  llvm::errs().enable_colors(llvm::errs().has_colors());
}

std::optional<int> Tool::parse() {
  options.group("Messages");
  options.flag("help,h", wantsHelp, "show this text");
  options.flag("version", wantsVersion, "show the version");
  if (Complaint complaint = options.parse(arguments, operands))
    return usageError(*complaint);
  if (wantsHelp) {
    printHeading(help);
    options.printOptions(llvm::outs());
    printExample(help);
    return finish();
  }
  if (wantsVersion) {
    llvm::outs() << programName(help) << " (Fanfold) " FANFOLD_VERSION "\n";
    return finish();
  }
  return std::nullopt;
}

int Tool::usageError(const llvm::Twine &message) {
  diags.error({}, message);
  llvm::errs() << "Usage: " << help.name << ' ' << help.usage << "\nTry '"
               << help.name << " --help' for more.\n";
  return finish(exitBadUsage);
}

int Tool::finish(int status) {
  llvm::raw_fd_ostream &out = llvm::outs();
  out.flush();
  if (out.has_error())
    diags.error(inFile("<stdout>"), "cannot write: " + out.error().message());
  out.clear_error();
  llvm::errs().clear_error();
  return status == exitSuccess && diags.hasErrors() ? exitBadInput : status;
}

int runSubcommand(const ToolHelp &help, llvm::ArrayRef<Subcommand> commands,
                  int argc, char **argv) {
  llvm::StringRef word = argc > 1 ? argv[1] : "";
  SpellingSuggester suggester(word);
  std::vector<llvm::StringRef> names;
  for (const Subcommand &command : commands) {
    if (command.name == word)
      return command.main(argc - 1, argv + 1);
    suggester.consider(command.name);
    names.push_back(command.name);
  }
  Tool tool(help, std::min(argc, 2), argv);
  if (word == "--help" || word == "-h" || word == "help") {
    printCommands(help, commands);
    return tool.finish();
  }
  if (word == "--version")
    return tool.parse().value_or(exitSuccess);
  std::string choices = CommandLine::expectedOneOf(names);
  if (word.empty() || word.starts_with("-"))
    return tool.usageError("a command must come first; " + choices);
  return tool.usageError(
      "unknown command '" + word + "'" +
      (suggester.best().empty() ? "; " + choices : suggester.hint()));
}

} // namespace fanfold

// The table of commands, which also is their help. A command may be given by
// its short name or by any beginning that no other shares.

#include "Commands/DebugSession.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace fanfold {
namespace {

/// The arguments of a motion that can be made N times, or again by an empty
/// line.
constexpr llvm::StringLiteral repeatCount = "[N]";

struct Command {
  llvm::StringLiteral name;
  llvm::StringLiteral shortName;
  llvm::StringLiteral arguments;
  void (*run)(DebugSession &, llvm::StringRef);
  llvm::StringLiteral summary;
  llvm::StringLiteral details = "";
};

void helpCommand(DebugSession &session, llvm::StringRef text);

void quitCommand(DebugSession &session, llvm::StringRef /*text*/) {
  session.hasQuit = true;
}

template <Motion motion>
void forward(DebugSession &session, llvm::StringRef text) {
  startMotion(session, text, motion, Direction::Forward);
}

template <Motion motion>
void backward(DebugSession &session, llvm::StringRef text) {
  startMotion(session, text, motion, Direction::Backward);
}

constexpr llvm::StringLiteral watchHelp =
    "WHAT is the address of a word, byte(ADDRESS), or the bytes FROM,TO or\n"
    "FROM,+LENGTH. A device's DMA counts as the processor's accesses do.\n"
    "Follow it with reverse-continue to find the last time that it happened.\n";

constexpr llvm::StringLiteral placeHelp =
    "PLACE is a symbol, an octal address, FILE:LINE, or :LINE in the current "
    "file.\nA bare number is a line if the program has nothing at that "
    "address.\nA local label is 10$ in the current block, or START.10$ in "
    "START's.\nA condition is an expression: see 'help print'.\n";

constexpr std::array commands = std::to_array<Command>({
    {"break", "b", "[PLACE] [if COND]", breakCommand, "stop on reaching PLACE",
     placeHelp},
    {"tbreak", "", "[PLACE] [if COND]", temporaryBreakCommand,
     "the same, once only", placeHelp},
    {"watch", "", "WHAT [if COND]", watchCommand,
     "stop when memory or a register changes", watchHelp},
    {"rwatch", "", "WHAT [if COND]", readWatchCommand,
     "stop when memory is read", watchHelp},
    {"awatch", "", "WHAT [if COND]", accessWatchCommand,
     "stop when it is read or written", watchHelp},
    {"catch", "", "[KIND] [VECTOR]", catchCommand,
     "stop on a trap or an interrupt",
     "KIND is trap or interrupt; without it both count, and without VECTOR "
     "any\ndoes. It stops at the handler's first instruction. 'if COND' may "
     "follow.\n"},
    {"delete", "d", "[NUMBER]...", deleteCommand,
     "remove breakpoints and watchpoints"},
    {"disable", "", "[NUMBER]...", disableCommand, "set them aside"},
    {"enable", "", "[NUMBER]...", enableCommand, "bring them back"},
    {"condition", "", "NUMBER [COND]", conditionCommand,
     "change or remove a condition"},
    {"ignore", "", "NUMBER COUNT", ignoreCommand,
     "pass over its next COUNT hits"},
    {"commands", "", "[NUMBER]", commandsCommand,
     "give it commands to carry out at each hit",
     "The commands follow, one to a line, and then 'end'. One that runs the\n"
     "program, such as continue, is the last to count. If the first is "
     "'silent',\nthe stop is not announced.\n"},
    {"continue", "c", repeatCount, forward<Motion::Continue>,
     "run to the next stop", "Ctrl-E breaks in.\n"},
    {"advance", "until", "PLACE", advanceCommand, "run to PLACE", placeHelp},
    {"run", "r", "", runCommand, "go back to the start, and continue"},
    {"step", "s", repeatCount, forward<Motion::Step>, "run one source line",
     "It passes over the run-time library and the monitor; stepi goes in.\n"},
    {"next", "n", repeatCount, forward<Motion::Next>,
     "the same, passing over calls and traps"},
    {"stepi", "si", repeatCount, forward<Motion::StepInstruction>,
     "run one instruction"},
    {"nexti", "ni", repeatCount, forward<Motion::NextInstruction>,
     "the same, passing over calls and traps"},
    {"finish", "fin", "", forward<Motion::Finish>,
     "run until this routine returns"},
    {"call", "", "ROUTINE[(ARG,...)]", callCommand,
     "run a routine, and come back here",
     "It is called by JSR PC, with any arguments on the stack as in C, or for\n"
     "R5,ROUTINE by JSR R5, with the arguments after the JSR. The registers "
     "and\nmemory stay as it leaves them.\n"},
    {"reverse-continue", "rc", repeatCount, backward<Motion::Continue>,
     "run backwards to the last stop"},
    {"reverse-step", "rs", repeatCount, backward<Motion::Step>,
     "go back one source line"},
    {"reverse-next", "rn", repeatCount, backward<Motion::Next>,
     "the same, passing over calls and traps"},
    {"reverse-stepi", "rsi", repeatCount, backward<Motion::StepInstruction>,
     "go back one instruction"},
    {"reverse-finish", "", "", backward<Motion::Finish>,
     "go back to the call of this routine"},
    {"backtrace", "bt", "", backtraceCommand, "show the calls under way"},
    {"where", "", "", backtraceCommand, "the same"},
    {"frame", "f", "[N]", frameCommand, "select and show one of those calls",
     "Names, line numbers, list and finish then go by that frame. Registers "
     "and\nmemory keep their present values.\n"},
    {"up", "", "[LEVELS]", upCommand, "select the caller's frame"},
    {"down", "", "[LEVELS]", downCommand, "select the callee's"},
    {"x", "", "[/NF] [ADDRESS]", examineCommand, "show memory",
     "N is a decimal count. F is o (octal words, the default), d or u "
     "(decimal),\nx (hexadecimal), t (binary), a (address), c (characters), s "
     "(text up to a\nzero byte), r (Radix-50) or i (instructions); add b for "
     "bytes.\n"},
    {"find", "", "[/b] FROM,TO,VALUE...", findInMemoryCommand, "search memory",
     "TO can be +LENGTH. Commas part the values, which are words, or with /b "
     "bytes,\nor text in double quotes. One value alone is sought in all of "
     "memory.\n"},
    {"print", "p", "[/F] EXPRESSION", printCommand, "show a value",
     "An expression has C's operators, on unsigned words. Numbers are octal, "
     "or\ndecimal with a dot; 'A is a character. Registers are R0 to R5, SP, "
     "PC "
     "and\nPSW, with or without a $, and the flags are $N, $Z, $V and $C.\nA "
     "label is its address: *COUNT is the "
     "word "
     "there\nand byte(COUNT) the byte. F is as for x.\n"},
    {"assert", "", "COND", assertCommand, "fail the run unless COND holds"},
    {"display", "", "[/F] EXPRESSION", displayCommand,
     "print it at every stop"},
    {"undisplay", "", "", undisplayCommand, "end all displays"},
    {"set", "", "TARGET = VALUE", setCommand, "change a register or memory",
     "TARGET is a register, a flag such as $C, an address such as COUNT or "
     "*R0,\nor byte(ADDRESS).\n"
     "A change made in the past discards what had come after.\n"},
    {"info", "i", "TOPIC", infoCommand,
     "show registers, breakpoints, devices and more",
     "TOPIC is registers, breakpoints, float, line, time, devices, overlays "
     "or\n"
     "symbols. 'info symbols TEXT' lists the names that contain TEXT.\n"},
    {"list", "l", "[PLACE|FIRST,LAST]", listCommand, "show the source"},
    {"disassemble", "", "[FROM[,TO]]", disassembleCommand, "show instructions"},
    {"help", "h", "[COMMAND]", helpCommand, "show this list, or more on one"},
    {"quit", "q", "", quitCommand, "end the run"},
});

std::vector<const Command *> commandsNamed(llvm::StringRef name) {
  std::vector<const Command *> found;
  for (const Command &command : commands) {
    if (name.equals_insensitive(command.name) ||
        (!name.empty() && name.equals_insensitive(command.shortName)))
      return {&command};
    if (!name.empty() && command.name.starts_with_insensitive(name))
      found.push_back(&command);
  }
  return found;
}

const Command &findCommand(llvm::StringRef name) {
  std::vector<const Command *> found = commandsNamed(name);
  if (found.size() == 1)
    return *found.front();
  if (!found.empty())
    throw DebugError("'" + name + "' could be " + found[0]->name + " or " +
                     found[1]->name);
  SpellingSuggester suggester(name);
  for (const Command &command : commands)
    suggester.consider(command.name);
  throw DebugError(
      "no command '" + name + "'" +
      (suggester.best().empty() ? "; 'help' lists them" : suggester.hint()));
}

void printSummary(const Command &command, llvm::raw_ostream &out) {
  std::string usage = command.name.str();
  if (!command.shortName.empty())
    usage += ", " + command.shortName.str();
  out << llvm::left_justify(usage + " " + command.arguments.str(), 30)
      << command.summary << '\n';
}

void helpCommand(DebugSession &session, llvm::StringRef text) {
  if (text.empty()) {
    for (const Command &command : commands)
      printSummary(command, session.out);
    return;
  }
  const Command &command = findCommand(llvm::getToken(text).first);
  printSummary(command, session.out);
  session.out << command.details;
}

llvm::StringRef commandName(llvm::StringRef line) {
  return line.take_front(line.find_first_of(" \t/*$", 1));
}

/// Takes a line that follows `commands`.
void collect(DebugSession &session, llvm::StringRef line, const Location &at) {
  std::deque<DebugSession::Line> &lines =
      session.attached[session.collectingFor];
  if (line.equals_insensitive("end"))
    session.collectingFor = 0;
  else if (lines.empty() && line.equals_insensitive("silent"))
    lines.push_back({line.lower(), at});
  else if (findCommand(commandName(line)).run == commandsCommand)
    throw DebugError("expected 'end' before more commands are given");
  else
    lines.push_back({line.str(), at});
}

} // namespace

DebugCommands::DebugCommands(DebugEngine &engine, Console &console,
                             llvm::raw_ostream &out, Diagnostics &diags)
    : session(new DebugSession{engine, console, out, diags}) {}

DebugCommands::~DebugCommands() = default;

void DebugCommands::showPosition() {
  session->program.warnOfChangedSources(session->diags);
  fanfold::showPosition(*session);
}

bool DebugCommands::execute(llvm::StringRef line, const Location &at) {
  line = line.trim();
  if (line.empty() || line.front() == '#' || line.front() == ';')
    return true;
  try {
    if (isCollecting()) {
      collect(*session, line, at);
      return true;
    }
    llvm::StringRef name = commandName(line);
    llvm::StringRef text = line.drop_front(name.size()).trim();
    const Command &command = findCommand(name);
    if (command.arguments.empty() && !text.empty())
      throw DebugError(command.name + " takes nothing after it");
    command.run(*session, text);
    return true;
  } catch (const DebugError &error) {
    session->out.flush();
    session->diags.error(at, error.what());
    session->hasScriptError |= !at.file.empty();
    return false;
  }
}

bool DebugCommands::proceed() {
  DebugEngine &engine = session->engine;
  std::deque<DebugSession::Line> &pending = session->pending;
  while (!engine.isMoving() && !pending.empty() && !hasQuit()) {
    const DebugSession::Line line = std::move(pending.front());
    pending.pop_front();
    if (!execute(line.text, line.at))
      pending.clear();
  }
  if (!engine.isMoving())
    return false;
  if (std::optional<IdleWait> wait = engine.idleWait())
    session->console.wait(*wait);
  if (std::optional<DebugEvent> event = engine.proceed())
    endMotion(*session, *event);
  return engine.isMoving() || !pending.empty();
}

void DebugCommands::interrupt() {
  endMotion(*session, session->engine.interrupt());
}

bool DebugCommands::isQuery(llvm::StringRef line) {
  constexpr std::array queries = {
      backtraceCommand, examineCommand,     printCommand, infoCommand,
      listCommand,      disassembleCommand, helpCommand,  findInMemoryCommand};
  std::vector<const Command *> found = commandsNamed(commandName(line.trim()));
  return found.size() == 1 && llvm::is_contained(queries, found.front()->run);
}

bool DebugCommands::hasQuit() const { return session->hasQuit; }
bool DebugCommands::isCollecting() const { return session->collectingFor != 0; }
bool DebugCommands::hasScriptError() const { return session->hasScriptError; }
bool DebugCommands::hasFailedAssertion() const {
  return session->hasFailedAssertion;
}

llvm::StringRef DebugCommands::repetitionOf(llvm::StringRef line) {
  line = line.trim();
  std::vector<const Command *> found = commandsNamed(commandName(line));
  if (found.size() != 1)
    return "";
  if (found.front()->run == examineCommand || found.front()->run == listCommand)
    return found.front()->name;
  return found.front()->arguments == repeatCount ? line : "";
}

} // namespace fanfold

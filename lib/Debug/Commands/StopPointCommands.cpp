// The commands that set, list and remove breakpoints, watchpoints and
// catchpoints.

#include "Commands/DebugSession.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

using Access = StopPoint::Data::Access;

/// Takes "if CONDITION" off the end of `text`.
llvm::StringRef takeCondition(llvm::StringRef &text) {
  std::string spaced = " " + text.lower() + " ";
  std::ranges::replace_if(
      spaced, [](char c) { return c == '\t' || c == '('; }, ' ');
  std::size_t at = spaced.find(" if ");
  if (at == std::string::npos)
    return "";
  llvm::StringRef condition = text.substr(at + 2).trim();
  if (condition.empty())
    throw DebugError("expected a condition after 'if'");
  text = text.take_front(at).rtrim();
  return condition;
}

void describe(const DebugSession &session, const StopPoint &point) {
  session.out << nameOf(point) << ": "
              << describeTarget(point, session.program);
  if (point.condition)
    session.out << " if " << point.condition->text();
  session.out << (point.isEnabled ? "" : " (disabled)");
  if (point.hitCount != 0)
    session.out << ", hit " << plural(point.hitCount, "time");
  if (point.ignoreCount != 0)
    session.out << ", ignoring the next " << plural(point.ignoreCount, "hit");
  session.out << '\n';
  if (auto lines = session.attached.find(point.number);
      lines != session.attached.end())
    for (const DebugSession::Line &line : lines->second)
      session.out << "    " << line.text << '\n';
}

void add(DebugSession &session, StopPoint point, llvm::StringRef condition) {
  point.condition = session.engine.compileCondition(point, condition);
  describe(session, session.engine.add(std::move(point)));
}

unsigned parseNumber(const DebugSession &session, llvm::StringRef text) {
  unsigned number = 0;
  if (text.getAsInteger(10, number) || !session.engine.findStopPoint(number))
    throw DebugError("no breakpoint or watchpoint " + text +
                     "; 'info breakpoints' lists them");
  return number;
}

/// The numbers in `text`, or all if there are none.
std::vector<unsigned> parseNumbers(const DebugSession &session,
                                   llvm::StringRef text) {
  std::vector<unsigned> numbers;
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words);
  for (llvm::StringRef word : words)
    numbers.push_back(parseNumber(session, word));
  if (words.empty())
    for (const StopPoint &point : session.engine.stopPoints())
      numbers.push_back(point.number);
  return numbers;
}

/// ADDRESS for a word, byte(ADDRESS), or FROM,TO.
StopPoint::Data parseWatched(const DebugSession &session, llvm::StringRef text,
                             Access access) {
  if (text.empty())
    throw DebugError("expected what to watch, such as COUNT, *R0, BUFFER,+100 "
                     "or R3");
  if (text.find_first_of("=<>") != llvm::StringRef::npos &&
      !text.contains("<<") && !text.contains(">>"))
    throw DebugError("watch takes an address, and then a condition, as in "
                     "'watch COUNT if *COUNT > 5'");
  auto [from, to] = text.split(',');
  bool isByte = consumeByteOrStar(from);
  ProgramAddress first = parseAddress(session, from.trim());
  AddressRange range{first.address, 1};
  if (text.contains(','))
    range.size = std::max<std::uint32_t>(parseEnd(session, first.address, to),
                                         first.address) -
                 first.address;
  else if (!isByte)
    range = {static_cast<Word>(first.address & ~1), 2};
  return {range, access, first.segment};
}

void watch(DebugSession &session, llvm::StringRef text, Access access) {
  llvm::StringRef condition = takeCondition(text);
  std::optional<unsigned> number = parseRegister(text);
  if (!number)
    add(session, {parseWatched(session, text, access)}, condition);
  else if (access == Access::Change)
    add(session, {StopPoint::Register{*number}}, condition);
  else
    throw DebugError("a register can be watched only for changes; write *" +
                     text + " for the word that it points to");
}

void setBreakpoint(DebugSession &session, llvm::StringRef text,
                   bool isTemporary) {
  llvm::StringRef condition = takeCondition(text);
  add(session,
      {.target = StopPoint::Code{parsePlace(session, text)},
       .isTemporary = isTemporary},
      condition);
}

} // namespace

void breakCommand(DebugSession &session, llvm::StringRef text) {
  setBreakpoint(session, text, false);
}

void temporaryBreakCommand(DebugSession &session, llvm::StringRef text) {
  setBreakpoint(session, text, true);
}

void watchCommand(DebugSession &session, llvm::StringRef text) {
  watch(session, text, Access::Change);
}

void readWatchCommand(DebugSession &session, llvm::StringRef text) {
  watch(session, text, Access::Read);
}

void accessWatchCommand(DebugSession &session, llvm::StringRef text) {
  watch(session, text, Access::Any);
}

void catchCommand(DebugSession &session, llvm::StringRef text) {
  constexpr Word vectorBytes = 4;
  llvm::StringRef condition = takeCondition(text);
  auto [word, rest] = llvm::getToken(text);
  auto is = [word = word](llvm::StringRef name) {
    return word.equals_insensitive(name) ||
           word.equals_insensitive(name.drop_back());
  };
  StopPoint::Handler handler{!is("interrupts"), !is("traps")};
  llvm::StringRef vector = is("interrupts") || is("traps") ? rest.trim() : text;
  if (!vector.empty())
    handler.vector = session.evaluate(vector);
  if (handler.vector.value_or(0) % vectorBytes != 0)
    throw DebugError(octal(*handler.vector, 1) +
                     " is no vector, as it is not a multiple of 4");
  add(session, {handler}, condition);
}

void deleteCommand(DebugSession &session, llvm::StringRef text) {
  for (unsigned number : parseNumbers(session, text))
    session.engine.remove(number);
}

void enableCommand(DebugSession &session, llvm::StringRef text) {
  for (unsigned number : parseNumbers(session, text))
    session.engine.setEnabled(number, true);
}

void disableCommand(DebugSession &session, llvm::StringRef text) {
  for (unsigned number : parseNumbers(session, text))
    session.engine.setEnabled(number, false);
}

void conditionCommand(DebugSession &session, llvm::StringRef text) {
  auto [word, condition] = llvm::getToken(text);
  if (word.empty())
    throw DebugError("expected 'condition NUMBER [COND]'");
  unsigned number = parseNumber(session, word);
  session.engine.setCondition(number, condition);
  describe(session, *session.engine.findStopPoint(number));
}

void ignoreCommand(DebugSession &session, llvm::StringRef text) {
  auto [word, count] = llvm::getToken(text);
  if (count.empty())
    throw DebugError("expected 'ignore NUMBER COUNT'");
  unsigned number = parseNumber(session, word);
  session.engine.setIgnoreCount(number, parseCount(count, 0));
  describe(session, *session.engine.findStopPoint(number));
}

void commandsCommand(DebugSession &session, llvm::StringRef text) {
  llvm::ArrayRef<StopPoint> points = session.engine.stopPoints();
  if (points.empty())
    throw DebugError("set a breakpoint or watchpoint first");
  session.collectingFor =
      text.empty() ? points.back().number : parseNumber(session, text);
  session.attached[session.collectingFor].clear();
}

void listStopPoints(DebugSession &session) {
  if (session.engine.stopPoints().empty())
    session.out << "No breakpoints or watchpoints.\n";
  for (const StopPoint &point : session.engine.stopPoints())
    describe(session, point);
}

} // namespace fanfold

#include "Breakpoints.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringSwitch.h"

namespace fanfold::dap {
namespace {

using Access = StopPoint::Data::Access;

constexpr llvm::StringLiteral trapFilter = "traps";
constexpr llvm::StringLiteral interruptFilter = "interrupts";

Program::LinePlaces findLine(Target &target, llvm::StringRef path,
                             const Object &request) {
  std::optional<std::uint32_t> file = target.findFile(path);
  if (!file)
    throw DebugError("this file is not part of the program");
  std::int64_t line = target.fromEditorLine(requiredNumber(request, "line"));
  Program::LinePlaces found = target.program().placesOfLine(
      {*file, static_cast<std::uint32_t>(std::max<std::int64_t>(line, 1))});
  if (found.places.empty())
    throw DebugError("there is no code at or after this line");
  return found;
}

/// A register's name, or ADDRESS/BYTES/SEGMENT in decimal.
StopPoint parseData(const Program &program, const Object &request) {
  llvm::StringRef id = requiredText(request, "dataId");
  Access access =
      llvm::StringSwitch<Access>(optionalText(request, "accessType"))
          .Case("read", Access::Read)
          .Case("readWrite", Access::Any)
          .Default(Access::Change);
  if (std::optional<unsigned> number = parseRegister(id)) {
    if (access != Access::Change)
      throw DebugError("a register can be watched only for changes");
    return {StopPoint::Register{*number}};
  }
  StopPoint::Data data{{}, access};
  if (id.consumeInteger(10, data.range.address) || !id.consume_front("/") ||
      id.consumeInteger(10, data.range.size) || !id.consume_front("/") ||
      id.getAsInteger(10, data.segment) ||
      (data.segment != ProgramAddress::resident &&
       data.segment >= program.image().segments.size()))
    throw DebugError("expected a dataId from dataBreakpointInfo");
  return {data};
}

StopPoint parseFilter(const Object &request) {
  llvm::StringRef filter = requiredText(request, "filterId");
  if (filter != trapFilter && filter != interruptFilter)
    throw DebugError("no exception filter " + filter);
  return {StopPoint::Handler{filter == trapFilter, filter == interruptFilter}};
}

/// For the kinds other than lines.
StopPoint parseRequest(Target &target, Breakpoints::Kind kind,
                       const Object &request) {
  DebugEngine &engine = target.engine();
  switch (kind) {
  case Breakpoints::Kind::Function:
    return {StopPoint::Code{{engine.compile(requiredText(request, "name"))
                                 .evaluatePlace(engine.processor())}}};
  case Breakpoints::Kind::Instruction:
    return {StopPoint::Code{
        {checkedAddress(referencedAddress(request, "instructionReference"))}}};
  case Breakpoints::Kind::Data:
    return parseData(target.program(), request);
  default:
    return parseFilter(request);
  }
}

using HitFilter = std::function<bool(std::uint64_t count)>;

/// A count alone means that hit and all later ones.
HitFilter parseHitCondition(llvm::StringRef text) {
  llvm::StringRef digits = text.trim().ltrim("<>=%").ltrim();
  llvm::StringRef relation = text.trim().drop_back(digits.size()).rtrim();
  digits.consume_back(".");
  std::uint64_t n = 0;
  HitFilter filter;
  if (text.trim().empty() || !digits.getAsInteger(10, n))
    filter =
        llvm::StringSwitch<HitFilter>(relation)
            .Cases("", ">=", [n](std::uint64_t count) { return count >= n; })
            .Cases("=", "==", [n](std::uint64_t count) { return count == n; })
            .Case(">", [n](std::uint64_t count) { return count > n; })
            .Case("<", [n](std::uint64_t count) { return count < n; })
            .Case("<=", [n](std::uint64_t count) { return count <= n; })
            .Case("%", [n](std::uint64_t count) { return count % n == 0; })
            .Default(nullptr);
  if (!filter || (relation == "%" && n == 0))
    throw DebugError(
        "expected a decimal count of hits, such as 5, ==5, >5 or %5");
  return filter;
}

/// The text of a log point, with an expression in each pair of braces.
class LogMessage {
public:
  LogMessage(llvm::StringRef text, const StopPoint &point,
             DebugEngine &engine) {
    while (text.contains('{')) {
      auto [before, rest] = text.split('{');
      if (!rest.contains('}'))
        throw DebugError("a { in the message has no }");
      auto [expression, after] = rest.split('}');
      parts.emplace_back(before, engine.compileCondition(point, expression));
      text = after;
    }
    parts.emplace_back(text, std::nullopt);
  }

  void print(Target &target) const {
    target.console.finishLine();
    for (const auto &[text, expression] : parts) {
      target.reports << text;
      try {
        if (expression)
          target.reports << octal(
              expression->evaluate(target.engine().processor()));
      } catch (const DebugError &error) {
        target.reports << '<' << error.what() << '>';
      }
    }
    target.reports << '\n';
  }

private:
  std::vector<std::pair<std::string, std::optional<Expression>>> parts;
};

HitFilter makeFilter(Target &target, const StopPoint &point,
                     const Object &request) {
  HitFilter counts = parseHitCondition(optionalText(request, "hitCondition"));
  llvm::StringRef text = optionalText(request, "logMessage");
  if (text.empty())
    return counts;
  return [&target, counts, message = LogMessage(text, point, target.engine())](
             std::uint64_t count) {
    if (counts(count))
      message.print(target);
    return false;
  };
}

} // namespace

Object Breakpoints::set(Target &target, const Group &group, Entry &entry) {
  Object answer{{"id", entry.id}, {"verified", false}};
  entry.number = 0;
  try {
    Program::LinePlaces line;
    if (group.first == Kind::Line)
      line = findLine(target, group.second, entry.request);
    StopPoint point = group.first == Kind::Line
                          ? StopPoint{StopPoint::Code{line.places}}
                          : parseRequest(target, group.first, entry.request);
    point.condition = target.engine().compileCondition(
        point, optionalText(entry.request, "condition"));
    point.filter = makeFilter(target, point, entry.request);
    entry.number = target.engine().add(point).number;
    answer["verified"] = true;
    if (const auto *code = std::get_if<StopPoint::Code>(&point.target)) {
      answer["instructionReference"] =
          memoryReference(code->places.front().address);
      // In a macro's definition it stays there, rather than go to the call.
      if (group.first == Kind::Line)
        answer["line"] = target.toEditorLine(line.line);
      else
        target.addPosition(answer, code->places.front());
    }
  } catch (const DebugError &error) {
    answer["message"] = toUtf8(error.what());
    answer["reason"] = "failed";
  }
  if (group.first == Kind::Line)
    answer["source"] = Object{{"path", group.second}};
  return answer;
}

Array Breakpoints::replace(Target *target, Kind kind, llvm::StringRef path,
                           std::vector<Object> requests) {
  Group group{kind, path};
  std::vector<Entry> &entries = groups[group];
  for (const Entry &entry : std::exchange(entries, {}))
    if (target)
      target->engine().remove(entry.number);
  Array answers;
  for (Object &request : requests) {
    Entry &entry = entries.emplace_back(Entry{++idsUsed, std::move(request)});
    answers.push_back(target ? set(*target, group, entry)
                             : Object{{"id", entry.id},
                                      {"verified", false},
                                      {"reason", "pending"}});
  }
  return answers;
}

Array Breakpoints::setAll(Target &target) {
  Array answers;
  for (auto &[group, entries] : groups)
    for (Entry &entry : entries)
      answers.push_back(set(target, group, entry));
  return answers;
}

void Breakpoints::prepareFor(Direction direction, Target &target) const {
  for (const auto &[group, entries] : groups)
    for (const Entry &entry : entries)
      if (entry.number != 0 &&
          !optionalText(entry.request, "logMessage").empty())
        target.engine().setEnabled(entry.number,
                                   direction == Direction::Forward);
}

Breakpoints::Identity Breakpoints::identify(unsigned number) const {
  for (const auto &[group, entries] : groups)
    for (const Entry &entry : entries)
      if (entry.number == number)
        return {entry.id, group.first};
  return {};
}

Array Breakpoints::exceptionFilters() {
  auto filter = [](llvm::StringRef id, llvm::StringRef label,
                   llvm::StringRef description) {
    return Object{
        {"filter", id},
        {"label", label},
        {"description", description},
        {"default", false},
        {"supportsCondition", true},
        {"conditionDescription", "An expression, such as PC == TICK"}};
  };
  return Array{filter(trapFilter, "Handled traps",
                      "Stop in the handler of each trap, EMT and IOT"),
               filter(interruptFilter, "Interrupts",
                      "Stop in the handler of each interrupt")};
}

std::string Breakpoints::dataId(const StopPoint::Data &data) {
  return std::to_string(data.range.address) + "/" +
         std::to_string(data.range.size) + "/" + std::to_string(data.segment);
}

} // namespace fanfold::dap

// The page gets the whole address space at once, and picks from it what a view
// needs.

#include "Inspector.h"

#include "Json.h"
#include "fanfold/Debug/Describe.h"
#include "fanfold/ISA/Instruction.h"

#include "llvm/Support/Base64.h"

namespace fanfold::web {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr std::size_t mostStackWords = 64;
constexpr std::size_t mostCalls = 64;

Object describeCall(const Program &program, ProgramAddress place,
                    const std::string &action) {
  Object call{{"text", toText(program.describe(place) + action)}};
  if (SourceLine line = program.userLine(place))
    call["place"] = toJson(program.lines().location(line));
  return call;
}

/// Of a deep recursion, it leaves out the calls in the middle.
Array describeBacktrace(const Backtrace &calls, const DebugEngine &engine) {
  const Program &program = engine.program();
  Array rows;
  rows.push_back(describeCall(program, calls.pc, ""));
  for (auto [depth, frame] : llvm::enumerate(llvm::reverse(calls.frames))) {
    std::string action = ", going by the stack";
    if (!frame.isGuess)
      action = frame.trap ? ", " + describeTrap(*frame.trap, engine.run())
                          : ", called " + program.nameOf(frame.target);
    if (depth < mostCalls || depth + 1 == calls.frames.size())
      rows.push_back(describeCall(program, frame.site, action));
    else if (depth == mostCalls)
      rows.push_back(Object{
          {"text", "and " + std::to_string(calls.frames.size() - depth - 1) +
                       " more"}});
  }
  return rows;
}

} // namespace

Inspector::Snapshot Inspector::snapshot() const {
  Snapshot all{Bytes(addressSpaceSize), Bytes(addressSpaceSize / 2)};
  for (std::uint32_t at = 0; at < addressSpaceSize; at += 2) {
    if (std::optional<Word> word = engine.processor().peek(at)) {
      all.bytes[at] = *word & 0377;
      all.bytes[at + 1] = *word >> 8;
      all.isPresent[at / 2] = 1;
    }
  }
  return all;
}

/// Nothing records where a stack begins, so it is taken to end at the first
/// label or instruction.
Array Inspector::describeStack(llvm::ArrayRef<Frame> frames) const {
  const Program &program = engine.program();
  Array rows;
  for (std::uint32_t at = engine.processor().reg(stackPointer) & ~1;
       at < ioPage && rows.size() < mostStackWords; at += 2) {
    auto address = static_cast<Word>(at);
    std::optional<Word> word = engine.processor().peek(address);
    const ImageSymbol *label = program.labelBefore(address);
    if (!word || program.isCode(address) || (label && label->value == at) ||
        address == program.image().transfer)
      break;
    std::string meaning = program.label(*word);
    for (const Frame &frame : frames)
      if (frame.sp == at)
        meaning = "pushed by the " +
                  std::string(frame.trap ? "trap after " : "call at ") +
                  program.nameOf(frame.site);
      else if (frame.trap && frame.sp + 2U == at)
        meaning = "the PSW before that trap";
    rows.push_back(Object{{"address", at}, {"meaning", toText(meaning)}});
  }
  return rows;
}

Object Inspector::inspect(const Backtrace *calls) const {
  constexpr std::array layouts = {"words", "bytes", "text"};
  Array named;
  for (const Variable &variable : variables)
    if (engine.program().isResident(variable.place.segment))
      named.push_back(Object{
          {"name", toText(variable.name)},
          {"address", variable.place.address},
          {"bytes", variable.bytes},
          {"layout", layouts[static_cast<std::size_t>(variable.layout)]}});
  Snapshot now = snapshot();
  return Object{{"memory", llvm::encodeBase64(now.bytes)},
                {"before", llvm::encodeBase64(before)},
                {"present", llvm::encodeBase64(now.isPresent)},
                {"variables", std::move(named)},
                {"calls", calls ? describeBacktrace(*calls, engine) : Array()},
                {"stack", calls ? describeStack(calls->frames) : Array()}};
}

std::optional<StopPoint::Data> Inspector::find(const Object &storage) const {
  StopPoint::Data data{
      {static_cast<Word>(numberAt(storage, "at")), numberAt(storage, "bytes")}};
  if (!storage.get("variable"))
    return data;
  auto variable = llvm::find_if(variables, [&](const Variable &each) {
    return each.name == textAt(storage, "variable");
  });
  if (variable == variables.end() || data.range.address >= variable->bytes)
    return std::nullopt;
  data.range.size = std::min<std::uint32_t>(
      data.range.size, variable->bytes - data.range.address);
  data.range.address += variable->place.address;
  data.segment = variable->place.segment;
  return data;
}

void Inspector::store(const Object &storage, llvm::StringRef expression) {
  Word value = engine.evaluate(expression);
  if (storage.get("register"))
    return engine.setRegister(numberAt(storage, "register"), value);
  std::optional<StopPoint::Data> data = find(storage);
  if (!data)
    throw DebugError("the program has no such variable");
  if (data->range.size == 2)
    return engine.setWord(data->range.address, value);
  if (value > 0377 && value < 0177600)
    throw DebugError("a byte holds -200 to 377, but this is " +
                     describeValue(engine.program(), value));
  engine.setMemory(data->range.address, static_cast<Byte>(value));
}

void Inspector::watch(const Object &storage) {
  if (storage.get("register"))
    engine.add({StopPoint::Register{numberAt(storage, "register")}});
  else if (std::optional<StopPoint::Data> data = find(storage);
           data && engine.processor().peek(data->range.address & ~1))
    engine.add({*data});
}

} // namespace fanfold::web

#include "fanfold/Debug/Engine.h"

#include "Engine/Caller.h"
#include "Engine/History.h"
#include "Engine/Mover.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Support/Octal.h"

namespace fanfold {
namespace {

using Kind = DebugEvent::Kind;

void check(const StopPoint &point, const Processor &processor) {
  if (const auto *code = std::get_if<StopPoint::Code>(&point.target)) {
    for (ProgramAddress place : code->places)
      if (place.address % 2 != 0)
        throw DebugError("no instruction can be at the odd address " +
                         octal(place.address) +
                         "; for a source line, write FILE:LINE or :LINE");
  } else if (const auto *data = std::get_if<StopPoint::Data>(&point.target)) {
    if (data->range.size == 0 ||
        data->range.size > addressSpaceSize - data->range.address)
      throw DebugError("the range to watch must end after it begins, and by "
                       "the end of the address space");
    readByte(processor, data->range.address);
  } else if (const auto *reg = std::get_if<StopPoint::Register>(&point.target);
             reg && reg->number == programCounter) {
    throw DebugError("the PC changes at every instruction; use a breakpoint");
  }
}

StopPoint &existing(StopPointSet &points, unsigned number) {
  for (StopPoint &point : points.all)
    if (point.number == number)
      return point;
  throw DebugError("no breakpoint or watchpoint " + llvm::Twine(number));
}

} // namespace

DebugEngine::DebugEngine(Run &run, const Program &program)
    : machine(run), debugged(program), origin(run.now()),
      points(std::make_unique<StopPointSet>(run.processor(), program)),
      caller(std::make_unique<Caller>(run, program)) {}

DebugEngine::~DebugEngine() = default;

/// Calls are followed from the program's start, or from the origin if the
/// program has not started yet.
std::uint64_t DebugEngine::callsOrigin() const {
  std::uint64_t start = machine.startTime().value_or(origin);
  return start <= machine.now() ? std::max(start, origin) : origin;
}

void DebugEngine::start(Motion motion, Direction direction, unsigned count) {
  if (isMoving())
    interrupt();
  Mover::Context context{machine, debugged, *points, origin, callsOrigin()};
  motionStart = machine.now();
  points->countedAt.clear();
  // The end may lie outside the source, as in the supervisor.
  bool needsLine = ending() && !debugged.lines().entries.empty() &&
                   (!debugged.userLine(pc()) || debugged.isSystem(pc()));
  mover = direction == Direction::Forward
              ? moveForward(context, motion, count)
              : moveBackward(context, motion, count, needsLine);
  isBackward = direction == Direction::Backward;
}

void DebugEngine::startFromHere() {
  start(Motion::Continue);
  mover = moveForward({machine, debugged, *points, origin, callsOrigin()},
                      Motion::Continue, 1, true);
}

void DebugEngine::rewind() {
  mover.reset();
  machine.seek(origin);
  for (StopPoint &point : points->all)
    point.hitCount = 0;
}

std::optional<DebugEvent> DebugEngine::proceed(std::uint64_t until) {
  const std::uint64_t before = machine.now();
  points->landings = caller->landings();
  mover->deadline = std::min(until, caller->nextReplayedReturn());
  std::optional<DebugEvent> event = mover->proceed();
  if (machine.now() > before)
    if (std::optional<CallReturn> returned = caller->takeReturn())
      event = {.returned = returned};
  if (!event)
    return std::nullopt;
  if (event->kind == Kind::Ended)
    reportEnd(*event, mover->lastEvent);
  else if (event->kind == Kind::Hit)
    describeHit(*event);
  else if (event->kind == Kind::Interrupted)
    return interrupt();
  mover.reset();
  return event;
}

std::optional<IdleWait> DebugEngine::idleWait() const {
  if (!mover || mover->lastEvent != Event::Idle)
    return std::nullopt;
  return machine.idleWait();
}

DebugEvent DebugEngine::interrupt() {
  if (mover)
    mover->abandon();
  mover.reset();
  DiagnosticList list;
  Diagnostics diags(list);
  remarkOnMainLine(machine, debugged, diags);
  return {.kind = Kind::Interrupted, .report = std::move(list.all)};
}

void DebugEngine::reportEnd(DebugEvent &event, Event how) {
  if (ending() && machine.now() == motionStart) {
    event.kind = Kind::StillEnded;
    return;
  }
  DiagnosticList list;
  Diagnostics diags(list);
  ended = {how, reportEnding(machine, how, debugged, diags)};
  endTime = machine.now();
  event.report = std::move(list.all);
}

void DebugEngine::describeHit(DebugEvent &event) {
  event.point = existing(*points, event.hit.number);
  if (event.point->isTemporary)
    remove(event.hit.number);
  bool isWatch =
      std::holds_alternative<StopPoint::Data>(event.point->target) ||
      std::holds_alternative<StopPoint::Register>(event.point->target);
  Flashback flashback(
      machine, timeBefore(machine.now(), isWatch && !isBackward, origin));
  event.cause = debugged.resolve(pc());
}

const StopPoint &DebugEngine::add(StopPoint point) {
  check(point, processor());
  point.number = ++points->numbersUsed;
  return points->all.emplace_back(std::move(point));
}

void DebugEngine::remove(unsigned number) {
  std::erase_if(points->all,
                [&](const StopPoint &point) { return point.number == number; });
}

void DebugEngine::setEnabled(unsigned number, bool isEnabled) {
  existing(*points, number).isEnabled = isEnabled;
}

void DebugEngine::setIgnoreCount(unsigned number, std::uint64_t count) {
  existing(*points, number).ignoreCount = count;
}

void DebugEngine::setCondition(unsigned number, llvm::StringRef text) {
  StopPoint &point = existing(*points, number);
  point.condition = compileCondition(point, text);
}

std::optional<Expression>
DebugEngine::compileCondition(const StopPoint &point,
                              llvm::StringRef text) const {
  if (text.trim().empty())
    return std::nullopt;
  const auto *code = std::get_if<StopPoint::Code>(&point.target);
  Expression condition(text, debugged, code ? code->places.front() : pc());
  if (condition.isFixedBySymbols())
    throw DebugError("'" + condition.text() +
                     "' can never change, as a label stands for its address; "
                     "put * before it for the word there");
  return condition;
}

llvm::ArrayRef<StopPoint> DebugEngine::stopPoints() const {
  return points->all;
}

const StopPoint *DebugEngine::findStopPoint(unsigned number) const {
  auto found = std::ranges::find(points->all, number, &StopPoint::number);
  return found == points->all.end() ? nullptr : &*found;
}

Word DebugEngine::pc() const {
  return processor().reg(programCounter) - (processor().isWaiting() ? 2 : 0);
}

Backtrace DebugEngine::backtrace() {
  std::optional<Ending> end = ending();
  if (!end || (end->event != Event::Halted && end->event != Event::Fault))
    return {debugged.resolve(pc()),
            callsUnderWay(machine, debugged, callsOrigin())};
  // The PC has moved on from the place of interest.
  Past past = recall(machine, debugged, callsOrigin());
  ProgramAddress at = past.last ? past.last->pc : debugged.resolve(pc());
  if (end->outcome == Outcome::Violation && past.trap) {
    at = past.trap->after.pc;
    Flashback flashback(machine, past.trap->after.time);
    past.frames = callsUnderWay(machine, debugged, callsOrigin());
  }
  return {at, std::move(past.frames)};
}

Registers DebugEngine::registersAt(std::uint64_t time) {
  Flashback flashback(machine, time);
  return readRegisters(processor());
}

std::optional<Ending> DebugEngine::ending() const {
  return endTime == machine.now() ? ended : std::nullopt;
}

void DebugEngine::setRegister(unsigned number, Word value) {
  change([=](Processor &processor) {
    if (number == pswRegister)
      processor.setPsw(value);
    else
      processor.setReg(number, value);
  });
}

void DebugEngine::setWord(Word address, Word value) {
  readWord(processor(), address);
  change([=](Processor &processor) { processor.poke(address, value); });
}

void DebugEngine::setMemory(Word address, ByteView bytes) {
  if (address + bytes.size() > addressSpaceSize)
    throw DebugError("that goes past the end of the address space");
  std::map<Word, Word> words;
  for (Byte byte : bytes) {
    Word even = address & ~1;
    Word &word =
        words.try_emplace(even, readWord(processor(), even)).first->second;
    unsigned shift = address++ % 2 * 8;
    word = mergeBits(word, byte << shift, 0377 << shift);
  }
  change([words](Processor &processor) {
    for (auto [at, word] : words)
      processor.poke(at, word);
  });
}

void DebugEngine::assign(llvm::StringRef target, Word value,
                         ProgramAddress scope) {
  if (std::optional<unsigned> number = parseRegister(target))
    return setRegister(*number, value);
  if (std::optional<Word> bit = parseFlag(target, debugged)) {
    if (value > 1)
      throw DebugError("the flag " + target + " can be only 0 or 1");
    return setRegister(pswRegister,
                       mergeBits(processor().psw(), value * *bit, *bit));
  }
  bool isByte = consumeByteOrStar(target);
  Word address = residentAddress(
      debugged, Expression(target, debugged, scope).evaluatePlace(processor()));
  if (isByte)
    setMemory(address, static_cast<Byte>(value));
  else
    setWord(address, value);
}

void DebugEngine::loadOverlay(SegmentId segment) {
  if (debugged.isResident(segment))
    return;
  const std::vector<Segment> &segments = debugged.image().segments;
  auto checkKept = [&](ProgramAddress place) {
    if (segments[place.segment].region == segments[segment].region)
      throw DebugError("segment " + llvm::Twine(segment) + " would replace " +
                       debugged.describe(place) + ", which is in use");
  };
  const Backtrace calls = backtrace();
  checkKept(calls.pc);
  for (const Frame &frame : calls.frames)
    checkKept(frame.site);
  caller->loadOverlay(segment);
  ended.reset();
}

void DebugEngine::call(const Call &request) {
  if (isMoving())
    throw DebugError("the program is running; pause it first");
  if (request.routine.address % 2 != 0)
    throw DebugError("no routine can be at the odd address " +
                     debugged.describe(request.routine));
  loadOverlay(request.routine.segment);
  caller->enter(request);
  ended.reset();
}

void DebugEngine::change(const std::function<void(Processor &)> &action) {
  if (isMoving() && isBackward)
    throw DebugError("the program is running backwards; pause it first");
  caller->forgetFuture();
  machine.change(action);
  ended.reset();
}

Ending DebugEngine::conclude() {
  if (mover)
    mover->abandon();
  mover.reset();
  if (!ended) {
    Diagnostics unheard;
    return {Event::Escaped,
            reportEnding(machine, Event::Escaped, debugged, unheard)};
  }
  machine.seek(endTime);
  return *ended;
}

} // namespace fanfold

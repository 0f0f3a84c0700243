// The simulation loads the tape, and from the program's first instruction on
// the engine moves it.

#include "Machine.h"

#include "Json.h"
#include "fanfold/Debug/Describe.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Support/Octal.h"

namespace fanfold::web {

using namespace std::chrono_literals;

/// How long the page may have to wait for an answer.
constexpr auto sliceTime = 15ms;
/// Instructions between looks at how far the tape has moved.
constexpr std::uint64_t loadingSlice = 100;

namespace {

SourceLine callingLine(const Backtrace &calls, const Program &program) {
  return program.userLine(userSite(calls.frames, calls.pc, program));
}

/// How many calls lie between the PC and that line.
unsigned depthBelowUser(const Backtrace &calls, const Program &program) {
  ProgramAddress site = userSite(calls.frames, calls.pc, program);
  auto frames = llvm::reverse(calls.frames);
  auto found = std::ranges::find(frames, site, &Frame::site);
  return site == calls.pc ? 0 : found - frames.begin() + 1;
}

} // namespace

Machine::Machine(std::shared_ptr<Project> built, bool realtime)
    : project(std::move(built)) {
  RunSettings settings;
  settings.model = project->settings.model;
  settings.realtime = realtime;
  settings.debug = true;
  project->messages.all.clear();
  simulation =
      Simulation::create(project->env, settings, project->trace.program, *this);
  if (!simulation) {
    loading = Loading::Over;
    status = "Did not start";
  }
}

/// Within the last tape in the reader; a loader's may come before it.
std::size_t Machine::frame() const {
  const Run &run = simulation->run();
  std::size_t left = 0;
  for (const MountedTape &tape : run.setup().readerTapes)
    left += tape.frames.size() - tape.firstFrame;
  left -= run.readerPosition();
  std::size_t length = project->trace.frames.size();
  return length - std::min(left, length);
}

void Machine::load(std::size_t frames) {
  Run &run = simulation->run();
  std::size_t goal = run.readerPosition() + frames;
  Event event = Event::Arrived;
  for (auto until = clock() + sliceTime; event == Event::Arrived &&
                                         run.readerPosition() < goal &&
                                         clock() < until;)
    event = simulation->advance(run.now() + loadingSlice);
  if (isFinal(event)) {
    loading = Loading::Over;
    end(simulation->explain(event));
  } else if (event == Event::Started) {
    loading = Loading::Over;
    engine.emplace(run, simulation->program());
    inspector.emplace(*engine);
    setStopPoints(stopPoints);
    engine->startFromHere();
    status = "Running";
  }
}

void Machine::proceed(std::size_t frames) {
  if (loading == Loading::UnderWay)
    return load(frames);
  for (auto until = clock() + sliceTime;
       engine && engine->isMoving() && clock() < until;) {
    if (std::optional<DebugEvent> event = engine->proceed())
      accept(*event);
    else if (engine->idleWait())
      break;
  }
}

void Machine::move(Motion motion, Direction direction) {
  if (loading == Loading::Paused) {
    loading = Loading::UnderWay;
    status = "Loading";
    return;
  }
  requireProgram();
  if (engine->ending() && direction == Direction::Forward)
    return;
  inspector->remember();
  // Inside the library the editor shows the calling line, so a step leaves
  // that.
  unsigned depth = calls && !engine->ending()
                       ? depthBelowUser(*calls, engine->program())
                       : 0;
  if (depth != 0 && (motion == Motion::Step || motion == Motion::Next))
    engine->start(Motion::Finish, direction, depth);
  else
    engine->start(motion, direction);
  calls.reset();
  project->messages.all.clear();
  status = direction == Direction::Forward ? "Running" : "Running backwards";
  proceed(0);
}

void Machine::stop() {
  if (loading == Loading::UnderWay) {
    loading = Loading::Paused;
    status = "Stopped while loading";
  } else if (engine && engine->isMoving()) {
    accept(engine->interrupt());
  }
}

void Machine::setRealtime(bool isOn) {
  if (simulation)
    simulation->run().setRealtime(isOn);
}

void Machine::accept(const DebugEvent &event) {
  calls = engine->backtrace();
  project->messages.all = event.report;
  if (std::optional<Ending> ending = engine->ending())
    return end(*ending);
  status = event.kind == DebugEvent::Kind::AtOrigin ? "Back at the start, "
                                                    : "Stopped at ";
  if (event.point) {
    const Program &program = engine->program();
    std::string change =
        describeHit(*event.point, event.hit, program, engine->run());
    status = change.empty() ? "Breakpoint at " : "Watchpoint at ";
    if (!change.empty())
      project->diags.remark(program.lines().location(callingLine(
                                {event.cause, calls->frames}, program)),
                            change);
  }
  status += octal(engine->pc());
}

/// The monitor halts too when it cannot serve a request, which is no success.
void Machine::end(Ending ending) {
  if (ending.event == Event::Stuck)
    status = "Stuck at ";
  else if (ending.outcome == Outcome::Success)
    status =
        engine ? "Halted at " : "Loaded, with no start address; halted at ";
  else if (ending.event == Event::Halted && ending.outcome == Outcome::Failure)
    status = "Failed at ";
  else
    status = "Fault at ";
  status += octal(calls ? calls->pc.address
                        : simulation->run().processor().reg(programCounter));
}

void Machine::addBreakpoint(llvm::StringRef file, std::uint32_t line) {
  const Program &program = engine->program();
  for (auto [index, name] : llvm::enumerate(program.lines().files)) {
    if (name != file)
      continue;
    auto places =
        program.placesOfLine({static_cast<std::uint32_t>(index), line}).places;
    std::erase_if(places, [](auto place) { return place.address % 2 != 0; });
    if (!places.empty())
      engine->add({StopPoint::Code{std::move(places)}});
  }
}

void Machine::setStopPoints(llvm::json::Object request) {
  stopPoints = std::move(request);
  if (!engine || stopPoints.empty())
    return;
  while (!engine->stopPoints().empty())
    engine->remove(engine->stopPoints().back().number);
  for (const llvm::json::Value &place : *stopPoints.getArray("breakpoints"))
    addBreakpoint(textAt(*place.getAsObject(), "file"),
                  numberAt(*place.getAsObject(), "line"));
  for (const llvm::json::Value &storage : *stopPoints.getArray("watchpoints"))
    inspector->watch(*storage.getAsObject());
}

void Machine::requireProgram() const {
  if (!engine)
    throw DebugError("the program has not been loaded");
}

llvm::json::Object Machine::inspect() const {
  return inspector ? inspector->inspect(calls ? &*calls : nullptr)
                   : llvm::json::Object();
}

Word Machine::evaluate(llvm::StringRef expression) const {
  requireProgram();
  return engine->evaluate(expression);
}

/// A change takes back an ending, and a new PC or SP has other calls.
void Machine::store(const llvm::json::Object &storage,
                    llvm::StringRef expression) {
  requireProgram();
  inspector->store(storage, expression);
  if (!engine->isMoving())
    accept({});
}

llvm::StringRef Machine::phase() const {
  if (loading != Loading::Over)
    return loading == Loading::Paused ? "paused" : "loading";
  if (engine && engine->isMoving())
    return "running";
  return !engine || engine->ending() ? "ended" : "paused";
}

llvm::json::Object Machine::describeProcessor() const {
  const Processor &processor = simulation->run().processor();
  llvm::json::Array registers;
  for (unsigned number = 0; number <= pswRegister; ++number)
    registers.push_back(readRegister(processor, number));
  // After a halt or a fault, the PC may stand in the middle of an instruction.
  Word pc = calls ? calls->pc.address : processor.reg(programCounter);
  return llvm::json::Object{
      {"frame", frame()},
      {"registers", std::move(registers)},
      {"psw", describePsw(processor.psw())},
      {"instructions", simulation->run().now()},
      {"instruction",
       engine || loading != Loading::Over
           ? toText(simulation->program().disassemble(processor, pc).text())
           : ""}};
}

llvm::json::Object Machine::takeState() {
  std::optional<IdleWait> idle = engine ? engine->idleWait() : std::nullopt;
  bool isPaused = phase() == "paused";
  llvm::json::Object state{
      {"phase", phase()},
      {"status", status},
      {"allows", llvm::json::Object{{"continue", isPaused},
                                    {"step", isPaused && engine},
                                    {"back", calls.has_value()}}},
      {"output", std::exchange(output, "")},
      {"idleMilliseconds", idle ? idle->duration / 1.0ms : 0},
      {"report", toJson(project->messages.all)}};
  if (simulation)
    state["machine"] = describeProcessor();
  if (calls)
    if (SourceLine line = callingLine(*calls, engine->program()))
      state["place"] = toJson(engine->program().lines().location(line));
  return state;
}

} // namespace fanfold::web

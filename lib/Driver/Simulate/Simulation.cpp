// Mounts the media, opens the outputs, boots, runs, and writes what is left.

#include "fanfold/Driver/Simulation.h"

#include "Media.h"
#include "RunOutputs.h"
#include "fanfold/ISA/Instruction.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace fanfold {

/// Instructions between looks at whether the trace can still be written.
constexpr std::uint64_t traceCheckInterval = 100'000;

Simulation::Simulation(Environment &env, RunSettings settings,
                       std::optional<BootProgram> program)
    : env(env), chosen(std::move(settings)), booted(std::move(program)),
      media(std::make_unique<Media>(
          chosen, booted ? &booted->loadable : nullptr, env.files, env.diags)),
      outputs(std::make_unique<RunOutputs>(env, chosen)) {}

Simulation::~Simulation() = default;

std::unique_ptr<Simulation>
Simulation::create(Environment &env, RunSettings settings,
                   std::optional<BootProgram> program, Console &console) {
  ByteView file = program ? program->file : ByteView();
  std::unique_ptr<Simulation> self(
      new Simulation(env, std::move(settings), std::move(program)));
  if (!self->media->mount(file)) {
    reportRefusedRun(env, self->chosen);
    return nullptr;
  }
  self->protectSources();
  if (!self->outputs->open())
    return nullptr;
  self->describeProgram();
  self->running.emplace(self->media->setup, console);
  self->described->runOn(self->running->processor(),
                         [&run = *self->running] { return run.hasChained(); });
  return self;
}

/// A source is sought where the assembler found it, then beside the program. A
/// compiler may have recorded another machine's path, so then its bare name is.
std::vector<std::string> Simulation::placesOf(llvm::StringRef source) const {
  if (source.consume_front(libraryFolder))
    return {env.files.runtimeDirectory() + "/" + source.str()};
  namespace path = llvm::sys::path;
  std::vector<std::string> places;
  for (const llvm::StringRef name : {source, path::filename(source)}) {
    llvm::SmallString<256> beside = path::parent_path(media->loadable->name);
    path::append(beside, name);
    places.insert(places.end(), {name.str(), beside.str().str()});
    if (!path::is_absolute(source))
      break;
  }
  return places;
}

void Simulation::protectSources() {
  if (media->loadable)
    for (const std::string &source : media->loadable->image.lines.files)
      for (const std::string &path : placesOf(source))
        env.files.protect(path);
}

void Simulation::describeProgram() {
  const Loadable *loadable = media->loadable;
  // The program's own names hold only where it runs as it was linked.
  Image image;
  if (loadable && media->setup.loadOffset() == 0 &&
      chosen.boot != BootDevice::Disk)
    image = loadable->image;
  if (chosen.debugBoot)
    media->addBootSource(image);
  // A source that is gone is no error: its lines are just not shown.
  auto readSource =
      [this](llvm::StringRef source) -> std::optional<llvm::StringRef> {
    for (const std::string &path : placesOf(source))
      if (std::optional<InputFile> file = env.files.readIfPresent(path))
        return file->text;
    return std::nullopt;
  };
  described.emplace(loadable ? loadable->name : "", std::move(image),
                    readSource);
}

/// A supervisor or a monitor that starts the program is no part of what its
/// user debugs or measures: this runs on to the first source line outside it.
Event Simulation::passSystemCode(std::uint64_t until) {
  StopPoints stops;
  for (const LineEntry &entry : program().lines().entries)
    if (entry.isCode && !program().isSystem(entry.address))
      stops.breakpoints.push_back({entry.address});
  if (stops.breakpoints.empty())
    return Event::Started;
  Event event = run().advance(until, stops);
  return event == Event::Breakpoint ? Event::Started : event;
}

Event Simulation::start(std::uint64_t until) {
  if (phase == Phase::InSystemCode)
    return passSystemCode(until);
  Event event = chosen.debugBoot ? Event::Started : run().advance(until);
  if (event != Event::Started ||
      !program().isSystem(run().processor().reg(programCounter)))
    return event;
  phase = Phase::InSystemCode;
  return passSystemCode(until);
}

/// Not every loader heeds the switches, so this goes by what memory holds.
void Simulation::remarkOnMove() {
  const Word offset = media->setup.loadOffset();
  const Loadable *loadable = media->loadable;
  if (offset == 0 || !loadable || !loadable->scan ||
      loadable->image.ranges.empty())
    return;
  const ByteRange &last = loadable->image.ranges.back();
  for (const auto [index, byte] : llvm::enumerate(last.bytes)) {
    const Word at = last.address + offset + index;
    if ((run().processor().peek(at).value_or(0) >> at % 2 * 8 & 0377) != byte)
      return;
  }
  env.diags.remark(inFile(loadable->name),
                   "the switches are odd, so the loader has moved the program "
                   "up by " +
                       octal(offset) +
                       "; --switches-after-load would leave it in place");
}

Event Simulation::advance(std::uint64_t until) {
  if (phase != Phase::Running) {
    Event event = start(until);
    if (event != Event::Arrived && event != Event::Idle) {
      phase = Phase::Running;
      remarkOnMove();
      outputs->startMeasuring(run(), program());
    }
    return event;
  }
  if (outputs->hasFailed())
    return Event::OutputClosed;
  if (!chosen.trace.empty())
    until = std::min(until, run().now() + traceCheckInterval);
  return run().advance(until);
}

Ending Simulation::explain(Event event) {
  if (event == Event::Stuck && chosen.boot && !run().startTime() &&
      run().processor().reg(programCounter) >= ioPage) {
    env.diags.error({}, chosen.boot == BootDevice::Disk
                            ? "the disk did not boot; 'ff-tape convert "
                              "--format=rk05' writes one that does"
                            : "the ROM found no tape to boot; name one");
    return {event, Outcome::Failure};
  }
  const Setup &setup = run().setup();
  if (event == Event::Stuck && setup.rom && !run().startTime() &&
      run().processor().reg(programCounter) >= ioPage &&
      !(setup.disks.empty() && setup.readerTapes.empty() &&
        setup.teletypeTapes.empty())) {
    env.diags.error({}, "nothing was booted, and the input has ended; pick a "
                        "device with --boot, or answer the ROM's prompt");
    return {event, Outcome::Failure};
  }
  // A tape may be meant only to be loaded, but a program is meant to run.
  if (event == Event::Halted && booted && !booted->loadable.scan) {
    Diagnostics ignored;
    if (run().checkLoad(event, ignored) == LoadResult::NoStartAddress) {
      env.diags.error(inFile(booted->loadable.name),
                      "the program did not run, as it has no start address; "
                      "name one after .END, or give one with --start");
      return {event, Outcome::Failure};
    }
  }
  return {event, reportEnding(run(), event, program(), env.diags)};
}

void Simulation::finishInterrupted() {
  outputs->write(run(), program(), std::nullopt);
  remarkOnMainLine(run(), program(), env.diags);
}

void Simulation::finish(Ending ending) {
  outputs->write(run(), program(), ending);
}

} // namespace fanfold

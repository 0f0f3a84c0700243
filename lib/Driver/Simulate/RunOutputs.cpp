// Outputs are opened before the run and committed after it, however it ends.

#include "RunOutputs.h"

#include "fanfold/ISA/Instruction.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace fanfold {
namespace {

llvm::StringRef stopName(Event event, Outcome outcome) {
  switch (event) {
  case Event::Halted:
    return outcome == Outcome::Violation ? "fault" : "halt";
  case Event::Matched:
    return "until";
  case Event::Fault:
    return "fault";
  case Event::Stuck:
    return "stuck";
  default:
    return "limit";
  }
}

/// With no run, the report is that of a machine that never ran.
void printReport(llvm::raw_ostream &out, llvm::StringRef stop, const Run *run,
                 std::optional<int> status = std::nullopt,
                 bool countsWays = false) {
  const Processor *processor = run ? &run->processor() : nullptr;
  llvm::json::OStream json(out);
  json.object([&] {
    json.attribute("stop", stop);
    json.attributeArray("registers", [&] {
      for (unsigned number = 0; number <= programCounter; ++number)
        json.value(processor ? processor->reg(number) : 0);
    });
    json.attribute("psw", processor ? processor->psw() : 0);
    json.attribute("instructions", processor ? processor->bus().now() : 0);
    json.attributeBegin("microseconds");
    const std::optional<Nanoseconds> time = run ? run->elapsed() : 0;
    json.rawValue(time ? formatMicroseconds(*time) : "null");
    json.attributeEnd();
    if (run && time && !processor->untimedInstructions().empty())
      json.attribute("untimed",
                     llvm::json::Array(processor->untimedInstructions()));
    if (status)
      json.attribute("status", *status);
    // These come only on request, as they differ from host to host.
    if (countsWays)
      json.attributeObject("executed", [&] {
        const ExecutionCounts counts = processor->executionCounts();
        json.attribute("interpreted", counts.interpreted);
        json.attribute("decoded", counts.decoded);
        json.attribute("translated", counts.translated);
      });
  });
  out << '\n';
}

} // namespace

bool RunOutputs::open() {
  auto create = [&](const std::string &path, std::unique_ptr<OutputFile> &file,
                    OutputKind kind = OutputKind::Report) {
    return path.empty() || (file = env.files.create(path, kind)) != nullptr;
  };
  if (settings.writeDisk)
    for (const std::string &path : settings.disks)
      if (!create(path, disks.emplace_back(), OutputKind::Program))
        return false;
  if (create(settings.report, report) &&
      create(settings.punch, punch, OutputKind::Program) &&
      create(settings.trace, trace) && create(settings.profile, profile) &&
      create(settings.coverage, coverage))
    return true;
  if (report) {
    printReport(report->stream(), "fault", nullptr);
    report->commit();
  }
  return false;
}

void RunOutputs::startMeasuring(Run &run, const Program &program) {
  const Processor &processor = run.processor();
  if (trace)
    run.record(*(tracer = makeTracer(processor, program, trace->stream())));
  if (settings.check)
    run.record(*(checker = makeChecker(processor, program, env.diags)));
  if (profile)
    run.record(*(profiler = makeProfiler(processor, program)));
  if (coverage)
    run.record(counter.emplace(processor, program));
}

void RunOutputs::warnOfLosses(const Run &run) {
  if (std::uint64_t lost = run.printerOverruns())
    env.diags.warning(
        printerOverrunWarning, {},
        "the printer lost " + plural(lost, "character") +
            "; wait for bit 7 of 177564 before each store to 177566");
  if (!punch && !run.punchedTape().empty())
    env.diags.warning(punchDiscardedWarning, {},
                      "the program punched " +
                          plural(run.punchedTape().size(), "frame") +
                          "; name a file with --punch to keep them");
}

/// lcov needs a source, so a bare tape's disassembly is written to be one.
void RunOutputs::writeCoverage(const Program &program) {
  if (!program.lines().entries.empty()) {
    counter->writeLcov(program, coverage->stream());
    return;
  }
  std::string path = settings.coverage + ".dis";
  Image listed;
  auto print = [&](llvm::raw_ostream &out) {
    listed = counter->disassembleAsSource(path, out);
  };
  if (settings.coverage == "-" || llvm::StringRef(path).starts_with("/dev/"))
    print(llvm::nulls());
  else
    env.files.write(path, print);
  counter->writeLcov({program.name(), std::move(listed), nullptr},
                     coverage->stream());
}

void RunOutputs::write(Run &run, const Program &program,
                       std::optional<Ending> ending) {
  if (!tracer && !checker && !profiler && !counter)
    startMeasuring(run, program); // The run ended during its boot.
  writeResults(run, ending);
  if (profile) {
    (settings.profile == "-" ? printProfileTable : writeCallgrind)(
        profiler->finish(), program, profile->stream());
    profile->commit();
  }
  if (coverage) {
    writeCoverage(program);
    coverage->commit();
  }
  // The trace of a run that had to be interrupted is apt to fill the disk.
  if (trace && ending)
    trace->commit();
}

/// The disks come first, as they are what cannot be had again.
void RunOutputs::writeResults(const Run &run, std::optional<Ending> ending) {
  for (auto [drive, output] : llvm::enumerate(disks)) {
    if (std::optional<Bytes> image = run.changedDisk(drive)) {
      output->stream() << llvm::toStringRef(*image);
      output->commit();
    }
  }
  warnOfLosses(run);
  env.out.flush();
  if (trace)
    trace->stream().flush();
  if (punch) {
    punch->stream() << llvm::toStringRef(run.punchedTape());
    punch->commit();
  }
  if (report) {
    printReport(report->stream(),
                ending ? stopName(ending->event, ending->outcome) : "signal",
                &run, ending ? programStatus(run, ending->event) : std::nullopt,
                settings.execution.has_value());
    report->commit();
  }
}

void reportRefusedRun(Environment &env, const RunSettings &settings) {
  for (const std::string &path : settings.disks)
    env.files.protect(path);
  if (!settings.report.empty())
    env.files.write(settings.report, [](llvm::raw_ostream &out) {
      printReport(out, "fault", nullptr);
    });
}

} // namespace fanfold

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
    run.record(*(profiler = makeProfiler(processor, program)),
               /*endsAtChain=*/true);
  if (coverage)
    run.record(counter.emplace(processor, program), /*endsAtChain=*/true);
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
  if (!settings.writeDisk)
    for (const auto [drive, path] : llvm::enumerate(settings.disks))
      if (run.changedDisk(drive))
        env.diags.warning(writesDiscardedWarning, inFile(path),
                          "what the program wrote to this disk is not saved; "
                          "--write-disk would keep it");
  if (const Rt11Result *job = run.rt11Result())
    for (const std::string &name : job->unclosedFiles)
      env.diags.warning(writesDiscardedWarning, {},
                        "the program wrote " + name +
                            " but never closed it, so it is lost, as under "
                            "RT-11; .CLOSE would keep it");
}

/// The program's own files cannot be known before the run, and they come first.
void RunOutputs::commit(const Run &run, OutputFile &file,
                        llvm::StringRef path) {
  const std::optional<Rt11Job> &job = run.setup().rt11;
  if (job && job->folder && path != "-" && job->folder->isClaimed(path))
    env.diags.error(
        inFile(path),
        "this output would replace a file that the program has used "
        "under --dir; give it another name");
  else
    file.commit();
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
    commit(run, *profile, settings.profile);
  }
  if (coverage) {
    writeCoverage(program);
    commit(run, *coverage, settings.coverage);
  }
  if (trace)
    commit(run, *trace, settings.trace);
}

/// Files and disks come first, as they are what cannot be had again.
void RunOutputs::writeResults(const Run &run, std::optional<Ending> ending) {
  if (const std::optional<std::string> failure = run.storeRt11Files())
    env.diags.error({}, *failure);
  for (auto [drive, output] : llvm::enumerate(disks)) {
    if (std::optional<Bytes> image = run.changedDisk(drive)) {
      output->stream() << llvm::toStringRef(*image);
      commit(run, *output, settings.disks[drive]);
    }
  }
  warnOfLosses(run);
  env.out.flush();
  if (trace)
    trace->stream().flush();
  if (punch) {
    punch->stream() << llvm::toStringRef(run.punchedTape());
    commit(run, *punch, settings.punch);
  }
  if (report) {
    printReport(report->stream(),
                ending ? stopName(ending->event, ending->outcome) : "signal",
                &run, ending ? programStatus(run, ending->event) : std::nullopt,
                settings.execution.has_value());
    commit(run, *report, settings.report);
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

// Builds and boots a program, and takes it back to its start for each test.

#include "TestFiles.h"
#include "fanfold/Driver/Test.h"

#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

/// Start-up code that has not reached the program by then never will.
constexpr std::uint64_t maxStartUpInstructions = 1'000'000;

/// Where a program that has no start address is held once it is loaded. It
/// never runs from there, but a monitor has to hand over to some place.
Word restingPlace(const Image &image) {
  for (const LineEntry &entry : image.lines.entries)
    if (entry.isCode && entry.segment == rootSegment)
      return entry.address;
  return image.ranges.empty() ? 0 : image.ranges.front().address & ~1;
}

/// The bench sets the limits and measures, so the simulation does neither.
RunSettings withoutMeasuring(RunSettings settings) {
  settings.maxInstructions.reset();
  for (std::string *path : {&settings.report, &settings.trace, &settings.punch,
                            &settings.profile, &settings.coverage})
    path->clear();
  settings.check = settings.debugBoot = settings.writeDisk = false;
  return settings;
}

} // namespace

TestBench::TestBench(Files &outer, TestSettings chosen, Console *echo)
    : settings(std::move(chosen)),
      files(std::make_unique<TestFiles>(
          outer,
          settings.fileSystem ? *settings.fileSystem : outer.fileSystem(),
          diags)),
      env{*files, diags, llvm::nulls()}, testConsole(echo) {
  diags.options = settings.diagnostics;
  if (std::optional<BootProgram> program = build())
    isBooted = boot(std::move(*program)) && !diags.hasErrors();
  if (!isBooted && !diags.hasErrors())
    diags.error({}, "the program could not be started");
}

TestBench::~TestBench() = default;

std::optional<BootProgram> TestBench::build() {
  BuildSettings &building = settings.building;
  building.link.options.needsStart = false;
  settings.running.model = building.model;
  settings.running.memoryKiB = building.link.options.memoryKiB;
  Build build(env, building);
  Complaint complaint = checkRunSettings(settings.running);
  if (!complaint && !build.readInputs())
    return std::nullopt;
  if (!complaint)
    complaint = build.check();
  if (complaint) {
    diags.error({}, *complaint);
    return std::nullopt;
  }
  return build.makeBootProgram();
}

/// It goes on through the start-up code of a ROM or of C, which sets up the
/// variables and the stack that a routine needs.
bool TestBench::boot(BootProgram program) {
  RunSettings running = withoutMeasuring(settings.running);
  const Image &image = program.loadable.image;
  hasStart = running.start || image.hasStart();
  if (!hasStart)
    running.start = octal(restingPlace(image));
  simulation =
      Simulation::create(env, running, std::move(program), testConsole);
  if (!simulation)
    return false;
  Run &run = simulation->run();
  Event event = Event::Arrived;
  while ((event == Event::Arrived || event == Event::Idle) &&
         run.now() < defaultTestInstructions) {
    testConsole.wait(run.idleWait());
    event = simulation->advance(defaultTestInstructions);
  }
  const std::uint64_t end = run.now() + maxStartUpInstructions;
  bool hasStarted = event == Event::Started;
  while (
      hasStart && hasStarted &&
      simulation->program().isSupplied(run.processor().reg(programCounter))) {
    testConsole.wait(run.idleWait());
    event = run.advance(run.now() + 1);
    hasStarted = !isFinal(event) && run.now() < end;
  }
  if (hasStarted)
    run.mark();
  else if (isFinal(event))
    simulation->explain(event);
  return hasStarted;
}

void TestBench::measureCoverage() {
  coverage.emplace(simulation->run().processor(), simulation->program());
}

void TestBench::addCoverageTo(CoverageSum &sum) const {
  sum.add(*coverage, simulation->program());
}

TestRun &TestBench::open(const TestFile &file, const TestCase &test) {
  Run &run = simulation->run();
  run.returnToMark();
  checker.reset();
  files->changes.clear();
  testConsole.reset(run, test.input, settings.running.rawInput);
  current = std::make_unique<TestRun>(run, simulation->program(), testConsole,
                                      file, test);
  if (!test.call && !hasStart)
    current->refuse("the program has no start address, so this test needs a "
                    "'call'");
  else
    current->begin();
  return *current;
}

TestResult TestBench::run(const TestFile &file, const TestCase &test) {
  TestRun &attempt = open(file, test);
  if (!attempt.isReady())
    return attempt.result();
  Run &run = simulation->run();
  if (coverage)
    run.record(*coverage);
  if (settings.running.check) {
    Diagnostics &failures = attempt.failures();
    failures.options = settings.diagnostics;
    failures.options.warningsAreErrors = true;
    checker = makeChecker(run.processor(), simulation->program(), failures,
                          attempt.registersSet());
    run.record(*checker);
  }
  attempt.finish(settings.running.maxInstructions);
  return attempt.result();
}

TestSuite unrunnableSuite(const TestFile &file,
                          std::vector<Diagnostic> reasons) {
  TestSuite suite{file.path, std::move(reasons), {}, false};
  for (const TestCase &test : file.tests)
    suite.results.push_back({.name = test.name.text,
                             .at = file.locate(test.name),
                             .verdict = Verdict::Error,
                             .points = test.points});
  return suite;
}

TestSuite unreadableSuite(llvm::StringRef path,
                          std::vector<Diagnostic> reasons) {
  Location at = reasons.front().at;
  at.file = path;
  return {.name = path.str(),
          .results = {{path.str(), at, Verdict::Error, std::move(reasons)}}};
}

TestSuite runTests(Files &files, const TestFile &file, TestSettings settings,
                   CoverageSum *coverage) {
  TestBench bench(files, std::move(settings));
  if (!bench.isReady())
    return unrunnableSuite(file, bench.messages());
  if (coverage)
    bench.measureCoverage();
  TestSuite suite{file.path, bench.messages()};
  for (const TestCase &test : file.tests)
    suite.results.push_back(bench.run(file, test));
  if (coverage)
    bench.addCoverageTo(*coverage);
  return suite;
}

} // namespace fanfold

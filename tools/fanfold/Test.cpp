// fanfold test: run files of tests, debug one test, or grade a class.

#include "Commands.h"
#include "TestOptions.h"
#include "fanfold/Driver/Project.h"
#include "fanfold/Driver/TestClass.h"
#include "fanfold/Host/Debugger.h"
#include "fanfold/Host/ProjectFile.h"
#include "fanfold/Host/RunCommand.h"
#include "fanfold/Host/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace fanfold {
namespace {

constexpr ToolHelp testHelp{
    "fanfold test", "[OPTIONS] [FILE|FOLDER]...",
    "Run the tests of a PDP-11 program, or grade a class with them.\n"
    "A test calls a routine or runs the whole program, and checks what that "
    "has\ndone. A folder, by default this one, stands for its *.test.yaml. The "
    "status\nis 3 if a test fails, and 1 if one cannot be run or there is "
    "none.",
    "fanfold test --junit results.xml --coverage lcov.info\n"
    "fanfold test --debug --name 'three words' sort.test.yaml\n"
    "fanfold test --each class --csv marks.csv sort.test.yaml"};

constexpr llvm::StringLiteral testFileSuffix = ".test.yaml";

std::string shellWord(llvm::StringRef word) {
  if (!word.empty() && llvm::all_of(word, [](char c) {
        return llvm::isAlnum(c) || llvm::StringRef("+,-./:=_").contains(c);
      }))
    return word.str();
  return "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
}

/// Editors and archivers leave hidden files with any extension.
std::set<std::string> testFilesIn(llvm::vfs::FileSystem &files,
                                  llvm::StringRef folder) {
  std::set<std::string> paths;
  std::error_code error;
  for (llvm::vfs::directory_iterator entry = files.dir_begin(folder, error),
                                     end;
       !error && entry != end; entry.increment(error))
    if (llvm::StringRef name = llvm::sys::path::filename(entry->path());
        name.ends_with_insensitive(testFileSuffix) && !name.starts_with("."))
      paths.insert(pathFrom(folder, name));
  return paths;
}

class TestCommand {
public:
  TestCommand(int argc, char **argv);
  int main();

private:
  /// A test file, and all the options for its program.
  struct Job {
    TestFile file;
    CommandWords arguments;
  };

  Complaint keepProgramOptions(llvm::ArrayRef<CommandLine::Argument> arguments);
  Complaint checkOptions() const;
  void readJobs();
  void readJob(const std::string &path);
  Complaint settingsOf(const Job &job, TestSettings &settings);
  std::string debugCommand(const TestResult &result) const;
  void report(llvm::ArrayRef<Diagnostic> messages);
  void show(const TestSuite &suite);
  int test();
  int list();
  int debug();
  int grade();
  void writeOutputs();

  /// Where an output takes standard output, the results make way for it.
  llvm::raw_ostream &out() const {
    return junit == "-" || json == "-" || csv == "-" ||
                   run.running.coverage == "-"
               ? llvm::errs()
               : llvm::outs();
  }
  CoverageSum *coverageIfWanted() {
    return run.running.coverage.empty() ? nullptr : &coverage;
  }

  Tool tool;
  RunCommand run;
  std::vector<std::string> names;
  std::vector<std::string> programs;
  bool isList = false;
  std::string junit;
  std::string json;
  std::string classFolder;
  std::string csv;
  /// The options of this command line that are for the tested program.
  CommandWords given;

  std::vector<Job> jobs;
  std::vector<TestSuite> suites;
  CoverageSum coverage;
};

TestCommand::TestCommand(int argc, char **argv) : tool(testHelp, argc, argv) {
  CommandLine &options = tool.options;
  options.texts("name", textValue, names, "run only the test of this name");
  options.texts("program", pathValue(), programs,
                "test this source, program or folder, not the file's inputs");
  options.text("junit", outputValue(), junit, "write the results as JUnit XML");
  options.text("json", outputValue(), json,
               "write a line of JSON for each test");
  options.flag("list", isList, "only name the tests");
  options.text("each", pathValue("CLASS"), classFolder,
               "grade each folder or source in the folder CLASS");
  options.text("csv", outputValue(), csv,
               "with --each, write the points and the reasons");
  options.abridge("fanfold run", [&] {
    run.addOptions(options);
    acceptProjects(options, tool.files.fileSystem(), run.building);
  });
  options.lead({"name", "program", "list", "junit", "json", "each", "csv",
                "coverage", "check", "debug", "model", "target"});
  // An operand is a test file here, so the projects are read later.
  options.expandWith([this](llvm::ArrayRef<CommandLine::Argument> arguments) {
    return keepProgramOptions(arguments);
  });
  options.check([this] { return checkOptions(); });
}

Complaint TestCommand::keepProgramOptions(
    llvm::ArrayRef<CommandLine::Argument> arguments) {
  constexpr std::array own = {
      "",    "name",     "list",  "program",      "junit", "json",   "each",
      "csv", "coverage", "debug", "debug-script", "help",  "version"};
  for (const CommandLine::Argument &argument : arguments)
    if (!llvm::is_contained(own, argument.key))
      if (Complaint complaint = addTestArgument(tool.options, argument, given))
        return complaint;
  return std::nullopt;
}

Complaint TestCommand::checkOptions() const {
  if (classFolder.empty() && !csv.empty())
    return "--csv needs --each, with the folder of submissions";
  if (!classFolder.empty() && !programs.empty())
    return "--each and --program both say what to test; give one";
  if (run.running.isDebugging() && (isList || !json.empty()))
    return "a test that is debugged gives no --list or --json";
  if ((run.running.isDebugging() || isList) &&
      !(classFolder + junit + run.running.coverage).empty())
    return "--debug and --list give no results for --each, --junit or "
           "--coverage";
  return std::nullopt;
}

void TestCommand::readJob(const std::string &path) {
  std::optional<InputFile> input = tool.files.read(path);
  if (!input) {
    suites.push_back(
        unreadableSuite(path, {{.message = "cannot read " + path}}));
    return;
  }
  DiagnosticList mistakes;
  Diagnostics diags(mistakes);
  Environment env{tool.files, diags, tool.env.out};
  std::optional<TestFile> file = readTestFile(*input, diags);
  std::optional<CommandWords> arguments =
      file ? argumentsOf(*file, env) : std::nullopt;
  report(mistakes.all);
  if (!arguments) {
    suites.push_back(unreadableSuite(path, std::move(mistakes.all)));
    return;
  }
  llvm::append_range(*arguments, given);
  std::erase_if(file->tests, [&](const TestCase &test) {
    return !names.empty() && !llvm::is_contained(names, test.name.text);
  });
  if (!file->tests.empty())
    jobs.push_back({std::move(*file), std::move(*arguments)});
}

void TestCommand::readJobs() {
  llvm::vfs::FileSystem &files = tool.files.fileSystem();
  if (tool.operands.empty())
    tool.operands = {"."};
  for (const std::string &operand : tool.operands) {
    if (auto status = files.status(operand);
        !status || !status->isDirectory()) {
      readJob(operand);
      continue;
    }
    const std::set<std::string> paths = testFilesIn(files, operand);
    if (paths.empty())
      tool.diags.error({}, "no tests: the folder '" + operand + "' has no *" +
                               testFileSuffix);
    for (const std::string &path : paths)
      readJob(path);
  }
  for (const std::string &name : names) {
    auto hasIt = [&](const Job &job) {
      return llvm::any_of(job.file.tests, [&](const TestCase &test) {
        return test.name.text == name;
      });
    };
    if (!tool.diags.hasErrors() && llvm::none_of(jobs, hasIt))
      tool.diags.error({}, "no test is named '" + name + "'");
  }
}

Complaint TestCommand::settingsOf(const Job &job, TestSettings &settings) {
  const llvm::StringRef folder = llvm::sys::path::parent_path(job.file.path);
  std::vector<std::string> inputs;
  for (const TestText &input : job.file.inputs)
    inputs.push_back(pathFrom(folder, input.text));
  if (inputs.empty())
    inputs = {pathFrom(folder, ".")};
  return readTestSettings(tool.files.fileSystem(),
                          programs.empty() ? inputs : programs, job.arguments,
                          settings);
}

std::string TestCommand::debugCommand(const TestResult &result) const {
  CommandWords words = {"fanfold", "test", "--debug", "--name", result.name};
  for (const std::string &program : programs)
    words.insert(words.end(), {"--program", program});
  llvm::append_range(words, given);
  words.push_back((result.at.file.starts_with('-') ? "./" : "") +
                  result.at.file);
  return llvm::join(llvm::map_range(words, shellWord), " ");
}

void TestCommand::report(llvm::ArrayRef<Diagnostic> messages) {
  out().flush();
  for (const Diagnostic &message : messages)
    tool.diags.report(message);
}

void TestCommand::show(const TestSuite &suite) {
  report(suite.messages);
  if (!suite.wasBuilt)
    return;
  for (const TestResult &result : suite.results) {
    const std::string title = result.at.file + ": " + result.name + '\n';
    if (result.verdict == Verdict::Passed) {
      out() << "PASS  " << title;
    } else if (result.verdict == Verdict::Error) {
      out() << "ERROR " << title;
      report(result.messages);
    } else {
      out() << "FAIL  " << title << formatMessages(result.messages)
            << "To open this test in the debugger:\n  " << debugCommand(result)
            << "\n\n";
    }
  }
}

int TestCommand::test() {
  std::map<Verdict, std::size_t> counts;
  for (const Job &job : jobs) {
    TestSettings settings;
    if (Complaint complaint = settingsOf(job, settings))
      suites.push_back(unrunnableSuite(
          job.file, {{.at = inFile(job.file.path), .message = *complaint}}));
    else
      suites.push_back(runTests(tool.files, job.file, std::move(settings),
                                coverageIfWanted()));
    show(suites.back());
    for (const TestResult &result : suites.back().results)
      ++counts[result.verdict];
  }
  if (!jobs.empty()) {
    out() << counts[Verdict::Passed] << " passed, " << counts[Verdict::Failed]
          << " failed";
    if (counts[Verdict::Error] != 0)
      out() << ", " << counts[Verdict::Error] << " could not be run";
    out() << '\n';
  }
  writeOutputs();
  return counts[Verdict::Failed] != 0 && !tool.diags.hasErrors() ? exitRunFailed
                                                                 : exitSuccess;
}

int TestCommand::list() {
  for (const Job &job : jobs) {
    suites.push_back(unrunnableSuite(job.file, {}));
    for (const TestCase &test : job.file.tests)
      out() << job.file.path << ": " << test.name.text << '\n';
  }
  writeOutputs();
  return exitSuccess;
}

int TestCommand::debug() {
  const Job &job = jobs.front();
  std::optional<TestBench> bench;
  auto open = [&](Console &echo) -> std::optional<Debuggee> {
    TestSettings settings;
    if (Complaint complaint = settingsOf(job, settings)) {
      tool.diags.error(inFile(job.file.path), *complaint);
      return std::nullopt;
    }
    settings.running.debug = true;
    bench.emplace(tool.files, std::move(settings), &echo);
    report(bench->messages());
    if (!bench->isReady())
      return std::nullopt;
    TestRun &test = bench->open(job.file, job.file.tests.front());
    report(test.result().messages);
    if (!test.isReady())
      return std::nullopt;
    return Debuggee{test.engine(), bench->console()};
  };
  return debugOnTerminal(tool.env, run.running, open);
}

/// A submission's failures are its marks, and no failure of this command.
int TestCommand::grade() {
  const Job &job = jobs.front();
  TestSettings teachers;
  if (Complaint complaint = readTestSettings(tool.files.fileSystem(), {},
                                             job.arguments, teachers))
    return tool.usageError(*complaint);
  for (const std::string &path : teachers.building.inputs)
    if (!tool.files.read(path))
      return exitBadInput;
  auto readSubmission = [&](llvm::vfs::FileSystem &files, llvm::StringRef path,
                            TestSettings &settings) {
    return readTestSettings(files, path.str(), job.arguments, settings);
  };
  const Grader grader{tool.files, job.file,       classFolder,
                      teachers,   readSubmission, coverageIfWanted()};
  for (const std::string &name : findSubmissions(tool.env, classFolder)) {
    suites.push_back(grader.grade(name));
    printGrade(suites.back(), out());
    out().flush();
  }
  if (!tool.diags.hasErrors())
    writeOutputs();
  report(findFaultyTests(suites));
  return exitSuccess;
}

void TestCommand::writeOutputs() {
  using Stream = llvm::raw_ostream;
  if (!csv.empty())
    tool.files.write(
        csv, [&](Stream &file) { writeGrades(jobs[0].file, suites, file); });
  if (!junit.empty())
    tool.files.write(junit, [&](Stream &file) { writeJUnit(suites, file); });
  if (!json.empty())
    tool.files.write(
        json, [&](Stream &file) { writeTestJson(suites, isList, file); });
  if (coverageIfWanted())
    tool.files.write(run.running.coverage,
                     [&](Stream &file) { coverage.writeLcov(file); });
}

int TestCommand::main() {
  if (std::optional<int> status = tool.parse())
    return *status;
  readJobs();
  if (isList)
    return tool.finish(list());
  if (classFolder.empty() && !run.running.isDebugging())
    return tool.finish(test());
  if (tool.diags.hasErrors())
    return tool.finish();
  if (!classFolder.empty())
    return jobs.size() == 1 ? tool.finish(grade())
                            : tool.usageError("--each takes one test file");
  if (jobs.size() != 1 || jobs.front().file.tests.size() != 1)
    return tool.usageError("the debugger takes one test; name its file, and "
                           "choose it with --name");
  return tool.finish(debug());
}

} // namespace

int testMain(int argc, char **argv) { return TestCommand(argc, argv).main(); }

} // namespace fanfold

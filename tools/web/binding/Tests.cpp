// Runs each of a project's test files, with the project's settings.

#include "Json.h"
#include "Project.h"
#include "fanfold/Driver/Project.h"
#include "fanfold/Driver/Test.h"

#include "llvm/Support/Path.h"

namespace fanfold::web {
namespace {

/// Of the command line's options, the page has only two.
std::optional<TestSettings> settingsFor(const TestFile &file,
                                        Project &project) {
  TestSettings settings{project.settings};
  if (!file.inputs.empty())
    settings.building.inputs.clear();
  for (const TestText &input : file.inputs)
    settings.building.inputs.push_back(
        pathFrom(llvm::sys::path::parent_path(file.path), input.text));
  for (auto arg = file.args.begin(); arg != file.args.end(); ++arg) {
    Location at = file.locate(*arg);
    auto [option, value] = llvm::StringRef(arg->text).split('=');
    if (value.empty() && arg + 1 != file.args.end())
      value = (++arg)->text;
    if (!(option == "--model" && chooseModel(settings.building, value)) &&
        !(option == "--dialect" && chooseDialect(settings.building, value))) {
      project.diags.error(at, "the page can give a test only a model and a "
                              "dialect from its lists; download the project to "
                              "run this file");
      return std::nullopt;
    }
  }
  settings.running.model = settings.building.model;
  return settings;
}

} // namespace

llvm::json::Object Project::test() {
  llvm::json::Array results;
  for (llvm::StringRef name : names) {
    if (!name.ends_with(".test.yaml"))
      continue;
    std::optional<InputFile> input = files.read(name);
    std::optional<TestFile> file =
        input ? readTestFile(*input, diags) : std::nullopt;
    std::optional<TestSettings> chosen =
        file ? settingsFor(*file, *this) : std::nullopt;
    if (!chosen)
      continue;
    TestSuite suite = runTests(files, *file, std::move(*chosen));
    llvm::append_range(messages.all, suite.messages);
    for (const TestResult &result : suite.results)
      results.push_back(
          llvm::json::Object{{"name", toText(result.name)},
                             {"hasPassed", result.verdict == Verdict::Passed},
                             {"at", toJson(result.at)},
                             {"messages", toJson(result.messages)}});
  }
  return llvm::json::Object{{"results", std::move(results)},
                            {"messages", toJson(messages.all)}};
}

} // namespace fanfold::web

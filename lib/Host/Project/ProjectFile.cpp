// A project's lines are first tried against every option that either command
// has, so that a mistake is reported at its line whichever command meets it.

#include "fanfold/Host/ProjectFile.h"

#include "fanfold/Driver/Project.h"
#include "fanfold/Driver/Simulate.h"
#include "fanfold/Host/BuildCommand.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace fanfold {
namespace {

using Argument = CommandLine::Argument;
using ValueKind = OptionValue::Kind;

constexpr unsigned projectVersion = 1;

/// Quotes work as in a shell. LLVM's tokenizers differ, and so would a shell on
/// one point: a backslash stays unless it comes before something special.
Complaint splitWords(StringRef line, std::vector<std::string> &words) {
  while (!(line = line.ltrim()).empty() && line.front() != '#') {
    std::string &word = words.emplace_back();
    char quote = 0;
    for (; !line.empty() && (quote || !llvm::isSpace(line.front()));
         line = line.drop_front()) {
      char next = line.front();
      StringRef escapable = quote == '\'' ? ""
                            : quote       ? "\\\"$`"
                                          : "\\\"$`' \t#;&|<>()*?[]";
      if (next == '\\' && line.size() > 1 && escapable.contains(line[1])) {
        line = line.drop_front();
        word += line.front();
      } else if (quote ? next == quote : next == '\'' || next == '"') {
        quote = quote ? '\0' : next;
      } else {
        word += next;
      }
    }
    if (quote)
      return std::string("the closing ") + quote + " is missing";
  }
  return std::nullopt;
}

/// Every option that a project can hold, and the settings that they fill.
struct ProjectOptions {
  explicit ProjectOptions(DiagnosticOptions &diagnostics)
      : options(diagnostics) {
    command.addOptions(options);
    addRunOptions(options, running);
    command.building.link.onRomFile = [](StringRef) { return Complaint(); };
    options.option("project-version", "N", "", [](StringRef text) -> Complaint {
      std::uint64_t version = 0;
      if (!CommandLine::parseCount(text, 1, projectVersion, version))
        return std::nullopt;
      return "this Fanfold reads project files up to version " +
             std::to_string(projectVersion);
    });
  }

  BuildCommand command;
  RunSettings running;
  CommandLine options;
};

Complaint readArguments(StringRef line, StringRef folder,
                        const CommandLine &options,
                        std::vector<Argument> &arguments) {
  std::vector<std::string> words;
  std::vector<Argument> found;
  if (Complaint complaint = splitWords(line, words))
    return complaint;
  if (Complaint complaint = options.split(words, found))
    return complaint;
  for (auto &[key, value] : found) {
    value = valueFrom(
        value, key.empty() ? ValueKind::Path : options.valueOf(key)->kind,
        folder);
    if (Complaint complaint =
            key.empty() ? std::nullopt : options.apply(key, value))
      return complaint;
    arguments.push_back({key, value});
  }
  return std::nullopt;
}

/// The NAME of a line "[NAME]".
std::optional<StringRef> targetHeading(StringRef line) {
  line = line.split('#').first.trim();
  if (line.consume_front("[") && line.consume_back("]"))
    return line.trim();
  return std::nullopt;
}

} // namespace

std::string valueFrom(StringRef value, ValueKind kind, StringRef folder) {
  if (kind == ValueKind::Path || kind == ValueKind::Output)
    return value == "-" ? "-" : pathFrom(folder, value);
  if (kind != ValueKind::PathsAfterEquals || !value.contains('='))
    return value.str();
  auto [prefix, list] = value.split('=');
  std::vector<std::string> paths;
  for (StringRef name : llvm::split(list, ','))
    paths.push_back(pathFrom(folder, name));
  return prefix.str() + '=' + llvm::join(paths, ",");
}

ProjectFile::ProjectFile(const InputFile &file, Diagnostics &diags)
    : folder(pathFrom(llvm::sys::path::parent_path(file.name), ".")) {
  DiagnosticOptions unused;
  std::optional<ProjectOptions> trial(std::in_place, unused);
  std::vector<Argument> shared;
  std::string text = readSourceText(file.text);
  Location at = inFile(file.name);
  for (StringRef line : llvm::split(text, '\n')) {
    ++at.line;
    if (std::optional<StringRef> name = targetHeading(line)) {
      if (name->empty() ||
          std::ranges::count(targets, name->str(), &Target::name))
        diags.error(at, "each target needs a name of its own");
      targets.push_back({name->str(), shared});
      trial.emplace(unused);
    } else if (Complaint complaint = readArguments(
                   line, folder, trial->options,
                   targets.empty() ? shared : targets.back().arguments)) {
      diags.error(at, *complaint);
    }
  }
  if (targets.empty())
    targets.push_back({"", shared});
}

std::vector<BuildSettings>
ProjectFile::settings(DiagnosticOptions &diagnostics,
                      llvm::ArrayRef<Argument> options) const {
  std::vector<BuildSettings> all;
  for (const Target &target : targets) {
    ProjectOptions known(diagnostics);
    BuildSettings &building = known.command.building;
    for (const auto &[key, value] : target.arguments)
      if (key.empty())
        building.inputs.push_back(value);
      else
        known.options.apply(key, value);
    building.target = target.name;
    building.output = known.command.output.path;
    building.isLibrary = isLibraryOutput(known.command.output);
    // A fault in one of these is for their own command line to report.
    for (const auto &[key, value] : options)
      if (!key.empty())
        known.options.apply(key, value);
    all.push_back(building);
  }
  std::vector<BuildSettings> libraries;
  std::ranges::copy_if(all, std::back_inserter(libraries),
                       &BuildSettings::isLibrary);
  for (BuildSettings &target : all)
    target.libraries = libraries;
  return all;
}

std::vector<BuildSettings> readProjectFile(const InputFile &file,
                                           Diagnostics &diags) {
  return ProjectFile(file, diags).settings(diags.options);
}

} // namespace fanfold

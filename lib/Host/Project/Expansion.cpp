// Puts in place of each folder or project file on a command line the inputs and
// options that it stands for. A project may have come from anybody, so it is
// not trusted to name an output outside its folder.

#include "fanfold/Host/ProjectFile.h"

#include "../Destination.h"
#include "fanfold/Driver/Project.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

namespace fanfold {
namespace {

using Argument = CommandLine::Argument;

constexpr StringRef targetOption = "target";

/// Whether writing to `name` changes nothing outside `folder`, wherever links
/// lead.
bool staysInside(StringRef name, StringRef folder) {
  llvm::ErrorOr<Destination> destination = findDestination(name);
  if (!destination)
    return false;
  if (destination->path.empty() || destination->path == "/dev/null")
    return true;
  llvm::SmallString<256> wanted(destination->path);
  llvm::SmallString<256> real;
  (void)fs::make_absolute(wanted);
  // What does not exist yet will lie in the nearest folder that does.
  for (StringRef part = wanted; fs::real_path(part, real);
       part = path::parent_path(part))
    if (part.empty() || path::filename(part) == "..")
      return false;
  for (StringRef part = real; !part.empty(); part = path::parent_path(part))
    if (fs::equivalent(part, folder))
      return true;
  return false;
}

bool hasKey(llvm::ArrayRef<Argument> arguments, StringRef key) {
  return llvm::any_of(arguments,
                      [&](const Argument &given) { return given.key == key; });
}

class Expansion {
public:
  Expansion(const CommandLine &options, llvm::vfs::FileSystem &files,
            BuildSettings &settings, std::vector<Argument> given)
      : options(options), files(files), settings(settings),
        given(std::move(given)) {}

  Complaint expand(std::vector<Argument> &arguments) {
    if (hasKey(given, "help") || hasKey(given, "version"))
      return std::nullopt;
    if (!hasKey(given, "") && files.exists(projectFileName))
      given.push_back({"", "."});
    for (const Argument &argument : given)
      if (argument.key == targetOption)
        wanted = argument.value;
    for (const Argument &argument : given)
      if (Complaint complaint = add(argument))
        return complaint;
    if (!wanted.empty() && !hasProject)
      return "--target chooses from a project file, and there is none here";
    arguments = std::move(defaults);
    llvm::append_range(arguments, rest);
    return std::nullopt;
  }

  /// Empty unless there was a choice, and nothing on the command line made it.
  std::vector<std::string> allTargets;

private:
  Complaint add(const Argument &argument) {
    const std::string &name = argument.value;
    if (auto status = files.status(name);
        argument.key.empty() && status && status->isDirectory()) {
      std::string file = pathFrom(name, projectFileName);
      return files.exists(file) ? addProjectFile(file) : addSources(name);
    }
    if (argument.key.empty() && hasProjectExtension(name))
      return addProjectFile(name);
    rest.push_back(argument);
    return std::nullopt;
  }

  Complaint addProjectFile(const std::string &name) {
    auto buffer = files.getBufferForFile(name);
    if (!buffer)
      return "cannot read " + name + ": " + buffer.getError().message();
    DiagnosticList faults;
    Diagnostics diags(faults);
    ProjectFile project({name, (*buffer)->getBuffer()}, diags);
    if (diags.hasErrors())
      return name + ':' + std::to_string(faults.all[0].at.line) + ": " +
             faults.all[0].message;
    hasProject = true;
    std::vector<BuildSettings> all = project.settings(diags.options, given);
    std::vector<std::string> names;
    for (bool isLibrary : {true, false})
      for (const BuildSettings &target : all)
        if (target.isLibrary == isLibrary)
          names.push_back(target.target);
    auto chosen = wanted.empty()
                      ? std::ranges::find(all, false, &BuildSettings::isLibrary)
                      : std::ranges::find(all, wanted, &BuildSettings::target);
    if (chosen == all.end() && !wanted.empty())
      return name + " has no target [" + wanted + "]" +
             (names[0].empty() ? "" : "; it has " + llvm::join(names, ", "));
    if (chosen == all.end())
      chosen = all.begin();
    if (all.size() > 1 && wanted.empty() && !hasKey(given, "output"))
      allTargets = names;
    llvm::append_range(settings.libraries, chosen->libraries);
    if (Complaint complaint = addTarget(
            project.targets[chosen - all.begin()].arguments, project.folder))
      return name + ": " + *complaint;
    return chosen->inputs.empty() ? addSources(project.folder) : std::nullopt;
  }

  Complaint addTarget(llvm::ArrayRef<Argument> own, StringRef folder) {
    auto confine = [&](const Argument &argument) -> Complaint {
      if (staysInside(argument.value, folder))
        return std::nullopt;
      return "a project file writes only in or below its own folder, and " +
             argument.value + " is outside it; if that is meant, ask for --" +
             argument.key + " and all that goes with it on the command line";
    };
    for (const Argument &argument : own) {
      std::optional<OptionValue> value = options.valueOf(argument.key);
      if (argument.key.empty())
        rest.push_back(argument);
      if (argument.key.empty() || !value)
        continue;
      defaults.push_back(argument);
      if (value->kind == OptionValue::Kind::Output ||
          (!value->writtenWith.empty() && (hasKey(own, value->writtenWith) ||
                                           hasKey(given, value->writtenWith))))
        if (Complaint complaint = confine(argument))
          return complaint;
    }
    for (const Argument &argument : given)
      if (std::optional<OptionValue> value = options.valueOf(argument.key);
          value && !value->writtenWith.empty() &&
          hasKey(own, value->writtenWith) && !hasKey(given, value->writtenWith))
        if (Complaint complaint = confine(argument))
          return complaint;
    return std::nullopt;
  }

  bool laysSourcesInOrder() const {
    return llvm::any_of(
        llvm::concat<const Argument>(defaults, given),
        [](const Argument &option) {
          return option.key == "dialect" &&
                 nameOf(Dialect::Pdpy11).equals_insensitive(option.value);
        });
  }

  Complaint addSources(const std::string &folder) {
    std::vector<std::vector<std::string>> programs =
        findPrograms(files, folder);
    if (programs.empty())
      return "the folder '" + folder + "' has no source (.mac, .pal or .s)";
    if (programs.size() > 1)
      return programs[0][0] + " and " + programs[1][0] +
             " each have a start address; name the inputs of one program, or "
             "list them in " +
             pathFrom(folder, projectFileName);
    if (programs.front().size() > 1 && laysSourcesInOrder())
      return "pdpy11 lays its sources one after another, and starts at the "
             "first; name them in order, or list them in " +
             pathFrom(folder, projectFileName);
    for (const std::string &input : programs.front())
      rest.push_back({"", input});
    return std::nullopt;
  }

  const CommandLine &options;
  llvm::vfs::FileSystem &files;
  BuildSettings &settings;
  std::vector<Argument> given;
  std::string wanted;
  bool hasProject = false;
  std::vector<Argument> defaults;
  std::vector<Argument> rest;
};

} // namespace

void acceptProjects(CommandLine &options, llvm::vfs::FileSystem &files,
                    BuildSettings &settings,
                    std::vector<std::string> *allTargets) {
  options.group("Projects");
  options.text(targetOption, "NAME", settings.target,
               "take the target [NAME] of the project file");
  options.expandWith([&, allTargets](std::vector<Argument> &arguments) {
    Expansion expansion(options, files, settings, arguments);
    Complaint complaint = expansion.expand(arguments);
    if (allTargets)
      *allTargets = std::move(expansion.allTargets);
    return complaint;
  });
}

} // namespace fanfold

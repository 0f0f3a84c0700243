#include "TestOptions.h"

#include "fanfold/Driver/Project.h"
#include "fanfold/Host/ProjectFile.h"
#include "fanfold/Host/RunCommand.h"

#include "llvm/Support/Path.h"

namespace fanfold {
namespace {

struct TestedCommand {
  explicit TestedCommand(llvm::vfs::FileSystem &files) {
    command.addOptions(options);
    acceptProjects(options, files, command.building);
  }

  RunCommand command;
  DiagnosticOptions diagnostics;
  CommandLine options{diagnostics};
};

/// An input must not be taken for an option.
std::string asOperand(const std::string &path) {
  return path.starts_with('-') ? "./" + path : path;
}

} // namespace

Complaint addTestArgument(const CommandLine &options,
                          const CommandLine::Argument &argument,
                          CommandWords &words) {
  constexpr std::array unusable = {"coverage",     "debug",   "debug-boot",
                                   "debug-script", "explain", "write-disk"};
  const auto &[key, value] = argument;
  if (key.empty()) {
    words.push_back(asOperand(value));
    return std::nullopt;
  }
  const OptionValue takes = *options.valueOf(key);
  const bool isShort = key.starts_with('-');
  const std::string name = isShort ? key : "--" + key;
  if (llvm::is_contained(unusable, key) ||
      (takes.kind == OptionValue::Kind::Output && key != "dir"))
    return name + " cannot be given to a tested program, which leaves no files "
                  "or reports; use it with 'fanfold run'";
  if (takes.name.empty())
    words.push_back(name);
  else if (value.starts_with('-'))
    words.push_back(name + (isShort ? "" : "=") + value);
  else
    words.insert(words.end(), {name, value});
  return std::nullopt;
}

std::optional<CommandWords> argumentsOf(const TestFile &file,
                                        Environment &env) {
  TestedCommand trial(env.files.fileSystem());
  CommandWords written;
  for (const TestText &word : file.args)
    written.push_back(word.text);
  std::vector<CommandLine::Argument> arguments;
  CommandWords words;
  Complaint complaint = trial.options.split(written, arguments);
  for (auto &[key, value] : arguments) {
    value = valueFrom(value,
                      key.empty() ? OptionValue::Kind::Path
                                  : trial.options.valueOf(key)->kind,
                      llvm::sys::path::parent_path(file.path));
    if (!complaint && !key.empty())
      complaint = trial.options.apply(key, value);
    if (!complaint)
      complaint = addTestArgument(trial.options, {key, value}, words);
  }
  if (!complaint)
    return words;
  // The complaint names the option that it is about.
  auto named = llvm::find_if(file.args, [&](const TestText &word) {
    llvm::StringRef option = llvm::StringRef(word.text).split('=').first;
    return option.starts_with("-") &&
           llvm::StringRef(*complaint).contains(option);
  });
  env.diags.error(file.locate(named == file.args.end() ? file.args[0] : *named),
                  *complaint);
  return std::nullopt;
}

Complaint readTestSettings(llvm::vfs::FileSystem &files,
                           llvm::ArrayRef<std::string> inputs,
                           const CommandWords &arguments,
                           TestSettings &settings) {
  TestedCommand tested(files);
  if (inputs.empty())
    tested.options.expandWith(nullptr);
  CommandWords words;
  llvm::transform(inputs, std::back_inserter(words), asOperand);
  llvm::append_range(words, arguments);
  std::vector<std::string> operands;
  if (Complaint complaint = tested.options.parse(words, operands))
    return complaint;
  settings = {tested.command.building, tested.command.running,
              tested.diagnostics};
  settings.building.inputs = std::move(operands);
  return std::nullopt;
}

} // namespace fanfold

// Lays the files into a file system in memory, and makes a build's settings.

#include "Project.h"

#include "Json.h"
#include "fanfold/Driver/Project.h"
#include "fanfold/Driver/Recover.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/MemoryBuffer.h"

namespace fanfold::web {

bool chooseModel(BuildSettings &settings, llvm::StringRef name) {
  settings.model.reset();
  for (Model model : allModels)
    if (modelName(model) == name)
      settings.model = model;
  return settings.model.has_value();
}

bool chooseDialect(BuildSettings &settings, llvm::StringRef name) {
  settings.assembler.dialect.reset();
  for (const DialectName &each : dialectNames())
    if (each.name == name)
      settings.assembler.dialect = each.dialect;
  return settings.assembler.dialect.has_value();
}

Project::Project(const llvm::json::Object &inputs) {
  auto own = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  fileSystem.pushOverlay(own);
  for (const llvm::json::Value &value : *inputs.getArray("files")) {
    const llvm::json::Object &file = *value.getAsObject();
    const std::string &name = names.emplace_back(textAt(file, "name"));
    if (!own->addFile(
            name, 0,
            llvm::MemoryBuffer::getMemBufferCopy(contentsOf(file), name)))
      diags.error({}, "a file cannot be called '" + name + "' here; rename it");
  }
  // If no file is an input, the build is to say what is wrong with the first.
  settings.inputs = findInputs(fileSystem, names);
  if (settings.inputs.empty())
    settings.inputs = {names.front()};

  if (!chooseModel(settings, textAt(inputs, "model")) ||
      !chooseDialect(settings, textAt(inputs, "dialect")))
    diags.error({}, "the page does not have this project's model or dialect; "
                    "choose them in the top bar");
  // As on the command line, the default leaves a .s file to the gnu dialect.
  if (settings.assembler.dialect == Dialect::Dec)
    settings.assembler.dialect.reset();
  // Someone is waiting at a keyboard, perhaps halfway through a macro.
  settings.assembler.maxExpandedLines = 500'000;
}

llvm::json::Object Project::build() {
  trace = traceBuild(env, settings);
  llvm::json::Object result = toJson(trace, files);
  result["inputs"] = llvm::json::Array(settings.inputs);
  result["messages"] = toJson(messages.all);
  return result;
}

/// The source is asked to fix its own address, as the page has no --base.
llvm::json::Object Project::recover() {
  std::optional<Loadable> program =
      readSoundInput(env, settings.inputs.front(), {});
  std::optional<RecoveredProject> recovered;
  if (program)
    recovered = recoverProject(env, *program, {}, /*prefersAlone=*/true);
  llvm::json::Array made;
  if (recovered) {
    diags.remark({}, "the source has " + describeCounts(recovered->counts));
    for (const Copy &file :
         llvm::concat<Copy>(recovered->sources, recovered->others))
      made.push_back(
          llvm::json::Object{{"name", toText(file.path)},
                             {"bytes", llvm::encodeBase64(file.data)}});
  }
  return llvm::json::Object{{"files", std::move(made)},
                            {"messages", toJson(messages.all)}};
}

} // namespace fanfold::web

// The one function that the page's worker calls. Requests come only from the
// page's own code, and are described in src/protocol.ts.

#include "Json.h"
#include "Machine.h"
#include "fanfold/Driver/FileKind.h"

#include "llvm/ADT/StringSwitch.h"

namespace fanfold::web {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

Value choices() {
  Array dialects;
  for (const DialectName &dialect : dialectNames())
    dialects.push_back(dialect.name);
  return Object{{"models", Array(llvm::map_range(allModels, modelName))},
                {"dialects", std::move(dialects)}};
}

Value identify(const Object &file) {
  FileKind kind = identifyFile({textAt(file, "name"), contentsOf(file)}).kind;
  return Object{{"isText", kind == FileKind::Empty || kind == FileKind::Text ||
                               kind == FileKind::SourceTape}};
}

Motion motionOf(const Object &request) {
  return llvm::StringSwitch<Motion>(textAt(request, "motion"))
      .Case("step", Motion::Step)
      .Case("next", Motion::Next)
      .Case("instruction", Motion::StepInstruction)
      .Default(Motion::Continue);
}

class Binding {
public:
  Value call(const Object &request);

  std::string reply;

private:
  void tell(llvm::StringRef name, const Object &request);
  Value drive(llvm::StringRef name, const Object &request);

  std::shared_ptr<Project> project;
  std::optional<Machine> machine;
};

/// These have no answer, and mean nothing until there is a machine.
void Binding::tell(llvm::StringRef name, const Object &request) {
  if (name == "type")
    machine->type(textAt(request, "keys"));
  else if (name == "realtime")
    machine->setRealtime(request.getBoolean("realtime") == true);
  else
    machine->setStopPoints(request);
}

Value Binding::drive(llvm::StringRef name, const Object &request) {
  if (name == "boot" && project)
    machine.emplace(project, request.getBoolean("realtime") == true);
  if (!machine)
    throw DebugError("the machine is off; choose Run");
  if (name == "inspect")
    return machine->inspect();
  if (name == "evaluate")
    return Object{{"value", machine->evaluate(textAt(request, "expression"))}};
  if (name == "proceed")
    machine->proceed(numberAt(request, "frames"));
  else if (name == "move")
    machine->move(motionOf(request), request.getBoolean("backward") == true
                                         ? Direction::Backward
                                         : Direction::Forward);
  else if (name == "stop")
    machine->stop();
  else if (name == "store")
    machine->store(*request.getObject("storage"),
                   textAt(request, "expression"));
  return machine->takeState();
}

Value Binding::call(const Object &request) {
  llvm::StringRef name = textAt(request, "call");
  if (name == "choices")
    return choices();
  if (name == "identify")
    return identify(*request.getObject("file"));
  if (name == "test")
    return Project(request).test();
  if (name == "recover")
    return Project(request).recover();
  if (name == "build") {
    project = std::make_shared<Project>(request);
    return project->build();
  }
  try {
    if (name != "type" && name != "realtime" && name != "stopPoints")
      return drive(name, request);
    if (machine)
      tell(name, request);
    return Object();
  } catch (const DebugError &error) {
    return Object{{"refusal", toText(error.what())}};
  }
}

} // namespace

/// The reply lasts until the next call.
extern "C" const char *fanfoldCall(const char *request) {
  static Binding binding;
  Value parsed = llvm::cantFail(llvm::json::parse(request));
  binding.reply.clear();
  llvm::raw_string_ostream(binding.reply)
      << binding.call(*parsed.getAsObject());
  return binding.reply.c_str();
}

} // namespace fanfold::web

// Finds out what a file is from its content, and shows it.

#include "Views.h"
#include "fanfold/Driver/Inputs.h"
#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Load/Executable.h"
#include "fanfold/Object/MacroLibrary.h"
#include "fanfold/Object/ObjectLibrary.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Tape/Report.h"
#include "fanfold/Tape/SourceTape.h"
#include "fanfold/Volume/Volume.h"

#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

void dumpObject(Environment &env, const InputFile &file,
                const DumpSettings &settings) {
  if (auto object = readObject(file, env.diags, settings.checksums()))
    for (const Module &module : object->modules)
      dumpModule(module,
                 "in " + file.name + " (" + nameOf(object->format) + ")",
                 settings.views, env.out);
}

void dumpLibrary(Environment &env, const InputFile &file,
                 const DumpSettings &settings) {
  std::optional<ObjectLibrary> library = readObjectLibrary(file, env.diags);
  if (!library)
    return;
  std::vector<LibraryMember> members = library->directory->members();
  if (!settings.views.yaml)
    env.out << file.name << ": " << nameOf(library->format) << " library, "
            << plural(members.size(), "member") << '\n';
  for (const LibraryMember &member : members)
    if (auto module = library->load(member, env.diags, settings.checksums()))
      dumpModule(*module, "in " + file.name, settings.views, env.out);
}

void dumpMacros(Environment &env, const InputFile &file,
                const DumpViews &views) {
  if (views.yaml || views.disassembly)
    return env.diags.error(inFile(file.name),
                           "a macro library holds only source; show it with "
                           "--records, or its names with --symbols");
  std::optional<MacroLibrary> library = readMacroLibrary(file, env.diags);
  if (!library)
    return;
  env.out << file.name << ": macro library, "
          << plural(library->macros.size(), "macro") << '\n';
  for (const LibraryMacro &macro : library->macros)
    env.out << (views.records ? macro.text : macro.name + "\n");
}

void dumpLoadable(Environment &env, const InputFile &file,
                  const DumpViews &views, const InputSettings &input = {}) {
  std::optional<Loadable> loadable = readLoadable(file, input, env.diags);
  if (!loadable)
    return;
  if (!views.yaml)
    printSummary(*loadable, env.out);
  if (views.records && loadable->scan)
    printBlocks(*loadable, env.out);
  dumpImage(loadable->image, views, env.out);
  if (loadable->scan)
    reportDamage(*loadable->scan, file.name, env.diags);
}

/// A program that has an image is shown by that, and otherwise by its modules.
void dumpExecutable(Environment &env, const InputFile &file,
                    const DumpViews &views) {
  bool isLibrary = isExecutableLibrary(file.bytes());
  std::optional<Executable> executable =
      isLibrary ? readExecutableLibrary(file, env.diags)
                : readProgram(file, env.diags);
  if (!executable)
    return;
  bool hasImage = !isLibrary && !needsBinding(file.bytes());
  if (hasImage)
    dumpLoadable(env, file, views);
  else if (!views.yaml)
    env.out << file.name << ": "
            << (isLibrary ? "executable library, " : "unbound program file, ")
            << plural(executable->modules.size(), "module") << '\n';
  if (views.records || views.symbols)
    printExecutable(*executable, env.out);
  if (!hasImage)
    for (const Module &module : executable->modules)
      dumpModule(module, "in " + file.name, views, env.out);
}

void dumpVolume(Environment &env, const InputFile &file) {
  if (std::optional<std::string> summary = summarizeVolumes(file, env.diags))
    env.out << file.name << ": RT-11 disk image, " << *summary
            << "; 'ff-disk list' shows them\n";
}

} // namespace

Complaint checkDumpSettings(const DumpSettings &settings) {
  const DumpViews &views = settings.views;
  if (views.yaml && (views.records || views.symbols || views.disassembly))
    return "--yaml is for ff-link to read, so it goes alone";
  return std::nullopt;
}

void dumpFile(Environment &env, const InputFile &file, DumpSettings settings) {
  DumpViews &views = settings.views;
  views.records |= !views.symbols && !views.disassembly && !views.yaml;
  const InputSettings &input = settings.input;
  FileKind kind =
      input.base || input.kind ? FileKind::Raw : identifyFile(file).kind;
  if (kind == FileKind::ObjectLibrary)
    dumpLibrary(env, file, settings);
  else if (kind == FileKind::MacroLibrary)
    dumpMacros(env, file, views);
  else if (kind == FileKind::Object)
    dumpObject(env, file, settings);
  else if (kind == FileKind::ExecutableLibrary ||
           (kind == FileKind::ProgramFile && hasModules(file)))
    dumpExecutable(env, file, views);
  else if (kind == FileKind::Rt11Volume)
    dumpVolume(env, file);
  else if (kind == FileKind::SourceTape)
    verifySourceTape(file, env.out, env.diags);
  else if (isLoadable(kind))
    dumpLoadable(env, file, views, input);
  else
    reportWrongKind(file, kind, "an object, library, program or tape",
                    env.diags);
  env.out.flush();
}

} // namespace fanfold

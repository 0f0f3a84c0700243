// Finds out what a file is from its content, and shows it.

#include "Views.h"
#include "fanfold/Driver/Inputs.h"
#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Image/SavLayout.h"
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

/// Shows the bytes that follow a program in its file, eight words to a line.
void dumpAppendedData(ByteView data, llvm::raw_ostream &out) {
  constexpr std::size_t lineSize = 16;
  if (!data.empty())
    out << "Data after the program, without its lines of zeros\n";
  for (std::size_t at = 0; at < data.size(); at += lineSize) {
    const ByteView line = data.drop_front(at).take_front(lineSize);
    if (sav::isBlank(line))
      continue;
    out << octal(at) << ' ';
    for (std::size_t i = 0; i < line.size(); i += 2)
      out << ' '
          << octal(line[i] | (i + 1 < line.size() ? line[i + 1] << 8 : 0));
    out << '\n';
  }
}

/// Returns what one module could not hold of the program, or nothing.
llvm::StringRef whatYamlLoses(const Loadable &program, std::size_t parts) {
  if (parts > 1)
    return "several parts";
  if (program.image.hasOverlays())
    return "overlays";
  if (program.format == LoadableFormat::Rel)
    return "a list of words to relocate";
  return program.rest.empty() && program.afterBlocks.empty()
             ? ""
             : "data after the program";
}

void dumpLoadable(Environment &env, const InputFile &file,
                  const DumpViews &views, const InputSettings &input = {}) {
  std::optional<Loadable> loadable = readLoadable(file, input, env.diags);
  if (!loadable)
    return;
  const std::vector<Image> parts = loadable->parts();
  if (const llvm::StringRef lost = whatYamlLoses(*loadable, parts.size());
      views.yaml && !lost.empty())
    return env.diags.error(inFile(file.name),
                           "one module cannot hold this file, which has " +
                               lost + "; ff-dis makes a project of it");
  if (!views.yaml)
    printSummary(*loadable, env.out);
  if (views.records && loadable->scan)
    printBlocks(*loadable, env.out);
  for (const auto [index, part] : llvm::enumerate(parts)) {
    if (parts.size() > 1 && views.disassembly)
      env.out << "Part " << index + 1 << '\n';
    dumpImage(part, views, env.out);
  }
  if (views.records || views.disassembly) {
    dumpAppendedData(loadable->rest, env.out);
    dumpAppendedData(loadable->afterBlocks, env.out);
  }
  // A strip's loader is no part of the program, but it is on the tape.
  if (views.disassembly && loadable->format == LoadableFormat::Strip &&
      loadable->scan && loadable->scan->bootstrap) {
    env.out << "The loader, in bootstrap format\n";
    dumpImage(loadable->scan->bootstrap->image, views, env.out);
  }
  reportWrongCheckWord(*loadable, env.diags);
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

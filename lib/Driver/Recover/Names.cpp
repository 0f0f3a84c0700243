// Gathers the names that other files know for a program, and the user's hints.
#include "fanfold/Driver/Recover.h"
#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Object/ObjectFile.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace fanfold {
namespace {

/// A symbol table is an object module whose globals are all absolute.
Hints readSymbolTable(const InputFile &file, Diagnostics &diags) {
  Hints hints;
  if (const auto object = readObject(file, diags))
    for (const Module &module : object->modules) {
      const EsdIndex index(module);
      // The constants come first, and a label of the same value is to win.
      for (const EsdEntry &entry : llvm::reverse(module.esd))
        if (entry.type == EsdType::LD &&
            (entry.id == absoluteId || !index[entry.id].attributes.relocatable))
          hints.push_back({Hint::Kind::Symbol,
                           rootSegment,
                           {static_cast<Word>(entry.value), 1},
                           entry.name});
    }
  return hints;
}

Hints readNames(const InputFile &file, Diagnostics &diags) {
  const FileKind kind = identifyFile(file).kind;
  if (kind == FileKind::Object)
    return readSymbolTable(file, diags);
  if (kind != FileKind::ProgramFile)
    return readMapNames(file);
  const std::optional<Image> image = readProgramFile(file, diags);
  return image ? namesIn(*image) : Hints();
}

/// Any file beside the program may be another's, so a fault in it is no error.
Hints readNamesBeside(Environment &env, const Loadable &program) {
  for (const char *extension : {".prg", ".map", ".MAP", ".stb", ".STB"}) {
    llvm::SmallString<128> path(program.name);
    llvm::sys::path::replace_extension(path, extension);
    Diagnostics ignored;
    if (const std::optional<InputFile> file = env.files.readIfPresent(path))
      if (Hints hints = readNames(*file, ignored); !hints.empty()) {
        env.diags.remark(inFile(program.name),
                         "the names are taken from " + path);
        return hints;
      }
  }
  return {};
}

} // namespace

Hints readHintsFor(Environment &env, const Loadable &program,
                   const RecoverSettings &settings) {
  Hints hints;
  if (settings.names.empty() && program.format != LoadableFormat::Program)
    hints = readNamesBeside(env, program);
  for (const std::string &path : settings.names)
    if (const std::optional<InputFile> file = env.files.read(path)) {
      const unsigned errors = env.diags.errorCount();
      const Hints names = readNames(*file, env.diags);
      if (names.empty() && env.diags.errorCount() == errors)
        env.diags.error(inFile(path),
                        "there are no names here; --names takes a load map, a "
                        "symbol table (STB) or a program file");
      llvm::append_range(hints, names);
    }
  if (!settings.hints.empty())
    if (const std::optional<InputFile> file = env.files.read(settings.hints))
      llvm::append_range(hints, readHints(*file, env.diags));
  return hints;
}

} // namespace fanfold

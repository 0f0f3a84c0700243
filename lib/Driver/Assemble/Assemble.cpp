// Reads the sources, assembles them, and writes the listing, the object and the
// list of dependencies.

#include "fanfold/Driver/Assemble.h"

#include "fanfold/Driver/Depfile.h"
#include "fanfold/Driver/FileKind.h"

#include "fanfold/ISA/Timing.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

/// As Fanfold's own formats, a tape's first block and most executables do.
bool startsLikeBinary(llvm::StringRef bytes) {
  if (bytes.starts_with("\211FF") || bytes.starts_with("\177ELF"))
    return true;
  bytes = bytes.ltrim('\0');
  return !bytes.empty() && bytes.front() > 0 && bytes.front() < '\t';
}

/// Source can begin as these formats do.
bool isTextual(const InputFile &file, FileKind kind) {
  return kind == FileKind::Cards || kind == FileKind::SimhScript ||
         identifyObject(file.bytes()) == ObjectFormat::Yaml;
}

/// Assembling one of these would give pages of errors that hide the mistake.
bool isBinary(Environment &env, const InputFile &source) {
  auto [kind, doubt] = identifyFile(source);
  bool isKnown =
      isKnownProduct(kind) && doubt.empty() && !isTextual(source, kind);
  if (isKnown && isLinkInput(kind))
    env.diags.error(inFile(source.name),
                    "this holds object code, not source; give it to ff-link");
  else if (kind == FileKind::MacroLibrary)
    reportWrongKind(source, kind, "source", env.diags);
  else if (isKnown)
    env.diags.error(inFile(source.name),
                    "this is a binary file, not source: it is " +
                        describeKind(kind));
  else if (startsLikeBinary(source.text))
    env.diags.error(inFile(source.name),
                    "this is a binary file, not source; ff-dump shows what it "
                    "holds, and ff-tape converts a tape or a linked program");
  else
    return false;
  return true;
}

/// Lets the format follow from the output's name, or the name from the format.
void chooseOutput(AssembleSettings &settings) {
  llvm::StringRef source = settings.sources.back();
  if (!settings.format)
    settings.format =
        llvm::StringRef(settings.output).ends_with_insensitive(".obj")
            ? ObjectFormat::RT11
            : ObjectFormat::Deck;
  if (settings.output.empty())
    settings.output =
        (source == "-" ? "a" : llvm::sys::path::stem(source).str()) +
        (settings.format == ObjectFormat::Deck ? ".o11" : ".obj");
}

} // namespace

AssemblerResult assembleSources(Environment &env,
                                llvm::ArrayRef<InputFile> sources,
                                AssemblerOptions settings) {
  for (const InputFile &source : sources)
    if (isBinary(env, source))
      return {};
  settings.runtimeMacros = env.files.runtimeDirectory();
  return assemble(sources, settings, env.files.fileSystem(), env.diags);
}

Complaint checkAssembleSettings(const AssembleSettings &settings) {
  if (settings.sources.empty())
    return "no source to assemble";
  if (settings.assembler.crossReference && settings.listing.empty())
    return "--cross-reference is part of a listing; add -l FILE";
  if (settings.assembler.times && settings.listing.empty())
    return "--times is part of a listing; add -l FILE";
  if (Model model = settings.assembler.model.value_or(Model());
      settings.assembler.times && !hasTiming(model))
    return "there is no table of times for the " + modelName(model).str() +
           "; choose another --model";
  return std::nullopt;
}

void assembleFiles(Environment &env, AssembleSettings settings) {
  settings.assembler.listing = !settings.listing.empty();
  chooseOutput(settings);
  settings.assembler.debugInfo = settings.format == ObjectFormat::Deck;
  std::vector<InputFile> sources;
  for (const std::string &path : settings.sources)
    if (std::optional<InputFile> source = env.files.read(path))
      sources.push_back(*source);
  if (env.diags.hasErrors())
    return;

  AssemblerResult result = assembleSources(env, sources, settings.assembler);
  if (!result.listing.empty())
    env.files.write(settings.listing,
                    [&](llvm::raw_ostream &out) { out << result.listing; });
  if (!result.module)
    return;
  std::optional<Bytes> object =
      writeObject(*result.module, *settings.format, env.diags);
  if (!object || env.diags.hasErrors())
    return;
  if (settings.depfile.empty() ||
      writeDepfile(env, settings.depfile, settings.output, settings.sources,
                   result.dependencies))
    env.files.write(settings.output, *object, OutputKind::Object);
}

} // namespace fanfold

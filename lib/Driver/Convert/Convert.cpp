// Reads programs of any kind, and writes them as one file of another.

#include "fanfold/Driver/Convert.h"

#include "Writers.h"
#include "fanfold/Tape/Report.h"
#include "fanfold/Tape/SourceTape.h"

namespace fanfold {
namespace {

bool keepParts(Loadable &program, llvm::ArrayRef<std::size_t> numbers,
               Diagnostics &diags) {
  std::vector<Tape> parts = splitAtEndBlocks(program.tape);
  if (std::size_t last = *std::ranges::max_element(numbers);
      last > parts.size()) {
    diags.error(inFile(program.name), "there is no part " + llvm::Twine(last) +
                                          ": the program has " +
                                          plural(parts.size(), "part"));
    return false;
  }
  if (parts.size() == 1)
    return true;
  std::vector<Block> &blocks = program.tape.blocks;
  blocks.clear();
  for (std::size_t number : numbers) {
    if (!blocks.empty() && blocks.back().isEnd())
      blocks.pop_back();
    llvm::append_range(blocks, parts[number - 1].blocks);
  }
  program.image = toImage(program.tape);
  program.frames = {};
  if (numbers.back() != parts.size())
    program.afterBlocks = {};
  return true;
}

std::optional<Loadable> readProgram(Environment &env, const InputFile &file,
                                    const ConvertSettings &settings) {
  const OutputFormat &format = settings.output.format();
  // A picture is one way to look for damage.
  bool isPicture = format.has(OutputFormat::Blocks) &&
                   !format.has(OutputFormat::NeedsLoader);
  std::optional<Loadable> program = readInput(file, settings.input, env.diags);
  if (!program ||
      (!settings.salvage && !isPicture && !checkIsSound(*program, env.diags)) ||
      (!settings.parts.empty() &&
       !keepParts(*program, settings.parts, env.diags)))
    return std::nullopt;
  if (program->scan)
    for (const std::string &message : listDamage(*program->scan))
      env.diags.warning(damageWarning, inFile(program->name), message);
  if (settings.entry || settings.salvage)
    setTransfer(*program, settings.entry.value_or(program->image.transfer));
  if (format.has(OutputFormat::NeedsLoader))
    checkLoaderSurvives(*program, settings.input.memory(), env.diags);
  return program;
}

} // namespace

Complaint checkConvertSettings(const ConvertSettings &settings) {
  if (settings.output.path.empty())
    return "no output; name one with -o";
  if (settings.inputs.empty())
    return "no input";
  if (!settings.parts.empty() && settings.inputs.size() > 1)
    return "--part goes with just one input";
  const OutputFormat &format = settings.output.format();
  if (format.has(OutputFormat::Modules))
    return "only ff-link writes " + format.extensions.str() +
           " files; choose another name or a --format";
  return checkOutputSettings(settings.output);
}

void convertFiles(Environment &env, ConvertSettings settings) {
  OutputSettings &output = settings.output;
  output.memoryKiB = settings.input.memoryKiB;
  // Whatever the input loads must be kept.
  output.noBitmap = true;
  std::vector<InputFile> files;
  for (const std::string &path : settings.inputs)
    if (std::optional<InputFile> file = env.files.read(path))
      files.push_back(*file);
  // Raw to raw would do nothing, so the base must be the output's.
  if (settings.input.base && output.format().has(OutputFormat::Bare) &&
      !output.origin && !settings.input.kind &&
      output.romBytes == RomBytes::Both &&
      llvm::all_of(files, [](const InputFile &file) {
        FileKind kind = identifyFile(file).kind;
        return isLoadable(kind) && !lacksAddress(kind);
      }))
    std::swap(output.origin, settings.input.base);

  std::vector<Loadable> programs;
  for (const InputFile &file : files)
    if (std::optional<Loadable> program = readProgram(env, file, settings))
      programs.push_back(std::move(*program));
  if (!env.diags.hasErrors())
    writePrograms(env, programs, output);
}

void writeSourceTape(Environment &env, llvm::StringRef source,
                     const OutputSettings &settings) {
  std::optional<InputFile> file = env.files.read(source);
  if (!file || !checkIsNamedAsTape(env, settings.path, /*holdsText=*/true))
    return;
  if (FileKind kind = identifyFile(*file).kind;
      kind != FileKind::Text && kind != FileKind::SourceTape)
    return reportWrongKind(*file, kind, "source", env.diags);
  if (auto frames = punchSourceTape(*file, settings.layout(), env.diags))
    env.files.write(settings.path, *frames);
}

} // namespace fanfold

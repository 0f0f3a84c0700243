// Every command reads every kind of file, with the same options.

#include "fanfold/Driver/Convert.h"
#include "fanfold/Firmware/Firmware.h"
#include "fanfold/Tape/Report.h"

namespace fanfold {

std::optional<Loadable> readInput(const InputFile &file,
                                  const InputSettings &settings,
                                  Diagnostics &diags) {
  std::optional<Loadable> program = readLoadable(file, settings, diags);
  if (program && program->scan && program->scan->bootstrap)
    findWrongHoles(
        *program->scan->bootstrap, program->frames,
        {firmware::absoluteLoader(), firmware::absoluteLoaderNoSwitches()});
  return program;
}

std::optional<Loadable> readInput(Environment &env, llvm::StringRef path,
                                  const InputSettings &settings) {
  std::optional<InputFile> file = env.files.read(path);
  if (!file)
    return std::nullopt;
  return readInput(*file, settings, env.diags);
}

bool checkIsSound(const Loadable &program, Diagnostics &diags) {
  if (!program.scan || !program.scan->isDamaged())
    return true;
  reportDamage(*program.scan, program.name, diags);
  diags.note(inFile(program.name),
             "'ff-tape convert --salvage' keeps what can be read");
  return false;
}

std::optional<Loadable> readSoundInput(Environment &env, llvm::StringRef path,
                                       const InputSettings &settings) {
  std::optional<Loadable> program = readInput(env, path, settings);
  if (program && !checkIsSound(*program, env.diags))
    return std::nullopt;
  return program;
}

void setTransfer(Loadable &program, Word address) {
  std::vector<Block> &blocks = program.tape.blocks;
  if (blocks.empty() || !blocks.back().isEnd())
    blocks.emplace_back();
  blocks.back().address = address;
  program.image.transfer = address;
  program.frames = {};
}

} // namespace fanfold

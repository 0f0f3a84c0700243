// The step that only reads a program, to check it.

#include "fanfold/Driver/Convert.h"
#include "fanfold/Tape/Report.h"
#include "fanfold/Tape/SourceTape.h"

#include "llvm/Support/raw_ostream.h"

namespace fanfold {

void inspectFile(Environment &env, const InputFile &file,
                 const InputSettings &settings, bool listsBlocks) {
  if (!settings.base && !settings.kind &&
      identifyFile(file).kind == FileKind::SourceTape) {
    verifySourceTape(file, env.out, env.diags);
    return;
  }
  std::optional<Loadable> program = readInput(file, settings, env.diags);
  if (!program)
    return;
  printSummary(*program, env.out);
  if (listsBlocks)
    printBlocks(*program, env.out);
  env.out.flush();
  if (program->scan)
    reportDamage(*program->scan, program->name, env.diags);
  reportWrongCheckWord(*program, env.diags);
  if (program->usesAbsoluteLoader() && !program->image.rom)
    checkLoaderSurvives(*program, settings.memory(), env.diags);
  noteOddities(*program, env.diags);
}

} // namespace fanfold

// The steps that only read a program: checking it, and comparing two.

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

bool compareFiles(Environment &env, llvm::StringRef first,
                  llvm::StringRef second, const InputSettings &settings) {
  // A damaged copy is still compared: that shows which bytes to mend.
  std::vector<Loadable> programs;
  for (llvm::StringRef path : {first, second}) {
    std::optional<Loadable> program = readInput(env, path, settings);
    if (!program)
      return true;
    if (program->scan)
      reportDamage(*program->scan, program->name, env.diags);
    programs.push_back(std::move(*program));
  }
  return printDifferences(programs[0], programs[1], env.out);
}

} // namespace fanfold

// The options for debugging and measuring a run, and their help.

#include "fanfold/Debug/Measure.h"
#include "fanfold/Debug/Report.h"
#include "fanfold/Driver/Simulate.h"
#include "fanfold/Host/Options.h"

namespace fanfold {

void addDebugOptions(CommandLine &options, RunSettings &settings) {
  options.group("Debugging");
  options.flag("debug", settings.debug,
               "start in the debugger, which can run backwards");
  options.flag("debug-boot", settings.debugBoot,
               "the same, from the bootstrap's first instruction");
  options.text("debug-script", pathValue(), settings.debugScript,
               "take the debugger's commands from FILE");
  options.flag("check", settings.check,
               "warn of unwritten memory read, and of stack or stores that "
               "land on the program");
  options.text("trace", outputValue(), settings.trace,
               "write each instruction and its effects");
  options.text(
      "profile", outputValue(), settings.profile,
      "write instructions and time in callgrind format; for -, print a table");
  options.text("coverage", outputValue(), settings.coverage,
               "write line and branch coverage in lcov format");
  options.warnings({unwrittenReadWarning, stackIntoProgramWarning,
                    storeOverCodeWarning, readOnlyStoreWarning,
                    transferOverCodeWarning, oddAccessWarning,
                    unsetRegisterWarning, clobberedRegisterWarning,
                    replacedOverlayWarning, sourceChangedWarning});
}

} // namespace fanfold

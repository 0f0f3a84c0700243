// The options that `fanfold build` and `fanfold run` share.

#include "fanfold/Driver/Build.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Image/AOut.h"
#include "fanfold/Object/Librarian.h"

namespace fanfold {

void addBuildOptions(CommandLine &options, BuildSettings &settings) {
  addModelOption(
      options, settings.model,
      "the machine, such as 11/20; instructions that it lacks are refused");
  options.count("memory", "KIB", settings.link.options.memoryKiB, minMemoryKiB,
                maxMemoryKiB, "the size of memory (default 56)");
  options.abridge("ff-as",
                  [&] { addAssemblerOptions(options, settings.assembler); });
  options.abridge("ff-link", [&] { addLinkOptions(options, settings.link); });
  options.abridge("ff-load", [&] { addModeOption(options, settings.load); });
  options.warnings(
      {assumedFormatWarning, assumedAddressWarning, duplicateGlobalWarning});
}

} // namespace fanfold

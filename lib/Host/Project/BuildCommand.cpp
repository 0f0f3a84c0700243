#include "fanfold/Host/BuildCommand.h"

#include "fanfold/Host/Options.h"

namespace fanfold {

void BuildCommand::addOptions(CommandLine &options) {
  addOutputOptions(
      options, output,
      "write FILE: a tape, or by its extension .sav, .prg, .hex and others; "
      ".a11 makes a library of the inputs",
      "program, xl or any format of ff-tape convert, whatever the name");
  options.text("listing,l", outputValue(), building.listing,
               "write the listings of all the modules to FILE");
  options.flag("cross-reference", building.assembler.crossReference,
               "end each listing with the lines that use each name");
  options.text("depfile", outputValue(), depfile,
               "write the files that were read as a rule for make or ninja");
  addBuildOptions(options, building);
  options.abridge("ff-tape convert", [&] { addPunchOptions(options, output); });
}

} // namespace fanfold

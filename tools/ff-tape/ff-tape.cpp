// ff-tape: everything between a linked program and a machine.

#include "Commands.h"
#include "fanfold/Host/Tool.h"

using namespace fanfold;

constexpr ToolHelp help = {
    "ff-tape", "COMMAND [OPTIONS] [FILE]...",
    "Punch, read and convert PDP-11 paper tapes, and load real machines.\n"
    "\n"
    "Inputs are recognised by content: absolute tapes (LDA), bootstrap "
    "format,\n"
    "bootable strips, card decks, program files, SAV and REL images, GNU "
    "a.out\n"
    "executables, BK-0010 files, Intel HEX and M9312 PROMs. Addresses are "
    "octal.",
    "ff-tape convert --bootable --title HELLO -o hello.ptap hello.lda\n"
    "ff-tape list hello.ptap"};

int main(int argc, char **argv) {
  return runSubcommand(
      help,
      {{"convert", "write programs as a tape, strip, deck, ROM, script or disk",
        convertCommand},
       {"source", "punch a source file as text with parity", sourceCommand},
       {"verify", "check tapes and sum up what they load", verifyCommand},
       {"list", "the same, block by block", listCommand},
       {"diff", "compare what two tapes load", diffCommand},
       {"bootstrap", "print the words to toggle in and the operator's steps",
        bootstrapCommand},
       {"loader", "punch the absolute loader alone", loaderCommand},
       {"send", "load a machine through its console port", sendCommand}},
      argc, argv);
}

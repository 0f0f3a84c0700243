// The two programs that come before any other: the bootstrap, which is toggled
// in, and the absolute loader, which it reads.

#include "Writers.h"
#include "fanfold/Driver/Convert.h"
#include "fanfold/Support/Octal.h"

#include "llvm/Support/FormatVariadic.h"

namespace fanfold {
namespace {

constexpr const char *operatorSteps = R"(
1. Halt the machine. Set the switches to {0} and press LOAD ADRS.
2. For each word in turn, set the switches to it and lift DEP.
3. Put the tape in the reader, with its leader of 351 over the read head, and
   {1}.
4. Set the switches to {0} and press LOAD ADRS. Then set them to 0, raise
   ENABLE/HALT and press START.

A bootable strip now loads and starts its program. The loader's own tape halts
at {2}: put a program's tape in the reader and press CONT.

A halt at {3} is a bad checksum: read the tape again, starting at {2}.
A halt at {4} means that the program is loaded but has no start address.

Without a front panel, type the words at the console and start at {0}. The
strip must then be punched with --no-switch-register.
)";

} // namespace

void printBootstrap(Environment &env, unsigned memoryKiB, bool teletype) {
  Word page = loaderPage(memoryKiB);
  env.out << "The bootstrap for " << memoryKiB << " KiB and the "
          << (teletype ? "Teletype" : "fast reader")
          << ":\n\n  address  word\n";
  for (auto [index, word] : llvm::enumerate(bootstrapWords(
           memoryKiB, teletype ? teletypeStatus : fastReaderStatus)))
    env.out << "  " << octal(page + bootstrapOffset + 2 * index) << "   "
            << octal(word) << '\n';
  env.out << llvm::formatv(
      operatorSteps, octal(page + bootstrapOffset),
      teletype ? "set the Teletype to LINE and its reader to START"
               : "switch the reader on",
      octal(page + loaderEntryOffset), octal(page + checksumHaltOffset),
      octal(page + noStartHaltOffset));
}

void writeLoaderTape(Environment &env, const OutputSettings &settings) {
  if (checkIsNamedAsTape(env, settings.path, /*holdsText=*/false))
    env.files.write(settings.path,
                    punchBootstrap(settings.loader(), settings.layout()));
}

} // namespace fanfold

// Turns what --check finds into warnings at the user's own lines.
#pragma once

#include "Engine/CallStack.h"

#include <set>

namespace fanfold {

/// An instruction, and the line of the user's that is answerable for it.
struct Culprit {
  ProgramAddress pc;
  /// If `pc` is in the library or a monitor, this is the call that led there.
  ProgramAddress user;
};

class Findings {
public:
  Findings(const Program &program, Diagnostics &diags)
      : program(program), diags(diags) {}

  Culprit culpritAt(llvm::ArrayRef<Frame> frames, Word pc) const {
    return {program.resolve(pc),
            program.resolve(userSite(frames, pc, program))};
  }

  /// `message` says what the instruction does. Returns false, and says nothing,
  /// if the line has had this warning before.
  bool warn(llvm::StringRef name, Culprit culprit, const llvm::Twine &message) {
    const SourceLine source = program.userLine(culprit.user);
    const std::uint32_t place =
        source ? source.line : ~std::uint32_t{culprit.pc.address};
    if (isProgramGone || !warned.emplace(name, source.file, place).second)
      return false;
    // A monitor has no source to show, so the request stands for it.
    const bool isRequest = program.isSystem(culprit.pc);
    const ProgramAddress shown = isRequest ? culprit.user : culprit.pc;
    diags.warning(
        name, program.locate(shown),
        (shown == culprit.pc ? "the instruction at " : "the request at ") +
            program.describe(shown) + " " + message);
    program.noteMacros(shown, diags);
    if (shown != culprit.user)
      note(culprit.user, "in the run-time library, called from here");
    return true;
  }

  void note(ProgramAddress place, const llvm::Twine &message) {
    const SourceLine source = program.userLine(place);
    diags.note(source ? program.location(source) : program.locate(place),
               message);
  }

  /// Another program has been loaded in its place, of which nothing is known.
  bool isProgramGone = false;

private:
  const Program &program;
  Diagnostics &diags;
  std::set<std::tuple<llvm::StringRef, std::uint32_t, std::uint32_t>> warned;
};

} // namespace fanfold

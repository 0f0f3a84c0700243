// The state of the text commands, and the commands: one function each, taking
// the text after the command's name and throwing DebugError if that is wrong.
#pragma once

#include "fanfold/Debug/Commands.h"
#include "fanfold/Debug/Describe.h"
#include "fanfold/ISA/Instruction.h"

#include "llvm/Support/raw_ostream.h"

#include <deque>

namespace fanfold {

struct DebugSession {
  DebugEngine &engine;
  Console &console;
  llvm::raw_ostream &out;
  Diagnostics &diags;
  const Program &program = engine.program();
  const Processor &processor = engine.processor();

  /// The command that set the engine moving.
  struct Movement {
    Motion motion = Motion::Continue;
    Direction direction = Direction::Forward;
    unsigned stopsLeft = 1;
    unsigned breakpoint = 0; ///< `advance` sets one for itself.
  };
  Movement movement{};
  bool hasQuit = false;
  bool hasScriptError = false;
  bool hasFailedAssertion = false;

  struct Line {
    std::string text;
    Location at;
  };
  /// The lines that `commands` has given to each stop point.
  std::map<unsigned, std::deque<Line>> attached{};
  /// The stop point whose lines are being collected, or 0.
  unsigned collectingFor = 0;
  /// The lines of the stop point last hit that have yet to be carried out.
  std::deque<Line> pending{};

  /// The depth and the place of the frame that `frame` has selected.
  unsigned frameDepth = 0;
  ProgramAddress frameSite{};

  /// What `display` has been given.
  std::vector<std::string> displays{};
  /// Where `list` and `x` go on from.
  SourceLine nextListed{};
  Word nextExamined = 0;
  std::string examineFormat{};

  Word pc() const { return processor.reg(programCounter); }
  /// Names and line numbers are looked up from this place.
  ProgramAddress scope() const {
    return frameDepth == 0 ? engine.pc() : frameSite;
  }
  Expression compile(llvm::StringRef text) const {
    return {text, program, scope()};
  }
  Word evaluate(llvm::StringRef text) const {
    return compile(text).evaluate(processor);
  }
};

// Places.cpp

/// FILE:LINE, if `text` has that form. An empty FILE is the current one.
std::optional<SourceLine> parseSourceLine(const DebugSession &session,
                                          llvm::StringRef text);
/// The places that a symbol, an address or FILE:LINE stands for.
std::vector<ProgramAddress> parsePlace(const DebugSession &session,
                                       llvm::StringRef text);
/// An expression or FILE:LINE.
ProgramAddress parseAddress(const DebugSession &session, llvm::StringRef text);
/// The TO of FROM,TO, which may be +LENGTH.
std::uint32_t parseEnd(const DebugSession &session, Word from,
                       llvm::StringRef text);

/// A decimal count from `least` up.
unsigned parseCount(llvm::StringRef text, unsigned least);

// StopPointCommands.cpp

void breakCommand(DebugSession &session, llvm::StringRef text);
void temporaryBreakCommand(DebugSession &session, llvm::StringRef text);
void watchCommand(DebugSession &session, llvm::StringRef text);
void readWatchCommand(DebugSession &session, llvm::StringRef text);
void accessWatchCommand(DebugSession &session, llvm::StringRef text);
void catchCommand(DebugSession &session, llvm::StringRef text);
void deleteCommand(DebugSession &session, llvm::StringRef text);
void enableCommand(DebugSession &session, llvm::StringRef text);
void disableCommand(DebugSession &session, llvm::StringRef text);
void conditionCommand(DebugSession &session, llvm::StringRef text);
void ignoreCommand(DebugSession &session, llvm::StringRef text);
void commandsCommand(DebugSession &session, llvm::StringRef text);
void listStopPoints(DebugSession &session);

// MotionCommands.cpp

void startMotion(DebugSession &session, llvm::StringRef text, Motion motion,
                 Direction direction);
void advanceCommand(DebugSession &session, llvm::StringRef text);
void runCommand(DebugSession &session, llvm::StringRef text);
void callCommand(DebugSession &session, llvm::StringRef text);
/// Says why the engine has stopped, and starts it again if the command repeats.
void endMotion(DebugSession &session, const DebugEvent &event);

// Inspection.cpp

/// Prints the line that is about to run, and its instruction if that is wanted
/// or the line does not show it.
void showPosition(DebugSession &session, bool withInstruction = false);
/// Returns false if the file has no such line.
bool printSourceLine(DebugSession &session, SourceLine source);
void examineCommand(DebugSession &session, llvm::StringRef text);
void printCommand(DebugSession &session, llvm::StringRef text);
void displayCommand(DebugSession &session, llvm::StringRef text);
void undisplayCommand(DebugSession &session, llvm::StringRef text);
void assertCommand(DebugSession &session, llvm::StringRef text);
void setCommand(DebugSession &session, llvm::StringRef text);
void listCommand(DebugSession &session, llvm::StringRef text);
void disassembleCommand(DebugSession &session, llvm::StringRef text);

// Frames.cpp

void backtraceCommand(DebugSession &session, llvm::StringRef text);
void frameCommand(DebugSession &session, llvm::StringRef text);
void upCommand(DebugSession &session, llvm::StringRef text);
void downCommand(DebugSession &session, llvm::StringRef text);

// Find.cpp

void findInMemoryCommand(DebugSession &session, llvm::StringRef text);

// Info.cpp

void infoCommand(DebugSession &session, llvm::StringRef text);

} // namespace fanfold

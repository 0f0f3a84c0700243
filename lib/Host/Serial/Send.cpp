// Reads a program, opens the port, and types or feeds it in.

#include "fanfold/Host/Send.h"

#include "Protocol.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Tape/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

using Clock = std::chrono::steady_clock;

/// One line that a terminal rewrites, or a line for each tenth in a log.
class ProgressMeter {
public:
  void operator()(std::size_t sent, std::size_t total) {
    std::size_t percent = 100 * sent / total;
    Clock::time_point now = Clock::now();
    bool isDue = isTerminal ? now - shownAt > std::chrono::milliseconds(200)
                            : percent / 10 > shownPercent / 10;
    if (!isDue && sent != total)
      return;
    shownAt = now;
    shownPercent = percent;
    double elapsed = std::chrono::duration<double>(now - start).count();
    double left =
        elapsed * static_cast<double>(total - sent) / static_cast<double>(sent);
    llvm::errs() << (isTerminal ? "\r\033[K" : "") << percent << "% (" << sent
                 << " of " << plural(total, "character") << "), "
                 << describeDuration(left) << " left"
                 << (isTerminal ? "" : "\n");
  }

  ~ProgressMeter() {
    if (isTerminal && shownAt != Clock::time_point())
      llvm::errs() << '\n';
  }

private:
  bool isTerminal = llvm::errs().is_displayed();
  Clock::time_point start = Clock::now();
  Clock::time_point shownAt;
  std::size_t shownPercent = 0;
};

/// Just the frames that a loader reads: a trailer would be typed at the
/// program.
Bytes framesToFeed(const Loadable &program, const OutputSettings &settings) {
  const TapeLayout bare = {/*leader=*/2, /*trailer=*/0, ""};
  if (settings.bootable)
    return punchStrip(settings.loader(), program.tape, bare);
  if (program.frames.empty() || !program.scan->bootstrap)
    return punchLda(program.tape, bare);
  return program.frames.take_front(program.scan->endFrame())
      .drop_front(program.scan->bootstrap->firstFrame)
      .vec();
}

/// Returns anything that the machine said while a loader was being fed.
llvm::Expected<std::string> send(const Loadable &program,
                                 const SendSettings &settings) {
  llvm::Expected<std::unique_ptr<SerialPort>> port =
      SerialPort::open(settings.port, settings.baud);
  if (!port)
    return port.takeError();
  std::chrono::seconds timeout(settings.timeoutSeconds);
  ProgressMeter meter;
  if (!settings.console)
    return sendToLoader(**port, framesToFeed(program, settings.punch), timeout,
                        meter);
  if (llvm::Error error = sendToConsole(**port, program.image,
                                        *settings.console, timeout, meter))
    return error;
  return "";
}

} // namespace

void sendFile(Environment &env, llvm::StringRef path, SendSettings settings) {
  std::optional<Loadable> program = readSoundInput(env, path, settings.input);
  if (program)
    checkHoldsWhole(outputFormat(settings.console ? "odt" : "lda"), *program,
                    env.diags);
  if (program && !settings.console && program->usesAbsoluteLoader())
    checkLoaderSurvives(*program, settings.input.memory(), env.diags);
  if (env.diags.hasErrors())
    return;
  if (settings.entry) {
    setTransfer(*program, *settings.entry);
    // It must be punched anew, and is still meant for the bootstrap.
    settings.punch.bootable |= program->scan && program->scan->bootstrap;
  }

  Location port = inFile(settings.port);
  llvm::Expected<std::string> answer = send(*program, settings);
  if (!answer)
    env.diags.error(port, llvm::toString(answer.takeError()));
  else if (!answer->empty())
    env.diags.warning(answerWarning, port,
                      "a loader prints nothing, but the machine sent " +
                          *answer +
                          "; it may have halted, or be in its console");
  else if (!program->image.hasStart())
    env.diags.remark(inFile(program->name),
                     "loaded, but not started: it has no start address");
}

} // namespace fanfold

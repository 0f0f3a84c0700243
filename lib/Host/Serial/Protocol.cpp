// A console holds one character, and does not read while it prints. So each key
// waits for its echo, and each command for the whole of its reply. A wrong echo
// ends the load before the key that would act on it is sent.

#include "Protocol.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

using namespace std::chrono_literals;
using Reply = Keystrokes::Reply;
using Timeout = SerialPort::Timeout;

/// This pause is longer than a character takes at 110 baud.
constexpr Timeout quietTime = 150ms;
/// An M9312 answers only once it has two characters.
constexpr int greetings = 2;
/// No console says this much in reply to one key.
constexpr std::size_t longestReply = 200;
/// So many frames take under two seconds at 110 baud, which bounds the wait
/// after an interrupt.
constexpr std::size_t framesPerWrite = 16;

std::string quote(llvm::StringRef text) {
  std::string quoted;
  llvm::raw_string_ostream(quoted).write_escaped(text.trim());
  return "\"" + quoted + "\"";
}

/// The M9312 has a third prompt, @, which is also ODT's.
bool isM9312Prompt(llvm::StringRef heard) {
  return heard.rtrim().ends_with("$") || heard.rtrim().ends_with(">");
}

/// Both consoles prompt with @, so the wrong one shows only at the first
/// command.
llvm::StringRef suggestOther(ConsoleKind kind) {
  return kind == ConsoleKind::Odt
             ? ". If the console is an M9312's, use --via=m9312"
             : ". If the console is ODT, use --via=odt";
}

class Console {
public:
  Console(SerialPort &port, ConsoleKind kind, Timeout timeout)
      : port(port), kind(kind), timeout(timeout) {}

  llvm::Error greet();
  llvm::Error type(const Keystrokes &command);

private:
  using Condition = llvm::function_ref<bool()>;

  llvm::Expected<bool> listen(Timeout patience, Condition isDone);
  llvm::Error await(const llvm::Twine &what, Condition isDone);
  llvm::Error typeEchoed(char key);
  llvm::StringRef prompts() const {
    return kind == ConsoleKind::Odt ? "@" : "@$>";
  }
  bool heardPrompt() const {
    llvm::StringRef text = llvm::StringRef(heard).rtrim();
    return !text.empty() && prompts().contains(text.back());
  }

  SerialPort &port;
  ConsoleKind kind;
  Timeout timeout;
  std::string
      heard; ///< What came since the last key, without parity or padding.
  bool isInStep = false; ///< No answer to the greeting can still be coming.
};

/// False if the line falls silent first, or says too much.
llvm::Expected<bool> Console::listen(Timeout patience, Condition isDone) {
  for (std::size_t count = 0; !isDone(); ++count) {
    llvm::Expected<std::optional<Byte>> byte = port.read(patience);
    if (!byte)
      return byte.takeError();
    if (!*byte || count == longestReply)
      return false;
    char c = static_cast<char>(**byte & 0177);
    if (c != 0 && c != 0177)
      heard += c;
  }
  return true;
}

llvm::Error Console::await(const llvm::Twine &what, Condition isDone) {
  llvm::Expected<bool> done = listen(timeout, isDone);
  if (!done)
    return done.takeError();
  if (*done)
    return llvm::Error::success();
  return llvm::createStringError("timed out waiting for " + what +
                                 "; the machine sent " +
                                 (heard.empty() ? "nothing" : quote(heard)));
}

llvm::Error Console::greet() {
  for (int i = 0; i < greetings && !heardPrompt(); ++i) {
    if (llvm::Error error = port.write("\r", timeout))
      return error;
    llvm::Expected<bool> done =
        listen(timeout / greetings, [&] { return heardPrompt(); });
    if (!done)
      return done.takeError();
  }
  if (!heardPrompt())
    return llvm::createStringError(
        "timed out waiting for the console's prompt; the machine sent " +
        (heard.empty() ? "nothing" : quote(heard)) +
        (isM9312Prompt(heard) ? ". That is an M9312's prompt: use --via=m9312"
                              : ". Halt it into its console, and check the "
                                "cable, --baud and --via"));
  // That prompt may have been an earlier one, with ours still to come.
  return listen(quietTime, [] { return false; }).takeError();
}

llvm::Error Console::typeEchoed(char key) {
  heard.clear();
  std::string typed(1, key);
  if (llvm::Error error = port.write(typed, timeout))
    return error;
  auto echo = [&] {
    llvm::StringRef text = heard;
    if (!isInStep)
      text = text.substr(text.find_last_of(prompts()) + 1);
    // A prompt may end in a space, which then arrives ahead of the echo.
    return key == ' ' ? text : text.ltrim();
  };
  // On a slow line, only the first echo shows that the greeting is over.
  if (llvm::Error error = await("the echo of '" + typed + "'", [&] {
        return isInStep ? !echo().empty() : echo() == typed;
      }))
    return error;
  if (echo() != typed)
    return llvm::createStringError("wrong echo: sent '" + typed + "', got " +
                                   quote(echo()) +
                                   "; check the line, or try a lower --baud");
  isInStep = true;
  return llvm::Error::success();
}

llvm::Error Console::type(const Keystrokes &command) {
  llvm::StringRef keys = command.keys;
  for (char key : keys.drop_back())
    if (llvm::Error error = typeEchoed(key))
      return error;
  // Consoles differ in how they echo the last key, and starting a program
  // resets the line, so only the reply is checked.
  heard.clear();
  if (llvm::Error error = port.write(keys.take_back(), timeout))
    return error;
  if (command.reply == Reply::None)
    return llvm::Error::success();
  auto heardContents = [&] {
    llvm::StringRef text = heard;
    return text.consume_back(" ") && !text.empty() &&
           llvm::isDigit(text.back());
  };
  bool wantsContents = command.reply == Reply::Contents;
  if (llvm::Error error =
          await(wantsContents ? "the word's contents" : "the prompt", [&] {
            return heardPrompt() || (wantsContents && heardContents());
          }))
    return error;
  if (llvm::is_contained(heard, '?') || (wantsContents && !heardContents()))
    return llvm::createStringError("the console answered " + quote(heard) +
                                   "; is there memory at that address?");
  return llvm::Error::success();
}

} // namespace

llvm::Error sendToConsole(SerialPort &port, const Image &image,
                          ConsoleKind kind, Timeout timeout,
                          SendProgress progress) {
  std::vector<Keystrokes> commands = consoleKeystrokes(image, kind);
  std::size_t total = 0;
  for (const Keystrokes &command : commands)
    total += command.keys.size();
  Console console(port, kind, timeout);
  if (llvm::Error error = console.greet())
    return error;
  std::size_t sent = 0;
  for (const Keystrokes &command : commands) {
    if (llvm::Error error = console.type(command))
      return llvm::createStringError("at address " + octal(command.address) +
                                     ": " + llvm::toString(std::move(error)) +
                                     (sent == 0 ? suggestOther(kind) : ""));
    progress(sent += command.keys.size(), total);
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> sendToLoader(SerialPort &port, ByteView frames,
                                         Timeout timeout,
                                         SendProgress progress) {
  std::string heard;
  for (std::size_t sent = 0; sent < frames.size();) {
    llvm::Expected<std::optional<Byte>> byte = port.read(0ms);
    if (!byte)
      return byte.takeError();
    if (*byte && heard.size() < longestReply)
      heard += static_cast<char>(**byte & 0177);
    ByteView chunk = frames.drop_front(sent).take_front(framesPerWrite);
    if (llvm::Error error = port.write(llvm::toStringRef(chunk), timeout))
      return llvm::createStringError("at frame " + llvm::Twine(sent) + ": " +
                                     llvm::toString(std::move(error)));
    progress(sent += chunk.size(), frames.size());
  }
  return llvm::StringRef(heard).trim().empty() ? "" : quote(heard);
}

} // namespace fanfold

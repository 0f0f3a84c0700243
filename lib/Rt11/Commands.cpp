// .GTLIN, which reads a command, and .CSIGEN and .CSISPC, which interpret one.

#include "Server.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold::rt11 {
namespace {

// The arguments of both requests, by their places.
constexpr unsigned textAddress = 1; ///< 0 to ask the console.
constexpr unsigned defaultTypes = 2;
/// Space for handlers, or for the file names. If odd, one more argument
/// follows.
constexpr unsigned area = 3;
constexpr unsigned lineBuffer = 4;

// .GTLIN has a prompt in place of the types, and this for an area if the line
// is to come from the console.
constexpr unsigned promptAddress = defaultTypes;
constexpr Word fromConsole = 3;

enum CsiError : std::uint8_t {
  InvalidCommand,
  InvalidDevice,
  ProtectedFile,
  DeviceFull,
  FileNotFound,
};
constexpr std::array<llvm::StringLiteral, 5> csiMessages = {
    "Invalid command", "Invalid device", "Protected file", "Device full",
    "File not found"};

/// 39 words: five for each output, and four for each input.
std::vector<Word> fileBlocks(const CommandString &command) {
  std::vector<Word> words;
  for (const auto [index, file] : llvm::enumerate(command.files)) {
    words.push_back(file.device);
    llvm::append_range(words, file.name.words);
    if (index < CommandString::outputs)
      words.push_back(file.blocks);
  }
  return words;
}

/// The words are in the order of pushing, so that the count ends on top.
std::vector<Word> optionWords(const CommandString &command) {
  std::vector<Word> words;
  for (const CommandString::Option &option : command.options) {
    if (option.value)
      words.push_back(*option.value);
    words.push_back((option.value ? 0100000 : 0) | option.file << 8 |
                    static_cast<Byte>(option.letter));
  }
  words.push_back(command.options.size());
  return words;
}

} // namespace

/// Gives nothing until the line is complete. A program that was run with
/// arguments gets them as its first command, and is ended when it wants
/// another.
std::optional<std::string> Server::readCommand(llvm::StringRef prompt,
                                               bool takesArguments) {
  std::string first = takesArguments ? commandFromArguments(job.arguments) : "";
  if (!first.empty() && !std::exchange(state.hasTakenArguments, true)) {
    state.isCommandScripted = true;
    return first;
  }
  if (!first.empty() && job.commandLines.empty()) {
    state.replies.push_back(FileService::Exit);
    return std::nullopt;
  }
  if (state.typed && state.typed->ends_with('\n')) {
    std::string line = llvm::StringRef(*state.typed).rtrim("\r\n").str();
    state.typed.reset();
    if (line.size() <= rt11LineLength)
      return line;
    print("?CSI-F-Invalid command\r\n");
  }
  if (!state.typed) {
    state.typed.emplace();
    print(prompt);
  }
  state.replies.push_back(FileService::WantsCommandKey);
  return std::nullopt;
}

Outcome Server::storeLine(Word address, llvm::StringRef line) {
  const std::string text = line.take_front(rt11LineLength).str() + '\0';
  if (address + text.size() > state.monitor)
    return Outcome::badAddress(address & ~1);
  storeBytes(address, llvm::arrayRefFromStringRef(text));
  return {};
}

Outcome Server::getLine() {
  ++request.wordsToPop;
  std::string prompt;
  for (Word at = argument(promptAddress); at != 0; ++at) {
    const Byte byte = loadBytes(at, 1).front();
    if (byte == 0)
      prompt += "\r\n";
    if ((byte & 0177) == 0)
      break;
    prompt += static_cast<char>(byte);
  }
  const std::optional<std::string> line =
      readCommand(prompt, argument(area) != fromConsole);
  return line ? storeLine(argument(lineBuffer), *line)
              : Outcome{Outcome::Pending};
}

/// A line from the console is asked for again until it is right. The error in
/// one from memory is the program's to deal with.
Outcome Server::interpretCommand() {
  request.wordsToPop += argument(area) % 2;
  if (argument(textAddress) != 0) {
    const Bytes text = loadBytes(argument(textAddress), 2 * rt11LineLength);
    return obey(llvm::toStringRef(text).split('\0').first);
  }
  while (const std::optional<std::string> line = readCommand("*")) {
    Outcome outcome = obey(*line);
    if (outcome.kind != Outcome::Error)
      return outcome;
    print(("?CSI-F-" + csiMessages[outcome.code] + "\r\n").str());
    if (state.isCommandScripted && !state.result.refusedCommand)
      state.result.refusedCommand =
          "the command \"" + *line +
          "\" was refused: " + csiMessages[outcome.code].lower();
  }
  return {Outcome::Pending};
}

Outcome Server::obey(llvm::StringRef text) {
  if (argument(area) % 2 != 0)
    if (Outcome outcome = storeLine(argument(lineBuffer), text);
        outcome.kind != Outcome::Done)
      return outcome;
  std::array<Word, 4> types{};
  for (auto [index, type] : llvm::enumerate(types))
    type = readWord(memory, argument(defaultTypes) + 2 * index);
  const std::optional<CommandString> command = parseCommandString(text, types);
  if (!command)
    return Outcome::error(InvalidCommand);
  for (const CommandString::File &file :
       llvm::ArrayRef(command->files).take_front(CommandString::outputs))
    if (findDevice(file.device) == DeviceKind::Disk && file.name.words[0] == 0)
      return Outcome::error(InvalidCommand);
  const Word address = argument(area) & ~1;
  const bool opens = request.kind == Request::Kind::CsiGeneral;
  Outcome outcome =
      opens ? openFiles(*command) : storeWords(address, fileBlocks(*command));
  if (opens)
    r0() = address;
  if (outcome.kind == Outcome::Done)
    pushed = optionWords(*command);
  return outcome;
}

Outcome Server::openFiles(const CommandString &command) {
  for (unsigned number = 0; number < command.files.size(); ++number) {
    const Channels::File *file = channels.fileOn(channels.get(number));
    if (file && file->isTentative && file->isDirty && file->name)
      note("the program went on to its next command without closing " +
           file->name->text() + ", so what it wrote there is lost");
    if (Outcome outcome = check(channels.purge(number));
        outcome.kind != Outcome::Done)
      return outcome;
  }
  for (const auto [number, file] : llvm::enumerate(command.files)) {
    if (file.device == 0)
      continue;
    if (!findDevice(file.device))
      return Outcome::error(InvalidDevice);
    const bool isOutput = number < CommandString::outputs;
    const FileSpec spec{file.device, file.name};
    Outcome outcome =
        isOutput ? enter(number, spec, file.blocks) : lookup(number, spec);
    if (outcome.kind == Outcome::Error)
      outcome.code = !isOutput           ? FileNotFound
                     : outcome.code == 3 ? ProtectedFile
                                         : DeviceFull;
    if (outcome.kind != Outcome::Done)
      return outcome;
  }
  return {};
}

} // namespace fanfold::rt11

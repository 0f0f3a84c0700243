// .CSIGEN and .CSISPC, which interpret a command string, and .CHAIN, which runs
// another program.

#include "Server.h"

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"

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

constexpr Word chainArea = 0500;
constexpr Word programBase = 01000;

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

/// In the order of pushing, so that the count ends on top.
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

/// A line from the console is asked for again until it is right. The error in
/// one from memory is the program's to deal with.
Outcome Server::interpretCommand() {
  request.wordsToPop += argument(area) % 2;
  if (argument(textAddress) != 0) {
    const Bytes text = loadBytes(argument(textAddress), 2 * rt11LineLength);
    return obey(llvm::toStringRef(text).split('\0').first);
  }
  if (state.typed && state.typed->ends_with('\n')) {
    const std::string line = llvm::StringRef(*state.typed).rtrim("\r\n").str();
    Outcome outcome = obey(line);
    if (outcome.kind != Outcome::Error)
      return outcome;
    print(("?CSI-F-" + csiMessages[outcome.code] + "\r\n").str());
    if (state.isCommandScripted && !state.result.refusedCommand)
      state.result.refusedCommand =
          "the --command-line \"" + line +
          "\" was refused: " + csiMessages[outcome.code].lower();
    state.typed.reset();
  }
  if (!state.typed) {
    state.typed.emplace();
    print("*");
  }
  state.replies.push_back(FileService::WantsCommandKey);
  return {Outcome::Pending};
}

Outcome Server::obey(llvm::StringRef text) {
  if (argument(area) % 2 != 0) {
    std::string line = text.take_front(rt11LineLength).str() + '\0';
    if (argument(lineBuffer) + line.size() > state.monitor)
      return Outcome::badAddress(argument(lineBuffer) & ~1);
    storeBytes(argument(lineBuffer), llvm::arrayRefFromStringRef(line));
  }
  std::array<Word, 4> types{};
  for (auto [index, type] : llvm::enumerate(types))
    type = readWord(memory, argument(defaultTypes) + 2 * index);
  const std::optional<CommandString> command = parseCommandString(text, types);
  if (!command)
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
  for (unsigned number = 0; number < command.files.size(); ++number)
    if (Outcome outcome = check(channels.purge(number));
        outcome.kind != Outcome::Done)
      return outcome;
  for (const auto [number, file] : llvm::enumerate(command.files)) {
    if (file.device == 0)
      continue;
    if (!findDevice(file.device))
      return Outcome::error(InvalidDevice);
    const bool isOutput = number < CommandString::outputs;
    if (isOutput && findDevice(file.device) == DeviceKind::Disk &&
        file.name.words[0] == 0)
      return Outcome::error(InvalidCommand);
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

/// The file's name is at 500. Open channels stay open for the new program.
Outcome Server::chain() {
  const FileSpec spec = specAt(chainArea);
  if (findDevice(spec.device) != DeviceKind::Disk)
    return Outcome::failure(Outcome::noDevice(spec.device).reason);
  const Answer answer = findFile(spec.name);
  if (answer.status != Answer::Done)
    return Outcome::failure(answer.remark.empty()
                                ? "the folder has no " + spec.name.text()
                                : answer.remark);
  const ByteView sav = *answer.data;
  if (sav.size() < diskBlockSize || wordAt(sav, transferWord) % 2 != 0 ||
      wordAt(sav, transferWord) == 0)
    return Outcome::failure(spec.name.text() + " is not a program that starts");
  if (wordAt(sav, highLimitWord) >= state.monitor)
    return Outcome::failure(
        spec.name.text() + " reaches " + octal(wordAt(sav, highLimitWord)) +
        ", and the monitor begins at " + octal(state.monitor));
  if (Outcome outcome = check(channels.purge(overlayChannel));
      outcome.kind != Outcome::Done)
    return outcome;
  channels.moveTable(state.monitor + 4, standardChannels);
  loadProgram(sav);
  if ((wordAt(sav, jobStatusWord) & overlaidBit) != 0)
    channels.open(overlayChannel, {.name = spec.name, .original = answer.data});
  state.result.chainedTo = spec.name.text();
  state.hasSoftErrors = false;
  state.completions.clear();
  state.replies.push_back(FileService::Chained);
  return {};
}

/// Words 500 to 777 are a message from the last program, unless the new one has
/// asked to keep its own.
void Server::loadProgram(ByteView sav) {
  const Word status = wordAt(sav, jobStatusWord);
  const ByteView root = sav.take_front(wordAt(sav, highLimitWord) + 2);
  const Word first = (status & chainedBit) != 0 ? chainArea : programBase;
  storeBytes(first, root.drop_front(std::min<std::size_t>(first, root.size())));
  storeBytes(transferWord, sav.slice(transferWord, errorWord - transferWord));
  memory.write(jobStatusWord, status | chainedBit);
  const Word stack = wordAt(sav, stackWord);
  frame = {.stack = stack != 0 ? stack : programBase};
  frame.words[Frame::pc] = wordAt(sav, transferWord);
}

} // namespace fanfold::rt11

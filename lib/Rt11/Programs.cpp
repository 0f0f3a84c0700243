// What passes from one program to the next, all of it in words 500 to 777: the
// arguments of RUN, the message of .CHAIN, and the commands that .EXIT leaves.

#include "Server.h"

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace fanfold::rt11 {
namespace {

constexpr Word chainArea = 0500;
constexpr Word programBase = 01000;
/// Either of these bits of the job status word says that commands are left.
constexpr Word leavesCommands = 04040;

/// RT-11 does not load the vectors that it protects, the words after the high
/// limit, or the file's map of its blocks.
bool isLoadedByChain(Word address) {
  return !llvm::is_contained(
             {0, 04, 010, 014, 024, 030, 054, 060, 064, 0100, 0114, 0244},
             address & ~2) &&
         address != errorWord && (address < 0360 || address >= 0400);
}

/// RUN drops a comment, and leaves one blank between words.
std::string squeeze(llvm::StringRef arguments) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(arguments.split('!').first, words);
  return llvm::join(words, " ");
}

} // namespace

void storeArguments(llvm::StringRef arguments, JobMemory &memory) {
  std::string text = squeeze(arguments);
  if (text.empty())
    return;
  memory.write(commandLengthWord, text.size() + 1);
  text.append(2, '\0');
  const ByteView bytes = llvm::arrayRefFromStringRef(text);
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
    memory.write(commandLengthWord + 2 + at, wordAt(bytes, at));
}

std::string commandFromArguments(llvm::StringRef arguments) {
  const std::string text = squeeze(arguments);
  const auto [input, output] = llvm::StringRef(text).split(' ');
  return output.empty() ? text : (output + "=" + input).str();
}

std::string commandLeft(const JobMemory &memory) {
  std::string text;
  if ((memory.read(jobStatusWord) & leavesCommands) == 0)
    return text;
  const std::size_t length =
      std::min<std::size_t>(memory.read(commandLengthWord), rt11LineLength);
  for (Word at = commandLengthWord + 2; text.size() < length; ++at) {
    const auto character =
        static_cast<char>(readWord(memory, at) >> at % 2 * 8);
    if (!llvm::isPrint(character))
      break;
    text += character;
  }
  return text;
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
  const ByteView sav = *answer.contents.blocks;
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
    channels.open(overlayChannel,
                  {.name = spec.name, .original = answer.contents});
  state.result.hasChained = true;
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
  // A vector that is never written stays known as unset, for the fault report.
  for (Word address = 0; address < chainArea; address += 2)
    if (isLoadedByChain(address) &&
        (memory.read(address) != 0 || wordAt(sav, address & ~2) != 0 ||
         wordAt(sav, address) != 0))
      memory.write(address, wordAt(sav, address));
  memory.write(jobStatusWord, status | chainedBit);
  const Word stack = wordAt(sav, stackWord);
  frame = {.stack = stack != 0 ? stack : programBase};
  frame.words[Frame::pc] = wordAt(sav, transferWord);
}

} // namespace fanfold::rt11

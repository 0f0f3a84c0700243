// The way in and out of a request, and its access to the program's memory.

#include "Server.h"

#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/STLExtras.h"

namespace fanfold::rt11 {
namespace {

// The codes that hard errors have after .SERR.
constexpr int noDeviceCode = -2;
constexpr int badAddressCode = -7;
constexpr int badChannelCode = -010;
constexpr int badEmtCode = -011;

constexpr Word frameBytes = sizeof(Frame::words);
constexpr Word carryBit = 1;
/// A program that asks for files in a loop must not fill the screen with notes.
constexpr std::size_t maxNotes = 8;

} // namespace

Outcome Outcome::noDevice(Word name) {
  return {HardError, noDeviceCode,
          "there is no device " + unpackRadix50Name(name, 0) +
              ":; there are DK:, SY:, TT:, LP: and NL:"};
}

Outcome Outcome::badAddress(Word address) {
  return {HardError, badAddressCode,
          "the area at " + octal(address) +
              (address % 2 != 0 ? " is at an odd address"
                                : " does not lie within the program's memory")};
}

Server::Server(const Rt11Job &job, FileServiceState &state, JobMemory &memory,
               FolderDisk &disk, Word frameAddress)
    : job(job), state(state), memory(memory), disk(disk),
      channels(state, memory, disk), frameAddress(frameAddress) {
  for (auto [index, word] : llvm::enumerate(frame.words))
    word = readWord(memory, frameAddress + 2 * index);
  frame.stack = frameAddress + frameBytes;
  request = readRequest(frame, memory);
}

Word Server::serve() {
  state.result.failure.reset();
  const Outcome outcome = dispatch();
  if (outcome.kind == Outcome::Pending)
    return frameAddress;
  state.result.unclosedFiles = channels.unclosedFiles();
  if (outcome.kind == Outcome::Failure ||
      (outcome.kind == Outcome::HardError && !state.hasSoftErrors)) {
    state.result.failure = {request.kind == Request::Kind::Unserved
                                ? outcome.reason
                                : request.name + " failed: " + outcome.reason,
                            static_cast<Word>(frame.words[Frame::pc] - 2)};
    state.replies.push_back(FileService::Stop);
    return frameAddress;
  }
  return conclude(outcome);
}

Word Server::conclude(const Outcome &outcome) {
  if (outcome.kind != Outcome::Done) {
    frame.words[Frame::psw] |= carryBit;
    memory.write(errorWord,
                 (memory.read(errorWord) & 0177400) | (outcome.code & 0377));
  }
  Word stack = frame.stack + 2 * request.wordsToPop;
  llvm::append_range(pushed, llvm::reverse(frame.words));
  for (const Word word : pushed) {
    stack -= 2;
    if (stack < memory.size())
      memory.write(stack & ~1, word);
  }
  return stack;
}

Outcome Server::dispatch() {
  using enum Request::Kind;
  switch (request.kind) {
  case Unserved:
    if (!request.isDefined)
      return {Outcome::HardError, badEmtCode,
              request.name + " is not a request of RT-11"};
    return Outcome::failure("the monitor does not serve " + request.name);
  case Ignored:
    return {};
  case SoftErrors:
  case HardErrors:
    r0() = std::exchange(state.hasSoftErrors, request.kind == SoftErrors);
    return {};
  case Reset:
    return reset();
  case DefineChannels:
    return defineChannels();
  case DeviceStatus:
    return deviceStatus();
  case Fetch:
    return fetch();
  case CsiGeneral:
  case CsiSpecial:
    return interpretCommand();
  case GetLine:
    return getLine();
  case Chain:
    return chain();
  default:
    return dispatchOnChannel();
  }
}

Outcome Server::dispatchOnChannel() {
  using enum Request::Kind;
  const unsigned number = request.channel;
  if (number >= state.channels)
    return {Outcome::HardError, badChannelCode,
            "there is no channel " + octal(number, 1) + "; the last is " +
                octal(state.channels - 1, 1) + ", and .CDFN makes more"};
  r0() = argument(0);
  const bool isOpen = channels.get(number).isOpen();
  switch (request.kind) {
  case Close:
    return check(channels.close(number));
  case Purge:
    return check(channels.purge(number));
  case Read:
  case Write:
    return isOpen ? transfer() : Outcome::error(2);
  case Wait:
    return isOpen ? Outcome{} : Outcome::error(0);
  case SaveStatus:
    return isOpen ? saveStatus() : Outcome::error(0);
  case ChannelStatus:
    return isOpen ? channelStatus() : Outcome::error(0);
  default:
    break;
  }
  if (isOpen)
    return Outcome::error(0);
  if (argument(0) >= memory.size())
    return Outcome::badAddress(argument(0) & ~1);
  switch (request.kind) {
  case Lookup:
    return lookup(number, specAt(argument(0)));
  case Enter:
    return enter(number, specAt(argument(0)), argument(1));
  case Reopen:
    return reopen();
  default:
    return changeDirectory();
  }
}

void Server::note(const std::string &text) {
  std::vector<std::string> &notes = state.result.notes;
  if (!text.empty() && notes.size() < maxNotes &&
      !llvm::is_contained(notes, text))
    notes.push_back(text);
}

Outcome Server::check(const Answer &answer, int ifMissing, int ifProtected) {
  if (answer.status == Answer::Failed)
    return Outcome::failure(answer.remark);
  note(answer.remark);
  if (answer.status == Answer::Done)
    return {};
  return Outcome::error(answer.status == Answer::Missing ? ifMissing
                                                         : ifProtected);
}

bool Server::owns(Word address, std::uint32_t bytes) const {
  return address % 2 == 0 && address + bytes <= state.monitor;
}

void Server::storeBytes(Word address, ByteView bytes) {
  for (std::size_t index = 0; index < bytes.size(); ++index, ++address) {
    if (address % 2 == 0 && index + 1 < bytes.size()) {
      memory.write(address++, bytes[index] | bytes[index + 1] << 8);
      ++index;
      continue;
    }
    const unsigned shift = address % 2 * 8;
    const Word other = memory.read(address & ~1) & (0177400 >> shift);
    memory.write(address & ~1, other | bytes[index] << shift);
  }
}

Bytes Server::loadBytes(Word address, std::size_t count) const {
  Bytes bytes(count);
  for (std::uint32_t at = address; Byte & byte : bytes) {
    byte = readWord(memory, at) >> at % 2 * 8;
    ++at;
  }
  return bytes;
}

Outcome Server::storeWords(Word address, llvm::ArrayRef<Word> words) {
  if (!owns(address, 2 * words.size()))
    return Outcome::badAddress(address);
  for (const auto [index, word] : llvm::enumerate(words))
    memory.write(address + 2 * index, word);
  return {};
}

void Server::print(llvm::StringRef text) {
  for (const char character : text)
    if (character != 0)
      state.replies.push_back(static_cast<Byte>(character));
}

} // namespace fanfold::rt11

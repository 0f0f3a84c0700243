// .READ and .WRITE in their three forms. A transfer is over when the request
// returns; a completion routine runs then too, or after the one that is
// running.

#include "Server.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold::rt11 {
namespace {

// The arguments, by their places.
constexpr unsigned block = 0;
constexpr unsigned buffer = 1;
constexpr unsigned wordCount = 2;
constexpr unsigned completion = 3; ///< 0 and 1 are the forms without a routine.

constexpr int endOfFile = 0;
constexpr int deviceError = 1;
constexpr char controlZ = 032;

Outcome notAVolume() {
  return Outcome::failure("the folder is not a real volume, and can be changed "
                          "only through files that are opened by name");
}

/// Copies what the two have in common; each lies at a byte of the same file.
void copyOverlap(ByteView from, std::size_t fromStart, Bytes &to,
                 std::size_t toStart) {
  const std::size_t first = std::max(fromStart, toStart);
  const std::size_t end =
      std::min(fromStart + from.size(), toStart + to.size());
  if (first < end)
    llvm::copy(from.slice(first - fromStart, end - first),
               &to[first - toStart]);
}

} // namespace

Outcome Server::transfer() {
  Channel channel = channels.get(request.channel);
  const bool isRead = request.kind == Request::Kind::Read;
  Channels::File *file = channels.fileOn(channel);
  Outcome outcome;
  r0() = 0;
  if (file)
    outcome = isRead ? readFile(channel, *file) : writeFile(channel, *file);
  else if (channel.device() == DeviceKind::Disk)
    outcome = notAVolume();
  else if (!isRead)
    outcome = channel.device() == DeviceKind::Null
                  ? (r0() = argument(wordCount), Outcome{})
                  : writeConsole();
  else if (channel.device() == DeviceKind::Console)
    outcome = readConsole(channel);
  else
    outcome = Outcome::error(
        channel.device() == DeviceKind::Null ? endOfFile : deviceError);
  channels.set(request.channel, channel);
  const bool hasMoved = outcome.kind == Outcome::Done ||
                        (outcome.kind == Outcome::Error && r0() != 0);
  if (hasMoved && argument(completion) > 1) {
    state.completions.insert(
        state.completions.end(),
        {argument(completion), channel.status, Word{request.channel}});
    state.replies.push_back(FileService::CompletionDue);
  }
  return outcome;
}

/// A read that runs past the end is cut short, which is no error.
Outcome Server::readFile(Channel &channel, const Channels::File &file) {
  const std::size_t start = argument(block) * diskBlockSize;
  std::size_t count = std::size_t{2} * argument(wordCount);
  const std::size_t blocks = file.volume ? rt11MaxBlocks : channel.blocks;
  if (argument(block) >= blocks)
    return Outcome::error(endOfFile);
  count = std::min(count, blocks * diskBlockSize - start);
  if (!owns(argument(buffer), count))
    return Outcome::badAddress(argument(buffer));
  Bytes data(count);
  if (file.volume)
    for (const auto &[first, bytes] : *file.volume)
      copyOverlap(*bytes, first * diskBlockSize, data, start);
  else
    copyOverlap(file.bytes(), 0, data, start);
  storeBytes(argument(buffer), data);
  if (file.name)
    state.filesRead.insert(file.name->words);
  r0() = count / 2;
  return {};
}

/// A write that runs past the end is cut short, and is an error. The rest of
/// the last block is cleared.
Outcome Server::writeFile(Channel &channel, Channels::File &file) {
  if (file.volume)
    return notAVolume();
  if (argument(block) >= channel.blocks)
    return Outcome::error(endOfFile);
  const std::size_t start = argument(block) * diskBlockSize;
  const std::size_t wanted = std::size_t{2} * argument(wordCount);
  const std::size_t count =
      std::min(wanted, channel.blocks * diskBlockSize - start);
  if (channel.isTentative())
    channel.blocksWritten = std::max<Word>(
        channel.blocksWritten, llvm::divideCeil(start + count, diskBlockSize));
  if (count == 0)
    return {};
  if (argument(buffer) % 2 != 0 || argument(buffer) + count > memory.size())
    return Outcome::badAddress(argument(buffer));
  Bytes data = loadBytes(argument(buffer), count);
  data.resize(llvm::alignTo(count, diskBlockSize));
  // A program that has never read the file knows nothing of added line ends, so
  // it means the places that the bytes have in the folder.
  if (!file.written && file.name && !state.filesRead.contains(file.name->words))
    file.original = FileContents::verbatim(*file.original.stored);
  if (file.written.use_count() != 1)
    file.written = std::make_shared<Bytes>(file.bytes().vec());
  const std::size_t end = start + data.size();
  file.written->resize(std::max(file.written->size(), end));
  llvm::copy(data, file.written->data() + start);
  file.isDirty = true;
  r0() = count / 2;
  return count < wanted ? Outcome::error(endOfFile) : Outcome{};
}

/// It takes lines until the buffer is full, or until Ctrl-Z, after which the
/// next read finds the end of the file.
Outcome Server::readConsole(Channel &channel) {
  const std::size_t count = std::size_t{2} * argument(wordCount);
  if (!owns(argument(buffer), count))
    return Outcome::badAddress(argument(buffer));
  if ((channel.status & Channel::endOfFileBit) != 0) {
    channel.status &= ~Channel::endOfFileBit;
    return Outcome::error(endOfFile);
  }
  if (!state.typed && argument(block) == 0)
    print("^");
  std::string &typed = state.typed ? *state.typed : state.typed.emplace();
  if (!typed.empty() && typed.back() == controlZ) {
    typed.pop_back();
    channel.status |= Channel::endOfFileBit;
  } else if (typed.size() < count) {
    state.replies.push_back(FileService::WantsKey);
    return {Outcome::Pending};
  }
  typed.resize(count);
  storeBytes(argument(buffer), llvm::arrayRefFromStringRef(typed));
  state.typed.reset();
  r0() = argument(wordCount);
  return {};
}

Outcome Server::writeConsole() {
  const std::size_t count = std::size_t{2} * argument(wordCount);
  if (argument(buffer) + count > memory.size())
    return Outcome::badAddress(argument(buffer));
  print(llvm::toStringRef(loadBytes(argument(buffer), count)));
  r0() = argument(wordCount);
  return {};
}

} // namespace fanfold::rt11

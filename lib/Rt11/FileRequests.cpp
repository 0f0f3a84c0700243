// Requests that open and name files, and those about channels and devices.

#include "Server.h"

#include "fanfold/Support/Radix50.h"

namespace fanfold::rt11 {
namespace {

/// The largest free area that .ENTER finds. It is a positive number, since
/// programs compare sizes as signed.
constexpr Word freeBlocks = 077776;
constexpr Word allFreeBlocks = 0177777;

/// The first word of .DSTATUS: RT-11's number for the kind of device, with bit
/// 15 for one that has a directory and bit 13 for one that cannot be read.
Word statusOf(DeviceKind device) {
  switch (device) {
  case DeviceKind::Disk:
    return 0100050;
  case DeviceKind::Console:
    return 4;
  case DeviceKind::Null:
    return 025;
  default:
    return 020003;
  }
}

} // namespace

/// An odd address is one more than the real one. Early versions of PIP ask in
/// that way for a file's date to be kept, and a folder's files have none.
Server::FileSpec Server::specAt(Word address) const {
  auto word = [&](unsigned index) {
    return readWord(memory, address + 2 * index);
  };
  return {word(0), {{word(1), word(2), word(3)}}};
}

/// Programs expect to find themselves on the disk, wherever they were run from.
FolderDisk::Answer Server::findFile(const Rt11FileName &name) {
  Answer answer = disk.read(name);
  if (answer.status == Answer::Missing &&
      Rt11FileName::parse(job.programName) == name)
    return {Answer::Done, FileContents::verbatim(job.programFile)};
  return answer;
}

/// With no name, it opens the disk itself, as it is now and only for reading.
Outcome Server::lookup(unsigned channel, const FileSpec &spec) {
  const std::optional<DeviceKind> device = findDevice(spec.device);
  if (!device)
    return Outcome::noDevice(spec.device);
  r0() = 0;
  if (device != DeviceKind::Disk) {
    channels.set(channel, Channel::on(*device));
    return {};
  }
  const bool isWhole = spec.name.words[0] == 0;
  const Answer answer = isWhole ? disk.readVolume() : findFile(spec.name);
  if (Outcome outcome = check(answer); outcome.kind != Outcome::Done)
    return outcome;
  if (isWhole)
    channels.open(channel, {.volume = answer.volume});
  else
    channels.open(channel, {.name = spec.name, .original = answer.contents});
  r0() = channels.get(channel).blocks;
  return {};
}

Outcome Server::enter(unsigned channel, const FileSpec &spec, Word blocks) {
  if (findDevice(spec.device) != DeviceKind::Disk || spec.name.words[0] == 0)
    return lookup(channel, spec);
  r0() = 0;
  if (blocks > freeBlocks && blocks != allFreeBlocks)
    return Outcome::error(1);
  if (const Answer answer = disk.checkWritable(spec.name);
      answer.status != Answer::Done)
    return check(answer);
  r0() = blocks == 0 ? freeBlocks / 2 : std::min(blocks, freeBlocks);
  channels.open(channel,
                {.name = spec.name,
                 .written = std::make_shared<Bytes>(),
                 .isTentative = true},
                r0());
  return {};
}

/// .DELETE, .RENAME, .FPROT and .SFDAT. A folder's files have no RT-11 dates.
Outcome Server::changeDirectory() {
  using enum Request::Kind;
  const FileSpec spec = specAt(argument(0));
  const std::optional<DeviceKind> device = findDevice(spec.device);
  if (!device)
    return Outcome::noDevice(spec.device);
  r0() = 0;
  if (device != DeviceKind::Disk)
    return request.kind == Delete || request.kind == Rename ? Outcome{}
                                                            : Outcome::error(2);
  if (request.kind == SetDate)
    return check(disk.read(spec.name));
  if (request.kind == Protect) {
    const Byte value = argument(1);
    return value > 1 ? Outcome::error(3)
                     : check(disk.protect(spec.name, value == 1));
  }
  std::optional<Rt11FileName> newName;
  if (request.kind == Rename)
    newName = specAt(argument(0) + 8).name;
  const Answer answer =
      newName ? disk.rename(spec.name, *newName) : disk.remove(spec.name);
  if (answer.status == Answer::Done)
    channels.noteRename(spec.name, newName);
  return check(answer);
}

Outcome Server::saveStatus() {
  const Channel channel = channels.get(request.channel);
  if (channel.isTentative())
    return Outcome::error(1);
  if (!owns(argument(0), 2 * Channel::words))
    return Outcome::badAddress(argument(0));
  channel.write(memory, argument(0));
  if (Channels::File *file = channels.fileOn(channel))
    file->isSaved = true;
  channels.set(request.channel, {});
  return {};
}

Outcome Server::reopen() {
  if (!owns(argument(0), 2 * Channel::words))
    return Outcome::badAddress(argument(0));
  channels.set(request.channel, Channel::read(memory, argument(0)));
  return {};
}

Outcome Server::channelStatus() {
  const Channel channel = channels.get(request.channel);
  const llvm::StringRef name = channel.device() == DeviceKind::Disk      ? "DK"
                               : channel.device() == DeviceKind::Null    ? "NL"
                               : channel.device() == DeviceKind::Printer ? "LP"
                                                                         : "TT";
  return storeWords(argument(0),
                    {channel.status, channel.firstBlock, channel.blocks,
                     channel.blocksWritten, 0, packRadix50(name).value_or(0)});
}

Outcome Server::defineChannels() {
  const unsigned count = argument(1) & 0377;
  if (count <= state.channels)
    return Outcome::error(0);
  if (!owns(argument(0), 2 * Channel::words * count))
    return Outcome::badAddress(argument(0));
  channels.moveTable(argument(0), count);
  return {};
}

/// Every handler counts as resident, and has no size.
Outcome Server::deviceStatus() {
  const std::optional<DeviceKind> device =
      findDevice(readWord(memory, argument(0)));
  if (!device)
    return Outcome::error(0);
  const Word blocks = device == DeviceKind::Disk ? rt11MaxBlocks : 0;
  return storeWords(argument(1) & ~1,
                    {statusOf(*device), 0, state.monitor, blocks});
}

/// This also serves .RELEASE, which is .FETCH to address 0.
Outcome Server::fetch() {
  if (!findDevice(readWord(memory, argument(0))))
    return Outcome::error(0);
  r0() = argument(1);
  return {};
}

Outcome Server::reset() {
  const bool isOverlaid = (memory.read(jobStatusWord) & overlaidBit) != 0;
  for (unsigned number = 0; number < state.channels; ++number)
    if (number != overlayChannel || !isOverlaid)
      if (const Answer answer = channels.purge(number);
          answer.status == Answer::Failed)
        return check(answer);
  channels.moveTable(state.monitor + 4, standardChannels);
  return {};
}

} // namespace fanfold::rt11

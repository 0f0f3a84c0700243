// A file is read whole when it is opened and written whole when it is closed. A
// channel finds it by a made-up number of its first block, so the five words
// that .SAVESTATUS copies are all that .REOPEN needs.

#include "Channels.h"

#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <set>

namespace fanfold::rt11 {

using Answer = FolderDisk::Answer;

std::optional<DeviceKind> findDevice(Word name) {
  return llvm::StringSwitch<std::optional<DeviceKind>>(unpackRadix50(name))
      .Cases("DK ", "DK0", "SY ", "SY0", DeviceKind::Disk)
      .Cases("TT ", "TT0", DeviceKind::Console)
      .Cases("NL ", "NL0", DeviceKind::Null)
      .Cases("LP ", "LP0", DeviceKind::Printer)
      .Default(std::nullopt);
}

Channel Channel::read(const JobMemory &memory, Word address) {
  return {memory.read(address), memory.read(address + 2),
          memory.read(address + 4), memory.read(address + 6)};
}

void Channel::write(JobMemory &memory, Word address) const {
  for (const Word word : {status, firstBlock, blocks, blocksWritten, Word{0}}) {
    memory.write(address, word);
    address += 2;
  }
}

Channel Channels::get(unsigned number) const {
  return Channel::read(memory,
                       state.channelTable + 2 * Channel::words * number);
}

void Channels::set(unsigned number, const Channel &channel) {
  channel.write(memory, state.channelTable + 2 * Channel::words * number);
}

Channels::File *Channels::fileOn(const Channel &channel) {
  const auto found = state.files.find(channel.firstBlock);
  if (!channel.isOpen() || channel.device() != DeviceKind::Disk ||
      found == state.files.end())
    return nullptr;
  return &found->second;
}

void Channels::open(unsigned number, File file, Word blocks) {
  Channel channel = Channel::on(DeviceKind::Disk);
  const auto same = llvm::find_if(state.files, [&](const auto &entry) {
    return file.name && !file.isTentative && !entry.second.isTentative &&
           entry.second.name == file.name;
  });
  if (same != state.files.end()) {
    channel.firstBlock = same->first;
    file.isSaved = same->second.isSaved;
    if (same->second.isDirty)
      file = same->second;
  } else if (!file.volume) {
    channel.firstBlock = 0200;
    while (state.files.contains(channel.firstBlock))
      ++channel.firstBlock;
  }
  if (file.isTentative)
    channel.status |= Channel::tentativeBit;
  channel.blocks = file.isTentative || file.volume
                       ? blocks
                       : file.bytes().size() / diskBlockSize;
  state.files[channel.firstBlock] = std::move(file);
  set(number, channel);
}

Answer Channels::store(File &file) {
  if (!std::exchange(file.isDirty, false) || !file.name || file.isTentative)
    return {};
  file.original = {
      std::make_shared<const Bytes>(withChanges(file.original, file.bytes())),
      std::exchange(file.written, nullptr)};
  if (*file.original.stored == *file.original.blocks)
    file.original.stored = file.original.blocks;
  Answer answer = disk.update(*file.name, file.original);
  if (answer.status != Answer::Done)
    answer.status = Answer::Failed;
  return answer;
}

/// A file that cannot be stored does not keep the others from it.
Answer Channels::storeChanges() {
  Answer failure;
  for (auto &[block, file] : state.files)
    if (Answer answer = store(file); answer.status != Answer::Done)
      failure = std::move(answer);
  return failure;
}

std::vector<std::string> Channels::unclosedFiles() const {
  std::vector<std::string> names;
  for (const auto &[block, file] : state.files)
    if (file.isTentative && file.isDirty && file.name)
      names.push_back(file.name->text());
  return names;
}

Answer Channels::close(unsigned number) {
  const Channel channel = get(number);
  const File *file = fileOn(channel);
  if (!file || !file->isTentative || !file->name)
    return purge(number);
  const Rt11FileName name = *file->name;
  Bytes data = file->bytes().vec();
  data.resize(channel.blocksWritten * diskBlockSize);
  Answer answer = disk.create(name, std::move(data));
  if (answer.status == Answer::Failed)
    return answer;
  if (answer.status == Answer::Done)
    noteRename(name, std::nullopt);
  else if (answer.remark.empty())
    answer.remark = "the new " + name.text() +
                    " is lost, because the old one has become protected";
  purge(number);
  return answer;
}

Answer Channels::purge(unsigned number) {
  File *file = fileOn(get(number));
  Answer answer = file ? store(*file) : Answer{};
  set(number, {});
  if (file)
    dropUnusedFiles();
  return answer;
}

void Channels::noteRename(const Rt11FileName &from,
                          std::optional<Rt11FileName> to) {
  for (auto &[block, file] : state.files) {
    if (file.isTentative)
      continue;
    if (file.name == from)
      file.name = to;
    else if (file.name == to)
      file.name.reset();
  }
}

void Channels::moveTable(Word address, unsigned count) {
  std::vector<Channel> kept(count);
  for (unsigned number = 0; number < std::min(count, state.channels); ++number)
    kept[number] = get(number);
  state.channelTable = address;
  state.channels = count;
  for (unsigned number = 0; number < count; ++number)
    set(number, kept[number]);
}

void Channels::dropUnusedFiles() {
  std::set<const File *> used;
  for (unsigned number = 0; number < state.channels; ++number)
    used.insert(fileOn(get(number)));
  std::erase_if(state.files, [&](const auto &entry) {
    const File &file = entry.second;
    return !file.isSaved && !used.contains(&file) &&
           (!file.isDirty || file.isTentative);
  });
}

} // namespace fanfold::rt11

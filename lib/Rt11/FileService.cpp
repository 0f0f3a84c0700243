// The service's side of its talk with the monitor. Server does the requests.

#include "Server.h"

namespace fanfold {
namespace {

Word takeFirst(std::deque<Word> &queue) {
  if (queue.empty())
    return 0;
  const Word word = queue.front();
  queue.pop_front();
  return word;
}

} // namespace

llvm::StringRef rt11ErrorLevel(Byte status) {
  return (status & 020) != 0   ? "fatal error"
         : (status & 010) != 0 ? "severe error"
         : (status & 004) != 0 ? "error"
                               : "";
}

void FileService::start(Word monitor) {
  state.monitor = monitor;
  rt11::Channels channels(state, memory, disk);
  channels.moveTable(monitor + 4, rt11::standardChannels);
  if ((memory.read(rt11::jobStatusWord) & rt11::overlaidBit) != 0 &&
      !job.programFile.empty())
    channels.open(rt11::overlayChannel,
                  {.original = FileContents::verbatim(job.programFile)});
  rt11::storeArguments(job.arguments, memory);
}

Word FileService::serve(Word frame) {
  ++state.requests;
  return rt11::Server(job, state, memory, disk, frame).serve();
}

Word FileService::nextReply() { return takeFirst(state.replies); }

Word FileService::nextCompletionWord() { return takeFirst(state.completions); }

void FileService::takeKey(Byte key) {
  if (state.typed)
    state.typed->push_back(static_cast<char>(key));
}

Word FileService::nextCommandKey() {
  std::size_t &linesRead = state.result.commandLinesRead;
  state.isCommandScripted = linesRead < job.commandLines.size();
  if (!state.isCommandScripted)
    return 0;
  // As in a command file, a comment is dropped, and so is a line that is one.
  const llvm::StringRef line = job.commandLines[linesRead];
  if (state.commandColumn < line.split('!').first.size())
    return line[state.commandColumn++] & 0177;
  ++linesRead;
  state.commandColumn = 0;
  return line.starts_with("!") ? nextCommandKey() : '\r';
}

void FileService::exit(Byte status) {
  state.result.exitStatus = status;
  const FolderDisk::Answer answer =
      rt11::Channels(state, memory, disk).storeChanges();
  if (answer.status != FolderDisk::Answer::Done)
    state.result.failure = {answer.remark};
  else if (const std::string left = rt11::commandLeft(memory); !left.empty())
    state.result.failure = {
        "the program left the command \"" + left +
        "\" for RT-11's keyboard monitor, which is not here "
        "to run it"};
}

/// This is no part of the run, which a debugger may yet take further, so it
/// works on a copy of the state and stays out of the log.
std::optional<std::string> FileService::storeOpenFiles() const {
  if (disk.isReplaying())
    return std::nullopt;
  FileServiceState copy = state;
  FolderDisk::State fresh;
  FolderDisk unlogged(job.folder, fresh);
  const FolderDisk::Answer answer =
      rt11::Channels(copy, memory, unlogged).storeChanges();
  if (answer.status == FolderDisk::Answer::Done)
    return std::nullopt;
  return answer.remark;
}

} // namespace fanfold

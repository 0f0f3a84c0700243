// A frame stays on the stack until the line after its last is asked for, so the
// stack is always the chain of calls that leads to the current line.

#include "Source/Input.h"

using llvm::StringRef;

namespace fanfold::assembler {

void Input::start(uint32_t count) {
  frameCount = expansions = expandedLines = expandedBytes = 0;
  sourceCount = count;
  Frame &frame = push(Frame::Kind::Source, {}, {});
  frame.unread = sources[0].text;
  frame.place = {};
  current = {StringRef("\n", 0), {}};
}

Frame &Input::push(Frame::Kind kind, const Line &caller, StringRef opener) {
  if (frameCount == frames.size())
    frames.push_back(std::make_unique<Frame>());
  topFrame = frames[frameCount++].get();
  topFrame->kind = kind;
  topFrame->caller = caller;
  topFrame->linesRead = 0;
  topFrame->opener = opener;
  expansions += topFrame->isExpansion() ? 1 : 0;
  return *topFrame;
}

void Input::pop() {
  expansions -= topFrame->isExpansion() ? 1 : 0;
  current = topFrame->caller;
  topFrame->macro.reset();
  topFrame = frames[--frameCount - 1].get();
}

void Input::pushInclude(uint32_t file, StringRef opener) {
  Frame &frame = push(Frame::Kind::Include, current, opener);
  frame.unread = sources[file].text;
  frame.place = {file, 0};
}

void Input::pushLibrary(StringRef text, Place before, StringRef opener) {
  Frame &frame = push(Frame::Kind::Library, current, opener);
  frame.unread = text;
  frame.place = before;
}

Input::Status Input::rewind(const Bookmark &to, size_t bytes) {
  Frame &frame = top();
  frame.linesRead = std::max(frame.linesRead, current.place.line);
  expandedLines += current.place.line - to.line.place.line;
  frame.unread = to.unread;
  frame.place = to.line.place;
  current = to.line;
  return charge(bytes);
}

void Input::pushExpansion(const Call &call) {
  bool isRepeat = call.macro->name.empty();
  Frame &frame = push(isRepeat ? Frame::Kind::Repeat : Frame::Kind::Macro,
                      call.caller, call.opener);
  frame.macro = call.macro;
  frame.nextLine = frame.repetition = frame.expansionId = 0;
  frame.repetitions = call.repetitions;
  frame.argumentCount = call.argumentCount;

  // A macro's calling line stays in the frame below; a repeat block's is gone.
  size_t size = isRepeat ? call.caller.text.size() + 1 : 0;
  for (StringRef argument : call.arguments)
    size += argument.size();
  if (frame.savedText.size() < size + Macro::slack)
    frame.savedText.resize(size + Macro::slack);
  char *free = frame.savedText.data();
  auto save = [&free](StringRef text) {
    StringRef copy(free, text.size());
    for (char c : text)
      *free++ = c;
    return copy;
  };
  frame.arguments.resize(call.arguments.size());
  std::ranges::transform(call.arguments, frame.arguments.begin(), save);
  if (isRepeat) {
    frame.caller.text = {free, call.caller.text.size()};
    *std::ranges::copy(call.caller.text, free).out = '\n';
    frame.opener = frame.caller.text.substr(
        call.opener.begin() - call.caller.text.begin(), call.opener.size());
  }
}

Input::Status Input::charge(size_t bytes) {
  expandedBytes += bytes;
  if (++expandedLines > maxExpandedLines)
    return Status::TooManyLines;
  return expandedBytes > maxExpandedBytes ? Status::TooMuchText : Status::Ready;
}

/// Moves `frame.nextLine` to a line that is wanted, if the frame has one left.
inline bool Input::findLine(Frame &frame, bool conditionalsOnly) {
  const Macro &macro = *frame.macro;
  while (expandedLines <= maxExpandedLines) {
    if (frame.nextLine == macro.lineCount()) {
      if (frame.nextLine == 0 || frame.repetition + 1 >= frame.repetitions)
        return false;
      ++frame.repetition;
      frame.nextLine = 0;
    }
    if (!conditionalsOnly || macro.mayBeConditional(frame.nextLine))
      break;
    ++frame.nextLine;
    ++expandedLines;
  }
  return true;
}

inline Input::Status Input::expandLine(Frame &frame) {
  llvm::ArrayRef<StringRef> arguments = frame.arguments;
  if (!arguments.empty())
    arguments = arguments.drop_front(frame.repetition);
  size_t size = expandedLines < maxExpandedLines
                    ? frame.macro->lineSize(frame.nextLine, arguments)
                    : 0;
  if (Status status = charge(size); status != Status::Ready) {
    pop();
    return status;
  }
  if (frame.lineBuffer.size() <= size + Macro::slack)
    frame.lineBuffer.resize(size + 1 + Macro::slack);
  const size_t index = frame.nextLine++;
  current = {frame.macro->expand(index, arguments, frame.lineBuffer.data()),
             frame.macro->placeOf(index)};
  return Status::Ready;
}

Input::Status Input::nextFromAnyFrame(bool conditionalsOnly) {
  for (;;) {
    Frame &frame = top();
    if (frame.isExpansion()) {
      if (findLine(frame, conditionalsOnly))
        return expandLine(frame);
    } else if (!frame.unread.empty()) {
      takeLine(frame.unread, frame.place, current);
      return frame.kind == Frame::Kind::Source ? Status::Ready
                                               : charge(current.text.size());
    }
    if (frame.kind == Frame::Kind::Library)
      return Status::Ended;
    if (frame.kind != Frame::Kind::Source) {
      pop();
      continue;
    }
    std::optional<uint32_t> file = unreadSource();
    if (!file)
      return Status::Ended;
    frame.unread = sources[*file].text;
    frame.place = {*file, 0};
    frame.linesRead = 0;
  }
}

void Input::replaceText(StringRef text) {
  std::string &buffer = top().lineBuffer;
  buffer = text.str() + '\n';
  current.text = StringRef(buffer).drop_back();
}

std::optional<uint32_t> Input::unreadSource() const {
  uint32_t file = frame(0).place.file + 1;
  return file < sourceCount ? std::optional(file) : std::nullopt;
}

const Frame *Input::innermostExpansion() const {
  for (size_t index = frameCount; index-- > 0;)
    if (frame(index).isExpansion())
      return &frame(index);
  return nullptr;
}

size_t Input::blamedFrame() const {
  size_t blamed = frameCount - 1;
  for (size_t index = blamed; frame(index).isExpansion(); --index)
    if (frame(index).kind == Frame::Kind::Macro)
      blamed = index - 1;
  return blamed;
}

SourceLine Input::sourceLine(LineTable &table) {
  size_t known = expansions == 0 ? 0 : frameCount - 1;
  while (known > 0 && (frame(known).kind != Frame::Kind::Macro ||
                       frame(known).expansionId == 0))
    --known;
  uint32_t expansion = known == 0 ? 0 : frame(known).expansionId;
  for (size_t index = known + 1; index < frameCount; ++index) {
    Frame &entry = *frames[index];
    if (entry.kind != Frame::Kind::Macro)
      continue;
    Place call = entry.caller.place;
    table.expansions.push_back(
        {entry.macro->name.str(), {call.file, call.line, expansion}});
    expansion = static_cast<uint32_t>(table.expansions.size());
    entry.expansionId = expansion;
  }
  return {current.place.file, current.place.line, expansion};
}

} // namespace fanfold::assembler

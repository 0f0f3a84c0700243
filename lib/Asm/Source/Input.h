// Where the next line comes from: a stack of files and expansions. It is a data
// structure rather than recursion, so that a definition can begin in one frame
// and end in another, as DEC allows, and depth costs no stack.
#pragma once

#include "Source/Macro.h"

#include "fanfold/Support/LineTable.h"

#include <memory>

namespace fanfold::assembler {

struct Frame {
  enum class Kind : uint8_t { Source, Include, Library, Macro, Repeat };

  Kind kind = Kind::Source;
  Line caller;            ///< The line that opened the frame.
  llvm::StringRef opener; ///< The operator in that line.

  // A file.
  llvm::StringRef unread;
  Place place;
  uint32_t linesRead = 0; ///< How far it had come at the last rewind.

  // An expansion. A repeat block has one argument for each repetition, or none.
  std::shared_ptr<const Macro> macro;
  std::vector<llvm::StringRef> arguments;
  uint32_t nextLine = 0;
  uint32_t repetition = 0;
  uint32_t repetitions = 1;
  uint32_t argumentCount = 0; ///< For .NARG.
  uint32_t expansionId = 0;   ///< In the line table, once it is needed there.

  // Frames are reused, so these seldom allocate.
  std::string savedText;
  std::string lineBuffer;

  bool isExpansion() const { return kind >= Kind::Macro; }
};

/// What starts an expansion. None of the text need outlive the push.
struct Call {
  Line caller;
  llvm::StringRef opener;
  std::shared_ptr<const Macro> macro;
  llvm::ArrayRef<llvm::StringRef> arguments{};
  uint32_t argumentCount = 0;
  uint32_t repetitions = 1;
};

class Input {
public:
  enum class Status : uint8_t { Ready, Ended, TooManyLines, TooMuchText };

  Input(const SourceSet &sources, size_t maxLines, size_t maxBytes)
      : sources(sources), maxExpandedLines(maxLines),
        maxExpandedBytes(maxBytes) {}

  /// Starts a pass over the first `count` files.
  void start(uint32_t count);

  /// Moves to the next line. With `conditionalsOnly`, lines of an expansion
  /// that cannot be conditional directives may be passed over.
  Status next(bool conditionalsOnly) {
    Frame &frame = top();
    if (frame.kind != Frame::Kind::Source || frame.unread.empty())
      return nextFromAnyFrame(conditionalsOnly);
    takeLine(frame.unread, frame.place, current);
    return Status::Ready;
  }

  const Line &line() const { return current; }
  /// Puts other text in place of the current line's.
  void replaceText(llvm::StringRef text);

  void pushInclude(uint32_t file, llvm::StringRef opener);
  void pushExpansion(const Call &call);
  /// Reads `text`, whose end is the end of all input until `popFile`.
  void pushLibrary(llvm::StringRef text, Place before, llvm::StringRef opener);
  /// Goes back to the line that pushed the library or file.
  void popFile() { pop(); }

  /// A line of a file, which a dialect without macros goes back to.
  struct Bookmark {
    Line line;
    llvm::StringRef unread;
  };
  Bookmark bookmark() const { return {current, top().unread}; }
  /// The lines since the bookmark count against the limits, as an expansion's
  /// do.
  Status rewind(const Bookmark &to, size_t bytes);
  /// Whether the current line has been read before, since a `rewind`.
  bool isRereading() const { return current.place.line <= top().linesRead; }

  /// Drops what is left of the file that the current line is in.
  void skipRestOfFile() { top().unread = {}; }

  /// Makes the current repetition of the top frame its last.
  void stopRepeating() { top().repetitions = top().repetition + 1; }
  bool hasLinesInRepetition() const {
    return top().nextLine < top().macro->lineCount();
  }

  size_t lineLimit() const { return maxExpandedLines; }
  size_t expandedLineCount() const { return expandedLines; }
  size_t depth() const { return frameCount; }
  const Frame &frame(size_t index) const { return *frames[index]; }
  const Frame *innermostExpansion() const;
  bool isInLibrary() const { return top().kind == Frame::Kind::Library; }
  bool isExpanding() const { return top().isExpansion(); }
  size_t expansionDepth() const { return expansions; }
  size_t includeDepth() const { return frameCount - expansions - 1; }
  /// The first source that has not been started, if there is one.
  std::optional<uint32_t> unreadSource() const;

  /// The frame that reads the line to blame: the outermost macro call in the
  /// innermost file, or else the current line.
  size_t blamedFrame() const;
  /// The line that the given frame is at.
  const Line &lineOf(size_t index) const {
    return index + 1 == frameCount ? current : frame(index + 1).caller;
  }
  Place blamedPlace() const {
    return expansions == 0 ? current.place : lineOf(blamedFrame()).place;
  }

  /// The current line, with its chain of calls entered in `table`.
  SourceLine sourceLine(LineTable &table);

private:
  Frame &top() const { return *topFrame; }
  Frame &push(Frame::Kind kind, const Line &caller, llvm::StringRef opener);
  void pop();
  Status nextFromAnyFrame(bool conditionalsOnly);
  bool findLine(Frame &frame, bool conditionalsOnly);
  Status expandLine(Frame &frame);
  Status charge(size_t bytes);

  const SourceSet &sources;
  size_t maxExpandedLines;
  size_t maxExpandedBytes;
  std::vector<std::unique_ptr<Frame>> frames;
  Frame *topFrame = nullptr;
  size_t frameCount = 0;
  size_t expansions = 0;
  uint32_t sourceCount = 0;
  Line current;
  size_t expandedLines = 0;
  size_t expandedBytes = 0;
};

} // namespace fanfold::assembler

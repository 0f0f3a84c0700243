// Source text, from the bytes that people have to the lines that passes read.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

namespace fanfold::assembler {

/// Where a line was written.
struct Place {
  uint32_t file = 0;
  uint32_t line = 0; ///< From 1; 0 for nowhere.

  bool operator==(const Place &) const = default;
};

/// One line, after any substitution of arguments. A newline follows `text`.
struct Line {
  llvm::StringRef text;
  Place place;
  bool startsPage = false;

  bool contains(llvm::StringRef range) const {
    return !std::less<>()(range.begin(), text.begin()) &&
           !std::less<>()(text.end(), range.end());
  }
};

/// Text in which every line ends with a newline. A form feed ends a line too:
/// it comes out as the first character of the next one, which is therefore the
/// same line to an editor.
struct SourceFile {
  std::string name;
  llvm::StringRef text;
  llvm::StringRef editorText{}; ///< The same without the breaks at form feeds.
  std::array<std::string, 2> storage{}; ///< If the file could not serve as is.
  std::vector<uint32_t> lineStarts{};   ///< Filled when a message needs it.
};

/// Whether the name says that a file is PAL-11's, and so came from paper tape.
inline bool isPalSource(llvm::StringRef name) {
  return name.ends_with_insensitive(".pal");
}

/// All the text of one assembly. A Place's file is an index into it.
class SourceSet {
public:
  /// `bytes` must outlive the set.
  uint32_t add(std::string name, llvm::StringRef bytes);

  const SourceFile &operator[](uint32_t file) const { return files[file]; }
  size_t size() const { return files.size(); }
  std::vector<std::string> names() const;
  /// The whole line, as an editor has it.
  llvm::StringRef lineAt(Place place);
  /// Where in that a line that starts a page begins.
  uint32_t columnAfterFormFeed(const Line &line);

private:
  std::deque<SourceFile> files;
};

/// Takes the next line off `text`, and moves `place` on to it. It fills `line`
/// in place, as copying a structure that has just been written stalls.
[[gnu::always_inline]] inline void takeLine(llvm::StringRef &text, Place &place,
                                            Line &line) {
  line.startsPage = text.consume_front("\f");
  size_t size = text.find('\n');
  line.text = text.take_front(size);
  text = text.drop_front(size + 1);
  line.place.file = place.file;
  line.place.line = place.line += line.startsPage ? 0 : 1;
}

} // namespace fanfold::assembler

// Parameters are replaced wherever they stand as a whole name, in strings and
// comments too. One apostrophe on either side goes with them.

#include "Source/Macro.h"

#include "llvm/ADT/SmallVector.h"

#include <cstring>

using llvm::StringRef;

namespace fanfold::assembler {
namespace {

/// The pieces of a line are too short to be worth a call of memcpy.
char *copyInBlocks(const char *from, size_t size, char *to) {
  for (size_t done = 0; done < size; done += Macro::slack)
    std::memcpy(to + done, from + done, Macro::slack);
  return to + size;
}

} // namespace

std::optional<uint32_t> Macro::findParameter(const Name &wanted) const {
  for (uint32_t index = 0; index < parameters.size(); ++index)
    if (parameters[index].name == wanted)
      return index;
  return std::nullopt;
}

void Macro::appendLine(const Line &line, llvm::ArrayRef<Mention> mentions,
                       bool mayBeConditional) {
  auto offset = static_cast<uint32_t>(text.size());
  auto firstSlot = static_cast<uint32_t>(slots.size());
  const char *copied = line.text.begin();
  for (const auto &[range, parameter] : mentions) {
    text.append(copied, range.begin());
    slots.push_back({static_cast<uint32_t>(text.size()), parameter});
    copied = range.end();
  }
  text.append(copied, line.text.end() + 1);
  if (text.capacity() < text.size() + slack)
    text.reserve(2 * text.size() + slack);
  lines.push_back({offset, static_cast<uint32_t>(text.size() - offset - 1),
                   firstSlot, static_cast<uint32_t>(mentions.size()),
                   line.place, mayBeConditional});
}

void Macro::appendDecLine(const Line &line, NameSyntax syntax) {
  llvm::SmallVector<Mention> mentions;
  const char *taken = line.text.begin();
  Scanner scanner(taken, syntax);
  StringRef operation = Scanner(scanner).operatorName().spelling;
  while (!parameters.empty() && scanner.peek() != '\n') {
    Name word = scanner.name();
    if (!word) {
      scanner.advance();
    } else if (std::optional<uint32_t> parameter = findParameter(word)) {
      const char *start = word.spelling.begin();
      if (start > taken && start[-1] == '\'')
        --start;
      taken = word.spelling.end() + (*word.spelling.end() == '\'' ? 1 : 0);
      mentions.push_back({StringRef(start, taken - start), *parameter});
    }
  }
  // An argument that follows the operator can only turn it into a label or an
  // assignment, and only by starting with a colon or an equals sign.
  bool operatorIsFixed =
      mentions.empty() ||
      (!operation.empty() && mentions.front().range.begin() > operation.end());
  appendLine(line, mentions,
             !operatorIsFixed || operation.starts_with_insensitive(".IF") ||
                 operation.equals_insensitive(".ENDC"));
}

StringRef Macro::expand(size_t index, llvm::ArrayRef<StringRef> arguments,
                        char *buffer) const {
  const StoredLine &line = lines[index];
  const char *from = text.data() + line.offset;
  if (line.slotCount == 0)
    return {from, line.size};
  const char *end = from + line.size + 1;
  char *to = buffer;
  for (const Slot &slot : slotsOf(line)) {
    const char *gap = text.data() + slot.offset;
    StringRef argument = arguments[slot.parameter];
    to = copyInBlocks(from, gap - from, to);
    to = copyInBlocks(argument.data(), argument.size(), to);
    from = gap;
  }
  to = copyInBlocks(from, end - from, to);
  return {buffer, static_cast<size_t>(to - buffer - 1)};
}

} // namespace fanfold::assembler

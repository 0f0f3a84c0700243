// The parser is as strict as RT-11's: a blank anywhere, or a name that is too
// long, is an error.

#include "fanfold/Rt11/CommandString.h"

#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

constexpr Word defaultDevice = 015270; // DK

bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || c == '*' || c == '%';
}

/// The wildcards have the codes of the dot and of the one that is unused.
Word codeOf(char c) {
  return c == '%' ? 034 : c == '*' ? 035 : radix50Code(c).value_or(0);
}

Word pack(llvm::StringRef text) {
  std::array<Word, 3> codes{};
  llvm::transform(text.take_front(codes.size()), codes.begin(), codeOf);
  return packRadix50Codes(codes);
}

class Parser {
public:
  Parser(CommandString &command, std::array<Word, 4> defaultTypes)
      : command(command), defaultTypes(defaultTypes) {}

  /// One side of the equals sign, whose files have the indexes [first, end).
  bool parseList(llvm::StringRef text, unsigned first, unsigned end) {
    rest = text;
    device = defaultDevice;
    isOutput = first == 0;
    unsigned index = first;
    do {
      if (index == end || !parseFile(index) || !parseOptions(index))
        return false;
      ++index;
    } while (rest.consume_front(","));
    return rest.empty();
  }

private:
  llvm::StringRef take(bool (*belongs)(char)) {
    const llvm::StringRef taken = rest.take_while(belongs);
    rest = rest.drop_front(taken.size());
    return taken;
  }

  /// A final dot makes it decimal, where it is not so already.
  std::optional<Word> parseNumber(unsigned radix) {
    const bool isNegative = rest.consume_front("-");
    const llvm::StringRef digits = take(llvm::isDigit);
    if (radix == 8 && rest.consume_front("."))
      radix = 10;
    Word value = 0;
    for (const char digit : digits) {
      if (llvm::hexDigitValue(digit) >= radix)
        return std::nullopt;
      value = value * radix + llvm::hexDigitValue(digit);
    }
    return isNegative ? static_cast<Word>(-value) : value;
  }

  bool parseFile(unsigned index) {
    llvm::StringRef name = take(isNameCharacter);
    const bool hasDevice = !name.empty() && rest.consume_front(":");
    if (hasDevice) {
      if (name.size() > 3)
        return false;
      device = pack(name);
      name = take(isNameCharacter);
    }
    if (name.empty() && !hasDevice)
      return true;
    CommandString::File &file = command.files[index];
    file.device = device;
    file.name.words = {
        pack(name), pack(name.substr(3)),
        defaultTypes[index < CommandString::outputs ? index + 1 : 0]};
    if (rest.consume_front(".")) {
      const llvm::StringRef type = take(isNameCharacter);
      if (type.size() > 3)
        return false;
      file.name.words[2] = pack(type);
    }
    if (isOutput && !name.empty() && rest.consume_front("[")) {
      file.blocks = parseNumber(10).value_or(0);
      if (!rest.consume_front("]"))
        return false;
    }
    return name.size() <= 6;
  }

  std::optional<Word> parseValue() {
    if (rest.empty() || !isNameCharacter(rest[0]) || llvm::isDigit(rest[0]))
      return parseNumber(8);
    const llvm::StringRef word = take(isNameCharacter);
    return word.size() <= 3 ? std::optional(pack(word)) : std::nullopt;
  }

  bool parseOptions(unsigned index) {
    while (rest.consume_front("/")) {
      if (rest.empty())
        return false;
      const char letter = llvm::toUpper(rest[0]);
      rest = rest.drop_front();
      if (!rest.starts_with(":"))
        command.options.push_back({letter, index, std::nullopt});
      while (rest.consume_front(":")) {
        const std::optional<Word> value = parseValue();
        if (!value)
          return false;
        command.options.push_back({letter, index, value});
      }
    }
    return true;
  }

  CommandString &command;
  std::array<Word, 4> defaultTypes;
  llvm::StringRef rest;
  bool isOutput = false;
  Word device = defaultDevice; ///< The last one named holds for those after it.
};

} // namespace

std::optional<CommandString>
parseCommandString(llvm::StringRef text, std::array<Word, 4> defaultTypes) {
  CommandString command;
  Parser parser(command, defaultTypes);
  const std::size_t equals = text.find_first_of("=<");
  if (equals != llvm::StringRef::npos) {
    // RT-11 takes more outputs than it has room for, and drops the excess.
    if (!parser.parseList(text.take_front(equals), 0, command.files.size()))
      return std::nullopt;
    std::fill(command.files.begin() + CommandString::outputs,
              command.files.end(), CommandString::File{});
    text = text.drop_front(equals + 1);
  }
  if (!parser.parseList(text, CommandString::outputs, command.files.size()))
    return std::nullopt;
  return command;
}

} // namespace fanfold

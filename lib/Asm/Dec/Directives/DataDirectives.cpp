// Directives that generate data or reserve room for it.

#include "Dec/DecAssembly.h"

#include "Limits.h"

#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"
#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {
namespace {

/// Calls `generate` for each value of a list, in which a gap stands for 0.
template <typename Action> void forEachValue(DecAssembly &as, Action generate) {
  Scanner &scanner = as.scanner;
  for (;;) {
    const char *start = scanner.position();
    bool isGap = scanner.atEnd() || scanner.peek() == ',';
    Value value = isGap ? Value() : as.expressions.readWord();
    generate(value, scanner.since(start));
    if (scanner.consume(','))
      continue;
    if (scanner.atEnd() || scanner.position() == start)
      return;
    as.reader.preferred("an operator or ','");
  }
}

void assembleBytes(DecAssembly &as) {
  forEachValue(as, [&](const Value &value, StringRef range) {
    as.emitter.byte(value, range);
  });
}

/// Reads the pieces of a string: delimited text, and values in angle brackets.
template <typename OnText, typename OnValue>
void readString(DecAssembly &as, OnText onText, OnValue onValue) {
  Scanner &scanner = as.scanner;
  // Even a semicolon can delimit the first piece.
  do {
    const char *start = scanner.position();
    if (scanner.peek() == '<') {
      Value value = as.expressions.readTerm();
      as.expressions.requireAbsolute(value, scanner.since(start));
      onValue(value.offset, scanner.since(start));
    } else if (std::optional<StringRef> text = as.reader.readDelimited()) {
      onText(*text);
    }
  } while (!scanner.atEnd());
}

void generateText(DecAssembly &as, StringRef text) {
  text = text.take_front(maxGeneratedBytes + 1);
  if (!as.options.charset)
    return as.emitter.bytes(llvm::arrayRefFromStringRef(text));
  while (!text.empty())
    as.emitter.byte({as.targetText.takeCode(text)});
}

void assembleAscii(DecAssembly &as) {
  readString(
      as, [&](StringRef text) { generateText(as, text); },
      [&](Word value, StringRef range) { as.emitter.byte({value}, range); });
}

void assembleAsciz(DecAssembly &as) {
  assembleAscii(as);
  as.emitter.byte({});
}

void assembleRadix50(DecAssembly &as) {
  as.emitter.requireEvenLocation();
  std::vector<Word> codes = readRadix50Codes(as);
  codes.resize(llvm::alignTo(codes.size(), 3));
  for (size_t at = 0; at < codes.size(); at += 3)
    as.emitter.word({packRadix50Codes({&codes[at], 3})});
}

template <unsigned Words> void assembleFloats(DecAssembly &as) {
  as.emitter.requireEvenLocation();
  while (!as.scanner.atEnd()) {
    std::optional<uint64_t> bits = as.expressions.readFloat(Words);
    if (!bits) {
      as.reader.expected("a decimal number such as 1.5 or 2E-3");
      as.reader.skipRestOfLine();
    }
    for (unsigned word = 0; word < Words; ++word)
      as.emitter.word(
          {static_cast<Word>(bits.value_or(0) >> (48 - 16 * word))});
    as.scanner.consume(',');
  }
}

/// Two decimal digits to a byte, with the sign in the last half byte.
void assemblePacked(DecAssembly &as) {
  constexpr size_t maxDigits = 31;
  Scanner &scanner = as.scanner;
  Word sign = 017;
  if (scanner.consume('+'))
    sign = 014;
  else if (scanner.consume('-'))
    sign = 015;
  StringRef digits = scanner.restOfLine().take_while(isDigit);
  scanner.moveTo(digits.end());
  if (digits.size() > maxDigits)
    as.report.error(Flag::Questionable, digits,
                    "this has " + Twine(digits.size()) +
                        " digits, but a packed number holds at most " +
                        Twine(maxDigits));

  std::vector<Word> halves(digits.size() % 2 == 0 ? 1 : 0);
  for (char digit : digits.take_front(maxDigits))
    halves.push_back(digit - '0');
  halves.push_back(sign);
  for (size_t at = 0; at + 1 < halves.size(); at += 2)
    as.emitter.byte({static_cast<Word>(halves[at] << 4 | halves[at + 1])});

  if (scanner.consume(','))
    if (Name name = as.reader.expectName("a symbol for the number of digits"))
      as.symbols.assign(name, {static_cast<Word>(digits.size())});
}

template <unsigned Size> void reserveBlock(DecAssembly &as) {
  if (Size == 2 && as.output.location() % 2 != 0 && as.rules.toleratesSlips)
    as.report.slip(Flag::Boundary, {},
                   "these words start at an odd address; put .EVEN before "
                   "them and their label");
  else if (Size == 2)
    as.emitter.requireEvenLocation();
  as.listing.showLocation(as.output.location());
  Word count = as.scanner.atEnd() ? 1 : as.expressions.readAbsolute();
  // A small negative count steps back, which is no overflow.
  if (count >= 0170000)
    as.output.setLocation(as.output.location() + Size * count);
  else
    as.output.reserve(Size * count);
}

void assembleLimit(DecAssembly &as) {
  as.emitter.requireEvenLocation();
  as.output.relocate({.kind = RldEntry::Kind::Limit});
  as.emitter.word({});
  as.emitter.word({});
}

/// .INCBIN /FILE/[,SKIP[,COUNT]]
void includeBinary(DecAssembly &as) {
  std::optional<std::string> path = readFileName(as, {});
  const char *start = as.scanner.position();
  size_t skip = as.scanner.consume(',') ? as.expressions.readAbsolute() : 0;
  std::optional<size_t> count;
  if (as.scanner.consume(','))
    count = as.expressions.readAbsolute();
  std::optional<StringRef> bytes =
      path ? as.search.read(*path, as.report.locate({})) : std::nullopt;
  if (!bytes)
    return;
  if (skip + count.value_or(0) > bytes->size())
    as.report.error(Flag::Addressing, as.scanner.since(start),
                    "this reaches to byte " + Twine(skip + count.value_or(0)) +
                        ", but " + *path + " has only " +
                        plural(bytes->size(), "byte"));
  StringRef wanted = bytes->substr(skip, count.value_or(StringRef::npos));
  size_t room = addressSpaceSize - as.output.location();
  if (wanted.size() > room)
    as.report.error(Flag::Addressing, {},
                    *path + " adds " + plural(wanted.size(), "byte") +
                        ", but the address space has room for " + Twine(room) +
                        "; give an offset and a count to take a part");
  else
    for (Byte byte : wanted.bytes())
      as.emitter.byte({byte});
}

constexpr auto data = Directive::Kind::Data;
constexpr auto dataTable = std::to_array<Directive>({
    {".ASCII", "/TEXT/<BYTE>...", "Generates a byte for each character.",
     assembleAscii, data},
    {".ASCIZ", "/TEXT/<BYTE>...",
     "Generates a byte for each character, and then a zero.", assembleAsciz,
     data},
    {".BLKB", "COUNT", "Reserves bytes.", reserveBlock<1>, data},
    {".BLKW", "COUNT", "Reserves words.", reserveBlock<2>, data},
    {".BYTE", "VALUE,...", "Generates bytes.", assembleBytes, data},
    {".FLT2", "NUMBER,...", "Generates floating-point numbers of two words.",
     assembleFloats<2>, data},
    {".FLT4", "NUMBER,...", "Generates floating-point numbers of four words.",
     assembleFloats<4>, data},
    {".INCBIN", "/FILE/[,SKIP[,COUNT]]", "Generates the bytes of a file.",
     includeBinary, data, true},
    {".LIMIT", "",
     "Generates the program's lowest address and its first free one.",
     assembleLimit, data},
    {".PACKED", "DIGITS[,SYMBOL]", "Generates a packed decimal number.",
     assemblePacked, data},
    {".RAD50", "/TEXT/", "Generates Radix-50 text, three characters to a word.",
     assembleRadix50, data},
    {".WORD", "VALUE,...", "Generates words.", assembleWords, data},
});

} // namespace

llvm::ArrayRef<Directive> dataDirectives() { return dataTable; }

void assembleWords(DecAssembly &as) {
  as.emitter.requireEvenLocation();
  forEachValue(as, [&](const Value &value, StringRef /*range*/) {
    as.positions.noteAnchor(value, PositionChecker::Anchor::Taken);
    as.emitter.word(value);
  });
}

std::vector<Word> readRadix50Codes(DecAssembly &as) {
  constexpr Word largestCode = 047;
  std::vector<Word> codes;
  auto onText = [&](StringRef text) {
    for (const char &c : text) {
      std::optional<Word> code = radix50Code(c);
      if (!code) {
        Character stray = firstCharacter(text.substr(&c - text.begin()));
        as.report.slip(
            Flag::Questionable, stray.spelling,
            "Radix-50 has only letters, digits, '$', '.' and the space" +
                (llvm::isPrint(c) ? "" : ", not " + stray.describe()));
      }
      codes.push_back(code.value_or(0));
    }
  };
  readString(as, onText, [&](Word code, StringRef range) {
    if (code > largestCode)
      as.report.error(Flag::Questionable, range,
                      "the value is " + octal(code, 1) +
                          ", but a Radix-50 code is at most 47");
    codes.push_back(code > largestCode ? 0 : code);
  });
  return codes;
}

} // namespace fanfold::assembler

// The directives that generate data or move the location counter. An a.out has
// no gaps, so what is only set aside is generated too, as zeros.

#include "Gnu/GnuAssembly.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/MathExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler::gnu {
namespace {

/// The bytes of a number. Its words go from the most significant to the least,
/// as in the PDP-11's long integers and floating-point numbers.
llvm::SmallVector<Byte, 8> bytesOf(uint64_t number, unsigned size) {
  if (size == 1)
    return {static_cast<Byte>(number)};
  llvm::SmallVector<Byte, 8> bytes;
  for (unsigned word = size / 2; word-- != 0;)
    bytes.append({static_cast<Byte>(number >> 16 * word),
                  static_cast<Byte>(number >> (16 * word + 8))});
  return bytes;
}

/// GNU as lets data lie at an odd address.
void generateWord(GnuAssembly &as, const Value &value, StringRef range) {
  if (as.output.location() % 2 == 0)
    return as.emitter.word(value);
  if (!value.isConstant()) {
    as.report.warning(
        Warning::Questionable, range,
        "this address lies at the odd address " + octal(as.output.location()) +
            ", where GNU's linker cannot relocate it and only some processors "
            "can read it as a word; put .even before it and its label");
    return as.emitter.word(value);
  }
  as.emitter.byte({static_cast<Word>(value.offset & 0377)});
  as.emitter.byte({static_cast<Word>(value.offset >> 8)});
}

void generateWords(GnuAssembly &as, uint64_t number, unsigned count) {
  while (count-- != 0)
    generateWord(as, {static_cast<Word>(number >> 16 * count)}, {});
}

void generateLong(GnuAssembly &as, const Term &term, unsigned size,
                  StringRef range) {
  if (size == 4 && term.value.isConstant())
    as.narrow(term, size, range);
  if (term.value.isConstant() && !term.isForward)
    return generateWords(as, term.number, size / 2);
  as.report.warning(
      Warning::Questionable, range,
      "GNU as stores an address, or a value that is defined further on, with "
      "its low word first, unlike a constant; write each word with .word");
  generateWord(as,
               term.value.isConstant() ? Value{term.value.offset} : term.value,
               range);
  for (unsigned word = 1; word < size / 2; ++word)
    generateWords(as, term.number >> 16 * word, 1);
}

void forEachItem(GnuAssembly &as, llvm::function_ref<void()> read) {
  if (!as.cursor.atEnd())
    do
      read();
    while (as.cursor.consume(','));
}

void integers(GnuAssembly &as, int size) {
  forEachItem(as, [&] {
    const char *start = as.cursor.position();
    bool isMissing = as.cursor.atEnd() || as.cursor.peek() == ',';
    if (isMissing)
      as.report.warning(Warning::IgnoredText, {start - 1, 1},
                        "a value is missing from the list, and is taken as 0");
    Term term = isMissing ? Term() : as.readTerm();
    StringRef range = as.cursor.since(start);
    if (size == 1)
      as.emitter.byte(as.narrow(term, 1, range), range);
    else if (size == 2)
      generateWord(as, as.narrow(term, 2, range), range);
    else
      generateLong(as, term, size, range);
  });
}

void floats(GnuAssembly &as, int words) {
  forEachItem(as, [&] {
    generateWords(as, as.readFloat(words) >> (64 - 16 * words), words);
  });
}

void leb128(GnuAssembly &as, int isSigned) {
  forEachItem(as, [&] {
    int64_t number = as.readConstant();
    std::array<Byte, 10> bytes{};
    unsigned size = isSigned != 0 ? llvm::encodeSLEB128(number, bytes.data())
                                  : llvm::encodeULEB128(number, bytes.data());
    as.fill(size, bytes);
  });
}

/// `width` is 0 for text without a terminator, and else a character's bytes.
void strings(GnuAssembly &as, int width) {
  auto generate = [&](Byte code) {
    as.emitter.byte({code});
    if (width == 2)
      as.emitter.byte({});
  };
  forEachItem(as, [&] {
    do {
      if (as.cursor.consume('<')) {
        uint64_t code = 0;
        if (as.cursor.word().getAsInteger(0, code))
          as.expected("a number");
        generate(static_cast<Byte>(code));
        as.expect('>');
        continue;
      }
      for (char c : as.readString())
        generate(c);
    } while (as.cursor.peek() == '"' || as.cursor.peek() == '<');
    if (width != 0)
      generate(0);
  });
}

/// The next of a list's constants, any of which can be left out.
int64_t readOptional(GnuAssembly &as, int64_t usual) {
  if (!as.cursor.consume(',') || as.cursor.peek() == ',' || as.cursor.atEnd())
    return usual;
  return as.readConstant();
}

void repeatValue(GnuAssembly &as, int64_t count, unsigned size,
                 uint64_t value) {
  as.fill(std::clamp<int64_t>(count, -1, INT32_MAX) * size,
          bytesOf(value, size));
}

void space(GnuAssembly &as, int size) {
  int64_t count = as.readConstant();
  repeatValue(as, count, size, readOptional(as, 0));
}

/// Of a value of eight bytes, GNU as stores four, and then zeros.
void fillWith(GnuAssembly &as, int /*variant*/) {
  int64_t count = as.readConstant();
  int64_t size = readOptional(as, 1);
  uint64_t value = readOptional(as, 0);
  if (size == 1 || size == 2 || size == 4 || size == 8)
    repeatValue(as, count, size, size == 8 ? value << 32 : value);
  else if (size != 0)
    as.report.error(Flag::Addressing, as.reader.operation.spelling,
                    "the size of each value must be 1, 2, 4 or 8");
}

void org(GnuAssembly &as, int /*variant*/) {
  const char *start = as.cursor.position();
  Term target = as.readTerm();
  StringRef range = as.cursor.since(start);
  as.setLocation(target, static_cast<Byte>(readOptional(as, 0)), range);
}

/// Added to the size of the filler, for a boundary that is given as a power.
constexpr int asPower = 0100;

void align(GnuAssembly &as, int variant) {
  const char *start = as.cursor.position();
  uint64_t boundary = as.cursor.atEnd() ? 0 : as.readConstant();
  if ((variant & asPower) != 0)
    boundary = boundary < 32 ? uint64_t{1} << boundary : UINT64_MAX;
  boundary = std::max<uint64_t>(boundary, 1);
  if (!llvm::isPowerOf2_64(boundary) || boundary > addressSpaceSize / 2) {
    as.report.error(Flag::Addressing, as.cursor.since(start),
                    "the boundary must be a power of two, up to 32768; .align "
                    "and .p2align take the exponent, and .balign the bytes");
    boundary = 1;
  }
  auto pattern = bytesOf(readOptional(as, 0), variant & ~asPower);
  uint64_t most = readOptional(as, 0);
  uint64_t gap =
      llvm::alignTo(as.output.location(), boundary) - as.output.location();
  uint32_t &largest = as.state.alignments[as.output.currentSection()];
  largest = std::max<uint32_t>(largest, boundary);
  if (most != 0 && gap > most)
    return;
  as.fill(static_cast<int64_t>(gap % pattern.size()));
  as.fill(static_cast<int64_t>(gap - gap % pattern.size()), pattern);
}

void even(GnuAssembly &as, int /*variant*/) {
  as.fill(as.output.location() % 2);
}

void incbin(GnuAssembly &as, int /*variant*/) {
  const char *start = as.cursor.position();
  std::string name = as.readString();
  StringRef range = as.cursor.since(start);
  uint64_t skip = readOptional(as, 0);
  uint64_t count = readOptional(as, 0);
  std::optional<std::string> path = as.findFile(name, range, {});
  std::optional<StringRef> bytes =
      path ? as.search.read(*path, as.report.locate(range)) : std::nullopt;
  if (!bytes)
    return;
  if (skip > bytes->size() || count > bytes->size() - skip) {
    as.report.error(Flag::Addressing, range,
                    "the file has only " + plural(bytes->size(), "byte"));
    return;
  }
  StringRef part = bytes->substr(skip, count != 0 ? count : StringRef::npos);
  as.fill(static_cast<int64_t>(part.size()), llvm::arrayRefFromStringRef(part));
}

void nop(GnuAssembly &as, int /*variant*/) {
  as.assembleInstruction(*as.operations["nop"].instruction);
}

/// What follows a backslash in a string.
char takeEscape(StringRef &text) {
  unsigned code = 0;
  if (text.consume_front_insensitive("x")) {
    for (; !text.empty() && llvm::isHexDigit(text.front());
         text = text.drop_front())
      code = code * 16 + llvm::hexDigitValue(text.front());
    return static_cast<char>(code);
  }
  StringRef digits = text.take_front(3).take_while(llvm::isDigit);
  for (char digit : digits)
    code = code * 8 + (digit - '0');
  char result =
      digits.empty() ? unescape(text.front()) : static_cast<char>(code);
  text = text.drop_front(std::max<size_t>(digits.size(), 1));
  return result;
}

constexpr auto data = GnuDirective::Kind::Data;

// clang-format off
constexpr auto dataTable = std::to_array<GnuDirective>({
    {".byte", integers, 1, data, "value, ...", "Stores bytes."},
    {".dc.b", integers, 1, data, "value, ...", "Stores bytes."},
    {".word", integers, 2, data, "value, ...", "Stores words."},
    {".short", integers, 2, data, "value, ...", "Stores words."},
    {".hword", integers, 2, data, "value, ...", "Stores words."},
    {".2byte", integers, 2, data, "value, ...", "Stores words."},
    {".dc", integers, 2, data, "value, ...", "Stores words."},
    {".dc.w", integers, 2, data, "value, ...", "Stores words."},
    {".long", integers, 4, data, "value, ...", "Stores 32-bit values, high word first."},
    {".int", integers, 4, data, "value, ...", "Stores 32-bit values, high word first."},
    {".4byte", integers, 4, data, "value, ...", "Stores 32-bit values, high word first."},
    {".dc.l", integers, 4, data, "value, ...", "Stores 32-bit values, high word first."},
    {".quad", integers, 8, data, "value, ...", "Stores 64-bit values, high word first."},
    {".8byte", integers, 8, data, "value, ...", "Stores 64-bit values, high word first."},
    {".float", floats, 2, data, "number, ...", "Stores floating-point numbers of two words."},
    {".single", floats, 2, data, "number, ...", "Stores floating-point numbers of two words."},
    {".dc.s", floats, 2, data, "number, ...", "Stores floating-point numbers of two words."},
    {".double", floats, 4, data, "number, ...", "Stores floating-point numbers of four words."},
    {".dc.d", floats, 4, data, "number, ...", "Stores floating-point numbers of four words."},
    {".uleb128", leb128, 0, data, "value, ...", "Stores unsigned values, seven bits to a byte."},
    {".sleb128", leb128, 1, data, "value, ...", "Stores signed values, seven bits to a byte."},
    {".ascii", strings, 0, data, "\"text\", ...", "Stores text."},
    {".asciz", strings, 1, data, "\"text\", ...", "Stores text, with a zero byte after each string."},
    {".string", strings, 1, data, "\"text\", ...", "Stores text, with a zero byte after each string."},
    {".string8", strings, 1, data, "\"text\", ...", "Stores text, with a zero byte after each string."},
    {".string16", strings, 2, data, "\"text\", ...", "Stores text a character to a word, with a zero after each string."},
    {".space", space, 1, data, "count[, value]", "Stores that many bytes, zeros by default."},
    {".skip", space, 1, data, "count[, value]", "Stores that many bytes, zeros by default."},
    {".zero", space, 1, data, "count", "Stores that many zero bytes."},
    {".ds.b", space, 1, data, "count[, value]", "Stores that many bytes, zeros by default."},
    {".dcb.b", space, 1, data, "count[, value]", "Stores that many bytes, zeros by default."},
    {".ds", space, 2, data, "count[, value]", "Stores that many words, zeros by default."},
    {".ds.w", space, 2, data, "count[, value]", "Stores that many words, zeros by default."},
    {".dcb", space, 2, data, "count[, value]", "Stores that many words, zeros by default."},
    {".dcb.w", space, 2, data, "count[, value]", "Stores that many words, zeros by default."},
    {".ds.l", space, 4, data, "count[, value]", "Stores that many 32-bit values, zeros by default."},
    {".dcb.l", space, 4, data, "count[, value]", "Stores that many 32-bit values, zeros by default."},
    {".fill", fillWith, 0, data, "count[, size[, value]]", "Stores copies of a value of that many bytes."},
    {".org", org, 0, data, "offset[, value]", "Fills the section up to an offset from its start."},
    {".even", even, 0, data, "", "Adds a zero byte if the location is odd."},
    {".align", align, asPower + 1, data, "power[, value[, most]]", "Fills with bytes up to a multiple of that power of two."},
    {".p2align", align, asPower + 1, data, "power[, value[, most]]", "Fills with bytes up to a multiple of that power of two."},
    {".p2alignw", align, asPower + 2, data, "power[, value[, most]]", "Fills with words up to a multiple of that power of two."},
    {".p2alignl", align, asPower + 4, data, "power[, value[, most]]", "Fills with 32-bit values up to a multiple of that power of two."},
    {".balign", align, 1, data, "bytes[, value[, most]]", "Fills with bytes up to a multiple of that many."},
    {".balignw", align, 2, data, "bytes[, value[, most]]", "Fills with words up to a multiple of that many bytes."},
    {".balignl", align, 4, data, "bytes[, value[, most]]", "Fills with 32-bit values up to a multiple of that many bytes."},
    {".incbin", incbin, 0, data, "\"file\"[, skip[, count]]", "Stores the bytes of a file."},
    {".nop", nop, 0, GnuDirective::Kind::Plain, "", "Generates a NOP."},
});
// clang-format on

} // namespace

llvm::ArrayRef<GnuDirective> dataDirectives() { return dataTable; }

std::string GnuAssembly::readString() {
  std::optional<StringRef> text = cursor.string();
  if (!text)
    expected("a string in double quotes");
  std::string bytes;
  while (text && !text->empty())
    bytes += text->consume_front("\\")
                 ? takeEscape(*text)
                 : static_cast<char>(targetText.takeCode(*text));
  return bytes;
}

void GnuAssembly::fill(int64_t count, llvm::ArrayRef<Byte> pattern) {
  listing.showLocation(output.location());
  if (count < 0)
    report.warning(Warning::IgnoredDirective, reader.operation.spelling,
                   "the count is negative, so nothing is stored");
  if (count >= int64_t{addressSpaceSize} - output.location()) {
    report.error(Flag::Addressing, {},
                 "the section would outgrow the 64 KiB address space here");
    return;
  }
  for (int64_t at = 0; at < count; ++at)
    output.byte(pattern[at % pattern.size()]);
}

void GnuAssembly::setLocation(const Term &target, Byte filler,
                              StringRef range) {
  needsSettling |= target.isUnsettled();
  if (!target.value.isConstant() && !target.value.sharesBase(output.here()))
    report.error(Flag::Addressing, range,
                 range +
                     " is neither a constant nor an address in this section");
  else if (output.currentSection() == absoluteSection)
    output.setLocation(target.value.offset);
  else if (target.number < output.location())
    report.error(Flag::Addressing, range,
                 "the location counter is at " + octal(output.location()) +
                     ", and GNU as cannot move it back");
  else
    fill(target.number - output.location(), filler);
}

} // namespace fanfold::assembler::gnu

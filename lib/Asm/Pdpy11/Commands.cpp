// The directives, which pdpy11 calls metacommands. All space that they reserve
// is filled with zeros.

#include "Pdpy11/Pdpy11Assembly.h"

#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler::pdpy11 {
namespace {

/// Reads a count or an address that decides where later code lies.
std::optional<int64_t> readLayout(Pdpy11Assembly &as, int64_t lowest,
                                  int64_t highest = addressSpaceSize - 1) {
  const char *start = as.cursor->position();
  Number number = readExpression(as);
  if (!as.isLive())
    return std::nullopt;
  as.needsSettling |= number.isEarly;
  if (!number.isKnown)
    return std::nullopt;
  if (number.value >= lowest && number.value <= highest)
    return number.value;
  as.report.error(Flag::Truncation, as.cursor->since(start),
                  "the value is " + Twine(number.value) +
                      "., but must be from " + Twine(lowest) + ". to " +
                      Twine(highest) + ".");
  return std::nullopt;
}

void generateZeros(Pdpy11Assembly &as, size_t count) {
  if (!as.isLive())
    return;
  as.listing.showLocation(as.output.location());
  as.emitter.withLineEntry(false, [&] {
    for (; count != 0; --count)
      as.output.byte(0);
  });
}

template <unsigned Bits> void generateValue(Pdpy11Assembly &as, Value value) {
  if (!as.isLive())
    return;
  if (Bits == 8)
    return as.emitter.byte(value);
  as.emitter.requireEvenLocation();
  if (Bits == 32)
    as.emitter.word({value.high});
  as.emitter.word(value);
}

template <unsigned Bits> void generateList(Pdpy11Assembly &as) {
  as.emitter.withLineEntry(false, [&] {
    do
      generateValue<Bits>(as, readValue(as, Bits));
    while (as.cursor->consume(','));
  });
}

template <unsigned Bits> void assembleData(Pdpy11Assembly &as) {
  if (as.cursor->hasOperand())
    return generateList<Bits>(as);
  as.emitter.withLineEntry(false, [&] { generateValue<Bits>(as, {}); });
}

/// Reads text between quotes or slashes, which can go over several lines.
void readQuoted(Pdpy11Assembly &as,
                llvm::function_ref<void(StringRef &)> takeCharacter) {
  Cursor &cursor = *as.cursor;
  char quote = cursor.peek();
  StringRef text = cursor.restOfFile().drop_front();
  cursor.reach(cursor.position());
  Place start = as.input.line().place;
  while (!text.empty() && text.front() != quote && !as.report.isAbandoned()) {
    cursor.reach(text.begin());
    if (!text.consume_front("\\\n"))
      takeCharacter(text);
  }
  if (text.empty())
    as.report.errorAt(start, StringRef(&quote, 1),
                      "no second " + Twine(quote) + " closes this string");
  cursor.takeUpTo(text.begin() + (text.empty() ? 0 : 1));
}

/// Reads the pieces of a string: quoted text, and values in angle brackets.
void readString(Pdpy11Assembly &as,
                llvm::function_ref<void(StringRef &)> takeCharacter,
                llvm::function_ref<void(Word, StringRef)> onValue) {
  Cursor &cursor = *as.cursor;
  auto atPiece = [&] { return StringRef("\"'/<").contains(cursor.peek()); };
  if (!atPiece())
    as.expected("a string between \", ' or /");
  while (atPiece()) {
    const char *start = cursor.position();
    if (*start != '<') {
      readQuoted(as, takeCharacter);
      continue;
    }
    Number number = readBracketed(as);
    StringRef range = cursor.since(start);
    onValue(checkedValue(as, number, 8, range).offset, range);
  }
}

/// Reads a string that is for the assembler, and so is not converted.
std::string readText(Pdpy11Assembly &as) {
  std::string result;
  readString(
      as,
      [&](StringRef &text) {
        if (text.front() == '\\') {
          result += static_cast<char>(takeCode(as, text));
        } else {
          result += text.front();
          text = text.drop_front();
        }
      },
      [&](Word code, StringRef) { result += static_cast<char>(code); });
  return result;
}

template <bool EndsWithZero> void assembleAscii(Pdpy11Assembly &as) {
  as.emitter.withLineEntry(false, [&] {
    readString(
        as,
        [&](StringRef &text) { generateValue<8>(as, {takeCode(as, text)}); },
        [&](Word code, StringRef) { generateValue<8>(as, {code}); });
    if (EndsWithZero)
      generateValue<8>(as, {});
  });
}

void assembleRadix50(Pdpy11Assembly &as) {
  constexpr Word codeCount = 050;
  std::vector<Word> codes;
  auto add = [&](Word code, StringRef range) {
    if (code >= codeCount)
      as.report.error(Flag::Questionable, range,
                      "Radix-50 has only letters, digits, '$', '.', '%' and "
                      "the space, with codes up to 47");
    codes.push_back(code);
  };
  readString(
      as,
      [&](StringRef &text) {
        add(radix50Code(text.front()).value_or(codeCount), text.take_front());
        text = text.drop_front();
      },
      add);
  codes.resize(llvm::alignTo(codes.size(), 3));
  as.emitter.withLineEntry(false, [&] {
    for (size_t at = 0; at < codes.size(); at += 3)
      generateValue<16>(as, {packRadix50Codes({&codes[at], 3})});
  });
}

template <unsigned Size> void reserveBlock(Pdpy11Assembly &as) {
  generateZeros(as, Size * readLayout(as, 0).value_or(0));
}

void align(Pdpy11Assembly &as) {
  int64_t unit = readLayout(as, 1).value_or(1);
  generateZeros(as, (unit - as.dot % unit) % unit);
}

template <Word Parity> void alignTo(Pdpy11Assembly &as) {
  if (as.dot % 2 != Parity)
    generateZeros(as, 1);
}

void link(Pdpy11Assembly &as) {
  std::optional<int64_t> base = readLayout(as, 1 - int64_t{addressSpaceSize});
  if (!as.isLive())
    return;
  if (as.unit.hasBase)
    as.report.error(Flag::Multiple, as.reader.operation.spelling,
                    "the link address is set already; to leave a gap up to an "
                    "address, write . = ADDRESS");
  else if (base)
    as.link(static_cast<Word>(*base));
  as.unit.hasBase = true;
}

void repeat(Pdpy11Assembly &as) {
  Cursor &cursor = *as.cursor;
  int64_t count = readLayout(as, 0, INT32_MAX).value_or(0);
  if (!cursor.consume('{'))
    return as.expected("'{' and the statements to repeat");
  if (!as.nest(as.blockDepth, "repeat blocks"))
    return;
  Place start = as.input.line().place;
  Cursor::Bookmark body = cursor.bookmark();
  llvm::SaveAndRestore saved(as.isSkipping);
  bool isOuterSkipping = as.isSkipping;
  for (int64_t turn = 1;; ++turn) {
    as.isSkipping = isOuterSkipping || count == 0;
    as.assembleStatements();
    if (!cursor.consume('}')) {
      if (!as.report.isAbandoned())
        as.report.errorAt(start, "{", "no '}' closes this block");
      break;
    }
    if (turn >= count)
      break;
    cursor.rewind(body);
  }
  --as.blockDepth;
}

/// Inside a repeat block, this ends only the turn.
void leave(Pdpy11Assembly &as) {
  if (as.blockDepth != as.unit.blockDepth) {
    as.isSkipping = true;
    return;
  }
  as.cursor->stop();
  as.input.skipRestOfFile();
}

/// pdpy11 ignores the operand, and a BK starts a program at its first byte. A
/// label is still where the writer meant it to start.
void end(Pdpy11Assembly &as) {
  if (StringRef name = as.cursor->word();
      as.cursor->hasOperand() && !name.empty() && as.unit.number == 0) {
    as.cursor->takeUpTo(name.end());
    if (!isDigit(name.front()) && as.scopes.find(name))
      as.output.module.end.offset =
          static_cast<Word>(as.scopes.valueOf(name, Use::Read).value);
  }
  leave(as);
}

void once(Pdpy11Assembly &as) {
  if (as.visits.lookup(as.currentPath) > 1)
    leave(as);
}

std::optional<std::string> readPath(Pdpy11Assembly &as) {
  const char *start = as.cursor->position();
  std::string name = readText(as);
  StringRef range = as.cursor->since(start);
  if (!as.isLive() || range.size() < 2 || name.empty())
    return std::nullopt;
  // An editor links the name to the file only if it is part of the line.
  StringRef written = range.drop_front().drop_back();
  return as.findFile(written == name ? written : StringRef(name), range, {});
}

void include(Pdpy11Assembly &as) {
  if (std::optional<std::string> path = readPath(as))
    as.assembleIncluded(*path);
}

void insertFile(Pdpy11Assembly &as) {
  std::optional<std::string> path = readPath(as);
  std::optional<StringRef> bytes =
      path ? as.search.read(*path, as.report.locate({})) : std::nullopt;
  as.emitter.withLineEntry(false, [&] {
    for (Byte byte :
         bytes.value_or("").take_front(addressSpaceSize + 1).bytes())
      as.emitter.byte({byte});
  });
}

void exportNames(Pdpy11Assembly &as) {
  do {
    StringRef name = as.cursor->word();
    if (name.empty() || isDigit(name.front()))
      return as.expected("a name, or 'all'");
    as.cursor->takeUpTo(name.end());
    if (as.isLive() && name.equals_insensitive("all"))
      as.scopes.exportAll();
    else if (as.isLive())
      as.scopes.exportName(name);
  } while (as.cursor->consume(','));
}

/// Reads what is left of the statement's line, up to a comment.
StringRef readRest(Pdpy11Assembly &as) {
  if (!as.cursor->hasOperand())
    return "";
  StringRef text = as.cursor->restOfLine().take_until(
      [&](char c) { return c == ';' || (c == '}' && as.blockDepth != 0); });
  as.cursor->takeUpTo(text.end());
  return text.rtrim();
}

void raiseError(Pdpy11Assembly &as) {
  StringRef keyword = as.reader.operation.spelling;
  StringRef text = readRest(as);
  if (as.isLive())
    as.report.error(Flag::Phase, keyword, text.empty() ? keyword : text);
}

void setTitle(Pdpy11Assembly &as) {
  StringRef text = readRest(as);
  if (StringRef name = text.take_while(isNameCharacter); !name.empty())
    as.output.setTitle(name, text);
}

void ignoreRest(Pdpy11Assembly &as) { readRest(as); }

/// A source never writes a file, so this only says how to get one.
void suggestOutput(Pdpy11Assembly &as, StringRef options) {
  StringRef keyword = as.reader.operation.spelling;
  if (as.isLive())
    as.report.warning(Warning::IgnoredDirective, keyword,
                      keyword +
                          " writes no file here; to get one, give "
                          "fanfold build " +
                          options);
  for (bool more = as.cursor->hasOperand(); more;
       more = as.cursor->consume(','))
    readText(as);
}

void makeRaw(Pdpy11Assembly &as) { suggestOutput(as, "--format raw -o FILE"); }
void makeBin(Pdpy11Assembly &as) {
  suggestOutput(as, "--format bk -o FILE.bin");
}
void makeWav(Pdpy11Assembly &as) { suggestOutput(as, "-o FILE.wav"); }

constexpr auto table = std::to_array<Command>({
    {".align", "SIZE", "Generates zeros up to a multiple of SIZE.", align},
    {".ascii", "\"TEXT\"<BYTE>...", "Generates a byte for each character.",
     assembleAscii<false>},
    {".asciz", "\"TEXT\"<BYTE>...",
     "Generates a byte for each character, and then a zero.",
     assembleAscii<true>},
    {".blkb", "COUNT", "Generates bytes of zero.", reserveBlock<1>},
    {".blkw", "COUNT", "Generates words of zero.", reserveBlock<2>},
    {".byte", "VALUE,...", "Generates bytes.", assembleData<8>},
    {".db", "VALUE,...", "Generates bytes.", assembleData<8>},
    {".dw", "VALUE,...", "Generates words.", assembleData<16>},
    {".dword", "VALUE,...", "Generates pairs of words, the high one first.",
     assembleData<32>},
    {".end", "[START]", "Ends the file.", end},
    {".error", "TEXT", "Reports an error.", raiseError},
    {".even", "", "Moves on to an even address.", alignTo<0>},
    {".extern", "NAME,... | all", "Lets other files use names of this one.",
     exportNames},
    {".ident", "\"VERSION\"", "Has no effect.",
     [](Pdpy11Assembly &as) { readText(as); }},
    {".include", "\"FILE\"", "Assembles another file here, with its own names.",
     include},
    {".link", "ADDRESS", "Sets the address of the first byte.", link},
    {".list", "[VALUE]", "Has no effect.", ignoreRest},
    {".nlist", "[VALUE]", "Has no effect.", ignoreRest},
    {".odd", "", "Moves on to an odd address.", alignTo<1>},
    {".once", "", "Ends the file if it has been included before.", once},
    {".page", "", "Starts a page of the listing.",
     [](Pdpy11Assembly &as) { as.listing.startPage(); }},
    {".rad50", "\"TEXT\"",
     "Generates Radix-50 text, three characters to a word.", assembleRadix50},
    {".repeat", "COUNT { STATEMENTS }", "Repeats the statements.", repeat},
    {".sbttl", "TEXT", "Gives the listing a subtitle and a line of contents.",
     [](Pdpy11Assembly &as) { as.listing.setSubtitle(readRest(as)); }},
    {".title", "NAME", "Names the module.", setTitle},
    {".word", "VALUE,...", "Generates words.", assembleData<16>},
    {"insert_file", "\"FILE\"", "Generates the bytes of a file.", insertFile},
    {"make_bin", "[\"FILE\"]", "Suggests the option for a BK file.", makeBin},
    {"make_bk0010_rom", "[\"FILE\"]", "Suggests the option for a BK file.",
     makeBin},
    {"make_raw", "[\"FILE\"]", "Suggests the option for raw memory.", makeRaw},
    {"make_turbo_wav", "[\"FILE\"[,\"NAME\"]]",
     "Suggests the option for a cassette recording.", makeWav},
    {"make_wav", "[\"FILE\"[,\"NAME\"]]",
     "Suggests the option for a cassette recording.", makeWav},
    {"pop", "DESTINATION", "Is MOV (SP)+,DESTINATION.", assemblePop},
    {"push", "SOURCE", "Is MOV SOURCE,-(SP).", assemblePush},
});

} // namespace

llvm::ArrayRef<Command> commands() { return table; }

void assembleWordList(Pdpy11Assembly &as) { generateList<16>(as); }

/// The first one is a .link, and a later one leaves a gap.
void assembleOrigin(Pdpy11Assembly &as) {
  const char *start = as.cursor->position();
  // pdpy11 refuses a base that depends on the dot. It is meant as a gap.
  if (!as.unit.hasBase && as.cursor->word() != ".") {
    if (as.isLive() && as.output.location() != as.unit.start)
      as.report.warning(Warning::Questionable, as.cursor->word(),
                        "this is the first origin, so it moves the code before "
                        "it too; to leave a gap, put .link at the start");
    return link(as);
  }
  int64_t address = readLayout(as, 0, addressSpaceSize).value_or(as.dot);
  if (address < as.dot)
    as.report.error(Flag::Addressing, as.cursor->since(start),
                    "the dot cannot go back from " + octal(as.dot) + " to " +
                        octal(static_cast<Word>(address)));
  else
    generateZeros(as, address - as.dot);
}

} // namespace fanfold::assembler::pdpy11

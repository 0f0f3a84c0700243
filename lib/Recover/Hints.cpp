// Reads the user's hints, and the names in a load map.
#include "fanfold/Recover/Hints.h"

#include "Analysis/Conventions.h"
#include "fanfold/Support/Radix50.h"
#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using llvm::StringRef;

namespace fanfold {
namespace {

constexpr std::size_t longestComment = 100;

bool isSymbol(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name, isNameCharacter);
}

/// Reads one line of a hints file. Each method reports what it cannot read.
class HintReader {
public:
  HintReader(Location line, Diagnostics &diags)
      : line(std::move(line)), rest(this->line.text), diags(diags) {}

  std::optional<Hint> read();

private:
  StringRef next();
  bool fail(const llvm::Twine &message);
  bool readAddress(StringRef text, Word &address);
  bool readPlace(Hint &hint, bool allowsRange);
  bool readDetails(Hint &hint);
  bool readPointerDetails(Hint &hint);

  Location line;
  StringRef rest;
  Diagnostics &diags;
};

/// Returns the next word, and makes it the place of any error.
StringRef HintReader::next() {
  rest = rest.ltrim();
  const StringRef word = rest.take_until(
      [](char c) { return llvm::isSpace(c) || c == ';' || c == '#'; });
  line.column = word.data() - line.text.data() + 1;
  line.length = word.size();
  rest = rest.drop_front(word.size());
  return word;
}

bool HintReader::fail(const llvm::Twine &message) {
  diags.error(line, message);
  return false;
}

bool HintReader::readAddress(StringRef text, Word &address) {
  const std::optional<std::uint32_t> value = parseOctal(text);
  if (!value || *value >= addressSpaceSize)
    return fail("expected an octal address from 0 to 177777");
  address = *value;
  return true;
}

bool HintReader::readPlace(Hint &hint, bool allowsRange) {
  StringRef text = next();
  hint.at = line;
  if (const auto [segment, address] = text.split(':'); text.contains(':')) {
    if (segment.getAsInteger(10, hint.segment))
      return fail("expected the number of an overlay or a part before ':'");
    text = address;
  }
  const auto [first, last] = text.split('-');
  Word end = 0;
  if (!readAddress(first, hint.range.address) ||
      !readAddress(text.contains('-') ? last : first, end))
    return false;
  if (text.contains('-') && !allowsRange)
    return fail("this hint takes one address, not a range");
  if (end < hint.range.address)
    return fail("the range ends before it begins");
  hint.range.size = end - hint.range.address + 1;
  return true;
}

bool HintReader::readPointerDetails(Hint &hint) {
  for (StringRef word = next(); !word.empty(); word = next()) {
    if (word.equals_insensitive("negated"))
      hint.isNegated = true;
    else if (!word.equals_insensitive("to") && !word.equals_insensitive("from"))
      return fail("expected 'to ADDRESS', 'from ADDRESS' or 'negated'");
    else if (!readAddress(
                 next(),
                 (word.size() == 2 ? hint.value : hint.origin).emplace()))
      return false;
  }
  return !hint.isNegated || !hint.origin ||
         fail("a distance cannot also be negated");
}

bool HintReader::readDetails(Hint &hint) {
  if (hint.kind == Hint::Kind::Pointer)
    return readPointerDetails(hint);
  if (hint.kind == Hint::Kind::Comment) {
    hint.text = std::exchange(rest, rest.take_back(0)).trim();
    if (hint.text.size() > longestComment)
      return fail("a comment has at most " + llvm::Twine(longestComment) +
                  " characters; give the address a second one");
    // The assembler would take a form feed or a Ctrl-Z for the end of the line.
    std::ranges::replace_if(
        hint.text, [](unsigned char c) { return c < ' ' || c == 0177; }, ' ');
  } else if (hint.kind == Hint::Kind::Name) {
    hint.text = next().upper();
    if (!isSymbol(hint.text) || hint.text.size() > significantLength)
      return fail("expected a name of at most six letters, digits, dots and "
                  "dollar signs, which does not begin with a digit");
  } else if (hint.kind == Hint::Kind::Arguments) {
    const StringRef count = next();
    if (!count.equals_insensitive("text") &&
        (count.getAsInteger(10, hint.value.emplace()) ||
         hint.value > recover::maxArgumentWords))
      return fail("expected 'text', or a number of words from 0 to " +
                  llvm::Twine(recover::maxArgumentWords));
  }
  return next().empty() || fail("expected the end of the line");
}

std::optional<Hint> HintReader::read() {
  // These are in the order of Hint::Kind. Those up to "number" take a range.
  constexpr auto keywords = std::to_array<llvm::StringLiteral>(
      {"code", "data", "text", "rad50", "pointer", "number", "name", "comment",
       "arguments", "base"});
  const std::string keyword = next().lower();
  if (keyword.empty())
    return std::nullopt;
  if (keyword == "version") {
    if (next() != "1")
      fail("this release reads hints of version 1");
    return std::nullopt;
  }
  const auto *found = llvm::find(keywords, keyword);
  if (found == keywords.end()) {
    fail("expected one of " + llvm::join(keywords, ", "));
    return std::nullopt;
  }
  Hint hint{static_cast<Hint::Kind>(found - keywords.begin())};
  if (!readPlace(hint, hint.kind <= Hint::Kind::Number) || !readDetails(hint))
    return std::nullopt;
  return hint;
}

void addSymbol(Hints &hints, StringRef name, Word value, SegmentId segment) {
  if (isSymbol(name))
    hints.push_back({Hint::Kind::Symbol, segment, {value, 1}, name.str()});
}

/// Returns the number that follows a word in a line, as in "segment 2".
std::optional<SegmentId> numberAfter(StringRef line, StringRef word,
                                     unsigned radix) {
  StringRef after = line.split(word).second.ltrim();
  SegmentId number = 0;
  return after.consumeInteger(radix, number) ? std::nullopt
                                             : std::optional(number);
}

Hints readJsonMap(const llvm::json::Object &map) {
  Hints hints;
  if (const llvm::json::Array *globals = map.getArray("symbols"))
    for (const llvm::json::Value &entry : *globals)
      if (const llvm::json::Object *global = entry.getAsObject())
        if (const std::optional<std::int64_t> value =
                global->getInteger("address"))
          addSymbol(hints, global->getString("name").value_or(""), *value,
                    global->getInteger("segment").value_or(rootSegment));
  return hints;
}

} // namespace

Hints readHints(const InputFile &file, Diagnostics &diags) {
  constexpr std::size_t largestFile = std::size_t{1} << 20;
  Hints hints;
  if (file.text.size() > largestFile) {
    diags.error(inFile(file.name), "the file has " +
                                       plural(file.text.size(), "byte") +
                                       ", past the limit of 1 MiB for hints");
    return hints;
  }
  const std::string text = readSourceText(file.text);
  unsigned number = 0;
  for (const StringRef line : llvm::split(text, '\n'))
    if (std::optional<Hint> hint =
            HintReader({file.name.str(), ++number, 0, 0, line.str()}, diags)
                .read())
      hints.push_back(std::move(*hint));
  return hints;
}

/// In Fanfold's text map, a line under "GEST by address" begins with a value
/// and a name. In DEC's, a line has pairs of a name and a value, and a line
/// with a size in words is a section's.
Hints readMapNames(const InputFile &file) {
  const std::string text = readSourceText(file.text);
  if (StringRef(text).ltrim().starts_with("{")) {
    llvm::Expected<llvm::json::Value> json = llvm::json::parse(text);
    if (json && json->getAsObject())
      return readJsonMap(*json->getAsObject());
    llvm::consumeError(json.takeError());
    return {};
  }
  const StringRef gest =
      StringRef(text).split("GEST by address").second.split("\n\n").first;
  Hints hints;
  SegmentId segment = rootSegment;
  for (const StringRef line : llvm::split(gest.empty() ? text : gest, '\n')) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(line, words, " \t\f@");
    Word value = 0;
    const auto isValue = [&](std::size_t i) {
      return words[i].size() == 6 && !words[i].getAsInteger(8, value);
    };
    if (!gest.empty()) {
      if (words.size() > 1 && isValue(0))
        addSymbol(hints, words[1], value,
                  numberAfter(line, "in segment", 10).value_or(rootSegment));
    } else if (line.contains("Overlay region")) {
      segment = numberAfter(line, "Segment", 8).value_or(segment);
    } else if (!line.contains('=') && !line.contains('(')) {
      for (std::size_t i = 0; i + 1 < words.size() && isValue(i + 1); i += 2)
        addSymbol(hints, words[i], value, segment);
    }
  }
  return hints;
}

Hints namesIn(const Image &image) {
  Hints hints;
  // The first name for an address is kept, and a global's is the better one.
  for (const bool isGlobal : {true, false})
    for (const ImageSymbol &symbol : image.symbols)
      if (symbol.isLabel && symbol.global == isGlobal)
        addSymbol(hints, symbol.name, symbol.value,
                  image.hasOverlays() ? symbol.segment : rootSegment);
  return hints;
}

} // namespace fanfold

// Expressions have C's precedence, and are grouped with (), <> or ^/ /. As in
// Python, a quotient is rounded down.

#include "Pdpy11/Pdpy11Assembly.h"

#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/Support/MathExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler::pdpy11 {
namespace {

/// Returns 0 for a character that is no binary operator. '<' and '>' stand for
/// << and >>.
int precedenceOf(char op) {
  switch (op) {
  case '|':
  case '!':
    return 1;
  case '^':
    return 2;
  case '&':
    return 3;
  case '<':
  case '>':
  case '_':
    return 4;
  case '+':
  case '-':
    return 5;
  case '*':
  case '/':
  case '%':
    return 6;
  default:
    return 0;
  }
}

/// Returns nothing if the result needs more than 64 bits.
std::optional<int64_t> shift(int64_t value, int64_t count) {
  if (count <= 0)
    return value >> -std::max<int64_t>(count, -63);
  int64_t result = 0;
  if (value != 0 &&
      (count > 62 || llvm::MulOverflow(value, int64_t{1} << count, result)))
    return std::nullopt;
  return result;
}

std::optional<int64_t> calculate(char op, int64_t left, int64_t right) {
  int64_t result = 0;
  switch (op) {
  case '+':
    return llvm::AddOverflow(left, right, result) ? std::nullopt
                                                  : std::optional(result);
  case '-':
    return llvm::SubOverflow(left, right, result) ? std::nullopt
                                                  : std::optional(result);
  case '*':
    return llvm::MulOverflow(left, right, result) ? std::nullopt
                                                  : std::optional(result);
  case '/':
  case '%': {
    if (left == INT64_MIN)
      return std::nullopt;
    bool isRoundedUp = left % right != 0 && (left < 0) != (right < 0);
    if (op == '/')
      return left / right - (isRoundedUp ? 1 : 0);
    return left % right + (isRoundedUp ? right : 0);
  }
  case '<':
  case '_':
    return shift(left, right);
  case '>':
    return shift(left, -right);
  case '&':
    return left & right;
  case '^':
    return left ^ right;
  default:
    return left | right;
  }
}

unsigned radixOf(char letter, StringRef letters) {
  constexpr std::array radices{0U, 2U, 8U, 16U, 10U};
  return radices[letters.find(toUpper(letter)) + 1];
}

class Evaluator {
public:
  /// `closer` ends the expression, even if it is an operator.
  Evaluator(Pdpy11Assembly &as, char closer)
      : as(as), cursor(*as.cursor), closer(closer) {}

  Number read(int minimum = 1) { return readAfter(readTerm(), minimum); }
  Number readAfter(Number left, int minimum);
  Number readSymbol(StringRef name);
  Number readGroup(char close);

private:
  char nextOperator() const;
  Number apply(char op, const Number &left, const Number &right,
               StringRef range);
  Number readDigits(StringRef word, StringRef digits, unsigned radix);
  Number readWord(StringRef word);
  Number readCharacters(unsigned count);
  Number readRadix50();
  Number readCircumflex();
  Number readCompoundTerm();
  Number readTerm();

  Pdpy11Assembly &as;
  Cursor &cursor;
  char closer;
};

char Evaluator::nextOperator() const {
  const char *at = cursor.position();
  char op = cursor.peek();
  if (op != '<' && op != '>')
    return op == closer || (op == '_' && !cursor.isOnSameLine()) ? 0 : op;
  if (at[1] != op)
    return 0;
  // Two brackets close here if no term follows them.
  char next = Scanner(at + 2, NameSyntax::Long).peek();
  return op == closer && !isNameCharacter(next) &&
                 !StringRef("(<~^'\"").contains(next)
             ? 0
             : op;
}

Number Evaluator::apply(char op, const Number &left, const Number &right,
                        StringRef range) {
  if (!left.isKnown || !right.isKnown)
    return unknownNumber;
  auto fail = [&](Flag flag, StringRef message) {
    as.report.error(flag, range, message);
    return unknownNumber;
  };
  if ((op == '/' || op == '%') && right.value == 0)
    return fail(Flag::Addressing, "this divides by zero");
  if ((op == '<' || op == '>') && right.value < 0)
    return fail(Flag::Addressing,
                "the count of this shift is negative; '_' shifts either way");
  std::optional<int64_t> value = calculate(op, left.value, right.value);
  if (!value)
    return fail(Flag::Truncation,
                "this value needs more than the limit of 64 bits");
  bool isAddress = left.isAddress != right.isAddress &&
                   (op == '+' || (op == '-' && left.isAddress));
  if (isAddress)
    as.positions.noteOffset(
        {static_cast<Word>(left.isAddress ? left.value : right.value)},
        static_cast<Word>(*value));
  return {*value, true, left.isEarly || right.isEarly, isAddress};
}

Number Evaluator::readAfter(Number left, int minimum) {
  for (;;) {
    char op = nextOperator();
    int precedence = precedenceOf(op);
    if (precedence < minimum)
      return left;
    const char *start = cursor.position();
    bool startsLine = !cursor.isOnSameLine();
    cursor.advance(op == '<' || op == '>' ? 2 : 1);
    if (startsLine && op == '-')
      as.report.warning(Warning::Questionable, cursor.since(start),
                        "this subtracts from the value on the line before; if "
                        "it starts a list of words, write .word first");
    Number right = read(precedence + 1);
    left = apply(op, left, right, cursor.since(start));
  }
}

Number Evaluator::readSymbol(StringRef name) {
  cursor.takeUpTo(name.end());
  Number number =
      as.isLive() ? as.scopes.valueOf(name, as.symbolUse) : unknownNumber;
  if (cursor.isOnSameLine())
    cursor.consume(':');
  return number;
}

Number Evaluator::readDigits(StringRef word, StringRef digits, unsigned radix) {
  cursor.takeUpTo(word.end());
  int64_t value = 0;
  if (!digits.getAsInteger(radix, value))
    return {value};
  if (radix == 8 && isDigit(word.front()) && !word.getAsInteger(10, value)) {
    if (as.report.syntaxError(word,
                              word +
                                  " is not an octal number; for decimal, "
                                  "write " +
                                  word + ".",
                              Flag::Number))
      as.report.fix(word, word + ".", "Change to " + word + ".");
  } else {
    as.report.syntaxError(word,
                          word.take_front(40) + " is not a number in radix " +
                              Twine(radix) + " of at most 63 bits",
                          Flag::Number);
  }
  return {};
}

/// A word that starts with a digit is a local label unless it is a number. A
/// colon after it makes it a label in any case.
Number Evaluator::readWord(StringRef word) {
  if (word == ".") {
    cursor.advance();
    as.scopes.hasAddresses = true;
    return {.value = as.dot, .isAddress = true};
  }
  if (registerNamed(word)) {
    cursor.takeUpTo(word.end());
    as.report.syntaxError(word, "the register " + word + " is not a value",
                          Flag::Register);
    return {};
  }
  if (!isDigit(word.front()) || (*word.end() == ':' && closer != ':'))
    return readSymbol(word);
  StringRef rest = word.drop_while(isDigit);
  if (rest.empty() || rest == ".")
    return readDigits(word, word.drop_back(rest.size()), rest.empty() ? 8 : 10);
  if (unsigned radix = word.front() == '0' ? radixOf(word[1], "BOX") : 0;
      radix != 0 && word.size() > 2 &&
      llvm::all_of(word.drop_front(2),
                   [&](char c) { return llvm::hexDigitValue(c) < radix; }))
    return readDigits(word, word.drop_front(2), radix);
  return readSymbol(word);
}

/// 'A or "AB. The closing quote can be left out, if all characters are there.
Number Evaluator::readCharacters(unsigned count) {
  cursor.reach(cursor.position());
  StringRef rest = cursor.restOfLine();
  StringRef quote = rest.take_front();
  rest = rest.drop_front();
  int64_t value = 0;
  for (unsigned index = 0; index < count && !rest.starts_with(quote); ++index) {
    if (rest.empty()) {
      as.report.syntaxError(quote, count == 1
                                       ? "a character must follow this '"
                                       : "two characters must follow this \"");
      break;
    }
    value |= takeCode(as, rest) << 8 * index;
  }
  rest.consume_front(quote);
  cursor.takeUpTo(rest.begin());
  return {value};
}

Number Evaluator::readRadix50() {
  StringRef text = cursor.restOfLine().drop_front(2).take_while(
      [](char c) { return c != ' ' && radix50Code(c); });
  cursor.takeUpTo(text.end());
  if (text.size() > 3)
    as.report.syntaxError(text, "a Radix-50 word holds three characters");
  return {*packRadix50(text.take_front(3))};
}

Number Evaluator::readCircumflex() {
  const char *start = cursor.position();
  char letter = toUpper(start[1]);
  if (letter == 'R')
    return readRadix50();
  if (unsigned radix = radixOf(letter, "BOXD")) {
    StringRef digits = cursor.wordAt(start + 2);
    return readDigits({start, digits.size() + 2}, digits, radix);
  }
  if (letter != 'C' && (!isPunctuation(letter) || letter == ';')) {
    cursor.advance();
    as.expected("B, C, D, O, R, X or a delimiter after '^'");
    return {};
  }
  cursor.advance(2);
  if (letter != 'C')
    return readGroup(letter);
  return apply('^', readTerm(), {-1}, {});
}

Number Evaluator::readGroup(char close) {
  Number number = Evaluator(as, close).read();
  if (!cursor.consume(close))
    as.expected("an operator or '" + Twine(close) + "'");
  return number;
}

/// A term that starts with punctuation, and so may hold another.
Number Evaluator::readCompoundTerm() {
  char first = cursor.peek();
  if (first == '^')
    return readCircumflex();
  if (first == '\'' || first == '"')
    return readCharacters(first == '"' ? 2 : 1);
  if (first == 0 || !StringRef("(<+-~").contains(first)) {
    as.expected("a value");
    return {};
  }
  cursor.advance();
  if (first == '(' || first == '<')
    return readGroup(first == '(' ? ')' : '>');
  Number term = readTerm();
  return first == '~' ? apply('^', term, {-1}, {}) : apply(first, {}, term, {});
}

Number Evaluator::readTerm() {
  if (StringRef word = cursor.word(); !word.empty())
    return readWord(word);
  if (!as.nest(as.bracketDepth, "brackets and unary operators"))
    return {};
  Number number = readCompoundTerm();
  --as.bracketDepth;
  return number;
}

} // namespace

Number readExpression(Pdpy11Assembly &as, bool startsWithLabel) {
  Evaluator evaluator(as, 0);
  if (!startsWithLabel)
    return evaluator.read();
  return evaluator.readAfter(evaluator.readSymbol(as.cursor->word()), 1);
}

Number readBracketed(Pdpy11Assembly &as) {
  as.cursor->advance();
  return Evaluator(as, 0).readGroup('>');
}

Value checkedValue(Pdpy11Assembly &as, const Number &number, unsigned bits,
                   StringRef range) {
  if (!number.isKnown)
    return undefinedValue;
  int64_t limit = int64_t{1} << bits;
  if (number.value >= limit || number.value <= -limit)
    as.report.error(Flag::Truncation, range,
                    "the value " + Twine(number.value) + ". does not fit in " +
                        Twine(bits) + " bits");
  Value value =
      Value::fromWide(static_cast<int32_t>(number.value & (limit - 1)));
  value.isAddress = number.isAddress;
  return value;
}

Value readValue(Pdpy11Assembly &as, unsigned bits) {
  const char *start = as.cursor->position();
  Number number = readExpression(as);
  return checkedValue(as, number, bits, as.cursor->since(start));
}

Byte takeCode(Pdpy11Assembly &as, StringRef &text) {
  if (text.front() != '\\')
    return as.targetText.takeCode(text);
  StringRef escape = text.take_front(2);
  text = text.drop_front(escape.size());
  char letter = toUpper(escape.back());
  if (size_t at = StringRef("NRT\\\"'/").find(letter);
      escape.size() == 2 && at != StringRef::npos)
    return "\n\r\t\\\"'/"[at];
  Byte code = 0;
  if (letter == 'X' && text.size() >= 2 &&
      llvm::tryGetHexFromNibbles(text[0], text[1], code))
    text = text.drop_front(2);
  else
    as.report.syntaxError(escape,
                          "the escapes are \\n, \\r, \\t, \\\\, \\\", "
                          "\\', \\/ and \\x with two hexadecimal digits");
  return code;
}

} // namespace fanfold::assembler::pdpy11

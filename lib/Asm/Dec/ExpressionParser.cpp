// Reading expressions. They are worked from left to right, on sixteen bits,
// with no precedence; only a term can hold another, so only terms recurse.

#include "Dec/ExpressionParser.h"

#include "Expr/FloatLiteral.h"
#include "Limits.h"

#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {
namespace {

using Kind = Value::Kind;
using Op = RldTerm::Op;

std::optional<Op> binaryOperator(char c) {
  switch (c) {
  case '+':
    return Op::Add;
  case '-':
    return Op::Subtract;
  case '*':
    return Op::Multiply;
  case '/':
    return Op::Divide;
  case '&':
    return Op::And;
  case '!':
    return Op::Or;
  default:
    return std::nullopt;
  }
}

} // namespace

void ExpressionParser::reportCHexadecimal(StringRef prefix) {
  if (report.error(Flag::Number, prefix,
                   "MACRO-11 writes hexadecimal as ^X0FF, not 0xFF"))
    report.fix(prefix, "^X0", "Change to ^X0");
}

void ExpressionParser::reportBadDigit(StringRef digits, unsigned base) {
  bool isDecimal = llvm::all_of(digits, isDigit);
  std::string meant = isDecimal ? digits.str() + "." : "^X" + digits.str();
  if (report.error(Flag::Number, digits,
                   digits + " is not a number in radix " + Twine(base) +
                       "; for " + (isDecimal ? "decimal" : "hexadecimal") +
                       ", write " + meant))
    report.fix(digits, meant, "Change to " + meant);
}

Value ExpressionParser::readNumber() {
  const char *start = scanner.position();
  const char *end = start;
  unsigned value = 0;
  while (*end >= '0' && *end <= '7')
    value = value * 8 + (*end++ - '0');
  // Most numbers are octal and short, and need none of the checks.
  if (radix == 8 && !scanner.isNameCharacter(*end) && end - start <= 6 &&
      value < addressSpaceSize) {
    scanner.moveTo(end);
    return {static_cast<Word>(value)};
  }
  while (isDigit(*end))
    ++end;
  if (*end == '$')
    return symbols.localValueOf(scanner.localSymbol());
  while (llvm::isHexDigit(*end))
    ++end;
  StringRef digits(start, end - start);
  unsigned base = *end == '.' ? 10 : radix;
  scanner.moveTo(*end == '.' ? end + 1 : end);

  uint32_t number = 0;
  uint32_t overflow = 0;
  unsigned largestDigit = 0;
  for (char c : digits) {
    unsigned digit = llvm::hexDigitValue(c);
    largestDigit = std::max(largestDigit, digit);
    // DEC misses the carry of adding the last digit, and so takes 65536. to
    // 65539.
    number = number * base;
    overflow |= number >> 16;
    number += digit;
  }
  if (digits == "0" && toUpper(*end) == 'X')
    reportCHexadecimal({start, 2});
  else if (largestDigit >= base)
    reportBadDigit(digits, base);
  else if (reader.rules.wideArithmetic)
    return Value::fromWide(static_cast<int32_t>(number));
  else if (overflow != 0)
    report.error(Flag::Truncation, digits,
                 scanner.since(start) +
                     " does not fit in a word, which holds at most 177777 "
                     "(65535.)");
  return {static_cast<Word>(number)};
}

/// 'A or "AB.
Value ExpressionParser::readCharacters(unsigned count) {
  StringRef quote = reader.here();
  StringRef rest = reader.restOfLine().drop_front();
  Word value = 0;
  for (unsigned index = 0; index < count; ++index) {
    if (rest.empty()) {
      report.error(Flag::Addressing, quote,
                   count == 1 ? "a character must follow this '"
                              : "two characters must follow this \"");
      break;
    }
    value |= targetText.takeCode(rest) << 8 * index;
  }
  scanner.moveTo(rest.begin());
  return {value};
}

/// Blanks count as characters here, and any past the third are passed over.
Value ExpressionParser::readRadix50Term(const char *start) {
  const char *end = start;
  while (radix50Code(*end))
    ++end;
  scanner.moveTo(end);
  return {*packRadix50(StringRef(start, end - start).take_front(3))};
}

Value ExpressionParser::readTermInRadix(unsigned base) {
  llvm::SaveAndRestore saved(radix, base);
  return readTerm();
}

/// ^/X/, with the cursor at the first delimiter.
Value ExpressionParser::readDelimitedTerm() {
  llvm::SaveAndRestore saved(closer, scanner.peek());
  scanner.advance();
  Value value = read();
  if (!scanner.consume(closer))
    reader.expected("an operator or '" + Twine(closer) + "'");
  return value;
}

/// The operators that start with a circumflex.
Value ExpressionParser::readCircumflex() {
  scanner.advance();
  const char *letter = scanner.position();
  if (reader.rules.wideArithmetic && isPunctuation(*letter))
    return readDelimitedTerm();
  if (!StringRef("BCDFORX").contains(toUpper(*letter))) {
    reader.expected("B, C, D, F, O, R or X after '^'");
    return undefinedValue;
  }
  scanner.advance();
  switch (toUpper(*letter)) {
  case 'B':
    return readTermInRadix(2);
  case 'O':
    return readTermInRadix(8);
  case 'D':
    return readTermInRadix(10);
  case 'X':
    return readTermInRadix(16);
  case 'C':
    return operators.applyUnary(Op::Complement, readTerm());
  case 'R':
    return readRadix50Term(letter + 1);
  default:
    if (std::optional<uint64_t> bits = readFloat(1))
      return {static_cast<Word>(*bits >> 48)};
    reader.expected("a decimal number after ^F");
    return undefinedValue;
  }
}

/// Whatever is computed from a register is a register.
void ExpressionParser::checkRegister(const Value &value, StringRef range) {
  if (!value.isAbsolute() && !value.isUndefined())
    report.error(Flag::Register, range,
                 "a register cannot be combined with an address; to index "
                 "by it, write ADDRESS(R)");
  else if (value.offset > programCounter)
    report.error(Flag::Register, range,
                 "there is no register " + octal(value.offset, 1) +
                     "; the last is 7");
}

Value ExpressionParser::readRegisterTerm() {
  const char *start = scanner.position();
  scanner.advance();
  Value value = readTerm();
  requireAbsolute(value, scanner.since(start));
  value.isRegister = true;
  return value;
}

Value ExpressionParser::readBracketed() {
  scanner.advance();
  Value value = read();
  if (!scanner.consume('>'))
    reader.expected("an operator or '>'");
  return value;
}

/// A term that starts with punctuation, and so may hold another.
Value ExpressionParser::readCompoundTerm() {
  switch (scanner.peek()) {
  case '<':
    return readBracketed();
  case '+':
    scanner.advance();
    return readTerm();
  case '-':
    scanner.advance();
    return operators.applyUnary(Op::Negate, readTerm());
  case '^':
    return readCircumflex();
  case '%':
    return readRegisterTerm();
  case '\'':
    return readCharacters(1);
  case '"':
    return readCharacters(2);
  case '(':
    reader.expected("a value (expressions are grouped with < and >)");
    return undefinedValue;
  default:
    reader.expected("a value");
    return undefinedValue;
  }
}

Value ExpressionParser::readTerm() {
  if (isDigit(scanner.peek()))
    return readNumber();
  if (scanner.atName()) {
    Name name;
    scanner.readName(name);
    return symbols.valueOf(name, symbolUse);
  }
  bool isBracket = scanner.peek() == '<';
  size_t &depth = isBracket ? bracketDepth : unaryDepth;
  size_t limit = isBracket ? maxNesting : maxUnaryOperators;
  if (depth == limit) {
    report.abandon(reader.here(),
                   Twine(isBracket ? "brackets" : "unary operators") +
                       " nest deeper than the limit of " + Twine(limit) +
                       "; assign a part to a symbol");
    reader.skipRestOfLine();
    return undefinedValue;
  }
  ++depth;
  Value value = readCompoundTerm();
  --depth;
  return value;
}

/// The cursor is at the '_'. A negative count shifts to the right.
Value ExpressionParser::readShift(const Value &left, const char *start) {
  scanner.advance();
  Value right = readTerm();
  requireAbsolute(left, scanner.since(start));
  requireAbsolute(right, scanner.since(start));
  if (left.isUndefined() || right.isUndefined())
    return undefinedValue;
  int count = std::clamp<int>(static_cast<int16_t>(right.offset), -32, 32);
  uint64_t bits = static_cast<uint32_t>(left.wide());
  return Value::fromWide(
      static_cast<int32_t>(count < 0 ? bits >> -count : bits << count));
}

void ExpressionParser::warnOfTruncation(const Value &value) {
  report.slip(Flag::Truncation, {},
              "the value " + Twine(static_cast<uint32_t>(value.wide())) +
                  ". does not fit in a word, so only its low 16 bits are kept",
              Warning::TruncatedValue);
}

Value ExpressionParser::read() {
  const char *start = scanner.position();
  Value value = readTerm();
  for (char c; (c = scanner.peek()) != closer && c != ',';) {
    if (std::optional<Op> op = binaryOperator(c)) {
      scanner.advance();
      value = operators.combine(*op, value, readTerm());
    } else if (c == '_' && reader.rules.wideArithmetic) {
      value = readShift(value, start);
    } else {
      break;
    }
  }
  if (value.isRegister)
    checkRegister(value, scanner.since(start));
  return value;
}

void ExpressionParser::requireAbsolute(const Value &value, StringRef range) {
  if (value.isAbsolute() || value.isUndefined())
    return;
  bool isExternal = value.kind == Kind::External;
  report.misspelling(Flag::Addressing, range,
                     "a constant is needed here, but " + range +
                         (isExternal
                              ? " is not defined in this module"
                              : " depends on where the linker puts things"),
                     symbols.suggest(isExternal ? range : ""));
}

Word ExpressionParser::readAbsolute() {
  const char *start = scanner.position();
  Value value = read();
  requireAbsolute(value, scanner.since(start));
  return value.offset;
}

std::optional<uint64_t> ExpressionParser::readFloat(unsigned words) {
  const char *start = scanner.position();
  FloatLiteral literal;
  const char *end = literal.read(start);
  if (!end)
    return std::nullopt;
  bool hasExponent = toUpper(*end) == 'E';
  scanner.moveTo(hasExponent ? end + 1 : end);
  if (hasExponent) {
    Value exponent = readTermInRadix(10);
    requireAbsolute(exponent, scanner.since(end + 1));
    literal.exponent += static_cast<int16_t>(exponent.offset);
  }
  std::optional<uint64_t> bits =
      literal.encode(words, reader.enabled.truncateFloats);
  if (!bits)
    report.error(Flag::Number, scanner.since(start),
                 scanner.since(start) +
                     " is outside the floating-point range, which is from "
                     "about 2.94E-39 to 1.70E38");
  return bits.value_or(0);
}

} // namespace fanfold::assembler

// Expressions, by precedence climbing. Constants are worked out here, on 64
// bits; whatever has a base goes to the shared operators as well.

#include "Expr/FloatLiteral.h"
#include "Gnu/GnuAssembly.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler::gnu {
namespace {

struct Infix {
  llvm::StringLiteral spelling;
  int rank;
  /// The arithmetic is unsigned, so that it wraps.
  uint64_t (*calculate)(uint64_t left, uint64_t right);
  /// What the linker can do in its place, if anything.
  std::optional<RldTerm::Op> atLinkTime{};

  bool testsEquality() const {
    return spelling == "==" || spelling == "!=" || spelling == "<>";
  }
};

constexpr int comparisonRank = 3;

/// A comparison that holds gives -1.
template <typename Compare> uint64_t compare(uint64_t left, uint64_t right) {
  return Compare()(static_cast<int64_t>(left), static_cast<int64_t>(right))
             ? ~uint64_t{0}
             : 0;
}

uint64_t remainder(uint64_t left, uint64_t right) {
  auto divisor = static_cast<int64_t>(right);
  return divisor == 0 || divisor == -1 ? 0
                                       : static_cast<int64_t>(left) % divisor;
}

/// An operator comes before any other that it begins with.
constexpr auto infixes = std::to_array<Infix>({
    {"+", 4, [](uint64_t a, uint64_t b) { return a + b; }, RldTerm::Op::Add},
    {"-", 4, [](uint64_t a, uint64_t b) { return a - b; },
     RldTerm::Op::Subtract},
    {"||", 1,
     [](uint64_t a, uint64_t b) -> uint64_t { return a != 0 || b != 0; }},
    {"&&", 2,
     [](uint64_t a, uint64_t b) -> uint64_t { return a != 0 && b != 0; }},
    {"<<", 6, [](uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; }},
    {">>", 6, [](uint64_t a, uint64_t b) { return b < 64 ? a >> b : 0; }},
    {"==", comparisonRank, compare<std::equal_to<>>},
    {"!=", comparisonRank, compare<std::not_equal_to<>>},
    {"<>", comparisonRank, compare<std::not_equal_to<>>},
    {"<=", comparisonRank, compare<std::less_equal<>>},
    {">=", comparisonRank, compare<std::greater_equal<>>},
    {"<", comparisonRank, compare<std::less<>>},
    {">", comparisonRank, compare<std::greater<>>},
    {"|", 5, [](uint64_t a, uint64_t b) { return a | b; }, RldTerm::Op::Or},
    {"&", 5, [](uint64_t a, uint64_t b) { return a & b; }, RldTerm::Op::And},
    {"^", 5, [](uint64_t a, uint64_t b) { return a ^ b; }, RldTerm::Op::Xor},
    {"!", 5, [](uint64_t a, uint64_t b) { return a | ~b; }},
    {"*", 6, [](uint64_t a, uint64_t b) { return a * b; },
     RldTerm::Op::Multiply},
    {"%", 6, remainder},
});

const Infix *findInfix(const Cursor &cursor) {
  const char *at = cursor.position();
  if (cursor.atEnd() || *at == ',' || *at == '(')
    return nullptr;
  for (const Infix &infix : infixes)
    if (infix.spelling[0] == at[0] &&
        (infix.spelling.size() == 1 || infix.spelling[1] == at[1]))
      return &infix;
  return nullptr;
}

class TermReader {
public:
  TermReader(GnuAssembly &as, bool isCondition)
      : as(as), cursor(as.cursor), isCondition(isCondition) {}

  Term read(int lowestRank = 0);

private:
  Term readOperand();
  Term readUnary();
  Term readNumber();
  Term readCharacter();
  Term apply(const Infix &infix, const Term &left, const Term &right,
             StringRef range);
  Term compareWithUndefined(const Infix &infix, const Term &left,
                            const Term &right, StringRef range);
  Term refuseAddress(StringRef range);

  GnuAssembly &as;
  Cursor &cursor;
  /// The value is wanted at once, so a symbol further on counts as undefined.
  bool isCondition;
};

Term TermReader::read(int lowestRank) {
  const char *start = cursor.position();
  Term left = readOperand();
  while (const Infix *infix = findInfix(cursor)) {
    if (infix->rank < lowestRank)
      break;
    cursor.advance(infix->spelling.size());
    Term right = read(infix->rank + 1);
    bool isForward = left.isForward || right.isForward;
    if (isCondition && isForward && infix->testsEquality()) {
      left = compareWithUndefined(*infix, left, right, cursor.since(start));
      continue;
    }
    left = apply(*infix, left, right, cursor.since(start));
    left.isForward = isForward;
  }
  return left;
}

/// To GNU as, a symbol that is not defined yet equals nothing.
Term TermReader::compareWithUndefined(const Infix &infix, const Term &left,
                                      const Term &right, StringRef range) {
  if (left.value.isSameAs(right.value))
    as.report.warning(Warning::Questionable, range,
                      "these count as unequal, because a symbol here is "
                      "defined only further on; define it above");
  return Term::constant(static_cast<int64_t>(infix.calculate(0, 1)));
}

Term TermReader::refuseAddress(StringRef range) {
  as.report.error(
      Flag::Addressing, range,
      range +
          " needs constants, but has an address that only the linker knows");
  return Term::of(undefinedValue);
}

Term TermReader::apply(const Infix &infix, const Term &left, const Term &right,
                       StringRef range) {
  auto number =
      static_cast<int64_t>(infix.calculate(left.number, right.number));
  if (infix.spelling == "%" && right.number == 0 && right.value.isConstant())
    as.report.error(Flag::Addressing, range, range + " divides by zero");
  if ((left.value.isConstant() && right.value.isConstant()) ||
      (infix.rank == comparisonRank && left.value.sharesBase(right.value)))
    return Term::constant(number);
  if (infix.testsEquality() && left.value.isLocated() &&
      right.value.isLocated())
    return Term::constant(static_cast<int64_t>(infix.calculate(0, 1)));
  if (!infix.atLinkTime)
    return left.value.isUndefined() || right.value.isUndefined()
               ? Term::of(undefinedValue)
               : refuseAddress(range);
  Term result{number,
              as.operators.combine(*infix.atLinkTime, left.value, right.value)};
  if (right.value.isConstant() && infix.rank == infixes[0].rank)
    result.unknown = left.unknown;
  else if (left.value.isConstant() && infix.spelling == "+")
    result.unknown = right.unknown;
  return result;
}

Term TermReader::readOperand() {
  char first = cursor.peek();
  if (isDigit(first))
    return readNumber();
  if (first == '\'')
    return readCharacter();
  if (StringRef name = cursor.name(); !name.empty())
    return as.valueOf(name);
  if (!StringRef("([-+~!").contains(first)) {
    as.expected("an expression");
    return Term::of(undefinedValue);
  }
  if (as.nesting == maxNesting) {
    as.report.abandon({}, "the expression nests deeper than the limit of " +
                              Twine(maxNesting));
    cursor.skipStatement();
    return Term::of(undefinedValue);
  }
  ++as.nesting;
  auto leave = llvm::make_scope_exit([&] { --as.nesting; });
  if (first != '(' && first != '[')
    return readUnary();
  cursor.advance();
  Term term = read();
  as.expect(first == '(' ? ')' : ']');
  return term;
}

Term TermReader::readUnary() {
  const char *start = cursor.position();
  cursor.advance();
  Term operand = readOperand();
  if (*start == '+')
    return operand;
  auto bits = static_cast<uint64_t>(operand.number);
  Term result =
      Term::constant(static_cast<int64_t>(*start == '-' ? -bits : ~bits));
  if (*start == '!')
    result = Term::constant(bits == 0 ? 1 : 0);
  if (operand.value.isUndefined())
    result.value = undefinedValue;
  else if (!operand.value.isConstant() && *start == '!')
    result = refuseAddress(cursor.since(start));
  else if (!operand.value.isConstant())
    result.value = as.operators.applyUnary(
        *start == '-' ? RldTerm::Op::Negate : RldTerm::Op::Complement,
        operand.value);
  result.isForward = operand.isForward;
  return result;
}

Term TermReader::readCharacter() {
  StringRef spelling = cursor.character();
  if (spelling.size() == 2 && spelling[0] == '\\' && isDigit(spelling[1]))
    as.report.warning(
        Warning::Questionable, spelling,
        "after a single quote, GNU as takes " + spelling +
            " for the digit, and not for a code; write the number");
  if (spelling.empty() || spelling[0] == '\\')
    return Term::constant(codeOf(spelling));
  StringRef rest = spelling;
  Term term = Term::constant(as.targetText.takeCode(rest));
  if (!rest.empty())
    as.report.error(
        Flag::Illegal, spelling,
        spelling + " takes more than one byte; choose a code with --charset");
  return term;
}

Term TermReader::readNumber() {
  StringRef spelling = cursor.word();
  StringRef stem = spelling.drop_back();
  uint64_t number = 0;
  char last = spelling.back();
  if ((last == 'b' || last == 'f' || last == '$') &&
      !stem.getAsInteger(10, number))
    return as.valueOfNumbered(spelling, number);
  StringRef digits = isDigit(last) ? spelling : spelling.rtrim("lLuU");
  unsigned radix = digits.front() == '0' ? 8 : 10;
  if (digits.consume_front_insensitive("0x"))
    radix = 16;
  else if (digits.consume_front_insensitive("0b"))
    radix = 2;
  if (digits.getAsInteger(radix, number))
    as.report.error(
        Flag::Number, spelling,
        spelling + " is not a number of at most 64 bits; to GNU as, 10 is "
                   "decimal, 012 octal, 0xa hexadecimal and 0b1010 binary");
  return Term::constant(static_cast<int64_t>(number));
}

} // namespace

Term GnuAssembly::readTerm() { return TermReader(*this, false).read(); }

int64_t GnuAssembly::readConstant() {
  const char *start = cursor.position();
  Term term = readTerm();
  needsSettling |= term.isUnsettled();
  if (term.value.isConstant())
    return term.number;
  StringRef range = cursor.since(start);
  report.error(Flag::Addressing, range,
               term.unknown ? term.unknown->name.spelling + " is not defined"
                            : range + " must be a constant");
  return 0;
}

int64_t GnuAssembly::readKnownConstant() {
  const char *start = cursor.position();
  Term term = TermReader(*this, true).read();
  needsSettling |= term.value.isUndefined();
  if (term.value.isConstant() && !term.isForward)
    return term.number;
  StringRef range = cursor.since(start);
  report.error(
      Flag::Addressing, range,
      range + (term.isForward
                   ? " uses a symbol that has no value yet; define it above"
                   : " must be a constant"));
  return 0;
}

Value GnuAssembly::narrow(const Term &term, unsigned bytes, StringRef range) {
  if (!term.value.isConstant())
    return term.value;
  int64_t limit = int64_t{1} << 8 * bytes;
  if (term.number >= limit || term.number <= -limit)
    report.warning(Warning::TruncatedValue, range,
                   "the value " + Twine(term.number) + " does not fit in " +
                       plural(bytes, "byte") + ", and loses its high bits");
  return {static_cast<Word>(term.number & (limit - 1))};
}

uint64_t GnuAssembly::readFloat(unsigned words) {
  constexpr int64_t hugeExponent = 100000;
  const char *start = cursor.position();
  FloatLiteral literal;
  const char *end = literal.read(
      start[0] == '0' && llvm::isAlpha(start[1]) ? start + 2 : start);
  if (!end) {
    expected("a floating-point number");
    return 0;
  }
  if (toUpper(*end) == 'E') {
    bool isNegative = end[1] == '-';
    int64_t exponent = 0;
    for (end += isNegative || end[1] == '+' ? 2 : 1; isDigit(*end); ++end)
      exponent = std::min(exponent * 10 + (*end - '0'), hugeExponent);
    literal.exponent += isNegative ? -exponent : exponent;
  }
  cursor.moveTo(end);
  std::optional<uint64_t> bits = literal.encode(words, false);
  if (!bits)
    report.error(Flag::Number, cursor.since(start),
                 "the number is outside the range of the PDP-11's floating "
                 "point, about 3e-39 to 1.7e38");
  return bits.value_or(0);
}

} // namespace fanfold::assembler::gnu

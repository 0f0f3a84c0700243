// Precedence climbing, which emits the operations as it goes.

#include "fanfold/Debug/Expression.h"

#include "fanfold/Debug/Describe.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Sim/Processor.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fanfold {
namespace {

constexpr unsigned maxNesting = 256;
constexpr Word allOnes = 0177777;

using Operator = Formula::Operator;

struct BinaryOperator {
  llvm::StringLiteral spelling;
  unsigned precedence;
  Operator op;
  /// Of || and &&, whose right operand is skipped if the left decides.
  std::optional<Formula::Kind> skip = {};
};

/// An operator comes before any that is the start of it.
constexpr std::array operators = std::to_array<BinaryOperator>({
    {"||", 1, Operator::Or, Formula::Kind::SkipIfNotZero},
    {"&&", 2, Operator::And, Formula::Kind::SkipIfZero},
    {"|", 3, Operator::Or},
    {"^", 4, Operator::Xor},
    {"&", 5, Operator::And},
    {"==", 6, Operator::Equal},
    {"!=", 6, Operator::NotEqual},
    {"<<", 8, Operator::ShiftLeft},
    {">>", 8, Operator::ShiftRight},
    {"<=", 7, Operator::LessOrEqual},
    {">=", 7, Operator::GreaterOrEqual},
    {"<", 7, Operator::Less},
    {">", 7, Operator::Greater},
    {"+", 9, Operator::Add},
    {"-", 9, Operator::Subtract},
    {"*", 10, Operator::Multiply},
    {"/", 10, Operator::Divide},
    {"%", 10, Operator::Remainder},
});

bool isLocalLabel(llvm::StringRef name) {
  return name.consume_back("$") && !name.empty() &&
         llvm::all_of(name, llvm::isDigit);
}

} // namespace

class Expression::Parser {
public:
  explicit Parser(Expression &result)
      : result(result), operations(result.compiled.operations),
        rest(result.source) {}

  void run() {
    binary(1);
    if (!rest.empty())
      throw DebugError("expected an operator at '" + rest + "'" +
                       (rest.starts_with("=") ? "; to compare, use ==" : ""));
  }

private:
  using Kind = Formula::Kind;
  using Operation = Formula::Operation;

  void skipBlanks() { rest = rest.drop_while(llvm::isSpace); }
  bool take(llvm::StringRef token) {
    skipBlanks();
    return !rest.empty() && llvm::toLower(rest.front()) == token.front() &&
           rest.consume_front_insensitive(token);
  }
  void binary(unsigned precedence);
  void unary();
  void bracketed();
  void logical(const BinaryOperator &op);
  void arithmetic(const BinaryOperator &op, std::size_t left);
  void combineConstant(std::size_t left, Operator op, Word right);
  void atom();
  ProgramAddress symbol(llvm::StringRef name) const;
  ProgramAddress localLabel(llvm::StringRef name, ProgramAddress near) const;

  Expression &result;
  std::vector<Operation> &operations;
  llvm::StringRef rest;
  unsigned nesting = 0;
  bool isInAddress = false;
};

void Expression::Parser::binary(unsigned precedence) {
  std::size_t first = operations.size();
  unary();
  while (true) {
    skipBlanks();
    const auto *op = llvm::find_if(operators, [&](const BinaryOperator &each) {
      return rest.starts_with(each.spelling);
    });
    if (op == operators.end() || op->precedence < precedence)
      return;
    if (nesting == 0 && precedence == 1) {
      result.rootOperator = op->spelling;
      result.rootOffset = result.source.size() - rest.size();
    }
    take(op->spelling);
    op->skip ? logical(*op) : arithmetic(*op, first);
  }
}

void Expression::Parser::logical(const BinaryOperator &op) {
  std::size_t skip = operations.size();
  operations.push_back({*op.skip});
  binary(op.precedence + 1);
  operations[skip].operand = operations.size();
  operations.push_back({Kind::CombineConstant, 0, Operator::NotEqual});
}

/// `left` is where the operations of the left operand begin.
void Expression::Parser::arithmetic(const BinaryOperator &op,
                                    std::size_t left) {
  std::size_t push = operations.size();
  operations.push_back({Kind::Push});
  binary(op.precedence + 1);
  Operation right = operations.back();
  if (operations.size() != push + 2 || right.kind != Kind::Constant)
    return operations.push_back({Kind::Combine, 0, op.op});
  operations.resize(push, right);
  combineConstant(left, op.op, right.operand);
}

void Expression::Parser::combineConstant(std::size_t left, Operator op,
                                         Word right) {
  Operation &last = operations.back();
  std::optional<Word> folded = Formula::apply(op, last.operand, right);
  if (operations.size() == left + 1 && last.kind == Kind::Constant && folded)
    last.operand = *folded;
  else
    operations.push_back({Kind::CombineConstant, right, op});
}

void Expression::Parser::unary() {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (nesting > maxNesting)
    throw DebugError("the expression is nested more than " +
                     llvm::Twine(maxNesting) + " deep");
  const auto unaryThen = [this, first = operations.size()](Operator op,
                                                           Word right) {
    unary();
    combineConstant(first, op, right);
  };
  if (take("-")) {
    unaryThen(Operator::Multiply, allOnes);
  } else if (take("~")) {
    unaryThen(Operator::Xor, allOnes);
  } else if (take("!")) {
    unaryThen(Operator::Equal, 0);
  } else if (take("+") || take("&") || take("#")) {
    unary();
  } else if (take("*") || take("@")) {
    result.hasRead = true;
    llvm::SaveAndRestore inside(isInAddress, true);
    unary();
    operations.push_back({Kind::WordAt});
  } else if (take("byte(")) {
    result.hasRead = true;
    llvm::SaveAndRestore inside(isInAddress, true);
    bracketed();
    operations.push_back({Kind::ByteAt});
  } else if (take("(")) {
    bracketed();
  } else {
    atom();
  }
}

void Expression::Parser::bracketed() {
  binary(1);
  if (!take(")"))
    throw DebugError("expected ')'");
}

void Expression::Parser::atom() {
  if (rest.size() >= 2 && take("'")) {
    operations.push_back({Kind::Constant, static_cast<Byte>(rest.front())});
    rest = rest.drop_front();
    rest.consume_front("'");
    return;
  }
  llvm::StringRef token =
      rest.take_front(rest.find_if_not(isNameCharacter, rest.starts_with("%")));
  if (token.empty())
    throw DebugError("expected a number, a symbol or a register" +
                     (rest.empty() ? "" : " at '" + rest.str() + "'"));
  rest = rest.drop_front(token.size());
  if (std::optional<unsigned> number =
          parseRegister(token == "." ? "PC" : token)) {
    result.hasRead = true;
    operations.push_back({Kind::Register, *number});
  } else if (std::optional<Word> bit = result.program
                                           ? parseFlag(token, *result.program)
                                           : std::nullopt) {
    result.hasRead = true;
    operations.push_back({Kind::Register, pswRegister});
    operations.push_back({Kind::CombineConstant, *bit, Operator::And});
    operations.push_back({Kind::CombineConstant, 0, Operator::NotEqual});
  } else if (!llvm::isDigit(token.front()) || token.ends_with("$")) {
    ProgramAddress place = result.program ? symbol(token) : ProgramAddress();
    if (isInAddress)
      result.labelsRead.push_back(place);
    if (operations.empty() && !result.hasRead)
      result.segment = place.segment;
    result.hasSymbol = true;
    operations.push_back({Kind::Constant, place.address});
  } else {
    std::optional<std::uint32_t> number = parseOctal(token);
    if (!number || *number >= addressSpaceSize)
      throw DebugError(token + " is not an octal number up to 177777; end a "
                               "decimal one with a dot");
    operations.push_back({Kind::Constant, *number});
  }
}

ProgramAddress Expression::Parser::symbol(llvm::StringRef name) const {
  const Program &program = *result.program;
  const ProgramAddress scope = result.scope;
  if (program.image().symbols.empty() && program.lines().files.empty())
    throw DebugError("no symbol " + name +
                     ": a tape has none; use addresses, or run the sources "
                     "or a program file (.prg)");
  if (isLocalLabel(name))
    return localLabel(name, scope);
  auto [head, local] = name.rsplit('.');
  if (const ImageSymbol *block =
          isLocalLabel(local) ? program.findSymbol(head, scope) : nullptr)
    return localLabel(local, program.placeOf(*block));
  if (const ImageSymbol *found = program.findSymbol(name, scope))
    return program.placeOf(*found);
  SpellingSuggester suggester(name);
  for (const ImageSymbol &symbol : program.image().symbols)
    suggester.consider(symbol.name);
  throw DebugError("no symbol " + name + suggester.hint());
}

ProgramAddress Expression::Parser::localLabel(llvm::StringRef name,
                                              ProgramAddress near) const {
  const Program &program = *result.program;
  if (std::optional<ProgramAddress> found = program.findLocalLabel(name, near))
    return *found;
  throw DebugError(
      "no local label " + name + " in the source of " + program.describe(near) +
      "; to look elsewhere, put its block's label first, as in START." + name);
}

Expression::Expression(llvm::StringRef text, const Program &program,
                       ProgramAddress scope)
    : source(text.trim()), program(&program), scope(scope) {
  Parser(*this).run();
}

void Expression::checkSyntax(llvm::StringRef text) {
  Expression unbound;
  unbound.source = text.trim();
  Parser(unbound).run();
}

void Expression::checkResident() const {
  for (ProgramAddress place : labelsRead)
    residentAddress(*program, place);
}

std::vector<Expression>
Expression::failedOperands(const Processor &processor) const {
  // Each split compiles both halves again, so their number is bounded.
  constexpr unsigned maxSplits = 32;
  constexpr std::array comparisons = {"==", "!=", "<", "<=", ">", ">="};
  std::vector<Expression> found;
  std::vector<Expression> pending = {*this};
  for (unsigned splits = 0; !pending.empty(); ++splits) {
    Expression whole = std::move(pending.back());
    pending.pop_back();
    llvm::StringRef op = whole.rootOperator;
    bool isComparison = llvm::is_contained(comparisons, op);
    if (splits >= maxSplits || (!isComparison && op != "&&" && op != "||")) {
      found.push_back(std::move(whole));
      continue;
    }
    llvm::StringRef text = whole.source;
    Expression left(text.take_front(whole.rootOffset), *program, scope);
    Expression right(text.substr(whole.rootOffset + op.size()), *program,
                     scope);
    if (isComparison)
      found.insert(found.end(), {left, right});
    else if (op == "||")
      pending.insert(pending.end(), {right, left});
    else
      pending.push_back(left.evaluate(processor) == 0 ? left : right);
  }
  return found;
}

std::string Expression::explainFailure(const Processor &processor) const {
  std::vector<std::string> facts;
  for (const Expression &operand : failedOperands(processor)) {
    std::string fact = operand.source + " is " +
                       describeValue(*program, operand.evaluate(processor));
    if ((operand.hasSymbol || operand.hasRead) &&
        !llvm::is_contained(facts, fact))
      facts.push_back(fact);
  }
  return "expected " + source + ", but " +
         (facts.empty() ? "that is false" : llvm::join(facts, " and ")) +
         (isFixedBySymbols() ? "; a label stands for its address, so put * "
                               "before it for the word there"
                             : "");
}

Word Expression::evaluate(const Processor &processor) const {
  std::optional<Word> value = compiled.evaluate(
      [&](unsigned number) { return readRegister(processor, number); },
      [&](Word address) { return readWord(processor, address); });
  if (!value)
    throw DebugError("division by zero");
  return *value;
}

std::optional<unsigned> parseRegister(llvm::StringRef name) {
  bool hasDollar = name.consume_front("$");
  if (name.equals_insensitive("psw") ||
      (hasDollar && name.equals_insensitive("ps")))
    return pswRegister;
  for (unsigned number : {stackPointer, programCounter})
    if (name.equals_insensitive(registerName(number)))
      return number;
  if (name.size() == 2 && llvm::StringRef("Rr%").contains(name[0]) &&
      llvm::hexDigitValue(name[1]) <= programCounter)
    return llvm::hexDigitValue(name[1]);
  return std::nullopt;
}

std::optional<Word> parseFlag(llvm::StringRef name, const Program &program) {
  bool hasDollar = name.consume_front("$");
  std::size_t bit = llvm::StringRef("CVZN").find_insensitive(name);
  if (name.size() != 1 || bit == llvm::StringRef::npos ||
      (!hasDollar && program.findSymbol(name, 0)))
    return std::nullopt;
  return 1U << bit;
}

Word residentAddress(const Program &program, ProgramAddress place) {
  if (!program.isResident(place.segment))
    throw DebugError(program.describe(place) +
                     " is not in memory now; another overlay may be");
  return place.address;
}

bool consumeByteOrStar(llvm::StringRef &text) {
  if (text.starts_with_insensitive("byte("))
    return text.consume_front_insensitive("byte");
  if (!text.consume_front("*"))
    text.consume_front("@");
  return false;
}

Word readRegister(const Processor &processor, unsigned number) {
  return number == pswRegister ? processor.psw() : processor.reg(number);
}

Word readWord(const Processor &processor, Word address) {
  if (address % 2 != 0)
    throw DebugError(octal(address) +
                     " is odd, so it is no word's address; read a byte with "
                     "x/b or byte(ADDRESS)");
  std::optional<Word> word = processor.peek(address);
  if (!word)
    throw DebugError("there is no memory or device at " + octal(address));
  return *word;
}

Byte readByte(const Processor &processor, Word address) {
  return readWord(processor, address & ~1) >> (address % 2 * 8);
}

} // namespace fanfold

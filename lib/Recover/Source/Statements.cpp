#include "Statements.h"

#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold::recover {
namespace {

using Kind = Statement::Kind;

/// Fewer zero bytes than this are more likely variables than a buffer.
constexpr std::uint32_t shortestBuffer = 16;
constexpr std::uint32_t wordsInLine = 4;
constexpr std::uint32_t bytesInLine = 8;
constexpr std::uint32_t columnsOfText = 56;

class Cutter {
public:
  Cutter(const Program &program, Span span,
         llvm::function_ref<bool(Position)> mustBegin)
      : program(program), span(span), mustBegin(mustBegin),
        isReserved(span.end - span.begin) {
    findReserved();
  }

  Statement statementAt(Position at) const;

private:
  void findReserved();
  bool isZero(Position at) const {
    const Cell &cell = program[at];
    return cell.isOmitted ||
           (program.byte(at).value_or(0) == 0 && !isCode(cell.content) &&
            !cell.target && !cell.isArgument && !cell.isKept &&
            cell.givenAsAddress != true);
  }
  Kind kindAt(Position at) const;
  std::uint32_t sizeOfText(Position at) const;
  bool continues(Kind kind, Position at) const {
    return at < span.end && kindAt(at) == kind && !mustBegin(at) &&
           program[at].isArgument == program[at - 1].isArgument;
  }

  const Program &program;
  Span span;
  llvm::function_ref<bool(Position)> mustBegin;
  std::vector<bool> isReserved;
};

/// RT-11 loads whole blocks, so in its images a run of zeros need not be text.
/// A block that holds nothing else must keep them, or it would not be loaded.
void Cutter::findReserved() {
  for (Position at = span.begin; at < span.end; ++at)
    isReserved[at - span.begin] = !program.byte(at) || program[at].isOmitted;
  if (program.origin != ImageOrigin::Rt11)
    return;
  const Position header = std::min<Position>(program.base, usualBase);
  for (Position at = span.begin; at + 1 < span.end; at += 2) {
    // The zero that .EVEN leaves after a string's own.
    if (program[at].content == Content::Text && isZero(at) && isZero(at + 1) &&
        !mustBegin(at + 1))
      isReserved[at + 1 - span.begin] = true;
    const Position begin = at;
    while (at < span.end && isZero(at) && isZero(at + 1))
      at += 2;
    bool isNeeded = at - begin < shortestBuffer && at > header;
    if (segmentOf(begin) == rootSegment)
      for (Position block = std::max<Position>(
               llvm::alignTo(begin, diskBlockSize), diskBlockSize);
           block < at && (block + diskBlockSize <= at || at >= span.end);
           block += diskBlockSize)
        isNeeded |= program.byte(block).has_value();
    if (!isNeeded)
      std::fill(isReserved.begin() + (begin - span.begin),
                isReserved.begin() + (std::min(at, span.end) - span.begin),
                true);
  }
}

Kind Cutter::kindAt(Position at) const {
  const Cell &cell = program[at];
  if (isReserved[at - span.begin])
    return Kind::Reserved;
  if (isCode(cell.content))
    return Kind::Instruction;
  if (cell.target)
    return Kind::Words;
  if (cell.content == Content::Text)
    return Kind::Text;
  if (!cell.isWhole() || mustBegin(at | 1) ||
      (cell.mentions.hasByteAccess && cell.content == Content::Words))
    return Kind::Bytes;
  if (cell.value != 0 && cell.content == Content::Radix50 &&
      unpackRadix50(cell.value).find_first_of("?%") == std::string::npos)
    return Kind::Radix50;
  return Kind::Words;
}

/// A line of text ends after a NUL, a line feed or RT-11's terminator, 200.
std::uint32_t Cutter::sizeOfText(Position at) const {
  std::uint32_t size = 0;
  for (unsigned columns = 0; columns < columnsOfText &&
                             (size == 0 || continues(Kind::Text, at + size));) {
    const Byte byte = program.byte(at + size++).value_or(0);
    columns += isPrintable(byte) ? 1 : 5;
    const Byte next = program.byte(at + size).value_or(0);
    if (byte == 0 || byte == 0200 ||
        (byte == '\n' && isPrintable(next) && size > 2))
      break;
  }
  return size;
}

Statement Cutter::statementAt(Position at) const {
  const Kind kind = kindAt(at);
  const Cell &cell = program[at];
  if (kind == Kind::Instruction)
    return {kind, at, 2 * cell.instruction.length};
  if (kind == Kind::Text)
    return {kind, at, sizeOfText(at)};
  const bool isWords = kind == Kind::Words || kind == Kind::Radix50;
  const std::uint32_t unit = isWords ? 2 : 1;
  const auto grow = [&](std::uint32_t limit, auto isSimilar) {
    std::uint32_t size = unit;
    while (size < limit && continues(kind, at + size) && isSimilar(at + size))
      size += unit;
    return size;
  };
  const auto always = [](Position) { return true; };
  if (kind == Kind::Reserved)
    return {kind, at,
            at % 2 != 0 && !mustBegin(at) ? 1 : grow(addressSpaceSize, always)};
  if (kind != Kind::Words)
    return {kind, at, grow(isWords ? 2 * wordsInLine : bytesInLine, always)};
  if (isZero(at) && isZero(at + 1))
    if (const std::uint32_t size = grow(
            addressSpaceSize,
            [&](Position next) { return isZero(next) && isZero(next + 1); });
        size >= shortestBuffer)
      return {Kind::Zeros, at, size};
  const auto beginsVector = [&](Position word) {
    return word < usualBase && word % 4 == 0 &&
           (program[word].isVector || program[word].value == word + 2);
  };
  if (beginsVector(at))
    return {kind, at, grow(4, always)};
  // A word in doubt has a line of its own, so that the mark says which it is.
  return {kind, at, grow(2 * wordsInLine, [&](Position next) {
            return !cell.hasDoubtfulValue && !program[next].hasDoubtfulValue &&
                   !beginsVector(next);
          })};
}

/// Writes bytes as the operand of .ASCII.
std::string quote(ByteView bytes) {
  const auto *delimiter = llvm::find_if(llvm::StringRef("/\"|'"), [&](char c) {
    return !llvm::is_contained(bytes, static_cast<Byte>(c));
  });
  const char mark = *delimiter != '\0' ? *delimiter : '/';
  std::string text;
  bool isOpen = false;
  for (const Byte byte : bytes) {
    const bool isPlain = isPrintable(byte) && byte != static_cast<Byte>(mark);
    if (std::exchange(isOpen, isPlain) != isPlain)
      text += mark;
    text += isPlain ? std::string(1, static_cast<char>(byte))
                    : "<" + octal(byte, 1) + ">";
  }
  return isOpen ? text + mark : text;
}

Disassembly formatBytes(const Program &program, const Statement &statement) {
  Bytes bytes;
  for (Position at = statement.at; at < statement.end(); ++at)
    bytes.push_back(program.byte(at).value_or(0));
  if (statement.kind == Kind::Text && bytes.size() > 1 && bytes.back() == 0)
    return {".ASCIZ", quote(ByteView(bytes).drop_back())};
  if (statement.kind == Kind::Text && llvm::any_of(bytes, isPrintable))
    return {".ASCII", quote(bytes)};
  return {".BYTE",
          llvm::join(llvm::map_range(bytes, [](Byte b) { return octal(b, 1); }),
                     ",")};
}

} // namespace

std::vector<Statement>
cutIntoStatements(const Program &program, Span span,
                  llvm::function_ref<bool(Position)> mustBegin) {
  const Cutter cutter(program, span, mustBegin);
  std::vector<Statement> statements;
  for (Position at = span.begin; at < span.end; at = statements.back().end())
    statements.push_back(cutter.statementAt(at));
  return statements;
}

Disassembly formatStatement(const Program &program, const Statement &statement,
                            ValueNamer namer) {
  const auto [kind, begin, size] = statement;
  std::string operands;
  switch (kind) {
  case Kind::Instruction:
    return disassemble(program[begin].instruction.words, addressOf(begin),
                       [&](const OperandValue &value) {
                         return namer(statement.at + 2 * value.wordIndex,
                                      value);
                       });
  case Kind::Words:
    for (Position at = begin; at < statement.end(); at += 2) {
      const Word value = program[at].value;
      const std::string name =
          namer(at, {OperandValue::Use::Immediate, value, 0});
      operands +=
          (at == begin ? "" : ",") + (name.empty() ? octal(value, 1) : name);
    }
    return {".WORD", operands};
  case Kind::Radix50:
    for (Position at = begin; at < statement.end(); at += 2)
      operands += unpackRadix50(program[at].value);
    return {".RAD50", "/" + operands + "/"};
  case Kind::Zeros:
  case Kind::Reserved:
    if ((begin | size) % 2 != 0)
      return {".BLKB", octal(size, 1)};
    return {".BLKW", octal(size / 2, 1)};
  default:
    return formatBytes(program, statement);
  }
}

} // namespace fanfold::recover

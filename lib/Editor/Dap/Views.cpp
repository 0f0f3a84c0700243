#include "Views.h"

#include "fanfold/Debug/Describe.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"

#include <deque>

namespace fanfold::dap {
namespace {

constexpr std::int64_t addressSpaceWords = addressSpaceSize / 2;

/// `callee` is the frame that `place` runs in, or null for the outermost.
std::string routineName(const DebugEngine &engine, ProgramAddress place,
                        const Frame *callee) {
  const Program &program = engine.program();
  const ImageSymbol *label = program.labelBefore(place);
  std::string name = octal(place.address);
  // The routine may have been left by a jump, or entered through an overlay's
  // stub; then the label near the place says more.
  if (callee && !callee->isGuess &&
      (!label ||
       (callee->target.segment == place.segment &&
        program.userLine(callee->target).file == program.userLine(place).file &&
        callee->target.address <= place.address)))
    name = program.nameOf(callee->target);
  else if (label && !program.label(place).empty())
    name = label->name;
  if (place.segment != rootSegment)
    name += " [segment " + std::to_string(place.segment) + "]";
  if (callee && callee->trap)
    name += " (" + describeTrap(*callee->trap, engine.run()) + ")";
  return name;
}

std::optional<Word> codeWord(const DebugEngine &engine, std::int64_t address) {
  if (address < 0 || address >= addressSpaceSize)
    return std::nullopt;
  return engine.processor().peek(static_cast<Word>(address),
                                 Processor::Space::Instruction);
}

/// In words. What the source says is data is shown a word at a time.
unsigned lengthAt(const DebugEngine &engine, std::int64_t address) {
  std::optional<Word> word = codeWord(engine, address);
  const Program &program = engine.program();
  if (!word || (program.entryAt(address) && !program.isCode(address)))
    return 1;
  return instructionLength(*word);
}

/// Code cannot be read backwards with certainty. The line table knows; without
/// it, the longest instruction that ends here is taken.
std::int64_t instructionBefore(const DebugEngine &engine,
                               std::int64_t address) {
  for (unsigned length : {3, 2}) {
    std::int64_t start = address - std::int64_t{2} * length;
    if (lengthAt(engine, start) != length)
      continue;
    const LineEntry *entry = engine.program().entryAt(address - 2);
    if (!entry || entry->address == start)
      return start;
  }
  return address - 2;
}

Object describeInstruction(Target &target, std::int64_t at, unsigned length) {
  if (at < 0 || at >= addressSpaceSize)
    return Object{{"address", "-1"},
                  {"instruction", ""},
                  {"presentationHint", "invalid"}};
  auto address = static_cast<Word>(at);
  Object instruction{{"address", memoryReference(address)}};
  llvm::SmallVector<Word, 3> words;
  for (unsigned index = 0; index < length; ++index)
    if (std::optional<Word> word = codeWord(target.engine(), at + 2L * index))
      words.push_back(*word);
  if (words.empty()) {
    instruction["instruction"] = "";
    instruction["presentationHint"] = "invalid";
    return instruction;
  }
  const Program &program = target.program();
  bool isData = program.entryAt(address) && !program.isCode(address);
  instruction["instruction"] =
      isData ? ".WORD   " + octal(words.front())
             : toUtf8(program.disassemble(words, address).text());
  instruction["instructionBytes"] =
      llvm::join(llvm::map_range(words, [](Word w) { return octal(w); }), " ");
  if (const ImageSymbol *label = program.labelBefore(address);
      label && label->value == address)
    instruction["symbol"] = toUtf8(label->name);
  target.addPosition(instruction, address, "location");
  return instruction;
}

} // namespace

Object stackTrace(Target &target, const Object &arguments) {
  auto [pc, frames] = target.engine().backtrace();
  std::int64_t total = std::ssize(frames) + 1;
  std::int64_t first =
      std::max<std::int64_t>(optionalNumber(arguments, "startFrame"), 0);
  std::int64_t levels = optionalNumber(arguments, "levels");
  Array shown;
  for (std::int64_t depth = first;
       depth < (levels > 0 ? std::min(total, first + levels) : total);
       ++depth) {
    std::size_t outer = frames.size() - depth;
    ProgramAddress place = depth == 0 ? pc : frames[outer].site;
    Object frame{
        {"id", depth + 1},
        {"name",
         toUtf8(routineName(target.engine(), place,
                            outer == 0 ? nullptr : &frames[outer - 1]))},
        {"line", 0},
        {"column", 0},
        {"instructionPointerReference", memoryReference(place.address)}};
    target.addPosition(frame, place);
    if (frame.get("source"))
      frame["column"] = target.conventions.firstColumn;
    if (target.program().isSupplied(place))
      frame["presentationHint"] = "subtle";
    shown.push_back(std::move(frame));
  }
  return Object{{"stackFrames", std::move(shown)}, {"totalFrames", total}};
}

Object readMemory(Target &target, const Object &arguments) {
  std::int64_t first = referencedAddress(arguments, "memoryReference");
  std::int64_t count =
      std::max<std::int64_t>(requiredNumber(arguments, "count"), 0);
  std::string bytes;
  for (std::int64_t at = first;
       at >= 0 && at < std::min<std::int64_t>(first + count, addressSpaceSize);
       ++at) {
    std::optional<Word> word = target.engine().processor().peek(at);
    if (!word)
      break;
    bytes += static_cast<char>(*word >> at % 2 * 8);
  }
  Object answer{{"address", first >= 0 && first < addressSpaceSize
                                ? memoryReference(first)
                                : std::to_string(first)},
                {"data", llvm::encodeBase64(bytes)}};
  if (std::ssize(bytes) < count)
    answer["unreadableBytes"] = count - std::ssize(bytes);
  return answer;
}

Object writeMemory(Target &target, const Object &arguments) {
  Word address =
      checkedAddress(referencedAddress(arguments, "memoryReference"));
  std::vector<char> bytes;
  if (llvm::Error error =
          llvm::decodeBase64(requiredText(arguments, "data"), bytes))
    throw DebugError(llvm::toString(std::move(error)));
  target.engine().setMemory(
      address, llvm::arrayRefFromStringRef({bytes.data(), bytes.size()}));
  return Object{{"bytesWritten", bytes.size()}};
}

Object disassemble(Target &target, const Object &arguments) {
  const DebugEngine &engine = target.engine();
  std::int64_t anchor = referencedAddress(arguments, "memoryReference") & ~1;
  std::int64_t skip = optionalNumber(arguments, "instructionOffset");
  std::int64_t count = requiredNumber(arguments, "instructionCount");
  if (count > addressSpaceWords || std::abs(skip) > addressSpaceWords)
    throw DebugError("memory holds no more than " +
                     llvm::Twine(addressSpaceWords) + " instructions");
  // Each ends where the next begins, so that the anchor is one of them.
  std::deque<std::int64_t> starts{anchor};
  for (; skip < 0; ++skip)
    starts.push_front(instructionBefore(engine, starts.front()));
  while (std::ssize(starts) <= skip + count)
    starts.push_back(starts.back() + 2L * lengthAt(engine, starts.back()));
  Array instructions;
  for (std::int64_t index = skip; index < skip + count; ++index)
    instructions.push_back(describeInstruction(
        target, starts[index], (starts[index + 1] - starts[index]) / 2));
  return Object{{"instructions", std::move(instructions)}};
}

} // namespace fanfold::dap

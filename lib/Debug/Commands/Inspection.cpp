// The commands that show the machine and the source, and the one that changes
// the machine.

#include "Commands/DebugSession.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

#include <bitset>

namespace fanfold {
namespace {

constexpr unsigned listedLines = 10;
constexpr unsigned maxStringLength = 200;

/// gdb's "/NFU": a count, a format letter and a unit letter.
struct Format {
  unsigned count = 1;
  char letter = 0;
  bool isByte = false;
};

Format parseFormat(llvm::StringRef text) {
  Format format;
  llvm::StringRef digits = text.take_while(llvm::isDigit);
  if (!digits.empty() && (digits.getAsInteger(10, format.count) ||
                          format.count > addressSpaceSize))
    throw DebugError("the count can be at most " +
                     llvm::Twine(addressSpaceSize));
  for (char letter : text.drop_front(digits.size())) {
    if (llvm::StringRef("oduxtcrasi").contains(letter))
      format.letter = letter;
    else if (llvm::StringRef("bwh").contains(letter))
      format.isByte = letter == 'b';
    else
      throw DebugError("no format '" + llvm::Twine(letter) +
                       "'; 'help x' lists them");
  }
  return format;
}

/// Takes "/NFU" off the front of `text`, and returns it without the slash.
llvm::StringRef takeFormat(llvm::StringRef &text) {
  if (!text.consume_front("/"))
    return "";
  auto [format, rest] = llvm::getToken(text);
  text = rest.trim();
  return format;
}

std::string escaped(Byte character) {
  if (llvm::isPrint(static_cast<char>(character)))
    return {static_cast<char>(character)};
  if (character == '\r' || character == '\n')
    return character == '\r' ? "\\r" : "\\n";
  return "\\" + octal(character, 3);
}

std::string formatValue(const Program &program, Word value, Format format) {
  switch (format.letter) {
  case 'd':
    return std::to_string(format.isByte ? static_cast<std::int8_t>(value)
                                        : static_cast<std::int16_t>(value)) +
           ".";
  case 'u':
    return std::to_string(value) + ".";
  case 'x':
    return llvm::to_string(llvm::format_hex(value, format.isByte ? 4 : 6));
  case 't':
    return std::bitset<16>(value).to_string().substr(format.isByte ? 8 : 0);
  case 'c':
    return "'" + escaped(static_cast<Byte>(value)) + "'";
  case 'r':
    return "/" + unpackRadix50(value) + "/";
  case 'a':
    return program.describe(value);
  default:
    return octal(value, format.isByte ? 3 : 6);
  }
}

/// Returns the address of the next instruction.
Word printInstruction(DebugSession &session, Word address) {
  Disassembly instruction =
      session.program.disassemble(session.processor, address);
  session.out << (address == session.pc() ? "=> " : "   ")
              << llvm::left_justify(session.program.describe(address) + ":", 22)
              << ' ' << instruction.text() << '\n';
  return address + 2 * instruction.length;
}

Word printString(DebugSession &session, Word address) {
  std::string line = session.program.describe(address) + ": \"";
  unsigned length = 0;
  for (; length < maxStringLength; ++length) {
    Byte character = readByte(session.processor, address++);
    if (character == 0)
      break;
    line += escaped(character);
  }
  session.out << line << (length == maxStringLength ? "\"...\n" : "\"\n");
  return address;
}

Word printRow(DebugSession &session, Word address, unsigned count,
              Format format) {
  std::string line = session.program.describe(address) + ":";
  for (; count != 0; --count, address += format.isByte ? 1 : 2)
    line +=
        "  " + formatValue(session.program,
                           format.isByte ? readByte(session.processor, address)
                                         : readWord(session.processor, address),
                           format);
  session.out << line << '\n';
  return address;
}

Word addressOf(const DebugSession &session, llvm::StringRef text) {
  return residentAddress(session.program, parseAddress(session, text));
}

void showPlace(DebugSession &session, bool withInstruction) {
  session.console.finishLine();
  Word pc = session.engine.pc();
  SourceLine source = session.program.userLine(pc);
  session.nextListed = {};
  session.out << session.program.describeWithLine(pc);
  if (!source) {
    session.out << ":  "
                << session.program.disassemble(session.processor, pc).text()
                << '\n';
    return;
  }
  session.out << '\n';
  bool isAltered = session.processor.peek(pc, Processor::Space::Instruction) !=
                   session.program.loadedWord(pc);
  if (session.program.hasChanged(source.file) ||
      !printSourceLine(session, source) || withInstruction || isAltered)
    printInstruction(session, pc);
}

} // namespace

bool printSourceLine(DebugSession &session, SourceLine source) {
  llvm::ArrayRef<llvm::StringRef> text =
      session.program.sourceText(source.file);
  if (source.line > text.size())
    return false;
  std::string line = text[source.line - 1].str();
  std::ranges::replace_if(
      line,
      [](char c) { return c != '\t' && llvm::isASCII(c) && !llvm::isPrint(c); },
      '?');
  session.out << source.line << '\t' << line << '\n';
  return true;
}

void showPosition(DebugSession &session, bool withInstruction) {
  showPlace(session, withInstruction);
  for (const std::string &display : session.displays) {
    try {
      printCommand(session, display);
    } catch (const DebugError &error) {
      session.out << display << ": " << error.what() << '\n';
    }
  }
}

void examineCommand(DebugSession &session, llvm::StringRef text) {
  llvm::StringRef spelling = takeFormat(text);
  if (spelling.empty() && text.empty())
    spelling = session.examineFormat;
  Format format = parseFormat(spelling);
  format.isByte |= format.letter == 'c';
  Word address = session.nextExamined;
  if (!text.empty())
    address = addressOf(session, text);
  session.examineFormat = spelling.str();
  unsigned perRow = format.letter == 't' || format.letter == 'a' ? 4 : 8;
  for (unsigned left = format.count; left != 0;) {
    unsigned taken = 1;
    if (format.letter == 'i') {
      readWord(session.processor, address);
      address = printInstruction(session, address);
    } else if (format.letter == 's') {
      address = printString(session, address);
    } else {
      taken = std::min(left, perRow);
      address = printRow(session, address, taken, format);
    }
    left -= taken;
  }
  session.nextExamined = address;
}

void printCommand(DebugSession &session, llvm::StringRef text) {
  const Program &program = session.program;
  Format format = parseFormat(takeFormat(text));
  if (format.letter == 's' || format.letter == 'i')
    throw DebugError("text and instructions are in memory; show them with x");
  Word value = session.evaluate(text);
  auto show = [&](Word word) {
    if (format.letter == 0 && !format.isByte)
      return describeValue(program, word);
    return formatValue(program, format.isByte ? word & 0377 : word, format);
  };
  // A user who prints a label most likely wants the word at it too.
  const ImageSymbol *symbol = program.findSymbol(text, session.scope());
  std::optional<Word> word = session.processor.peek(value);
  if (symbol && symbol->isLabel && symbol->value == value && word &&
      program.isResident(symbol->segment))
    session.out << text << " = " << octal(value) << ", which holds "
                << show(value % 2 != 0 ? *word >> 8 : *word) << '\n';
  else
    session.out << text << " = " << show(value) << '\n';
}

void displayCommand(DebugSession &session, llvm::StringRef text) {
  printCommand(session, text);
  session.displays.push_back(text.str());
}

void undisplayCommand(DebugSession &session, llvm::StringRef /*text*/) {
  session.displays.clear();
}

void assertCommand(DebugSession &session, llvm::StringRef text) {
  const Expression condition = session.compile(text);
  condition.checkResident();
  if (condition.evaluate(session.processor) != 0)
    return;
  session.hasFailedAssertion = true;
  throw DebugError("assertion failed: " +
                   condition.explainFailure(session.processor));
}

void setCommand(DebugSession &session, llvm::StringRef text) {
  if (!text.consume_front("variable "))
    text.consume_front("var ");
  auto [target, source] = text.split('=');
  target = target.trim();
  if (target.empty() || !text.contains('='))
    throw DebugError(
        "expected 'set REGISTER = VALUE' or 'set ADDRESS = VALUE'");
  session.engine.assign(target, session.evaluate(source), session.scope());
}

void listCommand(DebugSession &session, llvm::StringRef range) {
  auto [first, last] = range.split(',');
  llvm::StringRef text = first.trim();
  unsigned lastLine = 0;
  if (!last.empty() && last.trim().getAsInteger(10, lastLine))
    throw DebugError("expected a line number after ','");
  SourceLine source = session.nextListed;
  if (!text.empty() || !source) {
    // A bare number is a line here, as nobody lists source by address.
    bool isNumber = !text.empty() && llvm::all_of(text, llvm::isDigit);
    std::optional<SourceLine> named =
        parseSourceLine(session, (isNumber ? ":" : "") + text.str());
    source = named
                 ? *named
                 : session.program.userLine(parsePlace(session, text).front());
    if (!source) {
      disassembleCommand(session, text);
      return;
    }
    if (last.empty())
      source.line -= std::min(source.line - 1, listedLines / 2);
  }
  const std::string &file = session.program.lines().files[source.file];
  std::size_t length = session.program.sourceText(source.file).size();
  if (length == 0)
    throw DebugError("cannot read " + file + "; try 'disassemble'");
  if (session.program.hasChanged(source.file))
    session.out << file << " has changed since the program was built.\n";
  if (source.line > length)
    session.out << file << " has " << plural(length, "line") << ".\n";
  if (last.empty())
    lastLine = source.line + listedLines - 1;
  while (source.line <= lastLine && printSourceLine(session, source))
    ++source.line;
  session.nextListed = source;
}

void disassembleCommand(DebugSession &session, llvm::StringRef text) {
  auto [from, to] = text.split(',');
  Word address = residentAddress(session.program,
                                 parsePlace(session, from.trim()).front());
  readWord(session.processor, address);
  if (to.empty()) {
    for (unsigned count = 0; count < listedLines; ++count)
      address = printInstruction(session, address);
    return;
  }
  std::uint32_t end = parseEnd(session, address, to);
  for (Word last = address; address < end && address >= last;)
    address = printInstruction(session, last = address);
}

} // namespace fanfold

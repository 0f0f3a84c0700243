// Lays out the source of each module. Every line ends in a comment with its
// original address, by which a hint can refer to it.
#include "../Analysis/Analysis.h"
#include "Labels.h"
#include "Statements.h"
#include "fanfold/Image/SavLayout.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace fanfold::recover {
namespace {

constexpr std::size_t operationColumn = 8;
constexpr std::size_t commentColumn = 48;

void padTo(std::string &line, std::size_t column) {
  line.resize(std::max(column, line.size() + !line.empty()), ' ');
}

std::string layOut(std::string line, const Disassembly &statement,
                   const std::string &comment = "") {
  if (!statement.mnemonic.empty()) {
    line.resize(std::max(operationColumn, line.size()), ' ');
    line += statement.text();
  }
  if (!comment.empty()) {
    padTo(line, commentColumn);
    line += "; " + comment;
  }
  return line + '\n';
}

/// Whether DEC's MACRO would flag the instruction, as it does where the models
/// differ, or an accumulator does not exist.
bool isRefused(const FetchedInstruction &instruction) {
  const Word word = instruction.words[0];
  const OperandCode last = OperandCode::fromBits(word);
  const auto operands = instruction.operands();
  const Instruction &row =
      instructionFor(instruction.opcode.value_or(Opcode::Halt));
  if (row.size == OperandSize::Float)
    return last.mode == 0 && last.reg >= stackPointer;
  if (!operands.empty() && operands.back().access == OperandAccess::Address)
    return last.mode == 2;
  if (operands.size() != 2 || row.operands == Operands::SourceRegister)
    return false;
  const OperandCode source = operands.front().code;
  return source.mode == 0 &&
         ((last.mode >= 2 && last.mode <= 5 && last.reg == source.reg) ||
          (source.reg == programCounter && last.mode >= 6));
}

class Writer {
public:
  Writer(Program &program, const RecoverOptions &options,
         RecoveryCounts &counts)
      : program(program), options(options), counts(counts),
        sections(planSections(program, options.isAbsolute)),
        labels(program, sections) {}

  std::string writeModule(SegmentId segment);

private:
  void writeSection(const Section &section, bool isLast);
  void writeStatement(const Statement &statement);
  std::size_t writeTrapCatchers(llvm::ArrayRef<Statement> statements);
  Disassembly asWords(const Statement &statement);
  std::string labelText(Position at) const;
  void writeHeading(Position at);
  std::string listUsers(llvm::ArrayRef<Position> users) const;
  std::string remarks(const Statement &statement);
  void count(const Statement &statement);
  std::string prologue(SegmentId segment);
  std::string transferAddress();

  Program &program;
  const RecoverOptions &options;
  RecoveryCounts &counts;
  const std::vector<Section> sections;
  Labels labels;
  std::string body;
  /// Whether an edit of the last lines could leave the location counter odd.
  bool mayBeOdd = false;
};

std::string Writer::labelText(Position at) const {
  const Label *label = labels.at(at);
  return label ? label->name + (label->isGlobal ? "::" : ":") : "";
}

std::string Writer::listUsers(llvm::ArrayRef<Position> users) const {
  constexpr std::size_t mostShown = 6;
  llvm::SmallVector<std::string> names;
  llvm::StringSet<> seen;
  for (const Position user : users) {
    std::string name = labels.enclosing(user).str();
    name = name.empty() ? octal(addressOf(user)) : name;
    if (seen.insert(name).second)
      names.push_back(name);
  }
  std::string text =
      llvm::join(llvm::ArrayRef(names).take_front(mostShown), ", ");
  if (names.size() > mostShown)
    text += " and " + std::to_string(names.size() - mostShown) + " more";
  return text;
}

/// A routine's heading says how it is reached.
void Writer::writeHeading(Position at) {
  const Cell &cell = program[at];
  const Label *label = labels.at(at);
  const bool isStart = at == program.image.transfer;
  if (!label || label->isLocal ||
      !(label->isCalled || isStart ||
        (beginsItem(program, at) &&
         (isCode(cell.content) || isCode(program[at - 1].content)))))
    return;
  body += '\n';
  if (cell.content != Content::Instruction)
    return;
  if (isStart)
    body += "; The program starts here.\n";
  std::array<std::vector<Position>, 3> users;
  for (const Position user : label->users) {
    const Cell &from = program[user];
    if (from.content != Content::Instruction || !from.instruction.target())
      users[2].push_back(user);
    else if (from.instruction.flow == FlowKind::Call)
      users[0].push_back(user);
    else if (labels.enclosing(user) != label->name)
      users[1].push_back(user);
  }
  constexpr std::array<const char *, 3> ways = {
      "; Called from ", "; Entered from ", "; Its address is in "};
  for (const auto [way, list] : llvm::zip(ways, users))
    if (!list.empty())
      body += way + listUsers(list) + ".\n";
  if (label->users.empty() && !isStart && !cell.isReached)
    body += "; Nothing was found that names this code.\n";
}

std::string Writer::remarks(const Statement &statement) {
  std::string text = octal(addressOf(statement.at));
  const Cell &first = program[statement.at];
  if (statement.kind == Statement::Kind::Instruction) {
    if (const llvm::StringRef name = nameOfRequest(program, statement.at);
        !name.empty())
      text += " " + name.str();
  } else if (statement.at < program.base &&
             (first.isVector || program.origin == ImageOrigin::Rt11)) {
    if (const auto *known = findKnownAddress(program, addressOf(statement.at)))
      text += " " + known->meaning.str();
  }
  bool hasDoubtfulContent = false;
  for (Position at = statement.at; at < statement.end(); ++at) {
    const Cell &cell = program[at];
    hasDoubtfulContent |= cell.hasDoubtfulContent;
    counts.doubtfulBytes += cell.hasDoubtfulContent || cell.hasDoubtfulValue;
    if (cell.hasDoubtfulValue && at % 2 == 0 &&
        !llvm::StringRef(text).contains('?'))
      text += " ?? " + octal(addressOf(at)) + " may be a " +
              (cell.target ? "number" : "pointer");
  }
  if (hasDoubtfulContent)
    text += isCode(first.content) ? " ?? may be data" : " ?? may be code";
  return text;
}

void Writer::count(const Statement &statement) {
  using enum Statement::Kind;
  counts.instructions += statement.kind == Instruction;
  (statement.kind == Instruction ? counts.codeBytes
   : statement.kind == Text      ? counts.textBytes
                                 : counts.dataBytes) += statement.size;
  for (Position at = statement.at; at < statement.end(); at += 2) {
    const Cell &cell = program[at];
    counts.pointers +=
        cell.target && !cell.origin && addressOf(*cell.target) == cell.value;
  }
}

/// Writes an instruction as the words that it assembles to.
Disassembly Writer::asWords(const Statement &statement) {
  const Position begin = statement.at;
  std::string operands = octal(program[begin].value);
  formatStatement(
      program, statement, [&](Position at, const OperandValue &value) {
        std::string text = labels.express(at, at, value);
        text = text.empty() ? octal(value.value, 1) : text;
        operands +=
            "," + text + (value.use == OperandValue::Use::Target ? "-.-2" : "");
        return text;
      });
  return {".WORD", operands};
}

void Writer::writeStatement(const Statement &statement) {
  using enum Statement::Kind;
  const bool isBytes = statement.kind == Text || statement.kind == Bytes ||
                       (statement.at | statement.size) % 2 != 0;
  if (std::exchange(mayBeOdd, isBytes) && !isBytes)
    body += layOut("", {".EVEN", ""});
  writeHeading(statement.at);
  for (const auto &[at, comment] :
       llvm::make_range(program.comments.lower_bound(statement.at),
                        program.comments.lower_bound(statement.end())))
    body += "; " + comment + '\n';
  // In a list of words, the location counter moves on with each.
  Disassembly text = formatStatement(
      program, statement, [&](Position at, const OperandValue &value) {
        return labels.express(statement.kind == Words ? at : statement.at, at,
                              value);
      });
  // After a comparison, the carry says which is the higher.
  if (const std::optional<Position> before =
          program.instructionBefore(statement.at);
      before && llvm::is_contained({Opcode::Cmp, Opcode::Cmpb},
                                   program[*before].instruction.opcode))
    text.mnemonic = text.mnemonic == "BCS"   ? "BLO"
                    : text.mnemonic == "BCC" ? "BHIS"
                                             : text.mnemonic;
  std::string comment = remarks(statement);
  if (statement.kind == Instruction &&
      isRefused(program[statement.at].instruction)) {
    comment += " " + text.mnemonic + " " + text.operands;
    text = asWords(statement);
  }
  if (statement.kind == Zeros)
    text.mnemonic = ".REPT";
  body += layOut(labelText(statement.at), text, comment);
  if (statement.kind == Zeros)
    body += layOut("", {".WORD", "0"}) + layOut("", {".ENDR", ""});
  if (statement.kind != Reserved)
    count(statement);
}

/// Writes a run of unused vectors as one repeat block, and returns its length.
std::size_t Writer::writeTrapCatchers(llvm::ArrayRef<Statement> statements) {
  const Position first = statements.front().at;
  statements = statements.take_while([&](const Statement &statement) {
    return statement.kind == Statement::Kind::Words && statement.size == 4 &&
           isTrapCatcher(program, statement.at) && !labels.at(statement.at) &&
           !program[statement.at].target &&
           !program.comments.contains(statement.at) &&
           program[statement.at + 2].value == program[first + 2].value;
  });
  if (statements.size() < 3)
    return 0;
  body += layOut("", {".REPT", octal(statements.size(), 1)},
                 octal(addressOf(first)) + " unused vectors") +
          layOut("", {".WORD", ".+2," + octal(program[first + 2].value, 1)}) +
          layOut("", {".ENDR", ""});
  counts.dataBytes += 4 * statements.size();
  return statements.size();
}

void Writer::writeSection(const Section &section, bool isLast) {
  const auto [begin, end] = section.span;
  const auto setLocation = [&](Position at) {
    body += layOut("", {".", "= " + octal(addressOf(at), 1)});
    mayBeOdd = false;
  };
  const std::vector<Statement> all =
      cutIntoStatements(program, section.span, [&](Position at) {
        return labels.at(at) || program.comments.contains(at);
      });
  if (section.isFixed && all.size() == 1 &&
      all.front().kind == Statement::Kind::Reserved)
    return;
  if (std::exchange(mayBeOdd, false))
    body += layOut("", {".EVEN", ""});
  body += '\n' + layOut("", {section.psect.empty() ? ".ASECT" : ".PSECT",
                             section.psect.str()});
  if (begin == program.overlayTable.begin && end == program.overlayTable.end) {
    body += layOut(labelText(begin), {}, "The linker fills in this table.");
    return;
  }
  if (segmentOf(begin) != rootSegment && !program[begin - 2].isOmitted)
    body += layOut("", {".", "= .-2"}) +
            layOut("", {".WORD", octal(program[begin - 2].value, 1)},
                   "This replaces the segment's ID.");
  bool isPlaced = !section.psect.empty();
  for (llvm::ArrayRef<Statement> rest = all; !rest.empty();) {
    const Statement &statement = rest.front();
    const bool isGap =
        statement.kind == Statement::Kind::Reserved && !labels.at(statement.at);
    std::size_t written = 1;
    if (isGap && section.isFixed) {
      isPlaced = false;
    } else if (isGap && statement.size == 1 && statement.at % 2 != 0) {
      body += layOut("", {".EVEN", ""});
      mayBeOdd = false;
    } else {
      if (!std::exchange(isPlaced, true))
        setLocation(statement.at);
      if (written = writeTrapCatchers(rest); written == 0)
        writeStatement(statement);
    }
    rest = rest.drop_front(std::max<std::size_t>(written, 1));
  }
  if (isLast && labels.at(end)) {
    if (!isPlaced)
      setLocation(end);
    if (end % 2 == 0 && std::exchange(mayBeOdd, false))
      body += layOut("", {".EVEN", ""});
    body += labelText(end) + '\n';
  }
}

std::string Writer::transferAddress() {
  const Word start = program.image.transfer;
  if (const Label *label = labels.at(start); label && !label->isLocal)
    return label->name;
  return start == noTransfer ? "" : octal(start, 1);
}

std::string Writer::prologue(SegmentId segment) {
  std::string title = llvm::sys::path::stem(options.name).upper();
  std::erase_if(title, [](char c) { return !llvm::isAlnum(c); });
  if (title.empty() || llvm::isDigit(title.front()))
    title.insert(0, "P");
  if (segment != rootSegment)
    title = "SEG" + std::to_string(segment);
  std::string name =
      llvm::sys::path::filename(options.name).take_front(48).str();
  std::ranges::replace_if(name, [](char c) { return !llvm::isPrint(c); }, '?');
  std::string text =
      layOut("", {".TITLE", title.substr(0, significantLength)}) +
      "; Recovered from " + name + " by ff-dis.\n" +
      "; Each line's comment begins with its address there.\n" +
      layOut("", {".ENABL", "LC"});
  const Labels::Needs needs = labels.takeNeeds();
  for (const auto &[address, constant] : needs.constants) {
    std::string line = constant.first;
    padTo(line, operationColumn);
    text += layOut(line + "= " + octal(address, 1), {}, constant.second.str());
  }
  for (const std::string &global : needs.globals)
    text += layOut("", {".GLOBL", global});
  return text;
}

std::string Writer::writeModule(SegmentId segment) {
  body.clear();
  mayBeOdd = false;
  for (const Section &section : sections)
    if (segmentOf(section.span.begin) == segment)
      writeSection(section, &section == &sections.back() ||
                                segmentOf((&section)[1].span.begin) != segment);
  return prologue(segment) + body + '\n' +
         layOut("", {".END", segment == rootSegment ? transferAddress() : ""});
}

} // namespace
} // namespace fanfold::recover

fanfold::RecoveredSources fanfold::recoverSources(const Image &image,
                                                  const Hints &hints,
                                                  const RecoverOptions &options,
                                                  RecoveryCounts &counts,
                                                  Diagnostics &diags) {
  recover::Program program(image, options.origin);
  recover::analyse(program, hints, diags);
  RecoveredSources sources;
  RecoverOptions chosen = options;
  chosen.isAbsolute &=
      !image.hasOverlays() && program.base != recover::usualBase;
  recover::Writer writer(program, chosen, counts);
  for (SegmentId segment = 0; segment < program.spans.size(); ++segment)
    sources.modules.push_back(writer.writeModule(segment));
  if (!chosen.isAbsolute && !image.relocations)
    sources.base = program.base;
  sources.hasOwnBitmap = program.hasOwnBitmap;
  return sources;
}

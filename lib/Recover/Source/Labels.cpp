// Every name has at most six characters, so that DEC's MACRO takes the source.
#include "Labels.h"

#include "../Analysis/Analysis.h"
#include "fanfold/Support/Radix50.h"

namespace fanfold::recover {
namespace {

/// The linker needs the first. It defines the second as the end of the regions.
constexpr llvm::StringLiteral handlerName = "$OVRH";
constexpr llvm::StringLiteral regionsEndName = "$OVDF2";

std::string withOffset(llvm::StringRef name, Word offset) {
  if (offset == 0)
    return name.str();
  const bool isNegative = offset >= 0100000;
  return name.str() + (isNegative ? "-" : "+") +
         octal(static_cast<Word>(isNegative ? -offset : offset), 1);
}

} // namespace

std::vector<Section> planSections(const Program &program, bool isAbsolute) {
  const Image &image = program.image;
  const auto [table, tableEnd] = program.overlayTable;
  const Position end =
      image.hasOverlays() ? image.segments[1].extent.address : program.end;
  const Position base = std::min(program.base, end);
  std::vector<Section> sections;
  if (const auto [first, last] = program.spans.front(); first < base)
    sections.push_back({{first, std::min(base, last)}, "", true});
  if (base <= table && table < tableEnd && tableEnd <= end) {
    // The linker puts these two sections first, and fills in the second.
    sections.push_back({{base, table}, "$OHAND,GBL"});
    sections.push_back({{table, tableEnd}, "$OTABL,D,GBL,OVR"});
    sections.push_back({{tableEnd, end}, "PROG"});
  } else {
    sections.push_back({{base, end}, isAbsolute ? "" : "PROG"});
  }
  // The root has its own stubs, and the linker makes none for a D section.
  for (const Span &span : llvm::drop_begin(program.spans))
    sections.push_back({{span.begin + 2, span.end}, "OVRLAY,D"});
  return sections;
}

Labels::Labels(Program &program, llvm::ArrayRef<Section> sections)
    : program(program), sections(sections) {
  for (const char *name :
       {"R0", "R1", "R2", "R3", "R4", "R5", "SP", "PC", ".", "CLC", "CLV",
        "CLZ", "CLN", "SEC", "SEV", "SEZ", "SEN", "$OVDF1", "$OVDF2"})
    taken.insert(name);
  if (program.image.hasOverlays()) {
    taken.insert(handlerName);
    Label &handler =
        labels[holderOf(program.overlayHandler.value_or(program.base))
                   .value_or(program.base)];
    handler = {handlerName.str(), {}, false, true, false};
  }
  for (const auto &[position, name] : program.names)
    if (const std::optional<Position> holder = holderOf(position);
        holder == position)
      labels[position].isLocal = false;
    else if (holder && program[position].content == Content::Operand)
      program.comments.emplace(
          *holder, name + " is at " + withOffset(".", position - *holder) +
                       ", in this instruction.");
  if (program.image.hasStart())
    if (const std::optional<Position> start = holderOf(program.image.transfer))
      labels[*start].isLocal = false;
  Position statement = 0;
  program.forEachCell([&](Position at, const Cell &cell) {
    if (cell.content != Content::Operand)
      statement = at;
    if (cell.target && !cell.isOmitted)
      addReference(statement, at);
    // Each routine has a label, and so has the data that follows one.
    const bool isAfterCode = isCode(program[at - 2].content);
    if ((cell.content == Content::Instruction ? cell.mentions.jumps == 0
                                              : isAfterCode) &&
        beginsItem(program, at) && !cell.isArgument && holderOf(at) == at)
      labels[at].isLocal = false;
  });
  keepLocalsWithinBlocks();
  chooseNames();
}

const Section *Labels::sectionOf(Position position) const {
  const auto *after = llvm::partition_point(sections, [&](const Section &each) {
    return each.span.begin <= position;
  });
  return after != sections.begin() && position <= after[-1].span.end ? after - 1
                                                                     : nullptr;
}

/// Returns where the label for a target can stand: not inside an instruction or
/// a pointer, nor where the linker supplies the words.
std::optional<Position> Labels::holderOf(Position target) const {
  const Section *section = sectionOf(target);
  if (!section || section->isFixed) {
    const Section &last =
        *std::prev(llvm::partition_point(sections, [&](const Section &each) {
          return segmentOf(each.span.begin) <= segmentOf(target);
        }));
    if (segmentOf(target) != rootSegment || target > last.span.end)
      return std::clamp(target, last.span.begin, last.span.end);
    if (program.image.relocations)
      return program.base;
    if (!section || !isCode(program[target].content))
      return std::nullopt;
  }
  if (program.overlayTable.contains(target))
    return program.overlayTable.begin;
  if (!isCode(program[target].content) && !program[target].target)
    return target;
  target &= ~1U;
  while (program[target].content == Content::Operand)
    target -= 2;
  return target;
}

void Labels::addReference(Position from, Position word) {
  const Cell &cell = program[word];
  const FetchedInstruction &instruction = program[from].instruction;
  const bool isTransfer = isCode(cell.content) && instruction.target();
  const Position target = cell.target.value_or(0);
  // A jump out of the program, as into the loader, keeps its fixed address.
  if (isTransfer && !program.image.relocations &&
      addressOf(target) > program.end) {
    return;
  }
  if (const std::optional<Position> holder = holderOf(target)) {
    Label &label = labels[*holder];
    label.users.push_back(from);
    label.isCalled |= isTransfer && instruction.flow == FlowKind::Call;
    label.isGlobal |= segmentOf(from) != segmentOf(*holder);
    label.isLocal &= isTransfer && !label.isCalled && *holder == target &&
                     program[target].content == Content::Instruction &&
                     sectionOf(from) == sectionOf(target);
  }
  if (cell.origin && (*cell.origin > from + 6 || *cell.origin < from))
    if (const std::optional<Position> holder = holderOf(*cell.origin)) {
      labels[*holder].isLocal = false;
      labels[*holder].isGlobal |= segmentOf(from) != segmentOf(*holder);
    }
}

/// An ordinary label ends the block in which a local one is known, so a local
/// label that is used from another block becomes an ordinary one, in its turn.
void Labels::keepLocalsWithinBlocks() {
  std::set<Position> ordinary;
  for (const auto &[position, label] : labels)
    if (!label.isLocal)
      ordinary.insert(position);
  const auto demote = [&](auto &entry) {
    auto &[position, label] = entry;
    const auto block = ordinary.upper_bound(position);
    if (!label.isLocal || llvm::all_of(label.users, [&](Position user) {
          return ordinary.upper_bound(user) == block;
        }))
      return false;
    label.isLocal = false;
    return ordinary.insert(position).second;
  };
  for (bool hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (auto &entry : labels)
      hasChanged |= demote(entry);
    for (auto &entry : llvm::reverse(labels))
      hasChanged |= demote(entry);
  }
}

/// Returns the name, or if that is taken, one that ends in a number.
std::string Labels::claim(std::string name) {
  name = llvm::StringRef(name).take_front(significantLength).upper();
  std::ranges::replace(name, '_', '.');
  const std::string stem = name;
  while (!taken.insert(name).second) {
    const std::string digits = std::to_string(++repeats[stem] + 1);
    name = (stem + '.').substr(0, significantLength - digits.size()) + digits;
  }
  return name;
}

/// A letter gives the kind of label, and the rest its address. From 100000 up,
/// a letter from A to H stands for the first two digits.
std::string Labels::inventName(Position position, const Label &label) {
  const Cell &cell = program[position];
  if (position == program.image.transfer)
    return claim("START");
  if (position == program.end)
    return claim("END");
  if (segmentOf(position) != rootSegment && label.isGlobal)
    return claim("OV" + std::to_string(segmentOf(position)));
  const Word address = addressOf(position);
  std::string name = octal(address);
  name[0] = label.isCalled                  ? 'S'
            : isCode(cell.content)          ? 'L'
            : cell.content == Content::Text ? 'T'
                                            : 'D';
  if (address >= 0100000)
    name[1] = static_cast<char>(name[1] - '0' + 'A');
  // Labels that no other module sees may be the same in two overlays.
  return segmentOf(position) == rootSegment || taken.contains(name)
             ? claim(name)
             : name;
}

void Labels::chooseNames() {
  for (const auto &[position, name] : program.names)
    if (const auto found = labels.find(position); found == labels.end())
      constants[addressOf(position)] = claim(name);
    else if (found->second.name.empty())
      found->second.name = claim(name);
  unsigned locals = 0;
  for (auto &[position, label] : labels) {
    locals = label.isLocal ? locals + 1 : 0;
    if (label.isLocal)
      label.name = std::to_string(locals) + '$';
    else if (label.name.empty())
      label.name = inventName(position, label);
    if (!label.isLocal && (label.isCalled || beginsItem(program, position) ||
                           position == program.image.transfer ||
                           !isCode(program[position].content)))
      heads.insert(position);
  }
}

const Label *Labels::at(Position position) const {
  const auto found = labels.find(position);
  return found == labels.end() ? nullptr : &found->second;
}

llvm::StringRef Labels::enclosing(Position position) const {
  const auto after = heads.upper_bound(position);
  if (after == heads.begin() || program[position].isVector ||
      sectionOf(*std::prev(after)) != sectionOf(position))
    return "";
  return labels.at(*std::prev(after)).name;
}

std::string Labels::nearLabel(Position from, Position holder, Word address) {
  if (program.image.hasOverlays() && !program.image.relocations &&
      segmentOf(holder) == rootSegment && address >= program.end &&
      holder == program.image.segments[1].extent.address) {
    needs.globals.insert(regionsEndName.str());
    return withOffset(regionsEndName, address - program.end);
  }
  const std::string &name = labels.at(holder).name;
  if (segmentOf(from) != segmentOf(holder))
    needs.globals.insert(name);
  return withOffset(name, address - addressOf(holder));
}

/// The second word of a vector, and the high byte of a register, have no names
/// of their own.
std::string Labels::fixedAddress(Word address) {
  for (const Word first :
       {address, static_cast<Word>(address & ~1U),
        static_cast<Word>(address < vectorsEnd ? address & ~3U : address)}) {
    const KnownAddress *known = findKnownAddress(program, first);
    if (!constants.contains(first) && known)
      constants[first] = claim(known->name.str());
    if (const auto found = constants.find(first); found != constants.end()) {
      needs.constants[first] = {found->second, known ? known->meaning : ""};
      return withOffset(found->second, address - first);
    }
  }
  return "";
}

/// Returns a better spelling than octal for a number, if there is one.
std::string Labels::constant(Position statement, const OperandValue &value) {
  constexpr Word smallNegative = 0177600;
  const Cell &cell = program[statement];
  if (cell.content != Content::Instruction)
    return "";
  if (value.value >= smallNegative)
    return value.use == OperandValue::Use::Index ? withOffset("", value.value)
                                                 : "";
  if (value.value >= ioPage && value.value % 0400 != 0 &&
      findKnownAddress(program, value.value))
    return fixedAddress(value.value);
  const auto character = static_cast<char>(value.value);
  if (value.use == OperandValue::Use::Immediate && isPrintable(value.value) &&
      (cell.instruction.opcode == Opcode::Movb ||
       cell.instruction.opcode == Opcode::Cmpb) &&
      (llvm::isAlnum(character) ||
       llvm::StringRef("$*+-./:=?").contains(character)))
    return {'\'', character};
  return "";
}

std::string Labels::express(Position statement, Position word,
                            const OperandValue &value) {
  using enum OperandValue::Use;
  const Cell &cell = program[word];
  const Word here = addressOf(statement);
  const bool isBranch = cell.content == Content::Instruction;
  std::optional<Position> holder;
  if (cell.target)
    holder = holderOf(*cell.target);
  if (holder && !labels.contains(*holder))
    holder.reset();
  // A branch cannot be relocated, so it can name only its own section.
  if (isBranch && (!holder || sectionOf(*holder) != sectionOf(statement) ||
                   sectionOf(cell.target.value_or(0)) != sectionOf(statement)))
    return withOffset(".", value.value - here);
  if (!holder && !isCode(cell.content) && isTrapCatcher(program, word))
    return withOffset(".", value.value - here);
  if (!holder)
    return value.use == Absolute || value.use == Target
               ? fixedAddress(value.value)
               : constant(statement, value);
  if (cell.isNegated && value.use != Target)
    return "-<" + nearLabel(statement, *holder, cell.pointee()) + ">";
  if (!cell.origin || value.use == Target)
    return nearLabel(statement, *holder, value.value);
  const Word origin = addressOf(*cell.origin);
  const std::string target =
      nearLabel(statement, *holder, value.value + origin);
  // In a list of words, the location counter moves on with each.
  if (*cell.origin >= statement && *cell.origin <= statement + 6)
    return withOffset(target + "-.", here - origin);
  const std::optional<Position> base = holderOf(*cell.origin);
  return base ? target + "-<" + nearLabel(statement, *base, origin) + ">"
              : withOffset(target, -origin);
}

} // namespace fanfold::recover

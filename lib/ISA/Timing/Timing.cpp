#include "fanfold/ISA/Timing.h"

#include "Table.h"
#include "fanfold/ISA/ModelTraits.h"

namespace fanfold {
namespace {

constexpr Word byteBit = 0100000;

const TimingRow *findRow(const TimingTable &table, Opcode opcode) {
  for (const TimingRow &row : table.rows)
    if (row.opcodes.has(opcode))
      return &row;
  const Instruction &instruction = instructionFor(opcode);
  if (instruction.isByte() && instruction.feature == Feature::Base)
    return findRow(table, *decodeOpcode(instruction.value & ~byteBit));
  if (instruction.operands == Operands::Branch && opcode != Opcode::Bne)
    return findRow(table, Opcode::Bne);
  return nullptr;
}

} // namespace

bool hasTiming(Model model) { return traitsOf(model).timing != nullptr; }

std::optional<InstructionTime> instructionTime(Model model, Word word) {
  const ModelTraits traits = traitsOf(model);
  const std::optional<Opcode> opcode = decodeOpcode(word);
  if (!traits.timing || !opcode ||
      !traits.features.has(instructionFor(*opcode).feature))
    return std::nullopt;
  const TimingRow *row = findRow(*traits.timing, *opcode);
  if (!row)
    return std::nullopt;

  const bool hasSource =
      instructionFor(*opcode).operands == Operands::SourceDestination;
  const OperandCode source = OperandCode::fromBits(hasSource ? word >> 6 : 0);
  const OperandCode destination = OperandCode::fromBits(word);
  // The SP and the PC are always even.
  const auto mayBeOdd = [&](OperandCode operand) {
    const bool isAtRegister =
        operand.mode == 1 || operand.mode == 2 || operand.mode == 4;
    return instructionFor(*opcode).isByte() && operand.mode != 0 &&
           (operand.reg < stackPointer || !isAtRegister);
  };
  InstructionTime time{
      .base = row->time + row->source[source.mode] +
              row->destination[destination.mode] +
              (source.mode ? row->ifSourceInMemory
                           : row->ifSourceInRegister)[destination.mode] +
              (destination.bits() == programCounter ? row->ifPc : 0) +
              ((word >> 6 & 7) != programCounter ? row->ifLinkIsNotPc : 0),
      .ifTaken = row->ifTaken,
      .ifOddSource = mayBeOdd(source) ? row->ifOddSource : std::uint16_t{0},
      .ifOddDestination =
          mayBeOdd(destination) ? row->ifOddDestination : std::uint16_t{0},
      .ifDouble = row->ifDouble,
      .shift = row->shift};
  if (*opcode == Opcode::Br)
    time.base += std::exchange(time.ifTaken, 0);
  return time;
}

Nanoseconds trapTime(Model model) {
  const TimingTable *table = traitsOf(model).timing;
  if (!table)
    return 0;
  return table->interrupt ? table->interrupt
                          : findRow(*table, Opcode::Iot)->time;
}

std::string formatMicroseconds(Nanoseconds time) {
  const std::string thousandths = std::to_string(1000 + time % 1000).substr(1);
  const llvm::StringRef fraction = llvm::StringRef(thousandths).rtrim('0');
  return std::to_string(time / 1000) + (fraction.empty() ? "" : ".") +
         fraction.str();
}

std::string formatMicroseconds(const InstructionTime &time) {
  std::string text = formatMicroseconds(time.shortest());
  if (time.longest() != time.shortest())
    text += "-" + formatMicroseconds(time.longest());
  return text;
}

} // namespace fanfold

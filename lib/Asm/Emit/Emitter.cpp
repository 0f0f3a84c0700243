// A value becomes bytes in the text, an RLD entry if the linker has a part in
// it, and a field of the listing.

#include "Emit/Emitter.h"

#include "fanfold/Support/Octal.h"

namespace fanfold::assembler {

void Emitter::relocate(const Value &value, Fixups::Field field) {
  if (value.isUndefined() && fixups.isOn())
    fixups.defer(field, value);
  if (!output.isRecording() || value.isUndefined())
    return;
  RldEntry entry{.isByte = field == Fixups::Field::Byte,
                 .pcRelative = field == Fixups::Field::Displacement};
  if (value.kind == Value::Kind::Complex) {
    entry.kind = RldEntry::Kind::Complex;
    entry.expression = operators.postfixOf(value);
  } else {
    entry.id = output.idOf(value);
    entry.addend = value.offset;
  }
  output.relocate(std::move(entry));
}

void Emitter::correctOddLocation() {
  if (report.error(Flag::Boundary, {},
                   "a word cannot start at the odd address " +
                       octal(output.location()) +
                       "; put .EVEN before it and its label"))
    report.fixWithLine(".EVEN");
  output.reserve(1);
}

bool Emitter::deferBranch(Fixups::Field field, Word opcode,
                          const Value &target) {
  if (!fixups.isOn())
    return false;
  fixups.defer(field, target);
  output.word(opcode);
  return true;
}

void Emitter::bytes(ByteView values) {
  if (!listing.isOn())
    return output.bytes(values);
  for (Byte value : values)
    byte({value});
}

void Emitter::displacement(const Value &target) {
  Value here = output.here();
  if (target.kind == here.kind && target.base == here.base)
    return word({static_cast<Word>(target.offset - here.offset - 2)});
  relocate(target, Fixups::Field::Displacement);
  if (listing.isOn()) {
    Value shown = target;
    if (shown.isConstant())
      shown.kind = Value::Kind::Relative;
    listing.addField(here.offset, shown, false);
  }
  output.word(target.offset);
}

void Emitter::byte(const Value &value, llvm::StringRef range) {
  unsigned highByte = value.offset >> 8;
  if (highByte != 0 && highByte != 0377 && value.kind != Value::Kind::Complex &&
      !(value.isUndefined() && fixups.isOn()))
    report.slip(Flag::Addressing, range,
                "the value " + octal(value.offset, 1) +
                    " does not fit in a byte, which holds from -400 to "
                    "377; for its low byte, add &377",
                Warning::TruncatedValue);
  if (!value.isConstant())
    relocate(value, Fixups::Field::Byte);
  listing.addField(output.location(), value, true);
  output.byte(static_cast<Byte>(value.offset));
}

void Emitter::assertion(Assertion::Condition condition, const Value &value,
                        llvm::StringRef message) {
  if (output.isRecording())
    output.addAssertion({condition, operators.postfixOf(value), message.str(),
                         input.sourceLine(output.module.lines)});
}

void Emitter::addLineEntry(Word start, bool isCode) {
  Word size = output.distanceFrom(start);
  if (size == 0)
    return;
  LineTable &table = output.module.lines;
  SourceLine source =
      attributedLine ? SourceLine{attributedLine->file, attributedLine->line}
                     : input.sourceLine(table);
  table.entries.push_back({output.section().id, start, size, source, isCode,
                           hasWords && !isCode, names.blocksStarted()});
  index.noteStatement(output.section().id, start, size, isCode);
  if (isCode)
    listing.markCode();
}

void Emitter::warnOfWrapping() {
  Section &section = output.section();
  if (section.attributes.relocatable &&
      !std::exchange(section.hasWrapped, true))
    report.warning(Warning::SectionOverflow, {},
                   "the section outgrows the 64 KiB address space here, and "
                   "its location counter starts again at 0");
}

void Emitter::checkSectionSize() {
  Section &section = output.section();
  if (!output.hasEsd() || section.size <= section.declaredSize)
    return;
  if (report.errorCount() != 0)
    report.flag(Flag::Phase);
  else if (report.error(Flag::Phase, {},
                        "the section ended at " + octal(section.declaredSize) +
                            " in the first pass, but reaches " +
                            octal(section.size) + " in the second"))
    report.advise({}, phaseAdvice);
  section.declaredSize = section.size;
}

} // namespace fanfold::assembler

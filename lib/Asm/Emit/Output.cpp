// Bytes go into one TXT record for as long as they follow one another.

#include "Emit/Output.h"

#include "Limits.h"

namespace fanfold::assembler {

Output::Output() {
  findSection(absoluteSegmentName, {});
  findSection("", {});
  allSections[absoluteSection].attributes = absoluteAttributes;
  module.name = untitledModuleName;
}

void Output::declare(Section &section) {
  section.id = ++lastId;
  section.declaredSize = section.size;
  module.esd.push_back({.type = EsdType::SD,
                        .name = section.name.str(),
                        .id = section.id,
                        .value = section.size,
                        .attributes = section.attributes,
                        .source = {section.place.file, section.place.line}});
}

void Output::startPass() {
  for (Section &section : allSections) {
    section.location = section.size = 0;
    section.hasWrapped = false;
  }
  sectionIndex = blankSection;
  counter = 0;
  generatedBytes = relocations = lineEntries = 0;
}

void Output::startFinalPass() {
  for (Section &section : allSections)
    declare(section);
  isFinalPass = isKeeping = true;
  module.lines.entries.reserve(lineEntries);
}

void Output::setTitle(llvm::StringRef name, llvm::StringRef heading) {
  if (isFinalPass)
    return;
  module.name = name.upper();
  title = heading;
}

void Output::setIdent(std::string ident) {
  if (!isFinalPass)
    module.ident = std::move(ident);
}

EsdId Output::addExternal(llvm::StringRef name, bool weak, Place place) {
  module.esd.push_back({.type = EsdType::ER,
                        .name = name.str(),
                        .id = ++lastId,
                        .weak = weak,
                        .source = {place.file, place.line}});
  return lastId;
}

void Output::setPunching(bool on) {
  isKeeping = on && isFinalPass;
  openRecord = nullptr;
}

uint32_t Output::findSection(llvm::StringRef name, Place place) {
  auto [entry, isNew] = sectionsByName.try_emplace(name, allSections.size());
  if (isNew) {
    allSections.push_back({.name = name, .place = place});
    if (isFinalPass)
      declare(allSections.back());
  }
  return entry->second;
}

void Output::enterSection(uint32_t index) {
  section().location = location();
  sectionIndex = index;
  setLocation(section().location);
}

void Output::setLocation(Word location) {
  hasSteppedBack |= location < section().size;
  counter = location;
  openRecord = nullptr;
}

void Output::reserve(uint32_t bytes) {
  counter += bytes;
  openRecord = nullptr;
}

void Output::startRecord() {
  if (!openRecord || !openRecord->bytes.empty())
    openRecord =
        &module.txt.emplace_back(TxtRecord{section().id, location(), {}});
}

void Output::relocate(RldEntry entry) {
  relocations += 1 + entry.expression.size() / 4;
  if (!isKeeping || relocations > maxRelocations)
    return;
  TxtRecord &text = record();
  entry.at = static_cast<Word>(text.bytes.size());
  text.rld.push_back(std::move(entry));
}

void Output::addAssertion(Assertion assertion) {
  // It takes about as much memory as this many relocations.
  relocations +=
      4 + assertion.expression.size() / 4 + assertion.message.size() / 32;
  module.assertions.push_back(std::move(assertion));
}

EsdId Output::idOf(const Value &value) const {
  if (value.kind == Value::Kind::External)
    return value.base;
  return value.base == absoluteSection ? absoluteId
                                       : allSections[value.base].id;
}

} // namespace fanfold::assembler

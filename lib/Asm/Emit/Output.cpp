// Bytes go into one TXT record for as long as they follow one another.

#include "Emit/Output.h"

#include "Limits.h"

namespace fanfold::assembler {
namespace {

/// As the `at` of a relocation, this marks one whose place is only being kept.
constexpr Word unusedSlot = 0177777;

} // namespace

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
  generatedBytes = relocations = 0;
}

void Output::declareSections() {
  for (Section &section : allSections)
    declare(section);
  isDeclared = true;
}

void Output::startRecording(bool withLines) {
  recording = isKeeping = true;
  recordingLines = withLines;
  next = limit = text.data();
  rld.clear();
  labels.clear();
  module.txt.clear();
  module.assertions.clear();
  module.lines.entries.clear();
  module.lines.expansions.clear();
  module.lines.labels.clear();
}

void Output::setTitle(llvm::StringRef name, llvm::StringRef heading) {
  if (isDeclared)
    return;
  module.name = name.upper();
  title = heading;
}

void Output::setIdent(std::string ident) {
  if (!isDeclared)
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
  isKeeping = on && recording;
  closeRecord();
}

uint32_t Output::findSection(llvm::StringRef name, Place place) {
  auto [entry, isNew] = sectionsByName.try_emplace(name, allSections.size());
  if (isNew) {
    allSections.push_back(
        {.name = name, .place = place, .id = entry->second + 1});
    if (isDeclared)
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
  closeRecord();
}

void Output::reserve(uint32_t bytes) {
  counter += bytes;
  closeRecord();
}

void Output::startRecord() {
  closeRecord();
  limit = next + maxRecordSize - counter % maxRecordSize;
  recordSegment = section().id;
  recordOffset = location();
}

void Output::closeRecord() {
  if (next != text.data())
    module.txt.push_back({recordSegment,
                          recordOffset,
                          Bytes(text.data(), next),
                          {std::make_move_iterator(rld.begin()),
                           std::make_move_iterator(rld.end())}});
  rld.clear();
  next = limit = text.data();
}

void Output::bytes(ByteView values) {
  if (!isKeeping ||
      values.size() > static_cast<size_t>(std::max(limit, next) - next)) {
    for (Byte value : values)
      byte(value);
    return;
  }
  next = std::ranges::copy(values, next).out;
  counter += values.size();
  generatedBytes += values.size();
}

void Output::relocate(RldEntry entry) {
  relocations += 1 + entry.expression.size() / 4;
  if (!isKeeping || relocations > maxRelocations)
    return;
  entry.at = static_cast<Word>(room(0) - text.data());
  rld.push_back(std::move(entry));
}

Output::Spot Output::leaveSpot(bool mayRelocate) {
  auto at = static_cast<Word>(room(0) - text.data());
  Spot spot{sectionIndex, static_cast<uint32_t>(module.txt.size()), at,
            static_cast<Word>(rld.size())};
  if (mayRelocate)
    rld.push_back({.at = unusedSlot});
  return spot;
}

Word Output::returnTo(const Spot &spot) {
  const TxtRecord &record = module.txt[spot.record];
  sectionIndex = spot.section;
  counter = record.offset + spot.at;
  return spot.at + 1U < record.bytes.size()
             ? llvm::support::endian::read16le(&record.bytes[spot.at])
             : 0;
}

void Output::fill(const Spot &spot) {
  TxtRecord &record = module.txt[spot.record];
  std::copy(text.data(), next, &record.bytes[spot.at]);
  if (!rld.empty()) {
    rld.front().at = spot.at;
    record.rld[spot.slot] = std::move(rld.front());
  }
  rld.clear();
  next = limit = text.data();
}

void Output::dropUnusedRelocations() {
  for (TxtRecord &record : module.txt)
    std::erase_if(record.rld,
                  [](const RldEntry &entry) { return entry.at == unusedSlot; });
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

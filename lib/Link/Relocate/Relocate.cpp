// Pass 2. For each module of the copy file: build the local external symbol
// array (LESA), which turns each ESD ID into an address; load each TXT record
// and apply its RLD entries; and take the execution address (EXADDR) from END.
#include "Relocate/RelocationList.h"
#include "Steps.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

namespace fanfold {
namespace {

using llvm::support::endian::read16le;
using llvm::support::endian::write16le;

class PassTwo {
public:
  PassTwo(const Layout &layout, const LinkOptions &options, Diagnostics &diags)
      : layout(layout), options(options), diags(diags),
        observer(options.observer) {
    image.segments = layout.segments;
    image.rom = layout.rom;
    image.fill = options.fill;
    if (options.placement.isMovable())
      relocations.emplace(
          options.placement.as<ForegroundPlacement>() != nullptr, diags);
  }

  Image run() {
    if (observer)
      observer->passTwoStarted();
    for (const auto &module : layout.copyFile) {
      copy = module.get();
      buildLesa();
      for (const TxtRecord &txt : copy->module.txt)
        loadText(txt);
      for (const Assertion &assertion : copy->module.assertions)
        checkAssertion(assertion);
    }
    checkOverlaps(layout, diags);
    checkAlignment(layout, diags);
    image.transfer = chooseExaddr();
    image.stack =
        options.stack.value_or(layout.ram ? layout.ram->end() : layout.ipla);
    if (relocations)
      image.relocations = relocations->take();
    describeProgram(layout, options.keepSymbols, image);
    return std::move(image);
  }

private:
  void buildLesa();
  void loadText(const TxtRecord &txt);
  bool checkExtent(const TxtRecord &txt, SegmentId segment, Word address);
  Byte *appendToImage(SegmentId segment, Word address, ByteView bytes);
  void relocate(const TxtRecord &txt, const RldEntry &entry, Byte *field);
  Word evaluate(const RldExpression &terms, llvm::function_ref<Place()> place);
  void checkAssertion(const Assertion &assertion);
  Word chooseExaddr();
  void checkStartIsInRoot(const CopiedModule *giver);

  const Layout &layout;
  const LinkOptions &options;
  Diagnostics &diags;
  LinkObserver *observer;
  Image image;
  TextPlaces places;
  std::optional<RelocationList> relocations;

  const CopiedModule *copy = nullptr; ///< The module being loaded.
  std::vector<Word> lesa;

  /// The parts of sections that have been warned of.
  llvm::DenseSet<std::pair<const CopiedModule *, const Section *>> warned;
};

void PassTwo::buildLesa() {
  lesa.assign(copy->slots.size(), 0);
  for (EsdId id = 1; id < lesa.size(); ++id) {
    const Global *global = copy->slots[id].global;
    lesa[id] =
        global ? global->stub.value_or(global->value) : copy->addressOf(id);
  }
  if (observer)
    observer->lesaBuilt(*copy, lesa);
}

void PassTwo::loadText(const TxtRecord &txt) {
  if (txt.bytes.empty() || copy->slots[txt.segment].dropped)
    return;
  const Section &section = *copy->slots[txt.segment].section;
  if (!section.holdsText()) {
    if (!warned.insert({copy, &section}).second)
      return;
    Place place = places.find(*copy, txt.segment, txt.offset);
    diags.warning(warning::droppedText, place.location,
                  "the text " + place.words + " is not loaded, as section " +
                      displayName(section.name) +
                      " is absolute; use .ASECT, or make the section REL");
    return;
  }
  Word address = lesa[txt.segment] + txt.offset;
  if (!checkExtent(txt, section.segment, address))
    return;
  if (observer)
    observer->textLoaded(txt, address);
  if (relocations)
    relocations->textLoaded(address, txt.bytes.size());
  Byte *bytes = appendToImage(section.segment, address, txt.bytes);
  for (const RldEntry &entry : txt.rld)
    relocate(txt, entry, bytes + entry.at);
}

/// Text can stray from its section, but an overlay or a ROM has no more room.
bool PassTwo::checkExtent(const TxtRecord &txt, SegmentId segment,
                          Word address) {
  const Section &section = *copy->slots[txt.segment].section;
  std::uint32_t end = address + txt.bytes.size();
  std::optional<AddressRange> room;
  if (segment != rootSegment)
    room = layout.segments[segment].extent;
  else if (section.attributes.relocatable && section.attributes.readOnly)
    room = layout.rom;
  if (room ? room->contains(address) && end <= room->end()
           : end <= addressSpaceSize)
    return true;
  std::string fault =
      "lies outside " + (segment != rootSegment ? nameOfSegment(segment)
                                                : std::string("the ROM"));
  if (!room)
    fault = "passes 64 KiB by " + plural(end - addressSpaceSize, "byte");
  Place place = places.find(*copy, txt.segment, txt.offset);
  diags.error(place.location, "the text " + place.words + " " + fault +
                                  ": it starts at " + octal(address));
  return false;
}

Byte *PassTwo::appendToImage(SegmentId segment, Word address, ByteView bytes) {
  std::vector<ByteRange> &ranges =
      segment == rootSegment ? image.ranges : image.segments[segment].ranges;
  if (ranges.empty() || ranges.back().end() != address)
    ranges.push_back({address, {}});
  Bytes &range = ranges.back().bytes;
  return &*range.insert(range.end(), bytes.begin(), bytes.end());
}

void PassTwo::relocate(const TxtRecord &txt, const RldEntry &entry,
                       Byte *field) {
  Word address = lesa[txt.segment] + txt.offset + entry.at;
  auto place = [&] {
    return places.find(*copy, txt.segment, txt.offset + entry.at);
  };
  auto storeWord = [&](unsigned at, Word value) {
    if (observer)
      observer->relocated(entry, address + at, read16le(field + at), value);
    if (relocations)
      relocations->valueStored(*copy, txt, entry, address + at, value);
    write16le(field + at, value);
  };
  if (entry.kind == RldEntry::Kind::Limit) {
    storeWord(0, layout.ipla);
    storeWord(2, layout.firstFree);
    return;
  }
  // As in LINK, nothing is added to the address of a stub.
  const Global *global = copy->slots[entry.id].global;
  Word addend = global && global->stub ? 0 : entry.addend;
  Word value = entry.kind == RldEntry::Kind::Simple
                   ? lesa[entry.id] + addend
                   : evaluate(entry.expression, place);
  if (entry.pcRelative)
    value -= address + 2;
  if (!entry.isByte) {
    storeWord(0, value);
    return;
  }
  if (relocations)
    relocations->valueStored(*copy, txt, entry, address, value);
  if (value > 0377 && value < 0177400) {
    Place at = place();
    diags.warning(warning::byteOverflow, at.location,
                  "the value " + octal(value) + " does not fit the byte at " +
                      octal(address) + ", " + at.words +
                      "; a byte holds up to 377, so use a word or mask the "
                      "value with &377");
  }
  if (observer)
    observer->relocated(entry, address, *field, value & 0377);
  *field = static_cast<Byte>(value);
}

Word PassTwo::evaluate(const RldExpression &terms,
                       llvm::function_ref<Place()> place) {
  llvm::SmallVector<Word> stack;
  for (const RldTerm &term : terms) {
    if (term.op == RldTerm::Op::Push) {
      stack.push_back(lesa[term.id] + term.addend);
    } else if (term.op == RldTerm::Op::Negate) {
      stack.back() = -stack.back();
    } else if (term.op == RldTerm::Op::Complement) {
      stack.back() = ~stack.back();
    } else {
      Word right = stack.pop_back_val();
      if (term.op == RldTerm::Op::Divide && right == 0) {
        Place at = place();
        diags.warning(warning::divisionByZero, at.location,
                      "a division by zero " + at.words + " gives 0");
      }
      stack.back() = combine(term.op, stack.back(), right);
    }
  }
  return stack.back();
}

void PassTwo::checkAssertion(const Assertion &assertion) {
  if (llvm::any_of(assertion.expression, [&](const RldTerm &term) {
        const CopiedModule::Slot &slot = copy->slots[term.id];
        return slot.dropped || (slot.global && slot.global->dropped);
      }))
    return;
  auto place = [&] { return placeOf(*copy, assertion.source); };
  Word value = evaluate(assertion.expression, place);
  if (holds(assertion.condition, value))
    return;
  Place at = place();
  diags.error(at.location,
              "assertion failed " + at.words +
                  (assertion.message.empty() ? "" : ": " + assertion.message));
  diags.note(at.location,
             EsdIndex(copy->module).describe(assertion.expression) + " is " +
                 octal(value) + ", which is not " +
                 nameOf(assertion.condition) + " zero");
}

/// As in LINK, each END replaces the one before until one is even.
Word PassTwo::chooseExaddr() {
  Word exaddr = noTransfer;
  const CopiedModule *giver = nullptr;
  Word given = noTransfer;
  if (layout.entry) {
    given = exaddr = layout.entry->value();
  } else {
    for (const auto &module : layout.copyFile) {
      const EndRecord &end = module->module.end;
      if (module->slots[end.segment].dropped)
        continue;
      exaddr = module->addressOf(end.segment) + end.offset;
      if (exaddr != noTransfer) {
        giver = module.get();
        given = exaddr;
      }
      if (exaddr % 2 == 0)
        break;
    }
  }
  if (given % 2 != 0 && given != noTransfer) {
    Place place =
        giver ? placeOf(*giver, SourceLine{}) : Place{{}, "of --entry"};
    diags.warning(warning::oddAddress, place.location,
                  "the start address " + octal(given) + " " + place.words +
                      " is odd, so the program will not be started; put .EVEN "
                      "before its label");
  } else if (given == noTransfer && options.needsStart &&
             !options.entryAddress) {
    diags.warning(warning::noStart, {},
                  "the program has no start address; name one after .END, as "
                  "in .END START, or with --entry");
  }
  if (exaddr % 2 == 0)
    checkStartIsInRoot(giver);
  if (observer)
    observer->exaddrChosen(given == exaddr ? giver : nullptr, exaddr);
  return exaddr;
}

void PassTwo::checkStartIsInRoot(const CopiedModule *giver) {
  const Section *section = nullptr;
  if (giver)
    section = giver->slots[giver->module.end.segment].section;
  else if (layout.entry && layout.entry->owner)
    section = layout.entry->owner->slots[layout.entry->id].section;
  if (!section || section->segment == rootSegment)
    return;
  Place place = giver ? placeOf(*giver, SourceLine{}) : Place{{}, "of --entry"};
  diags.error(place.location,
              "the start address " + place.words + " lies in " +
                  nameOfSegment(section->segment) +
                  ", which is not in memory then; start in the root");
}

} // namespace

Image relocate(const Layout &layout, const LinkOptions &options,
               Diagnostics &diags) {
  return PassTwo(layout, options, diags).run();
}

} // namespace fanfold

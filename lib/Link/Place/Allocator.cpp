// Sections lie in order, each at an even address. LINK can only move one
// upwards; here it can also go down, to any addresses that are free.
#include "Place/Allocator.h"

#include "fanfold/Link/Messages.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

/// The sections that the values of an option name. Any that it cannot apply to
/// are reported.
llvm::MapVector<Section *, Word>
findNamed(const Gest &gest, llvm::StringRef option, const SectionValues &values,
          bool takesOverlays, Diagnostics &diags) {
  llvm::MapVector<Section *, Word> named;
  for (const auto &[name, value] : values) {
    std::vector<Section *> found = findSections(gest, name);
    auto first = takesOverlays
                     ? found.begin()
                     : std::ranges::find(found, rootSegment, &Section::segment);
    if (first != found.end() && (*first)->attributes.relocatable) {
      named[*first] = value;
      continue;
    }
    SpellingSuggester suggester(name);
    for (const auto &candidate : gest.sections)
      suggester.consider(candidate->name);
    std::string why = ", but no module has such a section" + suggester.hint();
    if (first != found.end())
      why = ", which is absolute and cannot be moved";
    else if (!found.empty())
      why = ", which lies in an overlay; only the root's can be moved";
    diags.error({}, option + " names " + name + why);
  }
  return named;
}

} // namespace

Allocator::Allocator(const Gest &gest, const LinkOptions &options,
                     Diagnostics &diags)
    : diags(diags), starts(findNamed(gest, "--section-start",
                                     options.sectionStarts, false, diags)),
      alignments(findNamed(gest, "--section-align", options.sectionAlignments,
                           false, diags)),
      rounds(findNamed(gest, "--section-round", options.sectionRounds, false,
                       diags)) {
  for (auto [section, size] :
       findNamed(gest, "--section-extend", options.sectionExtents, true, diags))
    section->size = std::max<std::uint64_t>(section->size, size);
}

/// As in LINK, both amounts are worked out as if no section were moved, and the
/// gaps before the growth.
std::uint64_t Allocator::alignAndRound(llvm::ArrayRef<Section *> sections,
                                       std::uint64_t from) {
  std::uint64_t next = from;
  Section *previous = nullptr;
  for (Section *section : sections) {
    if (Word boundary = alignments.lookup(section)) {
      std::uint64_t gap = llvm::alignTo(next, boundary) - next;
      (previous ? previous->padding : from) += gap;
      next += gap;
    }
    next += even(section->size);
    previous = section;
  }
  for (auto [section, boundary] : rounds)
    if (llvm::is_contained(sections, section))
      section->size += llvm::alignTo(next, boundary) - next;
  return from;
}

std::uint64_t Allocator::roundDown(std::uint64_t ipla) {
  if (rounds.empty())
    return 0;
  auto [section, boundary] = rounds.front();
  section->size += ipla % boundary;
  return ipla % boundary;
}

void Allocator::checkBoundaries() const {
  for (auto [section, boundary] : alignments)
    if (section->address % boundary != 0)
      diags.warning(warning::misaligned, {},
                    "section " + displayName(section->name) + " lies at " +
                        octal(section->address) + ", which is no multiple of " +
                        octal(boundary, 1) +
                        ", as what comes before it has been moved or rounded "
                        "since; place it with --section-start");
}

void Allocator::reserve(std::uint64_t begin, std::uint64_t end) {
  if (begin == end)
    return;
  if (!taken.empty() && taken.back().end == begin)
    taken.back().end = end;
  else
    taken.push_back({begin, end});
  highest = std::max(highest, end);
}

const Allocator::Taken *Allocator::findOverlap(std::uint64_t address,
                                               std::uint64_t size) const {
  if (address >= highest)
    return nullptr;
  auto found = llvm::find_if(taken, [&](const Taken &range) {
    return address < range.end && range.begin < address + size;
  });
  return found == taken.end() ? nullptr : &*found;
}

/// LINK only warns. But a section that would follow another one to a chosen
/// address, such as a ROM's, is surely in the wrong place.
void Allocator::refuseStart(const Section &section, Word start,
                            std::uint64_t next) {
  std::string what = "section " + displayName(section.name).str() +
                     " cannot start at " + octal(start);
  const Taken &other = *findOverlap(start, section.size);
  if (hasMoved)
    diags.error({}, what + ", as it takes " + plural(section.size, "byte") +
                        " and " +
                        describeRange(other.begin, other.end - other.begin) +
                        " is taken; choose another address");
  else
    diags.warning(warning::addressTooLow, {},
                  what + " and stays at " + octal(next) +
                      ", where what comes before it ends");
}

std::uint64_t Allocator::allocate(llvm::ArrayRef<Section *> sections,
                                  std::uint64_t from) {
  std::uint64_t next = from;
  std::uint64_t end = from;
  bool isAscending = true;
  Section *previous = nullptr;
  for (Section *section : sections) {
    auto start = starts.find(section);
    if (start != starts.end() && findOverlap(start->second, section->size)) {
      refuseStart(*section, start->second, next);
    } else if (start != starts.end()) {
      isAscending &= start->second >= next;
      next = start->second;
      hasMoved = true;
      if (previous && isAscending)
        previous->padding = next - even(previous->end());
    }
    while (const Taken *other = findOverlap(next, section->size))
      next = even(other->end);
    section->address = next;
    next += even(section->size);
    reserve(section->address, next);
    end = std::max(end, next);
    next += section->padding;
    previous = section;
  }
  // A gap that later sections may lie in is nobody's.
  if (!isAscending)
    for (Section *section : sections)
      section->padding = 0;
  return end;
}

void noteLargestSections(std::vector<Section *> sections, Diagnostics &diags) {
  constexpr std::size_t shown = 5;
  std::erase_if(sections, [](const Section *section) {
    return !section->holdsText() || section->size == 0;
  });
  std::ranges::sort(sections, [](const Section *a, const Section *b) {
    return std::tie(b->size, a->name, a->segment) <
           std::tie(a->size, b->name, b->segment);
  });
  for (const Section *section : llvm::ArrayRef(sections).take_front(shown)) {
    std::string text = "section " + displayName(section->name).str();
    if (section->segment != rootSegment)
      text += " of segment " + std::to_string(section->segment);
    text += " takes " + plural(section->size, "byte");
    auto largest =
        std::ranges::max_element(section->parts, {}, &Section::Part::size);
    if (largest != section->parts.end() && largest->size != 0) {
      text += "; its largest part has " + std::to_string(largest->size) + ", " +
              placeOf(*largest->owner, SourceLine{}).words;
      const Section::Part &last = section->parts.back();
      if (std::uint64_t table = section->size - last.offset - last.size;
          table != 0 && !section->attributes.overlaid)
        text += ", and the table of initial values " + std::to_string(table);
    } else if (!section->attributes.relocatable) {
      text += ", all that lies below the IPLA";
    }
    diags.note({}, text);
  }
}

} // namespace fanfold

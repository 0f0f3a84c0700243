// A module may overwrite its own text, as MACRO-11 programs often do, and the
// assembler judges that. Here each module is compared with those before it.
#include "Steps.h"
#include "fanfold/Link/Messages.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace fanfold {
namespace {

/// Below this, modules commonly give names to the vectors and to RT-11's header
/// words, which another module fills in.
constexpr Word endOfVectors = 0400;

/// Bytes that a module loads, or that it sets aside at an absolute label.
struct Claim {
  ModuleAddress start;
  unsigned size;
  const TxtRecord *txt; ///< Null if the bytes are only set aside.

  SegmentId segment() const {
    return start.owner->slots[start.id].section->segment;
  }
  unsigned begin() const { return start.value(); }
  unsigned end() const { return std::min(begin() + size, addressSpaceSize); }
};

std::vector<Claim> claimsOf(const CopiedModule &copy) {
  const Module &module = copy.module;
  auto isAbsolute = [&](EsdId id) {
    return copy.holdsText(id) &&
           !copy.slots[id].section->attributes.relocatable;
  };
  llvm::DenseSet<unsigned> labels;
  for (const LocalSymbol &local : module.locals)
    if (isAbsolute(local.segment))
      labels.insert(local.value);
  for (const EsdEntry &entry : module.esd)
    if (entry.type == EsdType::LD && isAbsolute(entry.id))
      labels.insert(entry.value);
  std::vector<Claim> claims;
  for (const TxtRecord &txt : module.txt)
    if (copy.holdsText(txt.segment))
      claims.push_back({{&copy, txt.segment, txt.offset},
                        static_cast<unsigned>(txt.bytes.size()),
                        &txt});
  if (labels.empty())
    return claims;
  llvm::BitVector loaded(addressSpaceSize);
  for (const Claim &claim : claims)
    loaded.set(claim.begin(), claim.end());
  for (const LineEntry &line : module.lines.entries)
    if (line.address >= endOfVectors && labels.contains(line.address) &&
        isAbsolute(line.segment) && !loaded[line.address])
      claims.push_back(
          {{&copy, line.segment, line.address}, line.size, nullptr});
  return claims;
}

/// A trap catcher fills each vector with the address of its second word, and
/// that word with an instruction that stops. It is meant to be loaded over.
bool isTrapCatcher(const Claim &claim, unsigned address) {
  unsigned vector = address & ~3U;
  return claim.txt && vector < defaultIpla && vector >= claim.begin() &&
         wordAt(claim.txt->bytes, vector - claim.begin()) == vector + 2;
}

class OverlapCheck {
public:
  OverlapCheck(const Layout &layout, Diagnostics &diags)
      : diags(diags), claimed(layout.segments.size()) {}

  void add(const CopiedModule &copy);

private:
  bool warnOfFirstOverlap(const Claim &claim);
  void warn(const Claim &later, const Claim &earlier, Word address);

  Diagnostics &diags;
  TextPlaces places;
  std::vector<Claim> earlierClaims;
  /// For each segment, the bytes that earlier modules have claimed.
  std::vector<llvm::BitVector> claimed;
  unsigned warnings = 0;
};

void OverlapCheck::add(const CopiedModule &copy) {
  std::vector<Claim> claims = claimsOf(copy);
  llvm::SmallDenseSet<EsdId> warnedOf;
  for (const Claim &claim : claims) {
    if (claimed[claim.segment()].empty())
      claimed[claim.segment()].resize(addressSpaceSize);
    if (!warnedOf.contains(claim.start.id) && warnOfFirstOverlap(claim))
      warnedOf.insert(claim.start.id);
  }
  for (const Claim &claim : claims)
    claimed[claim.segment()].set(claim.begin(), claim.end());
  llvm::append_range(earlierClaims, claims);
}

/// Two modules that only set the same bytes aside are sharing a variable.
bool OverlapCheck::warnOfFirstOverlap(const Claim &claim) {
  // Finding the earlier claim is slow, so do it only for what will be shown.
  unsigned limit = diags.options.errorLimit;
  if ((limit != 0 && warnings > limit) ||
      claimed[claim.segment()].find_first_in(claim.begin(), claim.end()) < 0)
    return false;
  for (const Claim &earlier : llvm::reverse(earlierClaims)) {
    if (earlier.segment() != claim.segment() || (!earlier.txt && !claim.txt))
      continue;
    unsigned end = std::min(claim.end(), earlier.end());
    for (unsigned at = std::max(claim.begin(), earlier.begin()); at < end; ++at)
      if (!isTrapCatcher(earlier, at)) {
        warn(claim, earlier, at);
        return true;
      }
  }
  return false;
}

void OverlapCheck::warn(const Claim &later, const Claim &earlier,
                        Word address) {
  ++warnings;
  auto placeIn = [&](const Claim &claim) {
    return places.find(*claim.start.owner, claim.start.id,
                       claim.start.offset + address - claim.begin());
  };
  Place second = placeIn(later);
  Place first = placeIn(earlier);
  std::string what = "the text " + second.words + " overwrites " +
                     (earlier.txt ? "that" : "a variable");
  if (!later.txt)
    what = "a variable " + second.words + " lies on the text";
  diags.warning(warning::overlap, second.location,
                what + " of module " + earlier.start.owner->module.name +
                    ", from " + octal(address) + " on");
  diags.note(first.location, llvm::Twine("that byte was ") +
                                 (earlier.txt ? "loaded " : "set aside ") +
                                 first.words + "; move one of the two");
}

} // namespace

void checkOverlaps(const Layout &layout, Diagnostics &diags) {
  if (layout.copyFile.size() < 2)
    return;
  OverlapCheck check(layout, diags);
  for (const auto &copy : layout.copyFile)
    check.add(*copy);
}

} // namespace fanfold

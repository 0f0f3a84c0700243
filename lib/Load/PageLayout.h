// Where everything goes. Addresses are the same with memory management on and
// off, so a tape, a map and the debugger all speak of one address space.
#pragma once

#include "Unit.h"

#include "fanfold/Load/Load.h"

namespace fanfold {

constexpr std::uint32_t pageSize = 020000;
constexpr unsigned pageCount = 8;
constexpr unsigned ioPageNumber = 7;
/// Memory management sets a page's length in blocks of this many bytes.
constexpr std::uint32_t pageBlockSize = 0100;

/// The supervisor follows the vectors.
constexpr std::uint32_t vectorsEnd = 01000;

struct Extent {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::uint32_t size() const { return end - begin; }
  bool contains(std::uint32_t address) const {
    return address >= begin && address < end;
  }
};

enum class Access : std::uint8_t { None, ReadExecute, ReadWrite };

/// The program can reach either the start of a page or its end.
struct Page {
  Access access = Access::None;
  Extent mapped;
  llvm::StringRef use;
};

struct PageLayout {
  Extent supervisor;
  Extent stack; ///< With the word that the entry point returns through.
  Extent table; ///< The transfer table, which the rest of the code follows.
  Extent code;
  Extent data;
  std::uint32_t programData = 0; ///< The last of the data areas.
  Extent heap;
  /// These gaps are left for initial values and the supervisor's lists.
  std::vector<Extent> spare;
  std::array<Page, pageCount> pages; ///< Only in native mode.
  llvm::DenseMap<const Section *, Word> sections;
};

struct LayoutNeeds {
  std::uint32_t supervisorSize;
  std::uint32_t tableSize;
};

/// Refuses what does not fit, and absolute text that has no place.
std::optional<PageLayout> layOut(const Units &units, LayoutNeeds needs,
                                 const AuxiliaryHeader &header,
                                 const LoadOptions &options,
                                 Diagnostics &diags);

} // namespace fanfold

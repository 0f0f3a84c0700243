// What the three forms of the load map all show.
#pragma once

#include "fanfold/Link/LoadMap.h"
#include "fanfold/Link/Messages.h"

namespace fanfold {

/// The ROM, the RAM, or the addresses that some overlays share.
struct Region {
  llvm::StringRef kind; ///< "ROM", "RAM" or "overlay".
  unsigned number;      ///< Only an overlay region has one.
  AddressRange range;
  std::uint64_t used;

  std::string name() const;
};

std::vector<Region> regionsOf(const Layout &layout);

/// Without those that were dropped.
std::vector<const Global *> globalsByName(const Gest &gest);
/// Leaves out those that are missing. Equal values keep their order.
std::vector<const Global *> byAddress(llvm::ArrayRef<const Global *> globals);

/// The places in one module where a global is used, in order of address.
struct ModuleUses {
  struct Use {
    Word address;
    Location location; ///< Has no line if the module has none.
  };

  const CopiedModule *user;
  std::vector<Use> uses{}; ///< None if the module only declares it.
};

using CrossReference = llvm::DenseMap<const Global *, std::vector<ModuleUses>>;
CrossReference crossReference(const Layout &layout);

} // namespace fanfold

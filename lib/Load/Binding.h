// Finds the procedure behind each external reference.
#pragma once

#include "Unit.h"

#include "fanfold/Load/Load.h"

namespace fanfold {

/// One entry of the transfer table.
struct Binding {
  Unit *importer;
  const Global *import;
  const Unit *exporter;
  /// Its name differs from the import's if it is the UNSAT procedure.
  const Global *procedure;
};

/// Reports every reference that cannot be bound. Afterwards pass 1 takes the
/// bound imports as defined, though their values are still to come.
std::vector<Binding> bind(Units &units, const AuxiliaryHeader &header,
                          const ObjectLibrary *runtime, Diagnostics &diags);

} // namespace fanfold

// The order is that of LINK's map: by segment, by section, by value, and then
// by definition. A weak global that nothing defines is listed too, as 0.
#include "fanfold/Link/SymbolTable.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace fanfold {

Module symbolTableOf(const Layout &layout) {
  Module table;
  std::vector<const Global *> globals;
  for (const auto &copy : layout.copyFile) {
    if (table.name.empty())
      table.name = copy->module.name;
    if (table.ident.empty())
      table.ident = copy->module.ident;
    for (const EsdEntry &entry : copy->module.esd)
      if (const Global *global = layout.gest.findGlobal(entry.name);
          global && global->entry == &entry && !global->dropped)
        globals.push_back(global);
  }
  for (const auto &global : layout.gest.globals)
    if (!global->defined && !global->needed && !global->dropped)
      globals.push_back(global.get());

  // A constant has no section, and so shares the number 0 with ". ABS.".
  llvm::DenseMap<const Section *, std::size_t> numbers;
  for (const auto &section : layout.gest.sections)
    numbers.try_emplace(section.get(), numbers.size());
  std::multimap<std::tuple<SegmentId, std::size_t, Word>, const Global *>
      sorted;
  for (const Global *global : globals)
    sorted.insert(
        {{global->segment(), numbers.lookup(global->section()), global->value},
         global});
  for (const Global *global : llvm::make_second_range(sorted))
    table.esd.push_back(
        {EsdType::LD, global->name.str(), absoluteId, global->value});
  return table;
}

} // namespace fanfold
